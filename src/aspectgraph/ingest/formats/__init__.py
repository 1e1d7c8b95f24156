"""Reads any source as tables. The content decides the format; a file's ending only settles doubt."""

import os
import re
from pathlib import Path
from typing import IO, TYPE_CHECKING

from aspectgraph.errors import InputError
from aspectgraph.ingest.formats import delimited, documents, frames, streams, workbooks
from aspectgraph.ingest.names import Wanted
from aspectgraph.ingest.table import Table

if TYPE_CHECKING:
    import pandas as pd

type Source = str | os.PathLike[str] | pd.DataFrame

_HEAD_CHARACTERS = 1_000_000
_JSON = re.compile(r'\s*(?:\{\s*["}]|\[\s*(?:[{\]]|"(?:[^"\\]|\\.)*"\s*[,\]]))')
_CONTROL = re.compile(r"[\x00-\x08\x0e-\x1a]")


def file_name(source: Source) -> str | None:
    """Name the file that reviews come from, as the graph records it."""
    if not isinstance(source, str | os.PathLike):
        return None
    return streams.STDIN if source == streams.STDIN else str(Path(source).expanduser().resolve())


def read_tables(source: Source, wanted: Wanted) -> list[Table]:
    """Return a source's table, or one for each sheet of a workbook."""
    if not isinstance(source, str | os.PathLike):
        return [frames.read_frame(source, wanted)]
    name = "standard input" if source == streams.STDIN else str(source)
    with streams.opening(name), streams.open_bytes(source) as stream:
        signature = streams.peek(stream, 4)
        if signature in workbooks.SIGNATURES:
            return workbooks.read_workbook(name, stream, wanted)
        if signature == frames.PARQUET_SIGNATURE:
            return [frames.read_parquet(name, stream, wanted)]
        return [_read_text(name, streams.decode(stream), wanted)]


def _read_text(name: str, text: IO[str], wanted: Wanted) -> Table:
    head, ending = streams.peek(text, _HEAD_CHARACTERS), Path(name.lower().removesuffix(".gz")).suffix
    if not head.strip():
        raise InputError(f"{name} is empty.")
    if head.startswith("%PDF") or len(_CONTROL.findall(head[:4000])) > 2 + len(head[:4000]) / 20:
        raise InputError(f"{name} is not text, a workbook or Parquet. Save it as one of those.")
    if ending in (".json", ".jsonl", ".ndjson") or _JSON.match(head):
        return documents.read_json(name, text, head, wanted)
    if ending in (".csv", ".tsv") or delimited.is_table(head, wanted):
        return delimited.read_delimited(name, text, head, wanted)
    return delimited.read_plain(name, text)
