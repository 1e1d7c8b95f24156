import pickle
import shutil
import subprocess
import sys
from importlib.util import find_spec

import numpy as np
import pandas as pd
import pytest
from helpers import EXAMPLES, dump, labelled
from hypothesis import given, settings
from hypothesis import strategies as st

import aspectgraph
from aspectgraph.topics.bertopic_fit import fit, stop_words
from aspectgraph.topics.embedding import ENGLISH, load_embedder, unit
from aspectgraph.topics.growth import merge_topics
from aspectgraph.topics.model import Topic

WEIGHTS = "MATCH (r:Review)-[h:HAS_TOPIC]->(t:Topic) RETURN r.key AS key, t.label AS label, h.weight AS weight"


def test_every_review_gets_its_own_mix_of_readable_topics(example_db):
    graph = aspectgraph.open_graph(example_db)
    topics, weights = graph.topics(), graph.cypher(WEIGHTS).groupby("key")["weight"]
    assert 8 <= len(topics) <= 60
    assert topics["topic"].is_unique
    assert not {word for words in topics["words"] for word in words.split(", ")} & stop_words()
    assert weights.sum().tolist() == pytest.approx([1] * 360)
    assert weights.size().mean() > 1.5
    battery = topics[topics["topic"].str.contains("battery")].iloc[0]
    assert "batter" in battery["examples"][0].lower()
    assert 0 <= battery["low"] <= battery["score"] <= battery["high"] <= 1
    assert graph.topics(by="brand").groupby("brand")["share"].sum().tolist() == pytest.approx([1] * 4)


def test_two_runs_agree_whatever_the_order_of_the_rows(example_db):
    shuffled = pd.read_csv(EXAMPLES / "reviews.csv", dtype=str).sample(frac=1, random_state=0)
    assert dump(aspectgraph.analyze(shuffled, products=EXAMPLES / "products.csv")) == dump(
        aspectgraph.open_graph(example_db)
    )


def create_records(nouns, template="The {noun} is {adjective}."):
    adjectives = "good bad fine poor nice awful decent great superb weak".split()
    return [labelled(text=template.format(noun=noun, adjective=word)) for noun in nouns for word in adjectives]


def get_labels(graph):
    return dict(graph.cypher("MATCH (t:Topic) RETURN t.id AS id, t.label AS label").values.tolist())


@pytest.fixture
def fit_calls(monkeypatch):
    """Runs BERTopic in this process, which saves importing it for each fit, and records the sentence counts."""
    calls = []

    def run_bertopic(embedder, texts, method):
        calls.append(len(texts))
        vectors = embedder.embed(texts)
        return fit(texts, vectors, method), vectors

    monkeypatch.setattr("aspectgraph.topics.model._run_bertopic", run_bertopic)
    return calls


PHONE_PARTS = "battery screen camera speaker charger keyboard price delivery".split()


def test_topics_grow_keep_their_labels_and_resume_after_a_failure(load, db, fit_calls, monkeypatch):
    batches = create_records(PHONE_PARTS[:1])[:6], create_records(PHONE_PARTS)
    before = get_labels(load(batches[0], topics=True))
    with monkeypatch.context() as patch:
        patch.setattr("aspectgraph.kg.topics.write_topics", lambda topics: 1 / 0)  # After the old edges are deleted.
        with pytest.raises(ZeroDivisionError):
            load(batches[1], topics=True)
    graph = load(batches[1], topics=True)
    assert before.items() < get_labels(graph).items()
    assert set(PHONE_PARTS) <= {label.split(",")[0] for label in get_labels(graph).values()}
    assert graph.cypher(WEIGHTS)["weight"].sum() == pytest.approx(80)
    for batch in batches:
        expected = load(batch, topics=True, db="expected.graph")
    fit_calls.clear()
    assert dump(graph) == dump(expected) == dump(load(batches[1], topics=True))
    assert fit_calls == []


def test_small_batch_grows_topics_only_if_it_is_of_another_domain(load, fit_calls):
    graph = load(create_records(PHONE_PARTS), topics=True)
    before, weights = get_labels(graph), graph.cypher(WEIGHTS)
    load(create_records(["battery"], "{adjective} {noun}")[:4], topics=True)
    assert (fit_calls, len(graph.cypher(WEIGHTS).merge(weights))) == ([80], 80)
    load(create_records(["sofa"], "My puppy chewed the {adjective} {noun}."), topics=True)
    [added] = get_labels(graph).items() - before.items()
    assert "chewed" in added[1]
    assert graph.topics().set_index("topic_id")["reviews"][added[0]] == 10
    graph.refit("topics")
    assert len(get_labels(graph)) == 8
    assert graph.cypher(WEIGHTS)["weight"].sum() == pytest.approx(94)


@given(st.integers(0, 6), st.integers(0, 6), st.integers(0, 1000))
@settings(derandomize=True, max_examples=50, deadline=None)
def test_merge_keeps_stored_labels_and_adds_unique_ones(stored_count, fitted_count, seed):
    rng = np.random.default_rng(seed)
    stored, fitted = (
        [Topic(index, f"w{index}", [f"w{index}"], unit(rng.normal(size=3)).tolist()) for index in range(count)]
        for count in (stored_count, fitted_count)
    )
    merged = merge_topics(stored, fitted)
    assert [(t.id, t.label) for t in merged[:stored_count]] == [(t.id, t.label) for t in stored]
    assert len({t.id for t in merged}) == len({t.label for t in merged}) == len(merged) >= fitted_count
    assert merge_topics(stored, stored) == stored


@pytest.mark.skipif(not (find_spec("hdbscan") and find_spec("umap")), reason="needs the hdbscan extra")
def test_refit_with_hdbscan_separates_subjects(load, monkeypatch):
    monkeypatch.setenv("NUMBA_DISABLE_JIT", "1")  # On this input, compiling UMAP takes longer than interpreting it.
    templates = "The {noun} is {adjective}.", "{adjective} {noun}", "Such {adjective} {noun}"
    graph = load([record for template in templates for record in create_records(["battery", "delivery"], template)])
    graph.refit("topics", "hdbscan")
    assert {label.split(",")[0] for label in get_labels(graph).values()} == {"battery", "delivery"}
    assert graph.cypher(WEIGHTS)["weight"].sum() == pytest.approx(60)


def test_refit_with_hdbscan_fails_before_opening_the_graph_without_the_extra(load, monkeypatch):
    graph = load([labelled(("battery", "positive"))])
    monkeypatch.setitem(sys.modules, "hdbscan", None)
    shutil.rmtree("reviews.graph")
    with pytest.raises(aspectgraph.AspectGraphError, match=r"needs hdbscan.*\[hdbscan\]"):
        graph.refit(method="hdbscan")


def test_bertopic_fits_silently_without_optional_libraries():
    texts = [record["text"] for record in create_records(PHONE_PARTS)]
    task = pickle.dumps((texts, load_embedder(ENGLISH, "").embed(texts)))
    script = (
        "import runpy, sys; runpy.run_module('aspectgraph.topics.bertopic_fit', run_name='__main__'); "
        "assert not any(map(sys.modules.get, 'torch sentence_transformers umap hdbscan numba plotly'.split()))"
    )
    process = subprocess.run([sys.executable, "-c", script, "kmeans"], input=task, capture_output=True)
    assert (process.returncode, process.stderr) == (0, b"")
    assert {words[0] for words, _ in pickle.loads(process.stdout)} == set(PHONE_PARTS)


def test_an_edit_gets_new_topics_and_a_topic_scores_its_own_sentences(load, db, fit_calls):
    graph = load([labelled(("battery", "positive"), id=1)], topics=True)
    load([labelled(("battery", "negative"), ("battery", "neutral"), id=1)], topics=True)
    assert graph.topics()[["reviews", "share", "score"]].values.tolist() == [[1, 1, 0.25]]


@pytest.mark.parametrize(
    ("texts", "covered"),
    [
        (["Great battery", "Awful screen. Slow too.", "👍", "Хорошо", "ok"], 5),
        (["The battery is great."] * 1100, 1100),
        (["It is.", "!!!"], 0),
    ],
    ids=["five", "identical", "wordless"],
)
def test_few_identical_or_wordless_reviews_do_not_crash_it(load, fit_calls, texts, covered):
    graph = load([labelled(text=text) for text in texts], topics=True, report="report.html")
    assert graph.cypher("MATCH (r:Review)-[:HAS_TOPIC]->() RETURN count(DISTINCT r) AS n")["n"][0] == covered


def test_a_sentences_embedding_is_the_same_in_any_batch():
    embedder = load_embedder(ENGLISH, "")
    texts = [f"The {part} is {word}." for part in ("lid", "soup", "battery life") for word in ("fine", "awful", "$$$")]
    together = embedder.embed(texts)
    assert together.tolist() == [embedder.embed([text])[0].tolist() for text in texts]
    assert together[0] @ together[1] > together[0] @ together[4]
