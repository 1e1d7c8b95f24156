"""How sure a figure is: intervals, exact tests, and the correction for reading many of them."""

from statistics import NormalDist

import numpy as np
import pandas as pd
import scipy  # It loads a subpackage on first use, and `stats` takes longer than most questions.
from numpy.typing import ArrayLike, NDArray

Floats = NDArray[np.float64]

ERROR_RATE = 0.05


def wilson(score: ArrayLike, reviews: ArrayLike) -> tuple[Floats, Floats]:
    """Return the 95% Wilson interval. scipy's takes whole counts only, one at a time."""
    share, count = np.asarray(score, float), np.asarray(reviews, float)
    z = NormalDist().inv_cdf(1 - ERROR_RATE / 2)
    centre = (share * count + z**2 / 2) / (count + z**2)
    margin = z * np.sqrt(share * (1 - share) * count + z**2 / 4) / (count + z**2)
    return np.clip(centre - margin, 0, share), np.clip(centre + margin, share, 1)


def with_interval(rows: pd.DataFrame, count_column: str = "reviews") -> pd.DataFrame:
    """Add `low`, `high` and `band` for `score` over the number of reviews in `count_column`."""
    score = rows["score"].to_numpy(float)
    low, high = wilson(score, rows[count_column])
    return rows.assign(low=low, high=high, band=np.select([score < 0.5, score < 0.9], ["low", "medium"], "high"))


def gap_interval(one: ArrayLike, of_one: ArrayLike, other: ArrayLike, of_other: ArrayLike) -> tuple[Floats, Floats]:
    """Return Newcombe's 95% interval for one score minus another."""
    a, b = np.asarray(one, float), np.asarray(other, float)
    (a_low, a_high), (b_low, b_high) = wilson(a, of_one), wilson(b, of_other)
    return a - b - np.hypot(a - a_low, b_high - b), a - b + np.hypot(a_high - a, b - b_low)


def differ(one: ArrayLike, of_one: ArrayLike, other: ArrayLike, of_other: ArrayLike, up_to: float = 1) -> Floats:
    """Return two-sided p-values of Fisher's exact test for two scores, each over some reviews.

    The test is slow, so those that are plainly above `up_to` are given as 1.
    """
    a, b = np.nan_to_num(np.asarray(one, float)), np.nan_to_num(np.asarray(other, float))  # Of no reviews.
    n, m = np.asarray(of_one, int), np.asarray(of_other, int)
    # Count the reviews on the side that the first leans to, rounding part scores against a finding.
    ours = np.floor(np.where(a > b, a, 1 - a) * n + 1e-4)
    theirs = np.ceil(np.where(a > b, b, 1 - b) * m - 1e-4)
    table, p_values = np.broadcast_arrays(ours, n + m, ours + theirs, n), np.ones(ours.shape)
    doubtful = ~(scipy.stats.hypergeom.logpmf(*table) > np.log(up_to / 2))  # A tail holds at least its first term.
    p_values[doubtful] = np.minimum(1, 2 * excess(*(part[doubtful] for part in table)))
    return p_values


def excess(both: ArrayLike, total: ArrayLike, one: ArrayLike, other: ArrayLike) -> Floats:
    """Return the chance that two sets drawn from `total` share at least `both` members."""
    return np.asarray(
        scipy.stats.hypergeom.sf(np.asarray(both, float) - 1, *(np.asarray(n, int) for n in (total, one, other)))
    )


def corrected(p_values: ArrayLike, tests: int = 0) -> Floats:
    """Return Benjamini-Hochberg q-values. NaN is "not tested"; `tests` counts any that are not listed too."""
    q_values = np.array(p_values, float)
    tested = ~np.isnan(q_values)
    if count := int(tested.sum()):
        q_values[tested] = np.minimum(1, scipy.stats.false_discovery_control(q_values[tested]) * max(1, tests / count))
    return q_values
