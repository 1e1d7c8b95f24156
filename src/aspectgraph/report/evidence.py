"""What a click on a cell opens: its aspects, opinion words and quotes."""

from collections import Counter, defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, field
from itertools import pairwise
from typing import Any

from aspectgraph.queries.sentences import find_quote, spans
from aspectgraph.queries.words import keep_best, quoted
from aspectgraph.records import fold
from aspectgraph.report.scores import Scores
from aspectgraph.report.tables import Grid

_QUOTES, _CANDIDATES = 3, 8
_TELLING = range(35, 260)  # Characters. "Great!" says little, and a paragraph goes unread.

Place = tuple[str | None, str, str]  # A grid's key, a member and a subject.


@dataclass(slots=True)
class Evidence:
    """Counts are of mentions. Opinions and quotes are by sentiment."""

    aspects: Counter[str] = field(default_factory=Counter)
    opinions: defaultdict[str, Counter[str]] = field(default_factory=lambda: defaultdict(Counter))
    quotes: dict[str, list[dict[str, Any]]] = field(default_factory=dict)


def gather(scores: Scores, grids: Iterable[Grid]) -> tuple[dict[Place, Evidence], Counter[str]]:
    """Read all mentions once. Return each cell's evidence, and the count of each sentiment."""
    evidence = {(grid.key, *cell): Evidence() for grid in grids for cell in grid.cells}
    keys, sentiments = {place[0] for place in evidence}, Counter[str]()
    candidates: defaultdict[tuple[Place, str], list[tuple[Any, ...]]] = defaultdict(list)
    for review in scores.mentions():
        for subject, aspect, opinion, sentiment, confidence, where, offsets in review["mentions"]:
            sentiments[sentiment] += 1
            for key in keys:
                if found := evidence.get(place := (key, review[key] if key else "", subject)):
                    found.aspects[aspect] += 1
                    found.opinions[sentiment][opinion] += 1
                    merit = where == "text" and offsets[0] >= 0, round(confidence, 1), review["key"]
                    keep_best(candidates[place, sentiment], (*merit, where, offsets), _CANDIDATES)
    reviews = quoted(scores.store, (key for best in candidates.values() for _, _, key, *_ in best))
    for (place, sentiment), best in candidates.items():
        evidence[place].opinions[sentiment].pop(None, None)  # type: ignore[call-overload]
        quotes = [_quote(reviews[key], where, offsets) for _, _, key, where, offsets in sorted(best, reverse=True)]
        distinct = {fold(quote["words"]).strip(".! "): quote for quote in quotes}.values()
        evidence[place].quotes[sentiment] = sorted(distinct, key=lambda q: len(q["words"]) not in _TELLING)[:_QUOTES]
    return evidence, sentiments


def _quote(review: dict[str, Any], where: str, offsets: list[int]) -> dict[str, Any]:
    """Cut the sentence into pieces, each with whether it is highlighted."""
    text, marked = review[where] or "", spans(offsets)
    start, end, prefix, suffix = find_quote(text, marked)
    cuts = sorted({start, end, *(offset for span in marked for offset in span)})
    pieces = [(text[a:b], any(first <= a < last for first, last in marked)) for a, b in pairwise(cuts)]
    return {**review, "words": text[start:end], "pieces": [(prefix, False), *pieces, (suffix, False)]}
