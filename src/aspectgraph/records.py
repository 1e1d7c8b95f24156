"""The records that the stages hand to each other. They are tuples, which are the quickest to make and spool."""

import datetime
import hashlib
import json
import re
import unicodedata
from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache
from typing import Any, Literal, NamedTuple

Span = tuple[int, int]
Field = Literal["title", "text"]

FIELDS: tuple[Field, ...] = ("title", "text")
MODES = ("exact", "overlap", "semantic", "hybrid")  # The ways in which a prediction may match a label.
SENTIMENT_SCORES = {"positive": 1.0, "neutral": 0.5, "negative": 0.0, "conflict": 0.5}


class Mention(NamedTuple):
    """One opinion in one review.

    Spans are character offsets into `field`. `aspect` is None where none is
    named ("Works great"), and `opinion` is None where no words state it.
    """

    aspect: str | None
    aspect_span: Span | None
    opinion: str | None
    opinion_span: Span | None
    sentiment: str
    category: str | None = None
    confidence: float = 1.0
    field: Field = "text"

    def to_record(self) -> dict[str, Any]:
        """Return the mention as it stands in a JSON Lines record."""
        return {name: list(value) if isinstance(value, tuple) else value for name, value in self._asdict().items()}

    @classmethod
    def from_record(cls, record: dict[str, Any]) -> Mention:
        """Build a mention from one entry of a record's `opinions`, without checking it."""
        aspect_span, opinion_span = record.get("aspect_span"), record.get("opinion_span")
        confidence = record.get("confidence")
        return cls(
            aspect=record.get("aspect"),
            aspect_span=tuple(aspect_span) if aspect_span else None,
            opinion=record.get("opinion"),
            opinion_span=tuple(opinion_span) if opinion_span else None,
            sentiment=record["sentiment"],
            category=record.get("category"),
            confidence=1.0 if confidence is None else confidence,
            field=record.get("field") or "text",
        )


@dataclass(frozen=True, slots=True)
class Unscored:
    """Why an extractor did not read a review. That is not "no opinions": the review counts in no score or share."""

    reason: str
    failed: bool = False  # The next run tries again.


Outcome = Sequence[Mention] | Unscored


class Review(NamedTuple):
    """One review, cleaned and joined to its product.

    `id` is the input's own id or, without one, a hash of the content.
    `product_id` is None only when the input names neither a product nor a brand.
    `opinions` holds the input's own labels, for the `given` extractor. `rating` is out of five.
    """

    id: str
    text: str
    title: str = ""
    rating: float | None = None
    date: datetime.date | None = None
    product_id: str | None = None
    product: str | None = None
    brand: str | None = None
    lang: str | None = None
    own_id: bool = False
    opinions: tuple[Mention, ...] | None = None
    file: str | None = None
    source: str | None = None

    @property
    def words(self) -> str:
        """The title and the text together."""
        return f"{self.title} {self.text}".strip()

    def to_record(self, outcome: Outcome) -> dict[str, Any]:
        """Return the review and its mentions as one JSON Lines record, without the fields it lacks."""
        details = {
            "title": self.title or None,
            "rating": self.rating,
            "date": self.date and self.date.isoformat(),
            "product_id": self.product_id,
            "product": self.product,
            "brand": self.brand,
            "lang": self.lang,
        }
        known = {name: value for name, value in details.items() if value is not None}
        record = {"id": self.id, "text": self.text, **known}
        if isinstance(outcome, Unscored):
            return {**record, "opinions": None if outcome.failed else [], "unscored": outcome.reason}
        return {**record, "opinions": [mention.to_record() for mention in outcome]}


def fingerprint(text: str) -> str:
    """Reduce a text to what survives differing tokenisation and case."""
    return re.sub(r"[\W_]+", "", text.lower()) or text


def digest(*parts: object) -> str:
    """Hash some JSON values. Stored graphs rely on this."""
    return hashlib.blake2b(json.dumps(parts).encode(), digest_size=12).hexdigest()


@lru_cache(16_384)
def fold(name: str) -> str:
    """Reduce a brand's or product's name to what identifies it, whatever its case, spacing and final stop.

    >>> fold(" NOKIA  Mobile") == fold("Nokia Mobile.")
    True
    """
    return " ".join(unicodedata.normalize("NFKC", name).casefold().replace("’", "'").split()).rstrip(".") or name
