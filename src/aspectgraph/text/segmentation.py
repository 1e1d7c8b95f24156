"""Sentence segmentation of English and Russian reviews: sentencex, with rules for informal text."""

import re
from collections.abc import Iterator
from itertools import pairwise

from sentencex import get_sentence_boundaries

from aspectgraph.records import Span
from aspectgraph.russian import CYRILLIC

_LINE = re.compile(r"\S(?:[^\r\n\x85\u2028\u2029]*\S)?")
_MIN_WRAPPED_LINE_LENGTH = 60
_CONTINUED_LINE_END = re.compile(r"(?:,|\b(?:a|an|the|and|or|of|to|that|is|not|\w+n['’]t|не|и|в|на|что))\Z")

# sentencex never splits between paired quotes or brackets, and reviews have unpaired ones: 5" and ":(".
# It also rejects lone surrogates. Each is replaced by one character, so offsets are unchanged.
_MASKED = re.compile(r"(?<=\d)[\"'”]|(?<=[:;])[()]|(?<=[:;]-)[()]|[\ud800-\udfff]")
# sentencex does not split after a spaced period, "me." (Maine) or "т.д.", nor always where the space is missing.
_INFORMAL_BOUNDARY = re.compile(r"[.!?…](?=[A-ZА-ЯЁ])|\s\.\s+|(?:[!?]|\bme\.|\bт\.\s?[дп]\.)\s+(?=[A-ZА-ЯЁ])")

# Abbreviations that never end a sentence.
_PREFIX_ABBREVIATION = re.compile(
    r"\b(?:(?i:e\.\s?g|i\.\s?e|vs|approx|appx|aprox|esp|incl|excl|cf|mrs?|dr|т\.\s?[кен]|напр)|Ms|St)\.\Z"
)
# Abbreviations that end a sentence only before a capital letter.
_ABBREVIATION = re.compile(
    r"(?<![^\W\d])(?:(?:[^\W\d_]\.\s?)+[^\W\d_]|oz|fl|lbs?|pt|qt|gal|tsp|tbsp|ft|sq|hrs?|mins?|secs?|yrs?|mos?|wks?|pcs?"
    r"|pkg|qty|avg|etc|inc|ltd|co|corp|dept|mfg|mfr|orig|reg|ver|rs|jan|feb|apr|aug|sept?|oct|nov|dec"
    r"|руб|коп|тыс|шт|см|мм|кг|гр|мл|мин|сек|мес|дн|др|пр|ул|разм|кол|[ргч])\.\Z",
    re.IGNORECASE,
)
_INITIAL = re.compile(r"(?<![\w'’])[^\W\d_]\.\Z")
_CONTEXT_LENGTH = 24  # Characters before a boundary that the abbreviation patterns read.


def split_sentences(text: str) -> list[Span]:
    """Return the span of each sentence, in code points. Spans cover all of `text` except the whitespace between them.

    >>> text = "I do not think the U.S. plug is safe.Approx. 5 oz. too heavy\\nВернул, т.к. греется."
    >>> [text[start:end] for start, end in split_sentences(text)]
    ['I do not think the U.S. plug is safe.', 'Approx. 5 oz. too heavy', 'Вернул, т.к. греется.']
    """
    spans = []
    for offset, line_end in _split_lines(text):
        line = text[offset:line_end]
        for start, end in pairwise([0, *_find_boundaries(line), len(line)]):
            spans.append((offset + start, offset + start + len(line[start:end].rstrip())))
    return spans


def _split_lines(text: str) -> list[Span]:
    """Return the spans of the non-blank lines. A line that was wrapped in mid-sentence is joined with the next."""
    spans: list[Span] = []
    is_continued = False
    for line in _LINE.finditer(text):
        if is_continued and line[0][0].islower() and text.count("\n", spans[-1][1], line.start()) < 2:
            spans[-1] = spans[-1][0], line.end()
        else:
            spans.append(line.span())
        is_continued = len(line[0]) >= _MIN_WRAPPED_LINE_LENGTH or bool(_CONTINUED_LINE_END.search(line[0]))
    return spans


def _find_boundaries(line: str) -> Iterator[int]:
    """Yield the offset of each sentence after the first, in ascending order."""
    sentences = get_sentence_boundaries("ru" if CYRILLIC.search(line) else "en", _MASKED.sub("_", line))
    offsets = {sentence["end_index"] - len(sentence["text"].lstrip()) for sentence in sentences}
    offsets.update(match.end() for match in _INFORMAL_BOUNDARY.finditer(line))
    for offset in sorted(offsets):
        if 0 < offset < len(line) and _is_boundary(line[max(0, offset - _CONTEXT_LENGTH) : offset], line[offset]):
            yield offset


def _is_boundary(preceding_text: str, next_character: str) -> bool:
    """Validate a candidate boundary against the abbreviations that sentencex lacks."""
    ending = preceding_text.rstrip()
    if next_character.isspace() or next_character in ".,;!?)" or _PREFIX_ABBREVIATION.search(ending):
        return False
    if ending == preceding_text and ending.endswith("."):  # No space: "Good.Bad", but not "U.S" or "example.com".
        return next_character.isupper() and not _INITIAL.search(ending)
    return next_character.isupper() or not _ABBREVIATION.search(ending)
