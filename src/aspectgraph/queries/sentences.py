"""Cuts the sentence around a mention out of its review."""

from collections.abc import Sequence
from typing import NamedTuple

from aspectgraph.records import Span
from aspectgraph.text.segmentation import split_sentences

_REACH = 300  # Characters kept on either side of the mention, when its sentence goes on.
_MARGIN = 100  # Further characters that are segmented, so that a boundary within `_REACH` has its context.


class Quote(NamedTuple):
    """A span of a text. `prefix` and `suffix` are an ellipsis where a long sentence is truncated, else empty."""

    start: int
    end: int
    prefix: str
    suffix: str

    def to_text(self, text: str) -> str:
        """Return the quoted part of `text`, with its ellipses."""
        return f"{self.prefix}{text[self.start : self.end]}{self.suffix}"


def spans(offsets: Sequence[int]) -> list[Span]:
    """Return the spans that a stored mention has."""
    return [(start, end) for start, end in (offsets[:2], offsets[2:]) if start >= 0]


def find_quote(text: str, mention_spans: Sequence[Span]) -> Quote:
    """Locate the sentences that hold `mention_spans`, or the start of `text` if there are none.

    Only a window around the spans is segmented, so the cost does not depend on the length of `text`.

    >>> find_quote("Hi. The lid leaks! Bye.", [(8, 11), (12, 17)])
    Quote(start=4, end=18, prefix='', suffix='')
    """
    mention_spans = mention_spans or [(0, min(len(text), _REACH // 2))]
    first, last = min(start for start, _ in mention_spans), max(end for _, end in mention_spans)
    offset = max(0, first - _REACH - _MARGIN)
    sentences = [(offset + a, offset + b) for a, b in split_sentences(text[offset : last + _REACH + _MARGIN])]
    overlapping = [(start, end) for start, end in sentences if start < last and end > first] or [(first, last)]
    (start, _), (_, end), prefix, suffix = overlapping[0], overlapping[-1], "", ""
    if start < first - _REACH:  # Truncate between words.
        start, prefix = text.find(" ", first - _REACH, first) + 1 or first - _REACH, "…"
    if end > last + _REACH:
        end, suffix = space if (space := text.rfind(" ", last, last + _REACH)) >= 0 else last + _REACH, "…"
    return Quote(start, end, prefix, suffix)
