"""Writes users' files: whole or not at all, never over a file of another kind, and with text kept as text."""

import os
import re
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import IO, TYPE_CHECKING

from aspectgraph.errors import InputError

if TYPE_CHECKING:
    import pandas as pd

# A cell that already looks escaped is escaped again, so that unescaping is exact.
_FORMULA_START = r"(?='*(?:\s*[=+\-@]|[\t\r]))"
_FORMULA = re.compile(rf"\A{_FORMULA_START}")
_ESCAPED_FORMULA = re.compile(rf"\A'{_FORMULA_START}")


def check_page(out: str | os.PathLike[str]) -> Path:
    """Refuse a place where no page can go, or where it would replace a file of another kind."""
    path = Path(out).expanduser()
    if not path.parent.is_dir():
        raise InputError(f"{out} cannot be written: there is no folder {path.parent}.")
    if path.is_dir() or (path.exists() and path.suffix.lower() not in (".html", ".htm")):
        raise InputError(f"{path} exists and is not an HTML file. Choose another name.")
    return path


@contextmanager
def replacing(path: Path) -> Iterator[Path]:
    """Give a path to write to, and move the result to `path` if all goes well."""
    draft = path.with_name(f".{os.getpid()}-{path.name}")
    try:
        yield draft
        draft.replace(path)
    except OSError as error:
        raise InputError(f"{path} cannot be written: {error.strerror or error}.") from None
    finally:
        if draft.exists():
            draft.unlink()


def unescape_formula(cell: str) -> str:
    """Remove the apostrophe that `write_csv` adds.

    >>> unescape_formula("'=1+1"), unescape_formula("'Tis good")
    ('=1+1', "'Tis good")
    """
    return _ESCAPED_FORMULA.sub("", cell)


def write_csv(rows: pd.DataFrame, stream: IO[str], header: bool = True) -> None:
    """Write CSV in which no text can run as a spreadsheet formula: such cells get a leading apostrophe."""
    safe = rows.copy()
    for name, column in rows.items():
        if column.dtype.kind == "O":
            safe[name] = [_FORMULA.sub("'", cell) if isinstance(cell, str) else cell for cell in column]
    safe.to_csv(stream, index=False, header=header, lineterminator="\r\n")  # Thus a lone CR is quoted too.
