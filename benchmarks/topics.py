"""Times our topics against stock BERTopic on the same reviews, embedding included, and compares their coherence.

Coherence is the mean NPMI of each topic's first ten words, by co-occurrence in whole reviews, with the same
stop words removed for both. The stock model's words are chosen again without them, outside its timing.
"""

import argparse
import re
import time
from collections import defaultdict
from itertools import combinations
from math import log
from pathlib import Path
from random import Random
from statistics import fmean

from aspectgraph import read_reviews
from aspectgraph.spool import batches
from aspectgraph.topics.bertopic_fit import WORD, WORDS, stop_words
from aspectgraph.topics.embedding import ENGLISH, load_embedder
from aspectgraph.topics.model import Topics, sentences

MODELS = ["kmeans", "hdbscan", "stock"]


def ours(texts: list[str], method: str) -> tuple[float, list[list[str]], float]:
    started = time.perf_counter()
    model, reviews = Topics(load_embedder(ENGLISH, "there are no topics")), [sentences("", text) for text in texts]
    model.fit(Random(0).sample(reviews, len(reviews)), method)
    covered = sum(bool(mix) for batch in batches(reviews, 1000) for mix in model.shares(batch))
    return time.perf_counter() - started, [topic.words for topic in model.topics], covered / len(texts)


def stock(texts: list[str]) -> tuple[float, list[list[str]], float]:
    from bertopic import BERTopic
    from sklearn.feature_extraction.text import CountVectorizer

    started, model = time.perf_counter(), BERTopic()
    members, _ = model.fit_transform(texts)
    seconds = time.perf_counter() - started
    model.update_topics(texts, vectorizer_model=CountVectorizer(stop_words=list(stop_words()), token_pattern=WORD))
    words = [[word for word, _ in ranked if word] for topic, ranked in model.get_topics().items() if topic >= 0]
    return seconds, words, fmean(topic >= 0 for topic in members)


def coherence(topics: list[list[str]], texts: list[str]) -> float:
    holders = defaultdict(set)
    for number, text in enumerate(texts):
        for word in re.findall(WORD, text.lower()):
            holders[word].add(number)

    def npmi(one: str, other: str) -> float:
        both, apart = len(holders[one] & holders[other]) / len(texts), len(holders[one]) * len(holders[other])
        return log(both * len(texts) ** 2 / apart) / -log(both) if both else -1

    return fmean(fmean(npmi(*pair) for pair in combinations(words[:WORDS], 2)) for words in topics if len(words) > 1)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("reviews", type=Path)
    parser.add_argument("--models", nargs="+", default=MODELS, choices=MODELS)
    options = parser.parse_args()
    texts = list(read_reviews(options.reviews)["text"])
    print("| Model | Time | Topics | Reviews with a topic | NPMI |\n|---|--:|--:|--:|--:|")
    for name in options.models:
        seconds, topics, covered = stock(texts) if name == "stock" else ours(texts, name)
        print(
            f"| {name} | {seconds:.0f} s | {len(topics)} | {covered:.0%} | {coherence(topics, texts):.3f} |", flush=True
        )


if __name__ == "__main__":
    main()
