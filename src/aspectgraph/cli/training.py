"""The commands that make data and models."""

from pathlib import Path
from typing import Any

import click

import aspectgraph
from aspectgraph.cli import options

_training = options.together(
    click.argument("file"),
    click.option("--out", required=True, metavar="DIR", help="Where to save the model."),
    click.option("--test", metavar="FILE", help="Score on this file, not on a tenth of FILE."),
    click.option("--seed", default=0, help="Of the splits and the training."),
    click.option("--overwrite", is_flag=True, help="Replace a finished model."),
)


@click.group()
def train() -> None:
    """Train a model of your own. See each kind's --help."""


@train.command()
@_training
@click.option("--base", metavar="MODEL", help="A trained model's folder, or an encoder.  [default: the bundled model]")
@click.option("--dev", metavar="FILE", help="Choose thresholds on this file, not on a tenth of FILE.")
@click.option("--epochs", type=int, metavar="N", help="[default: 8, or 12 for an encoder]")
@click.option("--rate", type=float, help="The encoder's learning rate.  [default: by its size]")
def opinions(**given: Any) -> None:
    """The default extractor, tuned to your labels. FILE is labelled as for `evaluate`, or a corrected sample."""
    _print_report(aspectgraph.train.train_opinions(**given), given["out"], "--extractor")


@train.command()
@_training
@click.option("--model", type=click.Choice(["svm", "nb"]), default="svm", help="A linear SVM, or naive Bayes.")
@click.option("--aspects", default=50, metavar="N", help="How many of the commonest aspects to learn.")
def baseline(**given: Any) -> None:
    """An extractor from term frequencies, in seconds. FILE is labelled as for `evaluate`."""
    _print_report(aspectgraph.train.train_baseline(**given), given["out"], "--extractor")


@train.command()
@_training
@click.option(
    "--model",
    type=click.Choice(["both", "encoder", "cnn"]),
    default="both",
    help="Their mean is best, and the CNN quickest.",
)
@click.option("--base", metavar="MODEL", help="The encoder.  [default: a small one for the texts' language]")
@click.option("--vectors", metavar="FILE", help="Word2Vec vectors for the CNN.  [default: trained on FILE]")
@click.option("--epochs", type=int, metavar="N", help="[default: 2 for the encoder, 6 for the CNN]")
@click.option("--rate", type=float, help="The learning rate.  [default: 0.00015 for the encoder, 0.001 for the CNN]")
@options.columns
def sentiment(**given: Any) -> None:
    """A whole review's sentiment, from FILE's star ratings or its `sentiment` column."""
    _print_report(aspectgraph.train.train_sentiment(**given), given["out"], "--sentiment-model")


@train.command()
@_training
@click.option("--base", default="yangheng/deberta-v3-base-absa-v1.1", metavar="MODEL", help="The encoder to tune.")
@click.option("--llm", metavar="MODEL", help="Also send 200 test pairs to this language model, as a baseline.")
@click.option("--epochs", type=int, metavar="N", help="At most.  [default: 2 to 5, by the size of FILE]")
@click.option("--rate", type=float, help="The learning rate.  [default: by the size of --base]")
@click.option("--batch", default=16, metavar="N", help="Pairs a step.")
@click.option("--weight-decay", default=0.1, help="Of AdamW.")
@click.option("--every", default=500, metavar="N", help="Steps between two evaluations; fewer on small data.")
@click.option("--patience", default=3, metavar="N", help="Stop after so many evaluations with no gain.")
def aspects(**given: Any) -> None:
    """An extractor of your own aspects, from `synth` or from labelled categories."""
    _print_report(aspectgraph.train.train_aspects(**given), given["out"], "--extractor")


def _print_report(report: dict[str, Any], out: str, flag: str) -> None:
    print("Texts: " + ", ".join(f"{count:,} {name}" for name, count in report["texts"].items()) + ".")
    if "macro_f1" in report:
        area = "" if report["roc_auc"] is None else f", ROC AUC {report['roc_auc']:.3f}"
        print(f"Test macro-F1 {report['macro_f1']:.3f}{area}. Plots: {Path(out, 'report.png')}")
        for name, row in zip(report["classes"], report["confusion"], strict=True):
            print(f"  {name:>13}, predicted as each in turn: " + "".join(f"{count:7,}" for count in row))
    for mode in ("exact", "overlap") if "exact" in report else ():
        before = f", against {report['before'][mode]['f1']:.3f} before" if "before" in report else ""
        print("Test F1, {}: {f1:.3f} ({low:.3f} to {high:.3f}){}.".format(mode, before, **report[mode]))
    if "detection" in report:
        found, both = report["detection"]["f1"], report["with_sentiment"]["f1"]
        print(f"Test F1 over all aspects of each text: {found:.3f}, and {both:.3f} with the sentiment.")
    if rival := report.get("zero_shot"):
        print(
            f"Macro-F1 on {rival['pairs']} test pairs: {rival['macro_f1']:.3f} for {rival['model']} zero-shot "
            f"({rival['failed']} failed), {rival['fine_tuned_macro_f1']:.3f} for this model."
        )
    print(f"Use it: aspectgraph analyze FILE {flag} {out}")


@click.command()
@click.argument("taxonomy")
@click.option("--out", default="synthetic.jsonl", metavar="FILE", help="The same command goes on with it.")
@click.option("--count", default=10_000, metavar="N", help="How many posts to keep.")
@click.option("--seed", default=0, help="Another number draws other posts.")
@options.extracting
def synth(**given: Any) -> None:
    """Have a language model write labelled posts, for `train aspects`.

    TAXONOMY is a YAML file of themes, or `society`. The default --token-cap is 2,000 for each post.
    """
    done = aspectgraph.train.synth(progress=True, **given)
    print(f"Posts in {given['out']}: {done['posts']:,}. Dropped: {done['dropped_share']:.0%} of {done['attempts']:,}.")
    for reason, count in done["reasons"].items():
        print(f"  In this run, as {reason}: {count:,}")


COMMANDS = [synth, train]
