"""The `rules` extractor."""

from collections.abc import Iterable, Iterator
from typing import Any

from aspectgraph.errors import ExtractionError, require
from aspectgraph.extract.pieces import passages
from aspectgraph.extract.protocol import Extractor
from aspectgraph.extract.rules.lexicon import FILE
from aspectgraph.records import FIELDS, Mention, Outcome, Review

MODEL = "en_core_web_sm"

_PASSAGE_CHARACTERS = 5000  # The parser's memory grows with a text's length.
_PATTERNS = 1  # Their version.


def load_parser(model: str = MODEL) -> Any:
    """Load a spaCy pipeline, or say how to install it."""
    spacy = require("spacy", extra="rules", needed_for="The rules extractor")
    try:
        return spacy.load(model, exclude=["ner"])
    except OSError:
        raise ExtractionError(
            f"The rules extractor needs spaCy's model {model}. Install it: python -m spacy download {model}"
        ) from None


class RulesExtractor(Extractor):
    """Parses English, and follows each opinion word of the lexicon to its nouns."""

    name = "rules"
    workers = 1  # The parser holds the interpreter's lock.
    batch = 64

    def __init__(self, model: str = MODEL) -> None:
        self._parser = load_parser(model)
        self.version = f"{_PATTERNS} {model} {self._parser.meta['version']} {FILE.read_text(encoding='utf-8')}"

    def extract(self, reviews: Iterable[Review]) -> Iterator[Outcome]:
        from aspectgraph.extract.rules.patterns import mentions

        texts = [{field: getattr(review, field) for field in FIELDS} for review in reviews]
        found: list[list[Mention]] = [[] for _ in texts]
        pieces = (
            (text[start:end].replace("’", "'"), (place, field, start))
            for place, fields in enumerate(texts)
            for field, text in fields.items()
            for start, end in passages(text, _PASSAGE_CHARACTERS)
        )
        for parsed, (place, field, start) in self._parser.pipe(pieces, as_tuples=True, batch_size=self.batch):
            found[place] += (m._replace(field=field) for m in mentions(parsed, texts[place][field], start))
        return iter(found)
