"""The ids of reviews whose input has none: a hash of the content, and the number of its occurrence."""

import hashlib
import json
import re
import unicodedata
from collections.abc import Sequence
from itertools import combinations

from aspectgraph.ingest.values import as_name
from aspectgraph.records import Review

_CONTENT_ID = re.compile(r"[0-9a-f]{20}-\d+")


def normalize_text(value: object) -> str:
    """Reduce a value to a form that ignores its spacing, Unicode composition and style of apostrophe."""
    return unicodedata.normalize("NFC", as_name(value)).replace("’", "'")


def hash_content(review: Review, authors: Sequence[str]) -> str:
    """Hash a review's content. Stored graphs rely on this value."""
    parts = review.product_id, review.title, review.text, review.rating, review.date, *authors
    return hashlib.blake2b(json.dumps(list(map(normalize_text, parts))).encode(), digest_size=10).hexdigest()


def is_content_id(review_id: str) -> bool:
    """Tell whether aspectgraph generated an id, even if it now comes from the id column of an export."""
    return bool(_CONTENT_ID.fullmatch(review_id))


def has_author(review: Review, authors: Sequence[str]) -> bool | None:
    """Tell whether `review` was written by `authors`, the cells that name a row's reviewer. None means unknown.

    The graph stores no reviewer, but a content id can be recomputed only with the right one.
    """
    if review.own_id or not authors:
        return None
    content_hash = review.id.partition("-")[0]
    for size in range(len(authors), -1, -1):  # The earlier file may have had fewer of these columns.
        if any(hash_content(review, subset) == content_hash for subset in combinations(authors, size)):
            return bool(size) or None
    return False
