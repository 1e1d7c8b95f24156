import csv
import io
from pathlib import Path

import networkx as nx
import openpyxl
import pandas as pd
import pytest
from helpers import labelled, save, write_lines
from hypothesis import given, settings, strategies

import aspectgraph
from aspectgraph import InputError
from aspectgraph.output import unescape_formula, write_csv

TEXTS = ["=1+1", "-2 stars", "https://example.com/a", "{=SUM(1)}", 'a "b",\rc\nЁж 👍 \x07 </x>']


@pytest.fixture
def graph(load, db):
    mention = {"aspect": "lid", "opinion": "@once", "sentiment": "negative"}
    return load([{"id": f"00{n}", "text": t, "brand": "NA", "opinions": [mention] * 2} for n, t in enumerate(TEXTS)])


def test_text_stays_text_in_every_kind_of_table(graph, db):
    folder = graph.export("tables")
    written = pd.read_csv(folder / "reviews.csv", dtype=str, keep_default_na=False).sort_values("id")
    assert written["text"].tolist() == ["'=1+1", "'-2 stars", *TEXTS[2:]]
    graph.export("tables", "parquet")
    assert pd.read_parquet(folder / "reviews.parquet").sort_values("id")["text"].tolist() == TEXTS
    assert pd.read_parquet(folder / "mentions.parquet")["opinion"].tolist() == ["@once"] * 10
    book = openpyxl.load_workbook(graph.export("tables.xlsx"))
    assert book.sheetnames == ["brands", "products", "aspects", "reviews", "mentions"]
    assert {cell.data_type for sheet in book for row in sheet for cell in row} <= {"s", "n"}
    assert aspectgraph.read_reviews("tables.xlsx").sort_values("id")[["id", "text"]].values.tolist() == [
        [f"00{n}", text] for n, text in enumerate(TEXTS)
    ]


@settings(derandomize=True, max_examples=50, deadline=None)
@given(strategies.text("'=+-@ \ta", min_size=1, max_size=5))
def test_formula_escaping_is_reversible(text):
    stream = io.StringIO(newline="")
    write_csv(pd.DataFrame({"text": [text]}), stream, header=False)
    [[cell]] = csv.reader(io.StringIO(stream.getvalue(), newline=""))
    assert unescape_formula(cell) == text
    assert not cell.lstrip().startswith(tuple("=+-@"))


def test_exports_and_extract_output_read_back_unchanged(load):
    shop = [labelled(text=text, id=f"-{n}", rating=5 * (n % 3)) for n, text in enumerate([*TEXTS, "'=x", "<b>a</b> "])]
    load(shop, "shop.jsonl", source="shop")
    graph = load([labelled(text="+1", brand="@acme", title="=a", rating=4)] * 2 + [labelled(text="- none")])
    expected = graph.cypher("MATCH (r:Review) RETURN r.key, r.id, r.text, r.rating, r.source ORDER BY r.key")
    records = aspectgraph.extract_reviews("shop.jsonl", extractor="given")
    paths = [
        graph.export("tables") / "reviews.csv",
        graph.export("tables", "parquet") / "reviews.parquet",
        graph.export("tables.xlsx"),
        write_lines(Path("extracted.jsonl"), records),
    ]
    for path in paths:
        summary = aspectgraph.analyze(path, topics=False).summary
        assert (summary.stored, summary.repeated, summary.not_understood) == (0, 0, 0)
    actual = graph.cypher("MATCH (r:Review) RETURN r.key, r.id, r.text, r.rating, r.source ORDER BY r.key")
    pd.testing.assert_frame_equal(actual, expected)
    assert aspectgraph.read_reviews(paths[0]).set_index("id")["text"]["-0"] == "=1+1"


def test_networkx_and_graphml_hold_every_node_and_parallel_edge(graph, db):
    network = graph.to_networkx()
    assert network.nodes["Brand:na"] == {"kind": "Brand", "key": "na", "name": "NA"}
    assert network.in_degree("Aspect:lid") == 10
    read = nx.read_graphml(graph.export("graph.graphml"))
    assert (sorted(read.nodes), sorted(read.edges())) == (sorted(network.nodes), sorted(network.edges()))
    assert {text for _, text in read.nodes("text")} >= set(TEXTS[:4])


def test_the_example_exports_its_scores_and_topics(example_db):
    graph = aspectgraph.open_graph(example_db)
    folder = graph.export("out.parquet")
    pd.testing.assert_frame_equal(pd.read_parquet(folder / "brands.parquet"), graph.brands(), check_dtype=False)
    assert pd.read_parquet(folder / "review_topics.parquet")["weight"].sum() == pytest.approx(360)
    assert len(nx.read_graphml(graph.export("out.graphml"))) == graph.stats().drop(columns="mentions").iloc[0].sum()


def test_an_export_writes_over_no_file_unless_asked(load):
    graph = load([labelled(("lid", "negative"))])
    save("mine")
    save("mine", "themes.yaml")
    for out in ".", "reviews.csv", "themes.yaml":
        with pytest.raises(InputError, match="exists|names a folder"):
            graph.export(out)
    assert Path("reviews.csv").read_text() == Path("themes.yaml").read_text() == "mine"
    assert "lid" in graph.export("themes.yaml", overwrite=True).read_text()


def test_a_text_too_long_for_a_sheet_is_not_cut(load):
    with pytest.raises(InputError, match="32,767"):
        load([labelled(text="x" * 40_000)]).export("out.xlsx")
    assert not list(Path().glob("*out.xlsx"))
