"""Recognises columns by their names, which are listed in names.toml."""

import re
import tomllib
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import lru_cache
from importlib.resources import files

_NAMES = tomllib.loads(files(__package__).joinpath("names.toml").read_text(encoding="utf-8"))
_REMARK = re.compile(r"(?<=\S)\s*[(\[].*[)\]]\W*$")
_REVIEW_LAST = re.compile(r"(?:of)?review$|отзыва$")
_PARENT = re.compile(r"^(?:product|brand|file)\.")

Tiers = list[set[str]]


def _tiers(section: str) -> dict[str, Tiers]:
    return {role: [set(tier.split()) for tier in tiers] for role, tiers in _NAMES[section].items()}


REVIEW_ROLES, PRODUCT_ROLES, CATALOGUE_ROLES = map(_tiers, ("review", "product", "catalogue"))
OTHER = {kind: set(names.split()) for kind, names in _NAMES["other"].items()}


@lru_cache(4096)
def plain(name: str) -> str:
    """Drop a column name's case, punctuation, closing remark and empty wrappers.

    >>> plain("Review_Text "), plain("Rating (1-10)"), plain("attributes.body"), plain("Звёзды")
    ('reviewtext', 'rating', 'body', 'звезды')
    """
    parts = [re.sub(r"[\W_]+", "", part) for part in _REMARK.sub("", name.casefold().replace("ё", "е")).split(".")]
    return "".join([part for part in parts if part not in OTHER["wrappers"]] or parts)


@lru_cache(4096)
def bare(name: str) -> str:
    """Also drop the word "review", where that leaves a name that we know.

    >>> bare("reviews.date"), bare("title_review"), bare("ReviewStar"), bare("Reviewer")
    ('date', 'title', 'star', 'reviewer')
    """
    whole = plain(name)
    forms = whole.removeprefix("reviews"), whole.removeprefix("review"), _REVIEW_LAST.sub("", whole)
    return next((form for form in forms if form != whole and form in _KNOWN), whole)


def candidates(role: str, columns: Sequence[str], catalogue: bool = False) -> Iterator[list[str]]:
    """Yield the columns whose names fit a role, a tier at a time."""
    if role in PRODUCT_ROLES:
        tiers = PRODUCT_ROLES[role] + (CATALOGUE_ROLES.get(role, []) if catalogue else [])
        found = [[c for c in columns if tier & {plain(c), plain(_PARENT.sub("", c))}] for tier in tiers]
    else:
        found = [[c for c in columns if tier & {plain(c), bare(c)}] for tier in REVIEW_ROLES[role]]
        if role != "text":
            found = [[c for c in tier if bare(c) != plain(c)] for tier in found] + found
    return filter(None, found)


@dataclass(frozen=True, slots=True)
class Wanted:
    """What a reader looks for: reviews or else products, and the columns that the user named."""

    reviews: bool
    main: str | None = None  # The text's column, or the products' key.
    others: tuple[str, ...] = ()

    def is_main(self, name: str) -> bool:
        """Tell whether a column is one that every row needs."""
        return _is_main(self, name)

    def count(self, names: Iterable[str]) -> int:
        """Count the recognised names among a row's cells, to tell a header from a title or from data."""
        known = _KNOWN | {plain(name) for name in (self.main, *self.others) if name}
        return len({plain(name) for name in names if len(name) < 200 and known & {plain(name), bare(name)}})


_KNOWN = set[str]().union(
    OTHER["authors"],
    *(tier for roles in (REVIEW_ROLES, PRODUCT_ROLES, CATALOGUE_ROLES) for role in roles.values() for tier in role),
)


@lru_cache(4096)
def _is_main(wanted: Wanted, name: str) -> bool:
    if wanted.main:
        return plain(name) == plain(wanted.main)
    roles = ["text", "pros"] if wanted.reviews else ["product_key", "product", "id"]
    return any(any(candidates(role, [name], catalogue=True)) for role in roles)
