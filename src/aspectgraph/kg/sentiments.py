"""Keeps each review's overall sentiment, as a trained model reads it from the words alone."""

from concurrent.futures import ThreadPoolExecutor
from typing import Any

from joblib import cpu_count

from aspectgraph.console import tracking
from aspectgraph.extract.sentiment import SentimentModel
from aspectgraph.kg.store import Store, statement, statements
from aspectgraph.records import Review
from aspectgraph.spool import Spool, batches

_REVIEWS_A_TRANSACTION = 1000


def update_sentiments(store: Store, model: SentimentModel, progress: bool) -> None:
    """Judge the reviews that this model has not. One in a language that it was not trained on gets no sentiment."""

    def judge(row: dict[str, Any]) -> dict[str, Any]:
        words = Review("", row["text"], row["title"] or "").words
        sentiment, confidence = model.judge(words) if row["lang"] in model.languages else (None, None)
        return {"key": row["key"], "sentiment": sentiment, "confidence": confidence}

    waiting = Spool(store.stream(*statement("without_sentiment", judge=model.version)))
    with tracking(len(waiting), progress, "Judging reviews") as track, ThreadPoolExecutor(cpu_count()) as pool:
        for batch in batches(track(waiting), _REVIEWS_A_TRANSACTION):
            store.write(statements("write_sentiments", rows=list(pool.map(judge, batch)), judge=model.version))
