"""Where products and brands stand: against all the others, or against one rival."""

import numpy as np
import pandas as pd

from aspectgraph.errors import QueryError
from aspectgraph.queries.certainty import ERROR_RATE, corrected, gap_interval, with_interval
from aspectgraph.queries.clustering import Sample, compute_clustered_p_values, compute_effective_reviews
from aspectgraph.queries.scope import Scope, check

_PACKED = "subject members score reviews adjusted percentile average subject_reviews"
_FIGURES = ["score", "reviews", "adjusted", "low", "high", "band", "standing", "percentile"]


def brands(scope: Scope, weight: str, min_reviews: int) -> pd.DataFrame:
    """Rank brands."""
    check("weight", weight, ["mentions", "all-reviews"])
    shown = None
    if (ids := scope.parameters["products"]) is not None:
        shown = sorted(set(scope.names.products.set_index("product_id")["brand"][ids].dropna()))
    subjects = scope.keep_all_subjects()
    packed = scope.ask("brands", _PACKED, products=None, weight=weight, min_reviews=min_reviews, shown_brands=shown)
    # Brands with equal scores may differ in their products, so each gets a row of its own.
    packed = packed.explode("members", ignore_index=True)
    names, cluster_sums = ([member[key] for member in packed["members"]] for key in ("brand", "cluster_sums"))
    product_counts = scope.names.products["brand"].value_counts().reindex(names)
    effective_reviews = compute_effective_reviews(packed[scope.by], packed["reviews"], cluster_sums, product_counts > 1)
    packed = packed.assign(
        members=pd.Series([[name] for name in names], dtype=object), effective_reviews=effective_reviews
    )
    rows = _ranked(scope, packed, "brand", shown, subjects)
    return rows[["brand", scope.by, *_FIGURES]]


def products(scope: Scope, min_reviews: int) -> pd.DataFrame:
    """Rank products."""
    shown, subjects = scope.parameters["products"], scope.keep_all_subjects()
    packed = scope.ask("products", _PACKED, products=None, min_reviews=min_reviews, shown_products=shown)
    rows = _ranked(scope, packed.assign(effective_reviews=packed["reviews"]), "product_id", shown, subjects)
    rows = rows.merge(scope.names.products, how="left", on="product_id")
    return rows[["product_id", "product", "brand", scope.by, *_FIGURES]]


def compare(scope: Scope, a: str, b: str, min_reviews: int) -> pd.DataFrame:
    """Set two brands or products side by side."""
    (name_a, ids_a), (name_b, ids_b) = scope.names.rival(a), scope.names.rival(b)
    if set(ids_a) & set(ids_b):
        raise QueryError(f"{name_a} and {name_b} share reviews, so they cannot be compared.")
    if (chosen := scope.parameters["products"]) is not None:
        ids_a, ids_b = (sorted(set(ids) & set(chosen)) for ids in (ids_a, ids_b))
    shown, columns = scope.keep_all_subjects(), "subject score_a reviews_a score_b reviews_b"
    rows = scope.ask("compare", f"{columns} sums_a sums_b", a=ids_a, products=ids_a + ids_b, min_reviews=min_reviews)
    effective_a, effective_b = compute_effective_reviews(
        np.tile(rows[scope.by], 2),
        [*rows["reviews_a"], *rows["reviews_b"]],
        [*rows.pop("sums_a"), *rows.pop("sums_b")],
        np.repeat([len(ids_a) > 1, len(ids_b) > 1], len(rows)),
    ).reshape(2, -1)
    side_a = Sample(rows["score_a"].to_numpy(float), rows["reviews_a"].to_numpy(float), effective_a)
    side_b = Sample(rows["score_b"].to_numpy(float), rows["reviews_b"].to_numpy(float), effective_b)
    rows["gap"] = side_a.score - side_b.score
    rows["low"], rows["high"] = gap_interval(side_a.score, effective_a, side_b.score, effective_b)
    rows["q_value"] = corrected(compute_clustered_p_values(side_a, side_b))
    rows["significant"] = rows["q_value"] <= ERROR_RATE
    rows["leader"] = pd.Series(np.where(rows["gap"] > 0, name_a, name_b), dtype="str").where(rows["significant"])
    return scope.only(rows, shown).sort_values("q_value", kind="stable")


def _ranked(
    scope: Scope, packed: pd.DataFrame, member: str, shown: list[str] | None, subjects: list[str] | None
) -> pd.DataFrame:
    packed = with_interval(packed.astype({"percentile": float}), "effective_reviews")
    packed["standing"] = classify_standing(packed, scope.by)
    packed = scope.only(packed.assign(unranked=packed["percentile"].isna()), subjects)
    # Sort by small numbers: there may be a hundred thousand rows.
    order = {"subject_reviews": False, scope.by: True, "unranked": True, "adjusted": False}
    packed = packed.sort_values(list(order), ascending=list(order.values()))
    packed["place"] = (~packed.duplicated(list(order))).cumsum()
    rows = packed.explode("members").rename(columns={"members": member}).astype({member: "str"})
    return (rows if shown is None else rows[rows[member].isin(shown)]).sort_values(["place", member])


def classify_standing(packed: pd.DataFrame, by: str) -> np.ndarray:
    """Test each ranked row against the rest of its subject. A reader scans all rows, so all are one family."""
    columns = "score", "reviews", "effective_reviews", "average", "subject_reviews"
    score, reviews, effective_reviews, average, everyone = (packed[name].to_numpy(float) for name in columns)
    tested = packed["percentile"].notna().to_numpy() & (reviews < everyone)
    member_counts = packed["members"].map(len).to_numpy(int)
    # The rest's score is a mean weighted by reviews, so each member adds reviews² / effective_reviews to its variance.
    variances = reviews**2 / effective_reviews
    subject_variances = pd.Series(variances * member_counts).groupby(packed[by].to_numpy()).transform("sum").to_numpy()
    rest_reviews, rest_variances = (everyone - reviews)[tested], (subject_variances - variances)[tested]
    rest_score = (average * everyone - score * reviews)[tested] / rest_reviews
    p_values = compute_clustered_p_values(
        Sample(score[tested], reviews[tested], effective_reviews[tested]),
        Sample(rest_score, rest_reviews, rest_reviews**2 / rest_variances),
        ERROR_RATE,
    )
    members = member_counts[tested]
    differs = np.zeros(len(packed), bool)
    differs[tested] = corrected(p_values.repeat(members))[members.cumsum() - 1] <= ERROR_RATE
    return np.where(differs, np.where(score > average, "above", "below"), "average")
