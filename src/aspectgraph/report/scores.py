"""The scores that both pages show, asked for once."""

from collections.abc import Iterator
from typing import Any

import pandas as pd

from aspectgraph.kg import about
from aspectgraph.kg.store import Store, cypher
from aspectgraph.kg.verification import is_incomplete
from aspectgraph.queries import Questions
from aspectgraph.queries.scope import Scope
from aspectgraph.topics.taxonomy import OTHER, OVERALL

MIN_REVIEWS = 5

_MOST_SUBJECTS = 30


class Scores:
    """A graph's main tables. In each, the theme (or the aspect, before there are themes) is called `subject`."""

    def __init__(self, store: Store) -> None:
        self.store, self.questions, self.by = store, Questions(store), Scope(store, None, {}).by
        self.is_incomplete = is_incomplete(about.read(store))
        self.stats = self.questions.stats().to_dict("records")[0]
        overview = self.named(self.questions.aspects(by=self.by, top=_MOST_SUBJECTS))
        self.overview = overview.sort_values("subject", key=lambda names: names == OTHER, kind="stable")
        self.brands, self.products = self.named(self.questions.brands()), self.named(self.questions.products())
        self.volumes = pd.DataFrame(
            store.read(cypher("report/volumes"), {}), columns=["product_id", "product", "brand", "reviews"]
        )
        by_brand = self.volumes.groupby("brand")["reviews"].sum()
        self.brand_volumes = by_brand.sort_values(ascending=False, kind="stable")
        self.topics = self.questions.topics() if self.stats["topics"] else pd.DataFrame()

    def named(self, rows: pd.DataFrame) -> pd.DataFrame:
        """Rename a question's theme or aspect column."""
        return rows.rename(columns={self.by: "subject"})

    def mentions(self) -> Iterator[dict[str, Any]]:
        """Yield each review's key, product, brand and mentions."""
        return self.store.stream(cypher("report/mentions"), {"by": self.by, "aspect": None, "theme": None})


def specific(rows: pd.DataFrame) -> pd.DataFrame:
    """Leave out the rows that are about nothing in particular."""
    return rows[~rows["subject"].isin([OVERALL, OTHER])]
