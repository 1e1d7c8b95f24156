"""Works out what a run changes in the graph. Whatever refuses the run does so here, before any write."""

import datetime
from collections.abc import Iterator
from typing import Any

from aspectgraph.errors import InputError
from aspectgraph.ingest import Reading, language
from aspectgraph.ingest.ids import is_content_id
from aspectgraph.kg import about
from aspectgraph.kg.collisions import refuse_other_product
from aspectgraph.kg.matching.index import IndexedReview, ReviewIndex, hash_fields
from aspectgraph.kg.matching.matcher import TableMatcher
from aspectgraph.kg.matching.products import ProductIndex
from aspectgraph.kg.rows import DATA_FRAME, Entry, product_row, to_update_row
from aspectgraph.kg.store import Store, statement
from aspectgraph.records import Review
from aspectgraph.spool import Spool, batches

_KEYS_A_QUERY = 2000
_COMMON_SCALES = {5, 10, 100}


class Plan:
    """The changes that `reading` makes to the graph in `store`, or to an empty one if that is None.

    `extractor` and `reader` name the extractor of this run, and its version.
    """

    def __init__(
        self, reading: Reading, store: Store | None, extractor: str, reader: str, replace: bool, reextract: bool
    ) -> None:
        self.extractor, self.reader = extractor, reader
        self.products: dict[str, dict[str, Any]] = {}
        self.new = self.replaced = self.unchanged = 0
        self.unlabeled_count = 0  # Reviews to extract whose table has no opinions column.
        self.updates: Spool[dict[str, Any]] = Spool()  # Changes to stored reviews that need no extraction.
        self.file_updates: Spool[dict[str, Any]] = Spool()  # Unchanged reviews that one more file holds.
        self.reread: Spool[Entry] = Spool()  # Stored reviews, not in the input, that another extractor read.
        self.switching = False
        self._reviews, self._index, self._product_index = reading.reviews, ReviewIndex(reading.reviews), ProductIndex()
        self._hashes = Spool[tuple[str, str]]()
        self._needs_extraction = bytearray(len(reading.reviews))
        self._graph = about.read(store) if store else {}
        self._read_input(reading)
        stored_products = self._read_graph(store) if store else []
        self._match(reading, replace)
        matched_product_ids = self._index.get_matched_product_ids()
        for row in () if replace else stored_products:
            if row["id"] not in matched_product_ids:
                refuse_other_product(self.products[row["id"]], row)
        for record in self._index.iter_input():
            self._classify(record)
        # A row that lacks a column may name a product that no review ends up with.
        product_ids = self._index.get_product_ids()
        self.products = {id_: row for id_, row in self.products.items() if id_ in product_ids}
        self.repeated = len(reading.reviews) - self.new - self.replaced - self.unchanged
        if store and self._index.file_set_sizes.total() > self.new:
            self.switching = self._graph.get("reader") != reader or bool(self._graph.get("switching"))
            if self.switching or self._graph.get("failures"):
                self._gather_others(store, reextract)

    def __len__(self) -> int:
        """Return the number of reviews to extract."""
        return self._needs_extraction.count(True) + len(self.reread)

    def __iter__(self) -> Iterator[Entry]:
        """Yield the reviews to extract and write."""
        for record in self._index.iter_input() if True in self._needs_extraction else ():
            if record.position is not None and self._needs_extraction[record.position]:
                review, digest = self._index.get_review(record), record.digest
                if record.pickled_review:  # It may be the stored version, which has no language and no labels.
                    row_review = self._reviews[record.position]
                    opinions = review.opinions if row_review.opinions is None else row_review.opinions
                    review = review._replace(lang=row_review.lang, opinions=opinions)
                    digest = Entry.of(review).digest
                yield Entry(record.key, digest, review, record.files)
        yield from self.reread

    def _read_input(self, reading: Reading) -> None:
        disabled_roles = reading.tables[0].disabled_roles
        for review in self._reviews:
            self._hashes.append(Entry.of(review)[:2])
            if review.product_id and review.product_id not in self.products:
                self.products[review.product_id] = product_row(review, disabled_roles)
                self._product_index.add(review.product_id, review.product, review.brand)

    def _read_graph(self, store: Store) -> list[dict[str, Any]]:
        """Index the stored reviews that the input may match, and return the input's stored products."""
        is_complete = self._index_by_key(store)
        stored_products = []
        for row in store.stream(*statement("all_products")):
            self._product_index.add(row["id"], row["name"], row["brand"])
            stored_products += [row] * (row["id"] in self.products)
        if not is_complete:
            for row in store.stream(*statement("matchable_reviews")):
                if not self._index.is_key_used(row["key"]):
                    self._index.add_stored(
                        Entry(row["key"], row["digest"], _review(row), _get_files(row)), row["reader"]
                    )
        return stored_products

    def _index_by_key(self, store: Store) -> bool:
        """Index the stored reviews that equal a row. Stop and return False at the first batch with any other row."""
        for batch in batches(zip(self._hashes, self._reviews, strict=True), _KEYS_A_QUERY):
            keys = [key for (key, _), _ in batch]
            stored = {row["key"]: row for row in store.read(*statement("stored_reviews", keys=keys))}
            if any(key not in stored or stored[key]["digest"] != digest for (key, digest), _ in batch):
                return False
            for (key, digest), review in batch:
                if not self._index.is_key_used(key):
                    row = stored[key]
                    review = review._replace(source=row["source"], file=row["file"])
                    self._index.add_stored(Entry(key, digest, review, _get_files(row)), row["reader"])
        return True

    def _match(self, reading: Reading, replace: bool) -> None:
        """Apply each table to the index."""
        scales = _COMMON_SCALES | {scale for _, scale in (*about.get_scales(self._graph), *reading.scales)}
        start = 0
        for table in reading.tables:
            matcher = TableMatcher(self._index, self._product_index, table, self._reviews, start, scales, replace)
            matcher.apply(self._hashes)
            start += len(table)

    def _classify(self, record: IndexedReview) -> None:
        assert record.position is not None
        stored = record.stored
        needs_extraction = stored is None or stored.reader != self.reader
        is_changed = needs_extraction
        if stored and record.is_modified:
            review = self._index.get_review(record)
            has_new_labels = record.has_labels and record.digest != stored.digest
            needs_extraction |= has_new_labels or hash((review.title, review.text)) != stored.words
            has_new_fields = record.key != stored.key or hash_fields(review) != stored.fields
            if has_new_fields:
                entry = Entry(record.key, record.digest, review, record.files)
                self.updates.append(to_update_row(stored.key, entry, is_complete=not needs_extraction))
            is_changed = needs_extraction or has_new_fields
        if stored and not is_changed and record.files != stored.files:
            self.file_updates.append({"key": stored.key, "properties": {"files": list(record.files)}})
        self._needs_extraction[record.position] = needs_extraction
        self.unlabeled_count += needs_extraction and not record.has_labels
        self.new += stored is None
        self.replaced += stored is not None and is_changed
        self.unchanged += not is_changed

    def _gather_others(self, store: Store, reextract: bool) -> None:
        """One graph, one extractor: scores from two would not compare. Reviews that it failed on are read again too."""
        for row in store.stream(*statement("other_readers", reader=self.reader)):
            if self._index.is_in_input(row["key"]):
                continue
            if self.extractor == "given" or (row["reader"].rpartition(" ")[0] != self.extractor and not reextract):
                way = "include those reviews" if self.extractor == "given" else "add --reextract (reextract=True)"
                raise InputError(
                    f"{store.name} holds other reviews whose opinions come from the extractor "
                    f"{row['reader'].rpartition(' ')[0]!r}, and scores from two extractors do not compare. Keep to "
                    f"that one, use another --db, or {way} to replace their opinions with those of {self.extractor!r}."
                )
            review = _review(row)
            review = review._replace(lang=language(f"{review.text} {review.title}"))  # A given one may be any word.
            self.reread.append(Entry(row["key"], row["digest"], review, _get_files(row)))


def _review(row: dict[str, Any]) -> Review:
    known = {name: row[name] for name in row.keys() & Review._fields if row[name] is not None}
    date = row["date"] and datetime.date.fromisoformat(row["date"])
    return Review(**{**known, "date": date, "own_id": not is_content_id(row["id"])})


def _get_files(row: dict[str, Any]) -> tuple[str, ...]:
    return tuple(row["files"] or [row["file"] or DATA_FRAME])
