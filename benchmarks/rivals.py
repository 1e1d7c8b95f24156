"""Counts how often praise for a rival, a wish, or true praise in a like wording is read as praise for this product."""

import argparse
from collections import Counter
from pathlib import Path

from aspectgraph import extract_opinions


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--extractor", default="neural")
    lines = Path(__file__).with_suffix(".tsv").read_text(encoding="utf-8").splitlines()
    rows, praised = [line.split("\t") for line in lines if not line.startswith("#")], Counter[str]()
    records = extract_opinions([text for _, text, _ in rows], parser.parse_args().extractor)
    for (kind, text, word), record in zip(rows, records, strict=True):
        found = any(o["sentiment"] == "positive" and word in (o["opinion"] or "") for o in record["opinions"])
        praised[kind] += found
        if found != (kind == "own"):
            print(f"Wrong: {text}")
    for kind, count in Counter(kind for kind, *_ in rows).items():
        print(f"{kind}: {praised[kind]} of {count} read as praise")


if __name__ == "__main__":
    main()
