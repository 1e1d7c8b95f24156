"""Shows things in a terminal: results on standard output, progress and messages on standard error."""

import io
import json
import logging
import math
import re
import sys
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING, Any

from rich import box
from rich.console import Console
from rich.progress import MofNCompleteColumn, Progress
from rich.table import Table
from rich.text import Text

from aspectgraph.output import write_csv

if TYPE_CHECKING:
    import pandas as pd


_CONTROL = re.compile(r"[\x00-\x08\x0b-\x1f\x7f-\x9f]")  # A review must not steer the terminal.
_TERMINAL_ESCAPED = re.compile(rf"(?!\r\n){_CONTROL.pattern}")
_JSON_ESCAPED = re.compile(r"[\x7f-\x9f\u2028\u2029]")  # json escapes only C0. Some readers split lines at U+2028/9.
_UNBOUNDED = 10_000


def say(message: str) -> None:
    """Print a message to standard error."""
    print(_CONTROL.sub(" ", message), file=sys.stderr)


class Messages(logging.Handler):
    """Prints the package's log as plain messages."""

    def emit(self, record: logging.LogRecord) -> None:
        say(record.getMessage())


@contextmanager
def tracking[T](
    total: int, show: bool, what: str = "Finding opinions"
) -> Iterator[Callable[[Iterable[T]], Iterable[T]]]:
    """Give a function that passes items through a progress bar, if `show` is set and someone is watching."""
    console = Console(stderr=True)
    hidden = not (show and total and (console.is_terminal or console.is_jupyter))
    columns = *Progress.get_default_columns(), MofNCompleteColumn()
    with Progress(*columns, console=console, disable=hidden, transient=True, redirect_stdout=False) as progress:
        yield lambda items: progress.track(items, total, description=what)


def print_text(text: str, end: str = "\n") -> None:
    """Print text that may hold users' data. Control characters are escaped on a terminal, and unchanged in a pipe."""
    print(_TERMINAL_ESCAPED.sub(_to_unicode_escape, text) if sys.stdout.isatty() else text, end=end)


def print_json_line(value: Any) -> None:
    """Print `value` as one line of JSON, with every control character as a JSON escape."""
    print(_JSON_ESCAPED.sub(_to_unicode_escape, json.dumps(value, ensure_ascii=False, default=str)))


def _to_unicode_escape(match: re.Match[str]) -> str:
    return f"\\u{ord(match[0]):04x}"


def print_csv(rows: pd.DataFrame) -> None:
    """Print CSV that is safe to open in a spreadsheet."""
    write_csv(rows, buffer := io.StringIO())
    print_text(buffer.getvalue(), end="")


def print_json(rows: pd.DataFrame) -> None:
    """Print a list of row objects. Floats keep every digit, which `DataFrame.to_json` does not do."""
    print_json_line(_replace_non_finite(rows.to_dict("records")))


def _replace_non_finite(value: Any) -> Any:
    """Replace NaN and infinity, which JSON cannot represent, with None at any depth."""
    if isinstance(value, dict):
        return {key: _replace_non_finite(item) for key, item in value.items()}
    if isinstance(value, list):
        return [_replace_non_finite(item) for item in value]
    return None if isinstance(value, float) and not math.isfinite(value) else value


def print_table(rows: pd.DataFrame, decimals: int = 2) -> None:
    """Print one of the package's own results, whose column names select formats: `share` is a percentage."""
    _render_table(rows, lambda values: _format_result_column(values, decimals))


def print_raw_table(rows: pd.DataFrame) -> None:
    """Print the result of a user's Cypher statement. Column names select no format, and floats keep 15 digits."""
    _render_table(rows, lambda values: _format_cells(values, "{:.15g}" if values.dtype.kind == "f" else "{}"))


def _render_table(rows: pd.DataFrame, format_column: Callable[[pd.Series], list[str]]) -> None:
    """Text wraps to fit the terminal, and numbers are never truncated."""
    if rows.empty:
        say("No rows.")
        return
    table = Table(box=box.SIMPLE_HEAD, show_edge=False, pad_edge=False, padding=(0, 1, 0, 0))
    columns = []
    for name, values in rows.items():
        header, cells = _to_single_line(str(name)), format_column(values)
        numeric, longest = values.dtype.kind in "iuf", max(map(len, [header, *cells]))
        fixed = numeric or longest <= 10
        table.add_column(Text(header), justify="right" if numeric else "left", no_wrap=fixed, overflow="fold")
        columns.append((cells, longest if fixed else min(longest, 12 if longest < 60 else 36)))
    for row in zip(*(cells for cells, _ in columns), strict=True):
        table.add_row(*map(Text, row))
    console = Console()
    needed = sum(least + 2 for _, least in columns)
    console.width = max(console.width, needed) if console.is_terminal else _UNBOUNDED
    console.print(table)


def _format_result_column(values: pd.Series, decimals: int) -> list[str]:
    if values.name == "examples":
        values = values.str[0]
    if values.name == "q_value":
        pattern = "{:.3f}"
    elif "share" in str(values.name) and values.dtype.kind == "f":
        pattern = "{:.1%}"
    elif values.dtype.kind == "f":
        pattern = "{:.0f}" if values.name == "percentile" or (values.dropna() % 1 == 0).all() else f"{{:.{decimals}f}}"
    else:
        pattern = "{}"
    return _format_cells(values, pattern)


def _format_cells(values: pd.Series, pattern: str) -> list[str]:
    cells = ("" if missing else pattern.format(value) for value, missing in zip(values, values.isna(), strict=True))
    return [_to_single_line(cell) for cell in cells]


def _to_single_line(text: str) -> str:
    return " ".join(_CONTROL.sub(" ", text).split())
