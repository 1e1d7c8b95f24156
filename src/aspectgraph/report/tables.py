"""The report's two grids of scores: by brand, and by product."""

from collections.abc import Hashable
from dataclasses import dataclass
from typing import Any

import pandas as pd

from aspectgraph.report.scores import Scores, specific

Members = dict[str, tuple[str, str | None]]  # The name of each, and its brand.
Cell = dict[Hashable, Any]

_BRANDS, _PRODUCTS, _PRODUCT_SUBJECTS = 10, 25, 8


@dataclass(frozen=True, slots=True)
class Grid:
    """Scores by member and subject. `key` is the members' column in a row of mentions: None for all reviews."""

    key: str | None
    members: Members
    subjects: list[str]
    cells: dict[tuple[str, str], Cell]
    hidden: int = 0


def everyone(scores: Scores) -> Grid:
    """Return one column, for all reviews."""
    return _grid(None, {"": ("All reviews", None)}, scores.overview.assign(member=""), scores.overview, 1)


def brands(scores: Scores) -> Grid:
    """Return the most reviewed brands or, with none, products."""
    if scores.brand_volumes.empty:
        return _products(scores, _BRANDS, scores.overview)
    members: Members = {str(name): (str(name), None) for name in scores.brand_volumes.index[:_BRANDS]}
    rows = scores.brands.rename(columns={"brand": "member"})
    return _grid("brand", members, rows, scores.overview, len(scores.brand_volumes))


def products(scores: Scores) -> Grid | None:
    """Return the most reviewed products, if there are several that are more than their brands' stand-ins."""
    real = scores.volumes["product"] != scores.volumes["brand"]
    ranked = scores.products[scores.products["percentile"].notna()]
    if real.sum() < 2 or ranked["product_id"].nunique() < 2:
        return None
    overview = scores.overview[scores.overview["subject"].isin(ranked["subject"])]
    rest = specific(overview)
    return _products(scores, _PRODUCTS, pd.concat([overview.drop(rest.index).head(1), rest]).head(_PRODUCT_SUBJECTS))


def _products(scores: Scores, most: int, subjects: pd.DataFrame) -> Grid:
    shown = scores.volumes.head(most).astype(object).where(scores.volumes.notna(), None)
    members = {id_: (name, brand) for id_, name, brand, _ in shown.itertuples(index=False)}
    rows = scores.products.rename(columns={"product_id": "member"})
    return _grid("product_id", members, rows, subjects, len(scores.volumes))


def _grid(key: str | None, members: Members, rows: pd.DataFrame, subjects: pd.DataFrame, total: int) -> Grid:
    shown = rows[rows["member"].isin(members) & rows["subject"].isin(subjects["subject"])]
    cells = {
        (row["member"], row["subject"]): row
        for row in shown.astype(object).where(shown.notna(), None).to_dict("records")
    }
    return Grid(key, members, list(subjects["subject"]), cells, total - len(members))
