"""Decides which column holds what: by the user's choice, then by name, checked against the values."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

from aspectgraph.errors import InputError
from aspectgraph.ingest import clues, names
from aspectgraph.ingest.exports import EXPORT_ROLES, is_export
from aspectgraph.ingest.options import find_column, how_to_choose
from aspectgraph.ingest.table import Table

_FITS: dict[str, Callable[[Sequence[str]], bool]] = {
    "text": clues.are_words,
    "title": clues.are_words,
    "pros": clues.are_words,
    "cons": clues.are_words,
    "rating": clues.are_ratings,
    "date": clues.are_dates,
}


@dataclass(frozen=True, slots=True)
class Layout:
    """The column of each role, and those that name the reviewer."""

    roles: dict[str, str]
    authors: list[str]


def recognise(table: Table, chosen: dict[str, str], given: bool) -> Layout:
    """Lay out a table of reviews, or stop where a person could not tell either."""
    if is_export(table.columns):
        chosen = EXPORT_ROLES | chosen
    search = _Search(table, chosen)
    search.take("text")
    if "text" not in chosen and not given and all(any(names.candidates(r, table.columns)) for r in ("pros", "cons")):
        search.take("pros", strict=True)
        search.take("cons", strict=True)
    if not search.roles.keys() & {"text", "pros", "cons"}:
        search.take_prose()
    for role in "product_key", "product", "brand":
        search.take(role)
    search.take_unclear_product()
    search.take("id", unless=search.is_anothers_id)
    search.take("rating", unless=search.is_no_stars)
    for role in "title", "date", *["lang", "opinions"] * given:  # A site's `language` is often its reader's.
        search.take(role)
    if given and "opinions" not in search.roles:
        raise InputError(f"{table.name} has no 'opinions' for the given extractor; {table.listing()}.")
    order = [*names.REVIEW_ROLES, *names.PRODUCT_ROLES, "source"]
    authors = search.named(*names.OTHER["authors"], "name")
    return Layout(
        {role: search.roles[role] for role in order if role in search.roles}, sorted(authors, key=names.plain)
    )


def recognise_products(table: Table) -> dict[str, str]:
    """Find the name and the brand in a products table."""
    search = _Search(table, {}, catalogue=True)
    search.take("product")
    search.take("brand")
    return search.roles


class _Search:
    """Hands out a table's columns to roles. None is recognised twice."""

    def __init__(self, table: Table, chosen: dict[str, str], catalogue: bool = False) -> None:
        self._table, self._chosen, self._catalogue = table, chosen, catalogue
        self.roles = {role: find_column(table, name, role) for role, name in chosen.items() if name}

    def named(self, *known: str) -> list[str]:
        """Return the free columns that have one of some names."""
        return [column for column in self._free() if names.bare(column) in known]

    def take(self, role: str, unless: Callable[[str], bool] | None = None, strict: bool = False) -> None:
        """Give a role the best-named column whose values fit it or else, unless `strict`, the best-named."""
        if role in self._chosen or role in self.roles:
            return
        table, fits = self._table, _FITS.get(role, lambda _: True)
        found = names.candidates(role, self._free(), self._catalogue)
        tiers = [[column for column in tier if not (unless and unless(column))] for tier in found]
        fitting = [[c for c in tier if table.is_filled(c) and fits(table.sample(c))] for tier in tiers]
        if best := next(filter(None, fitting), None):
            self._take_only(role, best)
        elif not strict and (best := next(filter(None, tiers), None)):
            self.roles[role] = best[0]

    def take_prose(self) -> None:
        """With no text by name, take the one column of prose, provided that the first row is surely a header."""
        table = self._table
        other = names.Wanted(reviews=True)
        unknown = [c for c in self._free() if not other.count([c]) and names.bare(c) not in names.OTHER["not_reviews"]]
        prose = [column for column in unknown if clues.are_prose(table.sample(column))]
        if "text" in self._chosen or not prose or not other.count(table.columns):
            raise InputError(f"{table.name} has no text column; {table.listing()}. {how_to_choose('text')}")
        self._take_only("text", prose)

    def take_unclear_product(self) -> None:
        """Take `name` or `title` for the product's if the values say so: they may be the reviewer's or review's."""
        if "product" in self._chosen or "product" in self.roles:
            return
        sample, key = self._table.sample, self.roles.get("product_key")
        unclear = [column for column in self._free() if names.plain(column) in ("name", "title")]
        for column in sorted(unclear, key=names.plain):
            if key:
                verdict: bool | None = clues.names_the_key(sample(column), sample(key))
            elif names.plain(column) == "name":
                authors = [sample(author) for author in self.named(*names.OTHER["authors"])]
                verdict = clues.names_things(sample(column), authors, bool(self.named(*names.OTHER["things"])))
            else:
                continue
            if verdict is None:
                raise InputError(
                    f"In {self._table.name}, {column!r} could be the product or the reviewer. Say which with "
                    f"--product-column {column} or --product-column '' (product_column= in Python)."
                )
            if verdict:
                self.roles["product"] = column
                return

    def is_anothers_id(self, column: str) -> bool:
        """Tell whether a plain `id` is the reviewer's or the product's."""
        ids, sample = self._table.sample(column), self._table.sample
        if names.plain(column) != "id":
            return False
        authors = [sample(author) for author in self.named(*names.OTHER["authors"])]
        owners = [sample(self.roles[role]) for role in ("product", "product_key") if role in self.roles]
        texts = sample(self.roles.get("text") or self.roles.get("pros") or self.roles["cons"])
        shared = not clues.follows(texts, ids) and any(clues.paired(ids, other) for other in authors + owners)
        return shared or (any(ids) and ids in authors)

    def is_no_stars(self, column: str) -> bool:
        """Tell whether a column is the product's average, or a score of another kind."""
        sample = self._table.sample
        owner = next((self.roles[role] for role in ("product_key", "product", "brand") if role in self.roles), None)
        products = sample(owner or "")
        rivals = [rival for tier in names.candidates("rating", self._free()) for rival in tier if rival != column]
        varied = any(clues.are_ratings(sample(r)) and not clues.follows(sample(r), products) for r in rivals)
        other_kind = names.plain(column) == "score" and not clues.are_ratings(sample(column))
        return other_kind or clues.are_averages(sample(column), products, varied)

    def _free(self) -> list[str]:
        return [column for column in self._table.columns if column not in self.roles.values()]

    def _take_only(self, role: str, columns: list[str]) -> None:
        first, sample = columns[0], self._table.sample
        alike = clues.paired if role == "product_key" else list.__eq__
        if not all(alike(sample(first), sample(column)) for column in columns[1:]):
            choices = " or ".join(map(repr, columns))
            how = how_to_choose("" if self._catalogue else role)
            raise InputError(f"In {self._table.name}, the {role.replace('_', ' ')} could be {choices}. {how}")
        self.roles[role] = first
