"""A whole review's sentiment, from a model that `train sentiment` saved."""

import os
import re
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from aspectgraph.errors import ExtractionError
from aspectgraph.extract.classifier import Classifier
from aspectgraph.folders import loading, read_config

# Saved models rely on these: a change needs a new model format.
_REWRITES = [
    (re.compile(pattern), replacement)
    for pattern, replacement in [
        (r"(?:https?://|www\.)\S+", " link "),
        (r"@\w+", " user "),
        (r"#(?=\w)", ""),
        (r"(?:[:;=]-?[)d](?!\w)|\){2}|[😀-😍😘🙂☺❤♥👍👌🥰💕🔥])[)\ufe0f]*", " smile "),
        (r"(?:[:;=]-?\((?!\w)|\({2}|[😒-😕😞-😭🙁☹👎💔🤬🤮])[(\ufe0f]*", " frown "),
        (r"\b\d{2,}(?:[.,]\d+)?\b|\b\d[.,]\d+\b", "00"),  # One digit stays, since it is often a mark out of five.
        (r"([a-z])\1{2,}", r"\1\1"),
        (r"([а-я!?.])\1{2,}", r"\1"),
        (r"\b(smile|frown)(?:\s+\1\b)+", r"\1"),
    ]
]


def normalise(text: str) -> str:
    """Write links, numbers, emoticons, hashtags and stretched words in one way each.

    >>> normalise("Goooood #deal :-) 1500, ооочень)))  www.example.com")
    'good deal smile 00, очень smile link'
    """
    text = text.lower().replace("ё", "е")
    for pattern, replacement in _REWRITES:
        text = pattern.sub(replacement, text)
    return " ".join(text.split()) or "."


class SentimentModel:
    """Several threads may share it."""

    def __init__(self, path: str | os.PathLike[str]) -> None:
        folder = Path(path).expanduser()
        if (config := read_config(folder))["kind"] != "sentiment":
            raise ExtractionError(f"{path} is not a folder that `train sentiment` saved. Is it an --extractor?")
        with loading(folder):
            self._members = [Classifier(folder / name) for name in config["members"]]
            self.version: str = config["weights"][:12]
            self.languages: list[str] = config["languages"]

    def probabilities(self, normalised: str) -> NDArray[np.float32]:
        """Average the classes' probabilities over the whole text, and over the model's members."""
        mean: NDArray[np.float32] = np.mean(
            [one.probabilities(normalised).mean(axis=0) for one in self._members], axis=0
        )
        return mean

    def judge(self, text: str) -> tuple[str, float]:
        """Return a text's likeliest sentiment, and its probability."""
        mean = self.probabilities(normalise(text))
        return self._members[0].classes[mean.argmax()], round(float(mean.max()), 3)
