"""Excel and OpenDocument workbooks."""

from itertools import chain, islice
from typing import IO

from python_calamine import CalamineError, CalamineSheet, CalamineWorkbook, SheetVisibleEnum

from aspectgraph.errors import InputError
from aspectgraph.ingest.formats import grids
from aspectgraph.ingest.names import Wanted
from aspectgraph.ingest.table import Table
from aspectgraph.ingest.values import as_name

SIGNATURES = (b"PK\x03\x04", b"\xd0\xcf\x11\xe0")


def read_workbook(name: str, stream: IO[bytes], wanted: Wanted) -> list[Table]:
    """Return a table for each visible sheet that is not empty."""
    try:
        with CalamineWorkbook.from_filelike(stream) as book:
            titles = [sheet.name for sheet in book.sheets_metadata if sheet.visible == SheetVisibleEnum.Visible]
            loaded = (book.get_sheet_by_name(title, load_merged_cells=False) for title in titles)
            sheets = (sheet for sheet in loaded if sheet.start is not None)
            tables = [_read_sheet(f"{name} [{s.name}]" if len(titles) > 1 else name, s, wanted) for s in sheets]
    except CalamineError as error:
        raise InputError(
            f"{name} is not a workbook that can be read ({error}). If it is a zip file, unpack it."
        ) from None
    if not tables:
        raise InputError(f"{name} is empty.")
    return tables


def _read_sheet(name: str, sheet: CalamineSheet, wanted: Wanted) -> Table:
    rows = ((number, cells) for number, cells in enumerate(sheet.iter_rows(), 1) if any(c != "" for c in cells))
    first = list(islice(rows, grids.HEADER_WITHIN))
    named = [(number, list(map(as_name, cells))) for number, cells in first]
    start, header = max(named, key=lambda row: grids.header_rank(row[0], row[1], wanted), default=(0, []))
    table = Table(name, "row", header)
    for number, cells in chain(first, rows):
        if number > start:
            grids.add_row(table, number, cells)
    return table
