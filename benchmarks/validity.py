"""Sets scores read from the text of Skytrax seat reviews against the reviewers' own sub-ratings."""

import argparse
import tempfile
from pathlib import Path

import pandas as pd
from scipy.stats import spearmanr

import aspectgraph

# "The seat is narrow" is about width too, so the opinion's words count beside the aspect's.
WORDS = {
    "legroom": ["legroom", "leg room", "leg space", "pitch"],
    "width": ["width", "wide", "narrow"],
    "recline": ["reclin"],
}
SCORES = """
MATCH (r:Review)-[m:MENTIONS]->(a:Aspect)
WHERE any(word IN $words WHERE a.name CONTAINS word OR toLower(m.opinion) CONTAINS word)
RETURN r.id AS id, avg(m.score) AS score
"""


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("reviews", type=Path, help="airline_seats.csv")
    rows = pd.read_csv(parser.parse_args().reviews)
    rows["review_id"] = rows.index.astype(str)
    print("| Text on | Reviews | Legroom rating | Width rating | Recline rating | Airlines | By airline |")
    print("|---|--:|--:|--:|--:|--:|--:|")
    with tempfile.TemporaryDirectory() as db:
        graph = aspectgraph.analyze(rows, db=db, topics=False)
        for name, words in WORDS.items():
            both = rows.merge(graph.cypher(SCORES, words=words), left_on="review_id", right_on="id")
            singly = [spearmanr(both["score"], both[f"seat_{other}_rating"]).statistic for other in WORDS]
            airlines = both.groupby("airline_name").filter(lambda own: len(own) >= 5).groupby("airline_name")
            by_airline = spearmanr(airlines["score"].mean(), airlines[f"seat_{name}_rating"].mean()).statistic
            figures = " | ".join(f"{figure:.2f}" for figure in singly)
            print(f"| {name} | {len(both)} | {figures} | {len(airlines)} | {by_airline:.2f} |")


if __name__ == "__main__":
    main()
