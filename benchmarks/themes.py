"""Scores the grouping of gold aspects into themes against people's categories, beside grouping by lemma alone."""

import argparse
import tempfile
from pathlib import Path

import pandas as pd
from sklearn.metrics import adjusted_mutual_info_score

import aspectgraph

SETS = ["acos-laptop", "acos-restaurant", "oats-hotels", "mabsa-en-phone"]
MENTIONS = """
MATCH (:Review)-[m:MENTIONS]->(a:Aspect) WHERE m.aspect IS NOT NULL AND m.category IS NOT NULL
RETURN m.category AS gold, a.name AS lemma, coalesce(m.theme, a.theme) AS theme
"""


def b_cubed(rows: pd.DataFrame, found: str) -> tuple[float, float, float]:
    """For each mention: how much of its group shares its category, and how much of its category its group holds."""
    both, group, gold = (rows.groupby(keys)["gold"].transform("size") for keys in ([found, "gold"], found, "gold"))
    precision, recall = (both / group).mean(), (both / gold).mean()
    return precision, recall, 2 * precision * recall / (precision + recall)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("labelled", type=Path, help="the folder of labelled sets")
    parser.add_argument("--split", default="test")
    options = parser.parse_args()
    print("| Set | Grouping | Groups | B³ precision | B³ recall | B³ F1 | AMI |\n|---|---|--:|--:|--:|--:|--:|")
    for name in SETS:
        with tempfile.TemporaryDirectory() as db:
            file = options.labelled / name / f"{options.split}.jsonl"
            rows = aspectgraph.analyze(file, extractor="given", db=db, topics=False).cypher(MENTIONS)
        for found in "lemma", "theme":
            figures = (*b_cubed(rows, found), adjusted_mutual_info_score(rows["gold"], rows[found]))
            print(f"| {name} | {found} | {rows[found].nunique()} | " + " | ".join(f"{f:.2f}" for f in figures) + " |")


if __name__ == "__main__":
    main()
