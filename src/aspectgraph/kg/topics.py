"""Keeps the graph's topics, and each review's mix of them."""

import logging
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import asdict
from statistics import fmean
from typing import Any

from aspectgraph.console import tracking
from aspectgraph.kg import about
from aspectgraph.kg.sampling import compare_with_snapshot, sample_reviews, take_snapshot
from aspectgraph.kg.store import Statement, Store, statement, statements
from aspectgraph.spool import Spool, batches
from aspectgraph.topics.embedding import ENGLISH, Embedder, LazyEmbedder, load_embedder
from aspectgraph.topics.model import SAMPLE_SENTENCES, Sentence, Share, Topic, Topics, sentences

log = logging.getLogger("aspectgraph")

# Growth embeds every review again. At this fraction, the total is at most three times that of a single run.
_MAX_UNSEEN_FRACTION = 1 / 3
# An outlier is less similar to its topics than this quantile of the reviews that they were fitted on.
_OUTLIER_QUANTILE = 0.1
_MAX_OUTLIER_FRACTION, _MIN_OUTLIER_COUNT = 0.02, 5  # Outliers in excess of that quantile, which trigger growth.
_REVIEWS_A_TRANSACTION = 1000
_WAITING = "MATCH (r:Review) WHERE r.topics IS NULL AND r.unscored IS NULL RETURN r.key AS key LIMIT 1"


def stored_topics(store: Store) -> list[Topic]:
    """Return the graph's topics."""
    return [Topic(**row) for row in store.read(*statement("stored_topics"))]


def update_topics(store: Store, embedder: LazyEmbedder, method: str, progress: bool, refit: bool = False) -> None:
    """Grow the topics if their fit is stale, or replace them with `refit`. Then assign them to reviews without any."""
    graph, has_pending_reviews = about.read(store), bool(store.read(_WAITING, {}))
    if snapshot := graph.get("topic_snapshot"):
        is_stale = _is_fit_stale(store, snapshot)
    else:  # Without a snapshot, the topics are known to cover all reviews only if there was a single run.
        is_stale = has_pending_reviews or len(about.runs(store)) > 1
    needs_fit = refit or bool(graph.get("refitting")) or (is_stale and bool(stored_topics(store)))
    if not (needs_fit or has_pending_reviews) or (loaded := embedder()) is None:
        return
    model, before = Topics(loaded, [] if refit else stored_topics(store)), graph.get("embedder") or ENGLISH
    if model.topics and before != loaded.name:  # Russian reviews have joined English ones.
        if (earlier := load_embedder(before, "new reviews get no topics")) is None:
            return
        model.move(earlier, _sample(store, earlier))
        needs_fit = True
    if not needs_fit and model.topics:
        _assign_topics(store, model, loaded, progress)
        if not _is_fit_stale(store, graph["topic_snapshot"]):  # Outliers show only after the assignment.
            return
    _fit_topics(store, model, loaded, method)
    _assign_topics(store, model, loaded, progress)


def _is_fit_stale(store: Store, snapshot: str) -> bool:
    """Tell whether many reviews are newer than the fit, or enough of the newer ones are far from every topic."""
    seen_keys, unseen_keys, unseen_fraction = compare_with_snapshot(store, snapshot)
    if unseen_fraction >= _MAX_UNSEEN_FRACTION:
        return True
    max_excess = max(_MIN_OUTLIER_COUNT, _MAX_OUTLIER_FRACTION * (len(seen_keys) + len(unseen_keys)))
    if len(unseen_keys) < max_excess or not (seen := _read_similarities(store, seen_keys)):
        return False
    cutoff, unseen = sorted(seen)[int(_OUTLIER_QUANTILE * len(seen))], _read_similarities(store, unseen_keys)
    return sum(similarity < cutoff for similarity in unseen) - _OUTLIER_QUANTILE * len(unseen) >= max_excess


def _read_similarities(store: Store, keys: list[str]) -> list[float]:
    # Rounding removes the difference that the order of summation makes between stores.
    return [round(row["similarity"], 6) for row in store.read(*statement("topic_similarities", keys=keys))]


def _fit_topics(store: Store, model: Topics, embedder: Embedder, method: str) -> None:
    """The stored topics change in the last transaction, so a run that is killed before it repeats the same fit."""
    previous_count = len(model.topics)
    model.fit(_sample(store, embedder), method)
    _clear(store)
    deletion: list[Statement] = [] if previous_count else [("MATCH (t:Topic) DETACH DELETE t", {})]
    state = about.update(refitting=None, embedder=embedder.name, topic_snapshot=take_snapshot(store))
    store.write([*deletion, *write_topics(model.topics), state])
    if 0 < previous_count < len(model.topics):
        log.info("New topics: %d.", len(model.topics) - previous_count)


def _assign_topics(store: Store, model: Topics, embedder: Embedder, progress: bool) -> None:
    rows = store.stream(*statement("without_topics")) if model.topics else ()
    waiting = Spool(review for review in rows if _reads(embedder, review))
    with tracking(len(waiting), progress, "Finding topics") as track:
        for batch in batches(track(waiting), _REVIEWS_A_TRANSACTION):
            mixes = model.shares([sentences(review["title"] or "", review["text"]) for review in batch])
            edges = [
                {"key": review["key"], "topics": [_edge(share, review["mentions"]) for share in mix]}
                for review, mix in zip(batch, mixes, strict=True)
            ]
            store.write(statements("write_review_topics", rows=edges))


def write_topics(topics: Iterable[Topic]) -> list[Any]:
    """Return the statements that make Topic nodes."""
    return statements("write_topics", topics=[asdict(topic) for topic in topics])


def _reads(embedder: Embedder, review: dict[str, Any]) -> bool:
    return embedder.name != ENGLISH or review["lang"] != "ru"


def _sample(store: Store, embedder: Embedder) -> Iterator[list[Sentence]]:
    sample = sample_reviews(store, SAMPLE_SENTENCES // 2)
    return (sentences(review["title"] or "", review["text"]) for review in sample if _reads(embedder, review))


def _clear(store: Store) -> None:
    store.write([about.update(refitting=True)])
    keys = Spool(row["key"] for row in store.stream("MATCH (r:Review) WHERE r.topics RETURN r.key AS key", {}))
    for batch in batches(keys, _REVIEWS_A_TRANSACTION):
        store.write(statements("clear_review_topics", keys=batch))


def _edge(share: Share, mentions: Sequence[Any]) -> dict[str, Any]:
    """A share scores as the mean of the mentions whose opinion, or else aspect, starts in its sentences."""
    places = [(field, offsets[2] if offsets[2] >= 0 else offsets[0], score) for field, offsets, score in mentions]
    inside = [
        score
        for field, start, score in places
        if any(field == s.field and s.span[0] <= start < s.span[1] for s in share.sentences)
    ]
    example = share.sentences[0]
    return {
        "id": share.topic,
        "weight": share.weight,
        "score": fmean(inside) if inside else None,
        "typical": share.typical,
        "field": example.field,
        "offsets": example.span,
    }
