"""Generated reviews for the kinds of text that the public sets lack: fragments, lists, negation."""

import random
import re
import tomllib
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping
from functools import cache
from importlib.resources import files
from typing import Any

from aspectgraph import russian
from aspectgraph.records import Mention, Review, Span

_CHOICE = re.compile(r"\(([^()]*)\)")
_SLOT = re.compile(r"\{(\w+)\}")
_DECLINED = re.compile(r"(?<=<)([^<>@]+)@(\w+)")
_AGREEING = re.compile(r"\^(\w+)")
_BEFORE_AN_ADJECTIVE = (" is ", " was ", " are ", " were ", " very ")
_PREDICATE = re.compile(
    r"\b(?:It|They|Th(?:is|ese)(?: [a-z]+)?) ((?:is|was|ha[sd]|are|were|works|fits?) [\w ,'-]{5,60}) [.!]"
)
_NOT_OF_A_RIVAL = re.compile(r"\b(?:than|th(?:is|ese)|but|recommend)\b")
_SENTIMENTS = {"+": "positive", "-": "negative", "=": "neutral"}


def gather(examples: Iterable[Review]) -> dict[str, str]:
    """Gather choices for some slots from the sets' own words.

    `good` and `bad` are words that follow "is", nearly always one way. The sets seldom negate them, and a network that
    has seen only "not good" does not learn "not sturdy". `praise` is what follows "It" or "This", to say of a rival.
    """
    uses: defaultdict[str, list[str]] = defaultdict(list)
    praise = []
    for example in examples:
        liked = [m.opinion_span[0] for m in example.opinions or () if m.opinion_span and m.sentiment == "positive"]
        found = (said for said in _PREDICATE.finditer(example.text) if not _NOT_OF_A_RIVAL.search(said[1]))
        praise += [said[1] for said in found if any(said.start(1) <= start < said.end(1) for start in liked)]
        for mention in example.opinions or ():
            start, end = mention.opinion_span or (0, 0)
            word = example.text[start:end].lower()
            if word.isalpha() and example.text.endswith(_BEFORE_AN_ADJECTIVE, 0, start):
                uses[word].append(mention.sentiment)
    return {"praise": "|".join(praise)} | {
        slot: "|".join(word for word, seen in uses.items() if seen.count(sentiment) >= max(2, 0.85 * len(seen)))
        for slot, sentiment in (("good", "positive"), ("bad", "negative"))
    }


def generate(count: int, rng: random.Random, gathered: Mapping[str, str], language: str = "en") -> Iterator[Review]:
    """Yield labelled texts of one to five clauses, each text about one kind of product."""
    phrases = _phrases(language)
    for number in range(count):
        product = rng.choice(phrases["products"])
        terse = rng.random() < 0.3
        separator = rng.choice(phrases["terse_separators"])
        text, mentions, was_plain = "", [], True
        for _ in range(rng.choice([1, 1, 2, 2, 3, 3, 4, 5])):
            kind = "terse" if terse else rng.choices(*zip(*phrases["kinds"].items(), strict=True))[0]
            if text:
                joined = rng.choice(phrases["separators"]) if kind != "plain" and not was_plain else ". "
                text += separator if terse else joined
            templates = product.get(kind) or phrases["clauses"].get(kind) or phrases["clauses"]["stated"]
            aspects = [entry.split(":") for entry in rng.sample(product["aspects"], 2)]
            slots = _slots(phrases["words"], product["thing"], aspects, gathered if language == "en" else {}, rng)
            clause, found = parse_markup(_inflect(_fill(rng.choice(templates), slots, rng), slots["a"]))
            mentions += [_shift(mention, len(text)) for mention in found]
            text, was_plain = text + clause, kind == "plain"
        yield Review(f"generated:{number}", text + rng.choice(["", ".", ".", "!", "!!"]), opinions=tuple(mentions))


def parse_markup(clause: str) -> tuple[str, list[Mention]]:
    """Read `<aspect>` and `[+opinion]` marks. Every opinion is about every aspect of its clause.

    A `/` ends a clause, and is not part of the text.

    >>> text, [mention] = parse_markup("the <lid> [-leaks]")
    >>> text, mention.aspect_span, mention.opinion, mention.sentiment
    ('the lid leaks', (4, 7), 'leaks', 'negative')
    """
    text, mentions = "", []
    for part in clause.split("/"):
        aspects: list[Span | None] = []
        opinions: list[tuple[Span, str]] = []
        aspect_start, opinion_start, sentiment = 0, 0, ""
        for piece in re.split(r"(\[[-+=]|[\]<>])", part):
            if piece == "<":
                aspect_start = len(text)
            elif piece == ">":
                aspects.append((aspect_start, len(text)))
            elif piece.startswith("["):
                opinion_start, sentiment = len(text), _SENTIMENTS[piece[1]]
            elif piece == "]":
                opinions.append(((opinion_start, len(text)), sentiment))
            else:
                text += piece
        mentions += [
            Mention(text[slice(*aspect)] if aspect else None, aspect, text[slice(*opinion)], opinion, sentiment)
            for opinion, sentiment in opinions
            for aspect in aspects or [None]
        ]
    return text, mentions


@cache
def _phrases(language: str) -> dict[str, Any]:
    return tomllib.loads(files(__package__).joinpath(f"phrases_{language}.toml").read_text(encoding="utf-8"))


def _slots(
    words: dict[str, str], thing: str, aspects: list[list[str]], gathered: Mapping[str, str], rng: random.Random
) -> dict[str, str]:
    (aspect, *own), (other, *_) = aspects
    plural = aspect.endswith("s") and not aspect.endswith("ss")
    slots = {
        **words,
        "praise": gathered.get("praise") or words.get("praise", ""),
        "a": aspect,
        "b": other,
        "thing": thing,
        "is": "are|were" if plural else "is|was",
        "does": "do|did" if plural else "does|did",
        "s": "" if plural else "s",
    }
    for name, specific in zip(("good", "bad"), own, strict=True):
        slots[name] = rng.choices([specific, words[name], gathered.get(name) or specific], [4, 2, 4])[0]
    return slots


def _fill(template: str, slots: Mapping[str, str], rng: random.Random) -> str:
    while _CHOICE.search(template):
        template = _CHOICE.sub(lambda match: rng.choice(match[1].split("|")), template)
    while _SLOT.search(template):
        template = _SLOT.sub(lambda match: rng.choice(slots[match[1]].split("|")), template)
    return template


def _inflect(clause: str, aspect: str) -> str:
    """Make each Russian `^word` agree with the aspect, and put each `<phrase@case>` into its case."""
    if "^" in clause and (found := russian.head(aspect)):
        clause = _AGREEING.sub(lambda word: russian.agree(word[1], found[1]), clause)
    return _DECLINED.sub(lambda phrase: russian.decline(phrase[1], phrase[2]), clause)


def _shift(mention: Mention, by: int) -> Mention:
    aspect, opinion = (span and (span[0] + by, span[1] + by) for span in (mention.aspect_span, mention.opinion_span))
    return mention._replace(aspect_span=aspect, opinion_span=opinion)
