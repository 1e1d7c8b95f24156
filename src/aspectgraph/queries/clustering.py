"""Effective sample sizes and tests of scores whose reviews are clustered by product."""

from typing import NamedTuple

import numpy as np
import pandas as pd
import scipy
from numpy.typing import ArrayLike

from aspectgraph.queries.certainty import Floats, differ

_SUM_COUNT = 6  # The length of `cluster_sums` in parts/clusters.cypher.


def compute_effective_reviews(
    subjects: ArrayLike, reviews: ArrayLike, cluster_sums: ArrayLike, has_several_products: ArrayLike
) -> Floats:
    """Return, for each (group, subject) row, the number of independent reviews that would be as precise as its score.

    This is Kish's design effect. The intraclass correlation of a product's reviews is estimated by one-way ANOVA
    within groups, three times: from the row, from its subject's rows and from all rows. The largest is used, because a
    few products may agree by chance, and uniform groups must not mask one that has an outlying product.
    A row without `has_several_products` describes one product, whose reviews are independent.
    """
    review_count = np.asarray(reviews, float)
    sums = np.asarray(cluster_sums, np.float64).reshape(-1, _SUM_COUNT)
    product_count, review_squares, score_sum, score_squares, between_factor, within_factor = sums.T
    subject_ids = pd.factorize(np.asarray(subjects))[0]

    def sum_by_subject(values: Floats) -> Floats:
        return np.bincount(subject_ids, values)[subject_ids].astype(float)

    mean, subject_mean = score_sum / review_count, sum_by_subject(score_sum) / sum_by_subject(review_count)
    variance, degrees = mean * (1 - mean), product_count - 1
    # The sum of squares between products has the expectation variance * (degrees + correlation * slope).
    excess = score_squares - score_sum * mean - variance * degrees
    slope = review_count - review_squares / review_count - degrees
    # Near a score of 0 or 1, the row's variance would turn a small difference into a correlation of 1.
    scale = np.maximum(variance, subject_mean * (1 - subject_mean)) * slope
    # An estimate from few products is often too low. The factor was chosen by simulation.
    small_sample_factor = 1 + 3 / np.maximum(sum_by_subject(degrees), 1)
    estimates = (
        _estimate_correlation(excess - variance * np.sqrt(2 * degrees), scale),  # Less one standard error.
        _estimate_correlation(sum_by_subject(excess) * small_sample_factor, sum_by_subject(scale)),
        _estimate_correlation(excess.sum(), scale.sum()),
    )
    correlation = np.where(has_several_products, np.max(np.broadcast_arrays(*estimates), axis=0), 0)
    return np.asarray(1 / (correlation * between_factor + (1 - correlation) * within_factor)).round(6)


def _estimate_correlation(excess: ArrayLike, scale: ArrayLike) -> Floats:
    """Return `excess / scale` clipped to [0, 1], or 0 where `scale` is 0 because no product has two reviews."""
    numerator, denominator = np.asarray(excess, float), np.asarray(scale, float)
    return np.where(denominator > 1e-9, np.clip(numerator / np.maximum(denominator, 1e-9), 0, 1), 0)


class Sample(NamedTuple):
    """One side of a comparison, with an element for each test."""

    score: Floats
    reviews: Floats
    effective_reviews: Floats


def compute_clustered_p_values(a: Sample, b: Sample, max_p_value: float = 1) -> Floats:
    """Return two-sided p-values for equal scores. Those plainly above `max_p_value` may be given as 1.

    Each is Fisher's on the reviews or, for clustered reviews, the G-test's on the effective counts if that is larger.
    Fisher's test needs whole counts, and rounding a small effective count would discard much of its evidence.
    """
    p_values = differ(a.score, a.reviews, b.score, b.reviews, max_p_value)
    scores, counts = np.clip([a.score, b.score], 1e-9, 1 - 1e-9), np.array([a.effective_reviews, b.effective_reviews])
    pooled = (scores * counts).sum(axis=0) / counts.sum(axis=0)
    half_review = 0.5 / np.array([a.reviews, b.reviews])
    scores -= np.clip(scores - pooled, -half_review, half_review)  # Yates's continuity correction.
    divergences = scipy.special.rel_entr(scores, pooled) + scipy.special.rel_entr(1 - scores, 1 - pooled)
    g_p_values = scipy.stats.chi2.sf(2 * (counts * divergences).sum(axis=0), 1)
    is_clustered = a.effective_reviews + b.effective_reviews < a.reviews + b.reviews - 1e-3
    return np.where(is_clustered, np.maximum(p_values, g_p_values), p_values)
