"""The report's opening sentences. Each states only what the figures bear out."""

from collections.abc import Iterator, Sequence
from typing import Any

import pandas as pd

from aspectgraph.report.movement import Movement
from aspectgraph.report.scores import MIN_REVIEWS, Scores, specific

Finding = tuple[str, str]  # A headline, and the figures behind it.

_RIVALS, _CHANGES = 4, 2


def findings(scores: Scores, drivers: pd.DataFrame, movement: Movement | None) -> list[Finding]:
    """Return the findings, the most general first."""
    changes = () if movement is None else _changes(movement)
    return [*_praise_and_complaints(scores), *_cost(drivers), *_rivals(scores), *changes]


def _praise_and_complaints(scores: Scores) -> Iterator[Finding]:
    rows = specific(scores.overview)
    for column, verb in ("praise", "praise"), ("complaints", "complain about"):
        top = rows[rows[column] >= MIN_REVIEWS].nlargest(3, column)
        if not top.empty:
            first, *others = top.to_dict("records")
            rest = [f"{row['subject']} ({row[column]:,})" for row in others]
            figures = f"{first[column]:,} of the {first['reviews']:,} reviews that mention it do"
            figures += f", ahead of {_listed(rest)}." if rest else "."
            yield f"Customers most often {verb} {first['subject']}.", figures


def _cost(drivers: pd.DataFrame) -> Iterator[Finding]:
    for row in drivers[drivers["significant"] & (drivers["stars_lost"] > 0)].head(1).to_dict("records"):
        yield (
            f"Complaints about {row['subject']} go with the clearest loss of stars.",
            f"The {row['reviews']:,} reviews with one rate {row['stars_lost']:.1f} stars lower, other complaints being "
            "equal. That is an association, not proof of a cause.",
        )


def _rivals(scores: Scores) -> Iterator[Finding]:
    """Name each large brand's, or else product's, surest strengths and weaknesses."""
    if len(scores.brand_volumes) > 1:
        key, kind, rows, order = "brand", "brand", scores.brands, list(scores.brand_volumes.index)
    else:
        key, kind, rows, order = "product_id", "product", scores.products, list(scores.volumes["product_id"])
    averages = scores.overview.set_index("subject")["score"]
    rows = specific(rows[rows["subject"].isin(averages.index)])
    rows = rows.assign(average=rows["subject"].map(averages).astype(float))
    rows = rows.assign(weight=(rows["score"] - rows["average"]).abs() * rows["reviews"] ** 0.5)
    standing_out = rows[rows["standing"] != "average"].sort_values("weight", ascending=False)
    members = set(standing_out[key])
    for member in [member for member in order if member in members][:_RIVALS]:
        own = standing_out[standing_out[key] == member]
        sides = {side: own[own["standing"] == side].head(2).to_dict("records") for side in ("above", "below")}
        claims = [
            f"{side} average on {_listed([row['subject'] for row in found])}" for side, found in sides.items() if found
        ]
        figures = [_against(row) for found in sides.values() for row in found]
        is_single_product = kind == "brand" and (scores.volumes["brand"] == member).sum() == 1
        is_named_product = is_single_product and member not in scores.volumes["product"].to_numpy()
        subject = "Its only product" if is_named_product else "It"
        yield f"{own[kind].iloc[0]} is {', and '.join(claims)}.", f"{subject} scores {_listed(figures)}."
    if not members and rows[key][rows["percentile"].notna()].nunique() > 1:
        has_several_products = kind == "brand" and scores.volumes["brand"].dropna().duplicated().any()
        explanation = "chance, or come from single products" if has_several_products else "chance"
        yield f"No {kind} stands out.", f"On every named {scores.by}, the gaps could be {explanation}."


def _against(row: dict[Any, Any]) -> str:
    return f"{100 * row['score']:.0f} on {row['subject']} (all reviews: {100 * row['average']:.0f})"


def _changes(movement: Movement) -> Iterator[Finding]:
    when = f"in the {movement.period} to {movement.changes_until}"
    for row in movement.changes.head(_CHANGES).to_dict("records"):
        if row["complaint"] not in ("steady", "unclear"):
            yield (
                f"Complaints about {row['subject']} are {row['complaint']}.",
                f"{row['share_now']:.1%} of reviews had one {when}, "
                f"against {row['share_before']:.1%} in the one before.",
            )
        else:
            yield (
                f"Opinions of {row['subject']} have got {row['sentiment']}.",
                f"It scored {100 * row['score_now']:.0f} {when}, "
                f"against {100 * row['score_before']:.0f} in the one before.",
            )


def _listed(items: Sequence[str]) -> str:
    return " and ".join(filter(None, [", ".join(items[:-1]), items[-1]]))
