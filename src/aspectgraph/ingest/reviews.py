"""Turns one table's rows into reviews."""

from array import array
from collections import Counter
from collections.abc import Callable, Iterator
from functools import cached_property

from aspectgraph.errors import InputError
from aspectgraph.ingest import clues, limits, names, ratings
from aspectgraph.ingest.dates import DayOrder, parse_date
from aspectgraph.ingest.exports import has_normalized_ratings
from aspectgraph.ingest.ids import hash_content, is_content_id
from aspectgraph.ingest.labels import parse_opinions
from aspectgraph.ingest.language import language
from aspectgraph.ingest.layout import Layout
from aspectgraph.ingest.options import ReadOptions, chosen_columns
from aspectgraph.ingest.products import Product, Written
from aspectgraph.ingest.replies import cut_at_stock_phrase, remove_reply
from aspectgraph.ingest.scales import RatingOrigin, count_values
from aspectgraph.ingest.table import Row, Table
from aspectgraph.ingest.text import clean, is_placeholder
from aspectgraph.ingest.values import as_name, as_text
from aspectgraph.records import Review, digest
from aspectgraph.spool import Ledger

_DISTINCT_RATINGS = 10_000  # Enough to show the scale.


class ReviewTable:
    """A table whose layout is known. Making one surveys what is decided once a column."""

    def __init__(
        self, table: Table, layout: Layout, file: str | None, source: str | None, options: ReadOptions
    ) -> None:
        self.table, self.roles, self.author_columns, self.file = table, layout.roles, layout.authors, file
        self.disabled_roles = {role for role, column in chosen_columns(options)[0].items() if not column}
        self.products: Counter[Written] = Counter()
        self.trimmed = 0  # Reviews that lost a site's notice or a seller's reply.
        self.not_understood = 0
        self._source = source
        self._row_indexes = array("I")  # Of each review, in `table.rows`.
        order, rated = DayOrder(), Counter[str]()
        for _, row in table.rows:
            if not table.lacks_cells(row, self.roles.values()):
                self.products[Written.of(row, self.roles)] += 1
                order.see(self._cell(row, "date"))
                if len(rated) < _DISTINCT_RATINGS:
                    rated[self._cell(row, "rating")] += 1
        day_first, scale = options.get("day_first"), options.get("rating_scale")
        if scale is not None and scale < 2:
            raise InputError(f"The rating scale is its highest value, such as 10, not {scale}.")
        self._day_first = order.day_first(table.name) if day_first is None else day_first
        self._is_normalized = not scale and self.roles.get("rating") == "rating" and has_normalized_ratings(table)
        self.scale = scale or 5  # Without the option, the caller resolves it from `rating_values`.
        self.rating_values = Counter[float]() if self._is_normalized else count_values(rated)
        column_digest = digest(*sorted(map(names.plain, table.columns)))
        self.rating_origin = RatingOrigin(source, file, column_digest, self.roles.get("rating", ""))

    def __len__(self) -> int:
        """Return the number of reviews that `reviews` has yielded."""
        return len(self._row_indexes)

    @cached_property
    def date_columns(self) -> list[str]:
        """The columns that could be read as the date."""
        return self._find_columns("date", clues.are_dates)

    @cached_property
    def rating_columns(self) -> list[str]:
        """The columns that could be read as the rating."""
        return self._find_columns("rating", clues.are_ratings)

    def has_role(self, role: str) -> bool:
        """Tell whether the table has a column for `role` that holds any value."""
        return role in self.roles and self.table.is_filled(self.roles[role])

    def get_row(self, index: int) -> Row:
        """Return the row of the table's review number `index`."""
        return self.table.rows[self._row_indexes[index]][1]

    def get_authors(self, row: Row) -> list[str]:
        """Return the cells that name a row's reviewer."""
        return [author for column in self.author_columns if (author := as_name(row.get(column)))]

    def get_truncated_words(self, row: Row) -> tuple[str, str]:
        """Return a row's title and text, with each cell cut at its first line with a seller's phrase."""
        return self._join_words(self._get_text_cells(row), cut_at_stock_phrase)[:2]

    def describe(self) -> str:
        """Say which column is taken for what."""
        remarks = {"rating": f" (out of {self.scale}, stored out of 5)"} if self.scale != 5 else {}
        return describe(self.table, {role: column + remarks.get(role, "") for role, column in self.roles.items()})

    def reviews(self, products: dict[Written, Product]) -> Iterator[Review]:
        """Yield the reviews in order, and note the rows that give none."""
        table, occurrences = self.table, Ledger()
        for row_index, (line, row) in enumerate(table.rows):
            try:
                if table.lacks_cells(row, self.roles.values()):
                    raise ValueError("fewer cells than the header")
                title, text = self._words(row, line)
                given = "opinions" in self.roles
                scored = given and not as_name(row.get("unscored"))
                opinions = parse_opinions(row.get(self.roles["opinions"]), title, text) if scored else None
            except ValueError as error:
                table.skip(line, str(error))
                continue

            rating_cell, date_cell = self._cell(row, "rating"), self._cell(row, "date")
            is_zero = self._is_normalized and rating_cell in ("0", "0.0")  # Elsewhere, 0 of 5 means "not rated".
            rating = 0.0 if is_zero else ratings.stars(rating_cell, self.scale)
            date = parse_date(date_cell, self._day_first) if date_cell else None
            doubts = {
                "kept without the rating, which is not understood": rating_cell and rating is None,
                "kept without the date, which is not understood": date_cell and date is None,
                "kept with a character that is not understood": "\N{REPLACEMENT CHARACTER}" in title + text,
            }
            for doubt in filter(doubts.get, doubts):
                table.note(line, doubt)
                self.not_understood += 1
            product = products[Written.of(row, self.roles)]
            if not product.listed:
                table.note(line, "kept, though the products table lacks the product")

            review_id = self._cell(row, "id")
            review = Review(
                id=review_id,
                text=text,
                title=title,
                rating=rating,
                date=date,
                product_id=product.id,
                product=product.name,
                brand=product.brand,
                lang=self._cell(row, "lang") or language(f"{text} {title}"),
                own_id=bool(review_id) and not is_content_id(review_id),
                opinions=opinions,
                file=self.file,
                source=self._cell(row, "source") or self._source,
            )
            if not review_id:
                content = hash_content(review, self.get_authors(row))
                occurrences[content] = occurrence = (occurrences.get(content) or 0) + 1
                review = review._replace(id=f"{content}-{occurrence}")
            self._row_indexes.append(row_index)
            yield review

    def _cell(self, row: Row, role: str) -> str:
        return as_name(row.get(self.roles[role])) if role in self.roles else ""

    def _find_columns(self, role: str, fits: Callable[[list[str]], bool]) -> list[str]:
        """Return the column of `role`, and those with no role whose values fit it."""
        other_columns = {column for other_role, column in self.roles.items() if other_role != role}
        columns = [column for column in self.table.columns if column not in other_columns]
        return [column for column in columns if column == self.roles.get(role) or fits(self.table.sample(column))]

    def _words(self, row: Row, line: int) -> tuple[str, str]:
        """Return a row's title and text."""
        cells = self._get_text_cells(row)
        limits.check_review(sum(map(len, cells.values())), self.table.at(line))
        title, text, is_trimmed = self._join_words(cells, remove_reply)
        self.trimmed += is_trimmed
        if not (title + text).strip():
            raise ValueError("no text")
        return title, text

    def _get_text_cells(self, row: Row) -> dict[str, str]:
        cells = {role: row.get(self.roles[role]) for role in ("title", "text", "pros", "cons") if role in self.roles}
        if any(isinstance(cell, list | dict) for cell in cells.values()):
            raise ValueError("a list or an object where text should be")
        return {role: as_text(cell) for role, cell in cells.items()}

    def _join_words(self, cells: dict[str, str], strip_reply: Callable[[str], str]) -> tuple[str, str, bool]:
        """Return the title, the text followed by any pros and cons, and whether a notice or a reply was removed."""
        is_trimmed = False
        if "opinions" not in self.roles:
            cleaned = {role: clean(cell, strip_reply) for role, cell in cells.items()}
            is_trimmed = any(trimmed for _, trimmed in cleaned.values())
            cells = {role: cell for role, (cell, _) in cleaned.items()}
        sides = [cells[role] for role in ("pros", "cons") if not is_placeholder(cells.get(role, ""))]
        return cells.get("title", ""), "\n".join(filter(None, [cells.get("text"), *sides])), is_trimmed


def describe(table: Table, roles: dict[str, str]) -> str:
    """Say which column of a table is taken for what."""
    return f"{table.name}: " + ", ".join(f"{role.replace('_', ' ')} = {column}" for role, column in roles.items())
