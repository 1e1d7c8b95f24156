"""Names topics so that people can read them: "ice cream, favorite, best", not "ice, cream, favorite"."""

import re
import unicodedata
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from itertools import pairwise

import simplemma

from aspectgraph import russian

_TOKEN = re.compile(r"[^\W\d_]+")
_PHRASES = 3
_BOUND = 0.6  # A word that stands beside another this often is half of a phrase.


def distinct(words: Iterable[str]) -> list[str]:
    """Keep the first form of each word.

    >>> distinct(["eat", "ate", "häagen", "haagen", "breyers", "breyer"])
    ['eat', 'häagen', 'breyers']
    """
    first: dict[str, str] = {}
    for word in words:
        first.setdefault(_stem(word), word)
    return list(first.values())


def labels(topics: Iterable[tuple[Sequence[str], Iterable[str]]]) -> Iterator[str]:
    """Label each topic, given its ranked words and its sentences. One that would repeat a label gets a longer one.

    >>> list(labels([(["ice", "cream", "melted", "soup", "box"], ["The ice cream melted.", "Ice cream soup!"])]))
    ['ice cream, melted, soup']
    """
    taken: set[frozenset[str]] = set()
    for words, sentences in topics:
        phrases = list(_phrases(words, sentences))
        lengths = range(_PHRASES, len(phrases))
        length = next((n for n in lengths if frozenset(phrases[:n]) not in taken), len(phrases))
        taken.add(frozenset(phrases[:length]))
        yield ", ".join(phrases[:length])


def _phrases(words: Sequence[str], sentences: Iterable[str]) -> Iterator[str]:
    texts = [[_stem(token) for token in _TOKEN.findall(sentence.lower())] for sentence in sentences]
    alone, paired = Counter(t for text in texts for t in text), Counter(p for text in texts for p in pairwise(text))
    free = {_stem(word): word for word in words}
    while free:
        stem = next(iter(free))
        word = free.pop(stem)
        pairs = [pair for other in free for pair in ((stem, other), (other, stem))]
        best = max(pairs, key=lambda pair: paired[pair], default=None)
        if best and paired[best] >= max(2, _BOUND * alone[stem]):
            word = " ".join(word if part == stem else free.pop(part) for part in best)
        yield word


def _stem(word: str) -> str:
    lemma = unicodedata.normalize("NFKD", simplemma.lemmatize(russian.lemma(word), lang="en").lower())
    return "".join(letter for letter in lemma if not unicodedata.combining(letter)).removesuffix("s")
