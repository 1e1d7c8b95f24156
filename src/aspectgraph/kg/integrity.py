"""Detects damage to an embedded database's files. The engine itself reads a truncated file as a shorter table.

Each writer ends by saving a manifest with the size and SHA-256 checksum of every data file.
"""

import hashlib
import json
from collections.abc import Iterator
from contextlib import suppress
from functools import lru_cache
from pathlib import Path
from typing import Any

from aspectgraph.errors import InputError
from aspectgraph.output import replacing

MANIFEST_FILE = "aspectgraph.manifest"

_DATA_SUFFIXES = (".bucket", ".dict", "idx")

# Fields of the result of ArcadeDB's CHECK DATABASE that are zero or empty in an intact database.
_ERROR_FIELDS = (
    "totalErrors",
    "totalCorruptedRecords",
    "totalUndecodableRecords",
    "invalidLinks",
    "missingReferenceBack",
    "staleRecordCounters",
    "corruptedIndexes",
    "incompleteIndexes",
)


class DatabaseFiles:
    """The files in a database's `directory`, and their manifest beside it. The caller holds the graph's lock."""

    def __init__(self, directory: Path) -> None:
        self._directory, self._manifest_path = directory, directory.with_name(MANIFEST_FILE)

    def needs_recovery(self) -> bool:
        """Return whether a writer was killed, so that its write-ahead log must be replayed."""
        return (self._directory / "database.lck").exists()

    def has_current_manifest(self) -> bool:
        """Return whether the manifest describes the last commit. A graph of an earlier version has none."""
        return self._read_manifest()["transaction"] == self._read_transaction_id() and not self.needs_recovery()

    def find_damaged_files(self, hash_all: bool = False) -> Iterator[str]:
        """Describe each damaged file. Without `hash_all`, a file with its recorded modification time is not read."""
        paths, is_current = self._list_data_files(), self.has_current_manifest()
        for name, expected in self._read_manifest()["files"].items():
            if not (is_current or name.endswith(".bucket")):  # Compaction replaces indexes, but buckets only grow.
                continue
            if name not in paths:
                yield f"{name} is missing"
                continue
            status = paths[name].stat()
            if status.st_size < expected["size"]:
                yield f"{name} has {status.st_size:,} of its {expected['size']:,} bytes"
            elif is_current and (hash_all or status.st_mtime_ns != expected["mtime_ns"]):
                checksum = (
                    _compute_checksum(paths[name]) if hash_all else _get_checksum(paths[name], status.st_ctime_ns)
                )
                if checksum != expected["sha256"]:
                    yield f"{name} does not match its checksum"
        if not (is_current or self.needs_recovery()):
            yield from self._find_incomplete_files(paths)

    def find_incomplete_buckets(self, database: Any) -> Iterator[str]:
        """Describe each bucket with fewer records or pages than the engine counted at its last clean shutdown."""
        statistics = self._read_json("statistics.json")
        record_buckets = {bucket for one in self._read_types() for bucket in one["buckets"]}
        for name, path in self._list_data_files().items():
            bucket = name.partition(".")[0]
            expected_count, pages = (statistics.get(bucket, {}).get(key) for key in ("count", "pages"))
            if not expected_count:
                continue
            last_page = max((page["id"] for page in pages or ()), default=0)
            if path.stat().st_size <= last_page * _get_page_size(name):
                yield f"{name} lacks page {last_page}"
            elif bucket in record_buckets:  # The others hold adjacency lists, which SQL cannot scan.
                query = f"SELECT count(*) AS records FROM bucket:{bucket} WHERE @rid IS NOT NULL"
                if (actual_count := database.query("sql", query).first().get("records")) < expected_count:
                    yield f"{name} has {actual_count:,} of its {expected_count:,} records"

    def invalidate_manifest(self) -> None:
        """Mark the checksums as outdated before a write. The sizes remain lower bounds."""
        self._write_manifest(None, self._read_manifest()["files"])

    def save_manifest(self) -> None:
        """Record the files of a cleanly closed database. In a directory that cannot be written, do nothing."""
        if self.needs_recovery():
            return
        files = {
            name: {"size": path.stat().st_size, "mtime_ns": path.stat().st_mtime_ns, "sha256": _compute_checksum(path)}
            for name, path in self._list_data_files().items()
        }
        with suppress(InputError):
            self._write_manifest(self._read_transaction_id(), files)

    def _find_incomplete_files(self, paths: dict[str, Path]) -> Iterator[str]:
        """Describe each file of the schema that is missing, and each that does not hold whole pages."""
        types = self._read_types()
        components = {"dictionary", *(name for one in types for name in (*one["buckets"], *one["indexes"]))}
        vertex_buckets = [bucket for one in types if one["type"] == "v" for bucket in one["buckets"]]
        components |= {f"{bucket}_{direction}_edges" for bucket in vertex_buckets for direction in ("in", "out")}
        for component in sorted(components - {name.partition(".")[0] for name in paths}):
            yield f"the file of {component} is missing"
        for name, path in paths.items():
            size = path.stat().st_size
            if size % _get_page_size(name) or not (size or name.endswith(".bucket")):
                yield f"{name} is truncated to {size:,} bytes"

    def _list_data_files(self) -> dict[str, Path]:
        paths = sorted(self._directory.iterdir())
        return {path.name: path for path in paths if path.name.endswith(_DATA_SUFFIXES) and path.name[0] != "."}

    def _read_types(self) -> list[dict[str, Any]]:
        return list(self._read_json("schema.json").get("types", {}).values())

    def _read_json(self, name: str) -> dict[str, Any]:
        path = self._directory / name
        return dict(json.loads(path.read_bytes())) if path.exists() else {}

    def _read_transaction_id(self) -> str:
        path = self._directory / "last-tx-id.bin"
        return path.read_bytes().hex() if path.exists() else ""

    def _read_manifest(self) -> dict[str, Any]:
        try:
            return dict(json.loads(self._manifest_path.read_bytes()))
        except FileNotFoundError, ValueError:  # A power failure can leave it empty.
            return {"transaction": None, "files": {}}

    def _write_manifest(self, transaction_id: str | None, files: dict[str, Any]) -> None:
        with replacing(self._manifest_path) as temporary_path:
            temporary_path.write_text(json.dumps({"transaction": transaction_id, "files": files}), encoding="utf-8")


def find_damaged_records(database: Any) -> list[str]:
    """Run the engine's check of every record, link and index. It needs a database that is open for writing."""
    [result] = database.command("sql", "CHECK DATABASE").to_list()
    return [f"the database reports {field} = {result[field]}" for field in _ERROR_FIELDS if result[field]]


def _get_page_size(file_name: str) -> int:
    """A data file is named `component.id.page_size.version.kind`."""
    return int(file_name.split(".")[-3])


def _compute_checksum(path: Path) -> str:
    with path.open("rb") as stream:
        return hashlib.file_digest(stream, "sha256").hexdigest()


@lru_cache(1024)
def _get_checksum(path: Path, _change_time: int) -> str:
    """Read a file once per process: every modification time differs in a copied graph."""
    return _compute_checksum(path)
