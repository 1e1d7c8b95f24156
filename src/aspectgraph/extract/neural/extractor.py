"""The `neural` extractor."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from functools import cache
from pathlib import Path
from threading import Lock

from aspectgraph.extract.neural.model import BUNDLED, Model, version
from aspectgraph.extract.protocol import Extractor, by_field
from aspectgraph.records import Mention, Outcome, Review

_REMEMBERED_TEXTS = 16384  # Titles and short reviews repeat: "Delicious!"
_SHORT = 60
_RUSSIAN_WORD = re.compile(r"[а-яё]{2}", re.IGNORECASE)
_LOADING = Lock()


class NeuralExtractor(Extractor):
    """The bundled models, or the one in `folder`. A text with any Russian word goes to the model that knows both."""

    batch = 512  # The more texts, the more of one length can share a call.

    def __init__(self, folder: Path | None = None) -> None:
        self._own = None if folder is None else Model(folder)
        self.name = "neural" if folder is None else f"neural:{folder.resolve().name}"
        self.version = self._own.version if self._own else " ".join(map(version, BUNDLED.values()))
        self.languages = self._own.languages if self._own else tuple(BUNDLED)
        self._remembered: dict[str, list[Mention]] = {}

    def extract(self, reviews: Iterable[Review]) -> Iterator[Outcome]:
        reviews, found = list(reviews), dict[str, list[Mention]]()
        unread = defaultdict(list)
        for text in dict.fromkeys(text for review in reviews for text in (review.title, review.text) if text):
            if text in self._remembered:
                found[text] = self._remembered[text]
            else:
                unread[self._model(text)].append(text)
        for model, texts in unread.items():
            found.update(zip(texts, model.read(texts), strict=True))
        if len(self._remembered) < _REMEMBERED_TEXTS:
            self._remembered |= {text: own for text, own in found.items() if len(text) <= _SHORT}
        return (by_field(review, found.__getitem__) for review in reviews)

    def _model(self, text: str) -> Model:
        with _LOADING:
            return self._own or _bundled("ru" if _RUSSIAN_WORD.search(text) else "en")


@cache
def _bundled(language: str) -> Model:
    return Model(BUNDLED[language])
