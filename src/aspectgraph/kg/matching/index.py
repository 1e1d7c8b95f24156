"""The reviews that a run may change, in a temporary database that is searched by key, id and text."""

import pickle
from collections import Counter
from collections.abc import Collection, Iterator, Mapping
from dataclasses import dataclass
from typing import Any, NamedTuple

from aspectgraph.ingest.ids import normalize_text
from aspectgraph.kg.rows import Entry
from aspectgraph.records import Review
from aspectgraph.spool import Spool, TemporaryDatabase

type Filters = Mapping[str, Collection[object]]  # The allowed values of some columns.

PREFIX_WORDS = 6

_TABLE = """reviews (
    number INTEGER PRIMARY KEY, key TEXT UNIQUE, stored_key TEXT UNIQUE, digest, file_set, position, is_matched,
    is_modified, has_labels, stored, review, text, prefix, own_id, product, date, title, rating, source
)"""
_SEARCH_INDEXES = {
    "by_text": "(text, date, product) WHERE NOT is_matched",
    "by_prefix": "(prefix, date, product) WHERE NOT is_matched",
    "by_id": "(own_id, product) WHERE NOT is_matched",
    "by_file_set": "(file_set) WHERE NOT is_matched",
    "matched": "(is_matched) WHERE is_matched",
}
_RECORD_COLUMNS = "number, key, digest, file_set, position, is_matched, is_modified, has_labels, stored, review"
_MAX_CANDIDATES = 200


class StoredState(NamedTuple):
    """A review as the graph holds it before the run. `words` and `fields` are hashes."""

    key: str
    digest: str
    reader: str
    files: tuple[str, ...]
    words: int
    fields: int


@dataclass(slots=True)
class IndexedReview:
    """A review as the graph will hold it."""

    number: int | None
    key: str
    digest: str
    files: tuple[str, ...]
    position: int | None  # Of the last input row that matched it.
    is_matched: bool  # By a row of the current table.
    is_modified: bool
    has_labels: bool  # Whether a table with an opinions column supplied its words.
    stored: StoredState | None
    pickled_review: bytes | None  # None if it equals the input's review at `position`.


def hash_text(text: str) -> int | str:
    """Return the value under which a title or text is indexed."""
    return hash(normalize_text(text)) if text else ""


def hash_prefix(text: str) -> int | None:
    """Return the value under which a long text's first words are indexed."""
    words = text.split(maxsplit=PREFIX_WORDS)[:PREFIX_WORDS]
    return hash(tuple(words)) if len(words) == PREFIX_WORDS else None


def hash_fields(review: Review) -> int:
    """Hash the fields that can change without a new extraction."""
    return hash((review.id, review.source, review.product_id, review.rating, review.date))


def get_columns(review: Review) -> dict[str, Any]:
    """Return the values by which a review is filtered. An absent one is the empty string."""
    return {
        "own_id": review.id if review.own_id else "",
        "product": review.product_id or "",
        "date": review.date.toordinal() if review.date else "",
        "title": hash_text(review.title),
        "rating": "" if review.rating is None else review.rating,
        "source": review.source or "",
    }


def to_sql(filters: Filters) -> tuple[str, list[object]]:
    """Return the condition for `filters`, and its parameters."""
    conditions = (f"{column} IN ({', '.join('?' * len(values))})" for column, values in filters.items())
    return " AND ".join(conditions), [value for values in filters.values() for value in values]


class ReviewIndex(TemporaryDatabase):
    """Stored reviews and the input's, each once. `input_reviews` holds the content of most."""

    def __init__(self, input_reviews: Spool[Review]) -> None:
        super().__init__(_TABLE)
        self.file_set_sizes = Counter[tuple[str, ...]]()  # The number of reviews that each set of files holds.
        self._input_reviews = input_reviews
        self._file_sets: list[tuple[str, ...]] = []
        self._file_set_numbers: dict[tuple[str, ...], int] = {}

    def add_stored(self, entry: Entry, reader: str) -> None:
        """Add a review of the graph."""
        review, files = entry.review, entry.files
        words = hash((review.title, review.text))
        stored = StoredState(entry.key, entry.digest, reader, files, words, hash_fields(review))
        self.insert(
            IndexedReview(None, entry.key, entry.digest, files, None, False, False, False, stored, None), review
        )

    def insert(self, record: IndexedReview, review: Review, is_input: bool = False) -> None:
        """Add `record`, or replace the one with its number. `is_input` says that `review` is at `record.position`."""
        values = (
            *(record.number, record.key, record.stored and record.stored.key, record.digest),
            *(self._get_file_set_number(record.files), record.position, record.is_matched, record.is_modified),
            *(record.has_labels, record.stored and pickle.dumps(tuple(record.stored))),
            *(None if is_input else pickle.dumps(review), hash_text(review.text), hash_prefix(review.text)),
            *get_columns(review).values(),
        )
        self.execute(f"REPLACE INTO reviews VALUES ({', '.join('?' * len(values))})", *values)
        self.file_set_sizes[record.files] += record.number is None

    def update_links(self, record: IndexedReview) -> None:
        """Save the `files`, `position` and flags of a record whose content is unchanged."""
        self.execute(
            "UPDATE reviews SET file_set = ?, position = ?, is_matched = ?, has_labels = ? WHERE number = ?",
            *(self._get_file_set_number(record.files), record.position, record.is_matched, record.has_labels),
            record.number,
        )

    def add_file(self, record: IndexedReview, file: str) -> None:
        """Add `file` to the files of `record`, which the caller then saves."""
        if file not in record.files:
            self.file_set_sizes[record.files] -= 1
            record.files = (*record.files, file)
            self.file_set_sizes[record.files] += 1

    def set_matched(self, record: IndexedReview, is_matched: bool) -> None:
        """Hide a record from searches, or show it again."""
        self.execute("UPDATE reviews SET is_matched = ? WHERE number = ?", is_matched, record.number)

    def reset_matches(self) -> None:
        """Make every record available to the next table."""
        self.execute("UPDATE reviews SET is_matched = 0 WHERE is_matched")

    def create_search_indexes(self) -> None:
        """Prepare for `search`. Runs that match by key alone are quicker without."""
        for name, definition in _SEARCH_INDEXES.items():
            self.execute(f"CREATE INDEX IF NOT EXISTS {name} ON reviews {definition}")

    def get_review(self, record: IndexedReview) -> Review:
        """Return a record's content."""
        if record.pickled_review is None:
            assert record.position is not None
            return self._input_reviews[record.position]
        review: Review = pickle.loads(record.pickled_review)
        return review

    def get(self, key: str) -> IndexedReview | None:
        """Return the record that has `key`."""
        return next(self._select("WHERE key = ?", key), None)

    def get_by_number(self, number: int) -> IndexedReview:
        """Return the record that has `number`."""
        return next(self._select("WHERE number = ?", number))

    def is_key_used(self, key: str, other_than: int | None = None) -> bool:
        """Tell whether a record, apart from the number `other_than`, has `key` now or in the graph."""
        query = "SELECT 1 FROM reviews WHERE (key = ?1 OR stored_key = ?1) AND number IS NOT ?2"
        return self.execute(query, key, other_than).fetchone() is not None

    def has_value(self, column: str, values: Collection[object]) -> bool:
        """Tell whether an unmatched record has one of `values` in `column`."""
        condition, values = to_sql({column: values})
        query = f"SELECT 1 FROM reviews WHERE NOT is_matched AND {condition} LIMIT 1"
        return self.execute(query, *values).fetchone() is not None

    def search(self, filters: Filters, review: Review, limit: int = _MAX_CANDIDATES) -> Iterator[IndexedReview]:
        """Yield unmatched records that pass `filters`, those with the most fields equal to `review`'s first."""
        condition, values = to_sql(filters)
        columns = get_columns(review)
        equal_count = " + ".join(f"({column} = ?)" for column in columns)
        query = (
            f"SELECT number FROM (SELECT number, {', '.join(columns)} FROM reviews "
            f"WHERE NOT is_matched AND {condition} LIMIT {limit}) ORDER BY {equal_count} DESC, number"
        )
        rows = self.execute(query, *values, *columns.values()).fetchall()
        return (self.get_by_number(number) for (number,) in rows)

    def iter_unmatched(self, files: tuple[str, ...]) -> Iterator[IndexedReview]:
        """Yield the unmatched records that exactly `files` hold."""
        return self._select("WHERE NOT is_matched AND file_set = ?", self._get_file_set_number(files))

    def iter_input(self) -> Iterator[IndexedReview]:
        """Yield the records that some input row matched or added, in the input's order."""
        self.execute("CREATE INDEX IF NOT EXISTS by_position ON reviews (position) WHERE position IS NOT NULL")
        return self._select("WHERE position IS NOT NULL ORDER BY position")

    def get_product_ids(self) -> set[str]:
        """Return the ids of the records' products."""
        return {product_id for (product_id,) in self.execute("SELECT DISTINCT product FROM reviews")}

    def get_matched_product_ids(self) -> set[str]:
        """Return the ids of the products of which an input row matched a stored review."""
        query = "SELECT DISTINCT product FROM reviews WHERE stored_key IS NOT NULL AND position IS NOT NULL"
        return {product_id for (product_id,) in self.execute(query)}

    def is_in_input(self, stored_key: str) -> bool:
        """Tell whether an input row matched the stored review with `stored_key`."""
        return any(record.position is not None for record in self._select("WHERE stored_key = ?", stored_key))

    def _select(self, clause: str, *values: object) -> Iterator[IndexedReview]:
        for row in self.execute(f"SELECT {_RECORD_COLUMNS} FROM reviews {clause}", *values):
            number, key, digest, file_set, position, is_matched, is_modified, has_labels, stored, review = row
            state = stored and StoredState(*pickle.loads(stored))
            files = self._file_sets[file_set]
            yield IndexedReview(
                number, key, digest, files, position, is_matched, is_modified, has_labels, state, review
            )

    def _get_file_set_number(self, files: tuple[str, ...]) -> int:
        if files not in self._file_set_numbers:
            self._file_set_numbers[files] = len(self._file_sets)
            self._file_sets.append(files)
        return self._file_set_numbers[files]
