"""Finds opinions in reviews. Importing this loads no model."""

import os
from collections.abc import Sequence
from importlib import import_module
from pathlib import Path
from typing import TYPE_CHECKING, Any, TypedDict, Unpack, cast

from aspectgraph.errors import ExtractionError
from aspectgraph.extract.protocol import Extractor
from aspectgraph.folders import read_config

if TYPE_CHECKING:
    from aspectgraph.topics.taxonomy import Theme

__all__ = ["NAMED", "ExtractOptions", "Extractor", "load_extractor", "take_options"]

# Each extractor's class, and the options that it takes.
NAMED = {
    "neural": ("neural.extractor:NeuralExtractor", ()),
    "llm": ("llm.extractor:LlmExtractor", ("model", "token_cap", "concurrency")),
    "rules": ("rules.extractor:RulesExtractor", ("model",)),
    "keywords": ("keywords:KeywordsExtractor", ("model", "themes")),
    "given": ("given:GivenExtractor", ()),
}
_TRAINED = {
    "opinions": "neural.extractor:NeuralExtractor",
    "baseline": "baseline:BaselineExtractor",
    "aspects": "categories:CategoryExtractor",
}


class ExtractOptions(TypedDict, total=False):
    """Settings of the `llm` extractor. `model` also replaces the pretrained model of `rules` and `keywords`."""

    model: str | None
    token_cap: int | None
    concurrency: int | None


def take_options(options: Any) -> ExtractOptions:
    """Remove an extractor's options from a function's others."""
    return cast(ExtractOptions, {name: options.pop(name) for name in ExtractOptions.__annotations__ if name in options})


def load_extractor(
    name: str | os.PathLike[str], themes: Sequence[Theme] | None = None, **options: Unpack[ExtractOptions]
) -> Extractor:
    """Return a named extractor, or the one in a trained model's folder. `themes` hold the keywords of `keywords`."""
    given: dict[str, Any] = {option: value for option, value in options.items() if value is not None}
    if isinstance(name, str) and name in NAMED:
        where, takes = NAMED[name]
        own: dict[str, Any] = {"themes": themes} if "themes" in takes else {}
    elif (folder := Path(name).expanduser()).is_dir():
        if (kind := read_config(folder)["kind"]) not in _TRAINED:
            raise ExtractionError(f"{name} is a {kind} model, not an extractor. Pass it as --sentiment-model.")
        where, takes, own = _TRAINED[kind], (), {"folder": folder}
    else:
        raise ExtractionError(
            f"There is no extractor {str(name)!r}. Choose {', '.join(NAMED)}, or a trained model's folder."
        )
    if unused := given.keys() - set(takes):
        flag = min(unused).replace("_", "-")
        raise ExtractionError(f"The extractor {str(name)!r} takes no --{flag}. Did you mean --extractor llm?")
    module, _, kind = where.partition(":")
    extractor: Extractor = getattr(import_module(f".{module}", __name__), kind)(**own, **given)
    return extractor
