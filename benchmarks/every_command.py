"""Times each command as a process of its own, and then its Python call in one warm process, on a file of reviews."""

import argparse
import contextlib
import tempfile
import time
from collections.abc import Callable
from pathlib import Path

from commands import measure

import aspectgraph

QUESTIONS = "stats aspects brands products drivers trend changes opinions together quotes topics".split()
TEXT = "Lovely screen, but the hinge is a bit loose."


def steps(reviews: Path) -> dict[str, tuple[list[object], Callable[[], object]]]:
    """Each step's command line and call. The calls have files of their own, named `own`."""

    def graph(db: str = "reviews.graph") -> aspectgraph.Graph:
        return aspectgraph.open_graph(db)

    Path("one.txt").write_text(TEXT, encoding="utf-8")
    return {
        "`extract`, one short text": (["extract", "one.txt"], lambda: aspectgraph.extract_opinions(TEXT)),
        "`analyze`": (["analyze", reviews], lambda: aspectgraph.analyze(reviews, db="own")),
        "`analyze` again": (["analyze", reviews], lambda: aspectgraph.analyze(reviews, db="own")),
        **{f"`query {name}`": (["query", name], lambda name=name: getattr(graph(), name)()) for name in QUESTIONS},
        "`cypher`": (["cypher", "MATCH (b:Brand) RETURN b"], lambda: graph().cypher("MATCH (b:Brand) RETURN b")),
        "`report`": (["report"], lambda: graph().report()),
        "`graph`": (["graph"], lambda: graph().graph()),
        "`export`": (["export"], lambda: graph().export("own tables")),
        "`copy`": (["copy", "reviews.graph", "copy"], lambda: aspectgraph.copy("reviews.graph", "own copy")),
        "`refit themes`": (["refit", "themes"], lambda: graph("own").refit("themes")),
        "`sample`": (["sample", reviews], lambda: aspectgraph.evaluate.sample(reviews, out="own.xlsx")),
        "`evaluate` on it": (["evaluate", "sample.xlsx"], lambda: aspectgraph.evaluate.evaluate("own.xlsx")),
        "`remove` all": (["remove", "--file", reviews, "--db", "copy"], lambda: graph("own").remove(file=reviews)),
    }


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("reviews", type=Path, help="with brands, ratings and dates")
    reviews = parser.parse_args().reviews.resolve()
    print("| Step | Command | Its peak memory | Python call |\n|---|--:|--:|--:|")
    with tempfile.TemporaryDirectory() as folder, contextlib.chdir(folder):
        # All the commands come first, since a child's peak memory starts at its parent's.
        rows = [(label, *measure(*arguments), call) for label, (arguments, call) in steps(reviews).items()]
        aspectgraph.extract_opinions("It is warm.")
        for label, seconds, megabytes, call in rows:
            started = time.perf_counter()
            call()
            print(f"| {label} | {seconds:.1f} s | {megabytes:,.0f} MB | {time.perf_counter() - started:.3f} s |")


if __name__ == "__main__":
    main()
