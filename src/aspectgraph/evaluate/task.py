"""What a gold file labels, and so what is scored."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from aspectgraph.errors import InputError
from aspectgraph.evaluate.matching import Likeness, Pairing
from aspectgraph.evaluate.scores import Score
from aspectgraph.extract.degree import degree_length
from aspectgraph.ingest.gold import PARTS, labelled_parts, labels_of
from aspectgraph.records import Mention, Review, fold

TERMS = ("aspect", "opinion")


@dataclass(frozen=True, slots=True)
class Task:
    """The parts of a mention that count, whether by place or by words, and whether unnamed aspects do."""

    parts: tuple[str, ...]
    spans: bool
    unnamed: bool
    strip_degree: bool = False

    @classmethod
    def of(
        cls, gold: Sequence[Review], parts: Sequence[str] | None = None, named_only: bool = False, strip: bool = False
    ) -> Task:
        """By default score all that is labelled, but categories only in a file with no words: each set has its own."""
        labelled = labelled_parts(gold)
        if not {*labelled} - {"sentiment"}:
            raise InputError("The gold file labels no aspect, opinion or category.")
        if parts is None:
            parts = [part for part in labelled if part != "category" or not {*TERMS} & {*labelled}]
        elif not parts or {*parts} - {*labelled}:
            raise InputError(f"The gold file labels {', '.join(labelled)}. Choose --fields from those.")
        labels = [mention for mentions in labels_of(gold, parts) for mention in mentions]
        spans = any(mention.aspect_span or mention.opinion_span for mention in labels)
        unnamed = "aspect" not in parts or (not named_only and any(mention.aspect is None for mention in labels))
        return cls(tuple(part for part in PARTS if part in parts), spans, unnamed, strip)

    def gold(self, reviews: Sequence[Review]) -> list[list[Mention]]:
        """Return each review's labels, as they are scored."""
        return list(map(self._reduce, labels_of(reviews, self.parts)))

    def predicted(self, mentions: Iterable[Mention]) -> list[Mention]:
        """Return a review's predictions, as they are scored."""
        return self._reduce(map(without_degree, mentions) if self.strip_degree else mentions)

    def scores(self, found: Iterable[Iterable[Mention]], reviews: Sequence[Review], likeness: Likeness) -> list[Score]:
        """Score each review's predictions."""
        pairs = zip(map(self.predicted, found), self.gold(reviews), strict=True)
        return [Pairing(*pair, likeness).score() for pair in pairs]

    def _reduce(self, mentions: Iterable[Mention]) -> list[Mention]:
        """Blank the parts that do not count, and keep one of the mentions that are then the same."""
        kept: dict[object, Mention] = {}
        for m in mentions:
            aspect, opinion, sentiment, category = (getattr(m, part) if part in self.parts else None for part in PARTS)
            aspect_span = m.aspect_span if aspect and self.spans else None
            opinion_span = m.opinion_span if opinion and self.spans else None
            field = m.field if aspect_span or opinion_span else "text"
            said = aspect or opinion or category or ("aspect" in self.parts and "opinion" not in self.parts)
            if said and (aspect or self.unnamed):
                words = [term and fold(term) for term in (aspect, opinion, category)]
                reduced = Mention(aspect, aspect_span, opinion, opinion_span, sentiment or "", category, field=field)
                kept.setdefault((*words, aspect_span, opinion_span, sentiment, field), reduced)
        return list(kept.values())


def without_degree(mention: Mention) -> Mention:
    """Strip an opinion's leading degree words, to compare with sets that leave them out."""
    if mention.opinion is None:
        return mention
    cut, span = degree_length(mention.opinion), mention.opinion_span
    return mention._replace(opinion=mention.opinion[cut:], opinion_span=span and (span[0] + cut, span[1]))
