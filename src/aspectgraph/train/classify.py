"""Trains a text classifier with the Hugging Face Trainer, and saves it as int8 ONNX."""

import logging
import random
import zlib
from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Any, Literal, NamedTuple

import numpy as np
import torch
from numpy.typing import NDArray
from tokenizers import Tokenizer
from torch import Tensor, nn
from transformers import (
    EarlyStoppingCallback,
    EvalPrediction,
    PreTrainedModel,
    PrinterCallback,
    Trainer,
    TrainerCallback,
    TrainingArguments,
)

from aspectgraph.errors import InputError
from aspectgraph.folders import NETWORK_FILE, TOKENIZER_FILE
from aspectgraph.hub import transformer
from aspectgraph.records import digest
from aspectgraph.spool import batches
from aspectgraph.train.export import save_int8
from aspectgraph.train.hardware import flush_denormals, has_bfloat16
from aspectgraph.train.metrics import class_scores, macro_f1
from aspectgraph.train.plots import save_plots

log = logging.getLogger("aspectgraph")

TOKENS, OVERLAP = 128, 32  # Training reads a text's first window, and a saved model reads them all.

_MAPPED = 1000
_LEAST_CHECKS = 4


class Item(NamedTuple):
    """A text, perhaps with an aspect to judge it on, and its class."""

    text: str
    pair: str | None
    label: int


@dataclass(frozen=True, slots=True)
class Settings:
    """The dev split is scored every `every` steps, or sooner on small data. The best model is kept."""

    rate: float
    batch: int
    epochs: int
    weight_decay: float
    every: int
    patience: int
    seed: int
    metric: Literal["macro_f1", "accuracy"] = "macro_f1"  # With a rare class, macro-F1 is too noisy to stop on.

    def __post_init__(self) -> None:
        if min(self.rate, self.batch, self.epochs, self.every, self.patience) <= 0 or self.weight_decay < 0:
            raise InputError("The rate, batch, epochs, steps and patience must be above 0.")


def encoder(base: str, classes: int, seed: int) -> tuple[PreTrainedModel, Tokenizer]:
    """Load a pretrained encoder under a new head. Its word embeddings stay frozen, so unseen words keep their place."""
    torch.manual_seed(seed)
    head = {"num_labels": classes, "ignore_mismatched_sizes": True}
    network, tokenizer = transformer(base, "AutoModelForSequenceClassification", **head)
    network.config.problem_type = "single_label_classification"
    network.get_input_embeddings().requires_grad_(False)
    return network, tokenizer.backend_tokenizer


@flush_denormals()
def fit(
    network: nn.Module,
    tokenizer: Tokenizer,
    epochs: Sequence[Sequence[Item]],
    dev: Sequence[Item],
    settings: Settings,
    checkpoint_directory: Path,
    out: Path,
) -> None:
    """Train on a GPU if there is one, and save the network and tokenizer. The same call resumes from a checkpoint."""
    tokenizer.no_padding()
    tokenizer.enable_truncation(TOKENS, stride=OVERLAP, strategy="only_first")
    tokenizer.encode_special_tokens = True
    run = checkpoint_directory / digest(repr(settings), repr(network), _hash_weights(network), epochs, dev)
    rng = random.Random(settings.seed)
    train = [row for items in epochs for row in _by_length(_encode(network, tokenizer, items), settings.batch, rng)]
    steps, on_gpu = -(-len(train) // settings.batch), torch.cuda.is_available()
    every = min(settings.every, -(-steps // _LEAST_CHECKS))
    arguments = TrainingArguments(
        str(run),
        num_train_epochs=1,
        learning_rate=settings.rate,
        warmup_steps=steps // 20,
        weight_decay=settings.weight_decay,
        per_device_train_batch_size=settings.batch,
        per_device_eval_batch_size=32,
        train_sampling_strategy="sequential",
        eval_strategy="steps",
        eval_steps=every,
        save_steps=every,
        save_total_limit=2,
        load_best_model_at_end=True,
        metric_for_best_model=settings.metric,
        restore_callback_states_from_checkpoint=True,
        bf16=has_bfloat16(),
        use_cpu=not (on_gpu or torch.backends.mps.is_available()),
        dataloader_pin_memory=on_gpu,
        seed=settings.seed,
        report_to="none",
        disable_tqdm=True,
    )
    trainer = Trainer(
        network,
        arguments,
        data_collator=partial(_pad, network),
        train_dataset=train,
        eval_dataset=sorted(_encode(network, tokenizer, dev), key=_length),
        compute_metrics=_compute_metrics,
        callbacks=[EarlyStoppingCallback(settings.patience), _Progress()],
    )
    trainer.remove_callback(PrinterCallback)
    whole = (state.parent for state in run.glob("checkpoint-*/trainer_state.json"))  # It is written last.
    latest = max(whole, key=lambda folder: int(folder.name.rpartition("-")[2]), default=None)
    trainer.train(resume_from_checkpoint=str(latest) if latest else None)
    trainer.accelerator.unwrap_model(network, keep_fp32_wrapper=False).cpu().eval()
    out.mkdir(exist_ok=True)
    inputs = _pad(network, _encode(network, tokenizer, [Item("a b c d e f", dev[0].pair, 0)]))
    del inputs["attention_mask"], inputs["labels"]
    save_int8(_Logits(network), inputs, ["logits"], TOKENS, out / NETWORK_FILE)
    tokenizer.save(str(out / TOKENIZER_FILE), pretty=False)


def assess(
    network: nn.Module,
    tokenizer: Tokenizer,
    test: Sequence[Item],
    probabilities: NDArray[Any],
    classes: Sequence[str],
    out: Path,
) -> dict[str, Any]:
    """Score and plot the `probabilities` that the saved model gives the test items."""
    gold = [item.label for item in test]
    with torch.inference_mode():
        rows = (_pad(network, [row]) for row in _encode(network, tokenizer, test[:_MAPPED]))
        vectors = [network(**row, output_hidden_states=True)["hidden_states"][-1][0, 0].numpy() for row in rows]
    save_plots(out, classes, gold, probabilities, np.array(vectors))
    return class_scores(gold, probabilities, classes)


def _hash_weights(network: nn.Module) -> list[int]:
    """Identify the initial weights, so that a run with another base or other word vectors does not resume."""
    return [zlib.crc32(parameter.detach().contiguous().numpy()) for parameter in network.parameters()]


def _compute_metrics(output: EvalPrediction) -> dict[str, float]:
    predicted = np.argmax(output.predictions, axis=1)
    return {
        "macro_f1": macro_f1(output.label_ids, predicted),
        "accuracy": float(np.mean(predicted == output.label_ids)),
    }


def _encode(network: nn.Module, tokenizer: Tokenizer, items: Sequence[Item]) -> list[dict[str, Any]]:
    typed = getattr(getattr(network, "config", None), "type_vocab_size", 0) > 1
    encodings = (tokenizer.encode(item.text[: 20 * TOKENS], item.pair) for item in items)
    return [
        {"input_ids": found.ids, "labels": item.label} | ({"token_type_ids": found.type_ids} if typed else {})
        for item, found in zip(items, encodings, strict=True)
    ]


def _by_length(rows: list[dict[str, Any]], size: int, rng: random.Random) -> list[dict[str, Any]]:
    """Order an epoch as shuffled batches of like lengths, so that no time goes on padding. The last is filled up."""
    rows = rng.sample(rows, len(rows)) + rng.choices(rows, k=-len(rows) % size)
    groups = [batch for part in batches(rows, 40 * size) for batch in batches(sorted(part, key=_length), size)]
    return [row for batch in rng.sample(groups, len(groups)) for row in batch]


def _length(row: dict[str, Any]) -> int:
    return len(row["input_ids"])


def _pad(network: nn.Module, rows: list[dict[str, Any]]) -> dict[str, Tensor]:
    filler = {"input_ids": getattr(getattr(network, "config", None), "pad_token_id", 0) or 0}
    rows = [{**row, "attention_mask": [1] * len(row["input_ids"])} for row in rows]
    batch = {
        name: nn.utils.rnn.pad_sequence([torch.tensor(row[name]) for row in rows], True, filler.get(name, 0))
        for name in rows[0]
        if name != "labels"
    }
    return {**batch, "labels": torch.tensor([row["labels"] for row in rows])}


class _Logits(nn.Module):
    def __init__(self, network: nn.Module) -> None:
        super().__init__()
        self.network = network

    def forward(self, input_ids: Tensor, token_type_ids: Tensor | None = None) -> Tensor:
        types = {} if token_type_ids is None else {"token_type_ids": token_type_ids}
        logits: Tensor = self.network(input_ids=input_ids, **types)["logits"]
        return logits


class _Progress(TrainerCallback):
    def on_evaluate(self, args: Any, state: Any, control: Any, **others: Any) -> None:
        scores = others["metrics"]["eval_macro_f1"], others["metrics"]["eval_accuracy"]
        step = f"{state.global_step:,} of {state.max_steps:,}"
        log.info("Step %s: dev macro-F1 %.3f, accuracy %.3f", step, *scores)
