"""The errors that aspectgraph raises on purpose. The CLI prints them without a traceback."""

from collections.abc import Iterable
from importlib import import_module
from types import ModuleType


class AspectGraphError(Exception):
    """Base class. The message says where, what was found and what to do next."""


class InputError(AspectGraphError):
    """A file, table or argument cannot be used as given."""


class ExtractionError(AspectGraphError):
    """An extractor cannot be loaded or cannot read a review."""


class StoreError(AspectGraphError):
    """A graph cannot be opened or written."""


class QueryError(AspectGraphError):
    """A question cannot be answered as asked."""


class IncompleteGraphWarning(UserWarning):
    """A result comes from a graph in which a run is unfinished."""


def refuse_unknown(options: Iterable[str], known: type) -> None:
    """Refuse a keyword that a TypedDict of options lacks, as Python does for named parameters."""
    if unknown := {*options} - known.__annotations__.keys():
        raise TypeError(f"Unknown option {min(unknown)!r}; the options are {', '.join(known.__annotations__)}.")


def require(module: str, *, extra: str, needed_for: str) -> ModuleType:
    """Import an optional dependency, or say how to install it."""
    try:
        return import_module(module)
    except ModuleNotFoundError as error:
        install = f'pip install ".[{extra}]"'
        raise AspectGraphError(f"{needed_for} needs {error.name}. Install it: in a clone, run {install}.") from None
