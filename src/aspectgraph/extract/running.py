"""Runs an extractor over a stream of reviews, on every core, with bounded work in flight."""

from collections import deque
from collections.abc import Callable, Iterable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from functools import partial

from aspectgraph.extract.protocol import Extractor
from aspectgraph.records import Outcome, Review, Unscored

type Found = list[Outcome]
type Runner = Callable[[Iterable[Review]], Iterator[Outcome]]

_TASKS_AHEAD = 128  # Enough to keep the workers busy while the caller writes a batch to the graph.
_FEWEST_CHARACTERS, _MOST_CHARACTERS = 2_000, 60_000  # A task of the most takes a core two seconds.


def extract_batch(extractor: Extractor, reviews: Sequence[Review]) -> Found:
    """The unit of work, on a thread here or on a cluster's worker. It keeps other languages from the extractor."""
    known = [extractor.languages is None or review.lang in extractor.languages for review in reviews]
    found = extractor.extract([review for review, reads in zip(reviews, known, strict=True) if reads])
    return [
        next(found) if reads else Unscored(f"unsupported language: {review.lang}")
        for review, reads in zip(reviews, known, strict=True)
    ]


def in_order(
    submit: Callable[[list[Review]], Callable[[], Found]],
    size: int,
    ahead: Callable[[], int],
    reviews: Iterable[Review],
) -> Iterator[Outcome]:
    """Yield each review's mentions. `submit` starts a batch, and returns a function that waits for it."""
    pending: deque[Callable[[], Found]] = deque()
    for batch in _growing(reviews, size):
        pending.append(submit(batch))
        while len(pending) > ahead():
            yield from pending.popleft()()
    while pending:
        yield from pending.popleft()()


def _growing(reviews: Iterable[Review], size: int) -> Iterator[list[Review]]:
    """Start with small batches, so that a small file reaches every core too."""
    batch, begun, seen = [], 0, 0
    for review in reviews:
        batch.append(review)
        seen += len(review.title) + len(review.text)
        if len(batch) == size or seen - begun >= min(_FEWEST_CHARACTERS + begun // 8, _MOST_CHARACTERS):
            yield batch
            batch, begun = [], seen
    if batch:
        yield batch


@contextmanager
def locally(extractor: Extractor) -> Iterator[Runner]:
    """Threads suffice: ONNX Runtime releases the interpreter's lock for most of a call's time."""
    from joblib import cpu_count

    workers = extractor.workers or cpu_count()
    pool = ThreadPoolExecutor(workers)
    try:
        yield partial(
            in_order,
            lambda batch: pool.submit(extract_batch, extractor, batch).result,
            extractor.batch,
            lambda: _TASKS_AHEAD + workers,
        )
    finally:
        pool.shutdown(cancel_futures=True)
