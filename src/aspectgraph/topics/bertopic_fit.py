"""Fits BERTopic. This runs as a process of its own, reading its task from standard input.

There it can keep BERTopic from importing libraries that it would not use, which takes longer than the fit.
"""

import pickle
import sys
from importlib.abc import MetaPathFinder
from itertools import compress
from typing import Any

import numpy as np

from aspectgraph import russian
from aspectgraph.topics.embedding import Vectors

WORDS = 10
MOST_TOPICS, FEWEST_TOPICS = 60, 8

WORD = r"\b[^\W\d_]{3,}\b(?!['’]t)"

_FILLER = (
    "just really got get gets getting did does doing don dont didnt doesnt cant wont isnt ive thats having like "
    "definitely absolutely actually literally totally quite pretty lot lots thing things way said say says went "
    "going goes make makes http https www com amp"
)
_SEED = 0
_REDUCED = 64


def stop_words() -> set[str]:
    """Return the words that never label a topic."""
    from sklearn.feature_extraction.text import ENGLISH_STOP_WORDS

    return {*ENGLISH_STOP_WORDS, *_FILLER.split()}


def fit(sentences: list[str], vectors: Vectors, method: str) -> list[tuple[list[str], Vectors]]:
    """Return each topic's words and centre, the largest first."""
    from bertopic import BERTopic
    from bertopic.vectorizers import ClassTfidfTransformer
    from sklearn.feature_extraction.text import CountVectorizer

    sentences = list(map(russian.content, sentences))
    counter = CountVectorizer(stop_words=list(stop_words()), token_pattern=WORD)
    worded = np.array([bool(words) for words in map(counter.build_analyzer(), sentences)])
    if not worded.any():
        return []
    sentences, vectors = list(compress(sentences, worded)), vectors[worded]
    reducer, clusterer = _steps(method, len(sentences))
    model = BERTopic(
        language=None,  # Its English setting would strip accents and other alphabets.
        umap_model=reducer,
        hdbscan_model=clusterer,
        vectorizer_model=counter,
        ctfidf_model=ClassTfidfTransformer(reduce_frequent_words=False),
        top_n_words=2 * WORDS,
        nr_topics=MOST_TOPICS + 1 if method == "hdbscan" else None,
    )
    members = np.array(model.fit_transform(sentences, vectors)[0])
    found = sorted(set(members) - {-1}) or [-1]
    return [([word for word, _ in model.get_topic(t) if word], vectors[members == t].mean(axis=0)) for t in found]


def _steps(method: str, sentences: int) -> tuple[Any, Any]:
    from bertopic.dimensionality import BaseDimensionalityReduction
    from sklearn.cluster import KMeans
    from sklearn.decomposition import PCA

    if method == "hdbscan" and sentences > 50:
        from hdbscan import HDBSCAN
        from umap import UMAP

        reducer = UMAP(n_neighbors=15, n_components=5, min_dist=0, metric="cosine", random_state=_SEED, n_jobs=1)
        return reducer, HDBSCAN(min_cluster_size=max(10, sentences // 400))
    topics = min(MOST_TOPICS, max(FEWEST_TOPICS, round(sentences**0.5 / 2.5)), max(1, sentences // 3))
    reducer = PCA(_REDUCED, random_state=_SEED) if sentences > 4 * _REDUCED else BaseDimensionalityReduction()
    return reducer, KMeans(topics, n_init=3, random_state=_SEED)


class _Without(MetaPathFinder):
    def __init__(self, *names: str) -> None:
        self._names = names

    def find_spec(self, name: str, *_: object, **__: object) -> None:
        if name in self._names:
            raise ModuleNotFoundError(name, name=name)


if __name__ == "__main__":
    unused = ["torch", "transformers", "sentence_transformers", "openai", "spacy"]
    unused += ["umap", "hdbscan"] * (sys.argv[1] != "hdbscan")
    sys.meta_path.insert(0, _Without(*unused))
    sys.modules["plotly"] = None  # type: ignore[assignment]  # BERTopic calls find_spec on it, which must not raise.
    import bertopic  # noqa: F401  Before the task arrives.

    results, sys.stdout = sys.stdout.buffer, sys.stderr
    sentences, vectors = pickle.load(sys.stdin.buffer)
    pickle.dump(fit(sentences, vectors, sys.argv[1]), results)
