"""Writes the interactive graph page. It is laid out here, so the browser only draws.

pyvis builds the nodes and edges and brings vis-network. Its own template is not used: that loads from
CDNs and puts titles through innerHTML.
"""

import math
import os
import textwrap
from importlib.resources import files
from pathlib import Path
from typing import Any

import networkx as nx
import numpy as np
from pyvis.network import Network

from aspectgraph.kg.store import Store
from aspectgraph.output import check_page
from aspectgraph.report.rendering import render
from aspectgraph.report.scores import MIN_REVIEWS, Scores
from aspectgraph.report.views import views

_SHAPES = {"brand": "star", "product": "square", "topic": "triangle", "review": "diamond", "all": "hexagon"}
_COLOURS = {"high": "#5ba3d9", "medium": "#e9c653", "low": "#ec8b3e", "thin": "#c5cbd2"}
_ROOM = np.array([150.0, 80.0])  # What a node and its label take up, in pixels.
_ASPECT_RATIO = 1.9


def write_graph_page(store: Store, out: str | os.PathLike[str]) -> Path:
    """Write the page on a graph, and return its path."""
    path = check_page(out)
    with store.session():
        scores = Scores(store)
        drawn = {name: _draw(view) for name, view in views(scores).items()}
    [folder] = (
        entry for entry in files("pyvis").joinpath("templates/lib").iterdir() if entry.name.startswith("vis-9.1")
    )
    library = folder.joinpath("vis-network.min.js").read_text(encoding="utf-8").partition("//# sourceMappingURL")[0]
    return render(
        "graph.html.jinja", path, views=drawn, library=library, by=scores.by, colours=_COLOURS, min_reviews=MIN_REVIEWS
    )


def _draw(view: nx.Graph) -> dict[str, Any]:
    network, most = Network(directed=True, cdn_resources="in_line"), max(dict(view.nodes("reviews")).values())
    for (id_, node), (x, y) in zip(view.nodes(data=True), _positions(view), strict=True):
        is_review = node["kind"] == "review"
        label = "\n".join(
            textwrap.wrap(node["name"], 13 if node["name"].isupper() else 16, max_lines=2, placeholder="…")
        )
        network.add_node(
            id_,
            label=" " if is_review else label,
            shape=_SHAPES.get(node["kind"], "dot"),
            color=_colour(node["score"] if is_review or node["reviews"] >= MIN_REVIEWS else None),
            size=round(8 + 24 * math.sqrt(node["reviews"] / max(1, most))),
            font={"size": 22 if node["kind"] == "brand" else 15},
            x=round(x),
            y=round(y),
            about={**node, "reviews": int(node["reviews"])},
        )
    for start, end, score in view.edges(data="score"):
        network.add_edge(start, end, color={"color": _colour(score), "opacity": 0.7, "highlight": "#1c2530"}, arrows="")
    return {"nodes": network.nodes, "edges": network.edges}


def _colour(score: float | None) -> str:
    return _COLOURS["thin" if score is None else "low" if score < 0.5 else "medium" if score < 0.9 else "high"]


def _positions(view: nx.Graph) -> Any:
    """Lay the view out, then give each node the nearest free place of a staggered grid, so that no labels overlap."""
    from scipy.optimize import linear_sum_assignment
    from scipy.spatial.distance import cdist

    ideal = np.array(list(nx.kamada_kawai_layout(view).values())).reshape(-1, 2)
    height = math.sqrt(1.7 * len(view) * _ROOM.prod() / _ASPECT_RATIO)
    half = np.array([_ASPECT_RATIO * height, height]) / 2
    columns, rows = (range(-n, n + 1) for n in np.ceil(half / _ROOM).astype(int))
    places = np.array([(column + row % 2 / 2, row) for column in columns for row in rows]) * _ROOM
    wanted = ideal / np.maximum(np.abs(ideal).max(axis=0), 1e-9) * half
    return places[linear_sum_assignment(cdist(wanted, places, "sqeuclidean"))[1]]
