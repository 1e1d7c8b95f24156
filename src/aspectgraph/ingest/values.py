"""Writes a cell of any type as text."""

import math
import re

from aspectgraph.ingest.text import whole_characters

_INVISIBLE = re.compile("[\0\N{ZERO WIDTH SPACE}\N{ZERO WIDTH NO-BREAK SPACE}]")


def as_text(cell: object) -> str:
    """Write a cell as text, with a whole number as one even if a DataFrame made it a float.

    >>> as_text(7.0), as_text("007"), as_text(None)
    ('7', '007', '')
    """
    if isinstance(cell, float):
        cell = None if math.isnan(cell) else int(cell) if cell.is_integer() else cell
    elif isinstance(cell, bytes):
        cell = cell.decode(errors="replace")
    return "" if cell is None else whole_characters(str(cell))


def as_name(cell: object) -> str:
    """Write a cell as a name or an id, without stray spaces."""
    text = cell if type(cell) is str and cell.isprintable() else _INVISIBLE.sub("", as_text(cell))
    return " ".join(text.split())
