"""A list and a dictionary that spill to disk, so that memory stays flat however large the input.

Each is one of SQLite's private temporary databases, whose file is gone even if the process is killed.
"""

import pickle
import sqlite3
import weakref
from collections.abc import Iterable, Iterator
from itertools import islice
from typing import Any

from aspectgraph.errors import InputError


class TemporaryDatabase:
    """A database with one `table`, given as its name and column definitions."""

    def __init__(self, table: str) -> None:
        self._database = sqlite3.connect("", check_same_thread=False)
        self._database.executescript(f"PRAGMA journal_mode = OFF; CREATE TABLE {table}")
        weakref.finalize(self, self._database.close)

    def execute(self, statement: str, *values: Any) -> sqlite3.Cursor:
        """Run an SQL statement with the parameters `values`."""
        try:
            return self._database.execute(statement, values)
        except sqlite3.OperationalError as error:
            raise InputError(
                f"A temporary file cannot be written: {error}. Free some space, or set TMPDIR to a larger disk."
            ) from None


class Spool[T](TemporaryDatabase):
    """A list that only grows.

    >>> spool = Spool("ab")
    >>> list(spool), spool[1], len(spool)
    (['a', 'b'], 'b', 2)
    >>> [letter for letter in Spool("cd")]
    ['c', 'd']
    """

    def __init__(self, items: Iterable[T] = ()) -> None:
        super().__init__("items (item)")
        self._length = 0
        for item in items:
            self.append(item)

    def append(self, item: T) -> None:
        self.execute("INSERT INTO items VALUES (?)", pickle.dumps(item))
        self._length += 1

    def __len__(self) -> int:
        return self._length

    def __iter__(self) -> Iterator[T]:
        return self.iter_range(0, self._length)

    def iter_range(self, start: int, stop: int) -> Iterator[T]:
        """Yield the items from index `start` up to `stop`."""
        query = "SELECT item FROM items WHERE rowid > ? AND rowid <= ? ORDER BY rowid"
        for (item,) in self.execute(query, start, stop):  # A generator keeps the spool open.
            yield pickle.loads(item)

    def __getitem__(self, position: int) -> T:
        item: T = pickle.loads(self.execute("SELECT item FROM items WHERE rowid = ?", position + 1).fetchone()[0])
        return item


class Ledger(TemporaryDatabase):
    """Whole numbers under text keys."""

    def __init__(self) -> None:
        super().__init__("entries (key TEXT PRIMARY KEY, value) WITHOUT ROWID")

    def get(self, key: str) -> int | None:
        row = self.execute("SELECT value FROM entries WHERE key = ?", key).fetchone()
        return int(row[0]) if row else None

    def __setitem__(self, key: str, value: int) -> None:
        self.execute("REPLACE INTO entries VALUES (?, ?)", key, value)


def batches[T](items: Iterable[T], size: int) -> Iterator[list[T]]:
    """Cut a stream into lists of `size`."""
    remaining = iter(items)
    while batch := list(islice(remaining, size)):
        yield batch
