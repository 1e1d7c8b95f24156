"""The contract that every extractor keeps, and what is particular to rules, keywords and the baseline."""

import json
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from helpers import ROOT, counts, labelled, run, save, triples, write_lines

import aspectgraph
from aspectgraph import ExtractionError, InputError, extract_opinions, extract_reviews
from aspectgraph.evaluate import evaluate
from aspectgraph.records import SENTIMENT_SCORES
from aspectgraph.train import train_baseline

TEXTS = [
    "The battery is good. The taxes are awful.",
    "",
    "👍🏽 Café — İ’d say the screen is bad\r\n\t[SEP] </script> the buses are great",
    "!!!",
    "It came on Monday. " * 300 + "The battery is bad. The taxes are terrible.",
]
PAIRS = [(aspect, sentiment) for aspect in ("battery", "screen", "lid") for sentiment in ("positive", "negative")]


def training_file():
    records = [labelled(one, other) for one in PAIRS for other in PAIRS if one[0] != other[0]]
    return write_lines(Path("train.jsonl"), ({**r, "text": f"{r['text']}Day {n}."} for n, r in enumerate(records * 4)))


@pytest.fixture(params=["neural", "llm", "rules", "keywords", "svm", "nb", "aspects"])
def extractor(request):
    if request.param in ("svm", "nb"):
        train_baseline(training_file(), "mine", model=request.param)
        return "mine"
    needed = {"llm": "llm", "rules": "parser", "aspects": "aspects_model"}.get(request.param)
    ready = needed and request.getfixturevalue(needed)
    return ready if request.param == "aspects" else request.param


def test_records_keep_their_order_their_spans_hold_and_none_depends_on_another(extractor):
    records = extract_opinions(TEXTS, extractor)
    assert [record["text"] for record in records] == TEXTS
    assert [bool(record["opinions"]) for record in records[:2]] == [True, False]
    assert records[3]["opinions"] == []
    for record in records:
        for found in record["opinions"]:
            assert found["sentiment"] in SENTIMENT_SCORES
            assert 0 <= found["confidence"] <= 1
            for part in "aspect", "opinion":
                assert not found[f"{part}_span"] or record["text"][slice(*found[f"{part}_span"])] == found[part]
    assert "negative" in [found["sentiment"] for found in records[4]["opinions"]]  # It was read to the end.
    assert extract_opinions(TEXTS[2], extractor)[0]["opinions"] == records[2]["opinions"]


def test_it_works_in_analyze_extract_and_evaluate(extractor):
    frame = pd.DataFrame({"title": [TEXTS[0], ""], "text": ["It came today.", TEXTS[2]], "brand": "Acme"})
    records = list(extract_reviews(frame, extractor=extractor))
    assert "title" in [found["field"] for found in records[0]["opinions"]]
    graph = aspectgraph.analyze(frame, extractor=extractor, topics=False)
    assert counts(graph) == [2, 1, 1, sum(len(record["opinions"]) for record in records)]
    assert not graph.brands().empty
    assert aspectgraph.analyze(frame, extractor=extractor, topics=False).summary.unchanged == 2
    assert evaluate(write_lines(Path("gold.jsonl"), records), extractor=extractor)["exact"]["f1"] == 1


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("They have very friendly staff.", [("staff", "very friendly", "positive")]),
        ("The battery life is not good.", [("battery life", "not good", "negative")]),
        ("The soup wasn’t bad.", [("soup", "wasn’t bad", "positive")]),
        ("I love the screen and the keyboard.", [("screen", "love", "positive"), ("keyboard", "love", "positive")]),
        ("The bread is fresh and tasty.", [("bread", "fresh", "positive"), ("bread", "tasty", "positive")]),
        ("I don't like the decor.", [("decor", "don't like", "negative")]),
        ("Really great!", [(None, "Really great", "positive")]),
        ("It arrived on Monday.", []),
    ],
)
def test_rules_follow_modifiers_copulas_verbs_conjunctions_and_negation(parser, text, expected):
    assert triples(extract_opinions(text, "rules")[0]) == expected


def test_a_missing_spacy_model_gets_the_install_command():
    with pytest.raises(ExtractionError, match="python -m spacy download en_core_web_absent"):
        extract_opinions("Good.", "rules", model="en_core_web_absent")


def test_keywords_give_each_clause_its_own_sentiment():
    texts = "Good battery and bad screen", "The camera and the speakers are wonderful.", "Way overpriced."
    assert list(map(triples, extract_opinions(texts, "keywords"))) == [
        [("battery", None, "positive"), ("screen", None, "negative")],
        [("camera", None, "positive"), ("speakers", None, "positive")],
        [(None, "overpriced", "negative")],
    ]


def test_keywords_keep_to_the_graphs_own_taxonomy_next_month():
    themes = save("- name: fastening\n  keywords: [zip]", "themes.yaml")
    aspectgraph.analyze(save("Lovely zips.", "a.txt"), extractor="keywords", taxonomy=themes, topics=False)
    graph = aspectgraph.analyze(save("Awful zip, bad battery.", "b.txt"), extractor="keywords", topics=False)
    assert graph.summary.reextracted == 0
    assert graph.aspects(by="theme")[["theme", "reviews", "score"]].values.tolist() == [["fastening", 2, 0.5]]


def test_a_setting_of_another_extractor_is_refused():
    with pytest.raises(ExtractionError, match="takes no --model"):
        extract_opinions("Good.", model="gpt-4.1")


def test_the_baseline_learns_the_commonest_aspects_and_each_ones_sentiment():
    done = run("train", "baseline", training_file(), "--out", "mine")
    assert "1.000, and 1.000 with the sentiment" in done.stdout
    found = triples(extract_opinions("The battery is good but the lid is bad.", "mine")[0])
    assert sorted(found) == [("battery", None, "positive"), ("lid", None, "negative")]
    with pytest.raises(InputError, match="holds a model"):
        train_baseline("train.jsonl", "mine")
    train_baseline("train.jsonl", "mine", aspects=2, overwrite=True)
    assert len(json.loads(Path("mine/config.json").read_text())["aspects"]) == 2


def test_a_models_files_are_never_unpickled():
    train_baseline(training_file(), "mine")
    np.savez("mine/weights.npz", terms=np.array([{"an": "object"}], object))
    with pytest.raises(ExtractionError, match="cannot be loaded.*allow_pickle"):
        extract_opinions("Good.", "mine")


def test_training_names_what_is_wrong_and_spares_other_folders():
    few = write_lines(Path("few.jsonl"), [labelled(PAIRS[0]), labelled(PAIRS[1])])
    with pytest.raises(InputError, match="at least 30 different texts, and there are 2"):
        train_baseline(few, "mine")
    glad = write_lines(Path("glad.jsonl"), (labelled((f"part{n}", "positive")) for n in range(50)))
    with pytest.raises(InputError, match="two classes.*45 positive"):
        train_baseline(glad, "mine")
    with pytest.raises(InputError, match="something other than a model"):
        train_baseline(training_file(), ".")
    assert not Path("mine").exists()


def test_a_stored_baseline_of_format_1_still_reads():
    [record] = extract_opinions("The lid is bad.", ROOT / "tests" / "stored" / "baseline-1")
    assert ("lid", None, "negative") in triples(record)
