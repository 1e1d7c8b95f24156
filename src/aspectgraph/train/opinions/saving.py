"""Writes a trained network as a model's folder."""

import random
from collections.abc import Sequence
from dataclasses import asdict, fields
from itertools import islice
from pathlib import Path

import numpy as np
import torch

from aspectgraph.extract.neural.decode import Scores, Thresholds
from aspectgraph.extract.neural.reading import passages
from aspectgraph.extract.neural.windows import SIZE
from aspectgraph.folders import NETWORK_FILE, TOKENIZER_FILE, write_config
from aspectgraph.train.export import WEIGHT_STEPS, save_int8
from aspectgraph.train.opinions.starting import Start

_SAMPLES = 200


def save_network(trained: Start, texts: Sequence[str], out: Path) -> None:
    """Save all but the settings. Some of the `texts` show how large the activations get."""
    example, outputs = {"ids": torch.arange(1000, 1040).view(2, -1)}, [field.name for field in fields(Scores)]
    drawn = random.Random(0).sample(texts, min(len(texts), _SAMPLES))
    samples = [
        {"ids": np.array([window.ids])} for text in drawn for window in islice(passages(trained.tokenizer, text), 2)
    ]
    save_int8(trained.network, example, outputs, SIZE + 2, out / NETWORK_FILE, samples)
    trained.tokenizer.save(str(out / TOKENIZER_FILE), pretty=False)


@torch.no_grad()
def dither(trained: Start) -> None:
    """Make the export round at random, for a network that was read back from int8 and tuned only a little.

    Its weights have moved by less than half a step, so rounding to the nearest would undo nearly all of the tuning.
    """
    generator = torch.Generator().manual_seed(0)
    for layer in trained.network.encoder.modules():
        if isinstance(layer, torch.nn.Linear):
            largest = layer.weight.abs().amax(dim=1, keepdim=True)
            noise = (torch.rand(layer.weight.shape, generator=generator) - 0.5) * largest / WEIGHT_STEPS
            layer.weight += noise * (layer.weight.abs() < largest)


def configure(out: Path, thresholds: Thresholds, **details: object) -> None:
    """Finish the folder, or change its thresholds."""
    write_config(out, "opinions", NETWORK_FILE, thresholds=asdict(thresholds), **details)
