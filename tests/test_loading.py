import shutil
from contextlib import closing
from pathlib import Path

import pandas as pd
import pytest
from helpers import ROOT, counts, dump, labelled, run

import aspectgraph
from aspectgraph import ExtractionError, InputError, QueryError, StoreError
from aspectgraph.extract.given import GivenExtractor
from aspectgraph.kg import about
from aspectgraph.kg.store import open_store

GOOD, BAD = ("battery", "positive"), ("battery", "negative")


def test_the_graph_has_the_documented_shape(load, db):
    graph = load(
        [
            labelled(
                ("Batteries", "negative"),
                (None, "positive"),
                id="007",
                title="Hm",
                rating=2,
                date="2024-05-06",
                product="Buds",
                brand="Acme",
                lang="en",
            )
        ]
    )
    rows = graph.cypher(
        "MATCH (b:Brand)<-[:BELONGS_TO]-(p:Product)<-[:REVIEWS]-(r:Review)-[m:MENTIONS]->(a:Aspect) "
        "WHERE r.date > date($day) "
        "RETURN b.name, p.name, r.id, r.title, r.rating, r.date, r.lang, a.name, m ORDER BY a.name DESC",
        day="2024-01-01",
    )
    assert rows.iloc[0, :8].tolist() == ["Acme", "Buds", "007", "Hm", 2.0, "2024-05-06", "en", "battery"]
    assert rows["m"][0] == {
        "aspect": "Batteries",
        "opinion": "bad",
        "sentiment": "negative",
        "score": 0.0,
        "confidence": 1.0,
        "field": "text",
        "offsets": [4, 13, 17, 20],
        "extractor": "given",
    }
    assert (rows["a.name"][1], rows["m"][1]["offsets"][:2]) == ("(overall)", [-1, -1])


def test_loading_the_same_reviews_twice_changes_nothing(load, db):
    records = [
        labelled(GOOD, brand="Acme"),
        labelled(GOOD, brand="Acme"),
        labelled(BAD, GOOD, product="Solo"),
        labelled(),
    ]
    before = dump(load(records))
    graph = load(records[::-1], "renamed.jsonl")
    assert dump(graph) == before
    assert counts(graph) == [4, 2, 1, 4]
    assert str(graph.summary) == "Rows read: 4. Stored: 0 (0 new, 0 replaced). Unchanged: 4. Repeated: 0. Skipped: 0."


def test_an_edit_replaces_the_review_its_mentions_and_its_scores(load, db):
    kept = labelled(GOOD, id=2, brand="Acme")
    load([labelled(GOOD, ("strap", "positive"), id=1, brand="Acme"), kept])
    edited = [labelled(BAD, id=1, brand="Acme"), kept]
    graph = load(edited)
    assert (graph.summary.replaced, graph.summary.unchanged) == (1, 1)
    assert graph.brands()[["theme", "score", "reviews"]].values.tolist() == [["battery", 0.5, 2]]
    assert graph.aspects()["aspect"].tolist() == ["battery"]
    assert counts(graph) == [2, 1, 1, 2]


def test_one_id_on_two_products_is_two_reviews_and_a_repeated_row_is_one(load, db):
    graph = load(
        [labelled(GOOD, id=1, product="A"), labelled(GOOD, id=1, product="B"), labelled(GOOD, id=1, product="B")]
    )
    assert counts(graph)[0] == 2
    assert graph.summary.repeated == 1


def test_other_reviews_under_stored_ids_need_a_source(load, db):
    ours = [{"id": n, "text": text, "opinions": []} for n, text in enumerate(["Lovely lamp", "Came late"])]
    theirs = [{"id": n, "text": text, "opinions": []} for n, text in enumerate(["Awful kettle", "Boils fast"])]
    graph = load(ours)
    before = dump(graph)
    for records in theirs, ours + theirs, [theirs[0], {**theirs[1], "id": 9}]:
        with pytest.raises(InputError, match="--source"):
            load(records)
    assert dump(graph) == before
    assert counts(load(theirs, source="shop"))[0] == counts(load(theirs, source="shop"))[0] == 4
    assert load(theirs, replace=True).summary.replaced == 2


def test_a_products_table_added_later_renames_and_doubles_nothing(load, db):
    records = [labelled(GOOD, sku="k1", brand="ac")]
    load(records)
    table = pd.DataFrame({"sku": ["k1"], "name": ["Kettle"], "brand": ["Acme"]})
    graph = load(records, products=table)
    assert counts(graph) == [1, 1, 1, 1]
    assert graph.products()[["product", "brand"]].values.tolist() == [["Kettle", "Acme"]]
    with pytest.raises(InputError, match="'Kettle' of 'Acme' in the graph"):
        load([labelled(BAD, sku="k1", product="Lamp", brand="Bolt")])


def test_next_months_export_adds_only_what_is_new(load, db):
    january = [labelled(GOOD, brand="Acme", date="2024-01-05")] * 2
    load(january, "january.jsonl")
    graph = load([labelled(BAD, brand="ACME", date="2024-02-05"), *january], "february.jsonl")
    assert (graph.summary.new, graph.summary.unchanged) == (1, 2)
    assert graph.brands()[["brand", "reviews"]].values.tolist() == [["Acme", 3]]


@pytest.mark.parametrize(
    "theirs",
    [
        [("Awful kettle", None)],
        [("Great", "2024-06-01"), ("Works well", "2024-06-02")],
        [("Lamp", None), ("Well", None)],
    ],
)
def test_a_file_that_also_numbers_from_one_overwrites_nothing(load, theirs):
    def numbered(rows):
        return [{"id": n, "text": text, "date": date, "opinions": []} for n, (text, date) in enumerate(rows, 1)]

    ours = numbered([("Great lamp, bright and warm", "2024-01-01"), ("Works well enough for me", "2024-01-02")])
    before = dump(load(ours, "ours.jsonl"))
    with pytest.raises(InputError, match="--source"):
        load(numbered(theirs), "theirs.jsonl")
    with pytest.raises(InputError, match="--source"):
        aspectgraph.analyze("ours.jsonl", "theirs.jsonl", extractor="given", db="both.graph")
    assert dump(aspectgraph.open_graph()) == before
    assert not Path("both.graph").exists()


def test_another_extractor_replaces_every_mention_or_none(load, db):
    def extractors():
        return graph.cypher("MATCH ()-[m:MENTIONS]->() RETURN m.extractor AS by")["by"].tolist()

    load([labelled(("screen", "positive"), BAD, brand="Acme")], "first.jsonl")
    graph = load([labelled(GOOD, brand="Acme", date="2024-01-02", rating=5)], "second.jsonl")
    with pytest.raises(InputError, match="'given'.*--reextract"):
        aspectgraph.analyze("first.jsonl", extractor="neural", db=db, topics=False)
    assert extractors() == ["given"] * 3
    summary = aspectgraph.analyze("first.jsonl", extractor="neural", db=db, topics=False, reextract=True).summary
    assert (summary.replaced, summary.reextracted, extractors()) == (1, 1, ["neural"] * 3)
    assert graph.quotes(since="2024", min_rating=5)["brand"].tolist() == ["Acme"]
    with pytest.raises(InputError, match="include those reviews"):
        aspectgraph.analyze("first.jsonl", extractor="given", db=db)
    aspectgraph.analyze("first.jsonl", "second.jsonl", extractor="given", db=db, topics=False)
    assert extractors() == ["given"] * 3


def test_reviewers_never_enter_the_graph_but_tell_twins_apart(load):
    load([labelled(GOOD, author="reviewer-one", user_id="U-111")], "first.jsonl")
    graph = load([labelled(GOOD, author="reviewer-two", user_id="U-222")], "second.jsonl")
    assert counts(graph)[0] == 2
    stored = b"".join(path.read_bytes() for path in Path("reviews.graph").rglob("*") if path.is_file())
    assert b"The battery is good" in stored
    assert b"reviewer-" not in stored
    assert b"U-111" not in stored


def test_reviews_are_removed_by_id_product_file_or_source(load, db):
    kept = [labelled(GOOD, id=1, product="Lamp", brand="Acme"), labelled(BAD, id=2, product="Lamp", brand="Acme")]
    before = dump(load(kept, "kept.jsonl"))
    other = [labelled(BAD, ("batteries", "neutral"), ("charger", "positive"), id=1, product="Fan", brand="Bolt")]
    for condition in {"product": "fan"}, {"file": "other.jsonl"}, {"id": 1, "product": "Fan"}, {"source": "shop"}:
        graph = load(other, "other.jsonl", source="shop")
        assert graph.remove(**condition) == 1
        assert dump(graph) == before
    assert graph.remove(id="2") == 1
    assert graph.brands()[["score", "reviews"]].values.tolist() == [[1, 1]]


@pytest.mark.parametrize(
    ("condition", "message"),
    [
        ({}, "Say which"),
        ({"id": 1}, "Several reviews"),
        ({"id": [2, 99]}, "'99'"),
        ({"product": "Lamp"}, "Several products"),
        ({"file": "reviews.jsonl"}, "several files"),
        ({"file": "other.jsonl"}, "not a file"),
        ({"source": "shop"}, "no such reviews"),
    ],
)
def test_a_doubtful_removal_removes_nothing(load, condition, message):
    for month, brand, ids in ("may", "Acme", [1, 2]), ("june", "Bolt", [1]):
        Path(month).mkdir()
        graph = load([labelled(GOOD, id=n, product="Lamp", brand=brand) for n in ids], f"{month}/reviews.jsonl")
    with pytest.raises(QueryError, match=message):
        graph.remove(**condition)
    assert counts(graph)[0] == 3


def test_a_folder_of_something_else_is_refused_untouched(load):
    Path("mine").mkdir()
    Path("mine/notes.txt").write_text("x")
    for db in "mine", "mine/notes.txt":
        with pytest.raises(StoreError, match="something other than a graph"):
            load([labelled()], db=db)
    assert [path.name for path in Path("mine").iterdir()] == ["notes.txt"]


def test_a_graph_is_free_between_calls_and_a_busy_one_says_so(load, db):
    graph = load([labelled(GOOD)])
    again = "analyze", "reviews.jsonl", "--extractor", "given", "--no-topics", "--db", db
    with open_store(db).session("write"):
        busy = run(*again)
    assert busy.returncode == 1
    assert busy.stderr.endswith(f"Error: {db} is in use by another run. Try again when it has finished.\n")
    assert run(*again).returncode == 0
    assert counts(graph)[0] == 1


def test_a_stored_graph_of_format_1_opens_whole_and_knows_its_reviews():
    stored = ROOT / "tests" / "stored"
    shutil.unpack_archive(stored / "format-1.tar.gz", filter="data")
    graph = aspectgraph.open_graph("format-1.graph")
    assert counts(graph) == [3, 2, 2, 5]
    assert graph.brands(aspect="battery")[["brand", "score"]].values.tolist() == [["Acme", 1.0], ["Bolt", 0.0]]
    assert graph.brands(theme="price")["score"].tolist() == [0.0]
    assert graph.topics()["reviews"].sum() >= 3
    before = dump(graph)
    assert aspectgraph.analyze(stored / "format-1.jsonl", extractor="given", db="format-1.graph").summary.unchanged == 3
    assert dump(graph) == before


def test_loading_flag_is_set_until_the_last_transaction(load, monkeypatch):
    def get_flag():
        with closing(open_store("reviews.graph")) as store, store.session():
            return about.read(store).get("loading")

    def extract_one(self, reviews):
        yield next(iter(reviews)).opinions
        raise ExtractionError("stopped")

    records = [labelled(GOOD, id=1), labelled(BAD, id=2)]
    with monkeypatch.context() as patch:
        patch.setattr(GivenExtractor, "extract", extract_one)
        with pytest.raises(ExtractionError):
            load(records)
    assert get_flag()
    assert counts(load(records))[0] == 2
    assert not get_flag()


def test_copy_replaces_all_graph_properties(load, db):
    load([labelled(GOOD)], db="source.graph")
    load([labelled(GOOD)])
    properties = []
    for name, extra in ("source.graph", {"added": "x", "names": ["a", "b"]}), (db, {"obsolete": 1}):
        with closing(open_store(name)) as store, store.session("write"):
            store.write([about.update(**extra)])
    aspectgraph.copy("source.graph", db).close()
    for name in "source.graph", db:
        with closing(open_store(name)) as store, store.session():
            properties.append({key: value for key, value in about.read(store).items() if value is not None})
    assert properties[0] == properties[1]
    assert properties[1]["names"] == ["a", "b"]


def test_a_graph_of_a_later_format_is_refused(load):
    load([labelled()])
    Path("reviews.graph/aspectgraph.json").write_text('{"format": 2}')
    with pytest.raises(StoreError, match="format 2"):
        aspectgraph.open_graph()


def test_text_that_looks_like_a_database_value_stays_text(load, db):
    odd = [
        "#1:0",
        "2024-05-06",
        "2024-05-06T10:00:00",
        "12:30",
        "P1D",
        "P12M",
        "P2W",
        "PT90M",
        "12:30:00",
        "10:15:30+01:00",
        "2024-05-06T10:00:00Z",
        "null",
        "1e5",
        "007",
        "true",
        "a\\'\"$x",
        "[1]",
    ]
    records = [
        {
            "id": s,
            "text": s,
            "title": s,
            "sku": s,
            "product": s,
            "brand": s,
            "opinions": [{"aspect": s, "opinion": s, "sentiment": "neutral"}],
        }
        for s in odd
    ]
    graph = load(records)
    rows = graph.cypher(
        "MATCH (b:Brand)<-[:BELONGS_TO]-(p:Product)<-[:REVIEWS]-(r:Review)-[m:MENTIONS]->() "
        "RETURN r.id, r.text, r.title, p.id, p.name, b.name, m.aspect, m.opinion"
    )
    assert sorted(rows.values.tolist()) == [[s] * 8 for s in sorted(odd)]
    assert sorted(graph.products()["product_id"]) == sorted(graph.brands()["brand"]) == sorted(odd)
    for s in odd:
        assert graph.quotes(brand=s, product=s)["quote"].tolist() == [s]
    assert load(records).summary.unchanged == len(odd)
