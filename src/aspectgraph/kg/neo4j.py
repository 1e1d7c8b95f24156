"""The Neo4j store, through the official driver."""

import threading
import weakref
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, contextmanager, suppress
from typing import Any
from urllib.parse import urlsplit

import neo4j
from neo4j.exceptions import AuthError, DriverError, IncompleteCommit, Neo4jError, ServiceUnavailable, SessionExpired
from neo4j.graph import Entity, Path
from neo4j.time import Date, DateTime, Duration, Time

from aspectgraph.errors import AspectGraphError, QueryError, StoreError
from aspectgraph.kg import about
from aspectgraph.kg.store import READ_ONLY, WAIT_SECONDS, Mode, Parameters, Statement, in_use, statements
from aspectgraph.settings import settings

_SCHEMES = {f"{kind}{security}" for kind in ("neo4j", "bolt") for security in ("", "+s", "+ssc")}
_CONNECT_SECONDS, _RETRY_SECONDS = 10, 90
_LOCK = "MERGE (:AspectGraph {id: 0})"  # Never committed. Its lock lasts as long as the transaction or the process.
_PLAIN = {str, int, float, bool, type(None)}


class _ThreadState(threading.local):
    is_writing = False
    lock_session: neo4j.Session | None = None
    lock_transaction: neo4j.Transaction | None = None


class Neo4jStore:
    """Any number of processes may read, and one may write. A lost connection is retried."""

    def __init__(self, address: str) -> None:
        if "@" in address:
            raise StoreError("Keep the user and password out of --db: set NEO4J_USERNAME and NEO4J_PASSWORD.")
        if address.partition("://")[0].lower() not in _SCHEMES or "?" in address:
            raise StoreError("--db takes a folder, or an address such as neo4j://localhost:7687.")
        self.name = address
        found = settings()
        self._user, password = found.get("NEO4J_USERNAME") or "neo4j", found.get("NEO4J_PASSWORD")
        try:
            parts = urlsplit(address)
            self._database = parts.path.strip("/") or found.get("NEO4J_DATABASE") or None
            self._driver = neo4j.GraphDatabase.driver(
                f"{parts.scheme}://{parts.netloc}",
                auth=(self._user, password) if password else None,
                connection_timeout=_CONNECT_SECONDS,
                max_transaction_retry_time=_RETRY_SECONDS,
                notifications_min_severity="OFF",
                telemetry_disabled=True,
            )
        except ValueError, DriverError:
            raise StoreError("--db is not a valid address. Write it as neo4j://localhost:7687.") from None
        self._close = weakref.finalize(self, self._driver.close)
        self._bookmarks = neo4j.GraphDatabase.bookmark_manager()  # On a cluster, reads wait for our writes.
        self._checked = False
        self._thread = _ThreadState()

    @contextmanager
    def session(self, mode: Mode = "read") -> Iterator[None]:
        if not self._close.alive:
            raise StoreError(f"The connection to {self.name} was closed. Open the graph again.")
        with ExitStack() as stack:
            if not self._thread.is_writing:
                with self._failures(StoreError, f"{self.name} cannot be opened"):
                    if mode != "read" or not self._checked:
                        self._check(create=mode == "create")
                    if mode != "read":
                        stack.callback(self._release_lock)
                        self._acquire_lock()
                        self._thread.is_writing = True
                        stack.callback(setattr, self._thread, "is_writing", False)
            yield

    def read(self, query: str, parameters: Parameters) -> list[dict[str, Any]]:
        with self._failures(QueryError, "The query failed"), self._connect() as session:
            return session.execute_read(lambda transaction: list(_rows(transaction.run(query, dict(parameters)))))

    def stream(self, query: str, parameters: Parameters) -> Iterator[dict[str, Any]]:
        with self._failures(QueryError, "The query failed"), self._connect(neo4j.READ_ACCESS) as session:
            yield from _rows(session.run(query, dict(parameters)))

    def write(self, statements: Sequence[Statement]) -> None:
        def work(transaction: neo4j.ManagedTransaction) -> None:
            if self._thread.is_writing:
                self._renew_lock()
            for query, parameters in statements:
                transaction.run(query, dict(parameters)).consume()

        with self._failures(StoreError, f"{self.name} cannot be written"), self._connect() as session:
            try:
                session.execute_write(work)
            except IncompleteCommit:  # The driver cannot know that our writes do no harm when run twice.
                session.execute_write(work)

    def verify_storage(self) -> None:
        """Do nothing: the server's files are not reachable through the driver."""

    def close(self) -> None:
        self._close()

    def _connect(self, access: str = neo4j.WRITE_ACCESS) -> neo4j.Session:
        return self._driver.session(
            database=self._database, default_access_mode=access, bookmark_manager=self._bookmarks, fetch_size=10_000
        )

    def _check(self, create: bool) -> None:
        """Refuse a database in which our labels mean something else, and leave it untouched."""
        for label in about.LABELS:  # Streams are not retried, so a server that is down is reported at once.
            if list(self.stream(f"MATCH (n:{label}) WHERE n.aspectgraph IS NULL RETURN 1 AS other LIMIT 1", {})):
                raise StoreError(
                    f"{self.name} has {label} nodes that aspectgraph did not make. Use another database "
                    "(NEO4J_DATABASE) or server, or give those nodes another label."
                )
        if found := self.read("MATCH (g:AspectGraph) RETURN g.format AS format", {}):
            about.check_format(self.name, found[0]["format"])
        elif create:
            self.write(statements("schema"))
            self.write([(about.CREATE, {})])
        else:
            raise StoreError(f"There is no graph at {self.name}. Make one with `aspectgraph analyze` or `copy`.")
        self._checked = True

    def _acquire_lock(self) -> None:
        """Take the write lock, which is an open transaction, or raise StoreError if another run holds it."""
        self._release_lock()
        session = self._thread.lock_session = self._connect()
        session.run(f"EXPLAIN {_LOCK}").consume()  # On a server that has just started, planning outlasts the timeout.
        try:
            with session.begin_transaction(timeout=WAIT_SECONDS) as probe:
                probe.run(_LOCK).consume()
                probe.rollback()
        except Neo4jError as error:
            if "TimedOut" in str(error.code) or "Lock" in str(error.code):
                raise in_use(self.name) from None
            raise
        transaction = session.begin_transaction(timeout=0)
        transaction.run(_LOCK).consume()
        self._thread.lock_transaction = transaction

    def _renew_lock(self) -> None:
        """Take the write lock again if a restart of the server, or a lost connection, has released it."""
        if self._thread.lock_transaction is not None:
            with suppress(DriverError, Neo4jError, OSError):
                self._thread.lock_transaction.run("RETURN 1").consume()
                return
        self._acquire_lock()

    def _release_lock(self) -> None:
        session, self._thread.lock_session, self._thread.lock_transaction = self._thread.lock_session, None, None
        if session is not None:
            with suppress(DriverError, Neo4jError, OSError):  # The server may have restarted since.
                session.close()

    @contextmanager
    def _failures(self, kind: type[AspectGraphError], what: str) -> Iterator[None]:
        try:
            yield
        except AuthError:
            raise StoreError(
                f"{self.name} refused the login of {self._user!r}. Set NEO4J_USERNAME and NEO4J_PASSWORD, "
                "in the environment or in .env."
            ) from None
        except ServiceUnavailable, SessionExpired, OSError:
            raise StoreError(
                f"Neo4j cannot be reached at {self.name}. Check that it is running. Nothing that was stored is lost, "
                "and the same command finishes the job."
            ) from None
        except Neo4jError as error:
            if "AccessMode" in str(error.code):
                raise QueryError(READ_ONLY) from None
            raise kind(f"{what}: {str(error.message).splitlines()[0]}") from None
        except DriverError as error:
            raise kind(f"{what}: {error}") from None


def _rows(result: neo4j.Result) -> Iterator[dict[str, Any]]:
    names = result.keys()
    return (dict(zip(names, _to_python(list(record)), strict=True)) for record in result)


def _to_python(value: Any) -> Any:
    """Turn nodes and relationships into their properties, a path into a list of them, and dates into text."""
    if isinstance(value, list):
        return [item if type(item) in _PLAIN else _to_python(item) for item in value]
    if isinstance(value, dict | Entity):
        return dict(zip(value.keys(), _to_python(list(value.values())), strict=True))
    if isinstance(value, Path):
        steps = zip(value.relationships, value.nodes[1:], strict=True)
        return _to_python([value.start_node, *(part for step in steps for part in step)])
    return value.iso_format() if isinstance(value, Date | DateTime | Time | Duration) else str(value)
