"""Turns reviews into a knowledge graph of opinions, and ranks products and brands on it."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from aspectgraph.errors import (
    AspectGraphError,
    ExtractionError,
    IncompleteGraphWarning,
    InputError,
    QueryError,
    StoreError,
)

if TYPE_CHECKING:
    from aspectgraph import evaluate, train
    from aspectgraph.graph import Graph, open_graph
    from aspectgraph.pipeline import analyze, copy, extract_opinions, extract_reviews, read_reviews

__all__ = [
    "AspectGraphError",
    "ExtractionError",
    "Graph",
    "IncompleteGraphWarning",
    "InputError",
    "QueryError",
    "StoreError",
    "analyze",
    "copy",
    "evaluate",
    "extract_opinions",
    "extract_reviews",
    "open_graph",
    "read_reviews",
    "train",
]


def __getattr__(name: str) -> Any:
    """Import each function on first use, so that `import aspectgraph` and `--help` stay instant."""
    if name in ("evaluate", "train"):
        return import_module(f".{name}", __name__)
    if name not in __all__:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(import_module(".graph" if name in ("Graph", "open_graph") else ".pipeline", __name__), name)


def __dir__() -> list[str]:
    return __all__
