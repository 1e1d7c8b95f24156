"""Infers whether a taxonomy that was stored without its origin is a generated one.

An exported and edited taxonomy looks like a generated one, so the only proof is to reproduce it exactly
from the reviews of the first run.
"""

import logging
import re
from collections.abc import Iterator
from itertools import islice
from pathlib import PurePath
from typing import Any

from aspectgraph.kg import about
from aspectgraph.kg.sampling import compute_key_bound, take_snapshot
from aspectgraph.kg.store import Store, statement
from aspectgraph.kg.themes import GENERATED, SAMPLE_REVIEWS, UNKNOWN, USER, fit_taxonomy, stored_taxonomy
from aspectgraph.spool import Spool
from aspectgraph.topics.embedding import LazyEmbedder
from aspectgraph.topics.taxonomy import OVERALL

log = logging.getLogger("aspectgraph")

_STORED_COUNT = re.compile(r"Stored: ([\d,]+)")


def infer_taxonomy_origin(store: Store, embedder: LazyEmbedder) -> None:
    """Set `taxonomy_origin` if it is missing. It stays missing while the embedding model is needed and unavailable."""
    if about.read(store).get("taxonomy_origin") or not (taxonomy := stored_taxonomy(store)):
        return
    if taxonomy[-1].name != OVERALL:
        store.write([about.update(taxonomy_origin=USER)])
        return
    rows = Spool(store.stream(*statement("review_origins")))
    for candidate in _iterate_first_run_candidates(store, rows):
        below = compute_key_bound(SAMPLE_REVIEWS, len(candidate))
        keys = [row["key"] for row in candidate if row["key"] < below]
        reviews = store.read(*statement("sample_by_keys", keys=keys))
        brands = {row["name"] for row in candidate if row["name"]}
        is_match = fit_taxonomy(reviews, brands, embedder) == taxonomy
        if is_match or fit_taxonomy(reviews, brands, lambda: None) == taxonomy:
            is_current = is_match and len(candidate) == len(rows) and embedder() is not None
            snapshot = take_snapshot(store) if is_current else None
            store.write([about.update(taxonomy_origin=GENERATED, theme_snapshot=snapshot)])
            return
    if embedder() is not None:
        store.write([about.update(taxonomy_origin=UNKNOWN)])
        log.warning(
            "The graph's taxonomy may have been edited, so it is kept and will not grow. "
            "`aspectgraph refit themes` replaces it with one that does."
        )


def _iterate_first_run_candidates(store: Store, rows: Spool[dict[str, Any]]) -> Iterator[Spool[dict[str, Any]]]:
    """Yield the sets of reviews that the first run may have stored: by its files, by storage order, or all."""
    for run in about.runs(store)[:1]:  # The oldest that is recorded.
        yield Spool(row for row in rows if PurePath(row["file"] or "").name in run["files"])
        if match := _STORED_COUNT.search(run["account"][0]):
            yield Spool(islice(rows, int(match[1].replace(",", ""))))
    for first_row in list(islice(rows, 1)):
        yield Spool(row for row in rows if row["file"] == first_row["file"])
    yield rows
