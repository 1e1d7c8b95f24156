"""How input rows are matched to stored reviews."""

import datetime
import logging
import random
import shutil
from pathlib import Path

import pandas as pd
import pytest
from helpers import ROOT, counts, labelled, save, write_lines

import aspectgraph
from aspectgraph import InputError, ingest
from aspectgraph.kg import load as load_module
from aspectgraph.kg.plan import Plan

FIELDS = (
    "MATCH (r:Review) OPTIONAL MATCH (r)-[:REVIEWS]->(p:Product) OPTIONAL MATCH (p)-[:BELONGS_TO]->(b:Brand) "
    "RETURN r.text AS text, r.title AS title, r.rating AS rating, r.date AS date, p.name AS product, b.name AS brand, "
    "r.id AS id, r.key AS key ORDER BY key"
)


def build_rows(count):
    """Rows with two columns for every role. A third have a short text that other customers write too."""
    rng = random.Random(0)
    words = [f"{a}{b}{c}" for a in "bdfgklm" for b in ("a", "e", "ou") for c in ("n", "st", "rk", "p")]
    rows = []
    for index in range(count):
        text = " ".join(rng.sample(words, 12)) if index % 3 else rng.choice(["Great!", "Great product", "Bad"])
        day = datetime.date(2024, 1, 1) + datetime.timedelta(index)
        rows.append(
            {
                "text": text,
                "opinions": [{"aspect": "lid", "sentiment": rng.choice(["positive", "negative"])}],
                "title": rng.choice(["Nice", "Hm", ""]),
                "caption": rng.choice(["Bought it", "A gift"]),
                "rating": rng.randint(1, 5),
                "comfort": rng.randint(1, 5),
                "date": str(day),
                "shipped": str(day - datetime.timedelta(3)),
                "product": rng.choice(["Lamp", "Fan"]),
                "line": rng.choice(["Home", "Office", "Garden"]),
                "brand": rng.choice(["Acme", "Bolt"]),
                "seller": rng.choice(["North", "South"]),
                "serial": index,
                "rank": count - index,
            }
        )
    return rows


def drop_columns(rows, *columns):
    return [{name: value for name, value in row.items() if name not in columns} for row in rows]


def plan_files(*tables):
    """Return the reviews that one run stores from `tables`. It matches them as one run for each would."""
    paths = [write_lines(Path(f"{index}.jsonl"), rows) for index, rows in enumerate(tables)]
    return [entry.review for entry in Plan(ingest.read(paths), None, "neural", "neural 1", False, False)]


def test_other_column_options_update_the_stored_reviews(load, db):
    rows = build_rows(30)
    load(rows)
    for options in [
        {"product_column": "line", "brand_column": "seller"},
        {"rating_column": "comfort", "date_column": "shipped", "title_column": "caption", "brand_column": ""},
        {"id_column": "serial", "rating_scale": 10},
        {"id_column": "rank", "rating_scale": 5, "product_column": "line"},
        {"id_column": "", "date_column": "", "product_column": "", "title_column": ""},
    ]:
        graph = load(rows, **options)
        assert (graph.summary.new, graph.summary.replaced) == (0, 30)
        expected = aspectgraph.read_reviews("reviews.jsonl", **options).set_index("id").sort_index()
        actual = graph.cypher(FIELDS).set_index("id").sort_index()
        actual["date"] = pd.to_datetime(actual["date"])
        for column in "text", "title", "rating", "date", "product", "brand":
            assert (
                actual[column].astype(object).fillna("").to_dict()
                == expected[column].astype(object).fillna("").to_dict()
            )
        scores = graph.products(by="aspect")
        assert (len(scores), scores["reviews"].sum()) == (expected["product_id"].nunique(), 30)
    assert load(rows, **options).summary.unchanged == 30


def test_permuted_ids_keep_every_review(load):
    rows = [row for row in build_rows(20) if len(row["text"]) > 20]
    options = {"product_column": "", "brand_column": ""}
    load(rows, id_column="serial", **options)
    graph = load(rows, id_column="rank", **options)
    assert sorted(graph.cypher(FIELDS)[["id", "text"]].values.tolist()) == sorted(
        [str(r["rank"]), r["text"]] for r in rows
    )
    assert load(rows, id_column="rank", **options).summary.unchanged == len(rows)


@pytest.mark.parametrize(
    "missing", [(), ("date", "shipped"), ("date", "shipped", "title", "rating", "product", "brand")]
)
@pytest.mark.parametrize("template", ["{} Update: it broke.", "EDIT: not any more. {}"])
def test_fifty_edits_of_600_rows_without_ids_give_600(missing, template):
    rows = drop_columns(build_rows(600), *missing)
    edited = [row | {"text": template.format(row["text"])} for row in rows[:50]] + rows[50:]
    assert sorted(review.text for review in plan_files(rows, edited)) == sorted(row["text"] for row in edited)


@pytest.mark.parametrize("offset", [1, 50, 200])
def test_sliding_export_loses_no_review(offset):
    rows = build_rows(200 + offset)
    assert len(plan_files(rows[:200], rows[offset:])) == len(rows)
    numbered = [{"text": f"Review {index}: the battery is good and the lid is bad."} for index in range(len(rows))]
    assert len(plan_files(numbered[:200], numbered[offset:])) == len(rows)


def test_similar_short_reviews_of_different_customers_stay_apart():
    assert (
        len(plan_files([{"text": "Great!"}, {"text": "Nice"}], [{"text": "Great! Love it"}, {"text": "Nice one"}])) == 4
    )
    common = [row | {"author": f"a{index}"} for index, row in enumerate(build_rows(10))]
    first = common[0] | {"text": "Great!", "author": "Ann"}
    assert len(plan_files([*common, first], [*common, first | {"text": "Great!!", "author": "Bob"}])) == 12
    assert len(plan_files([*common, first], [*common, first | {"text": "Changed my mind", "rating": 1}])) == 11


def test_edits_and_next_month_at_the_same_path(load, db):
    rows = build_rows(40)
    load(rows[:20])
    edited = [row | {"text": f"{row['text']} It broke."} for row in rows[:4]] + rows[4:20]
    summary = load(edited).summary
    assert (summary.new, summary.replaced, summary.unchanged) == (0, 4, 16)
    graph = load(rows[20:])
    assert sorted(graph.cypher(FIELDS)["text"]) == sorted(row["text"] for row in edited + rows[20:])
    assert counts(graph)[3] == 40


def test_interrupted_update_finishes_without_duplicates(load, monkeypatch):
    rows = build_rows(30)
    load(rows)
    edited = [row | {"text": f"{row['text']} It broke."} for row in rows[:4]] + rows[4:]
    write = load_module._Writer.write

    def write_once(self, *arguments):
        write(self, *arguments)
        raise KeyboardInterrupt

    with monkeypatch.context() as patch:
        patch.setattr(load_module, "_REVIEWS_A_TRANSACTION", 10)
        patch.setattr(load_module._Writer, "write", write_once)
        with pytest.raises(KeyboardInterrupt):
            load(edited, product_column="line")
    actual = load(edited, product_column="line").cypher(FIELDS)
    assert sorted(actual[["text", "product"]].values.tolist()) == sorted([row["text"], row["line"]] for row in edited)


@pytest.mark.parametrize("id_column", ["serial", None])
def test_missing_columns_keep_their_stored_values(load, id_column):
    rows = build_rows(20)
    expected = load(rows, id_column=id_column).cypher(FIELDS)
    for missing in ("date", "rating", "title"), ("product",), ("product", "brand"):
        graph = load(drop_columns(rows, *missing), "later.jsonl", id_column=id_column)
        assert graph.summary.unchanged == 20
        pd.testing.assert_frame_equal(graph.cypher(FIELDS), expected)
    assert counts(graph)[:3] == [20, 4, 2]
    later = drop_columns(rows, "date", "rating", "title", "product", "brand")
    later[1]["text"] += " It broke."
    actual = load(later, "later.jsonl", id_column=id_column).cypher(FIELDS)
    assert len(actual) == 20
    [edited] = actual[actual["text"] == later[1]["text"]].to_dict("records")
    assert all(edited[column] == rows[1][column] for column in ("date", "rating", "product", "brand"))


def test_single_id_collision_overwrites_nothing(load):
    rows = [row | {"id": row["serial"]} for row in build_rows(20)]
    expected = load(rows).cypher(FIELDS)
    rows[7]["text"] = "An awful kettle that never boils"
    with pytest.raises(InputError, match="An id of .* belongs to a different review: '7'.*--source.*--replace"):
        load(rows)
    pd.testing.assert_frame_equal(aspectgraph.open_graph().cypher(FIELDS), expected)
    assert load(rows, replace=True).summary.replaced == 1


def test_remove_file_keeps_reviews_that_another_file_holds(load, db, caplog):
    rows = build_rows(60)
    load(rows[:40], "a.jsonl", db="source.graph")
    load(rows[20:], "b.jsonl", db="source.graph")
    graph = aspectgraph.copy("source.graph", db)
    with caplog.at_level(logging.INFO, "aspectgraph"):
        assert graph.remove(file="a.jsonl") == 20
    assert "a.jsonl kept because another file holds them too: 20." in caplog.text
    assert sorted(graph.cypher(FIELDS)["date"]) == [row["date"] for row in rows[20:]]
    load(rows[50:], "c.jsonl")
    assert graph.remove(file="c.jsonl") == 0
    assert graph.remove(file="b.jsonl") == 40


def test_rating_scale_is_reused_for_the_same_source_file_or_columns(load):
    def load_ratings(name, ratings, extra_columns=(), **options):
        rows = [
            labelled(text=f"{name} {rating}", rating=rating, **dict.fromkeys(extra_columns, "x")) for rating in ratings
        ]
        stored = load(rows, name, **options).cypher(FIELDS).set_index("text")["rating"]
        return [stored[row["text"]] for row in rows]

    assert load_ratings("january.jsonl", [2, 10], source="shop") == [1, 5]
    assert load_ratings("february.jsonl", [2, 4]) == [1, 2]
    assert load_ratings("march.jsonl", [4], ["region"], source="shop") == [2]
    assert load_ratings("february.jsonl", [5], ["votes"]) == [2.5]
    assert load_ratings("other.jsonl", [2, 4], source="other") == [2, 4]
    with pytest.raises(InputError, match="out of 5 and 10.*--rating-scale"):
        load_ratings("april.jsonl", [3])
    with pytest.raises(InputError, match="reach 9.*out of 5.*--rating-scale"):
        load_ratings("may.jsonl", [9], source="other")


def test_reviews_that_an_earlier_release_truncated_are_completed():
    stored = ROOT / "tests" / "stored"
    shutil.unpack_archive(stored / "truncated-1.tar.gz", filter="data")
    assert aspectgraph.open_graph("truncated-1.graph").cypher(FIELDS)["text"].str.count("\n").tolist() == [0] * 4
    graph = aspectgraph.analyze(stored / "truncated-1.csv", db="truncated-1.graph", topics=False)
    assert graph.summary.new == 0
    assert sorted(graph.cypher(FIELDS)["text"].str.count("\n")) == [0, 0, 2, 2]
    assert "battery" in graph.aspects()["aspect"].tolist()


def get_extractors(graph):
    return graph.cypher("MATCH ()-[m:MENTIONS]->() RETURN DISTINCT m.extractor AS name")["name"].tolist()


def test_given_graph_keeps_its_labels(load, db):
    rows = build_rows(6)
    load(rows[:4])
    assert load(rows[:5], extractor=None).summary.new == 1
    plain_rows = drop_columns(rows, "opinions")
    graph = load(plain_rows[:5], extractor=None, product_column="line")
    assert (graph.summary.replaced, counts(graph)[3]) == (5, 5)
    for options, message in [
        ({"extractor": None}, "'given', and 1 review has none yet.*--extractor neural --reextract"),
        ({"extractor": "neural"}, "'given'.*--reextract"),
        ({"extractor": None, "reextract": True}, "--extractor NAME"),
    ]:
        with pytest.raises(InputError, match=message):
            load(plain_rows, **options)
    assert (counts(graph)[0], get_extractors(graph)) == (5, ["given"])


def test_llm_graph_sends_nothing_unless_requested(llm):
    name = save("product,line,text\nLamp,Home,The lid is flimsy.\n")
    aspectgraph.analyze(name, extractor="llm", model="local-1", topics=False)
    request_count = len(llm.requests)
    assert aspectgraph.analyze(name, product_column="line", topics=False).summary.replaced == 1
    more = save("text\nThe cord is short.\n", "more.csv")
    with pytest.raises(InputError, match="--extractor llm --model local-1"):
        aspectgraph.analyze(more, topics=False)
    assert len(llm.requests) == request_count
    graph = aspectgraph.analyze(more, extractor="llm", topics=False)
    assert graph.cypher("MATCH (g:AspectGraph) RETURN g.extractor AS name")["name"][0] == "llm:local-1"
    assert (graph.summary.new, graph.summary.reextracted) == (1, 0)


def test_trained_extractor_is_found_again_or_requested():
    shutil.copytree(ROOT / "tests" / "stored" / "baseline-1", "models/tuned")

    def analyze_text(text, **options):
        return aspectgraph.analyze(pd.DataFrame({"text": [text]}), topics=False, **options)

    analyze_text("The battery is good.", extractor="models/tuned")
    assert analyze_text("The battery is bad.").summary.new == 1
    Path("models/tuned").rename("models/moved")
    assert analyze_text("The battery is bad.").summary.unchanged == 1
    with pytest.raises(InputError, match="not at .*tuned.*--extractor DIRECTORY"):
        analyze_text("The screen is bad.")
    Path("models/moved").rename("tuned")  # A graph that records no directory looks here too.
    graph = analyze_text("The screen is bad.")
    assert graph.cypher("MATCH (r:Review) RETURN DISTINCT split(r.reader, ' ')[0] AS name")["name"].tolist() == [
        "baseline:tuned"
    ]
