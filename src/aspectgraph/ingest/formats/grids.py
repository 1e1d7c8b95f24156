"""What CSV files and worksheets share: a header somewhere near the top, and rows of cells under it."""

from collections.abc import Sequence

from aspectgraph.ingest.names import Wanted
from aspectgraph.ingest.table import Table
from aspectgraph.ingest.values import as_text

HEADER_WITHIN = 20  # Rows that are not empty. Spreadsheets often have a title above the header.


def header_rank(line: int, cells: Sequence[str], wanted: Wanted) -> tuple[int, int, int]:
    """Rank a row as the header: the most known names win, then the earliest, then the widest."""
    return wanted.count(cells), -line, len(cells)


def add_row(table: Table, line: int, cells: Sequence[object]) -> None:
    """Add a row, unless it is empty, repeats the header or overflows it."""
    width = len(table.header)
    if any(as_text(cell).strip() for cell in cells[width:]):
        table.skip(line, "more cells than the header")
    elif any(as_text(cell).strip() for cell in cells) and not (width > 1 and _repeats(cells, table.header)):
        table.add(line, dict(zip(table.header, cells, strict=False)))


def _repeats(cells: Sequence[object], header: list[str]) -> bool:
    return all(as_text(cell).strip() == name for cell, name in zip(cells, header, strict=False))
