"""The Python API over the Cypher files."""

import copy
import datetime
import json
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from typing import Any, Unpack

import pandas as pd

from aspectgraph.errors import QueryError, StoreError
from aspectgraph.kg import about
from aspectgraph.kg.read_only import validate_query
from aspectgraph.kg.scores import refresh_scores
from aspectgraph.kg.store import Store, cypher
from aspectgraph.kg.verification import warn_if_incomplete
from aspectgraph.queries import complaints, rankings, timeline, verdicts, words
from aspectgraph.queries.certainty import with_interval
from aspectgraph.queries.pasting import for_pasting
from aspectgraph.queries.scope import Filters, Scope, at_least_one, check, first
from aspectgraph.records import SENTIMENT_SCORES

NAMES = "stats aspects products brands compare drivers trend changes opinions together quotes topics".split()
NAMES += ["disagreements", *verdicts.NAMES]


class Questions(verdicts.Verdicts):
    """Each method answers one question as a DataFrame; docs/questions.md explains the columns.

    All take the `Filters`. `by` is "theme" or "aspect": by default themes, unless an aspect is chosen.
    `min_reviews` is the least evidence for a row, and `top` keeps the first so many themes, aspects or rows.
    """

    def __init__(self, store: Store) -> None:
        self._store = store

    def stats(self) -> pd.DataFrame:
        """One row: how many reviews, products, brands, mentions, aspects, themes and topics the graph holds."""
        with self._store.session():
            warn_if_incomplete(self._store)
            return pd.DataFrame(self._store.read(cypher("queries/stats"), {}))

    def aspects(
        self, *, by: str = "aspect", min_reviews: int = 1, top: int | None = None, **filters: Unpack[Filters]
    ) -> pd.DataFrame:
        """What do people talk about, how much, and how warmly? The most mentioned come first."""
        with self._scope(by, filters) as scope:
            rows = scope.ask("aspects", "subject reviews share praise complaints score", min_reviews=min_reviews)
        return first(with_interval(rows), top, scope.by)

    def brands(
        self,
        *,
        by: str | None = None,
        weight: str = "mentions",
        min_reviews: int = 5,
        top: int | None = None,
        **filters: Unpack[Filters],
    ) -> pd.DataFrame:
        """Each brand's score and rank: the most mentioned themes first, then the best brands.

        A product counts by its reviews that mention the theme or, with `weight="all-reviews"`, by all its
        reviews. Rows under `min_reviews` have no percentile. Names choose rows and never change their
        figures; dates and ratings choose reviews. `low`, `high` and `standing` allow for the differences between
        products where a brand has several; for a brand with one, they are about that product.
        """
        with self._scope(by, filters) as scope:
            return first(rankings.brands(scope, weight, min_reviews), top, scope.by)

    def products(
        self, *, by: str | None = None, min_reviews: int = 5, top: int | None = None, **filters: Unpack[Filters]
    ) -> pd.DataFrame:
        """Like `brands`, for products."""
        with self._scope(by, filters) as scope:
            return first(rankings.products(scope, min_reviews), top, scope.by)

    def compare(
        self,
        a: str,
        b: str,
        *,
        by: str | None = None,
        min_reviews: int = 5,
        top: int | None = None,
        **filters: Unpack[Filters],
    ) -> pd.DataFrame:
        """Where does one brand or product beat another? `gap` is a's score minus b's; the surest come first.

        As in `brands`, the interval and the test allow for the differences between a brand's products.
        """
        with self._scope(by, filters) as scope:
            return first(rankings.compare(scope, a, b, max(1, min_reviews)), top)

    def drivers(
        self, *, by: str | None = None, min_reviews: int = 5, top: int | None = None, **filters: Unpack[Filters]
    ) -> pd.DataFrame:
        """How many stars lower are reviews with each complaint, other complaints being equal? An association."""
        with self._scope(by, filters) as scope:
            return first(complaints.drivers(scope, min_reviews), top)

    def together(
        self, *, by: str | None = None, min_reviews: int = 5, top: int | None = None, **filters: Unpack[Filters]
    ) -> pd.DataFrame:
        """Which complaints come in the same review more often than by chance? The surest come first."""
        with self._scope(by, filters) as scope:
            return first(complaints.together(scope, min_reviews), top)

    def trend(
        self,
        *,
        period: str = "quarter",
        by: str | None = None,
        min_reviews: int = 5,
        top: int | None = None,
        **filters: Unpack[Filters],
    ) -> pd.DataFrame:
        """Each theme's score and complaints in each calendar month, quarter or year."""
        with self._scope(by, filters) as scope:
            return first(timeline.trend(scope, period, min_reviews), top, scope.by)

    def changes(
        self,
        *,
        period: str = "quarter",
        split: str | datetime.date | None = None,
        by: str | None = None,
        min_reviews: int = 5,
        top: int | None = None,
        **filters: Unpack[Filters],
    ) -> pd.DataFrame:
        """What moved? Sets the `period` up to the newest review, or `until`, against the period before.

        With `split`, it sets all reviews from that day on against all before. Outlying dates do not count as the
        newest. "steady" means that the reviews rule out a material change, and "unclear" that they are too few to tell.
        """
        with self._scope(by, filters) as scope:
            return first(timeline.changes(scope, period, split, min_reviews), top)

    def opinions(
        self,
        *,
        sentiment: str | None = None,
        by: str = "aspect",
        min_reviews: int = 1,
        top: int | None = None,
        **filters: Unpack[Filters],
    ) -> pd.DataFrame:
        """In which words do people put it? Negation and degree words are kept; the commonest come first."""
        check("sentiment", sentiment, SENTIMENT_SCORES)
        with self._scope(by, filters) as scope:
            columns = "subject opinion sentiment reviews"
            return first(scope.ask("opinions", columns, sentiment=sentiment, min_reviews=min_reviews), top)

    def quotes(
        self, *, sentiment: str | None = None, opinion: str | None = None, limit: int = 20, **filters: Unpack[Filters]
    ) -> pd.DataFrame:
        """The sentences behind a number, a row a mention, the extractor's surest first."""
        check("sentiment", sentiment, SENTIMENT_SCORES)
        with self._scope("aspect", filters) as scope:
            return words.quotes(scope, sentiment, opinion, at_least_one("limit", limit))

    def topics(
        self, *, by: str | None = None, min_reviews: int = 1, top: int | None = None, **filters: Unpack[Filters]
    ) -> pd.DataFrame:
        """What are the reviews about? `by` splits each topic by "brand", "month", "quarter" or "year"."""
        with self._scope("aspect", filters) as scope:
            return first(words.topics(scope, by, min_reviews), top, "topic_id")

    def disagreements(self, *, limit: int = 20, **filters: Unpack[Filters]) -> pd.DataFrame:
        """The reviews that read positive but have one or two stars, or negative with four or five."""
        with self._scope("aspect", filters) as scope:
            return words.disagreements(scope, at_least_one("limit", limit))

    def cypher(self, query: str, /, **parameters: Any) -> pd.DataFrame:
        """Run your own read-only Cypher. Pass values as `$name` parameters; a date arrives as ISO text."""
        values = json.loads(json.dumps(parameters, default=_plain))
        validate_query(query)
        with self._store.session():
            warn_if_incomplete(self._store)
            if not about.read(self._store).get("stale"):
                return pd.DataFrame(self._store.read(query, values))
        # A run was killed, and the query may use the stored scores. A read-only or busy graph keeps them as they are.
        with suppress(StoreError), self._store.session("write"):
            refresh_scores(self._store)
        with self._store.session():
            return pd.DataFrame(self._store.read(query, values))

    def show_cypher(self, name: str, /, *arguments: str, **options: Any) -> str:
        """Return a question's Cypher with its parameters written in, to paste into Neo4j Browser."""
        check("question", name, NAMES)
        recorder = copy.copy(self)
        recorder._asked = []
        getattr(recorder, name)(*arguments, **options)
        return for_pasting(*recorder._asked[-1]) if recorder._asked else cypher(f"queries/{name}").strip()

    @contextmanager
    def _scope(self, by: str | None, filters: Filters) -> Iterator[Scope]:
        with self._store.session():
            yield (scope := Scope(self._store, by, filters))
        self._note(*scope.asked())


def _plain(value: Any) -> Any:
    if isinstance(value, datetime.date):
        return value.isoformat()
    if isinstance(value, set) or hasattr(value, "tolist"):
        return list(value) if isinstance(value, set) else value.tolist()
    raise QueryError(f"A parameter cannot be a {type(value).__name__}.")
