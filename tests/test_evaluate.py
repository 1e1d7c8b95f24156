import json
from pathlib import Path

import openpyxl
import pandas as pd
import pytest
from helpers import EXAMPLES, dump, labelled, run, save, write_lines

import aspectgraph
from aspectgraph import InputError, QueryError
from aspectgraph.evaluate import compare, evaluate, sample
from aspectgraph.evaluate.matching import Pairing, exact, overlap
from aspectgraph.evaluate.scores import Score, figures
from aspectgraph.evaluate.task import without_degree
from aspectgraph.ingest.gold import read_labelled
from aspectgraph.records import Mention

MODES = "exact", "overlap", "semantic", "hybrid"
TEXT = "The bread is top notch ."
XML_2014 = """<?xml version="1.0"?><sentences><sentence id="7"><text>The bread is top notch .</text>
<aspectTerms><aspectTerm term="bread" polarity="positive" from="4" to="9"/></aspectTerms>
<aspectCategories><aspectCategory category="food" polarity="positive"/></aspectCategories></sentence></sentences>"""
XML_2016 = """<Reviews><Review><sentences><sentence id="7"><text>The bread is top notch .</text><Opinions>
<Opinion target="bread" category="FOOD#QUALITY" polarity="positive" from="4" to="9"/></Opinions>
</sentence></sentences></Review></Reviews>"""


def triplet(aspect, opinion, sentiment="positive", words="x"):
    return Mention(aspect and "a", aspect, words, opinion, sentiment)


def table(*rows):
    return pd.DataFrame(rows, columns=["text", "aspect", "opinion", "sentiment"])


def test_exact_needs_both_spans_and_the_sentiment():
    gold = [triplet((0, 3), (4, 8)), triplet((10, 12), (13, 15))]
    predicted = [triplet((0, 3), (4, 8)), triplet((0, 3), (4, 9)), triplet((10, 12), (13, 15), "negative")]
    assert Pairing(predicted, gold, exact).score() == Score(correct=1, spurious=2, missed=1)


def test_overlap_matches_one_to_one_and_as_many_as_can_be():
    long, short = triplet((0, 3), (4, 20)), triplet((0, 3), (4, 6))
    assert Pairing([long, short], [short, triplet((2, 5), (15, 18))], overlap).score() == Score(2, 0, 0)
    assert Pairing([long, short], [long], overlap).score() == Score(1, 1, 0)
    assert Pairing([triplet((0, 3), (6, 9))], [short], overlap).score() == Score(0, 1, 1)


def test_scores_are_micro_averaged_and_more_reviews_narrow_the_interval():
    few, many = (figures([Score(1, 0, 0), Score(0, 0, 2)] * times) for times in (10, 1000))
    assert (few["precision"], few["recall"], few["f1"]) == (1, 1 / 3, 0.5)
    assert few["low"] < many["low"] < 0.5 < many["high"] < few["high"]
    assert many["high"] - many["low"] == pytest.approx(0.044, abs=0.005)  # F1 is the share of good reviews.


def test_only_leading_degree_words_are_stripped():
    assert without_degree(triplet((0, 1), (2, 16), words="a bit too loud")).opinion_span == (12, 16)
    assert without_degree(triplet((0, 1), (2, 13), words="not so loud")).opinion_span == (2, 13)
    assert without_degree(triplet((0, 1), (2, 8), words="pretty")).opinion == "pretty"


@pytest.mark.parametrize(
    ("gold", "predicted", "modes"),
    [
        (("Food", "tasty"), ("food", "Tasty"), "exact overlap semantic hybrid"),
        (("restaurant", "nice"), ("the restaurants", "nice"), "hybrid"),
        (("staff", "very friendly"), ("staff", "really friendly"), "overlap semantic hybrid"),
        (("food", "tasty"), ("food", "somewhat tasty"), "overlap"),
        (("food", "tasty"), ("food", "not tasty"), "overlap"),
        (("food", "is not tasty"), ("food", "isn't tasty"), "overlap semantic hybrid"),
        (("strap", "is far too long for me"), ("strap", "is far too short for me"), "overlap"),
        (("seat", "comfortable"), ("seat", "uncomfortable"), ""),
        (("food", "tasty"), ("waiter", "tasty"), ""),
    ],
)
def test_each_mode_matches_what_it_should(gold, predicted, modes):
    sides = [table(("x", *side, "positive")) for side in (gold, predicted)]
    result = evaluate(*sides)
    assert [mode for mode in MODES if result[mode]["f1"] and mode != "semantic"] == modes.replace(
        "semantic", ""
    ).split()
    assert result["semantic"]["f1"] or "semantic" not in modes
    if gold[0] == predicted[0] and "hybrid" not in modes:  # A veto holds at any threshold.
        assert evaluate(*sides, threshold=0.01)["hybrid"]["f1"] == 0


@pytest.mark.parametrize(
    ("name", "content", "fields"),
    [
        ("gold.xml", XML_2014, "aspect sentiment"),
        ("gold.xml", XML_2016, "aspect sentiment"),
        ("gold.txt", f"{TEXT}####[([1], [3, 4], 'POS')]\r\n\r\n", "aspect opinion sentiment"),
        ("gold.csv", f"review,true_entity,true_aspect\n{TEXT},bread,top notch", "aspect opinion"),
        ("gold.csv", f"Review;Entity;Opinion;Polarity\n{TEXT};Bread;top notch;Positive", "aspect opinion sentiment"),
        ("gold.csv", f"text,labels\n{TEXT},\"[('bread', 'food quality', 'positive')]\"", "aspect sentiment"),
        ("gold.jsonl", json.dumps({"text": TEXT, "opinions": [{"aspect": "bread"}]}), "aspect"),
    ],
)
@pytest.mark.parametrize("encoding", ["utf-8", "utf-16"])
def test_every_gold_format_loads_and_only_what_it_labels_is_scored(name, content, fields, encoding):
    ours = table((TEXT, "bread", "top notch", "positive"), (TEXT, None, "The", "negative"))
    result = evaluate(save(content, name, encoding), ours)
    assert ([result[mode]["f1"] for mode in MODES], result["run"]["fields"]) == ([1] * 4, fields.split())


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("g.txt", f"{TEXT}####[([1], [3], 'POS')]\n{TEXT}####[([1], [9], 'POS')]", "line 2: a label points past"),
        ("g.xml", XML_2014[:-5], "not valid XML"),
        ("g.csv", "text,aspect,sentiment\nA,b,positive\nC,d,great", "line 3: a sentiment is none of"),
        ("g.csv", "text,aspect,sentiment\nA,b,positive\nC,d,", "line 3: a label has no sentiment"),
        ("g.csv", "text,labels\nA,print(1)", "not a list of tuples"),
        ("g.csv", "text,stars\nA,5", "has no labels"),
        ("g.jsonl", '{"text": "A", "opinions": []}', "labels no aspect"),
        ("g.jsonl", '{"text": "A", "opinions": []}\n{"text": \n{"text": "B", "opinions": []}', "must be whole"),
    ],
)
def test_a_broken_gold_file_is_refused_with_its_place(name, content, message):
    with pytest.raises(InputError, match=message):
        evaluate(save(content, name))


def test_a_column_for_each_category_is_read():
    [one, other] = read_labelled(save("id,text,tax,cost of living\n1,A,Negative,not mentioned\n2,B,,positive"))
    assert [(m.category, m.sentiment) for m in one.opinions + other.opinions] == [
        ("tax", "negative"),
        ("cost of living", "positive"),
    ]


def test_the_command_sets_extractors_side_by_side_and_pairs_predictions_by_text():
    records = [labelled(("battery", "positive"), id="a"), labelled(("screen", "negative"), id="b"), labelled(id="c")]
    gold, half = write_lines(Path("gold.jsonl"), records), write_lines(Path("half.jsonl"), records[:0:-1])
    result = json.loads(run("evaluate", gold, "--predictions", half, "--format", "json").stdout)
    assert (result["exact"]["precision"], result["hybrid"]["recall"], result["run"]["unscored"]) == (1, 0.5, 1)
    assert result["wording"]["rouge1"] == 0.5
    assert 0 < result["wording"]["meteor"] < 0.5
    assert set(result["sweep"]["hybrid"].values()) == {2 / 3}
    both = compare(gold, ["neural"], [half])
    assert (both["neural"]["exact"]["f1"], both["neural"]["run"]["characters_per_second"] > 0) == (1, True)
    assert "half.jsonl" in run("evaluate", gold, "--predictions", half, "--extractor", "neural").stdout
    with pytest.raises(InputError, match="none of the gold"):
        evaluate(gold, table(("Other words", "a", "b", "positive")))


def test_verdicts_enter_the_graph_and_leave_its_scores_alone(load, db):
    graph = load([labelled(("battery", "negative"), brand="Acme")])
    with pytest.raises(QueryError, match="no evaluation"):
        graph.misses()
    before = graph.stats(), graph.brands(), graph.aspects()
    gold = table(
        ("one", "batteries", "good", "positive"),
        ("one", "lid", "loose", "negative"),
        ("two", "battery", "weak", "negative"),
        ("two", "staff", "very friendly", "positive"),
    )
    ours = table(
        ("one", "battery", "good", "positive"),
        ("one", "box", "nice", "positive"),
        ("two", "battery", "weak", "positive"),
        ("two", "staff", "really friendly", "positive"),
    )
    gold.to_csv("gold.csv")
    evaluate("gold.csv", gold, db=db)
    result = evaluate("gold.csv", ours, db=db)  # It replaces the first.
    for one, other in zip(before, (graph.stats(), graph.brands(), graph.aspects()), strict=True):
        pd.testing.assert_frame_equal(one, other)
    assert [graph.evaluation(mode=mode)["f1"].item() for mode in MODES] == [result[mode]["f1"] for mode in MODES]
    assert graph.evaluation(by="aspect").set_index("aspect")["f1"].to_dict() == {
        "battery": 0.5,
        "lid": 0,
        "staff": 1,
        "box": 0,
    }
    assert graph.misses()[["aspect", "opinion", "text"]].values.tolist() == [["lid", "loose", "one"]]
    assert graph.false_alarms()["aspect"].tolist() == ["box"]
    assert graph.wrong_sentiments(aspect="Batteries")["predicted_sentiment"].tolist() == ["positive"]
    assert graph.near_threshold(margin=0.14)["predicted_opinion"].tolist() == ["really friendly"]
    assert graph.cypher(graph.show_cypher("misses"))["aspect"].tolist() == ["lid"]
    assert dump(aspectgraph.copy(db, "copy.graph")) == dump(graph)
    assert "box" in run("query", "false-alarms", "--db", db).stdout


def test_a_corrected_sample_tells_how_good_it_is_on_ones_own_data():
    assert run("sample", EXAMPLES / "reviews.csv", "--size", 20).returncode == 0
    untouched = evaluate("sample.xlsx")
    assert (untouched["exact"]["f1"], untouched["run"]["reviews"]) == (1, 20)
    book = openpyxl.load_workbook("sample.xlsx")
    book.active.delete_rows(3)
    book.active.append([None, None, None, "strap", "frayed", "Negative"])
    book.save("sample.xlsx")
    corrected, total = evaluate("sample.xlsx")["exact"], untouched["run"]["gold"]
    assert corrected["precision"] == corrected["recall"] == (total - 1) / total
    with pytest.raises(InputError, match="may hold your corrections"):
        sample(EXAMPLES / "reviews.csv")


@pytest.mark.parametrize("out", ["s.csv", "s.xlsx"])
def test_a_formula_in_a_sample_stays_text_and_comes_back_as_written(out):
    sample(pd.DataFrame({"text": ["=1+1 The lid is good.", "It came today."]}), out=out)
    assert {review.text for review in read_labelled(out)} == {"=1+1 The lid is good.", "It came today."}
    assert out == "s.xlsx" or ",'=1+1" in Path(out).read_text()


def test_a_text_that_starts_like_parquets_signature_is_still_text():
    [review] = read_labelled(save("PASTA is good####[([0], [2], 'POS')]", "gold.txt"))
    assert review.opinions[0].aspect == "PASTA"
