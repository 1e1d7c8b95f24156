"""`train sentiment`, `synth` and `train aspects`, on made-up texts."""

import json
import logging
import random
import re
from pathlib import Path
from unittest import mock

import pandas as pd
import pytest
from click.testing import CliRunner
from encoders import save_truncated_encoder
from helpers import labelled, posts, run, save, write_lines
from llm_server import reply

import aspectgraph
from aspectgraph import ExtractionError, InputError, QueryError, extract_opinions
from aspectgraph.cli.training import train
from aspectgraph.extract.neural.model import BUNDLED
from aspectgraph.extract.sentiment import SentimentModel
from aspectgraph.train import synth, train_aspects, train_sentiment
from aspectgraph.train.aspects import Post, long_form
from aspectgraph.train.off_topic import generate_texts, list_phrases, select_phrases
from aspectgraph.train.splits import split
from aspectgraph.train.stars import Rated, balanced, read_rated, settled

MOODS = {1: "awful", 2: "terrible", 3: "average", 4: "great", 5: "wonderful"}
THINGS = "lid cup box strap case cable screen lamp sofa desk chair mug".split()
FRAMES = ["The {} is {}.", "I think this {} was {}", "My new {}: {}!", "{} arrived and it is {}", "That {} looks {}"]


def rated():
    rows = [(frame.format(thing, mood), stars) for stars, mood in MOODS.items() for thing in THINGS for frame in FRAMES]
    return pd.DataFrame(rows, columns=["text", "stars"])


def test_identical_texts_take_their_commonest_rating_and_classes_are_balanced():
    texts = read_rated(
        pd.DataFrame({"text": ["Fine!", "fine", "FINE.", "Soooo bad 100", "Soo bad 250"], "stars": [5, 3, 3, 1, 1]})
    )
    assert settled(texts) == [Rated("fine!", 3), Rated("soo bad 00", 1)]
    kept = balanced(read_rated(rated()), seed=0)
    assert pd.Series([one.sentiment for one in kept]).value_counts().tolist() == [60] * 3
    ready = read_rated(save("review\tsentiment\nТак себе\tneautral\n", "r.tsv"))
    assert [one.sentiment for one in ready] == ["neutral"]


def test_no_text_is_in_two_splits():
    texts = [form(f"text {n}") for n in range(100) for form in (str.upper, str.lower)]
    parts = [{text.lower() for text in part} for part in split(texts, str, seed=0)]
    assert (sum(map(len, parts)), [*map(len, parts)][1:]) == (100, [10, 10])
    given = split(texts, str, seed=0, test=["text 1!"])
    assert (given.test, len(given.train + given.dev)) == (["text 1!"], 198)


def test_too_little_or_one_class_is_named(trainer):
    with pytest.raises(InputError, match="two classes.*120 positive"):
        train_sentiment(rated().query("stars > 3"), "mine")
    with pytest.raises(InputError, match="at least 10 .* 2 negative"):
        train_sentiment(rated()[118:], "mine")
    with pytest.raises(InputError, match="no ratings"):
        train_sentiment(rated()[["text"]], "mine")
    with pytest.raises(InputError, match="labels no categories"):
        train_aspects(write_lines(Path("r.jsonl"), [labelled(("lid", "positive"))]), "mine")


def test_the_cnn_resumes_to_the_same_model_and_takes_a_vectors_file(trainer, monkeypatch, caplog):
    rng, words = random.Random(0), sorted({*re.findall(r"\w+", " ".join(rated()["text"]))})
    lines = (f"{word} " + " ".join(f"{rng.gauss(0, 1):.3f}" for _ in range(50)) for word in words)
    options = {"model": "cnn", "epochs": 30, "vectors": save(f"{len(words)} 50\n" + "\n".join(lines), "words.vec")}
    assert train_sentiment(rated(), "whole", **options)["macro_f1"] == 1

    def interrupt(record):
        if record.getMessage().startswith("Step 46"):
            raise KeyboardInterrupt

    with monkeypatch.context() as patch, caplog.at_level(logging.INFO, "aspectgraph"), pytest.raises(KeyboardInterrupt):
        patch.setattr(logging.getLogger("aspectgraph"), "filters", [interrupt])
        train_sentiment(rated(), "resumed", **options)
    with pytest.raises(ExtractionError, match="unfinished"):
        SentimentModel("resumed")
    with caplog.at_level(logging.INFO, "aspectgraph"):
        train_sentiment(rated(), "resumed", **options)
    assert "Step 46" in caplog.text
    assert "Step 23" not in caplog.text
    assert SentimentModel("resumed").version == SentimentModel("whole").version
    with pytest.raises(InputError, match="not in word2vec's"):
        train_sentiment(rated(), "bad", model="cnn", vectors=save("no vectors", "bad.vec"))


@pytest.fixture(scope="module")
def sentiment_model(trainer, tmp_path_factory):
    folder = tmp_path_factory.mktemp("sentiment") / "model"
    report = train_sentiment(rated(), folder, base=save_truncated_encoder(folder.with_name("base")), epochs=8)
    assert (report["macro_f1"], report["texts"]) == (1, {"train": 144, "dev": 18, "test": 18})
    return folder


def test_reviews_whose_words_and_stars_disagree_are_listed(sentiment_model, load, db):
    texts = {"The lid is wonderful.": 1, "The cup is awful.": 5, "The box is great.": 5, "Это очень плохо": 5}
    records = [
        labelled(text=text, rating=stars, id=n, brand="AB"[n % 2]) for n, (text, stars) in enumerate(texts.items())
    ]
    graph = load(records)
    with pytest.raises(QueryError, match="--sentiment-model"):
        graph.disagreements()
    aspectgraph.analyze(db=db, sentiment_model=sentiment_model)
    assert sorted(graph.disagreements()[["review", "sentiment"]].values.tolist()) == [
        ["0", "positive"],
        ["1", "negative"],
    ]
    assert "The cup is awful." in run("query", "disagreements", "--brand", "B", "--db", db).stdout
    assert graph.disagreements(brand="B")["review"].tolist() == ["1"]
    assert graph.cypher(graph.show_cypher("disagreements", brand="B"))["review"].tolist() == ["1"]
    assert len(aspectgraph.copy(db, "copy.graph").disagreements()) == 2
    load([{**records[0], "text": "The lid is terrible."}], sentiment_model=sentiment_model)
    assert graph.disagreements()["review"].tolist() == ["1"]
    with pytest.raises(ExtractionError, match="--sentiment-model"):
        extract_opinions("Good.", sentiment_model)


def test_the_command_trains_word2vec_itself(trainer):
    rated().to_csv("r.csv")
    arguments = ["sentiment", "r.csv", "--out", "mine", "--model", "cnn", "--epochs", "40"]
    assert "Test macro-F1 1.000" in CliRunner().invoke(train, arguments, catch_exceptions=False).stdout
    assert {path.name for path in Path("mine").iterdir()} == set("config.json cnn report.json report.png".split())


def test_each_active_aspect_gets_one_that_is_not_mentioned():
    rows = list(long_form([Post("x", {"a": "positive", "b": "negative"}), Post("y", {})], "abcdef", random.Random(0)))
    assert [label for _, _, label in rows] == ["positive", "negative", *["not mentioned"] * 3]
    assert len({aspect for text, aspect, _ in rows if text == "x"}) == 4


def test_a_trained_classifier_feeds_the_same_graph_and_report(aspects_model):
    report = json.loads((aspects_model / "report.json").read_text())
    assert min(report["macro_f1"], report["roc_auc"], report["with_sentiment"]["f1"]) > 0.85
    assert (report["classes"], len(report["confusion"])) == (["negative", "not mentioned", "positive"], 3)
    [record] = extract_opinions("Our trains are terrible.", aspects_model)
    assert [(o["category"], o["sentiment"]) for o in record["opinions"]] == [("transportation", "negative")]
    texts = pd.DataFrame({"text": ["The taxes are awful.", "Rents are great."]})
    graph = aspectgraph.analyze(texts, extractor=aspects_model, topics=False, report="report.html")
    assert dict(graph.aspects(by="theme")[["theme", "score"]].values.tolist()) == {"taxation": 0, "cost of living": 1}
    assert "cost of living" in Path("report.html").read_text(encoding="utf-8")


def test_model_trained_without_aspect_free_texts_assigns_no_aspect_to_off_topic_text(aspects_model):
    texts = [
        "My cat is wonderful.",
        "The lasagna was awful.",
        "Our violins are great.",
        "Aunt Mary's jokes are terrible.",
    ]
    assert [record["opinions"] for record in extract_opinions(texts, aspects_model)] == [[]] * 4
    [record] = extract_opinions("My cat is wonderful. The roads are awful.", aspects_model)
    assert [opinion["category"] for opinion in record["opinions"]] == ["transportation"]


def test_off_topic_phrases_exclude_those_related_to_an_aspect():
    texts_by_aspect = {"food": ["The noodles were tasty.", "Our steak was cold."], "pets": ["I adore my kitten."]}
    selected = {phrase.text for phrase in select_phrases(texts_by_aspect, ["en"])}
    assert selected >= {"the referee", "this keyboard", "the font"}
    assert not selected & {"this pizza", "the pasta", "the sushi", "my puppy", "our dog", "my hamster"}


@pytest.mark.parametrize(("language", "pattern"), [("en", r"[A-Z][ -z]+"), ("ru", r"[А-ЯЁ][А-яЁё ,.!?-]+")])
def test_off_topic_texts_are_seeded_and_have_no_unfilled_slot(language, pattern):
    phrases = list_phrases([language])
    texts = generate_texts(phrases, 500, random.Random(0))
    assert texts == generate_texts(phrases, 500, random.Random(0))
    assert len(set(texts)) > 400
    assert [text for text in texts if not re.fullmatch(pattern, text)] == []
    assert generate_texts([], 5, random.Random(0)) == []


def test_the_default_bases_architecture_trains_with_a_neutral_class_beside_a_zero_shot_baseline(trainer, llm):
    from transformers import DebertaV2Config, DebertaV2ForSequenceClassification, PreTrainedTokenizerFast

    tokenizer = PreTrainedTokenizerFast(tokenizer_file=str(BUNDLED["en"] / "tokenizer.json"))
    tiny = {"hidden_size": 32, "pooler_hidden_size": 32, "intermediate_size": 32, "num_attention_heads": 2}
    v3 = {"relative_attention": True, "position_buckets": 256, "pos_att_type": ["p2c", "c2p"], "share_att_key": True}
    v3 |= {"norm_rel_ebd": "layer_norm", "position_biased_input": False, "type_vocab_size": 0}
    config = DebertaV2Config(vocab_size=len(tokenizer), num_hidden_layers=1, num_labels=3, **tiny, **v3)
    for part in tokenizer, DebertaV2ForSequenceClassification(config):
        part.save_pretrained("tiny")
    neutral = [{"text": f"Tax {n}", "opinions": [{"category": "taxation", "sentiment": "neutral"}]} for n in range(9)]
    llm.answer = lambda _: reply('{"answer": "not mentioned"}')
    data = write_lines(Path("p.jsonl"), [*posts(60), *neutral])
    with (
        mock.patch("aspectgraph.train.aspects._verdicts", side_effect=KeyboardInterrupt),
        pytest.raises(KeyboardInterrupt),
    ):
        train_aspects(data, "mine", base="tiny", epochs=1)
    with pytest.raises(ExtractionError, match="unfinished"):  # It was interrupted during calibration.
        extract_opinions("Taxes are high.", "mine")
    report = train_aspects(data, "mine", base="tiny", epochs=1, llm="m")
    assert report["classes"][3] == "neutral"
    assert report["zero_shot"]["pairs"] == len(llm.requests) == 14
    assert 0.15 < report["zero_shot"]["macro_f1"] < 0.35
    assert extract_opinions("Taxes are high. " * 100, "mine")[0]["opinions"] is not None


def writer(request):
    """Writes to its brief, but strays on a third of the requests."""
    tasks = re.findall(r"(praise|omplain about) ([a-z ]+) \((.*?)\)", request["messages"][-1]["content"])
    astray = request["seed"] % 3 == 0
    moods = {"praise": "wonderful", "omplain about": "terrible"}
    said = [f"Our {name} ({word}) is {'terrible' if astray else moods[verb]}" for verb, name, word in tasks]
    return reply(". ".join(said) + ".")


def test_synth_checks_its_posts_is_seeded_and_resumes_after_a_kill(llm):
    llm.answer = writer
    done = synth("society", "whole.jsonl", count=40)
    records = [json.loads(line) for line in Path("whole.jsonl").read_text().splitlines()]
    assert len({record["text"] for record in records}) == done["posts"] == 40
    assert done["dropped_share"] == pytest.approx(sum(done["reasons"].values()) / done["attempts"])
    assert done["reasons"]["a sentiment differs"] > 0
    assert {len(record["opinions"]) for record in records} == {1, 2}
    for record in records:
        assert record["model_labelled"]
        assert record["text"].count("wonderful") == [o["sentiment"] for o in record["opinions"]].count("positive")
    asked = len(llm.requests)
    Path("cut.jsonl").write_bytes(Path("whole.jsonl").read_bytes()[:3000])
    assert "Posts in cut.jsonl: 40" in run("synth", "society", "--out", "cut.jsonl", "--count", 40).stdout
    assert (Path("cut.jsonl").read_text(), len(llm.requests)) == (Path("whole.jsonl").read_text(), asked)
    for other in "whole.jsonl", save("My notes", "notes.txt"):
        with pytest.raises(InputError, match="not from this taxonomy"):
            synth("society", other, seed=1)
    assert Path("notes.txt").read_text() == "My notes"


def test_synth_stops_paying_a_model_that_never_follows_its_labels(llm):
    llm.answer = lambda _: reply("My cat sleeps on the sofa.")
    with pytest.raises(ExtractionError, match="dropped, mostly as an aspect is missing"):
        synth(save("- name: taxation", "themes.yaml"))
    assert len(llm.requests) < 400
