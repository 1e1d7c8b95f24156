"""Reads dates, with one order of day and month for a whole column."""

import re
from contextlib import suppress
from datetime import UTC, date, datetime, timedelta
from functools import lru_cache

from dateutil import parser

from aspectgraph.errors import InputError

_NUMERIC = re.compile(r"(?<![\d:./-])(?<!\d )(\d\d?)([-/. ])\s*(\d\d?)[-/., ]+(?:\d{4}|\d\d)\b(?!:)")
_NUMBER = re.compile(r"\d+(?:[.,]\d+)?")
_YEAR_MARK = re.compile(r"(?<=\d)\s*г(?:ода)?\b\.?")
_LONGEST = 120
_SPREADSHEET_EPOCH = date(1899, 12, 30)
_RUSSIAN_MONTHS = (
    "янв января, фев февр февраля, мар марта, апр апреля, май мая, июн июня, "
    "июл июля, авг августа, сен сент сентября, окт октября, ноя нояб ноября, дек декабря"
)


class _Months(parser.parserinfo):
    MONTHS = [  # noqa: RUF012
        (*english, *russian.split())  # type: ignore[misc]
        for english, russian in zip(parser.parserinfo.MONTHS, _RUSSIAN_MONTHS.split(","), strict=True)
    ]


_PARSER = parser.parser(_Months())


class DayOrder:
    """Gathers what a column's dates show about which of day and month comes first."""

    def __init__(self) -> None:
        self._seen: dict[str, str] = {}  # An example of each kind.

    def see(self, cell: str) -> None:
        """Take one cell into account."""
        if match := _NUMERIC.search(cell[:_LONGEST]):
            first, second = int(match[1]), int(match[3])
            if second <= 12 < first <= 31:
                self._seen.setdefault("day", cell)
            elif first <= 12 < second <= 31:
                self._seen.setdefault("month", cell)
            elif first != second and max(first, second) <= 12:
                self._seen.setdefault("dotted" if match[2] == "." else "doubtful", cell)

    def day_first(self, where: str) -> bool:
        """Decide, or stop. Dates with dots, such as 01.02.2024, have the day first unless others show otherwise."""
        seen = self._seen
        if ("day" in seen) == ("month" in seen) and (example := seen.get("doubtful") or seen.get("day")):
            raise InputError(
                f"In {where}, the dates do not show whether the day or the month comes first (as in {example!r}). "
                "Say which with --day-first or --month-first (day_first= in Python)."
            )
        return "month" not in seen


def looks_like_date(cell: str) -> bool:
    """Tell whether a cell is a date in either order."""
    return bool(parse_date(cell, True) or parse_date(cell, False))


@lru_cache(16_384)
def parse_date(cell: str, day_first: bool) -> date | None:
    """Return a cell's day as written, or None if it is no whole date or has the other order.

    >>> parse_date("Reviewed in India on 10 July 2020", False) == parse_date("10 июля 2020 г.", False)
    True
    """
    cell = cell[:_LONGEST]
    if _NUMBER.fullmatch(cell) and not (len(cell) == len("20240131") and cell.isdecimal()):
        return _counted(float(cell.replace(",", ".")))
    with suppress(ValueError):
        return _plausible(datetime.fromisoformat(cell).date())
    numeric = _NUMERIC.search(cell)
    if numeric and int(numeric[3 if day_first else 1]) > 12:
        return None
    with suppress(ValueError, ArithmeticError):
        # The parser fills gaps from a default; two defaults agree only if the cell is a whole date.
        words, swap = _YEAR_MARK.sub("", cell), day_first and bool(numeric)
        one, other = (
            _PARSER.parse(words, default, dayfirst=swap, fuzzy=True, ignoretz=True).date()
            for default in (datetime(2000, 1, 1), datetime(2004, 3, 3))
        )
        return _plausible(one) if one == other else None
    return None


def _plausible(day: date) -> date | None:
    """Rule out what databases write for "no date"."""
    return day if date(1970, 1, 1) < day < date(2100, 1, 1) else None


def _counted(number: float) -> date | None:
    """Read a spreadsheet's day number, or a time since 1970 in any unit from seconds to nanoseconds."""
    if 30_000 < number < 70_000:
        return _SPREADSHEET_EPOCH + timedelta(days=int(number))
    seconds = next((number / unit for unit in (1, 1e3, 1e6, 1e9) if 3e8 < number / unit < 4e9), None)
    return datetime.fromtimestamp(seconds, UTC).date() if seconds else None
