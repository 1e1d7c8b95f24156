"""Reads all of a run's input, so that bad input is refused before any work starts."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from typing import Unpack

from aspectgraph.errors import InputError
from aspectgraph.ingest.clues import are_words
from aspectgraph.ingest.formats import Source, file_name, read_tables
from aspectgraph.ingest.layout import recognise
from aspectgraph.ingest.names import Wanted, candidates
from aspectgraph.ingest.options import ReadOptions, chosen_columns, how_to_choose
from aspectgraph.ingest.products import Catalogue, Written, settle
from aspectgraph.ingest.reviews import ReviewTable, describe
from aspectgraph.ingest.scales import StoredScale, find_stored_scales, get_max_value, get_stated_scale, resolve_scale
from aspectgraph.ingest.table import Table
from aspectgraph.records import Review
from aspectgraph.spool import Spool


@dataclass(slots=True)
class Reading:
    """The reviews of some tables, in order, with notes for the user on how they were read."""

    reviews: Spool[Review] = field(default_factory=Spool)
    tables: list[ReviewTable] = field(default_factory=list)  # In the order of their reviews.
    scales: list[StoredScale] = field(default_factory=list)
    layouts: list[str] = field(default_factory=list)  # Which column was taken for what.
    problems: list[str] = field(default_factory=list)  # What was skipped or not understood, by line.
    files: list[str] = field(default_factory=list)  # As the notes name them.
    skipped: int = 0
    not_understood: int = 0  # Values.
    trimmed: int = 0  # Reviews that lost a site's notice or a seller's reply.


def read(
    sources: Iterable[Source],
    products: Source | None = None,
    *,
    given: bool | None = False,
    source: str | None = None,
    stored_scales: Sequence[StoredScale] = (),
    **options: Unpack[ReadOptions],
) -> Reading:
    """Read reviews, and a products table.

    With `given`, rows bring their own opinions and their text is not touched. None applies that to the tables that
    have opinions. `source` names the reviews' origin, and `stored_scales` are the rating scales of earlier runs.
    """
    chosen, catalogue_key = chosen_columns(options)
    reading = Reading()
    wanted = Wanted(True, chosen.get("text"), tuple(chosen.values()))
    parts = reading.tables
    for file in sources:
        for table in _tables(file, wanted, reading):
            is_given = any(candidates("opinions", table.columns)) if given is None else given
            parts.append(ReviewTable(table, recognise(table, chosen, is_given), file_name(file), source, options))
    if not parts:
        raise InputError("No file of reviews was given.")
    rated_parts = [part for part in parts if part.rating_values]
    if not options.get("rating_scale"):
        _resolve_scales(rated_parts, stored_scales)
    reading.scales += [StoredScale(part.rating_origin, part.scale) for part in rated_parts]
    reading.layouts += [part.describe() for part in parts]
    reading.files += [part.table.name for part in parts]
    written = sum((part.products for part in parts), Counter[Written]())

    catalogue = None
    if products is not None:
        tables = list(_tables(products, Wanted(False, catalogue_key), reading))
        listing = next((t for t in tables if t.name not in {part.table.name for part in parts}), tables[0])
        columns = [_joining_column(part, listing) for part in parts]
        catalogue = Catalogue(listing, columns[0], written, catalogue_key)
        reading.layouts.append(describe(listing, catalogue.roles))
        reading.problems += listing.problems()
        reading.files.append(listing.name)

    settled = settle(written, catalogue, options.get("brand_from_product", False))
    for part in parts:
        before = len(reading.reviews)
        for review in part.reviews(settled):
            reading.reviews.append(review)
        if len(reading.reviews) == before:
            raise _nothing_in(part.table, "reviews")
        reading.problems += part.table.problems()
        reading.skipped += part.table.skipped
        reading.not_understood += part.not_understood
        reading.trimmed += part.trimmed
    return reading


def _resolve_scales(parts: list[ReviewTable], stored_scales: Sequence[StoredScale]) -> None:
    """Set each table's scale. Tables with the same columns have one origin, so the highest ratings decide for all."""
    ranked_parts = sorted(parts, key=lambda part: (get_max_value(part.rating_values), part.rating_values.total()))
    highest_values = {part.rating_origin.columns: part.rating_values for part in ranked_parts}
    for part in reversed(ranked_parts):
        origin = part.rating_origin
        scales = find_stored_scales(origin, part.table.columns, stored_scales)
        values = part.rating_values if scales else highest_values[origin.columns]
        part.scale = get_stated_scale(origin.column) or resolve_scale(part.table.name, origin.column, values, scales)


def _tables(source: Source, wanted: Wanted, reading: Reading) -> Iterator[Table]:
    """Yield a source's table or, of a workbook's several, those that hold what is wanted."""
    tables = read_tables(source, wanted)
    useful = [table for table in tables if len(table.rows) and _holds(table, wanted)]
    useful = useful or [max(tables, key=lambda table: len(table.rows))]
    for table in tables:
        if table not in useful:
            reading.problems += [f"{table.name}: left out, as it has no text column"] * wanted.reviews
        elif len(table.rows):
            yield table
        else:
            raise _nothing_in(table, "reviews" if wanted.reviews else "products")


def _holds(table: Table, wanted: Wanted) -> bool:
    """On a sheet of totals, `reviews` is a count and no text."""
    named = filter(wanted.is_main, table.columns)
    return any(not wanted.reviews or are_words(table.sample(column)) for column in named)


def _joining_column(part: ReviewTable, listing: Table) -> str:
    if column := part.roles.get("product_key") or part.roles.get("product"):
        return column
    raise InputError(
        f"{part.table.name} has no product column to join {listing.name} on; {part.table.listing()}. "
        f"{how_to_choose('product_key')}"
    )


def _nothing_in(table: Table, what: str) -> InputError:
    reasons = "".join(f" {problem.removeprefix(f'{table.name}: ')}." for problem in table.problems()[:3])
    return InputError(f"{table.name} has no {what}.{reasons}")
