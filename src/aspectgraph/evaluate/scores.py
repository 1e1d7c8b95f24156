"""Precision, recall and F1, as counts that add up."""

from collections.abc import Sequence
from dataclasses import astuple, dataclass

import numpy as np

_DRAWS = 1000


@dataclass(frozen=True, slots=True)
class Score:
    """Counts of mentions. Add the scores of several reviews for micro-averaged figures."""

    correct: int = 0
    spurious: int = 0
    missed: int = 0

    def __add__(self, other: Score) -> Score:
        return Score(self.correct + other.correct, self.spurious + other.spurious, self.missed + other.missed)

    @property
    def precision(self) -> float:
        return self.correct / max(1, self.correct + self.spurious)

    @property
    def recall(self) -> float:
        return self.correct / max(1, self.correct + self.missed)

    @property
    def f1(self) -> float:
        return 2 * self.correct / max(1, 2 * self.correct + self.spurious + self.missed)


def figures(scores: Sequence[Score]) -> dict[str, float]:
    """Add up the reviews' scores. `low` and `high` bound F1 at 95%, by a seeded bootstrap over the reviews."""
    kinds, counts = np.unique(np.array([astuple(score) for score in scores]), axis=0, return_counts=True)
    draws = np.random.default_rng(0).multinomial(len(scores), counts / len(scores), _DRAWS) @ kinds
    low, high = np.percentile([Score(*draw).f1 for draw in draws.tolist()], [2.5, 97.5]).tolist()
    total = sum(scores, Score())
    return {"precision": total.precision, "recall": total.recall, "f1": total.f1, "low": low, "high": high}
