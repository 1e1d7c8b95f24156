"""From the public labelled sets to a model's folder: train, export, calibrate."""

import random
import re
from collections.abc import Iterable, Sequence
from dataclasses import asdict, replace
from pathlib import Path

from aspectgraph import ingest
from aspectgraph.evaluate.matching import exact, overlap
from aspectgraph.evaluate.task import Task
from aspectgraph.extract.neural.decode import Thresholds
from aspectgraph.extract.neural.model import Model
from aspectgraph.extract.pieces import passages
from aspectgraph.folders import CHECKPOINTS, check_out, read_config
from aspectgraph.ingest.gold import read_labelled
from aspectgraph.records import Review, fingerprint
from aspectgraph.train.opinions.calibrate import GRID, WORDLESS_GRID, Calibration, DevSet
from aspectgraph.train.opinions.corpus import EXACT_SETS, OVERLAP_SETS, RUSSIAN_SET, held_out, training_examples
from aspectgraph.train.opinions.fit import Course, fit
from aspectgraph.train.opinions.recipe import Recipe
from aspectgraph.train.opinions.saving import configure, save_network
from aspectgraph.train.opinions.starting import from_encoder, from_model
from aspectgraph.train.opinions.teaching import lessons
from aspectgraph.train.staging import stage_model

_PASSAGE_CHARACTERS = 480  # Nearly always within one window.
# Teachers take praise of another product for praise of this one more often than the generated texts allow.
_OF_A_RIVAL = re.compile(
    r"\b(?:(?:my|our) (?:old|older|previous|last|other)|other (?:brand|app|compan|model)|competit|used to have)",
    re.IGNORECASE,
)


def build(
    recipe: Recipe,
    data: Path,
    out: Path,
    exclude: Path | None = None,
    start: Path | None = None,
    teachers: Sequence[Path] = (),
    texts: Sequence[Path] = (),
    set_teachers: Sequence[Path] = (),
    overwrite: bool = False,
) -> None:
    """Train a model into `out`, which is then an extractor. The same call resumes an interrupted run.

    Training goes on from the model in `start`, if given. `teachers` label the reviews in `texts`. They, or
    else `set_teachers`, label the texts of the sets with other conventions, whose own labels are then not used.
    """
    out = check_out(out, overwrite, "opinions")
    banned = held_out(data, exclude)
    corpus = training_examples(data, banned, recipe.leave_out, recipe.language)
    if start:
        recipe = replace(recipe, base=read_config(start)["recipe"]["base"])
        begun = from_model(start, recipe.base)
    else:
        begun = from_encoder(recipe, (review.text for reviews in corpus.values() for review in reviews))
    sets = [corpus.pop(source) for source in list(corpus) if teachers and source.convention]
    files = [[r for r in ingest.read([file]).reviews if r.lang == recipe.language] for file in texts if teachers]
    checkpoints = out / CHECKPOINTS
    with stage_model(out) as staging_directory:
        taught = [
            lesson
            for folders, pools in ((teachers, files), (set_teachers or teachers, sets))
            for lesson in lessons(
                [*map(Model, folders)], begun.tokenizer, _unlabelled(recipe, pools, banned), checkpoints
            )
        ]
        random.Random(recipe.seed).shuffle(taught)
        seen = [review.text for reviews in corpus.values() for review in reviews]
        save_network(fit(recipe, begun, Course(corpus, banned, taught), checkpoints), seen, staging_directory)

        details = {
            "recipe": asdict(recipe),
            "texts": {source.folders: len(reviews) for source, reviews in corpus.items()} | {"taught": len(taught)},
            "start": start and read_config(start)["recipe"],
            "teachers": [read_config(folder)["recipe"] for folder in teachers],
            "set_teachers": [read_config(folder)["recipe"] for folder in set_teachers],
        }
        configure(staging_directory, Thresholds(), **details)
        configure(staging_directory, calibrate(Model(staging_directory), data, recipe), **details)


def dev_sets(data: Path, recipe: Recipe) -> list[DevSet]:
    """Exact F1 on each ASTE set, overlap F1 on the DMASTE sets together, and for Russian exact F1 on its set.

    The last is the most like users' reviews, and counts three times.
    """
    own = RUSSIAN_SET if recipe.language == "ru" else "dmaste"
    groups = {name: OVERLAP_SETS if name == "dmaste" else [name] for name in (*EXACT_SETS, "dmaste", own)}
    sets = []
    for name, members in groups.items():
        kept = [one for one in members if one not in recipe.leave_out]
        if reviews := [review for one in kept for review in read_labelled(data / one / "dev.jsonl")]:
            task = Task.of(reviews, named_only=name != RUSSIAN_SET, strip=name in EXACT_SETS)
            sets.append(DevSet(name, reviews, task, overlap if name == "dmaste" else exact, 3 if name == own else 1))
    return sets


def calibrate(model: Model, data: Path, recipe: Recipe) -> Thresholds:
    """Choose thresholds on all the dev sets, and the confidence's scale on those of the model's own language."""
    sets = dev_sets(data, recipe)
    calibration = Calibration(model, sets)
    if recipe.language == "ru":
        return calibration.confidence(
            calibration.thresholds(Thresholds(unnamed=0.8, wordless=0.5), WORDLESS_GRID), sets[-1:]
        )
    with_unnamed = [replace(dev, task=Task.of(dev.reviews)) for dev in sets]
    return calibration.confidence(calibration.thresholds(Thresholds(), GRID), with_unnamed)


def _unlabelled(recipe: Recipe, pools: Iterable[list[Review]], banned: set[str]) -> list[str]:
    rng, drawn = random.Random(recipe.seed), dict[str, str]()
    for reviews in pools:
        pieces = [r.text[slice(*span)] for r in reviews for span in passages(r.text, _PASSAGE_CHARACTERS)]
        drawn |= {fingerprint(piece): piece for piece in rng.sample(pieces, min(len(pieces), recipe.unlabelled))}
    return [piece for key, piece in drawn.items() if key not in banned and not _OF_A_RIVAL.search(piece)]
