"""Rows as any format yields them, and the account of what was wrong with some."""

from collections import Counter, defaultdict
from collections.abc import Iterable
from typing import Any

from aspectgraph.ingest.values import as_name
from aspectgraph.spool import Spool

Row = dict[str, Any]

_SAMPLE_ROWS, _SAMPLE_CHARACTERS = 3000, 300
_LINES_NAMED = 20


class Table:
    """Numbered rows, spooled to disk. `unit` says what the numbers count."""

    def __init__(self, name: str, unit: str = "line", header: Iterable[str] = ()) -> None:
        self.name, self.unit = name, unit
        self.header = distinct(header)  # Only where each row ought to have every column.
        self.rows: Spool[tuple[int, Row]] = Spool()
        self.skipped = 0
        self._filled = dict.fromkeys(self.header, False)
        self._sample: list[dict[str, str]] = []
        self._counts: Counter[str] = Counter()
        self._lines: defaultdict[str, list[int]] = defaultdict(list)

    @property
    def columns(self) -> list[str]:
        """Every column that some row has, in order of appearance."""
        return list(self._filled)

    def add(self, line: int, row: Row) -> None:
        """Append a row."""
        self.rows.append((line, row))
        for column, cell in row.items():
            if not self._filled.get(column):
                self._filled[column] = bool(as_name(cell))
        if len(self._sample) < _SAMPLE_ROWS:
            self._sample.append({c: as_name(v[:_SAMPLE_CHARACTERS] if type(v) is str else v) for c, v in row.items()})

    def lacks_cells(self, row: Row, columns: Iterable[str]) -> bool:
        """Tell whether a row ends before one of the columns."""
        return len(row) < len(self.header) and not row.keys() >= set(columns)

    def is_filled(self, column: str) -> bool:
        """Tell whether any row has a value in the column."""
        return self._filled[column]

    def sample(self, column: str) -> list[str]:
        """Return the start of the column's cells in the first few thousand rows."""
        return [row.get(column, "") for row in self._sample]

    def skip(self, line: int, reason: str) -> None:
        """Record a row that gives no review."""
        self.skipped += 1
        self.note(line, f"skipped ({reason})")

    def note(self, line: int, what: str) -> None:
        """Record something that the user should know about a row."""
        self._counts[what] += 1
        if self._counts[what] <= _LINES_NAMED:
            self._lines[what].append(line)

    def problems(self) -> list[str]:
        """Return one message for each kind of note, with its first lines."""
        messages = []
        for what, lines in sorted(self._lines.items(), key=lambda note: note[1]):
            count = self._counts[what]
            s, more = "s" * (count > 1), f" and {count - len(lines):,} more" * (count > len(lines))
            messages.append(f"{self.name}: {count:,} row{s} {what}: {self.unit}{s} {', '.join(map(str, lines))}{more}")
        return messages

    def at(self, line: int) -> str:
        """Name a row's place, for an error."""
        return f"{self.name}, {self.unit} {line}"

    def listing(self) -> str:
        """List the columns, for an error."""
        return f"its columns are {', '.join(self.columns)[:600]}"


def distinct(names: Iterable[str]) -> list[str]:
    """Mark repeats of a name, so that neither column hides the other.

    >>> distinct(["text", "date", "text"])
    ['text', 'date', 'text*']
    """
    seen: Counter[str] = Counter()
    marked = []
    for name in names:
        marked.append(name + "*" * seen[name])
        seen[name] += 1
    return marked
