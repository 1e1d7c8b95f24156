"""The public functions: from a gold file and some extractors to their figures."""

import logging
import os
from collections.abc import Iterable, Iterator, Sequence
from typing import Any, Unpack

from aspectgraph.errors import InputError, refuse_unknown
from aspectgraph.evaluate import matching
from aspectgraph.evaluate.matching import Likeness, Pairing
from aspectgraph.evaluate.predictions import Predictions, extracted, from_file
from aspectgraph.evaluate.scores import Score, figures
from aspectgraph.evaluate.task import Task
from aspectgraph.evaluate.wording import wording
from aspectgraph.extract import NAMED, ExtractOptions, load_extractor, take_options
from aspectgraph.ingest import Source
from aspectgraph.ingest.gold import read_labelled, source_name
from aspectgraph.records import Mention, Review

log = logging.getLogger("aspectgraph")

Name = str | os.PathLike[str]

THRESHOLD = 0.85
SWEEP = (0.5, 0.55, 0.6, 0.65, 0.7, 0.75, 0.8, 0.85, 0.9, 0.95, 1.0)


class Options(ExtractOptions, total=False):
    """How to score. docs/evaluation.md explains each."""

    threshold: float
    fields: Sequence[str] | None
    named_only: bool
    strip_degree: bool
    taxonomy: Name | None
    db: Name | None
    progress: bool


def evaluate(
    gold: Source, predictions: Source | None = None, extractor: Name | None = None, **options: Unpack[Options]
) -> dict[str, Any]:
    """Score a file of predictions, or else an extractor (`neural` by default).

    `exact`, `overlap`, `semantic` and `hybrid` each hold `precision`, `recall`, `f1`, and F1's `low` and `high`.
    `wording` holds BLEU, ROUGE and METEOR, `sweep` the F1 at other thresholds, and `run` the counts and speed.
    """
    if predictions is not None and extractor is not None:
        raise InputError("Give predictions or an extractor, not both. `compare` takes several.")
    systems: Any = ([], [predictions]) if predictions is not None else ([extractor or "neural"], [])
    [result] = compare(gold, systems[0], systems[1], **options).values()
    return result


def compare(
    gold: Source, extractors: Iterable[Name] = (), predictions: Iterable[Source] = (), **options: Unpack[Options]
) -> dict[str, dict[str, Any]]:
    """Like `evaluate`, for several extractors and files of predictions, by name."""
    refuse_unknown(options, Options)
    threshold, fields, db = options.get("threshold", THRESHOLD), options.get("fields"), options.get("db")
    if not 0 < threshold <= 1:
        raise InputError(f"The threshold is a cosine above 0 and up to 1, not {threshold}.")
    fields = fields.replace(",", " ").split() if isinstance(fields, str) else fields
    reviews = read_labelled(gold)
    task = Task.of(reviews, fields, options.get("named_only", False), options.get("strip_degree", False))
    labels, results = task.gold(reviews), dict[str, dict[str, Any]]()
    log.info("%s: %s reviews, scored on %s.", source_name(gold), f"{len(reviews):,}", ", ".join(task.parts))
    for found in _predictions(reviews, list(extractors), list(predictions), options):
        name = found.name if found.name not in results else f"{found.name} ({len(results) + 1})"
        ours = [task.predicted(mentions or ()) for mentions in found.mentions]
        modes = {
            mode: [Pairing(*pair, likeness) for pair in zip(ours, labels, strict=True)]
            for mode, likeness in _modes(reviews, [*ours, *labels]).items()
        }
        results[name] = {
            **{mode: figures([pairing.score(threshold) for pairing in own]) for mode, own in modes.items()},
            "wording": wording(ours, labels),
            "sweep": {mode: _sweep(modes[mode]) for mode in ("semantic", "hybrid") if mode in modes},
            "run": _account(reviews, found, task, ours, labels),
        }
        if db is not None:
            from aspectgraph.evaluate.storing import store_verdicts

            store_verdicts(db, gold, name, threshold, task, reviews, modes)
    return results


def _predictions(
    reviews: Sequence[Review], extractors: list[Name], files: list[Source], options: Options
) -> Iterator[Predictions]:
    """Load everything first, so that a wrong name is refused before any work."""
    themes, settings, taxonomy = None, take_options(dict(options)), options.get("taxonomy")
    if taxonomy is not None:
        from aspectgraph.topics.matching import load_taxonomy

        themes = load_taxonomy(taxonomy)
    extractors = extractors or ([] if files else ["neural"])
    owner = "llm" if "llm" in extractors else next((e for e in extractors if e in NAMED and NAMED[str(e)][1]), None)
    loaded = [load_extractor(e, themes, **(settings if owner in (e, None) else {})) for e in extractors]
    read = [from_file(reviews, file) for file in files]
    yield from (extracted(reviews, extractor, options.get("progress", False)) for extractor in loaded)
    yield from read


def _modes(reviews: Sequence[Review], mentions: Iterable[Sequence[Mention]]) -> dict[str, Likeness]:
    from aspectgraph.evaluate.meaning import Meaning
    from aspectgraph.topics.embedding import load_embedder, model_for

    modes: dict[str, Likeness] = {"exact": matching.exact, "overlap": matching.overlap}
    model = model_for(sum(review.lang == "ru" for review in reviews), len(reviews))
    if embedder := load_embedder(model, "there are no semantic or hybrid scores"):
        meaning = Meaning(embedder, {term for own in mentions for m in own for term in (m.aspect, m.opinion) if term})
        modes |= {"semantic": meaning.semantic, "hybrid": meaning.hybrid}
    return modes


def _sweep(pairings: Sequence[Pairing]) -> dict[str, float]:
    return {f"{least:.2f}": sum((pairing.score(least) for pairing in pairings), Score()).f1 for least in SWEEP}


def _account(
    reviews: Sequence[Review], found: Predictions, task: Task, ours: list[list[Mention]], labels: list[list[Mention]]
) -> dict[str, Any]:
    if unscored := found.mentions.count(None):
        log.warning("Reviews that %s has no answer for: %s. Their labels count as missed.", found.name, f"{unscored:,}")
    if lacking := [part for part in task.parts if any(ours) and not any(getattr(m, part) for own in ours for m in own)]:
        rest = ",".join(part for part in task.parts if part not in lacking)
        log.warning("%s gives no %s, so it scores 0. Try --fields %s.", found.name, lacking[0], rest)
    characters = sum(len(review.title) + len(review.text) for review in reviews)
    return {
        "fields": list(task.parts),
        "reviews": len(reviews),
        "gold": sum(map(len, labels)),
        "predicted": sum(map(len, ours)),
        "unscored": unscored,
        "characters_per_second": found.seconds and round(characters / found.seconds),
    }
