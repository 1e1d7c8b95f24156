"""The values that a row yields under other options, by which it is matched to a review stored with those."""

from collections.abc import Collection
from datetime import date
from functools import cached_property
from typing import TYPE_CHECKING

from aspectgraph.ingest import ratings
from aspectgraph.ingest.dates import parse_date
from aspectgraph.ingest.ids import normalize_text
from aspectgraph.ingest.products import Written
from aspectgraph.ingest.table import Row
from aspectgraph.ingest.text import clean, unescape
from aspectgraph.ingest.values import as_name, as_text
from aspectgraph.records import fold

if TYPE_CHECKING:
    from aspectgraph.ingest.reviews import ReviewTable

_MAX_NAME_LENGTH = 1000


class RowDetails:
    """Computes each group of values on first use: most rows need none."""

    def __init__(self, table: ReviewTable, index: int, scales: Collection[int]) -> None:
        self.table, self._index, self._scales = table, index, scales

    @cached_property
    def authors(self) -> list[str]:
        """The cells that name the reviewer."""
        return self.table.get_authors(self._row)

    @cached_property
    def product(self) -> Written:
        """The product's key, name and brand, from the columns in use."""
        return Written.of(self._row, self.table.roles)

    @cached_property
    def cells(self) -> set[str]:
        """Every cell that could be an id or a name."""
        return {as_name(cell) for cell in self._row.values() if len(as_text(cell)) <= _MAX_NAME_LENGTH} - {""}

    @cached_property
    def names(self) -> set[str]:
        """The same cells, as products' and brands' names are compared."""
        return {fold(unescape(cell)) for cell in self.cells}

    @cached_property
    def titles(self) -> set[str]:
        """Every cell but the text, cleaned like a title."""
        cells = (as_text(cell) for column, cell in self._row.items() if column != self.table.roles.get("text"))
        return {normalize_text(form) for cell in cells for form in (cell, clean(cell)[0])} - {""}

    @cached_property
    def dates(self) -> set[date]:
        """The date of every date column, with the day first and with the month first."""
        cells = filter(None, (as_name(self._row.get(column)) for column in self.table.date_columns))
        return {day for cell in cells for day_first in (True, False) if (day := parse_date(cell, day_first))}

    @cached_property
    def ratings(self) -> set[float]:
        """The rating of every rating column, on every scale that the graph may have used."""
        cells = [as_name(self._row.get(column)) for column in self.table.rating_columns]
        values = (ratings.stars(cell, scale) for cell in cells for scale in self._scales)
        return {value for value in values if value is not None}

    @cached_property
    def truncated_words(self) -> tuple[str, str]:
        """The title and text, each cut at its first line with a seller's phrase."""
        return self.table.get_truncated_words(self._row)

    @cached_property
    def _row(self) -> Row:
        return self.table.get_row(self._index)
