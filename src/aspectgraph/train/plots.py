"""A classifier's test results as one picture: ROC curves, the confusion matrix, and a t-SNE map."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

import numpy as np
from matplotlib.figure import Figure
from numpy.typing import NDArray
from sklearn.manifold import TSNE
from sklearn.metrics import ConfusionMatrixDisplay, auc, roc_curve

from aspectgraph.folders import PLOTS_FILE

_INKS = {"negative": "#d55e00", "positive": "#0072b2", "neutral": "#e69f00"}


def save_plots(
    folder: Path, classes: Sequence[str], gold: Sequence[int], probabilities: NDArray[Any], vectors: NDArray[Any]
) -> None:
    """`vectors` are the network's own view of the first so many test texts."""
    figure, truth = Figure(figsize=(15, 4.8), layout="constrained"), np.array(gold)
    curves, confusion, space = figure.subplots(1, 3)
    points = (
        TSNE(perplexity=min(30, (len(vectors) - 1) / 2), init="random", random_state=0).fit_transform(vectors)
        if len(vectors) > 2
        else vectors[:, :2]
    )
    for label, name in enumerate(classes):
        ink, own = _INKS.get(name, "#8c8c8c"), truth == label
        if 0 < own.sum() < len(own):
            false, true, _ = roc_curve(own, probabilities[:, label])
            curves.plot(false, true, color=ink, label=f"{name} (AUC {auc(false, true):.2f})")
        space.scatter(*points[own[: len(points)]].T, s=10, color=ink, label=name)
    curves.plot([0, 1], [0, 1], ":", color="#bbbbbb", label="chance")
    curves.set(title="ROC, each class against the rest", xlabel="False positive rate", ylabel="True positive rate")
    ConfusionMatrixDisplay.from_predictions(
        truth,
        probabilities.argmax(axis=1),
        labels=range(len(classes)),
        display_labels=classes,
        ax=confusion,
        cmap="Blues",
        colorbar=False,
    )
    confusion.set(title="Confusion matrix")
    space.set(title="t-SNE of the last layer, by true class", xticks=[], yticks=[])
    curves.legend(loc="lower right")
    space.legend()
    figure.savefig(folder / PLOTS_FILE, dpi=110)
