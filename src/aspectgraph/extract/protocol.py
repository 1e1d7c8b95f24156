"""What every extractor is."""

from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from typing import TYPE_CHECKING, Protocol

from aspectgraph.records import FIELDS, Mention, Outcome, Review

if TYPE_CHECKING:
    from aspectgraph.topics.taxonomy import Theme


class Extractor(Protocol):
    """Finds (aspect, opinion, sentiment) mentions in reviews' titles and texts. Subclass it for the defaults."""

    name: str  # Stored with each mention, so a report can say who found it.
    version: str  # Reviews that were read by another name or version are read again.
    languages: Collection[str] | None = ("en",)  # It never sees a review in another. None is any.
    workers: int | None = None  # How many threads should call it. None keeps every core busy.
    batch: int = 16  # The most reviews a call.
    themes: Sequence[Theme] | None = None  # The taxonomy for a graph that has none yet.

    def extract(self, reviews: Iterable[Review]) -> Iterator[Outcome]:
        """Yield each review's mentions, in input order. They never depend on the other reviews.

        A review that it fails on is `Unscored`. ExtractionError stops the run.
        """

    def account(self) -> list[str]:
        """Return what the user should know about its work so far, a line each."""
        return []


def by_field(review: Review, read: Callable[[str], Iterable[Mention]]) -> list[Mention]:
    """Read a review's title and text apart."""
    texts = ((field, getattr(review, field)) for field in FIELDS)
    return [m if field == m.field else m._replace(field=field) for field, text in texts if text for m in read(text)]
