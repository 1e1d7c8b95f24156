"""What complaints cost in stars, and which come together."""

import numpy as np
import pandas as pd
import scipy

from aspectgraph.errors import QueryError
from aspectgraph.queries.certainty import ERROR_RATE, Floats, corrected, excess
from aspectgraph.queries.scope import Scope

_MOST_COMPLAINTS = 500  # In one regression.


def drivers(scope: Scope, min_reviews: int) -> pd.DataFrame:
    """List what each complaint costs in stars, the surest loss first."""
    shown = scope.keep_all_subjects()
    groups = scope.ask("drivers", "complaints reviews rating squares")
    if groups.empty:
        raise QueryError("None of these reviews has a rating, so no complaint's cost can be told.")
    rows = estimate_costs(groups, min_reviews).rename(columns={"subject": scope.by})
    return scope.only(rows, shown).sort_values(["low", "stars_lost", scope.by], ascending=[False, False, True])


def estimate_costs(groups: pd.DataFrame, min_reviews: int) -> pd.DataFrame:
    """Regress ratings on complaints, given the rows of drivers.cypher.

    Each complaint takes the larger p-value and the wider interval of two standard errors.
    The robust (HC3) error allows for unequal variances, but is near zero when a rare complaint's reviews share one
    rating, as skewed ratings often do by chance. The classical error, pooled over all reviews, is valid in that case.
    """
    listed = groups[["complaints", "reviews"]].explode("complaints").dropna()
    counts = listed.groupby("complaints")["reviews"].sum().astype(int)
    counts = counts[counts >= min_reviews].nlargest(_MOST_COMPLAINTS)
    # Column 0 is the intercept. The rarer complaints share the last, so that they are adjusted for too.
    places = counts.index.get_indexer(pd.Index(listed["complaints"])) % (len(counts) + 1) + 1
    cells = np.r_[np.arange(len(groups)), listed.index], np.r_[np.zeros(len(groups), int), places]
    design = scipy.sparse.csr_array((np.ones(len(cells[0])), cells), shape=(len(groups), len(counts) + 2))
    effects, errors, pooled_errors = (values[1:-1] for values in _regress(design, groups))

    reviews, total = counts.to_numpy(), groups["reviews"].sum()
    robust_degrees = np.minimum(reviews, total - reviews) - 1  # The smaller side limits what is known.
    distribution = scipy.stats.t(np.broadcast_arrays(robust_degrees, max(1, total - len(counts) - 2)))
    errors = np.maximum([errors, pooled_errors], 1e-9)
    margin, lost = (distribution.isf(ERROR_RATE / 2) * errors).max(axis=0), -effects
    rows = pd.DataFrame({"subject": counts.index.astype("str"), "reviews": reviews, "share": reviews / total})
    rows = rows.assign(stars_lost=lost, low=lost - margin, high=lost + margin, stars_lost_overall=lost * rows["share"])
    rows["q_value"] = corrected(2 * distribution.sf(np.abs(effects) / errors).max(axis=0))
    rows["significant"] = rows["q_value"] <= ERROR_RATE
    return rows


def _regress(design: scipy.sparse.csr_array, groups: pd.DataFrame) -> tuple[Floats, Floats, Floats]:
    """Return the coefficients of least squares over single reviews, their HC3 errors and their classical errors.

    They are computed from the groups' sums. A coefficient that is not identifiable is NaN.
    """
    count, mean, squares = (groups[name].to_numpy(float) for name in ("reviews", "rating", "squares"))
    moments = (design.T @ design.multiply(count[:, None])).toarray()
    inverse = scipy.linalg.pinvh(moments, rtol=1e-12)
    effects = inverse @ (design.T @ (count * mean))
    fitted = design @ effects
    residual_squares = np.maximum(0, squares - 2 * count * mean * fitted + count * fitted**2)
    leverage = design.multiply(design @ inverse).sum(axis=1)
    weights = residual_squares / np.maximum(1 - leverage, 1e-3) ** 2
    variances = np.diag(inverse @ (design.T @ design.multiply(weights[:, None])).toarray() @ inverse)
    projection = np.diag(inverse @ moments)  # Its sum is the rank.
    pooled_variances = np.diag(inverse) * residual_squares.sum() / max(1, count.sum() - projection.sum().round())
    robust_errors, pooled_errors = np.sqrt(np.maximum([variances, pooled_variances], 0))
    return np.where(np.isclose(projection, 1), effects, np.nan), robust_errors, pooled_errors


def together(scope: Scope, min_reviews: int) -> pd.DataFrame:
    """Test pairs of complaints against chance."""
    shown = scope.keep_all_subjects()
    columns = "first second reviews expected lift reviews_first reviews_second"
    rows = scope.ask("together", f"{columns} total complaints", min_reviews=min_reviews)
    complaints = 0 if rows.empty else int(rows["complaints"].iloc[0])
    p_values = excess(rows["reviews"], rows["total"], rows["reviews_first"], rows["reviews_second"])
    rows = rows[columns.split()].assign(q_value=corrected(p_values, tests=complaints * (complaints - 1) // 2))
    rows["significant"] = rows["q_value"] <= ERROR_RATE
    if shown is not None:
        rows = rows[rows["first"].isin(shown) | rows["second"].isin(shown)]
    return rows.sort_values("q_value", kind="stable")
