"""Selects the extractor of an `analyze` run: the graph's own, unless another is requested."""

import json
import os
from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple

from aspectgraph.errors import ExtractionError, InputError
from aspectgraph.extract import NAMED, ExtractOptions, Extractor, load_extractor
from aspectgraph.kg.rows import reader_tag

if TYPE_CHECKING:
    from aspectgraph.topics.taxonomy import Theme

_DEFAULT = "neural"
_TO_SWITCH = "or replace all its opinions with --extractor neural --reextract (extractor=, reextract=True in Python)"


class Selection(NamedTuple):
    """An extractor, and how the graph records it. `extractor` is None if it is unavailable to this run."""

    extractor: Extractor | None
    argument: str | os.PathLike[str]  # A name or a directory, as `load_extractor` takes it.
    name: str
    reader: str
    settings: str | None  # JSON of what it takes to load the extractor again.
    remedy: str = ""  # What the user can do about reviews that this run cannot extract.


def select_extractor(
    requested: str | os.PathLike[str] | None,
    options: ExtractOptions,
    reextract: bool,
    graph: Mapping[str, Any],
    graph_name: str,
    get_keywords: Callable[[], Sequence[Theme] | None],
) -> Selection:
    """Load the `requested` extractor, or else that of the graph, whose properties are `graph`."""
    stored_name: str = graph.get("extractor") or _DEFAULT
    kind, _, detail = stored_name.partition(":")
    settings = json.loads(graph.get("extractor_settings") or "{}")

    def load(argument: str | os.PathLike[str]) -> Selection:
        own_options = options.copy()
        if argument == stored_name or argument == kind == "llm":
            own_options["model"] = options.get("model") or detail or settings.get("model")
        extractor = load_extractor(argument, get_keywords() if argument == "keywords" else None, **own_options)
        directory = None if argument in NAMED else str(Path(argument).expanduser().resolve())
        recorded = {
            name: value for name, value in (("directory", directory), ("model", own_options.get("model"))) if value
        }
        reader = reader_tag(extractor.name, extractor.version)
        return Selection(extractor, argument, extractor.name, reader, json.dumps(recorded) if recorded else None)

    def keep_stored(remedy: str) -> Selection:
        stored_settings = graph.get("extractor_settings")
        return Selection(None, kind, stored_name, graph["reader"], stored_settings, f"{remedy}, {_TO_SWITCH}.")

    if requested is not None:
        selection = load(requested)
        if kind in ("given", "llm") and selection.name not in (stored_name, "given") and not reextract:
            raise InputError(
                f"The opinions in {graph_name} come from the extractor {stored_name!r}, and {selection.name!r} would "
                "replace them. Add --reextract (reextract=True in Python) to do that, or use another --db."
            )
        return selection
    if reextract and stored_name != _DEFAULT and not graph.get("switching"):
        raise InputError(
            f"The opinions in {graph_name} come from the extractor {stored_name!r}. With --reextract, name the one "
            "that replaces them: --extractor NAME (extractor= in Python)."
        )
    if kind == "given":
        remedy = f"Give them an opinions column (`aspectgraph extract` writes one), {_TO_SWITCH}."
        return load(kind)._replace(remedy=remedy)
    if kind == "llm":
        return keep_stored(f"Send them to that model with --extractor llm --model {detail}")
    if not detail:
        return load(kind)
    # At its recorded path, the model may have been trained again. Elsewhere, it must have the same weights.
    for directory in filter(None, (settings.get("directory"), Path(detail), Path(graph_name).parent / detail)):
        with suppress(ExtractionError):
            selection = load(Path(directory))
            if selection.reader == graph["reader"] or (
                directory == settings.get("directory") and selection.name == stored_name
            ):
                return selection
    return keep_stored(
        f"That model is not at {settings.get('directory') or detail}. Name it with --extractor DIRECTORY"
    )
