import json
from contextlib import closing
from pathlib import Path

import pytest
from helpers import dump, labelled, save

import aspectgraph
from aspectgraph.kg import about
from aspectgraph.kg.sampling import compare_with_snapshot, take_snapshot
from aspectgraph.kg.store import open_store
from aspectgraph.topics.grouping import Usage, make_taxonomy
from aspectgraph.topics.taxonomy import read_taxonomy


def create_records(**counts):
    return [labelled((aspect, "positive"), brand="Acme") for aspect, count in counts.items() for _ in range(count)]


def get_themes(graph):
    return dict(graph.cypher("MATCH (a:Aspect) RETURN a.name AS aspect, a.theme AS theme").values.tolist())


def get_taxonomy(graph):
    return graph.cypher("MATCH (g:AspectGraph) RETURN g.taxonomy AS taxonomy")["taxonomy"][0]


def update_properties(db="reviews.graph", **properties):
    with closing(open_store(db)) as store, store.session("write"):
        store.write([about.update(**properties)])


def remove_new_properties(db="reviews.graph"):
    """Leave the graph as version 0.1 stored it."""
    update_properties(db, taxonomy_origin=None, theme_snapshot=None, themed_offline=None, normalization=None)


FIRST, SECOND = create_records(battery=2, spout=1), create_records(price=5, cost=2, hinge=6, grandmother=1)
GROWN = {
    **{name: name for name in ("battery", "spout", "price", "hinge")},
    "cost": "price",
    "grandmother": "(other)",
}


def test_generated_themes_grow_and_a_rerun_changes_nothing(load, db):
    load(FIRST)
    graph = load(SECOND, "second.jsonl")
    assert get_themes(graph) == GROWN
    assert graph.brands(theme="price")["reviews"].tolist() == [7]
    before = dump(graph)
    assert dump(load(SECOND, "second.jsonl")) == before


def test_growth_resumes_after_a_failure(load, monkeypatch):
    load(FIRST)
    with monkeypatch.context() as patch:
        patch.setattr("aspectgraph.kg.themes.write_themes", lambda *arguments: 1 / 0)
        with pytest.raises(ZeroDivisionError):
            load(SECOND, "second.jsonl")
    graph = load(SECOND, "second.jsonl")
    assert (get_themes(graph), graph.brands(theme="price")["reviews"].tolist()) == (GROWN, [7])


def test_small_batches_add_up_to_growth(load):
    graph = load(create_records(battery=100))
    before = get_taxonomy(graph)
    assert get_taxonomy(load(create_records(price=2))) == before
    assert get_themes(load(create_records(cost=2))) == {"battery": "battery", "price": "price", "cost": "price"}


def test_snapshot_estimates_the_unseen_fraction_from_a_sample(load):
    load([labelled(text=f"Review {index}", id=index) for index in range(1000)])
    with closing(open_store("reviews.graph")) as store:
        with store.session():
            snapshot = take_snapshot(store)
            assert compare_with_snapshot(store, snapshot).unseen_fraction == 0
        load([labelled(text=f"Review {index}", id=index) for index in range(1000, 1250)])
        with store.session():
            assert compare_with_snapshot(store, snapshot).unseen_fraction == pytest.approx(0.2, abs=0.05)


def test_theme_keeps_its_name_unless_that_names_the_product():
    previous = make_taxonomy({name: Usage(1) for name in ("kettle", "spout", "screen")}, [], None)
    usage = {f"part{index}": Usage(50) for index in range(40)} | {"kettle": Usage(100, pointed_at=100)}
    usage["spout"] = Usage(3, mid_sentence=3, capitalised=3)
    names = {theme.name for theme in make_taxonomy(usage, [], None, previous)}
    assert {theme.name for theme in previous} - names == {"kettle"}
    assert {theme.name for theme in make_taxonomy(usage, [], None)} < names


def test_user_taxonomy_is_replaced_only_by_refit_themes_which_saves_it(load, db, monkeypatch, caplog):
    monkeypatch.setattr("aspectgraph.kg.upkeep.update_topics", lambda *arguments: None)
    expected = get_taxonomy(load(FIRST, taxonomy=save("Power: [battery]", "mine.yaml")))
    graph = load(SECOND, "second.jsonl")
    graph.refit()
    assert (get_taxonomy(graph), get_themes(graph)["battery"]) == (expected, "Power")
    assert not list(Path().glob("themes-*"))
    graph.refit("themes")
    [backup] = Path().glob("themes-*.yaml")
    assert read_taxonomy(backup) == read_taxonomy("mine.yaml")
    assert backup.name in caplog.text
    assert get_themes(load(create_records(camera=3), "third.jsonl"))["camera"] == "camera"


def test_exported_taxonomy_stops_growing_once_it_is_passed_back(load):
    graph = load(FIRST)
    expected = get_taxonomy(aspectgraph.analyze(taxonomy=graph.export("themes.yaml")))
    assert get_taxonomy(load(SECOND, "second.jsonl")) == expected


def test_extractor_taxonomy_does_not_grow(load, monkeypatch):
    themes = read_taxonomy(save("Power: [battery]", "t.yaml"))
    monkeypatch.setattr("aspectgraph.extract.given.GivenExtractor.themes", themes)
    load(FIRST)
    assert set(get_themes(load(SECOND, "second.jsonl")).values()) == {"Power", "(other)"}


@pytest.mark.parametrize(
    ("db", "second_name"),
    [("embedded", "reviews.jsonl"), ("embedded", "second.jsonl"), ("neo4j", "second.jsonl")],
    indirect=["db"],
)
def test_taxonomy_without_origin_grows_if_it_can_be_reproduced(load, db, monkeypatch, second_name):
    load(FIRST)
    with monkeypatch.context() as patch:
        patch.setattr("aspectgraph.kg.themes._is_fit_stale", lambda *arguments: False)
        assert get_themes(load(SECOND, second_name))["price"] == "(other)"
    remove_new_properties(db)
    assert get_themes(load(SECOND, second_name)) == GROWN


def test_edited_taxonomy_without_origin_is_kept(load, monkeypatch, caplog):
    monkeypatch.setattr("aspectgraph.kg.upkeep.update_topics", lambda *arguments: None)
    edited = json.dumps(json.loads(get_taxonomy(load(FIRST)))[1:])  # One theme is deleted.
    update_properties(taxonomy=edited)
    remove_new_properties()
    graph = load(SECOND, "second.jsonl")
    graph.refit()
    assert get_taxonomy(graph) == edited
    assert caplog.text.count("will not grow") == 1


@pytest.mark.parametrize("origin", ["generated", "user", "missing"])
def test_graph_analyzed_offline_recovers_on_the_next_run(load, monkeypatch, origin):
    records, taxonomy = create_records(price=3, battery=1), save("price: [price, cost]", "t.yaml")
    with monkeypatch.context() as patch:
        patch.setattr("aspectgraph.kg.upkeep.load_embedder", lambda *arguments: None)
        load(records, taxonomy=taxonomy if origin == "user" else None)
        assert get_themes(load(create_records(expense=1)))["expense"] == "(other)"
    if origin == "missing":
        remove_new_properties()
    assert get_themes(load(records))["expense"] == "price"
