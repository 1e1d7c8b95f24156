"""The graph as networkx holds it, and as GraphML."""

import json
import re
from pathlib import Path
from typing import TYPE_CHECKING, Any

from aspectgraph.kg.store import Store

if TYPE_CHECKING:
    import networkx as nx

_KEYS = {"Review": "key", "Product": "id", "Brand": "key", "Aspect": "name", "Theme": "name", "Topic": "id"}
_EDGES = [
    ("Review", "REVIEWS", "Product"),
    ("Product", "BELONGS_TO", "Brand"),
    ("Review", "MENTIONS", "Aspect"),
    ("Aspect", "IN_THEME", "Theme"),
    ("Review", "HAS_TOPIC", "Topic"),
]
_BOOKKEEPING = {"aspectgraph", "digest", "reader", "judge", "file", "files", "topics", "stale", "centre"}
_NOT_XML = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ufffe\uffff]")


def to_networkx(store: Store) -> nx.MultiDiGraph:
    """Return nodes such as `Aspect:battery` with their `kind` and properties, and edges with their `type`."""
    import networkx as nx

    graph = nx.MultiDiGraph()
    with store.session():
        for label, key in _KEYS.items():
            for row in store.stream(f"MATCH (n:{label}) RETURN properties(n) AS n", {}):
                graph.add_node(f"{label}:{row['n'][key]}", kind=label, **_shown(row["n"]))
        for start, kind, end in _EDGES:
            ends = f"a.{_KEYS[start]} AS a, b.{_KEYS[end]} AS b"
            for row in store.stream(f"MATCH (a:{start})-[e:{kind}]->(b:{end}) RETURN {ends}, properties(e) AS e", {}):
                graph.add_edge(f"{start}:{row['a']}", f"{end}:{row['b']}", type=kind, **_shown(row["e"]))
    return graph


def write_graphml(store: Store, path: Path) -> None:
    """GraphML has no lists, which become JSON, and no control characters, which become U+FFFD."""
    import networkx as nx

    source, graph = to_networkx(store), nx.MultiDiGraph()
    graph.add_nodes_from((_xml(node), _flat(data)) for node, data in source.nodes(data=True))
    edges = enumerate(source.edges(data=True))  # An edge's id must be unique in the whole file.
    graph.add_edges_from((_xml(start), _xml(end), number, _flat(data)) for number, (start, end, data) in edges)
    nx.write_graphml(graph, path, named_key_ids=False)


def _shown(properties: dict[str, Any]) -> dict[str, Any]:
    return {name: value for name, value in properties.items() if value is not None and name not in _BOOKKEEPING}


def _flat(data: dict[str, Any]) -> dict[str, Any]:
    values = ((name, json.dumps(value) if isinstance(value, list) else value) for name, value in data.items())
    return {name: _xml(str(value)) if isinstance(value, str) or name == "id" else value for name, value in values}


def _xml(text: str) -> str:
    return _NOT_XML.sub("\N{REPLACEMENT CHARACTER}", text)
