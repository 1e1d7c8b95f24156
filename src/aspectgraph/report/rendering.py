"""Fills a template into one HTML file that needs no network."""

from collections import Counter
from pathlib import Path

from jinja2 import Environment, PackageLoader, StrictUndefined

from aspectgraph.output import replacing


def commonest(counts: Counter[str], most: int | None = None) -> list[tuple[str, int]]:
    """Like `most_common`, but ties go by the alphabet and not by the order in which a store gave its rows."""
    return sorted(counts.items(), key=lambda pair: (-pair[1], pair[0]))[:most]


def render(template: str, path: Path, **values: object) -> Path:
    """Write a page. Every value is escaped, so users' text stays text."""
    environment = Environment(
        loader=PackageLoader(__package__),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.filters |= {
        "number": "{:,}".format,
        "points": lambda score: f"{100 * score:.0f}",
        "commonest": commonest,
    }
    with replacing(path) as draft:
        draft.write_text(environment.get_template(template).render(values), encoding="utf-8")
    return path
