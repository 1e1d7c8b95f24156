"""Turns a labelled text into what the loss needs, leaving open whatever its set does not label."""

import random
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

import numpy as np
from numpy.typing import NDArray
from tokenizers import Tokenizer

from aspectgraph.extract.degree import include_degree
from aspectgraph.extract.neural.decode import BEGIN, BEGIN_UNNAMED, OUTSIDE, SENTIMENTS
from aspectgraph.extract.neural.reading import Passage, passages
from aspectgraph.records import Review, Span
from aspectgraph.train.opinions.corpus import Source
from aspectgraph.train.opinions.locating import is_located
from aspectgraph.train.opinions.teaching import Lesson
from aspectgraph.train.opinions.tokenizer import SEPARATOR

_ROUGHENED_SHARE = 0.12
_HIDDEN_WORD_SHARE = 0.05
_HIDDEN_ASPECT_SHARE = 0.12


@dataclass(frozen=True, slots=True)
class Label:
    """A gold mention whose spans count words."""

    aspect: Span | None
    opinion: Span | None
    sentiment: int


@dataclass(frozen=True, slots=True)
class Features:
    """One window. The tag arrays mark, for each word, every tag that would be right."""

    ids: list[int]
    word_tokens: list[int]
    aspect_tags: NDArray[np.bool_]
    opinion_tags: NDArray[np.bool_]
    labels: list[Label]
    source: Source


def featurize(example: Review, source: Source, tokenizer: Tokenizer, rng: random.Random) -> Iterator[Features]:
    """Yield a text's windows, with fresh noise on each call."""
    if not all(map(is_located, example.opinions or ())):
        return  # A term that cannot be located would be taught as absent.
    text = _roughen(example.text, rng) if rng.random() < _ROUGHENED_SHARE else example.text
    for passage in passages(tokenizer, text):
        labels, unsure = _labels(example, passage, source)
        aspect_tags, opinion_tags = _tags(labels, len(passage.word_spans), source)
        for start, end in unsure:
            aspect_tags[start:end] = opinion_tags[start:end] = True
        ids = _hide_words(passage, [one.aspect for one in labels], [one.opinion for one in labels], tokenizer, rng)
        yield Features(ids, passage.word_tokens, aspect_tags, opinion_tags, labels, source)


def harder(lesson: Lesson, tokenizer: Tokenizer, rng: random.Random) -> Lesson:
    """Hide some of the words that the teachers saw."""
    return replace(lesson, ids=_hide_words(lesson, lesson.aspects, lesson.opinions, tokenizer, rng))


def _roughen(text: str, rng: random.Random) -> str:
    """Drop punctuation or put an emoji's or line break's token for it or a space. Offsets do not move."""
    marks = rng.choice([" ", " ", f" {SEPARATOR}", ".,!"])
    chances = {".": 0.7, ",": 0.7, "!": 0.7, " ": 0.05 if SEPARATOR in marks else 0}
    return "".join(rng.choice(marks) if rng.random() < chances.get(mark, 0) else mark for mark in text)


def _hide_words(
    window: Passage | Lesson,
    aspects: Sequence[Span | None],
    opinions: Sequence[Span | None],
    tokenizer: Tokenizer,
    rng: random.Random,
) -> list[int]:
    """Hide some aspects, so that other products' aspects are found by context. Opinions stay."""
    ids, mask = list(window.ids), tokenizer.token_to_id("[MASK]") or tokenizer.token_to_id("<mask>") or 0
    named, kept = ({word for span in spans if span for word in range(*span)} for spans in (aspects, opinions))
    for word, token in enumerate(window.word_tokens):
        if word not in kept and rng.random() < (_HIDDEN_ASPECT_SHARE if word in named else _HIDDEN_WORD_SHARE):
            ids[token] = mask
    return ids


def _labels(example: Review, passage: Passage, source: Source) -> tuple[list[Label], list[Span]]:
    """Return the window's labels, and the runs of words about which it can teach nothing."""

    def words(span: Span | None) -> Span | None:
        hits = [i for i, (start, end) in enumerate(passage.word_spans) if span and start < span[1] and span[0] < end]
        return (hits[0], hits[-1] + 1) if hits else None

    labels: list[Label] = []
    unsure: list[Span] = []
    for mention in example.opinions or ():
        opinion_span = mention.opinion_span
        if opinion_span:
            opinion_span = include_degree(example.text, opinion_span[0]), opinion_span[1]
        aspect, opinion = words(mention.aspect_span), words(opinion_span)
        cut_off = bool(aspect) != bool(mention.aspect_span) or bool(opinion) != bool(opinion_span)
        wordless = source.opinion_words and not opinion
        if cut_off or wordless or mention.sentiment not in SENTIMENTS:
            unsure += filter(None, (aspect, opinion))
        elif aspect or opinion:
            labels.append(Label(aspect, opinion, SENTIMENTS.index(mention.sentiment)))
    return list(dict.fromkeys(labels)), unsure


def _tags(labels: list[Label], words: int, source: Source) -> tuple[NDArray[np.bool_], NDArray[np.bool_]]:
    aspect_tags, opinion_tags = np.zeros((words, 3), bool), np.zeros((words, 5), bool)
    aspect_tags[:, OUTSIDE] = opinion_tags[:, OUTSIDE] = True
    if not source.opinion_words:
        opinion_tags[:] = True
    elif not source.unnamed_aspects:
        opinion_tags[:, BEGIN_UNNAMED:] = True
        for label in labels:  # A labelled opinion still ends where its label does.
            for start, end in filter(None, (label.aspect, label.opinion)):
                opinion_tags[max(0, start - 1) : end + 1, BEGIN_UNNAMED:] = False
    for label in sorted(labels, key=lambda label: label.aspect is not None):
        _mark(aspect_tags, label.aspect, BEGIN)
        _mark(opinion_tags, label.opinion, BEGIN if label.aspect else BEGIN_UNNAMED)
    return aspect_tags, opinion_tags


def _mark(tags: NDArray[np.bool_], span: Span | None, begin: int) -> None:
    if span:
        start, end = span
        tags[start:end] = False
        tags[start, begin] = tags[start + 1 : end, begin + 1] = True
