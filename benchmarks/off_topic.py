"""Measures how often a model of the `society` aspects assigns an aspect to off-topic text.

Each FILE is a JSON Lines file of product review sentences, of which a seeded sample is read.
"""

import argparse
from pathlib import Path

import pandas as pd

from aspectgraph import extract_opinions


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("model", type=Path)
    parser.add_argument("files", type=Path, nargs="+", metavar="FILE")
    parser.add_argument("--size", type=int, default=100, help="sentences per file")
    options = parser.parse_args()
    print("| File | Sentences | With an aspect |\n|---|--:|--:|")
    for file in options.files:
        texts = pd.read_json(file, lines=True)["text"].sample(frac=1, random_state=0).head(options.size)
        false_positives = sum(bool(record["opinions"]) for record in extract_opinions(texts, options.model))
        print(f"| {file} | {len(texts)} | {false_positives / len(texts):.0%} |")


if __name__ == "__main__":
    main()
