"""Writes any number of made-up, labelled reviews as JSON Lines, for the benchmarks of scale."""

import argparse
import datetime
import json
import random
from collections.abc import Iterator
from itertools import accumulate
from pathlib import Path
from typing import Any

PARTS = "battery screen price sound case cable button speaker camera charger strap lid handle motor filter".split()
QUALITIES = "size weight colour finish design material shape position cover light label edge base hinge".split()
WORDS = {
    "positive": ["good", "great", "excellent", "lovely", "solid", "superb"],
    "neutral": ["okay", "average"],
    "negative": ["bad", "poor", "awful", "flimsy", "terrible", "weak"],
}
# As in real reviews, a few aspects take most of the mentions.
ASPECTS = [*PARTS, *(f"{part} {quality}" for quality in QUALITIES for part in PARTS)]
SHARES = list(accumulate(rank**-1.5 for rank in range(2, len(ASPECTS) + 2)))


def reviews(count: int, products: int = 2000, brands: int = 50) -> Iterator[dict[str, Any]]:
    """Yield reviews of three mentions on average. A longer run starts with the reviews of a shorter one."""
    rng = random.Random(0)
    for number in range(count):
        product = rng.randrange(products)
        text, opinions = "", []
        for aspect in rng.choices(ASPECTS, cum_weights=SHARES, k=rng.randint(1, 5)):
            [sentiment] = rng.choices(list(WORDS), [3 + product % 7, 0.5, 2])
            word, start = rng.choice(WORDS[sentiment]), len(text) + len("The ")
            text += f"The {aspect} is {word}. "
            spans = {
                "aspect_span": [start, start + len(aspect)],
                "opinion_span": [len(text) - 2 - len(word), len(text) - 2],
            }
            opinions.append({"aspect": aspect, "opinion": word, "sentiment": sentiment, **spans})
        complaints = sum(opinion["sentiment"] == "negative" for opinion in opinions)
        yield {
            "id": f"r{number}",
            "product_id": f"p{product}",
            "product": f"Model {product}",
            "brand": f"Brand {product % brands}",
            "rating": max(1, 5 - complaints - rng.randint(0, 1)),
            "date": str(datetime.date(2023, 1, 1) + datetime.timedelta(rng.randrange(1096))),
            "text": f"{text}Order {number}.",
            "opinions": opinions,
        }


def write(path: Path, count: int) -> Path:
    with path.open("w", encoding="utf-8") as out:
        out.writelines(json.dumps(review) + "\n" for review in reviews(count))
    return path


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("out", type=Path)
    parser.add_argument("count", type=int)
    options = parser.parse_args()
    write(options.out, options.count)
