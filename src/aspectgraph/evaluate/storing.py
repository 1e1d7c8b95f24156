"""Turns an evaluation's verdicts into the graph's rows."""

import os
from collections.abc import Mapping, Sequence
from contextlib import closing
from typing import Any

from aspectgraph.evaluate.matching import Pairing, Verdict
from aspectgraph.evaluate.task import Task
from aspectgraph.ingest.formats import Source, file_name
from aspectgraph.ingest.gold import source_name
from aspectgraph.kg.evaluations import write_evaluation
from aspectgraph.kg.store import open_store
from aspectgraph.records import Review, digest
from aspectgraph.topics.aspects import subject_name


def store_verdicts(
    db: str | os.PathLike[str],
    gold: Source,
    extractor: str,
    threshold: float,
    task: Task,
    reviews: Sequence[Review],
    modes: Mapping[str, Sequence[Pairing]],
) -> None:
    """Replace any earlier verdicts of this extractor on this gold file."""
    origin = file_name(gold) or digest(*(review.text for review in reviews))
    run = {"key": digest(origin, extractor), "gold": source_name(gold), "extractor": extractor}
    rows = (
        {
            "key": digest(origin, place, review.id, review.title, review.text),
            "id": review.id,
            "text": review.words,
            "verdicts": [_edge(mode, one) for mode, own in modes.items() for one in own[place].verdicts(threshold)],
        }
        for place, review in enumerate(reviews)
    )
    with closing(open_store(db)) as store, store.session("create"):
        write_evaluation(store, {**run, "threshold": threshold, "fields": list(task.parts)}, rows)


def _edge(mode: str, verdict: Verdict) -> dict[str, Any]:
    about = verdict.gold or verdict.predicted
    assert about
    edge = {"mode": mode, "verdict": verdict.verdict, "name": subject_name(about), "similarity": verdict.similarity}
    for side, mention in ("gold", verdict.gold), ("predicted", verdict.predicted), ("nearest", verdict.nearest):
        if mention:
            said = mention.aspect or mention.category, mention.opinion, mention.sentiment or None
            edge |= dict(zip((f"{side}_aspect", f"{side}_opinion", f"{side}_sentiment"), said, strict=True))
    return edge
