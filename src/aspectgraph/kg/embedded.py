"""The embedded store: an ArcadeDB database in a folder."""

import json
import os
import shutil
import threading
from collections.abc import Iterable, Iterator, Sequence
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import Any

import arcadedb
import portalocker

from aspectgraph.errors import AspectGraphError, QueryError, StoreError
from aspectgraph.kg import about
from aspectgraph.kg.engine import LANGUAGE, open_read_only, run_query
from aspectgraph.kg.integrity import MANIFEST_FILE, DatabaseFiles, find_damaged_records
from aspectgraph.kg.store import READ_ONLY, WAIT_SECONDS, Mode, Parameters, Statement, in_use, statements

_MARKER, _LOCK, _DATABASE, _DRAFT = "aspectgraph.json", "aspectgraph.lock", "arcadedb", "aspectgraph.draft"
_SPARE_BYTES = 12 << 20
_LOCK_POLL_SECONDS = 0.05
_MAX_LISTED_PROBLEMS = 3


class EmbeddedStore:
    """Any number of sessions may read, or one may write. The database is open only during a session."""

    def __init__(self, folder: Path) -> None:
        self.name = str(folder)
        self._folder = folder.expanduser().resolve()
        self._directory = self._folder / _DATABASE
        self._files = DatabaseFiles(self._directory)
        self._thread = threading.local()

    @contextmanager
    def session(self, mode: Mode = "read") -> Iterator[None]:
        if hasattr(self._thread, "database"):
            yield
            return
        with ExitStack() as stack:
            with self._failures(StoreError, f"{self.name} cannot be opened"):
                self._check_folder(create=mode == "create")
                self._thread.database = stack.enter_context(
                    self._open_reader() if mode == "read" else self._open_writer()
                )
            stack.callback(delattr, self._thread, "database")
            yield

    def read(self, query: str, parameters: Parameters) -> list[dict[str, Any]]:
        return list(self.stream(query, parameters))

    def stream(self, query: str, parameters: Parameters) -> Iterator[dict[str, Any]]:
        with self._failures(QueryError, "The query failed"):
            yield from run_query(self._thread.database, query, parameters)

    def write(self, statements: Sequence[Statement]) -> None:
        self._check_space()
        database = self._thread.database
        with self._failures(StoreError, f"{self.name} cannot be written"), database.transaction():
            for query, parameters in statements:
                database.command(LANGUAGE, query, parameters).close()

    def verify_storage(self) -> None:
        with self.session(), self._failures(StoreError, f"{self.name} cannot be read"):
            self._raise_if_damaged(self._files.find_damaged_files(hash_all=True))
        if self._is_writable():
            with self.session("write"), self._failures(StoreError, f"{self.name} is damaged"):
                self._raise_if_damaged(find_damaged_records(self._thread.database))

    def close(self) -> None:
        """Nothing is kept between sessions."""

    @contextmanager
    def _open_reader(self) -> Iterator[Any]:
        while True:
            with self._lock(portalocker.LockFlags.SHARED):
                if not self._files.needs_recovery():
                    self._verify_files()
                    with open_read_only(self._directory) as database:
                        yield database
                    return
            with self._open_writer():  # Opening replays the write-ahead log of the killed writer.
                pass
            if self._files.needs_recovery():
                raise StoreError(
                    f"{self.name} could not be recovered after an interruption. Check that its disk has space."
                )

    def _verify_files(self) -> None:
        self._raise_if_damaged(self._files.find_damaged_files())
        if not (self._files.has_current_manifest() or self._files.needs_recovery()):
            with open_read_only(self._directory) as database:
                self._raise_if_damaged(self._files.find_incomplete_buckets(database))
            self._files.save_manifest()

    @contextmanager
    def _open_writer(self) -> Iterator[Any]:
        if not self._is_writable():
            cause = "was interrupted while it was written, and " * self._files.needs_recovery()
            raise StoreError(f"{self.name} {cause}is read-only. Make it writable, or use a writable copy of it.")
        with self._lock(portalocker.LockFlags.EXCLUSIVE):
            if not self._directory.exists():
                self._create()
            self._verify_files()
            self._files.invalidate_manifest()
            database = arcadedb.open_database(str(self._directory))
            try:
                yield database
            finally:
                with self._failures(StoreError, f"{self.name} cannot be written"):
                    database.close()
                    for path in self._directory.glob("*.json"):  # The engine lets only their owner read them.
                        shutil.copymode(self._folder / _MARKER, path)
                    self._files.save_manifest()

    @contextmanager
    def _lock(self, flags: portalocker.LockFlags) -> Iterator[None]:
        """Lock the lock file. A read-only copy may lack it, and needs no lock, since it has no writer."""
        path, is_writable = self._folder / _LOCK, self._is_writable()
        with ExitStack() as stack:
            if is_writable or path.exists():
                flags |= portalocker.LockFlags.NON_BLOCKING
                file_mode: Any = "a+" if is_writable else "r"
                stack.enter_context(portalocker.Lock(path, file_mode, WAIT_SECONDS, _LOCK_POLL_SECONDS, flags=flags))
            yield

    def _is_writable(self) -> bool:
        paths = self._folder, self._folder / _LOCK, self._directory, self._directory / "schema.json"
        return all(os.access(path, os.W_OK) for path in paths if path.exists())

    def _raise_if_damaged(self, problems: Iterable[str]) -> None:
        if listed := list(problems):
            remainder = f" (and {len(listed) - _MAX_LISTED_PROBLEMS} more)" * (len(listed) > _MAX_LISTED_PROBLEMS)
            raise StoreError(
                f"{self.name} is damaged: {'; '.join(listed[:_MAX_LISTED_PROBLEMS])}{remainder}. "
                "Restore it from a backup, or analyze the reviews into a new --db."
            )

    def _check_folder(self, create: bool) -> None:
        """Refuse a folder that is not a graph of ours, and leave it untouched."""
        marker = self._folder / _MARKER
        if marker.is_file() and self._directory.exists():
            about.check_format(self.name, json.loads(marker.read_text(encoding="utf-8")).get("format"))
        elif self._folder.exists() and (self._folder.is_file() or not all(map(_is_ours, self._folder.iterdir()))):
            raise StoreError(f"{self.name} holds something other than a graph. Give --db a new or empty folder.")
        elif create:
            self._folder.mkdir(parents=True, exist_ok=True)
        else:
            raise StoreError(f"There is no graph at {self.name}. Make one with `aspectgraph analyze`, or check --db.")

    def _check_space(self) -> None:
        """Stop short of a full disk: the database needs some room even to open."""
        if shutil.disk_usage(self._folder).free < _SPARE_BYTES:
            raise StoreError(
                f"The disk that holds {self.name} is full. Free some space; the same command then goes on."
            )

    def _create(self) -> None:
        """Build the database aside and move it in whole, so that a graph never lacks its schema."""
        self._check_space()
        draft = self._folder / _DRAFT
        shutil.rmtree(draft, ignore_errors=True)
        with arcadedb.create_database(str(draft)) as database:
            for statement, _ in statements("schema"):
                database.command(LANGUAGE, statement)
            with database.transaction():
                database.command(LANGUAGE, about.CREATE)
        with (self._folder / _MARKER).open("w", encoding="utf-8") as marker:
            print(json.dumps({"format": about.FORMAT}), file=marker, flush=True)
            os.fsync(marker.fileno())
        draft.rename(self._directory)

    @contextmanager
    def _failures(self, kind: type[AspectGraphError], what: str) -> Iterator[None]:
        try:
            yield
        except portalocker.AlreadyLocked:
            raise in_use(self.name) from None
        except (arcadedb.ArcadeDBError, portalocker.LockException, OSError, json.JSONDecodeError) as error:
            message = str(error)
            if "QueryNotIdempotentException" in message or "DatabaseIsReadOnlyException" in message:
                raise QueryError(READ_ONLY) from None
            io_causes = [text for name, text in getattr(error, "java_chain", ()) if name.endswith("IOException")]
            reason = io_causes[-1] if io_causes else message.partition("Exception: ")[2] or message
            if "OutOfMemoryError" in message:
                reason = "the database ran out of memory."
            raise kind(f"{what}: {reason}") from error


def _is_ours(path: Path) -> bool:
    return path.name in (_MARKER, _LOCK, _DRAFT, MANIFEST_FILE)
