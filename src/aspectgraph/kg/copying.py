"""Copies a graph from one store to another, with no extraction."""

from collections.abc import Iterator
from typing import Any

from aspectgraph.console import tracking
from aspectgraph.errors import StoreError
from aspectgraph.kg import about
from aspectgraph.kg.evaluations import stored_evaluations, write_evaluation
from aspectgraph.kg.load import write_reviews
from aspectgraph.kg.scores import refresh_scores
from aspectgraph.kg.store import Store, statement, statements
from aspectgraph.kg.themes import stored_taxonomy, write_themes
from aspectgraph.kg.topics import stored_topics, write_topics
from aspectgraph.spool import Ledger, Spool, batches

_REVIEWS_A_TRANSACTION = 1000


def copy_graph(source: Store, target: Store, progress: bool) -> None:
    """Make `target` equal to `source`. It may hold an earlier or unfinished copy, but no other review."""
    # The source is let go before the target is opened, so the two may even be the same.
    with source.session():
        graph, taxonomy, topics = about.read(source), stored_taxonomy(source), stored_topics(source)
        products = {row["id"]: row for row in source.read(*statement("all_products"))}
        placed = "MATCH (a:Aspect) WHERE a.theme IS NOT NULL RETURN a.name AS name, a.theme AS theme"
        themes = {row["name"]: row["theme"] for row in source.read(placed, {})}
        reviews, keys = Spool(source.stream(*statement("all_reviews"))), Ledger()
        evaluations = Spool(stored_evaluations(source))
    for review in reviews:
        keys[review["key"]] = 1

    with target.session("create"), tracking(len(reviews), progress, "Copying") as track:
        strangers = sum(not keys.get(row["key"]) for row in target.stream("MATCH (r:Review) RETURN r.key AS key", {}))
        if strangers:
            raise StoreError(
                f"{target.name} holds {strangers:,} reviews that {source.name} does not. Copy to a new graph instead."
            )
        # Until the end, the target is marked as one whose contents may be mixed.
        target.write([about.update(switching=True, refitting=True, loading=True), *statements("clear_themes")])
        write_reviews(target, track(reviews), products)
        write_themes(target, taxonomy, themes)
        target.write([("MATCH (t:Topic) DETACH DELETE t", {}), *write_topics(topics)])
        for batch in batches(_with_topics(reviews), _REVIEWS_A_TRANSACTION):
            target.write(statements("write_review_topics", rows=batch))
        for evaluation in evaluations:
            write_evaluation(target, *evaluation)
        target.write([about.copy_properties(graph, about.read(target))])
        refresh_scores(target)


def _with_topics(reviews: Spool[dict[str, Any]]) -> Iterator[dict[str, Any]]:
    return ({"key": review["key"], "topics": review["topics"]} for review in reviews if review["topics"])
