"""Checks a generated post against its labels, with models that had no part in writing it."""

import re
from collections.abc import Mapping, Sequence

import numpy as np

from aspectgraph.errors import ExtractionError
from aspectgraph.extract.polarity import Polarity
from aspectgraph.topics.embedding import ENGLISH, load_embedder, unit
from aspectgraph.topics.taxonomy import Theme

_CLAUSE = re.compile(r"(?<=[.!?;])\s+|,?\s+(?:but|while|though|although|however|yet)\b,?\s+|,\s+and\s+", re.IGNORECASE)
_ABOUT, _PLAINLY_ABOUT = 0.3, 0.42  # Cosines between a clause and an aspect.
_NEAR_BEST = 0.08
_ONE_WORD = 0.08  # Being near one keyword says less than being near them all.


class Checker:
    """Sentence embeddings say which clause is about which aspect, and a sentiment model how it speaks of it."""

    def __init__(self, themes: Sequence[Theme]) -> None:
        if (embedder := load_embedder(ENGLISH, "posts cannot be checked")) is None:
            raise ExtractionError("Run this again when online.")
        self._embedder, self._polarity, self._names = embedder, Polarity(), [theme.name for theme in themes]
        anchors = ([*filter(None, (theme.name, theme.description)), *theme.keywords] for theme in themes)
        self._anchors = [embedder.embed(own) for own in anchors]
        self._centres = unit(np.array([own.mean(axis=0) for own in self._anchors]))

    def fault(self, text: str, labels: Mapping[str, str]) -> str | None:
        """Return what is wrong with a post, if anything."""
        clauses = _CLAUSE.split(text)
        vectors = self._embedder.embed(clauses)
        nearest = np.array([(vectors @ own.T).max(axis=1) for own in self._anchors]).T
        cosines = np.maximum(vectors @ self._centres.T, nearest - _ONE_WORD)
        about = (cosines >= _ABOUT) & (cosines >= cosines.max(axis=1, keepdims=True) - _NEAR_BEST)
        wanted = [self._names.index(name) for name in labels]
        if not about[:, wanted].any(axis=0).all():
            return "an aspect is missing"
        if np.delete(about & (cosines >= _PLAINLY_ABOUT), wanted, axis=1).any():
            return "another aspect is in it"
        parts = [text] if len(labels) == 1 else [" ".join(np.array(clauses)[about[:, place]]) for place in wanted]
        found = [sentiment for sentiment, _ in self._polarity.of(parts)]
        return None if found == list(labels.values()) else "a sentiment differs"
