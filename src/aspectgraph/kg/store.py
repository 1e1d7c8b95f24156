"""What the rest of the package needs from a graph database."""

import os
import re
from collections.abc import Iterator, Mapping, Sequence
from contextlib import AbstractContextManager
from functools import cache
from importlib.resources import files
from pathlib import Path
from textwrap import indent
from typing import Any, Literal, Protocol

from aspectgraph.errors import StoreError

DEFAULT_DB = "reviews.graph"
WAIT_SECONDS = 5  # For another run to let go of the graph.
READ_ONLY = "Queries are read-only, and this one would change the graph."

Mode = Literal["read", "write", "create"]
Parameters = Mapping[str, Any]
Statement = tuple[str, Parameters]


class Store(Protocol):
    """Runs Cypher. `read` and `write` are called inside a `session`."""

    name: str

    def session(self, mode: Mode = "read") -> AbstractContextManager[None]:
        """Hold the graph open. One session at a time may write, and "create" first makes a missing graph.

        A session may nest in another, unless it writes and the outer one only reads.
        """

    def verify_storage(self) -> None:
        """Read all stored data, and raise StoreError if any is damaged. It is called outside a session."""

    def close(self) -> None:
        """Release whatever is kept between sessions."""

    def read(self, query: str, parameters: Parameters) -> list[dict[str, Any]]:
        """Return a query's rows as plain Python values. A query that would write raises QueryError."""

    def stream(self, query: str, parameters: Parameters) -> Iterator[dict[str, Any]]:
        """Like `read`, for more rows than memory holds. Nothing may be written until the last has been taken."""

    def write(self, statements: Sequence[Statement]) -> None:
        """Run statements in one transaction: all of them, or none. Their parameters hold JSON values only.

        It is run again if its outcome is unknown, so a second run must change nothing.
        """


def open_store(db: str | os.PathLike[str]) -> Store:
    """Return the store for a `--db` value, without touching it yet."""
    if re.match(r"(?i)[a-z][a-z0-9+]+:/", str(db)):
        from aspectgraph.kg.neo4j import Neo4jStore

        return Neo4jStore(str(db))
    from aspectgraph.kg.embedded import EmbeddedStore

    return EmbeddedStore(Path(db))


def in_use(name: str) -> StoreError:
    """Say that another run holds the graph."""
    return StoreError(f"{name} is in use by another run. Try again when it has finished.")


@cache
def cypher(name: str) -> str:
    """Return the text of one of the package's `.cypher` files, with each `// @include NAME` line replaced."""
    text = files("aspectgraph").joinpath(f"{name}.cypher").read_text(encoding="utf-8")
    return re.sub(r"(?m)^( *)// @include (\S+)\n", lambda line: indent(cypher(line[2]), line[1]), text)


def statement(name: str, **parameters: object) -> Statement:
    """Return the only statement of a file in cypher/."""
    [only] = statements(name, **parameters)
    return only


def statements(name: str, **parameters: object) -> list[Statement]:
    """Return the statements of a file in cypher/, each with the parameters that it names."""
    texts = filter(str.strip, cypher(f"kg/cypher/{name}").split(";\n"))
    return [(text, {name: parameters[name] for name in re.findall(r"\$(\w+)", text)}) for text in texts]
