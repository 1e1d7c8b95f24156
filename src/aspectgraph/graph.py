"""A graph as users hold it."""

import os
from collections.abc import Iterable
from pathlib import Path
from typing import TYPE_CHECKING, Self

from aspectgraph.kg.removal import remove_reviews
from aspectgraph.kg.store import DEFAULT_DB, open_store
from aspectgraph.kg.verification import verify_graph, warn_if_incomplete
from aspectgraph.queries import Questions
from aspectgraph.queries.names import Names
from aspectgraph.queries.scope import check
from aspectgraph.summary import Summary

if TYPE_CHECKING:
    import networkx as nx


class Graph(Questions):
    """Answers questions, writes pages and exports, and removes reviews.

    It holds an embedded database only during a call, so other processes can use the graph in between.
    """

    summary: Summary | None = None  # What `analyze` did, on the graph that it returns.

    def report(self, out: str | os.PathLike[str] = "report.html") -> Path:
        """Write the HTML report, and return its path."""
        from aspectgraph.report.page import write_report

        return write_report(self._store, out)

    def graph(self, out: str | os.PathLike[str] = "graph.html") -> Path:
        """Write the interactive graph page, and return its path."""
        from aspectgraph.report.graph_page import write_graph_page

        return write_graph_page(self._store, out)

    def export(self, out: str | os.PathLike[str], format: str | None = None, overwrite: bool = False) -> Path:
        """Write a folder of "csv" or "parquet" tables, an "xlsx" workbook, "graphml", or the taxonomy as "yaml".

        By default the ending of `out` names the format, and no ending means CSV.
        """
        from aspectgraph.export import export

        with self._store.session():
            warn_if_incomplete(self._store)
            return export(self._store, out, format, overwrite)

    def to_networkx(self) -> nx.MultiDiGraph:
        """Return the whole graph: nodes such as `Aspect:battery` with their `kind`, and edges with their `type`."""
        from aspectgraph.export.network import to_networkx

        with self._store.session():
            warn_if_incomplete(self._store)
            return to_networkx(self._store)

    def refit(self, what: str = "all", method: str = "kmeans", progress: bool = False) -> None:
        """Fit the "themes", the "topics" or "all" from scratch on the current reviews; their names may change.

        "all" keeps a user's taxonomy. "themes" replaces it, after saving it as a YAML file in the working directory.
        """
        from importlib.util import find_spec

        from aspectgraph.errors import require
        from aspectgraph.kg.upkeep import bring_up_to_date

        check("part to refit", what, ["themes", "topics", "all"])
        check("method", method, ["kmeans", "hdbscan"])
        if method == "hdbscan" and what != "themes":
            for module in "hdbscan", "umap":
                if not find_spec(module):  # Importing them takes seconds, and only the fit's subprocess uses them.
                    require(module, extra="hdbscan", needed_for="--method hdbscan")
        with self._store.session("write"):
            bring_up_to_date(self._store, None, what != "themes", what, method, progress)

    def remove(
        self,
        *,
        id: str | int | Iterable[str | int] | None = None,
        product: str | None = None,
        file: str | os.PathLike[str] | None = None,
        source: str | None = None,
    ) -> int:
        """Remove the reviews that meet every condition given, and return their number.

        `file` keeps the reviews that another file also holds. An id or a product's
        name that fits several is refused.
        """
        ids = None if id is None else [str(one) for one in ([id] if isinstance(id, str | int) else id)]
        with self._store.session("write"):
            products = None if product is None else [Names(self._store).one_product(product)]
            return remove_reviews(self._store, ids, products, file, source)

    def check(self) -> None:
        """Read the whole graph, and raise StoreError if it is damaged or inconsistent, or a run is unfinished."""
        verify_graph(self._store)

    def close(self) -> None:
        """Close the connections to a Neo4j server. The embedded store holds nothing between calls."""
        self._store.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def __repr__(self) -> str:
        return f"Graph({self._store.name!r})"


def open_graph(db: str | os.PathLike[str] = DEFAULT_DB) -> Graph:
    """Open a graph that `analyze` made: a folder, or a `neo4j://` address."""
    store = open_store(db)
    with store.session():
        return Graph(store)
