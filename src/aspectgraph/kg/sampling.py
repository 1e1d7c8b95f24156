"""Draws a bounded sample of the reviews: the same on every run and store, since their keys are hashes."""

import json
from typing import Any, NamedTuple

from aspectgraph.kg.store import Store, statement
from aspectgraph.records import digest

_SNAPSHOT_SIZE = 500
_MAX_SIZE_RATIO = 4  # A graph that has grown or shrunk by more than this factor is not compared review by review.


class SnapshotComparison(NamedTuple):
    """The sampled reviews that a snapshot has, those that are new or changed, and the fraction of the latter."""

    seen_keys: list[str]
    unseen_keys: list[str]
    unseen_fraction: float


def sample_reviews(store: Store, size: int) -> list[dict[str, Any]]:
    """Return about `size` reviews with their mentions, in the order of their keys."""
    below = compute_key_bound(size, _count_reviews(store))
    return sorted(store.stream(*statement("sample", below=below)), key=lambda review: review["key"])


def compute_key_bound(size: int, review_count: int) -> str:
    """Return the string below which about `size` of `review_count` keys sort."""
    return f"{int(16**8 * size / review_count):08x}" if size < review_count else "g"


def take_snapshot(store: Store) -> str:
    """Return a few kilobytes of JSON from which `compare_with_snapshot` estimates how far the reviews have changed."""
    below = compute_key_bound(_SNAPSHOT_SIZE, _count_reviews(store))
    return json.dumps({"below": below, "hashes": " ".join(sorted(_read_hashes(store, below).values()))})


def compare_with_snapshot(store: Store, snapshot: str) -> SnapshotComparison:
    """Compare the reviews in the snapshot's key range with it. An edited or re-extracted review is unseen."""
    fields = json.loads(snapshot)
    stored, current = set(fields["hashes"].split()), _read_hashes(store, fields["below"])
    if len(stored) > _MAX_SIZE_RATIO * len(current):
        return SnapshotComparison([], [], 1.0)
    unseen_keys = [key for key, value in current.items() if value not in stored]
    seen_keys = [key for key, value in current.items() if value in stored]
    return SnapshotComparison(seen_keys, unseen_keys, len(unseen_keys) / max(1, len(current)))


def _count_reviews(store: Store) -> int:
    [row] = store.read("MATCH (r:Review) RETURN count(r) AS reviews", {})
    return int(row["reviews"])


def _read_hashes(store: Store, below: str) -> dict[str, str]:
    rows = store.read(*statement("review_versions", below=below, limit=_MAX_SIZE_RATIO * _SNAPSHOT_SIZE))
    return {row["key"]: digest(row["key"], row["digest"], row["reader"])[:8] for row in rows}
