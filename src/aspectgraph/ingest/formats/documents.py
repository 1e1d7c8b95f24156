"""JSON Lines, and JSON documents of any size."""

import json
import re
from collections.abc import Iterator
from typing import IO, Any

from aspectgraph.errors import InputError
from aspectgraph.ingest import limits
from aspectgraph.ingest.formats import streams
from aspectgraph.ingest.formats.nesting import add_document, add_records, unspooled
from aspectgraph.ingest.names import Wanted
from aspectgraph.ingest.table import Table
from aspectgraph.spool import Spool

_DECODER = json.JSONDecoder(strict=False)
_SPACE = re.compile(r"\s*")


def read_json(name: str, text: IO[str], head: str, wanted: Wanted) -> Table:
    """Read JSON Lines, or else one document or several in a row."""
    if _is_json_lines(name, head):
        table = Table(name)
        add_records(table, _lines(table, text), wanted)
    else:
        table = Table(name, "record")
        try:
            add_document(table, _Reader(name, text).document(), wanted)
        except RecursionError:
            raise limits.too_deep(name) from None
    return table


def _is_json_lines(name: str, head: str) -> bool:
    """A document that spans lines starts with an open bracket, and has commas between whole objects."""
    first, *rest = (line.strip() for line in head.strip().split("\n", 20))
    if first in ("{", "[") or first.startswith("[{"):
        return False
    whole = any(line.startswith("{") and line.endswith("}") for line in (first, *rest))
    in_a_list = first.endswith("[") or any(line.startswith("]") for line in rest)
    return bool(re.search(r"\.(?:jsonl|ndjson)(?:\.gz)?$", name.lower()) or (rest and whole and not in_a_list))


def _lines(table: Table, text: IO[str]) -> Iterator[tuple[int, Any]]:
    for number, line in streams.lines(table.name, text):
        if line.strip():
            try:
                record = _DECODER.decode(line)
            except RecursionError:
                raise limits.too_deep(table.at(number)) from None
            except ValueError:
                record = None
            if line.count("{") + line.count("[") > limits.NESTING and _is_too_deep(record, 0):
                raise limits.too_deep(table.at(number))
            if isinstance(record, dict):
                yield number, record
            else:
                table.skip(number, "not a JSON object")


def _is_too_deep(value: Any, depth: int) -> bool:
    level = [value]
    for _ in range(depth, limits.NESTING):
        nests = (item.values() if isinstance(item, dict) else item for item in level if isinstance(item, dict | list))
        if not (level := [item for nest in nests for item in nest if isinstance(item, dict | list)]):
            return False
    return True


class _Reader:
    """Reads a document's outermost lists an item at a time, into spools.

    The streaming parsers on offer refuse the NaN that Python writes for a missing value.
    """

    def __init__(self, name: str, text: IO[str]) -> None:
        self._name, self._text = name, text
        self._buffer, self._at, self._lines_before = "", 0, 0

    def document(self) -> Any:
        """Return the document or, for several in a row, a spool of them."""
        first = self._value(0)
        if not self._peek():
            return first
        several = Spool[Any]([unspooled(first)])
        while self._peek():
            several.append(self._whole(0))
        return several

    def _value(self, depth: int) -> Any:
        if depth > limits.NESTING:
            raise limits.too_deep(self._name)
        if self._peek() == "[":
            return Spool(self._whole(depth + 1) for _ in self._items("]"))
        if self._peek() == "{":
            return {self._key(): self._value(depth + 1) for _ in self._items("}")}
        return self._whole(depth)

    def _items(self, closing: str) -> Iterator[None]:
        self._at += 1
        while self._peek() != closing:
            yield
            if self._peek() != closing:
                self._expect(",")
        self._at += 1

    def _key(self) -> str:
        key = self._whole(0)
        self._expect(":")
        return str(key)

    def _expect(self, mark: str) -> None:
        if self._peek() != mark:
            raise self._broken(f"Expecting {mark!r}", self._at)
        self._at += 1

    def _whole(self, depth: int) -> Any:
        self._peek()
        while True:
            try:
                value, end = _DECODER.raw_decode(self._buffer, self._at)
            except ValueError as error:
                message, position = getattr(error, "msg", str(error)), getattr(error, "pos", self._at)
                cut_off = message.startswith("Unterminated") or position > len(self._buffer) - 16
                if not (cut_off and self._fill()):
                    raise self._broken(message, position) from None
            else:
                if end < len(self._buffer) - 2 or not self._fill():  # A number may go on in the next piece.
                    break
        if _is_too_deep(value, depth):
            raise limits.too_deep(self._name)
        self._at = end
        return value

    def _peek(self) -> str:
        while True:
            self._at = _SPACE.match(self._buffer, self._at).end()  # type: ignore[union-attr]
            if self._at < len(self._buffer) or not self._fill():
                return self._buffer[self._at : self._at + 1]

    def _fill(self) -> bool:
        """Drop what is read, and read on. Return whether there was more."""
        unread = len(self._buffer) - self._at
        if unread >= limits.LINE_CHARACTERS:
            raise limits.too_long(self._name)
        if more := self._text.read(max(1 << 20, min(unread, limits.LINE_CHARACTERS - unread))):
            self._lines_before += self._buffer.count("\n", 0, self._at)
            self._buffer, self._at = self._buffer[self._at :] + more, 0
        return bool(more)

    def _broken(self, message: str, position: int) -> InputError:
        line = self._lines_before + self._buffer.count("\n", 0, position) + 1
        return InputError(f"{self._name}, line {line}: the JSON is broken or cut off. {message.removesuffix(' at')}.")
