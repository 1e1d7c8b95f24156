"""Themes as users read and write them: a YAML file of names, descriptions and keywords."""

import os
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Any

import yaml

from aspectgraph.errors import InputError
from aspectgraph.records import fold

OVERALL, OTHER = "(overall)", "(other)"
SOCIETY = "society"  # In place of a file, the taxonomy that ships.

_LARGEST_BYTES = 1_000_000
_FIELDS = ("name", "description", "keywords", "opinions")
_HEADING = """\
# An aspect joins the theme with its keyword or, failing that, the one nearest in meaning, or else (other).
# `opinions` are words that imply a theme where no aspect is named. Without that list, the keywords serve.
# Edit freely, then run: aspectgraph analyze --taxonomy FILE
"""


@dataclass(frozen=True, slots=True)
class Theme:
    """A group of aspects. `opinions` is None where the file does not list any."""

    name: str
    description: str = ""
    keywords: tuple[str, ...] = ()
    opinions: tuple[str, ...] | None = None


@cache
def common_themes() -> list[Theme]:
    """Return the themes that recur across kinds of product."""
    return read_taxonomy(Path(__file__).with_name("common.yaml"))


@cache
def russian_themes() -> list[Theme]:
    """Return the Russian words of the common themes."""
    return read_taxonomy(Path(__file__).with_name("common_ru.yaml"))


def read_taxonomy(file: str | os.PathLike[str]) -> list[Theme]:
    """Read a list of themes, or a mapping from their names. Every value is text: `no` and `4.0` too."""
    document = _document(file)
    entries = document.get("themes", document) if isinstance(document, dict) else document
    if isinstance(entries, dict):
        entries = [{"name": name, **(v if isinstance(v, dict) else {"keywords": v})} for name, v in entries.items()]
    if not entries or not isinstance(entries, list):
        raise InputError(f"{file} lists no themes. Give each a name, a description and keywords.")
    themes = [_theme(f"{file}, theme {number}", entry) for number, entry in enumerate(entries, 1)]
    names = [fold(theme.name) for theme in themes]
    if repeated := [theme.name for theme in themes if names.count(fold(theme.name)) > 1]:
        raise InputError(f"{file} has two themes called {repeated[0]!r}.")
    return themes


def read_voices(file: str | os.PathLike[str]) -> tuple[tuple[str, ...], tuple[str, ...]]:
    """Return the `personas` and `styles` that a file lists beside its `themes`, or else those of `society`."""
    document, usual = _document(file), _document(SOCIETY)
    own = document if isinstance(document, dict) and "themes" in document else {}
    personas, styles = (_words(str(file), own.get(name) or usual[name]) for name in ("personas", "styles"))
    return personas, styles


def _document(file: str | os.PathLike[str]) -> Any:
    path = Path(__file__).with_name("society.yaml") if file == SOCIETY else Path(file).expanduser()
    try:
        if path.stat().st_size > _LARGEST_BYTES:
            raise InputError(f"{file} is past the limit of {_LARGEST_BYTES:,} bytes for a taxonomy.")
        return yaml.load(path.read_bytes(), _Loader)
    except OSError as error:
        raise InputError(f"{file} cannot be read: {error.strerror}.") from None
    except (yaml.YAMLError, RecursionError) as error:
        raise InputError(f"{file} is not valid YAML in UTF-8: {' '.join(str(error).split())}") from None


def write_taxonomy(themes: Sequence[Theme], path: Path) -> None:
    """Write themes so that `read_taxonomy` gives them back."""
    entries = [{name: value for name in _FIELDS if (value := getattr(theme, name)) is not None} for theme in themes]
    text = yaml.safe_dump({"themes": entries}, sort_keys=False, allow_unicode=True, default_flow_style=None, width=100)
    path.write_text(_HEADING + text, encoding="utf-8")


class _Loader(yaml.BaseLoader):
    def construct_mapping(self, node: yaml.MappingNode, deep: bool = False) -> dict[Any, Any]:
        """Refuse a repeated key, which would silently replace the first."""
        mapping = super().construct_mapping(node, deep)
        if len(mapping) < len(node.value):
            raise yaml.MarkedYAMLError(problem="a key is repeated", problem_mark=node.start_mark)
        return mapping


def _theme(where: str, entry: Any) -> Theme:
    given = {"name": entry} if not isinstance(entry, dict) else {key.strip().lower(): v for key, v in entry.items()}
    if unknown := given.keys() - set(_FIELDS):
        raise InputError(f"{where} has {min(unknown)!r}; a theme has {', '.join(_FIELDS)}.")
    name, description = given.get("name"), given.get("description", "")
    if not (isinstance(name, str) and name.strip() and isinstance(description, str)):
        raise InputError(f"{where} needs a name, and its name and description must be text.")
    name = f"({fold(name)})" if f"({fold(name)})" in (OVERALL, OTHER) else " ".join(name.split())
    opinions = _words(where, given["opinions"]) if "opinions" in given else None
    return Theme(name, description.strip(), _words(where, given.get("keywords", [])), opinions)


def _words(where: str, value: Any) -> tuple[str, ...]:
    words = value.split(",") if isinstance(value, str) else value
    if not isinstance(words, list) or not all(isinstance(word, str) for word in words):
        raise InputError(f"{where}: keywords and opinions are lists of words, such as [price, cost].")
    return tuple(dict.fromkeys(filter(None, map(str.strip, words))))
