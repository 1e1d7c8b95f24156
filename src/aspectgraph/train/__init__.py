"""Synthetic data, and models of one's own. Each function is imported on first use.

`python -m aspectgraph.train --help` is the recipe of the bundled models.
"""

import os
from importlib import import_module
from typing import TYPE_CHECKING, Any

from aspectgraph.errors import require

if TYPE_CHECKING:
    from aspectgraph.train.aspects import train_aspects
    from aspectgraph.train.baseline import train_baseline
    from aspectgraph.train.opinions.tuning import train_opinions
    from aspectgraph.train.sentiment import train_sentiment
    from aspectgraph.train.synthesis import synth

__all__ = ["synth", "train_aspects", "train_baseline", "train_opinions", "train_sentiment"]
_MODULES = {"synth": "synthesis", "train_opinions": "opinions.tuning"}

# Both libraries report usage to their makers unless told otherwise before they are imported.
os.environ.setdefault("HF_HUB_DISABLE_TELEMETRY", "1")
os.environ.setdefault("ORT_DISABLE_TELEMETRY", "1")


def __getattr__(name: str) -> Any:
    if name not in __all__:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(import_module(f"{__name__}.{_MODULES.get(name, name.removeprefix('train_'))}"), name)


def require_training(kind: str) -> None:
    """Name a missing library before any work."""
    for module in "accelerate", "matplotlib", "onnxscript":
        require(module, extra="train", needed_for=f"`train {kind}`")
