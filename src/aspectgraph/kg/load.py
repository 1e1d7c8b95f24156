"""Writes reviews into the graph, each whole or not at all."""

from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from itertools import chain, islice, tee
from typing import Any

from aspectgraph.errors import ExtractionError
from aspectgraph.kg import about
from aspectgraph.kg.plan import Plan
from aspectgraph.kg.rows import FAILED, review_row
from aspectgraph.kg.store import Statement, Store, statements
from aspectgraph.records import Outcome, Review, Unscored
from aspectgraph.spool import batches

Row = dict[str, Any]

_REVIEWS_A_TRANSACTION = 1000
_WEIGHT_A_TRANSACTION = 2_000_000  # Characters, with a mention counted as a hundred.


def load(
    store: Store, plan: Plan, find: Callable[[Iterable[Review]], Iterable[Outcome]], properties: Mapping[str, object]
) -> Counter[Unscored]:
    """Carry out a plan, writing a batch at a time as its mentions arrive, and count the reviews left unscored.

    `properties` are set on the graph's own node. Scores are left stale.
    """
    entries, ahead = tee(plan)
    unscored = Counter[Unscored]()

    def rows() -> Iterator[Row]:
        for entry, outcome in zip(entries, find(entry.review for entry in ahead), strict=True):
            if isinstance(outcome, Unscored):
                unscored[outcome] += 1
            yield review_row(entry, outcome, plan.extractor, plan.reader)

    # An extractor that fails on its first batch leaves the graph as it was.
    transactions = _transactions(rows())
    first_transactions = list(islice(transactions, 1))
    properties = {"extractor": plan.extractor, "reader": plan.reader, **properties}
    writer = _Writer(store, plan.products, [about.update(**properties, switching=plan.switching or None, loading=True)])
    # The keys change first: after an interruption, the same rows then match by key.
    for batch in batches(plan.updates, _REVIEWS_A_TRANSACTION):
        ids = _get_product_ids(batch)
        writer.write(statements("update_reviews", rows=batch, ids=ids), ids)
    for batch in batches(plan.file_updates, _REVIEWS_A_TRANSACTION):
        writer.write(statements("update_files", rows=batch))
    writer.write_reviews(chain(first_transactions, transactions))
    failures = any(outcome.failed for outcome in unscored) or None
    store.write([about.update(**properties, switching=None, loading=None, failures=failures)])
    return unscored


def write_reviews(store: Store, rows: Iterable[Row], products: dict[str, Row]) -> None:
    """Write review rows and their products."""
    _Writer(store, products).write_reviews(_transactions(rows))


class _Writer:
    """Writes `opening` in the first transaction, and each of `products` in that of its first review."""

    def __init__(self, store: Store, products: dict[str, Row], opening: Sequence[Statement] = ()) -> None:
        self._store, self._unwritten_products, self._opening = store, dict(products), opening

    def write(self, changes: Sequence[Statement], product_ids: Iterable[str] = ()) -> None:
        products = [self._unwritten_products.pop(id_) for id_ in product_ids if id_ in self._unwritten_products]
        product_changes = statements("write_products", products=products) if products else []
        self._store.write([*self._opening, *product_changes, *changes])
        self._opening = ()

    def write_reviews(self, transactions: Iterable[list[Row]]) -> None:
        """Write batches of review rows, and last the names and brands of the other products."""
        for batch in transactions:
            ids, keys = _get_product_ids(batch), [row["key"] for row in batch]
            has_failures = any(row["properties"]["reader"].endswith(FAILED) for row in batch)
            failures = [about.update(failures=True)] * has_failures
            self.write([*failures, *statements("write_reviews", reviews=batch, keys=keys, ids=ids)], ids)
        for ids in batches(list(self._unwritten_products), _REVIEWS_A_TRANSACTION):
            self.write([], ids)


def _get_product_ids(rows: Iterable[Row]) -> list[str]:
    return sorted({row["product"] for row in rows if row["product"]})


def _transactions(rows: Iterable[Row]) -> Iterator[list[Row]]:
    """When the extractor stops the run, what it had found until then is still written."""
    batch, weight = [], 0
    try:
        for row in rows:
            batch.append(row)
            weight += len(row["properties"]["text"]) + 100 * len(row["mentions"])
            if len(batch) == _REVIEWS_A_TRANSACTION or weight > _WEIGHT_A_TRANSACTION:
                yield batch
                batch, weight = [], 0
    except ExtractionError:
        yield from [batch] * bool(batch)
        raise
    yield from [batch] * bool(batch)
