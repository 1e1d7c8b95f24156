"""Cuts a text into clauses or passages, and finds phrases in it."""

import re
from collections.abc import Iterable, Iterator, Sequence

from aspectgraph.records import Span
from aspectgraph.topics.aspects import dictionary_form

_CLAUSE_END = re.compile(
    r"[.!?…]+(?!\d)|[;\r\n]+|\s[-–—]+\s|\b(?:but|however|although|though|whereas|yet|except)\b", re.IGNORECASE
)
_JOINT = re.compile(r",(?!\d)|&|\b(?:and|while|plus|with)\b", re.IGNORECASE)
_BREAKS = [re.compile(pattern, re.DOTALL) for pattern in (r".*(?:[.!?…]\s|\n)", r".*\s")]
_WORD = re.compile(r"\w+(?:[-'’]\w+)*")
_LONGEST_PHRASE = 5
_MOST_PLACES = 30


def passages(text: str, size: int) -> Iterator[Span]:
    """Cover a text with pieces of at most `size` characters, cut after a sentence or else after a word.

    >>> list(passages("It is good. It is cheap.", 15))
    [(0, 12), (12, 24)]
    """
    start = 0
    while start < len(text):
        end = min(len(text), start + size)
        if end < len(text):
            end = next((found.end() for cut in _BREAKS if (found := cut.match(text, start, end))), end)
        yield start, end
        start = end


def places(words: str | None, text: str, start: int, end: int) -> Sequence[Span | None]:
    """Find whole words, whatever their case, spacing and apostrophes. No words have the one place None."""
    if words is None:
        return [None]
    parts = ("['’]" if part in "'’" else re.escape(part) for part in re.findall(r"\w+?(?=n['’]t\b)|\w+|\S", words))
    edge = "[0-9a-zß-ɏа-яё]"  # Other scripts may have no spaces between words.
    pattern = re.compile(rf"(?<!{edge})" + r"\s*".join(parts) + rf"(?!{edge})", re.IGNORECASE)
    return [match.span() for match in pattern.finditer(text, start, end)][:_MOST_PLACES]


def distance(one: Span | None, other: Span | None) -> int:
    """Tell how far apart an aspect and an opinion begin."""
    return abs(one[0] - other[0]) if one and other else 0


def clauses(text: str, terms: Iterable[Span]) -> list[Span]:
    """Return the clause around each term, given in order. A list of bare terms shares one.

    >>> text = "Good battery and bad screen. The case and the lid broke."
    >>> [text[slice(*clause)] for clause in clauses(text, [(5, 12), (21, 27), (33, 37), (46, 49)])]
    ['Good battery ', ' bad screen', ' The case and the lid broke', ' The case and the lid broke']
    """
    waiting, found, start = list(terms)[::-1], list[Span](), 0
    for end, after in [*(match.span() for match in _CLAUSE_END.finditer(text)), (len(text), len(text))]:
        inside = []
        while waiting and waiting[-1][0] < after:
            inside.append(waiting.pop())
        found += _split(text, start, end, inside)
        start = after
    return found


def _split(text: str, start: int, end: int, terms: list[Span]) -> list[Span]:
    """Part two terms at the last joint between them, if each side says something of its own."""
    spans, first = list[Span](), 0
    for place in range(1, len(terms)):
        joints = list(_JOINT.finditer(text, terms[place - 1][1], terms[place][0]))
        following = terms[place + 1][0] if place + 1 < len(terms) else end
        if (
            joints
            and _says(text, start, joints[-1].start(), terms[first:place])
            and _says(text, joints[-1].end(), following, terms[place : place + 1])
        ):
            spans += [(start, joints[-1].start())] * (place - first)
            start, first = joints[-1].end(), place
    return spans + [(start, max(end, terms[-1][1]))] * (len(terms) - first) if terms else []


def _says(text: str, start: int, end: int, terms: list[Span]) -> bool:
    words = (word for word in _WORD.finditer(text, start, end) if not any(a <= word.start() < b for a, b in terms))
    return any(word[0].lower() not in ("the", "a", "an", "its", "their", "my", "and", "both") for word in words)


class Phrases:
    """Finds phrases whatever their case and number: the longest first, and never two that overlap."""

    def __init__(self, phrases: Iterable[str]) -> None:
        self._known = {_forms(_WORD.findall(phrase)): phrase for phrase in phrases}

    def find(self, text: str) -> Iterator[tuple[Span, str]]:
        """Yield each one's place, and the phrase as it was given.

        >>> list(Phrases(["battery", "battery life"]).find("Batteries die. Battery life!"))
        [((0, 9), 'battery'), ((15, 27), 'battery life')]
        """
        words = list(_WORD.finditer(text))
        forms, place = _forms(word[0] for word in words), 0
        while place < len(words):
            for length in range(min(_LONGEST_PHRASE, len(words) - place), 0, -1):
                span = words[place].start(), words[place + length - 1].end()
                phrase = self._known.get(forms[place : place + length])
                if phrase is not None and len(text[slice(*span)].split()) == length == len(_spaced(text, span)):
                    yield span, phrase
                    break
            place += length


def _spaced(text: str, span: Span) -> list[str]:
    """Return the span's words, if nothing but spaces is between them."""
    return [word for word in text[slice(*span)].split(" ") if _WORD.fullmatch(word)]


def _forms(words: Iterable[str]) -> tuple[str, ...]:
    return tuple(dictionary_form(word.lower().replace("’", "'").removesuffix("'s")) for word in words)
