"""Checks the opinions that an input brings with it, for the `given` extractor."""

import json
from typing import Any

from aspectgraph.ingest.text import whole_characters
from aspectgraph.records import FIELDS, SENTIMENT_SCORES, Mention, Span

_NO_SENTIMENT = f"a sentiment is none of {', '.join(SENTIMENT_SCORES)}"
_SPELLINGS = {"pos": "positive", "neg": "negative", "neu": "neutral", "neautral": "neutral"}


def sentiment_of(label: object) -> str:
    """Read a sentiment as the sets spell it. No label gives ""."""
    word = "" if label is None else str(label).strip().lower()
    if word and _SPELLINGS.get(word, word) not in SENTIMENT_SCORES:
        raise ValueError(_NO_SENTIMENT)
    return _SPELLINGS.get(word, word)


def parse_opinions(cell: Any, title: str, text: str, need_sentiment: bool = True) -> tuple[Mention, ...]:
    """Read a row's `opinions`: a list, or JSON text of one. A ValueError says what is wrong with it."""
    if isinstance(cell, str):
        try:
            cell = json.loads(cell.strip() or "[]")
        except ValueError, RecursionError:
            raise ValueError("the opinions are not valid JSON") from None
    if cell is None:
        return ()
    if not isinstance(cell, list | tuple) or not all(isinstance(entry, dict) for entry in cell):
        raise ValueError("the opinions are not a list of objects")
    mentions = tuple(_mention(entry, title, text) for entry in cell)
    if need_sentiment and not all(mention.sentiment for mention in mentions):
        raise ValueError(_NO_SENTIMENT)
    return mentions


def _mention(entry: dict[str, Any], title: str, text: str) -> Mention:
    sentiment = sentiment_of(entry.get("sentiment"))
    mention = Mention.from_record({**entry, "sentiment": sentiment, "aspect_span": None, "opinion_span": None})
    if mention.field not in FIELDS:
        raise ValueError("an opinion's field is neither text nor title")
    if not isinstance(mention.confidence, int | float) or not 0 <= mention.confidence <= 1:
        raise ValueError("a confidence is not a number from 0 to 1")
    source = title if mention.field == "title" else text
    aspect, opinion, category = map(_term, (mention.aspect, mention.opinion, mention.category))
    return mention._replace(
        aspect=aspect,
        aspect_span=_span(entry.get("aspect_span"), aspect, source),
        opinion=opinion,
        opinion_span=_span(entry.get("opinion_span"), opinion, source),
        category=category,
        confidence=float(mention.confidence),
    )


def _term(term: object) -> str | None:
    if term is not None and not isinstance(term, str):
        raise ValueError("an aspect, opinion or category is not text")
    return whole_characters(term) if term else None


def _span(span: Any, term: str | None, source: str) -> Span | None:
    if span is None or term is None:
        return None
    match span:
        case [int(start), int(end)] if 0 <= start < end <= len(source) and source[start:end] == term:
            return start, end
    raise ValueError("a span does not hold its aspect or opinion")
