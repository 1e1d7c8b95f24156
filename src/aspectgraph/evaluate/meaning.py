"""Likeness by meaning: the cosine of sentence embeddings, alone or under linguistic rules."""

import re
from collections.abc import Iterable
from functools import cache, lru_cache
from importlib.resources import files
from itertools import product

from aspectgraph.evaluate.matching import Term
from aspectgraph.extract.rules.lexicon import lexicon
from aspectgraph.records import fold
from aspectgraph.topics.aspects import dictionary_form
from aspectgraph.topics.embedding import Embedder

_WORD = re.compile(r"\w+")
_DETERMINERS = set("the a an this that these those my our your its their his her".split())
_NEGATIONS = set("not no never cannot without hardly barely nothing не нет ни без".split())
_DEGREES = {
    word: degree
    for degree, words in {
        "less": "somewhat slightly bit tad little fairly kinda mildly rather немного слегка чуть довольно",
        "more": "very so really extremely super highly incredibly absolutely totally quite очень крайне совсем",
        "too": "too overly слишком",
    }.items()
    for word in words.split()
}
_CONTRACTION = re.compile(r"\b(?:ca ?n|wo ?n|ai ?n) ?' ?t\b| ?n ?' ?t\b|(?<=\bdo)nt\b|(?<=\bdoes)nt\b|(?<=\bdid)nt\b")
_OPPOSING = ("un", "in", "im", "ir", "il", "dis", "non", "mis", "не", "без", "бес")


class Meaning:
    """Embeds some terms once, and then compares any two of them."""

    def __init__(self, embedder: Embedder, terms: Iterable[str]) -> None:
        texts = list({form for words in terms for form in (fold(words), " ".join(_plain(words)))})
        self._vectors = dict(zip(texts, embedder.embed(texts), strict=True))

    def semantic(self, one: Term, other: Term) -> float:
        """The cosine alone."""
        return self._cosine(fold(one.words), fold(other.words))

    def hybrid(self, one: Term, other: Term) -> float:
        """The cosine without determiners, case and number; but none across negation, degree or opposites."""
        ours, theirs = _plain(one.words), _plain(other.words)
        differ = _force(ours) != _force(theirs) or _opposed({*ours} - {*theirs}, {*theirs} - {*ours})
        return 0 if differ else self._cosine(" ".join(ours), " ".join(theirs))

    def _cosine(self, one: str, other: str) -> float:
        return 1 if one == other else min(1, max(0, round(float(self._vectors[one] @ self._vectors[other]), 4)))


@lru_cache(65_536)
def _plain(words: str) -> tuple[str, ...]:
    found = _WORD.findall(_CONTRACTION.sub(" not", fold(words))) or [fold(words)]
    return tuple(dictionary_form(word) for word in found if word not in _DETERMINERS) or tuple(found)


def _force(words: tuple[str, ...]) -> tuple[int, set[str]]:
    return sum(word in _NEGATIONS for word in words) % 2, {_DEGREES[word] for word in words[:-1] if word in _DEGREES}


def _opposed(ours: set[str], theirs: set[str]) -> bool:
    return any(_opposites(a, b) or _opposites(b, a) for a, b in product(ours, theirs))


def _opposites(one: str, other: str) -> bool:
    """Tell opposites by their form, by our list, or by their sentiments in the lexicon."""
    negated = one in (prefix + other for prefix in _OPPOSING) or one == other.removesuffix("ful") + "less"
    sentiments = {lexicon().opinions.get(word) for word in (one, other)}
    return negated or (one, other) in _listed() or sentiments == {"positive", "negative"}


@cache
def _listed() -> set[tuple[str, str]]:
    lines = files(__package__).joinpath("opposites.txt").read_text(encoding="utf-8").splitlines()
    scales = (line.split(" / ") for line in lines if not line.startswith("#"))
    return {pair for one, other in scales for pair in product(one.split(), other.split())}
