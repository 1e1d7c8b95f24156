"""The graph's record of itself: one node, with its format and the state of its contents."""

import json
from collections.abc import Mapping, Sequence
from pathlib import PurePath
from typing import Any

from aspectgraph.errors import StoreError
from aspectgraph.ingest.scales import RatingOrigin, StoredScale
from aspectgraph.kg.store import Statement, Store
from aspectgraph.summary import Summary

FORMAT = 1
LABELS = ("Review", "Product", "Brand", "Aspect", "Theme", "Topic", "EvaluationRun", "GoldReview")
CREATE = f"MERGE (g:AspectGraph {{id: 1}}) ON CREATE SET g.format = {FORMAT}"

_RUNS_KEPT, _PROBLEMS_KEPT = 12, 20
_MAX_SCALES = 500
_NOT_COPIED = {"id", "format", "stale"}  # These describe the store, not its contents.


def read(store: Store) -> dict[str, Any]:
    """Return the node's properties, which docs/graph.md lists."""
    [row] = store.read("MATCH (g:AspectGraph) RETURN properties(g) AS properties", {})
    return dict(row["properties"])


def update(**properties: object) -> Statement:
    """Return the statement that sets some of them. None removes one."""
    return "MATCH (g:AspectGraph) SET " + ", ".join(f"g.{name} = ${name}" for name in properties), properties


def copy_properties(source: dict[str, Any], target: dict[str, Any]) -> Statement:
    """Return the statement that replaces the `target` node's properties with those of `source`."""
    properties = {name: source.get(name) for name in (source.keys() | target.keys()) - _NOT_COPIED}
    return "MATCH (g:AspectGraph) SET g += $properties", {"properties": properties}


def record_run(store: Store, summary: Summary, files: list[str]) -> None:
    """Keep the account of a run that stored reviews, for the report. That is forwarded, so it gets no folders."""
    if summary.stored:
        problems = list(summary.problems)
        for file in files:
            problems = [problem.replace(file, PurePath(file).name) for problem in problems]
        names = [PurePath(file).name for file in files]
        run = {"files": names, "account": str(summary).splitlines(), "problems": problems[:_PROBLEMS_KEPT]}
        store.write([update(runs=json.dumps([*runs(store), run][-_RUNS_KEPT:]))])


def runs(store: Store) -> list[dict[str, list[str]]]:
    """Return the accounts of the latest runs."""
    return list(json.loads(read(store).get("runs") or "[]"))


def get_scales(graph: Mapping[str, Any]) -> list[StoredScale]:
    """Return the rating scales that the node's properties, `graph`, record. The latest is last."""
    return [
        StoredScale(RatingOrigin(item["source"], item["file"], item["columns"], item["column"]), item["scale"])
        for item in json.loads(graph.get("scales") or "[]")
    ]


def merge_scales(graph: Mapping[str, Any], scales: Sequence[StoredScale]) -> str | None:
    """Return the `scales` property with a run's `scales` added."""
    latest = dict(scales)
    merged = [*(stored for stored in get_scales(graph) if stored.origin not in latest), *latest.items()]
    items = [
        {"source": source, "file": file, "columns": columns, "column": column, "scale": scale}
        for (source, file, columns, column), scale in merged[-_MAX_SCALES:]
    ]
    return json.dumps(items) if items else None


def check_format(name: str, found: object) -> None:
    """Refuse a graph that a later version wrote."""
    if found != FORMAT:
        raise StoreError(f"{name} has graph format {found}; this aspectgraph reads {FORMAT}. Upgrade it.")
