"""Topics over sentences: fitted on a sample, then given to any review by its sentences' nearest centres."""

import os
import pickle
import re
import subprocess
import sys
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import compress
from typing import NamedTuple

import numpy as np

from aspectgraph.errors import ExtractionError
from aspectgraph.records import Field, Span
from aspectgraph.text.segmentation import split_sentences
from aspectgraph.topics.bertopic_fit import WORDS
from aspectgraph.topics.embedding import Embedder, Vectors, unit
from aspectgraph.topics.growth import merge_topics
from aspectgraph.topics.labels import distinct, labels

SAMPLE_SENTENCES = 20_000

_SENTENCE_CHUNK = re.compile(r"\w.{0,300}(?:\Z|\b)|\w{301}", re.DOTALL)  # A long sentence is embedded in parts.
_MOST_SENTENCES = 100  # Of one review, spread evenly over it.


class Sentence(NamedTuple):
    """A sentence, and where it stands in its review."""

    field: Field
    span: Span
    text: str


@dataclass(frozen=True, slots=True)
class Topic:
    """A topic's words, the most telling first, and its centre among the embeddings."""

    id: int
    label: str
    words: list[str]
    centre: list[float]


class Share(NamedTuple):
    """The part of one review that is about one topic. Its sentences start with the most typical."""

    topic: int
    weight: float
    typical: float
    sentences: list[Sentence]


def sentences(title: str, text: str) -> list[Sentence]:
    """Split a review's text or, if that has no words, its title. A review of emoji alone is one sentence.

    >>> [sentence.text for sentence in sentences("Hm", "It costs $4.50.Too much!\\nNever again")]
    ['It costs $4.50.', 'Too much!', 'Never again']
    """
    fields: list[tuple[Field, str]] = [("text", text), ("title", title)]
    for field, words in fields:
        chunks = (chunk for span in split_sentences(words) for chunk in _SENTENCE_CHUNK.finditer(words, *span))
        if found := [Sentence(field, chunk.span(), chunk[0]) for chunk in chunks]:
            return found[:: -(-len(found) // _MOST_SENTENCES)]
    return [Sentence(field, (0, len(words)), words) for field, words in fields if words.strip()][:1]


class Topics:
    """Fits and applies topics. The sample's embeddings are kept, so that no sentence is embedded twice."""

    def __init__(self, embedder: Embedder, topics: Sequence[Topic] = ()) -> None:
        self.topics = list(topics)
        self._embedder = embedder
        self._known: dict[str, Vectors] = {}

    def fit(self, reviews: Iterable[Sequence[Sentence]], method: str) -> None:
        """Fit on the distinct sentences of as many reviews as the sample holds. With no words, there are no topics.

        Existing topics keep their ids and labels: see `merge_topics`.
        """
        if not (texts := _distinct_sentences(reviews)):
            return
        clusters, vectors = _run_bertopic(self._embedder, texts, method)
        self._known = dict(zip(texts, vectors, strict=True))
        self.topics = merge_topics(self.topics, _named(clusters, texts, vectors))

    def move(self, earlier: Embedder, reviews: Iterable[Sequence[Sentence]]) -> None:
        """Carry the topics over from another model's space: each centre becomes that of its sentences and label."""
        texts = _distinct_sentences(reviews)
        nearest = (earlier.embed(texts) @ np.array([topic.centre for topic in self.topics]).T).argmax(axis=1)
        vectors, named = self._embedder.embed(texts), self._embedder.embed([topic.label for topic in self.topics])
        centres = [unit(vectors[nearest == place].sum(axis=0) + named[place]) for place in range(len(named))]
        self.topics = [replace(topic, centre=_stored(c)) for topic, c in zip(self.topics, centres, strict=True)]

    def shares(self, reviews: Sequence[Sequence[Sentence]]) -> Iterator[list[Share]]:
        """Yield each review's mix of topics. Weights are shares of its sentences, and add up to one."""
        unknown = [s.text for review in reviews for s in review if s.text not in self._known]
        vectors = self._known | dict(zip(unknown, self._embedder.embed(unknown), strict=True))
        centres = np.array([topic.centre for topic in self.topics], np.float32)
        for review in reviews:
            nearest: defaultdict[int, list[tuple[float, Sentence]]] = defaultdict(list)
            for sentence in review:
                cosines = centres @ vectors[sentence.text]
                nearest[int(cosines.argmax())].append((-round(float(cosines.max()), 3), sentence))
            yield [
                Share(self.topics[place].id, len(own) / len(review), -min(own)[0], [s for _, s in sorted(own)])
                for place, own in sorted(nearest.items())
            ]


def _run_bertopic(embedder: Embedder, texts: list[str], method: str) -> tuple[list[tuple[list[str], Vectors]], Vectors]:
    """Return the result of `bertopic_fit.fit`, run in a subprocess, and the embeddings of `texts`."""
    # It starts up while we embed. One thread, so that sums come out the same on every run.
    command, threads = [sys.executable, "-P", "-m", f"{__package__}.bertopic_fit", method], {"OMP_NUM_THREADS": "1"}
    pipe = subprocess.PIPE
    with subprocess.Popen(command, stdin=pipe, stdout=pipe, stderr=pipe, env=os.environ | threads) as process:
        vectors = embedder.embed(texts)
        output, messages = process.communicate(pickle.dumps((texts, vectors)))
    if process.returncode:
        reason = messages.decode(errors="replace").strip().rpartition("\n")[2]
        raise ExtractionError(f"BERTopic failed: {reason}. The reviews are stored; --no-topics goes on without it.")
    return pickle.loads(output), vectors


def _distinct_sentences(reviews: Iterable[Sequence[Sentence]]) -> list[str]:
    sample: dict[str, None] = {}
    for review in reviews:
        sample |= {s.text: None for s in review}
        if len(sample) >= SAMPLE_SENTENCES:
            break
    return list(sample)


def _stored(centre: Vectors) -> list[float]:
    return [round(value, 5) for value in centre.tolist()]


def _named(found: list[tuple[list[str], Vectors]], texts: list[str], vectors: Vectors) -> list[Topic]:
    if not found:
        return []
    words, centres = [distinct(ranked)[:WORDS] for ranked, _ in found], unit(np.array([centre for _, centre in found]))
    nearest = (vectors @ centres.T).argmax(axis=1)
    names = labels((own, compress(texts, nearest == number)) for number, own in enumerate(words))
    return [Topic(n, name, words[n], _stored(centres[n])) for n, name in enumerate(names)]
