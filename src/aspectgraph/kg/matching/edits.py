"""Finds the stored review of which a row without a matching id is an edit."""

import math
import re
from collections import Counter
from collections.abc import Iterable, Iterator
from itertools import pairwise
from typing import NamedTuple

from aspectgraph.ingest.ids import has_author
from aspectgraph.kg.matching.fields import InputRow
from aspectgraph.kg.matching.index import get_columns, to_sql
from aspectgraph.records import Review
from aspectgraph.spool import TemporaryDatabase

DISTINCTIVE_WORDS = 8  # Two customers hardly ever write the same text with this many different words.

_MIN_SIMILARITY = 0.6
_MIN_RARE_BIGRAMS = 3
_MAX_WORDS = 200  # Of each end of a text.
_BLOCK_WORDS = 5
_MAX_BLOCK_SIZE, _MAX_CANDIDATES = 30, 6


class Edit(NamedTuple):
    """The evidence that a row is an edit of a stored review. A higher `score` is a better match."""

    score: float
    is_strong: bool  # Whether it suffices for a review that is missing from a file's new version.
    has_same_author: bool
    is_similar: bool
    is_extension: bool  # Whether one text is the other with words added at one end.
    is_distinctive: bool


def split_words(text: str) -> list[str]:
    """Return the words of `text`, without case. Of a long text, only both ends count."""
    words = re.findall(r"\w+", text.casefold()) or text.split()
    return words if len(words) <= 2 * _MAX_WORDS else words[:_MAX_WORDS] + words[-_MAX_WORDS:]


class EditScorer:
    """Weighs words by their rarity in `sample`, so that stock phrases and templates are no evidence."""

    def __init__(self, sample: Iterable[Review]) -> None:
        self._frequencies, self._sample_size = Counter[int](), 0
        for review in sample:
            words = split_words(review.words)
            self._frequencies.update({*map(hash, words), *map(hash, pairwise(words)), _hash_context(review)})
            self._sample_size += 1

    def compare(self, row: InputRow, stored: Review) -> Edit | None:
        """Return the evidence that `row` is an edit of `stored`, or None if it is not one."""
        if not row.is_compatible(stored) or (has_same_author := has_author(stored, row.details.authors)) is False:
            return None
        review = row.merge(stored)
        words, stored_words = split_words(review.words), split_words(stored.words)
        shared_words = set(words) & set(stored_words)
        similarity = 2 * self._weigh(shared_words) / (self._weigh(set(words)) + self._weigh(set(stored_words)) or 1)
        shorter, longer = sorted(map(split_words, (review.text, stored.text)), key=len)
        is_distinctive = len(shared_words) >= DISTINCTIVE_WORDS
        has_same_title = row.review.title == stored.title or not row.details.table.has_role("title")
        is_extension = (has_same_title or is_distinctive) and (
            shorter in (longer[: len(shorter)], longer[-len(shorter) :]) if shorter else has_same_title
        )
        is_similar = is_extension or similarity >= _MIN_SIMILARITY
        has_same_date = bool(row.review.date and stored.date and row.is_date_compatible(stored))
        shared_bigrams = set(pairwise(words)) & set(pairwise(stored_words))
        rare_count = sum(self._frequencies[hash(bigram)] <= 1 for bigram in shared_bigrams)
        if has_same_author:
            is_strong = is_similar or has_same_date
        else:
            is_strong = is_similar and is_distinctive and rare_count >= _MIN_RARE_BIGRAMS
        has_context = has_same_date or bool(has_same_title and stored.title)
        has_same_rating = review.rating == stored.rating
        if is_similar:
            is_weak = row.is_date_compatible(stored) and (has_context or has_same_rating or review.text == stored.text)
        elif row.review.own_id and stored.own_id:  # An id with a wholly new text is a collision.
            is_weak = False
        else:  # A wholly new text needs fields that are all unchanged, and that no other row has.
            context = _hash_context(review)
            is_weak = has_context and context == _hash_context(stored) and self._frequencies[context] <= 1
        if not (is_strong or is_weak):
            return None
        score = 2 * is_strong + is_extension + similarity + has_same_date + has_same_rating / 4
        return Edit(score, is_strong, bool(has_same_author), is_similar, is_extension, is_distinctive)

    def _weigh(self, words: set[str]) -> float:
        return math.fsum(math.log((self._sample_size + 1) / max(self._frequencies[hash(word)], 1)) for word in words)


class EditCandidates(TemporaryDatabase):
    """A blocking index: it lists reviews under short parts of their content, some of which an edit keeps."""

    def __init__(self, reviews: Iterable[tuple[int | None, Review]]) -> None:
        super().__init__(
            "blocks (block, product, date, number, PRIMARY KEY (block, product, date, number)) WITHOUT ROWID"
        )
        for number, review in reviews:
            columns = get_columns(review)
            for block, _ in _iter_blocks(review, [_BLOCK_WORDS], 2):
                self.execute(
                    "REPLACE INTO blocks VALUES (?, ?, ?, ?)", block, columns["product"], columns["date"], number
                )

    def find(self, row: InputRow) -> list[int]:
        """Return the numbers of the few reviews that share the most blocks with `row`."""
        scores, filters = Counter[int](), row.get_filters("product", "date")
        undated_filters = {column: values for column, values in filters.items() if column != "date"}
        for block, is_selective in dict(_iter_blocks(row.review, range(1, _BLOCK_WORDS + 1), 4)).items():
            condition, values = to_sql({"block": [block], **(undated_filters if is_selective else filters)})
            rows = self.execute(
                f"SELECT number FROM blocks WHERE {condition} LIMIT {_MAX_BLOCK_SIZE}", *values
            ).fetchall()
            scores.update({number: 1 + 1 / len(rows) for (number,) in rows})
        return [number for number, _ in scores.most_common(_MAX_CANDIDATES)]


def _hash_context(review: Review) -> int:
    return hash((review.product_id, review.title, review.rating, review.date))


def _iter_blocks(review: Review, lengths: Iterable[int], longest_count: int) -> Iterator[tuple[int, bool]]:
    """Yield each block's hash, and whether it is selective enough to be searched on all dates."""
    words = split_words(review.text)
    for length in lengths:
        for side, part in enumerate((words[:length], words[-length:])):
            yield hash((side, *part)), len(part) == _BLOCK_WORDS
            if review.title:
                yield hash((side, review.title, *part)), True
    for word in sorted(set(words), key=lambda word: (-len(word), word))[:longest_count]:
        yield hash(word), False
    if review.title:
        yield hash(("title", review.title)), False
    if review.date:
        yield 0, False
    if review.title or review.date:
        yield _hash_context(review), False
