"""The extractor that `train baseline` saves: linear models over term frequencies."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from itertools import pairwise
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from aspectgraph.extract.pieces import Phrases, clauses
from aspectgraph.extract.protocol import Extractor, by_field
from aspectgraph.folders import WEIGHTS_FILE, loading, read_config
from aspectgraph.records import Mention, Outcome, Review, Span
from aspectgraph.topics.taxonomy import OVERALL

_TOKEN = re.compile(r"\w+|!")


def terms(text: str) -> list[str]:
    """Return a text's words and pairs of words."""
    words = _TOKEN.findall(re.sub(r" ?n ?['’] ?t\b", " not", text.lower()))
    return words + [" ".join(pair) for pair in pairwise(words)]


def evidence(text: str, phrases: Phrases) -> dict[str, tuple[Span, str]]:
    """Return the first place of each aspect that a text names, and the clause there, which decides its sentiment."""
    found = list(phrases.find(text))
    around = clauses(text, (span for span, _ in found))
    return {name: (span, text[slice(*clause)]) for (span, name), clause in [*zip(found, around, strict=True)][::-1]}


class BaselineExtractor(Extractor):
    """It finds which of a fixed list of aspects a text is about, and no opinion words."""

    workers = 1

    def __init__(self, folder: Path) -> None:
        config = read_config(folder)
        self.name = f"baseline:{folder.resolve().name}"
        with loading(folder), np.load(folder / WEIGHTS_FILE, allow_pickle=False) as saved:
            self.version, self.languages = config["weights"], config["languages"]
            self._aspects, self._sentiments = config["aspects"], config["sentiments"]
            self._categories = config["categories"]
            self._rows = {term: row for row, term in enumerate(saved["terms"].tolist())}
            self._of_aspects, self._of_sentiments = saved["aspects"], saved["sentiments"]
        self._phrases = Phrases(self._aspects)

    def extract(self, reviews: Iterable[Review]) -> Iterator[Outcome]:
        return (by_field(review, self._read) for review in reviews)

    def _read(self, text: str) -> Iterator[Mention]:
        margins, named = self._margins(terms(text), self._of_aspects), evidence(text, self._phrases)
        for place in np.flatnonzero(margins > 0) if any(map(str.isalpha, text)) else ():
            name = self._aspects[place]
            span, clause = named.get(name, (None, text))
            sentiment = self._sentiments[self._margins(terms(clause), self._of_sentiments).argmax()]
            confidence = round(float(1 / (1 + np.exp(-margins[place]))), 3)
            if self._categories:
                yield Mention(None, None, None, None, sentiment, name, confidence)
            else:
                aspect = text[slice(*span)] if span else None if name == OVERALL else name
                yield Mention(aspect, span, None, None, sentiment, None, confidence)

    def _margins(self, found: Sequence[str], weights: NDArray[np.float32]) -> NDArray[np.float32]:
        """The last row of `weights` holds the intercepts."""
        counts = Counter(self._rows[term] for term in found if term in self._rows)
        margins: NDArray[np.float32] = np.log1p(list(counts.values())) @ weights[list(counts)] + weights[-1]
        return margins
