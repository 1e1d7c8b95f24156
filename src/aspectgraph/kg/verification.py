"""Verifies that a graph is intact and complete."""

import contextlib
import warnings
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from aspectgraph.errors import IncompleteGraphWarning, StoreError
from aspectgraph.kg import about
from aspectgraph.kg.store import Store, statements

_INTERNAL_PATHS = str(Path(__file__).parent.parent), contextlib.__file__.removesuffix(".py")
_INCOMPLETE_FLAGS = ("loading", "updating", "stale", "switching")
_INCOMPLETE = "A run on {} was interrupted or is still in progress, so the graph may be incomplete."
_REMEDY = "If it was interrupted, run the same command again."


def is_incomplete(metadata: Mapping[str, Any]) -> bool:
    """Return whether the properties of the AspectGraph node show an unfinished run."""
    return any(metadata.get(flag) for flag in _INCOMPLETE_FLAGS)


def warn_if_incomplete(store: Store) -> None:
    """Issue IncompleteGraphWarning, attributed to the user's call, if a run is unfinished."""
    if is_incomplete(about.read(store)):
        message = f"{_INCOMPLETE.format(store.name)} {_REMEDY}"
        warnings.warn(message, IncompleteGraphWarning, skip_file_prefixes=_INTERNAL_PATHS)


def verify_graph(store: Store) -> None:
    """Raise StoreError if the stored data is damaged, a run is unfinished, or an invariant of the schema is broken."""
    store.verify_storage()
    with store.session():
        if is_incomplete(about.read(store)):
            raise StoreError(f"{_INCOMPLETE.format(store.name)} {_REMEDY}")
        rows = (row for statement in statements("invariants") for row in store.read(*statement))
        if problems := [f"{row['problem']}: {row['violations']:,}" for row in rows if row["violations"]]:
            raise StoreError(
                f"{store.name} is inconsistent ({'; '.join(problems)}). Something other than aspectgraph changed it. "
                "Restore it from a backup, or analyze the reviews into a new --db."
            )
