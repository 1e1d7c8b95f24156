"""`train sentiment`: a whole review's sentiment, learnt from star ratings."""

import logging
import os
import random
from collections import Counter
from collections.abc import Sequence
from operator import attrgetter
from typing import Any, Unpack

import numpy as np

from aspectgraph.errors import InputError
from aspectgraph.extract.sentiment import SentimentModel
from aspectgraph.folders import CHECKPOINTS, NETWORK_FILE, check_out, write_config
from aspectgraph.ingest import ReadOptions, Source, language
from aspectgraph.ingest.gold import source_name
from aspectgraph.train import require_training
from aspectgraph.train.metrics import save_report
from aspectgraph.train.opinions.recipe import BUNDLED
from aspectgraph.train.splits import check_classes, languages, split
from aspectgraph.train.staging import stage_model
from aspectgraph.train.stars import Rated, balanced, read_rated, settled

log = logging.getLogger("aspectgraph")

_DEFAULTS = {"cnn": (1e-3, 64, 6), "encoder": (1.5e-4, 32, 2)}  # Rate, batch and epochs.


def train_sentiment(
    file: Source,
    out: str | os.PathLike[str],
    *,
    model: str = "both",
    base: str | None = None,
    vectors: str | os.PathLike[str] | None = None,
    test: Source | None = None,
    epochs: int | None = None,
    rate: float | None = None,
    seed: int = 0,
    overwrite: bool = False,
    **options: Unpack[ReadOptions],
) -> dict[str, Any]:
    """Fine-tune an "encoder" (`base`), train a "cnn" (on `vectors`, if given), or average "both".

    Returns its scores on `test`, or else on a tenth of the balanced data that it did not see.
    """
    if model not in (*_DEFAULTS, "both") or {"encoder": vectors, "cnn": base}.get(model):
        raise InputError("Choose --model encoder, cnn or both. --base is the encoder's, and --vectors the CNN's.")
    if rate is not None and model == "both":
        raise InputError("The two models learn at different rates. Give --rate with --model encoder or cnn.")
    require_training("sentiment")
    folder, texts = check_out(out, overwrite, "sentiment"), settled(read_rated(file, **options))
    counts = Counter(rated.sentiment for rated in texts)
    check_classes(source_name(file), counts, "different texts")
    given, classes = None if test is None else read_rated(test, **options), sorted(counts)
    if unknown := {rated.sentiment for rated in given or ()} - counts.keys():
        raise InputError(f"The test file has {min(unknown)} texts, and {source_name(file)} has none to learn from.")
    splits = split(balanced(texts, seed), attrgetter("text"), seed, given)
    known = languages(language(rated.text) for rated in splits.train[:2000])

    from aspectgraph.train import classify
    from aspectgraph.train.cnn import cnn

    def items(part: Sequence[Rated]) -> list[classify.Item]:
        return [classify.Item(rated.text, None, classes.index(rated.sentiment)) for rated in part]

    settings = {
        name: classify.Settings(
            usual if rate is None else rate, batch, rounds if epochs is None else epochs, 0.01, 300, 3, seed
        )
        for name, (usual, batch, rounds) in _DEFAULTS.items()
        if model in (name, "both")
    }
    network: Any
    base = None if model == "cnn" else base or BUNDLED["en" if known == ["en"] else "ru"].base
    with stage_model(folder) as staging_directory:
        for name, own in settings.items():
            log.info("Training the %s.", name)
            if base and name == "encoder":
                network, tokenizer = classify.encoder(base, len(classes), seed)
            else:
                network, tokenizer = cnn([rated.text for rated in splits.train], len(classes), vectors, seed)
            rounds, dev = [items(splits.train)] * own.epochs, items(splits.dev)
            classify.fit(network, tokenizer, rounds, dev, own, folder / CHECKPOINTS, staging_directory / name)
            write_config(staging_directory / name, "classifier", NETWORK_FILE, classes=classes)
        weights = [f"{name}/{NETWORK_FILE}" for name in settings]
        write_config(staging_directory, "sentiment", *weights, members=list(settings), languages=known, base=base)
        saved = SentimentModel(staging_directory)
        tested = items(random.Random(seed).sample(splits.test, len(splits.test)))
        chances = np.array([saved.probabilities(item.text) for item in tested])
        scores = classify.assess(network, tokenizer, tested, chances, classes, staging_directory)
        return save_report(staging_directory, splits, scores)
