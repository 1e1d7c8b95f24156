"""The figures that the training commands report."""

import json
from collections.abc import Collection, Sequence
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from aspectgraph.evaluate.scores import Score, figures
from aspectgraph.folders import REPORT_FILE
from aspectgraph.output import replacing
from aspectgraph.train.splits import Splits


def macro_f1(gold: ArrayLike, predicted: ArrayLike) -> float:
    """Average F1 over the classes that the gold labels have."""
    from sklearn.metrics import f1_score

    return float(f1_score(gold, predicted, labels=np.unique(gold), average="macro", zero_division=0))


def class_scores(gold: Sequence[int], probabilities: ArrayLike, classes: Sequence[str]) -> dict[str, Any]:
    """Return macro-F1, the mean one-against-the-rest ROC AUC, and a confusion matrix with a row a true class."""
    from sklearn.metrics import confusion_matrix, roc_auc_score

    truth, chances = np.array(gold), np.array(probabilities)
    present = [label for label in range(len(classes)) if 0 < (truth == label).sum() < len(truth)]
    areas = [roc_auc_score(truth == label, chances[:, label]) for label in present]
    return {
        "macro_f1": macro_f1(truth, chances.argmax(axis=1)),
        "roc_auc": float(np.mean(areas)) if areas else None,
        "classes": list(classes),
        "confusion": confusion_matrix(truth, chances.argmax(axis=1), labels=range(len(classes))).tolist(),
    }


def set_scores(predicted: Sequence[Collection[object]], gold: Sequence[Collection[object]]) -> dict[str, float]:
    """Score each text's set of labels."""
    pairs = [({*ours}, {*theirs}) for ours, theirs in zip(predicted, gold, strict=True)]
    return figures([Score(len(ours & theirs), len(ours - theirs), len(theirs - ours)) for ours, theirs in pairs])


def pair_scores(
    predicted: Sequence[Collection[tuple[str, str]]], gold: Sequence[Collection[tuple[str, str]]]
) -> dict[str, Any]:
    """Score each text's (aspect, sentiment) pairs: the aspects alone, and both together."""
    aspects = ([{aspect for aspect, _ in own} for own in side] for side in (predicted, gold))
    return {"detection": set_scores(*aspects), "with_sentiment": set_scores(predicted, gold)}


def save_report(folder: Path, splits: Splits[Any], scores: dict[str, Any]) -> dict[str, Any]:
    """Keep the model's test scores and the size of each split beside it, and return them."""
    report = {"texts": {name: len(part) for name, part in splits._asdict().items()}, **scores}
    with replacing(folder / REPORT_FILE) as temporary_path:
        temporary_path.write_text(json.dumps(report, indent=2, ensure_ascii=False) + "\n", encoding="utf-8")
    return report
