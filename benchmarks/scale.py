"""Loads ever more made-up reviews with `given`, for time, peak memory and the graph's size."""

import argparse
import tempfile
from pathlib import Path

import made_up
from commands import measure


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("counts", type=int, nargs="*", default=[20_000, 200_000, 1_000_000])
    print("| Reviews | Time | Peak memory |\n|--:|--:|--:|")
    for count in parser.parse_args().counts:
        with tempfile.TemporaryDirectory() as folder:
            reviews = made_up.write(Path(folder, "reviews.jsonl"), count)
            seconds, megabytes = measure("analyze", reviews, "--extractor", "given", "--no-topics", folder=folder)
            print(f"| {count:,} | {seconds:.0f} s | {megabytes:,.0f} MB |", flush=True)
            size = sum(file.stat().st_size for file in Path(folder, "reviews.graph").rglob("*"))
            print(f"  The input takes {reviews.stat().st_size / 1e6:,.0f} MB, and the graph {size / 1e6:,.0f} MB.")


if __name__ == "__main__":
    main()
