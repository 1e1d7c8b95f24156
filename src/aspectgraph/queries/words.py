"""The customers' own sentences."""

import heapq
import logging
from collections import defaultdict
from collections.abc import Iterable
from typing import Any

import pandas as pd

from aspectgraph.errors import QueryError
from aspectgraph.kg import about
from aspectgraph.kg.store import Store, cypher
from aspectgraph.queries.certainty import wilson
from aspectgraph.queries.scope import Scope, check
from aspectgraph.queries.sentences import find_quote, spans
from aspectgraph.records import fold
from aspectgraph.spool import batches

log = logging.getLogger("aspectgraph")


_EXAMPLES = 3
_COLUMNS = "review brand product aspect theme opinion sentiment confidence rating date field quote"


def quotes(scope: Scope, sentiment: str | None, opinion: str | None, limit: int) -> pd.DataFrame:
    """Cut out the sentence of each mention."""
    columns = "key aspect theme opinion sentiment confidence field offsets"
    mentions = scope.ask("quotes", columns, sentiment=sentiment, opinion=opinion, limit=limit).to_dict("records")
    reviews = quoted(scope.store, (mention["key"] for mention in mentions))
    rows = [{**reviews[mention["key"]], **mention} for mention in mentions]
    for row in rows:
        text = row[row["field"]] or ""
        row["quote"] = find_quote(text, spans(row["offsets"])).to_text(text)
    return pd.DataFrame(rows, columns=_COLUMNS.split()).astype({"rating": float})


def disagreements(scope: Scope, limit: int) -> pd.DataFrame:
    """List the reviews whose words and stars disagree, and say if some were never judged."""
    [row] = scope.store.read("MATCH (r:Review) RETURN count(r.judge) AS judged, count(r) AS reviews", {})
    remedy = "Run `aspectgraph analyze --sentiment-model DIR`, with a model from `train sentiment`."
    if not row["judged"]:
        raise QueryError(f"{scope.store.name} holds no sentiments of whole reviews. {remedy}")
    if row["judged"] < row["reviews"]:
        log.warning("%s reviews have no sentiment yet. %s", f"{row['reviews'] - row['judged']:,}", remedy)
    return scope.ask("disagreements", "review brand product rating sentiment confidence date title text", limit=limit)


def topics(scope: Scope, by: str | None, min_reviews: int) -> pd.DataFrame:
    """List the topics: each with examples or, with `by`, with its share in each brand or period."""
    check("grouping", by, ["brand", "month", "quarter", "year"])
    graph = about.read(scope.store)
    if graph.get("refitting") or not scope.store.read("MATCH (t:Topic) RETURN t.id AS id LIMIT 1", {}):
        raise QueryError(f"{scope.store.name} has no topics. Make them with `aspectgraph refit topics`.")
    examples = {} if by else _examples(scope)
    columns = "topic topic_id group words reviews share score scored"
    rows = scope.ask("topics", columns, group=by or "all", min_reviews=min_reviews).astype({"score": float})
    scored = rows["scored"].where(rows["scored"] > 0)
    rows["low"], rows["high"] = wilson(rows["score"], scored)
    rows = rows.assign(words=rows["words"].map(", ".join)).drop(columns="scored")
    if by is None:
        return rows.drop(columns="group").assign(examples=rows["topic_id"].map(lambda id_: examples.get(id_, [])))
    volume = rows.groupby("topic_id")["reviews"].transform("sum")
    order = rows.assign(volume=-volume).sort_values(["volume", "topic_id", "group"]).index
    return rows.loc[order].rename(columns={"group": by if by == "brand" else "period"})


def _examples(scope: Scope) -> dict[int, list[str]]:
    best: defaultdict[int, list[tuple[Any, ...]]] = defaultdict(list)
    for row in scope.store.stream(cypher("queries/topic_examples"), scope.parameters):
        keep_best(best[row["id"]], (row["merit"], row["key"], row["field"], *row["offsets"]), 3 * _EXAMPLES)
    reviews = quoted(scope.store, (key for found in best.values() for _, key, *_ in found))
    examples = {}
    for id_, found in best.items():
        # A stored span may be part of a sentence: a long one, or one that an earlier version split at an abbreviation.
        sources = [(reviews[key][field], (start, end)) for _, key, field, start, end in sorted(found, reverse=True)]
        texts = [find_quote(text, [span]).to_text(text) for text, span in sources]
        examples[id_] = list({fold(text): text for text in texts}.values())[:_EXAMPLES]
    return examples


def keep_best[T: tuple[Any, ...]](heap: list[T], item: T, size: int) -> None:
    """Keep the `size` greatest items of a stream."""
    (heapq.heappush if len(heap) < size else heapq.heappushpop)(heap, item)


def quoted(store: Store, keys: Iterable[str]) -> dict[str, dict[str, Any]]:
    """Fetch reviews by key, each once however many of its mentions are quoted."""
    found = (store.read(cypher("queries/quoted"), {"keys": batch}) for batch in batches(set(keys), 1000))
    return {row["key"]: row for rows in found for row in rows}
