"""Scores extractors on the public labelled sets, with the scorer of `aspectgraph evaluate`. Named aspects only."""

import argparse
import random
import tempfile
from collections.abc import Sequence
from pathlib import Path

from aspectgraph.evaluate.matching import exact, overlap
from aspectgraph.evaluate.predictions import extracted
from aspectgraph.evaluate.scores import figures
from aspectgraph.evaluate.task import Task
from aspectgraph.extract import load_extractor
from aspectgraph.ingest.gold import read_labelled
from aspectgraph.records import Mention, Review
from aspectgraph.train import train_baseline
from aspectgraph.train.opinions.calibrate import hits
from aspectgraph.train.opinions.corpus import EXACT_SETS, OVERLAP_SETS, RUSSIAN_SET

GROUPS = {name: [name] for name in (*EXACT_SETS, *OVERLAP_SETS, RUSSIAN_SET)} | {"dmaste": OVERLAP_SETS}


def joined(data: Path, group: str, split: str, folder: str) -> Path:
    path = Path(folder, f"{split}.jsonl")
    path.write_bytes(b"".join((data / name / f"{split}.jsonl").read_bytes() for name in GROUPS[group]))
    return path


def calibration_error(reviews: Sequence[Review], found: Sequence[Sequence[Mention] | None]) -> float:
    """The mean gap between confidence and the share of mentions that a label overlaps, in ten equally wide bins."""
    gaps, judged = [0.0] * 10, list(hits(Task.of(reviews), (own or () for own in found), reviews))
    for mention, hit in judged:
        gaps[min(9, int(10 * mention.confidence))] += mention.confidence - hit
    return sum(map(abs, gaps)) / max(1, len(judged))


def row(options: argparse.Namespace, name: str, group: str, folder: str) -> str:
    """`svm` and `nb` are first trained on the set's own train split."""
    gold, extractor = joined(options.data, group, options.split, folder), name
    if name in ("svm", "nb"):
        extractor = Path(folder, name)
        train_baseline(joined(options.data, group, "train", folder), extractor, model=name, test=gold)
    reviews = read_labelled(gold)
    reviews = random.Random(0).sample(reviews, options.sample) if options.sample else reviews
    found = extracted(reviews, load_extractor(extractor, model=options.model if name == "llm" else None))
    likeness, cells = overlap if group.startswith("dmaste") else exact, []
    for parts in None, ["aspect", "sentiment"]:
        task = Task.of(reviews, parts, named_only=True, strip=group in EXACT_SETS)
        cells.append(figures(task.scores((own or () for own in found.mentions), reviews, likeness)))
    whole = "{precision:.1%} | {recall:.1%} | {f1:.1%} ({low:.1%} to {high:.1%})".format(**cells[0])
    speed = sum(len(review.text) for review in reviews) / found.seconds
    error = calibration_error(reviews, found.mentions)
    rest = f"{cells[1]['f1']:.1%} | {error:.1%} | {found.mentions.count(None)} | {speed:,.0f}"
    return f"| {name} | {group} | {likeness.__name__} | {whole} | {rest} |".replace("%", "")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help="folder of labelled sets")
    parser.add_argument("--split", default="test", choices=["dev", "test"])
    parser.add_argument("--extractors", nargs="+", default=["neural"], help="names or folders, and svm or nb")
    parser.add_argument("--sets", nargs="+", default=[*EXACT_SETS, "dmaste"], choices=GROUPS)
    parser.add_argument("--model", help="for llm")
    parser.add_argument("--sample", type=int, help="score only so many random texts of each set")
    options = parser.parse_args()
    print(
        "| Extractor | Set | Match | Precision | Recall | F1 | Aspect and sentiment F1 | Calibration error | "
        "Unscored | Characters/s |"
    )
    print("|---|---|---|--:|--:|--:|--:|--:|--:|--:|")
    for name in options.extractors:
        for group in options.sets:
            with tempfile.TemporaryDirectory() as folder:
                print(row(options, name, group, folder), flush=True)


if __name__ == "__main__":
    main()
