"""Compares the themes and topics of a graph that grew in batches with those of a single run on the same reviews."""

import argparse
import json
import random
import tempfile
from itertools import pairwise
from pathlib import Path
from typing import Any

import pandas as pd
from sklearn.metrics import adjusted_mutual_info_score

import aspectgraph

MENTIONS = """
MATCH (r:Review)-[m:MENTIONS]->(a:Aspect)
RETURN r.key AS key, a.name AS aspect, m.opinion AS opinion, coalesce(m.theme, a.theme) AS theme
"""
SIMILARITY = "MATCH (:Review)-[h:HAS_TOPIC]->() RETURN sum(h.weight * h.typical) / sum(h.weight) AS similarity"
NAMES = "MATCH (t:Theme) RETURN t.name AS name UNION MATCH (t:Topic) RETURN toString(t.id) + ' ' + t.label AS name"


def analyze_batches(batches: list[list[dict[str, Any]]]) -> tuple[pd.Series, str]:
    """Return each mention's theme after the last batch, and the table cells that describe the graph."""
    names = set[str]()
    with tempfile.TemporaryDirectory() as directory:
        for index, batch in enumerate(batches):
            path = Path(directory, f"{index}.jsonl")
            path.write_text("".join(json.dumps(record) + "\n" for record in batch))
            graph = aspectgraph.analyze(path, extractor="given", db=Path(directory, "graph"))
            names |= (current := set(graph.cypher(NAMES)["name"]))
        themes = graph.cypher(MENTIONS).sort_values(["key", "aspect", "opinion"])["theme"]
        cells = [
            themes.nunique(),
            f"{(themes == '(other)').mean():.1%}",
            "yes" if "price" in current else "no",
            graph.stats()["topics"][0],
            f"{graph.cypher(SIMILARITY)['similarity'][0]:.3f}",
            len(names - current),
        ]
    return themes, " | ".join(map(str, cells))


def read_records(path: Path) -> list[dict[str, Any]]:
    """Return the records of a file, in a seeded random order."""
    records = [json.loads(line) for line in path.read_text("utf-8").splitlines()]
    random.Random(0).shuffle(records)
    return records


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("reviews", type=Path, help="the output of `aspectgraph extract`")
    parser.add_argument("other_reviews", type=Path, help="the same, for fewer reviews of another domain")
    options = parser.parse_args()
    records, others = read_records(options.reviews), read_records(options.other_reviews)
    bounds = [0, *range(10, len(records), 50), len(records)]
    experiments = [
        [[records], [records[:10], records[10:]], [records[start:end] for start, end in pairwise(bounds)]],
        [[records + others], [records, others]],
    ]
    print("| Batches | Themes | `(other)` | `price` | Topics | Similarity | Names lost | Theme AMI |")
    print("|---|--:|--:|---|--:|--:|--:|--:|")
    for schedules in experiments:
        single_run = None
        for batches in schedules:
            themes, cells = analyze_batches(batches)
            single_run = themes if single_run is None else single_run
            sizes = " + ".join(f"{len(batch):,}" for batch in batches[:3]) + " + ..." * (len(batches) > 3)
            print(f"| {sizes} | {cells} | {adjusted_mutual_info_score(single_run, themes):.2f} |", flush=True)


if __name__ == "__main__":
    main()
