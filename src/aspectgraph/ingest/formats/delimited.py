"""CSV and its kin, and plain text with a review a line."""

import csv
import io
from collections import deque
from collections.abc import Iterator
from itertools import islice
from typing import IO

from aspectgraph.ingest import limits
from aspectgraph.ingest.exports import is_export
from aspectgraph.ingest.formats import grids, streams
from aspectgraph.ingest.names import Wanted
from aspectgraph.ingest.table import Table
from aspectgraph.output import unescape_formula

_DELIMITERS = ",;\t|"


def read_plain(name: str, text: IO[str]) -> Table:
    """Read a review from each line that is not blank."""
    table = Table(name, header=["text"])
    for number, line in streams.lines(name, text):
        if line.strip():
            table.add(number, {"text": line.rstrip("\r\n")})
    return table


def is_table(head: str, wanted: Wanted) -> bool:
    """Tell a table from plain text: it has a header that we know, or cells that are set apart as no writer would."""
    line, delimiter, header = _find_header(head, wanted)
    if wanted.count(header) > 1 or (line == 1 and any(name.isalpha() and wanted.is_main(name) for name in header)):
        return True
    rows = list(islice(filter(None, csv.reader(io.StringIO(head, newline=""), delimiter=delimiter)), 10))
    regular = len(rows) > 1 and {len(row) for row in rows} == {len(header)} != {1}
    return regular and all(cell and not cell.startswith(" ") for cell in header[1:])


def read_delimited(name: str, text: IO[str], head: str, wanted: Wanted) -> Table:
    """Read the rows under the header."""
    start, delimiter, header = _find_header(head, wanted)
    table = Table(name, header=(cell.strip() for cell in header))
    spaced = len(header) > 1 and all(cell.startswith(" ") for cell in header[1:])  # Typed as "a, b, c".
    is_escaped = is_export(table.header)
    for line, cells in _records(table, islice(streams.lines(name, text), start, None), delimiter, spaced):
        if len(header) == 1 and len(cells) > 1:  # Nothing to delimit: these are the text's own commas.
            cells = [delimiter.join(cells).rstrip(delimiter)]
        grids.add_row(table, line, list(map(unescape_formula, cells)) if is_escaped else cells)
    return table


def _find_header(head: str, wanted: Wanted) -> tuple[int, str, list[str]]:
    csv.field_size_limit(limits.LINE_CHARACTERS)
    filled = ((number, line) for number, line in enumerate(io.StringIO(head, newline=""), 1) if line.strip())
    splits = [
        (number, delimiter, next(csv.reader([line], delimiter=delimiter)))
        for number, line in islice(filled, grids.HEADER_WITHIN)
        for delimiter in _DELIMITERS
    ]
    return max(splits, key=lambda split: grids.header_rank(split[0], split[2], wanted))


def _records(
    table: Table, lines: Iterator[tuple[int, str]], delimiter: str, spaced: bool
) -> Iterator[tuple[int, list[str]]]:
    """Yield each record's first line and cells. A stray quotation mark costs at most its own row."""
    taken: list[tuple[int, str]] = []  # The lines of the record being read.
    returned: deque[tuple[int, str]] = deque()

    def feed() -> Iterator[str]:
        while numbered := returned.popleft() if returned else next(lines, None):
            taken.append(numbered)
            yield numbered[1]

    def is_whole(line: str) -> bool:
        return line.count(delimiter) == len(table.header) - 1

    while True:
        try:
            for cells in csv.reader(feed(), delimiter=delimiter, strict=True, skipinitialspace=spaced):
                # Many TSV files have no quoting, and two marks in different rows would swallow those between.
                if delimiter == "\t" and len(taken) > 1 and all(is_whole(line) for _, line in taken):
                    raise csv.Error
                yield taken[0][0], cells
                taken.clear()
            return
        except csv.Error as error:
            (number, line), *rest = taken
            if "field limit" in str(error):
                raise limits.too_long(table.at(number)) from None
            if is_whole(line) and (delimiter == "\t" or line.count('"') % 2 == 0):
                yield number, line.rstrip("\r\n").split(delimiter)
            else:
                table.skip(number, "a quotation mark is out of place")
            returned.extendleft(reversed(rest))
            taken.clear()
