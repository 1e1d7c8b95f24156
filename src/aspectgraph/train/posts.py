"""Draws a post's labels, and asks a language model for words to fit. The examples are model-written."""

import random
import re
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from aspectgraph.extract.llm.client import Chat, Message
from aspectgraph.topics.taxonomy import Theme

_SYSTEM = "You write a social media post of one sentence. Do exactly as asked, and write the post alone."
_VERBS = {"positive": "happily praise", "negative": "complain about"}
# Small models copy the mood of their examples, so a request gets examples with its own sentiments.
_EXAMPLES = [
    (
        ("pensioner", "slang"),
        {
            "libraries (books)": ("the library's new books are awesome", "the library's books are total junk"),
            "sports (stadium)": ("I love our brilliant stadium", "our stadium is a filthy dump"),
        },
    ),
    (
        ("shopkeeper", "formal"),
        {
            "tourism (visitors)": ("tourism is thriving, with visitors all year", "visitors have sadly deserted us"),
            "the internet (wifi)": ("at last the wifi is fast and reliable", "the wifi gets worse every day"),
        },
    ),
]
_LONGEST_TOKENS = 120
_WORDS = range(5, 80)


class Brief(NamedTuple):
    """What a post must say, and in whose voice. All other aspects go unmentioned."""

    labels: dict[str, str]
    persona: str
    style: str
    subjects: list[str]  # The aspects, each with a keyword.
    seed: int


def draw(themes: Sequence[Theme], personas: Sequence[str], styles: Sequence[str], rng: random.Random) -> Brief:
    """Choose one or two aspects, each positive or negative, and for variety one of each one's keywords."""
    chosen = rng.sample(themes, min(len(themes), rng.choice([1, 2])))
    labels = {theme.name: rng.choice(["positive", "negative"]) for theme in chosen}
    subjects = [f"{theme.name} ({rng.choice(theme.keywords or [theme.description or theme.name])})" for theme in chosen]
    return Brief(labels, rng.choice(personas), rng.choice(styles), subjects, rng.randrange(2**31))


def write(chat: Chat, brief: Brief) -> str:
    """Return the post, or raise Unanswered."""
    messages: list[Message] = [{"role": "system", "content": _SYSTEM}]
    sentiments = list(brief.labels.values())
    for voice, subjects in _EXAMPLES:
        clauses = [
            both[sentiment == "negative"] for both, sentiment in zip(subjects.values(), sentiments, strict=False)
        ]
        post = (", and " if len({*sentiments}) == 1 else ", but ").join(clauses)
        messages += [
            _request(*voice, subjects, sentiments),
            {"role": "assistant", "content": f"{post[0].upper()}{post[1:]}."},
        ]
    messages.append(_request(brief.persona, brief.style, brief.subjects, sentiments))
    return chat.ask(messages, _post, _LONGEST_TOKENS, temperature=0.7, seed=brief.seed)


def _post(reply: str) -> str:
    text = " ".join(re.sub(r"(?s)<think>.*?</think>", "", reply).split()).strip('"“” ')
    if len(text.split()) not in _WORDS:
        raise ValueError("not a short post")
    return text


def _request(persona: str, style: str, subjects: Iterable[str], sentiments: list[str]) -> Message:
    tasks = (f"{_VERBS[sentiment]} {subject}" for subject, sentiment in zip(subjects, sentiments, strict=False))
    return {"role": "user", "content": f"Voice: {persona}, {style}. {', and '.join(tasks).capitalize()}."}
