"""Determines the scale of a rating column: from its name, from earlier files of the same origin, or from its values."""

import re
from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

from aspectgraph.errors import InputError
from aspectgraph.ingest.ratings import parse_rating

_STATED_SCALE = re.compile(r"(?:[01]\s*(?:-|–|to)|out of|из|/)\s*(\d+)")
_NET_PROMOTER = re.compile(r"(?<![a-z])nps(?![a-z])|net.?promoter|likel(?:y|ihood).*recommend", re.IGNORECASE)
_STARS = re.compile(r"star|зв[её]зд", re.IGNORECASE)
_MAX_OUTLIER_FRACTION = 0.05  # Values above a scale that are rarer than this are typos.
_MIN_CONCLUSIVE_COUNT = 30  # This many ratings nearly always include the scale's maximum.
_FLAG = "--rating-scale N (rating_scale= in Python)"


class RatingOrigin(NamedTuple):
    """Identifies a rating column across runs. `columns` is a digest of all the table's column names."""

    source: str | None
    file: str | None
    columns: str
    column: str


class StoredScale(NamedTuple):
    """The scale with which a rating column was read."""

    origin: RatingOrigin
    scale: int


def count_values(cells: Counter[str]) -> Counter[float]:
    """Count the ratings among `cells` that do not state their own scale."""
    values = Counter[float]()
    for cell, count in cells.items():
        if (rating := parse_rating(cell)) and not rating.scale:
            values[rating.value] += count
    return values


def get_stated_scale(column: str) -> int | None:
    """Return the scale that a column's name states.

    >>> get_stated_scale("Rating (1-7)"), get_stated_scale("nps_score"), get_stated_scale("rating")
    (7, 10, None)
    """
    if (stated := _STATED_SCALE.search(column)) and int(stated[1]):
        return int(stated[1])
    return 10 if _NET_PROMOTER.search(column) else None


def find_stored_scales(origin: RatingOrigin, table_columns: Sequence[str], stored: Sequence[StoredScale]) -> set[int]:
    """Return the stored scales of the same source or, failing that, the same file or the same columns."""
    by_source, by_file, by_columns = set(), set(), set()
    for other, scale in stored:
        if other.column != origin.column and other.column in table_columns:
            continue  # Another column of this table, which may have another scale.
        if origin.source and origin.source == other.source:
            by_source = {scale}  # The latest one applies.
        elif origin.source and other.source:
            continue
        elif origin.file and origin.file == other.file and origin.column == other.column:
            by_file = {scale}
        elif not origin.source and (origin.columns, origin.column) == (other.columns, other.column):
            by_columns.add(scale)
    return by_source or by_file or by_columns


def resolve_scale(table_name: str, column: str, values: Counter[float], stored_scales: set[int]) -> int:
    """Return the stored scale that fits `values`, or else the scale that they show. Raise if that is ambiguous."""
    if not values:
        return 5
    max_value = get_max_value(values)
    fitting_scales = {scale for scale in stored_scales if max_value <= scale}
    if len(fitting_scales) == 1:
        return fitting_scales.pop()
    problem = f"In {table_name}, the ratings in {column!r} reach {max_value:g}"
    if stored_scales:
        raise InputError(
            f"{problem}, and earlier ones of the same source, file or columns were read as out of "
            f"{' and '.join(map(str, sorted(stored_scales)))}. Pass the highest possible rating with {_FLAG}. "
            "To correct earlier files, analyze them again with it."
        )
    if scale := infer_scale(column, values):
        return scale
    raise InputError(f"{problem}, which does not show their scale. Pass the highest possible rating with {_FLAG}.")


def infer_scale(column: str, values: Counter[float]) -> int | None:
    """Return the scale that `values` show, or None if several are plausible.

    >>> [infer_scale("rating", Counter(values)) for values in ([2, 3], [2, 8], [2, 7], [*range(1, 8)] * 5, [9, 17])]
    [5, 10, None, 7, 20]
    """
    max_value = get_max_value(values)
    is_fractional = any(value % 1 for value in values)
    # Every level up to `max_value` occurs, in a sample so large that a higher level would occur too.
    is_complete = (
        not is_fractional
        and values.total() >= _MIN_CONCLUSIVE_COUNT
        and all(values[level] for level in range(1, int(max_value) + 1))
    )
    if max_value <= 5:
        return None if is_complete and max_value in (3, 4) and not _STARS.search(column) else 5
    if max_value <= 7:
        return int(max_value) if is_complete and not values[0] else None  # 0 to 6 may be the detractors of an NPS.
    if max_value <= 10:
        return None if is_complete and max_value < 10 else 10
    are_tens = not any(value % 10 for value in values)
    if max_value <= 20:
        return 20 if max_value > 15 and not are_tens else None
    if max_value <= 50:
        return 50 if max_value == 50 and are_tens else None
    return 100


def get_max_value(values: Counter[float]) -> float:
    """Return the highest value that is not a typo."""

    def count_between(low: float, high: float) -> int:
        return sum(count for value, count in values.items() if low < value <= high)

    def is_populated(low: float, high: float) -> bool:
        return count_between(low, high) > _MAX_OUTLIER_FRACTION * count_between(0, high)

    if count_between(10, 100) > count_between(0, 10) and is_populated(20, 100):
        limit = 100
    else:
        limit = 20 if is_populated(10, 20) else 10 if is_populated(5, 10) else 5
    return max((value for value in values if value <= limit), default=0)
