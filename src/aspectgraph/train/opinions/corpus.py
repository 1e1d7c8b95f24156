"""The labelled sets: what each one labels, how much of it an epoch draws, and what is held out."""

from collections.abc import Collection, Iterator
from dataclasses import dataclass
from pathlib import Path

from aspectgraph import ingest
from aspectgraph.ingest.gold import read_labelled
from aspectgraph.records import Review, fingerprint


@dataclass(frozen=True, slots=True)
class Source:
    """A family of sets that label alike.

    The network is told each text's `convention`, and ships set to 0. The other
    conventions teach it the language of more domains without teaching it their habits
    (such as leaving "the value" in "love the value" unnamed).
    """

    folders: str
    draws: float  # How often an epoch sees each text.
    convention: int = 0
    opinion_words: bool = True
    unnamed_aspects: bool = True


# A text that several sets hold is taken from the first of each convention.
SOURCES = {
    "en": (
        Source("aste-v2-*", draws=2, unnamed_aspects=False),
        Source("asote-*", draws=0.5, unnamed_aspects=False),
        Source("dmaste-*", draws=1),
        Source("acos-*", draws=0.35, convention=1),
        Source("oats-*", draws=0.12, convention=2),
        Source("mabsa-en-*", draws=0.15, convention=3, opinion_words=False),
        Source("semeval14-*", draws=0.05, convention=4, opinion_words=False),
        Source("mams-atsa", draws=0.08, convention=4, opinion_words=False),
    ),
    # No Russian set labels opinion words, so those are learnt from the English sets.
    "ru": (
        Source("semeval16-ru-*", draws=1.7, opinion_words=False),
        Source("mabsa-ru-*", draws=0.3, convention=3, opinion_words=False),
        Source("aste-v2-*", draws=1, unnamed_aspects=False),
        Source("asote-*", draws=0.15, unnamed_aspects=False),
        Source("dmaste-*", draws=0.4),
    ),
}
GENERATED = Source("generated", draws=1)
CONVENTIONS = 1 + max(source.convention for sources in SOURCES.values() for source in sources)

EXACT_SETS = ("aste-v2-14res", "aste-v2-14lap")
OVERLAP_SETS = ("dmaste-beauty", "dmaste-electronics", "dmaste-fashion", "dmaste-home")
RUSSIAN_SET = "semeval16-ru-restaurants"


def held_out(data: Path, exclude: Path | None = None) -> set[str]:
    """Fingerprint every test text, the dev texts that choices are made on, and the texts in `exclude`."""
    paths = [*data.glob("*/test.jsonl"), *(data / name / "dev.jsonl" for name in EXACT_SETS + OVERLAP_SETS)]
    paths += data.glob(f"{RUSSIAN_SET}/dev.jsonl")
    reviews = [review for path in paths for review in read_labelled(path)]
    return {fingerprint(review.text) for review in [*reviews, *(ingest.read([exclude]).reviews if exclude else ())]}


def training_examples(
    data: Path, banned: Collection[str], leave_out: Collection[str], language: str = "en"
) -> dict[Source, list[Review]]:
    """Read every source, less the banned fingerprints and the sets named in `leave_out`."""
    seen: set[tuple[int, str]] = set()
    corpus: dict[Source, list[Review]] = {source: [] for source in SOURCES[language]}
    for source, kept in corpus.items():
        for review in _examples(data, source, leave_out):
            key = fingerprint(review.text)
            if key not in banned and (source.convention, key) not in seen:
                seen.add((source.convention, key))
                kept.append(review)
    return corpus


def _examples(data: Path, source: Source, leave_out: Collection[str]) -> Iterator[Review]:
    for path in sorted(data.glob(f"{source.folders}/*.jsonl")):
        if path.stem == "test" or path.parent.name in leave_out:
            continue
        reviews = read_labelled(path)
        if path.parent.name.startswith("oats"):  # Some of its reviews were never labelled.
            labelled = {review.id.rpartition(".")[0] for review in reviews if review.opinions}
            reviews = [review for review in reviews if review.id.rpartition(".")[0] in labelled]
        yield from reviews
