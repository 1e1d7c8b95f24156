"""Reads ratings, and brings them to five stars."""

import re
import unicodedata
from dataclasses import dataclass
from functools import lru_cache

_NUMBER = r"(\d{1,6}(?:[.,]\d+)?)"
_STAR = r"(?:stars?|звезд\w*|звёзд\w*|★|⭐)"
_RATING = re.compile(
    rf"(?:rated\s+)?{_NUMBER}[\s-]*{_STAR}?\s*(?:(?:/|out of|of|из)\s*{_NUMBER}|(%))?\s*{_STAR}?\.?", re.I
)
_STARS = re.compile("([★⭐]+)☆*")


@dataclass(frozen=True, slots=True)
class Rating:
    """A rating as written, with its scale if the cell states one."""

    value: float
    scale: float | None = None


@lru_cache(4096)
def parse_rating(cell: str) -> Rating | None:
    """Read a cell, or return None if it is not understood.

    >>> parse_rating("4,5"), parse_rating("8/10"), parse_rating("good")
    (Rating(value=4.5, scale=None), Rating(value=8.0, scale=10.0), None)
    """
    cell = unicodedata.normalize("NFKC", cell).replace("\N{VARIATION SELECTOR-16}", "")
    if match := _RATING.fullmatch(cell):
        value, scale = (float(number.replace(",", ".")) if number else None for number in match.group(1, 2))
        return Rating(value or 0, 100 if match[3] else scale)
    stars = _STARS.fullmatch(cell)
    return Rating(len(stars[1]), 5) if stars else None


def stars(cell: str, scale: int) -> float | None:
    """Return a rating out of five. On that scale, 0 is what sites write for "not rated".

    >>> stars("8", 10), stars("4.0 out of 5 stars", 10), stars("7", 5), stars("0", 5)
    (4.0, 4.0, None, None)
    """
    if rating := parse_rating(cell):
        top = rating.scale or scale
        if rating.value <= top and (rating.value or top != 5):
            return round(5 * rating.value / top, 4)
    return None
