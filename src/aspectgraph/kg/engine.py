"""Configures and opens ArcadeDB, the embedded store's engine, and converts its results to plain Python values."""

import os
import re
import threading
from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import date
from pathlib import Path
from typing import Any

import arcadedb

from aspectgraph.kg.store import Parameters

LANGUAGE = "opencypher"

_OPTIONS_VARIABLE = "ARCADEDB_NATIVE_ISOLATE_ARGS"
_OPTIONS = [
    "-Xmn128m",  # A larger young generation is no faster, and adds its size to the process's memory.
    "-Darcadedb.maxPageRAM=32",  # Megabytes. The operating system's file cache holds the rest.
    "-Darcadedb.queryMaxHeapElementsAllowedPerOp=-1",  # The heap size is the limit.
    "-Darcadedb.txWalFlush=2",  # Each commit calls fsync, so it survives a power failure.
    "-Darcadedb.opencypher.loadCsv.allowFileUrls=false",
    "-Darcadedb.opencypher.loadCsv.allowRemoteUrls=false",
    # These two disable the log. Failures arrive as exceptions.
    f"-Djava.util.logging.config.file={os.devnull}",
    "-Darcadedb.installCustomFormatter=false",
]
# The engine reads the variable once, when the first database is opened. The user's options come last, and so win.
os.environ[_OPTIONS_VARIABLE] = " ".join([*_OPTIONS, *os.environ.get(_OPTIONS_VARIABLE, "").split()])

_SCALAR_TYPES = {str, int, float, bool, type(None)}
_RECORD_METADATA = ("@rid", "@type")
_RECORD_ID = re.compile(r"#\d+:\d+")
_PATH_TEXT = re.compile(r"\(#\d+:\d+\)(?:<?-\[#\d+:\d+\]->?\(#\d+:\d+\))*")
_PATH_BINDING = re.compile(r"(?:\bMATCH|[,\[])\s*\w+\s*=", re.IGNORECASE)

_registry_lock = threading.Lock()
_read_only_databases: dict[Path, Any] = {}
_reader_counts = Counter[Path]()


@contextmanager
def open_read_only(directory: Path) -> Iterator[Any]:
    """Open a database for queries. Threads share one instance, since the engine allows one per process."""
    with _registry_lock:
        if not _reader_counts[directory]:
            _read_only_databases[directory] = arcadedb.DatabaseFactory(str(directory)).open(read_only=True)
        _reader_counts[directory] += 1
    try:
        yield _read_only_databases[directory]
    finally:
        with _registry_lock:
            _reader_counts[directory] -= 1
            if not _reader_counts[directory]:
                _read_only_databases.pop(directory).close()


def run_query(database: Any, query: str, parameters: Parameters) -> Iterator[dict[str, Any]]:
    """Yield rows in which nodes and relationships are their properties, paths are lists, and dates are ISO text."""
    binds_path = bool(_PATH_BINDING.search(query))
    with database.query(LANGUAGE, query, parameters) as result:
        for row in result.iter_dicts():
            yield _to_python(_expand_paths(database, row) if binds_path else row)


def _to_python(value: Any) -> Any:
    if isinstance(value, dict):
        return {
            name: item if type(item) in _SCALAR_TYPES else _to_python(item)
            for name, item in value.items()
            if name not in _RECORD_METADATA
        }
    if isinstance(value, list | set):
        return [item if type(item) in _SCALAR_TYPES else _to_python(item) for item in value]
    return value.isoformat() if isinstance(value, date) else str(value)


def _expand_paths(database: Any, value: Any) -> Any:
    """Replace each path, which the engine returns as text such as `(#9:0)-[#37:0]->(#13:0)`, with its records."""
    if isinstance(value, dict):
        return {name: _expand_paths(database, item) for name, item in value.items()}
    if isinstance(value, list):
        return [_expand_paths(database, item) for item in value]
    if isinstance(value, str) and _PATH_TEXT.fullmatch(value):
        return [database.lookup_by_rid(record_id).to_dict() for record_id in _RECORD_ID.findall(value)]
    return value
