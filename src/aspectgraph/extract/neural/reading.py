"""A text on its way through a network: tokens, windows, words, and back to character offsets."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass

import numpy as np
from tokenizers import Tokenizer

from aspectgraph.extract.degree import include_degree
from aspectgraph.extract.neural.decode import Array, Scores, Thresholds, decode
from aspectgraph.extract.neural.windows import windows
from aspectgraph.records import Mention, Span

_CORE = re.compile(r"[\w$#].*(?<=[\w%+])|\w", re.DOTALL)
_CONTRACTION_HEAD = re.compile(r"\w+['’]\Z")
_CONTRACTION_TAIL = re.compile(r"['’]t\b", re.IGNORECASE)
_LONGEST_CONTRACTION = 12


@dataclass(frozen=True, slots=True)
class Passage:
    """One window of a text, ready for the network."""

    ids: list[int]  # With the special tokens at both ends.
    word_tokens: list[int]  # Where each word's first token is in `ids`.
    word_spans: list[Span]  # Each word's characters in the whole text.
    owned: list[bool]  # Whether an opinion that begins at the word is this window's to report.


def passages(tokenizer: Tokenizer, text: str) -> Iterator[Passage]:
    """Tokenise a text of any length, a window at a time."""
    encoding = tokenizer.encode(text)
    first, *ids, last = encoding.ids
    words, offsets = encoding.word_ids[1:-1], encoding.offsets[1:-1]
    word_ends = {word: end for word, (_, end) in zip(words, offsets, strict=True)}
    for window in windows(len(ids)):
        starts = [t for t in range(window.start, window.end) if t == 0 or words[t] != words[t - 1]]
        yield Passage(
            ids=[first, *ids[window.start : window.end], last],
            word_tokens=[token - window.start + 1 for token in starts],
            word_spans=[(offsets[token][0], word_ends[words[token]]) for token in starts],
            owned=[token in window.owned for token in starts],
        )


def by_word(passage: Passage, *outputs: Array) -> Scores:
    """Keep, of the network's rows for a window's tokens, those of each word's first."""
    words = np.array(passage.word_tokens, dtype=np.intp)
    aspect_tags, opinion_tags, aspect_sentiment, opinion_sentiment, links = (rows[words] for rows in outputs)
    return Scores(aspect_tags, opinion_tags, aspect_sentiment, opinion_sentiment, links[:, words])


def mentions(text: str, scored: Iterable[tuple[Passage, Scores]], thresholds: Thresholds) -> list[Mention]:
    """Decode a text's scored windows into its mentions, in the order of their opinions."""
    found: dict[tuple[Span | None, Span | None], Mention] = {}
    for passage, scores in scored:
        for triplet in decode(scores, thresholds):
            aspect, opinion = (span and _characters(text, passage, span) for span in (triplet.aspect, triplet.opinion))
            anchor = triplet.opinion or triplet.aspect
            if not (anchor and passage.owned[anchor[0]] and (opinion if triplet.opinion else aspect)):
                continue
            opinion = opinion and _whole_opinion(text, opinion)
            found[aspect, opinion] = Mention(
                aspect=text[slice(*aspect)] if aspect else None,
                aspect_span=aspect,
                opinion=text[slice(*opinion)] if opinion else None,
                opinion_span=opinion,
                sentiment=triplet.sentiment,
                confidence=round(triplet.confidence, 3),
            )
    return list(found.values())


def _characters(text: str, passage: Passage, words: Span) -> Span | None:
    """Locate a run of words, less the punctuation around it; None if that leaves nothing."""
    match = _CORE.search(text, passage.word_spans[words[0]][0], passage.word_spans[words[1] - 1][1])
    return match.span() if match else None


def _whole_opinion(text: str, span: Span) -> Span:
    """Take in the degree words before an opinion, and never cut "doesn't" in two."""
    start, end = span
    if head := _CONTRACTION_HEAD.search(text, max(0, start - _LONGEST_CONTRACTION), start):
        start = head.start()
    if tail := _CONTRACTION_TAIL.match(text, end):
        end = tail.end()
    return include_degree(text, start), end
