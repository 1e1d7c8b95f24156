"""Runs an extractor on a Dask cluster. Its workers need the same aspectgraph, and a custom model at the same path."""

import os
import time
from collections.abc import Callable, Iterable, Iterator, Sequence
from concurrent.futures import CancelledError
from contextlib import contextmanager
from functools import lru_cache, partial
from pathlib import Path
from typing import Any

from aspectgraph.errors import ExtractionError, require
from aspectgraph.extract import NAMED, load_extractor
from aspectgraph.extract.running import Found, Runner, extract_batch, in_order
from aspectgraph.records import Outcome, Review

_REVIEWS_A_TASK = 256
_TASKS_A_THREAD = 4
_TASKS_AHEAD = 32
_CONNECT_SECONDS, _POLL_SECONDS, _NO_WORKER_SECONDS = 10, 2, 60


@contextmanager
def on_cluster(address: str, extractor: str | os.PathLike[str], version: str) -> Iterator[Runner]:
    """Connect to a scheduler. It gives a lost worker's batches to the others."""
    if extractor == "llm":
        raise ExtractionError("The llm extractor's work is its server's, so it takes --concurrency, not --cluster.")
    distributed = require("distributed", extra="cluster", needed_for="--cluster")
    try:
        client = distributed.Client(address, timeout=_CONNECT_SECONDS, set_as_default=False)
    except (OSError, ValueError) as error:
        raise ExtractionError(f"No Dask scheduler answers at {address}: {error}") from None
    name = str(extractor) if extractor in NAMED else str(Path(extractor).resolve())
    failures = OSError, CancelledError, ImportError, distributed.KilledWorker

    @lru_cache(1)
    def threads(_second: int) -> int:
        return sum(client.nthreads().values())

    def wait(future: Any) -> Found:
        last_worker = time.monotonic()
        while True:
            try:
                found: Found = future.result(timeout=_POLL_SECONDS)
                return found
            except TimeoutError:
                if threads(int(time.monotonic())):
                    last_worker = time.monotonic()
                elif time.monotonic() - last_worker > _NO_WORKER_SECONDS:
                    raise OSError("it has no workers") from None

    def submit(batch: list[Review]) -> Callable[[], Found]:
        texts = [(review.title, review.text, review.lang) for review in batch]  # Nothing else leaves the machine.
        return partial(wait, client.submit(_work, name, version, _Opaque(texts), pure=False))

    def run(reviews: Iterable[Review]) -> Iterator[Outcome]:
        try:
            yield from in_order(
                submit,
                _REVIEWS_A_TASK,
                lambda: _TASKS_AHEAD + _TASKS_A_THREAD * threads(int(time.monotonic())),
                reviews,
            )
        except failures as error:
            raise ExtractionError(
                f"The cluster at {address} failed: {error}. The same command goes on from here."
            ) from None

    with client:
        yield run


class _Opaque:
    """Keeps Dask from searching users' text for the names of its tasks."""

    def __init__(self, texts: Sequence[tuple[str, str, str | None]]) -> None:
        self.texts = texts


_loaded = lru_cache(1)(lambda name, _version: load_extractor(name))


def _work(name: str, version: str, batch: _Opaque) -> Found:
    extractor = _loaded(name, version)
    if extractor.version != version:
        raise ExtractionError(
            "A worker has another model than this machine. Install the same aspectgraph on all. "
            "Workers do not take --model, or the keywords of a taxonomy."
        )
    return extract_batch(extractor, [Review("", text, title, lang=lang) for title, text, lang in batch.texts])
