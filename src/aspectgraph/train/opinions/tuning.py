"""`train opinions`: the bundled models' recipe, on a user's own labels."""

import logging
import os
from collections.abc import Sequence
from dataclasses import asdict, replace
from operator import attrgetter
from pathlib import Path
from typing import Any

from aspectgraph.errors import InputError
from aspectgraph.evaluate.matching import exact, overlap
from aspectgraph.evaluate.predictions import extracted
from aspectgraph.evaluate.scores import figures
from aspectgraph.evaluate.task import Task
from aspectgraph.extract.degree import degree_length, include_degree
from aspectgraph.extract.neural import model as bundled
from aspectgraph.extract.neural.decode import Thresholds
from aspectgraph.extract.neural.extractor import NeuralExtractor
from aspectgraph.folders import CHECKPOINTS, check_out, is_model, read_config
from aspectgraph.ingest import Source
from aspectgraph.ingest.gold import labelled_parts, labels_of, read_labelled, source_name
from aspectgraph.records import Review, digest
from aspectgraph.train import require_training
from aspectgraph.train.metrics import save_report
from aspectgraph.train.opinions import corpus
from aspectgraph.train.opinions.calibrate import GRID, WORDLESS_GRID, Calibration, DevSet
from aspectgraph.train.opinions.locating import apart, is_located, located
from aspectgraph.train.opinions.recipe import BUNDLED, Recipe
from aspectgraph.train.splits import languages, split
from aspectgraph.train.staging import stage_model

log = logging.getLogger("aspectgraph")

_FEWEST_TO_CHOOSE_ON = 200  # Dev labels. On fewer, the best thresholds are chance.
_GENERATED_SHARE = 0.15  # Keeps negation, rivals and opinion words from being forgotten.
_KEPT = 0.3  # Of a trained base's weights. With none, a small sample overfits; with half, new habits are learnt less.
_SMALL_WIDTH = 384
# Epochs, and the rates of a small encoder, a wider one and the heads.
_FROM_A_MODEL, _FROM_AN_ENCODER = (8, 1e-4, 3e-5, 3e-4), (12, 2e-4, 7e-5, 1e-3)


def train_opinions(
    file: Source,
    out: str | os.PathLike[str],
    *,
    base: str | os.PathLike[str] | None = None,
    dev: Source | None = None,
    test: Source | None = None,
    epochs: int | None = None,
    rate: float | None = None,
    seed: int = 0,
    overwrite: bool = False,
) -> dict[str, Any]:
    """Tune the bundled model, or `base` (a trained model's folder or a pretrained encoder), and save an extractor.

    Returns its `exact` and `overlap` scores on `test`, or else on a tenth of the texts that it did not see,
    and under `before` those of the model that it started from.
    """
    require_training("opinions")
    if (epochs is not None and epochs < 1) or (rate is not None and not rate > 0):
        raise InputError("The epochs and the rate must be above 0.")
    folder, reviews = check_out(out, overwrite, "opinions"), _read(file)
    splits = split(reviews, attrgetter("words"), seed, *(None if own is None else _read(own) for own in (test, dev)))
    known = languages(review.lang for review in reviews)
    language = next((code for code in known if code != "en"), "en")
    start, name = _base(base, known, language)
    task = _task(reviews)
    worded, texts = "opinion" in task.parts, _teachable(splits.train, source_name(file))

    from aspectgraph.train.opinions.fit import Course, fit
    from aspectgraph.train.opinions.saving import configure, dither, save_network
    from aspectgraph.train.opinions.starting import from_encoder, from_model

    characters = sum(len(review.text) for review in texts)  # A small sample needs small batches, to get enough steps.
    recipe = Recipe(language, name, runs=1, seed=seed, batch_tokens=min(384, max(64, characters // 100)))
    begun = from_model(start, name) if start else from_encoder(recipe, (review.words for review in reviews))
    rounds, small, wide, heads = _FROM_A_MODEL if start else _FROM_AN_ENCODER
    recipe = replace(
        recipe,
        kept=_KEPT if start else 0.0,
        epochs=epochs or rounds,
        generated=round(_GENERATED_SHARE * len(texts)) * (language in BUNDLED),
        encoder_rate=rate or (small if begun.network.width <= _SMALL_WIDTH else wide),
        head_rate=heads,
    )
    run = folder / CHECKPOINTS / digest(asdict(recipe), start and bundled.version(start), texts)
    source = corpus.Source("own", 1, opinion_words=worded, unnamed_aspects=task.unnamed)
    with stage_model(folder) as staging_directory:
        run.mkdir(exist_ok=True)
        trained = fit(recipe, begun, Course({source: texts}), run)
        if start:
            dither(trained)
        save_network(trained, [review.text for review in texts], staging_directory)

        details = {"recipe": asdict(recipe), "languages": known}
        thresholds = Thresholds(**read_config(start)["thresholds"]) if start else Thresholds(named=0.4)
        thresholds = thresholds if worded else replace(thresholds, wordless=min(0.5, thresholds.wordless))
        configure(staging_directory, thresholds, **details)
        if sum(map(len, task.gold(splits.dev))) >= _FEWEST_TO_CHOOSE_ON:
            sets = [DevSet("exact", splits.dev, task, exact), DevSet("overlap", splits.dev, task, overlap)]
            calibration = Calibration(bundled.Model(staging_directory), sets)
            thresholds = calibration.thresholds(thresholds, GRID if worded else WORDLESS_GRID)
            configure(staging_directory, calibration.confidence(thresholds, sets[:1]), **details)
        before = {"before": _scores(start, task, splits.test)} if start else {}
        return save_report(staging_directory, splits, _scores(staging_directory, task, splits.test) | before)


def _read(file: Source) -> list[Review]:
    reviews = [review for review in read_labelled(file) if review.opinions is not None]
    if not {"aspect", "sentiment"} <= {*labelled_parts(reviews)}:
        raise InputError(
            f"{source_name(file)} labels no aspects with a sentiment. Give each label an `aspect` in the review's "
            "own words, a `sentiment` and if you can an `opinion`. For categories, use `train aspects`."
        )
    labels = labels_of(reviews, ["aspect"])
    return [located(review._replace(opinions=tuple(own))) for review, own in zip(reviews, labels, strict=True)]


def _base(base: str | os.PathLike[str] | None, known: Sequence[str], language: str) -> tuple[Path | None, str]:
    """Return the trained model to start from, if any, and the name of the encoder."""
    if base is None:
        base = bundled.BUNDLED[language] if {*known} <= BUNDLED.keys() else BUNDLED["ru"].base
    if not is_model(folder := Path(base).expanduser()):
        return None, str(folder.resolve() if folder.is_dir() else base)
    if (config := read_config(folder))["kind"] != "opinions":
        raise InputError(f"{base} is a {config['kind']} model. Give --base one from `train opinions`, or an encoder.")
    return folder, config["recipe"]["base"]


def _task(reviews: Sequence[Review]) -> Task:
    """Score without leading degree words if the labels mostly leave them out."""
    spans = [(getattr(r, m.field), m.opinion_span) for r in reviews for m in r.opinions or () if m.opinion_span]
    outside = sum(include_degree(text, start) < start for text, (start, _) in spans)
    return Task.of(reviews, strip=outside > sum(degree_length(text[slice(*span)]) > 0 for text, span in spans))


def _teachable(reviews: Sequence[Review], name: str) -> list[Review]:
    """Leave out a review with a label that cannot be located, which would be taught as absent."""
    lost = [next((m for m in review.opinions or () if not is_located(m)), None) for review in reviews]
    if first := next(filter(None, lost), None):
        count, words = (
            len(lost) - lost.count(None),
            " and ".join(map(repr, filter(None, (first.aspect, first.opinion)))),
        )
        problem = (
            f"{name}: {count:,} of {len(lost):,} training reviews have a label that is not in their words ({words})"
        )
        if 2 * count > len(lost):
            raise InputError(f"{problem}. Copy each aspect and opinion from its review, or use `train aspects`.")
        log.warning("%s. They are left out.", problem)
    return [part for review, label in zip(reviews, lost, strict=True) if not label for part in apart(review)]


def _scores(folder: Path, task: Task, test: Sequence[Review]) -> dict[str, Any]:
    found = [mentions or () for mentions in extracted(test, NeuralExtractor(folder)).mentions]
    return {likeness.__name__: figures(task.scores(found, test, likeness)) for likeness in (exact, overlap)}
