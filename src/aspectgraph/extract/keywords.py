"""The `keywords` extractor: a taxonomy's keywords find clauses, and a pretrained model scores each."""

from collections.abc import Iterable, Iterator, Sequence

from aspectgraph.extract.pieces import Phrases, clauses
from aspectgraph.extract.polarity import MODEL, Polarity
from aspectgraph.extract.protocol import Extractor, by_field
from aspectgraph.records import Mention, Outcome, Review
from aspectgraph.topics.taxonomy import OTHER, OVERALL, Theme, common_themes

_REACH = 200  # Characters on either side of a keyword, where its clause goes on.


class KeywordsExtractor(Extractor):
    """A keyword is the aspect, with no opinion words. One of a theme's `opinions` counts where no keyword is near."""

    name = "keywords"

    def __init__(self, themes: Sequence[Theme] | None = None, model: str = MODEL) -> None:
        self.themes = themes or common_themes()
        named = [theme for theme in self.themes if theme.name not in (OTHER, OVERALL)]
        self._aspects = {word: theme.name for theme in named for word in (theme.name, *theme.keywords)}
        self._opinions = {word: theme.name for theme in named for word in theme.opinions or ()}
        self._phrases = Phrases([*self._opinions, *self._aspects])
        self.version = f"1 {model} {sorted(self._aspects.items())} {sorted(self._opinions.items())}"
        self._polarity = Polarity(model)

    def extract(self, reviews: Iterable[Review]) -> Iterator[Outcome]:
        return (by_field(review, self._read) for review in reviews)

    def _read(self, text: str) -> Iterator[Mention]:
        found = list(self._phrases.find(text))
        around = clauses(text, (span for span, _ in found))
        named = {clause for clause, (_, word) in zip(around, found, strict=True) if word in self._aspects}
        kept = [(s, w, c) for (s, w), c in zip(found, around, strict=True) if w in self._aspects or c not in named]
        texts = [text[max(start, span[0] - _REACH) : min(end, span[1] + _REACH)] for span, _, (start, end) in kept]
        for (span, word, _), (sentiment, confidence) in zip(kept, self._polarity.of(texts), strict=True):
            term = text[slice(*span)], span
            if word in self._aspects:
                yield Mention(*term, None, None, sentiment, self._aspects[word], confidence)
            else:
                yield Mention(None, None, *term, sentiment, self._opinions[word], confidence)
