"""Gets the predictions for some gold reviews: from an extractor, or from a file."""

import logging
import time
from collections import defaultdict
from collections.abc import Sequence
from typing import NamedTuple

from aspectgraph.console import tracking
from aspectgraph.errors import InputError
from aspectgraph.extract import Extractor
from aspectgraph.extract.running import locally
from aspectgraph.ingest import Source, clean
from aspectgraph.ingest.gold import read_labelled, source_name
from aspectgraph.records import Mention, Review, Unscored, fingerprint

log = logging.getLogger("aspectgraph")


class Predictions(NamedTuple):
    """Each gold review's mentions, or None for one that was not read, whose labels are then all missed."""

    name: str
    mentions: list[Sequence[Mention] | None]
    seconds: float | None = None


def extracted(gold: Sequence[Review], extractor: Extractor, progress: bool = False) -> Predictions:
    """Run an extractor as `analyze` does, and time it."""
    with locally(extractor) as run, tracking(len(gold), progress, extractor.name) as track:
        started = time.perf_counter()
        outcomes = list(track(run(gold)))
        seconds = time.perf_counter() - started
    for line in extractor.account():
        log.info("%s", line)
    return Predictions(extractor.name, [None if isinstance(found, Unscored) else found for found in outcomes], seconds)


def from_file(gold: Sequence[Review], source: Source) -> Predictions:
    """Pair records with the gold reviews by their text, and among equal texts by their ids."""
    name, by_text = source_name(source), defaultdict[str, list[Review]](list)
    for record in read_labelled(source):
        by_text[_letters(record.text)].append(record)
    found: list[Sequence[Mention] | None] = []
    for review in gold:
        alike = by_text.get(_letters(review.text), [])
        twin = next((other for other in alike if other.id == review.id), alike[0] if alike else None)
        mentions = twin and twin.opinions
        if twin and mentions and (twin.title, twin.text) != (review.title, review.text):  # The places have moved.
            mentions = tuple(mention._replace(aspect_span=None, opinion_span=None) for mention in mentions)
        found.append(mentions)
    if all(mentions is None for mentions in found):
        raise InputError(f"{name} has predictions for none of the gold file's texts.")
    return Predictions(name, found)


def _letters(text: str) -> str:
    return fingerprint(clean(text)[0])
