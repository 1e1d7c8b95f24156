"""Puts aspects and opinions into a taxonomy's themes. An answer never depends on the other reviews."""

import os
import re
from collections.abc import Iterable, Iterator, Sequence
from functools import cache, cached_property

import numpy as np

from aspectgraph import russian
from aspectgraph.errors import InputError
from aspectgraph.records import fold
from aspectgraph.spool import batches
from aspectgraph.topics.aspects import dictionary_form, normal_form, normalize_category, respell
from aspectgraph.topics.embedding import ENGLISH, Embedder, LazyEmbedder, Vectors, unit
from aspectgraph.topics.taxonomy import OTHER, OVERALL, Theme, common_themes, read_taxonomy, russian_themes

_WORD = re.compile(r"\w+(?:['-]\w+)*")
# Nouns that describe another: "sound quality" is about sound, and "screen size" about the screen.
_ATTRIBUTES = set(
    "quality size design performance speed feature function functionality option setting mode amount level color "
    "colour look feel shape length weight use area system control capacity condition capability rate value "
    "качество размер цвет скорость уровень".split()
)
_RARE_RUSSIAN = (
    "заклепка шпулька оборка втулка тесемка защелка шайба лычка муфта скоба прокладка бахрома пряжка штрипка щеколда "
    "петелька ватрушка кочерга лохань завязка набойка стелька рюшка шлевка"
).split()
_LONGEST_PHRASE = 4
_NAME_SUFFIXES = frozenset({"a", "or"})  # At the end of a keyword or an Aspect name, these are part of the name.


class Matcher:
    """A taxonomy, indexed. `brands` are the graph's brands, whose names count as overall."""

    def __init__(self, themes: Sequence[Theme], brands: Iterable[str] = ()) -> None:
        self._themes = [theme for theme in themes if theme.name != OTHER]
        self._keywords = {words_of(brand): OVERALL for brand in brands}
        categories = {normalize_category(theme.name): theme.name for theme in self._themes if "#" in theme.name}
        self._keywords |= {words_of(aspect): name for aspect, name in categories.items() if aspect != OVERALL}
        self._keywords |= {words_of(theme.name): theme.name for theme in self._themes if theme.name != OVERALL}
        listed: dict[tuple[str, ...], str] = {}
        for theme in themes:
            for keyword in theme.keywords:
                if (owner := listed.setdefault(words_of(keyword), theme.name)) != theme.name:
                    raise InputError(
                        f"The keyword {keyword!r} is in both {owner!r} and {theme.name!r}. Keep it in one."
                    )
        self._keywords |= listed
        self._keywords.pop((), None)
        self._opinions = {words_of(word): theme.name for theme in self._themes for word in self._implying(theme)}
        self._knows_russian = False

    @cached_property
    def _vocabulary(self) -> tuple[str, ...]:
        return tuple(sorted({word for words in self._keywords for word in words}))

    def _words(self, text: str) -> tuple[str, ...]:
        """At the first Russian text, give each theme that names a common one its Russian words."""
        if not self._knows_russian and russian.CYRILLIC.search(text):
            self._knows_russian = True
            self.__dict__.pop("_vocabulary", None)
            for theme in russian_themes():
                if (name := self._keywords.get(words_of(theme.name), OVERALL)) not in (OVERALL, OTHER):
                    self._keywords = {words_of(word): name for word in theme.keywords} | self._keywords
                    self._opinions = {words_of(word): name for word in theme.opinions or ()} | self._opinions
        return words_of(text)

    def by_words(self, aspect: str) -> str | None:
        """Return the theme whose keyword an aspect holds: the longest, then the last, which is the head in English.

        >>> matcher = Matcher(common_themes(), ["Nokia"])
        >>> [matcher.by_words(aspect) for aspect in ("sound quality", "nokia's battery", "nokia", "nokia stand")]
        ['sound', 'battery', '(overall)', None]
        """
        if aspect == OVERALL:
            return OVERALL
        words = self._words(aspect)
        if words not in self._keywords:
            words = tuple(respell(word, self._vocabulary) for word in words)
        if words in self._keywords:
            return self._keywords[words]
        rest = self.without_product(words)
        # A "bluetooth headphone" is the product, where "mint gelato" says something of a theme of this graph's own.
        is_product = bool(words) and words[-1:] != rest[-1:]
        passed_over = {theme.name for theme in common_themes() if is_product}
        found = [p for p in _phrases(rest) if p in self._keywords and self._keywords[p] not in passed_over]
        if found:
            return self._keywords[min(found, key=lambda phrase: len(phrase) == 1 and phrase[0] in _ATTRIBUTES)]
        return OVERALL if is_product else None

    def without_product(self, words: tuple[str, ...]) -> tuple[str, ...]:
        """Drop the words that name the product or a brand."""
        named = {word for phrase in _phrases(words) if self._keywords.get(phrase) == OVERALL for word in phrase}
        return tuple(word for word in words if word not in named)

    def assign(self, aspects: Iterable[str], lazy: LazyEmbedder) -> dict[str, str]:
        """Give each aspect a theme: by its words, or else by meaning, or else `(other)`."""
        found = {aspect: self.by_words(aspect) for aspect in aspects}
        anchors = [(" ".join(words), theme) for words, theme in self._keywords.items() if theme not in (OVERALL, OTHER)]
        anchors += [
            (theme.description, theme.name) for theme in self._themes if theme.description and theme.name != OVERALL
        ]
        unplaced = [aspect for aspect, theme in found.items() if theme is None]
        if anchors and unplaced and (embedder := lazy()):
            known = meanings(embedder, [text for text, _ in anchors])
            known[[not reads(embedder, text) for text, _ in anchors]] = 0
            for batch in batches((aspect for aspect in unplaced if reads(embedder, aspect)), 2000):
                for aspect, cosines in zip(batch, meanings(embedder, batch) @ known.T, strict=True):
                    found[aspect] = anchors[cosines.argmax()][1] if cosines.max() >= near(embedder) else None
        return {aspect: theme or OTHER for aspect, theme in found.items()}

    def implied(self, opinion: str | None) -> str | None:
        """Return the theme that an opinion's words imply.

        >>> Matcher(common_themes()).implied("way Overpriced!")
        'price'
        """
        words = self._words(opinion or "")
        return next((self._opinions[phrase] for phrase in _phrases(words) if phrase in self._opinions), None)

    def _implying(self, theme: Theme) -> Iterable[str]:
        """Without a list of its own, a theme has its keywords, and the opinions of the common theme that it names."""
        if theme.name == OVERALL or theme.opinions is not None:
            return theme.opinions or ()
        namesakes = (common for common in common_themes() if self._keywords.get(words_of(common.name)) == theme.name)
        return [*(word for common in namesakes for word in common.opinions or ()), *theme.keywords]


def near(embedder: Embedder) -> float:
    """Return the least cosine at which an aspect means much the same as a keyword."""
    return 0.5 if embedder.name == ENGLISH else 0.7


def reads(embedder: Embedder, text: str) -> bool:
    """Keep Russian words from the English model, to which they all look alike."""
    return embedder.name != ENGLISH or not russian.CYRILLIC.search(text)


def meanings(embedder: Embedder, phrases: Sequence[str]) -> Vectors:
    """Embed short phrases. Taking away what all aspects share keeps bland words from being near everything."""
    cyrillic = [bool(russian.CYRILLIC.match(phrase)) for phrase in phrases]
    texts = [phrase if own else f"the {phrase}" for phrase, own in zip(phrases, cyrillic, strict=True)]
    vectors = embedder.embed(texts)
    vectors = vectors - np.where(np.array(cyrillic)[:, None], *_typical_aspects(embedder)) if phrases else vectors
    return unit(vectors)


@cache
def _typical_aspects(embedder: Embedder) -> tuple[Vectors, Vectors]:
    """Return what rare Russian words share, to the model that cannot tell them apart, and what English aspects do."""
    english = [f"the {word}" for theme in common_themes() for word in theme.keywords[:2]]
    return embedder.embed(_RARE_RUSSIAN).mean(0), embedder.embed(english).mean(0)


def load_taxonomy(file: str | os.PathLike[str]) -> list[Theme]:
    """Read a user's taxonomy, and refuse one that cannot be applied."""
    themes = read_taxonomy(file)
    Matcher(themes)
    return themes


def words_of(text: str) -> tuple[str, ...]:
    """Return the form in which phrases are compared."""
    phrase = normal_form(text, _NAME_SUFFIXES) or fold(text)
    return tuple(dictionary_form(word.removesuffix("'s")) for word in _WORD.findall(phrase))


def _phrases(words: tuple[str, ...]) -> Iterator[tuple[str, ...]]:
    yield words
    for length in range(min(len(words) - 1, _LONGEST_PHRASE), 0, -1):
        for start in range(len(words) - length, -1, -1):
            yield words[start : start + length]
