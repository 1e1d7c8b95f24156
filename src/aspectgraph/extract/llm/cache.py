"""Keeps a language model's good replies on disk, so that nothing is paid for twice."""

import hashlib
import json
import sqlite3
import weakref
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from threading import Lock

import platformdirs

from aspectgraph.errors import ExtractionError
from aspectgraph.settings import settings


class Cache:
    """Replies under a hash of their request. They quote reviews, so only the user may read the file."""

    def __init__(self) -> None:
        folder = Path(settings().get("ASPECTGRAPH_CACHE") or platformdirs.user_cache_dir("aspectgraph")).expanduser()
        self._path, self._lock = folder / "replies.sqlite", Lock()
        self._asking = weakref.WeakValueDictionary[str, Lock]()
        with self._guarded():
            folder.mkdir(parents=True, exist_ok=True)
            self._path.touch(0o600)
            self._database = sqlite3.connect(self._path, timeout=30, check_same_thread=False, isolation_level=None)
            self._database.execute("CREATE TABLE IF NOT EXISTS replies (key TEXT PRIMARY KEY, reply TEXT)")
        weakref.finalize(self, self._database.close)

    @contextmanager
    def entry(self, request: object) -> Iterator[str]:
        """Give a request's key. A second thread with the same request waits, and then finds the reply."""
        key = hashlib.sha256(json.dumps(request, sort_keys=True).encode()).hexdigest()
        with self._lock:
            turn = self._asking.setdefault(key, Lock())
        with turn:
            yield key

    def get(self, key: str) -> str | None:
        with self._guarded():
            row = self._database.execute("SELECT reply FROM replies WHERE key = ?", (key,)).fetchone()
        return str(json.loads(row[0])) if row else None

    def put(self, key: str, reply: str) -> None:
        with self._guarded():
            self._database.execute("REPLACE INTO replies VALUES (?, ?)", (key, json.dumps(reply)))

    @contextmanager
    def _guarded(self) -> Iterator[None]:
        try:
            with self._lock:
                yield
        except (OSError, sqlite3.Error) as error:
            raise ExtractionError(
                f"The cache {self._path} cannot be used: {error}. Delete it, or move it with ASPECTGRAPH_CACHE."
            ) from None
