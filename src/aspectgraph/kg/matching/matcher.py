"""Applies one table's rows to the index."""

from collections import Counter
from collections.abc import Collection, Iterator
from functools import cached_property
from itertools import count

from aspectgraph.ingest.details import RowDetails
from aspectgraph.ingest.ids import has_author, hash_content
from aspectgraph.ingest.reviews import ReviewTable
from aspectgraph.kg.collisions import raise_id_collision, refuse_twin, resembles
from aspectgraph.kg.matching.edits import DISTINCTIVE_WORDS, EditCandidates, EditScorer, split_words
from aspectgraph.kg.matching.fields import InputRow
from aspectgraph.kg.matching.index import IndexedReview, ReviewIndex, hash_fields, hash_prefix
from aspectgraph.kg.matching.products import ProductIndex
from aspectgraph.kg.rows import DATA_FRAME, Entry
from aspectgraph.records import Review, digest
from aspectgraph.spool import Ledger, Spool, TemporaryDatabase

_PENDING, _PAIRED, _DONE = range(3)
_SAMPLE_SIZE = 2000
_MAX_PREFIX_CANDIDATES = 3
_MAX_EDIT_ROUNDS = 10
_MIN_CLOSE_FRACTION = 0.8


class TableMatcher:
    """Matches the rows of `table`, whose reviews start at `start` in `reviews`.

    Different customers may write the same or a similar short review, so such a pair is weak evidence. Weak pairs
    are accepted only where they are the rule, which shows that the table is a version of the stored review's file.
    """

    def __init__(
        self,
        index: ReviewIndex,
        products: ProductIndex,
        table: ReviewTable,
        reviews: Spool[Review],
        start: int,
        scales: Collection[int],
        replace: bool,
    ) -> None:
        self._index, self._products, self._table, self._reviews = index, products, table, reviews
        self._start, self._scales, self._replace = start, scales, replace
        self._file = table.file or DATA_FRAME
        self._states = bytearray(len(table))
        self._file_set_sizes = +index.file_set_sizes
        self._file_sizes, self._matched_counts = Counter[str](), Counter[str]()
        for files, size in self._file_set_sizes.items():
            self._file_sizes.update(dict.fromkeys(files, size))

    def apply(self, hashes: Spool[tuple[str, str]]) -> None:
        """Update the index, or raise if an id belongs to a different review. `hashes` has each key and digest."""
        self._drop_repeated(hashes)
        if self._file_sizes:
            self._index.reset_matches()
            self._match_keys(hashes)
        if _PENDING in self._states and self._matched_counts != self._file_sizes:
            self._index.create_search_indexes()
            self._match_content()
            self._match_edits()
        self._add_remaining(hashes)

    def _drop_repeated(self, hashes: Spool[tuple[str, str]]) -> None:
        """Of several rows with one key, keep the last."""
        positions = Ledger()
        for position, (key, content_digest) in self._iter_pending(hashes):
            if (earlier := positions.get(key)) is not None:
                self._states[earlier - self._start] = _DONE
                if hashes[earlier][1] != content_digest and not self._replace:
                    refuse_twin(self._reviews[position], self._reviews[earlier])
            positions[key] = position

    def _match_keys(self, hashes: Spool[tuple[str, str]]) -> None:
        for position, (key, content_digest) in self._iter_pending(hashes):
            if not (record := self._index.get(key)):
                continue
            if record.digest == content_digest and record.pickled_review:
                self._link(position, record)
                self._index.update_links(record)
                continue
            row, stored = self._get_row(position, self._reviews[position]), self._index.get_review(record)
            if self._replace or not row.review.own_id or resembles(row.merge(stored), stored):
                self._merge(row, record)

    def _match_content(self) -> None:
        """Match the rows that have a stored review's id or text, and no field that contradicts it."""
        unmatched_counts, pending_count = self._file_sizes - self._matched_counts, self._states.count(_PENDING)
        strong_counts, weak_counts, weak_pairs = Counter[str](), Counter[str](), Spool[tuple[int, int]]()
        for row in self._iter_rows():
            record, is_strong = self._find_by_id(row) or self._find_by_text(row) or (None, False)
            if record and is_strong:
                strong_counts.update(record.files)
                self._merge(row, record)
            elif record:
                weak_counts.update(record.files)
                self._reserve(row.position, record, weak_pairs)
        accepted_files = {
            file
            for file, weak_count in weak_counts.items()
            if weak_count <= strong_counts[file]
            or 2 * (weak_count + strong_counts[file]) > min(unmatched_counts[file], pending_count)
        }
        self._resolve_weak_pairs(weak_pairs, accepted_files)

    def _find_by_id(self, row: InputRow) -> tuple[IndexedReview, bool] | None:
        """Return a record with the row's id under another key, and whether the evidence is strong."""
        if row.review.own_id and self._index.has_value("own_id", [row.review.id]):
            for record in self._index.search({**row.get_filters("product"), "own_id": [row.review.id]}, row.review):
                stored = self._index.get_review(record)
                if not row.is_compatible(stored):
                    continue
                if stored.text == row.review.text and row.is_date_compatible(stored):
                    return record, True
                if stored.source == row.review.source and resembles(row.merge(stored), stored):
                    return record, len(set(split_words(stored.text))) >= DISTINCTIVE_WORDS
        return None

    def _find_by_text(self, row: InputRow) -> tuple[IndexedReview, bool] | None:
        """Return a record with the row's text, and whether the evidence is strong."""
        if self._index.has_value("text", row.text_hashes):
            filters = {"text": row.text_hashes, **row.get_filters("date", "product", "title", "rating", "own_id")}
            for record in self._index.search(filters, row.review):
                stored = self._index.get_review(record)
                if row.is_compatible(stored) and (same_author := has_author(stored, row.details.authors)) is not False:
                    return record, same_author or len(set(split_words(stored.text))) >= DISTINCTIVE_WORDS
        return None

    def _match_edits(self) -> None:
        """Match the rows that are similar to a stored review which the table should have and does not."""
        missing_counts, known_counts = self._file_sizes - self._matched_counts, self._matched_counts.copy()
        # The files of which this table is another version: they share at least half of the smaller one's reviews.
        versions = {
            file for file in missing_counts if 2 * known_counts[file] >= min(self._file_sizes[file], len(self._table))
        }
        edit_counts, weak_counts, weak_pairs = Counter[str](), Counter[str](), Spool[tuple[int, int]]()
        for position, record, is_strong in self._assign_edits(versions) if missing_counts else ():
            edit_counts.update(record.files)
            if is_strong:
                self._merge(self._get_row(position, self._reviews[position]), record)
            else:
                weak_counts.update(record.files)
                self._reserve(position, record, weak_pairs)
        accepted_files = {
            file
            for file in versions
            if weak_counts[file] < known_counts[file] and 3 * edit_counts[file] >= 2 * missing_counts[file]
        }
        self._resolve_weak_pairs(weak_pairs, accepted_files)

    def _assign_edits(self, versions: set[str]) -> Iterator[tuple[int, IndexedReview, bool]]:
        """Yield row positions with their records, the best pairs first. The caller marks both as matched."""
        may_have_edits = versions or self._table.author_columns or self._file in self._file_sizes
        if not may_have_edits or _PENDING not in self._states:
            return
        rows = self._iter_rows()
        for _ in range(_MAX_EDIT_ROUNDS):  # Equal texts compete for the same few candidates. The losers search again.
            pairs = TemporaryDatabase("pairs (score, position, number, is_strong)")
            for pair in self._find_edits(rows, versions):
                pairs.execute("INSERT INTO pairs VALUES (?, ?, ?, ?)", *pair)
            for _, position, number, is_strong in pairs.execute("SELECT * FROM pairs ORDER BY score DESC, position"):
                if self._is_pending(position) and not (record := self._index.get_by_number(number)).is_matched:
                    yield position, record, is_strong
            positions = (position for (position,) in pairs.execute("SELECT DISTINCT position FROM pairs"))
            if not len(losers := Spool(filter(self._is_pending, positions))):
                return
            rows = (self._get_row(position, self._reviews[position]) for position in losers)

    def _find_edits(
        self, rows: Iterator[InputRow], versions: set[str]
    ) -> Iterator[tuple[float, int, int | None, bool]]:
        """Yield the score, row position, record number and strength of each possible edit."""
        # The files that the table nearly equals. Only there may an edit have a wholly new text and no known author.
        close_versions = {
            file for file in versions if self._matched_counts[file] >= _MIN_CLOSE_FRACTION * self._file_sizes[file]
        }
        file_sets = [files for files in self._file_set_sizes if not versions.isdisjoint(files)]
        records = (record for files in file_sets for record in self._index.iter_unmatched(files))
        candidates = EditCandidates((record.number, self._index.get_review(record)) for record in records)
        for row in rows:
            for record in map(self._index.get_by_number, candidates.find(row) if versions else ()):
                edit = self._scorer.compare(row, self._index.get_review(record))
                if edit and (edit.is_similar or edit.is_strong or not close_versions.isdisjoint(record.files)):
                    yield edit.score, row.position, record.number, edit.is_strong
            # In any other file, it takes a long text and either the same author or the same path and an intact text.
            if (prefix := hash_prefix(row.review.text)) is not None and self._index.has_value("prefix", [prefix]):
                filters = {"prefix": [prefix], **row.get_filters("date", "product", "own_id")}
                for record in self._index.search(filters, row.review, _MAX_PREFIX_CANDIDATES):
                    edit = self._scorer.compare(row, self._index.get_review(record))
                    is_certain = edit and (edit.has_same_author or (edit.is_extension and self._file in record.files))
                    if edit and is_certain and edit.is_strong and edit.is_distinctive:
                        yield edit.score, row.position, record.number, True

    def _reserve(self, position: int, record: IndexedReview, weak_pairs: Spool[tuple[int, int]]) -> None:
        assert record.number is not None
        self._states[position - self._start] = _PAIRED
        self._index.set_matched(record, True)
        weak_pairs.append((position, record.number))

    def _resolve_weak_pairs(self, weak_pairs: Spool[tuple[int, int]], accepted_files: set[str]) -> None:
        for position, number in weak_pairs:
            record = self._index.get_by_number(number)
            if accepted_files.isdisjoint(record.files):
                self._states[position - self._start] = _PENDING
                self._index.set_matched(record, False)
            else:
                self._merge(self._get_row(position, self._reviews[position]), record)

    def _add_remaining(self, hashes: Spool[tuple[str, str]]) -> None:
        collision_count, example = 0, None
        has_labels = "opinions" in self._table.roles
        pending = zip(self._iter_pending(hashes), self._iter_pending(self._reviews), strict=True)
        for (position, (key, content_digest)), (_, review) in pending if _PENDING in self._states else ():
            while self._file_sizes and (holder := self._index.get(key)):
                if not holder.is_matched:
                    collision_count += 1
                    example = example or (review, self._index.get_review(holder))
                key = digest(key)  # The key's holder is now another row's review.
            record = IndexedReview(
                None, key, content_digest, (self._file,), position, True, True, has_labels, None, None
            )
            self._index.insert(record, review, is_input=True)
        if example:
            raise_id_collision(collision_count, *example)

    def _link(self, position: int, record: IndexedReview) -> None:
        """Record that the row at `position` is the review of `record`, which the caller then saves."""
        self._states[position - self._start] = _DONE
        self._matched_counts.update(record.files)
        self._index.add_file(record, self._file)
        record.position, record.is_matched = position, True

    def _merge(self, row: InputRow, record: IndexedReview) -> None:
        stored = self._index.get_review(record)
        merged = row.merge(stored)
        has_same_words = (merged.title, merged.text) == (stored.title, stored.text)
        if not merged.own_id:
            merged = merged._replace(id=self._get_content_id(row, merged, stored, record))
        entry = Entry.of(merged)
        has_labels = "opinions" in self._table.roles
        is_unchanged = has_same_words and hash_fields(merged) == hash_fields(stored)
        self._link(row.position, record)
        record.has_labels = has_labels or (record.has_labels and has_same_words)
        if not is_unchanged or (has_labels and entry.digest != record.digest):
            record.digest, record.is_modified = entry.digest, True
            if not self._index.is_key_used(entry.key, other_than=record.number):
                record.key = entry.key
        self._index.insert(record, merged, is_input=merged == row.review)

    def _get_content_id(self, row: InputRow, merged: Review, stored: Review, record: IndexedReview) -> str:
        """Return an id that is the hash of `merged` and its author, so that `has_author` can verify it."""
        if "id" in self._table.roles and row.review.id in row.details.cells:  # It comes from an export.
            return row.review.id
        content = hash_content(merged, row.details.authors)
        is_same = not stored.own_id and hash_content(merged, ()) == hash_content(stored, ())
        if is_same and (not row.details.authors or has_author(stored, row.details.authors)):
            return stored.id
        ids = [row.review.id] if row.review.id.startswith(content) else (f"{content}-{number}" for number in count(1))
        free_ids = (
            id_ for id_ in ids if not self._index.is_key_used(Entry.of(merged._replace(id=id_)).key, record.number)
        )
        return next(free_ids, row.review.id)

    @cached_property
    def _scorer(self) -> EditScorer:
        step = -(-len(self._table) // _SAMPLE_SIZE)
        return EditScorer(self._reviews[self._start + offset] for offset in range(0, len(self._table), step))

    def _get_row(self, position: int, review: Review) -> InputRow:
        return InputRow(position, review, RowDetails(self._table, position - self._start, self._scales), self._products)

    def _is_pending(self, position: int) -> bool:
        return self._states[position - self._start] == _PENDING

    def _iter_rows(self) -> Iterator[InputRow]:
        return (self._get_row(position, review) for position, review in self._iter_pending(self._reviews))

    def _iter_pending[T](self, items: Spool[T]) -> Iterator[tuple[int, T]]:
        """Yield the position of each row that is not yet matched, and its item."""
        for offset, item in enumerate(items.iter_range(self._start, self._start + len(self._table))):
            if self._states[offset] == _PENDING:
                yield self._start + offset, item
