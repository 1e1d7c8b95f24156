"""The words that the rules start from. `python -m aspectgraph.train.lexicon` counts them in the labelled sets."""

import json
from functools import cache
from pathlib import Path
from typing import NamedTuple

FILE = Path(__file__).with_name("lexicon.json")


class Lexicon(NamedTuple):
    """Lower-case words and short phrases."""

    opinions: dict[str, str]  # Each one's sentiment.
    not_aspects: set[str]  # Common nouns that people seldom label as an aspect: "time", "friend".
    modifiers: set[str]  # Adjectives that are part of an aspect's name: "indian", "hard".


@cache
def lexicon() -> Lexicon:
    """Load the lexicon."""
    saved = json.loads(FILE.read_text(encoding="utf-8"))
    opinions = {words: sentiment for sentiment, listed in saved["opinions"].items() for words in listed.split("|")}
    return Lexicon(opinions, set(saved["not_aspects"].split("|")), set(saved["modifiers"].split("|")))
