"""Pairs one review's predictions with its gold labels, one to one."""

import re
from collections.abc import Callable, Iterator, Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy.optimize import linear_sum_assignment

from aspectgraph.evaluate.scores import Score
from aspectgraph.records import Mention, Span, fold


class Term(NamedTuple):
    """An aspect's or opinion's words and, if known, their place."""

    words: str
    span: Span | None
    field: str


Likeness = Callable[[Term, Term], float]  # From 0 to 1.

_DETERMINERS = {"the", "a", "an"}


def exact(one: Term, other: Term) -> float:
    """The same place or, where one is not known, the same words in any case."""
    if one.span and other.span:
        return (one.span, one.field) == (other.span, other.field)
    return fold(one.words) == fold(other.words)


def overlap(one: Term, other: Term) -> float:
    """A character in common or, where a place is not known, a word."""
    if one.span and other.span:
        return one.field == other.field and one.span[0] < other.span[1] and other.span[0] < one.span[1]
    ours, theirs = ({*re.findall(r"\w+", fold(term.words))} - _DETERMINERS for term in (one, other))
    return bool(ours & theirs) or exact(one, other)


class Verdict(NamedTuple):
    """What became of a prediction, a gold label, or a pair. `nearest` is the best partner of one left alone."""

    verdict: str
    predicted: Mention | None
    gold: Mention | None
    similarity: float | None
    nearest: Mention | None = None


class Pairing:
    """A pair is as alike as the less alike of its aspects and its opinions, and matches if its sentiments agree."""

    def __init__(self, predicted: Sequence[Mention], gold: Sequence[Mention], likeness: Likeness) -> None:
        self._predicted, self._gold = predicted, gold
        shape = len(predicted), len(gold)
        self._alike = np.array([_alike(p, g, likeness) for p in predicted for g in gold], float).reshape(shape)
        self._agree = np.array([p.sentiment == g.sentiment for p in predicted for g in gold], bool).reshape(shape)

    def score(self, threshold: float = 1) -> Score:
        """Count the largest matching. A wrong sentiment is both spurious and missed."""
        correct = len(self._pairs((self._alike >= threshold) & self._agree))
        return Score(correct, len(self._predicted) - correct, len(self._gold) - correct)

    def verdicts(self, threshold: float = 1) -> Iterator[Verdict]:
        """Yield the matches, then the wrong sentiments among the rest, then false alarms and misses."""
        ours, theirs = np.ones(len(self._predicted), bool), np.ones(len(self._gold), bool)
        for verdict, allowed in ("correct", self._agree), ("wrong sentiment", ~self._agree):
            for p, g in self._pairs((self._alike >= threshold) & allowed & np.outer(ours, theirs)):
                ours[p] = theirs[g] = False
                yield Verdict(verdict, self._predicted[p], self._gold[g], float(self._alike[p, g]))
        left = self._alike * self._agree * np.outer(ours, theirs)
        for p in np.flatnonzero(ours).tolist():
            yield Verdict("false alarm", self._predicted[p], None, *_best(left[p], self._gold))
        for g in np.flatnonzero(theirs).tolist():
            yield Verdict("missed", None, self._gold[g], *_best(left[:, g], self._predicted))

    def _pairs(self, allowed: NDArray[np.bool_]) -> list[tuple[int, int]]:
        """As many pairs as can be, and among such matchings the most alike."""
        if not allowed.any():
            return []
        rows, columns = linear_sum_assignment(allowed * (allowed.size + self._alike), maximize=True)
        return [(p, g) for p, g in zip(rows, columns, strict=True) if allowed[p, g]]


def _best(likenesses: NDArray[np.float64], partners: Sequence[Mention]) -> tuple[float | None, Mention | None]:
    return (float(likenesses.max()), partners[int(likenesses.argmax())]) if likenesses.any() else (None, None)


def _alike(one: Mention, other: Mention, likeness: Likeness) -> float:
    if _label(one.category) != _label(other.category):
        return 0
    least = 1.0
    for ours, theirs in (one[:2], other[:2]), (one[2:4], other[2:4]):
        if ours[0] and theirs[0]:
            least = min(least, likeness(Term(ours[0], ours[1], one.field), Term(theirs[0], theirs[1], other.field)))
        elif ours[0] or theirs[0]:
            return 0
    return least


def _label(category: str | None) -> list[str]:
    """`FOOD#QUALITY` is `food quality`."""
    return re.findall(r"[^\W_]+", fold(category or ""))
