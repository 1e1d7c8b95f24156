"""Chooses the decoding thresholds and the scale of the confidence on dev texts, for the int8 network as it ships."""

import logging
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import partial
from typing import Any

import numpy as np
from scipy.special import logit

from aspectgraph.evaluate.matching import Likeness, Pairing, overlap
from aspectgraph.evaluate.scores import Score
from aspectgraph.evaluate.task import Task
from aspectgraph.extract.neural.decode import Thresholds
from aspectgraph.extract.neural.model import Model
from aspectgraph.extract.neural.reading import mentions
from aspectgraph.extract.protocol import by_field
from aspectgraph.records import Mention, Review

log = logging.getLogger(__name__)

Grid = Mapping[str, Sequence[float]]

GRID: Grid = {
    "further": (0.4, 0.5, 0.6, 0.7),
    "named": (0.2, 0.25, 0.3, 0.35, 0.4, 0.45, 0.5, 0.55, 0.6, 0.65, 0.7, 0.8),
    "edge": (0.4, 0.5, 0.6, 0.7, 0.8),
    "aspect_edge": (0.2, 0.3, 0.4, 0.5, 0.6),
    "split": (0.1, 0.2, 0.3, 0.4, 0.5),
}
# For labels with no opinion words. In real reviews, words below these probabilities are mostly not opinions.
WORDLESS_GRID: Grid = {**GRID, "named": (0.5, 0.55, 0.6), "unnamed": (0.8, 0.9), "wordless": (0.5, 0.6, 0.7, 0.8, 0.9)}

_FEWEST_TO_FIT = 100


@dataclass(frozen=True, slots=True)
class DevSet:
    """Labelled reviews, how they are scored, and how much their F1 counts."""

    name: str
    reviews: Sequence[Review]
    task: Task
    likeness: Likeness
    weight: float = 1


class Calibration:
    """Runs the network once over some dev sets, and then decodes its output in any way."""

    def __init__(self, model: Model, sets: Sequence[DevSet]) -> None:
        self._sets = sets
        texts = list({text for dev in sets for review in dev.reviews for text in (review.title, review.text)})
        self._scored = dict(zip(texts, model.score(texts), strict=True))

    def thresholds(self, best: Thresholds, grid: Grid) -> Thresholds:
        """Maximise the sets' weighted F1, a threshold at a time."""
        for name, values in grid.items():
            best = max((_with(best, name, value) for value in values), key=self._merit)
        log.info("Dev F1: %s", ", ".join(f"{dev.name} {self._f1(dev, best):.3f}" for dev in self._sets))
        return best

    def confidence(self, thresholds: Thresholds, sets: Iterable[DevSet]) -> Thresholds:
        """Fit Platt's scaling, for named and unnamed aspects apart. With too few of either, its scaling stays."""
        from sklearn.linear_model import LogisticRegression

        raw = replace(thresholds, named_odds=(1, 0), unnamed_odds=(1, 0))
        judged = [pair for dev in sets for pair in hits(dev.task, self._found(dev, raw), dev.reviews)]
        for name, named in ("named_odds", True), ("unnamed_odds", False):
            own = np.array([(m.confidence, hit) for m, hit in judged if bool(m.aspect) == named]).reshape(-1, 2)
            if len(own) >= _FEWEST_TO_FIT and 0 < own[:, 1].mean() < 1:
                fitted = LogisticRegression().fit(logit(own[:, :1].clip(1e-3, 1 - 1e-3)), own[:, 1])
                slope, shift = (round(value.item(), 3) for value in (fitted.coef_, fitted.intercept_))
                thresholds = _with(thresholds, name, (slope, shift)) if slope > 0 else thresholds
        return thresholds

    def _found(self, dev: DevSet, thresholds: Thresholds) -> Iterator[list[Mention]]:
        if "opinion" in dev.task.parts:
            thresholds = replace(thresholds, wordless=Thresholds().wordless)
        return (by_field(review, partial(self._read, thresholds)) for review in dev.reviews)

    def _read(self, thresholds: Thresholds, text: str) -> list[Mention]:
        return mentions(text, self._scored[text], thresholds)

    def _f1(self, dev: DevSet, thresholds: Thresholds) -> float:
        return sum(dev.task.scores(self._found(dev, thresholds), dev.reviews, dev.likeness), Score()).f1

    def _merit(self, thresholds: Thresholds) -> float:
        return sum(dev.weight * self._f1(dev, thresholds) for dev in self._sets)


def hits(task: Task, found: Iterable[Iterable[Mention]], reviews: Sequence[Review]) -> Iterator[tuple[Mention, bool]]:
    """Yield each mention that the task scores, and whether a label overlaps it and has its sentiment."""
    for own, gold in zip(found, task.gold(reviews), strict=True):
        scored = ((mention, task.predicted([mention])) for mention in own)
        yield from ((m, Pairing(reduced, gold, overlap).score().correct > 0) for m, reduced in scored if reduced)


def _with(thresholds: Thresholds, name: str, value: Any) -> Thresholds:
    return replace(thresholds, **{name: value})
