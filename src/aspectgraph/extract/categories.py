"""The extractor that `train aspects` saves: it asks a classifier about each of its aspects in turn."""

from collections.abc import Iterable, Iterator
from pathlib import Path

from aspectgraph.extract.classifier import Classifier
from aspectgraph.extract.protocol import Extractor, by_field
from aspectgraph.records import Mention, Outcome, Review
from aspectgraph.topics.taxonomy import Theme

NOT_MENTIONED = "not mentioned"


def question(aspect: str) -> str:
    """Write an aspect as the classifier reads it.

    >>> question("FOOD#STYLE_OPTIONS")
    'food style options'
    """
    return " ".join(aspect.lower().replace("#", " ").replace("_", " ").split())


def verdict(classifier: Classifier, text: str, aspect: str) -> tuple[str, float, float]:
    """Return an aspect's likeliest sentiment, its probability, and that of the aspect's being mentioned at all."""
    absent, windows = classifier.classes.index(NOT_MENTIONED), classifier.probabilities(text, question(aspect))
    best = windows[windows[:, absent].argmin()]  # The part of a long text that is most about it.
    best[absent] = 0
    return classifier.classes[best.argmax()], float(best.max()), float(best.sum())


class CategoryExtractor(Extractor):
    """A mention has its aspect as `category`, and no words of its own."""

    batch = 4

    def __init__(self, folder: Path) -> None:
        self._classifier = Classifier(folder)
        config = self._classifier.config
        self.name, self.version = f"aspects:{folder.resolve().name}", config["weights"]
        self.languages, self._aspects, self._least = config["languages"], config["aspects"], config["threshold"]
        self.themes = [Theme(aspect.lower(), opinions=()) for aspect in self._aspects]

    def extract(self, reviews: Iterable[Review]) -> Iterator[Outcome]:
        return (by_field(review, self._read) for review in reviews)

    def _read(self, text: str) -> Iterator[Mention]:
        for aspect in self._aspects if any(map(str.isalpha, text)) else ():
            sentiment, confidence, present = verdict(self._classifier, text, aspect)
            if present >= self._least:
                yield Mention(None, None, None, None, sentiment, aspect, round(confidence, 3))
