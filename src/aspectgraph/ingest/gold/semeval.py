"""The formats of the research sets: SemEval's XML, and ASTE's `text####labels` lines."""

import ast
import re
from collections.abc import Iterator
from typing import IO, Any
from xml.etree import ElementTree

from aspectgraph.errors import InputError
from aspectgraph.ingest.formats import streams
from aspectgraph.ingest.labels import sentiment_of
from aspectgraph.records import Mention, Review, Span


def read_xml(name: str, text: str) -> list[Review]:
    """Read SemEval 2014's terms and categories, or the opinions of 2015 and 2016."""
    try:
        sentences = list(ElementTree.fromstring(text.lstrip()).iter("sentence"))
    except ElementTree.ParseError as error:
        raise InputError(f"{name} is not valid XML: {error}.") from None
    reviews = []
    for number, sentence in enumerate(sentences, 1):
        id_, words = sentence.get("id") or str(number), sentence.findtext("text") or ""
        try:
            reviews.append(Review(id_, words, opinions=tuple(_xml_labels(sentence, words))))
        except ValueError as error:
            raise InputError(f"{name}, sentence {id_}: {error}.") from None
    return reviews


def _xml_labels(sentence: ElementTree.Element, text: str) -> Iterator[Mention]:
    for label in sentence.iter():
        if label.tag in ("aspectTerm", "aspectCategory", "Opinion"):
            term = _term(label.get("term") or label.get("target"))
            span = int(label.get("from") or 0), int(label.get("to") or 0)
            found = span if text[slice(*span)] == term else None
            yield Mention(term, found, None, None, sentiment_of(label.get("polarity")), label.get("category"))


def read_aste(name: str, text: IO[str]) -> list[Review]:
    """Read a review a line, with its labels after `####`."""
    reviews = []
    for number, line in streams.lines(name, text):
        words, mark, labels = line.rpartition("####")
        try:
            if line.strip() and not mark:
                raise ValueError("it has no ####")
            reviews += [Review(str(number), words, opinions=tuples(labels, words))] if mark else []
        except ValueError as error:
            raise InputError(f"{name}, line {number}: {error}.") from None
    return reviews


def tuples(literal: str, text: str) -> tuple[Mention, ...]:
    """Read a Python list of (aspect tokens, opinion tokens, sentiment) or (term, category, sentiment[, opinion]).

    >>> [(m.aspect, m.opinion_span, m.sentiment) for m in tuples("[([0], [2, 3], 'POS')]", "Bread is top notch")]
    [('Bread', (9, 18), 'positive')]
    """
    try:
        entries = ast.literal_eval(literal.strip() or "[]")
    except ValueError, SyntaxError, TypeError, RecursionError, MemoryError:
        entries = None
    if not isinstance(entries, list):
        raise ValueError("the labels are not a list of tuples")
    tokens = [token.span() for token in re.finditer(r"\S+", text)]
    return tuple(_tuple(entry, text, tokens) for entry in entries)


def _tuple(entry: Any, text: str, tokens: list[Span]) -> Mention:
    def term(places: list[Any]) -> tuple[str | None, Span | None]:
        if not places or places == [-1]:
            return None, None
        if not all(isinstance(place, int) and 0 <= place < len(tokens) for place in places):
            raise ValueError("a label points past the words of its text")
        span = tokens[min(places)][0], tokens[max(places)][1]
        return text[slice(*span)], span

    match entry:
        case [list(aspect), list(opinion), str(sentiment)]:
            return Mention(*term(aspect), *term(opinion), sentiment_of(sentiment))
        case [str(aspect), str(category), str(sentiment), *rest] if all(isinstance(word, str) for word in rest):
            return Mention(
                _term(aspect), None, _term(rest[0]) if rest else None, None, sentiment_of(sentiment), category
            )
    raise ValueError("a label is not a tuple of aspect, opinion or category, and sentiment")


def _term(words: str | None) -> str | None:
    return None if words in ("NULL", "") else words
