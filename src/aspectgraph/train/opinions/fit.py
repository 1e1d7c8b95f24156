"""The training loop. It checkpoints as it goes, and the same call resumes it."""

import copy
import itertools
import logging
import random
import time
from collections.abc import Collection, Mapping, Sequence
from dataclasses import asdict
from pathlib import Path
from typing import NamedTuple

import torch
from tokenizers import Tokenizer
from torch.optim.swa_utils import AveragedModel, get_ema_multi_avg_fn

from aspectgraph.errors import InputError
from aspectgraph.output import replacing
from aspectgraph.records import Review, fingerprint
from aspectgraph.train.hardware import flush_denormals
from aspectgraph.train.opinions.corpus import GENERATED, Source
from aspectgraph.train.opinions.features import Features, featurize, harder
from aspectgraph.train.opinions.generated import gather, generate
from aspectgraph.train.opinions.loss import batch_loss
from aspectgraph.train.opinions.network import OpinionNetwork
from aspectgraph.train.opinions.recipe import Recipe
from aspectgraph.train.opinions.starting import Start
from aspectgraph.train.opinions.teaching import Lesson

log = logging.getLogger(__name__)

_CHECKPOINT_STEPS = 300
_AVERAGE_STEPS = 10
_AVERAGED_SHARE = 0.135  # How much of a run the moving average remembers.
_WARM_UP = 0.05
_DEEPEST = 16  # How many of the top layers learn. Those below would barely move, at a quarter of the time.


class Course(NamedTuple):
    """What a network learns from. No generated text may have a `banned` fingerprint."""

    labelled: Mapping[Source, Sequence[Review]]
    banned: Collection[str] = ()
    lessons: Sequence[Lesson] = ()


def fit(recipe: Recipe, start: Start, course: Course, out: Path) -> Start:
    """Do the recipe's runs, or go on from their checkpoints in `out`, and return the mean of their weights."""
    weights = [fit_run(recipe, run, start, course, out).state_dict() for run in range(recipe.runs)]
    for name, own in start.network.state_dict().items():
        own.lerp_(torch.stack([run[name] for run in weights]).mean(0), 1 - recipe.kept)
    return start


@flush_denormals()
def fit_run(recipe: Recipe, run: int, start: Start, course: Course, out: Path) -> torch.nn.Module:
    """Do one run, and return the moving average of its weights."""
    checkpoint = out / f"checkpoint-{run}.pt"
    torch.manual_seed(recipe.seed)
    network = copy.deepcopy(start.network).to("cuda" if torch.cuda.is_available() else "cpu").train()
    average = AveragedModel(network)
    network.conventions.requires_grad_(any(source.convention for source in course.labelled))
    optimizer = _optimizer(network, recipe)
    rates = [group["lr"] for group in optimizer.param_groups]
    parts: dict[str, torch.nn.Module | torch.optim.Optimizer] = {
        "network": network,
        "average": average,
        "optimizer": optimizer,
    }
    done, steps = (0, 0), itertools.count(1)
    if checkpoint.exists():
        saved = torch.load(checkpoint, map_location="cpu")
        if saved["recipe"] != asdict(recipe):
            raise InputError(f"{checkpoint} belongs to another recipe: {saved['recipe']}. Choose another --out.")
        for name, part in parts.items():
            part.load_state_dict(saved[name])
        torch.set_rng_state(saved["random"])
        done = saved["done"]

    gathered = gather(e for examples in course.labelled.values() for e in examples)
    for epoch in range(done[0], recipe.epochs):
        batches = _epoch(recipe, run, epoch, course, gathered, start.tokenizer)
        remembered = max(1, _AVERAGED_SHARE * len(batches) * recipe.epochs)
        every = min(_AVERAGE_STEPS, 1 + int(remembered / 20))
        average.multi_avg_fn = get_ema_multi_avg_fn(1 - every / remembered)
        started, losses = time.monotonic(), []
        for step in range(done[1] if epoch == done[0] else 0, len(batches)):
            progress = (epoch + (step + 0.5) / len(batches)) / recipe.epochs
            for group, rate in zip(optimizer.param_groups, rates, strict=True):
                group["lr"] = rate * min(progress / _WARM_UP, (1 - progress) / (1 - _WARM_UP))
            loss = batch_loss(network, batches[step])
            loss.backward()
            torch.nn.utils.clip_grad_norm_(network.parameters(), 1.0, foreach=True)
            optimizer.step()
            optimizer.zero_grad()
            losses.append(loss.item())
            last = step + 1 == len(batches)
            if step % every == 0 or last:
                average.update_parameters(network)
            if (due := next(steps) % _CHECKPOINT_STEPS == 0) or (last and epoch + 1 == recipe.epochs):
                state = {name: part.state_dict() for name, part in parts.items()}
                position = (epoch + 1, 0) if last else (epoch, step + 1)
                with replacing(checkpoint) as draft:
                    torch.save(
                        {**state, "recipe": asdict(recipe), "random": torch.get_rng_state(), "done": position}, draft
                    )
            if due or last:
                where = f"Run {run + 1}, epoch {epoch + 1} of {recipe.epochs}, step {step + 1} of {len(batches)}"
                log.info("%s: loss %.3f, %.0f s", where, sum(losses) / len(losses), time.monotonic() - started)
    return average.module.cpu()


def _optimizer(network: OpinionNetwork, recipe: Recipe) -> torch.optim.AdamW:
    layers = [network.encoder.embeddings, *network.encoder.encoder.layer]
    for layer in layers[:-_DEEPEST]:
        layer.requires_grad_(False)
    rated = [(layer, recipe.encoder_rate * recipe.layer_decay**depth) for depth, layer in enumerate(reversed(layers))]
    rated += [(network.heads, recipe.head_rate), (network.conventions, recipe.head_rate)]
    groups = [{"params": [p for p in part.parameters() if p.requires_grad], "lr": rate} for part, rate in rated]
    return torch.optim.AdamW(groups, betas=(0.9, 0.98), weight_decay=0.01, fused=True)


def _epoch(
    recipe: Recipe, run: int, epoch: int, course: Course, gathered: Mapping[str, str], tokenizer: Tokenizer
) -> list[Sequence[Features | Lesson]]:
    """Draw an epoch's batches, the same again for a resumed run. The lessons come in turn."""
    rng = random.Random(f"{recipe.seed}:{run}:{epoch}")
    texts = generate(recipe.generated, rng, gathered, recipe.language) if recipe.generated else ()
    generated = [example for example in texts if fingerprint(example.text) not in course.banned]
    items: list[Features | Lesson] = [
        item
        for source, examples in {**course.labelled, GENERATED: generated}.items()
        for example in examples
        for _ in range(int(source.draws + rng.random()))
        for item in featurize(example, source, tokenizer, rng)
    ]
    lessons, first = course.lessons, (run * recipe.epochs + epoch) * recipe.taught
    items += [
        harder(lessons[(first + n) % len(lessons)], tokenizer, rng) for n in range(min(recipe.taught, len(lessons)))
    ]
    rng.shuffle(items)
    items.sort(key=lambda item: len(item.ids))  # Like lengths together: no time goes on padding.
    batches: list[list[Features | Lesson]] = [[]]
    for item in items:
        if batches[-1] and (len(batches[-1]) + 1) * len(item.ids) > recipe.batch_tokens:
            batches.append([])
        batches[-1].append(item)
    rng.shuffle(batches)
    return list(batches)
