"""Sorts a random sample of an extractor's dev errors by kind, matching as accuracy.py does."""

import argparse
import random
from collections import Counter
from collections.abc import Iterator, Sequence
from pathlib import Path

from aspectgraph.evaluate.matching import Pairing, Verdict, exact, overlap
from aspectgraph.evaluate.predictions import extracted
from aspectgraph.evaluate.task import Task
from aspectgraph.extract import load_extractor
from aspectgraph.ingest.gold import read_labelled
from aspectgraph.records import Mention, Span
from aspectgraph.train.opinions.corpus import EXACT_SETS, OVERLAP_SETS


def touches(one: Span | None, other: Span | None) -> bool:
    return bool(one and other and one[0] < other[1] and other[0] < one[1])


def kind(verdict: Verdict, others: Sequence[Mention]) -> str:
    """`others` are the other side's mentions, unnamed aspects too."""
    if verdict.predicted and verdict.gold:
        return "wrong sentiment" + ", one side neutral" * ("neutral" in (verdict.predicted[4], verdict.gold[4]))
    own = verdict.predicted or verdict.gold
    assert own
    same_opinion = [m for m in others if touches(m.opinion_span, own.opinion_span)]
    if any(touches(m.aspect_span, own.aspect_span) for m in same_opinion):
        return "a span's edges"
    if any(m.aspect for m in same_opinion):
        return "the opinion is given another aspect"
    if same_opinion:
        return "an aspect that the label leaves unnamed" if verdict.predicted else "a labelled aspect left unnamed"
    return "an opinion that is not labelled" if verdict.predicted else "an opinion missed"


def errors(data: Path, name: str) -> Iterator[tuple[str, str]]:
    extractor = load_extractor(name)
    for one in EXACT_SETS + OVERLAP_SETS:
        reviews = read_labelled(data / one / "dev.jsonl")
        task = Task.of(reviews, named_only=True, strip=one in EXACT_SETS)
        for review, found, gold in zip(
            reviews, extracted(reviews, extractor).mentions, task.gold(reviews), strict=True
        ):
            for verdict in Pairing(
                task.predicted(found or ()), gold, exact if task.strip_degree else overlap
            ).verdicts():
                if (own := verdict.predicted or verdict.gold) and verdict.verdict != "correct":
                    start = (own.opinion_span or (0, 0))[0]
                    said = f"{own.aspect} / {own.opinion}: {review.text[max(0, start - 70) : start + 70]}"
                    yield kind(verdict, (review.opinions if verdict.predicted else found) or ()), f"{one}: {said}"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help="folder of labelled sets")
    parser.add_argument("--extractor", default="neural")
    parser.add_argument("--show", action="store_true", help="print each error too")
    options = parser.parse_args()
    sample = random.Random(0).sample(list(errors(options.data, options.extractor)), 200)
    for name, count in Counter(name for name, _ in sample).most_common():
        print(f"| {name} | {count} |")
        if options.show:
            print(*(said for own, said in sample if own == name), sep="\n")


if __name__ == "__main__":
    main()
