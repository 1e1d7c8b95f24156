"""Keeps each product's scores, which are stored for speed, true to its reviews."""

import sys

from aspectgraph.kg import about
from aspectgraph.kg.store import Store, statement, statements
from aspectgraph.spool import batches

_PRODUCTS_A_TRANSACTION = 50


def refresh_scores(store: Store) -> None:
    """Recompute the stale products, and drop what no review refers to. Until this ends, questions read the reviews."""
    graph = about.read(store)
    if not graph.get("stale"):
        return
    themed = bool(graph.get("themed"))  # If not, the products stay stale until they have their themes' scores too.
    stale = store.read("MATCH (p:Product) WHERE p.stale RETURN p.id AS id", {})
    rows = {row["id"]: {**row, "aspect": [], "theme": []} for row in stale}
    for by in ["aspect", *["theme"] * themed] if rows else []:
        for found in store.stream(*statement("stale_scores", by=by, aspect=None, theme=None)):
            rows[found["product"]][by].append((sys.intern(found["subject"]), found["score"], found["reviews"]))
    for batch in batches(rows.values(), _PRODUCTS_A_TRANSACTION):
        store.write(statements("write_scores", rows=batch, finished=themed))
    store.write(statements("tidy", finished=themed))
