"""Keeps evaluations in the graph, on nodes of their own that no score reads."""

from collections.abc import Iterable, Iterator
from typing import Any

from aspectgraph.kg.store import Store, statement, statements
from aspectgraph.spool import batches

Row = dict[str, Any]

_REVIEWS_A_TRANSACTION = 200


def write_evaluation(store: Store, run: Row, reviews: Iterable[Row]) -> None:
    """Replace a run. Questions pass over it until the last verdict is in."""
    store.write(statements("start_evaluation", run=run))
    for batch in batches(reviews, _REVIEWS_A_TRANSACTION):
        store.write(statements("write_verdicts", key=run["key"], reviews=batch))
    store.write(statements("finish_evaluation", key=run["key"]))


def stored_evaluations(store: Store) -> Iterator[tuple[Row, list[Row]]]:
    """Yield each finished run with its reviews, as `write_evaluation` takes them."""
    runs = "MATCH (e:EvaluationRun) WHERE e.finished RETURN e {.key, .gold, .extractor, .threshold, .fields} AS run"
    for row in store.read(runs, {}):
        yield row["run"], store.read(*statement("all_verdicts", key=row["run"]["key"]))
