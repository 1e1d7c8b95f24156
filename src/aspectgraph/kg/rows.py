"""A review and its mentions, as the graph's write statements take them."""

from collections.abc import Collection, Sequence
from typing import Any, NamedTuple

from aspectgraph.records import SENTIMENT_SCORES, Outcome, Review, Unscored, digest, fold
from aspectgraph.topics.aspects import subject_name

FAILED = "failed"  # In place of a reader's version, so that the next run reads the review again.
DATA_FRAME = "(DataFrame)"  # Stands for a path in a review's `files`.

_NO_SPAN = (-1, -1)  # A stored list cannot hold nulls.


class Entry(NamedTuple):
    """A review, with its identity in the graph, a digest of all that it says, and the files that hold it."""

    key: str
    digest: str
    review: Review
    files: tuple[str, ...] = ()

    @classmethod
    def of(cls, review: Review) -> Entry:
        """Stored graphs rely on these hashes."""
        said = review.title, review.text, review.rating, str(review.date), review.opinions
        return cls(
            digest(review.source if review.own_id else None, review.product_id, review.id), digest(*said), review
        )


def reader_tag(extractor: str, version: str) -> str:
    """Name an extractor's version briefly, since every review records the one that read it."""
    return f"{extractor} {digest(version)[:8]}"


def review_row(entry: Entry, outcome: Outcome, extractor: str, reader: str) -> dict[str, Any]:
    """Return a row for write_reviews.cypher."""
    review, unscored = entry.review, outcome if isinstance(outcome, Unscored) else None
    mentions = () if isinstance(outcome, Unscored) else outcome
    properties = {
        **_get_field_properties(entry),
        "reader": f"{extractor} {FAILED}" if unscored and unscored.failed else reader,
        "unscored": unscored and unscored.reason,
        "title": review.title or None,
        "text": review.text,
        "lang": review.lang,
        **dict.fromkeys(("sentiment", "sentiment_confidence", "judge")),  # They were of the text before.
    }
    return {
        "key": entry.key,
        "product": review.product_id,
        "date": review.date and review.date.isoformat(),
        "properties": properties,
        "mentions": [
            {
                "name": subject_name(m),
                "aspect": m.aspect,
                "opinion": m.opinion,
                "sentiment": m.sentiment,
                "score": SENTIMENT_SCORES[m.sentiment],
                "category": m.category,
                "confidence": m.confidence,
                "field": m.field,
                "offsets": [*(m.aspect_span or _NO_SPAN), *(m.opinion_span or _NO_SPAN)],
                "extractor": extractor,
            }
            for m in mentions
        ],
    }


def to_update_row(stored_key: str, entry: Entry, is_complete: bool) -> dict[str, Any]:
    """Return a row for update_reviews.cypher.

    Unless `is_complete`, the review is still to be extracted. Its digest is then cleared, so that it matches no row.
    """
    review = entry.review
    return {
        "stored_key": stored_key,
        "key": entry.key,
        "product": review.product_id,
        "date": review.date and review.date.isoformat(),
        "properties": _get_field_properties(entry if is_complete else entry._replace(digest="")),
    }


def get_file_properties(file: str | None, files: Sequence[str]) -> dict[str, Any]:
    """Return a review's `file`, and its `files`, which are stored only if there are several."""
    return {"file": None if file == DATA_FRAME else file, "files": list(files) if len(files) > 1 else None}


def product_row(review: Review, disabled_roles: Collection[str]) -> dict[str, Any]:
    """Return a row for write_products.cypher. It clears a name or a brand whose role is in `disabled_roles`."""
    name = review.product or (review.product_id if "product" in disabled_roles else None)
    brand_key = fold(review.brand) if review.brand else "" if "brand" in disabled_roles else None
    return {"id": review.product_id, "name": name, "brand": review.brand, "brand_key": brand_key}


def _get_field_properties(entry: Entry) -> dict[str, Any]:
    review = entry.review
    fields = {"id": review.id, "source": review.source, "digest": entry.digest, "rating": review.rating}
    return fields | get_file_properties(review.file, entry.files)
