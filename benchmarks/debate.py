"""Scores a model of the `society` aspects on people's labels of tweets about a political debate.

Each tweet has one subject, and a sentiment that is the whole tweet's, often aimed at a candidate.
"""

import argparse
from pathlib import Path

import pandas as pd

from aspectgraph import extract_opinions
from aspectgraph.train.metrics import macro_f1, set_scores

SUBJECTS = {
    "Healthcare (including Medicare)": "health",
    "Jobs and Economy": "economy",
    "Racial issues": "equality",
    "Women's Issues (not abortion though)": "equality",
    "LGBT issues": "equality",
    "Gun Control": "security",
}
ASPECTS = {"healthcare": "health", "social equality": "equality", "personal security": "security"}
ASPECTS |= dict.fromkeys(["employment", "cost of living", "taxation"], "economy")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("tweets", type=Path)
    parser.add_argument("model", type=Path)
    options = parser.parse_args()
    tweets = pd.read_csv(options.tweets).drop_duplicates("text")
    tweets = tweets.assign(subject=tweets["subject_matter"].map(SUBJECTS)).dropna(subset="subject")
    found = [
        {ASPECTS[o["category"]]: o["sentiment"] for o in record["opinions"] if o["category"] in ASPECTS}
        for record in extract_opinions(tweets["text"], options.model)
    ]
    print("| Subject | Tweets | Precision | Recall | F1 |\n|---|--:|--:|--:|--:|")
    for name, kept in {**{s: {s} for s in SUBJECTS.values()}, "all": set(SUBJECTS.values())}.items():
        scores = set_scores([own.keys() & kept for own in found], [{s} & kept for s in tweets["subject"]])
        cells = " | ".join(f"{100 * scores[measure]:.1f}" for measure in ("precision", "recall", "f1"))
        print(f"| {name} | {tweets['subject'].isin(kept).sum()} | {cells} |")
    pairs = zip(tweets["sentiment"].str.lower(), map(dict.get, found, tweets["subject"], strict=True), strict=True)
    polar = [(gold, ours) for gold, ours in pairs if ours and gold != "neutral"]
    print(f"Sentiment of the {len(polar)} polar tweets found: macro-F1 {macro_f1(*zip(*polar, strict=True)):.3f}")


if __name__ == "__main__":
    main()
