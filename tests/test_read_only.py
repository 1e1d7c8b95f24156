"""A user's Cypher reads the graph and nothing else."""

import json
from pathlib import Path

import pytest
from helpers import dump, labelled, save
from hypothesis import given, settings
from hypothesis import strategies as st

from aspectgraph import QueryError
from aspectgraph.kg.read_only import validate_query
from aspectgraph.kg.store import open_store

EXTERNAL_QUERIES = [
    "LOAD CSV FROM $url AS line RETURN line",
    "MATCH (r:Review) CALL () { load/* x */csv with headers from $url AS line RETURN line } RETURN line",
    "WITH 'a\\\\' AS s LOAD // 'x\nCSV FROM $url AS line RETURN line",
    "\\u004cOAD CSV FROM $url AS line RETURN line",
    "WITH 'a\\u0027 AS s LOAD CSV FROM $url AS line RETURN line, \\u0027' AS t",
    "CALL apoc.load.json($url)",
    "CALL `dbms` . /* x */ listConfig",
    "CALL `dbms.listConfig`()",
    "RETURN apoc.cypher.runFirstColumnSingle('RETURN 1', {})",
    "USE system SHOW USERS",
    "SHOW SETTINGS",
    "TERMINATE TRANSACTIONS 'neo4j-transaction-1'",
]


def test_external_access_is_rejected(load, db):
    graph, url = load([labelled()]), Path(save("secret\n", "private.csv")).resolve().as_uri()
    for query in EXTERNAL_QUERIES:
        with pytest.raises(QueryError, match="may read only the graph"):
            graph.cypher(query, url=url)


def test_embedded_engine_itself_loads_no_file(load):
    load([labelled()])
    store, url = open_store("reviews.graph"), Path(save("secret\n", "private.csv")).resolve().as_uri()
    with store.session(), pytest.raises(QueryError, match="allowFileUrls|disabled"):
        store.read(EXTERNAL_QUERIES[0], {"url": url})


def test_writes_and_administration_are_rejected(load, db):
    graph = load([labelled()])
    before = dump(graph)
    for query in [
        "PROFILE CREATE (:Note)",
        "CREATE INDEX extra FOR (r:Review) ON (r.text)",
        "DROP CONSTRAINT aspectgraph_review",
        "CREATE USER someone SET PASSWORD 'long-enough'",
    ]:
        with pytest.raises(QueryError):
            graph.cypher(query)
    assert dump(graph) == before
    assert len(graph.cypher("SHOW CONSTRAINTS")) == 9


def test_keywords_in_names_and_strings_are_allowed(load, db):
    graph = load([labelled(date="2024-05-06")])
    rows = graph.cypher(
        "MATCH (show:Review) // LOAD CSV\n"
        "WITH show, 1 AS use WHERE show.load IS NULL AND use = 1 "
        "RETURN 'LOAD CSV' AS `load csv`, date.truncate('month', show.date) AS month, use AS csv ORDER BY use DESC"
    )
    assert rows.values.tolist() == [["LOAD CSV", "2024-05-01", 1]]
    assert "Review" in graph.cypher("CALL db.labels()").iloc[:, 0].tolist()


def test_path_is_a_list_of_properties(load, db):
    graph = load([labelled(("lid", "positive"), id="a")])
    [[review, mention, aspect]] = graph.cypher("MATCH p = (:Review)-[:MENTIONS]->(:Aspect) RETURN p")["p"]
    assert (review["id"], mention["opinion"], aspect["name"]) == ("a", "good", "lid")
    assert graph.cypher("RETURN $text AS text", text="(#1:0)")["text"].tolist() == ["(#1:0)"]


@settings(derandomize=True, max_examples=200)
@given(st.lists(st.sampled_from(["LOAD CSV", "'", '"', "\\", "\\u0022", "//", "/*", "*/", "`", "\n", " ", "a.b("])))
def test_string_literal_neither_triggers_nor_hides_a_clause(parts):
    query = f"WITH {json.dumps(''.join(parts))} AS text"
    validate_query(f"{query} RETURN text")
    with pytest.raises(QueryError, match="LOAD CSV"):
        validate_query(f"{query} LOAD CSV FROM text AS line RETURN line")
