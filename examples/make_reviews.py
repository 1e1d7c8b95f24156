"""Writes the made-up reviews.csv and products.csv from sentences.toml."""

import csv
import random
import tomllib
from collections.abc import Iterable, Sequence
from datetime import date, timedelta
from pathlib import Path

HERE = Path(__file__).parent
SENTENCES = tomllib.loads((HERE / "sentences.toml").read_text(encoding="utf-8"))
# Each brand's strength, weakness, and products with their numbers of reviews.
BRANDS = {
    "Brindlewave": ("sound", "price", {"Soundloft Nine": 60, "Encore Mini": 35}),
    "Nuvokka": ("price", "battery", {"Pocket Pips": 70, "Pips Sport": 25}),
    "Ostrevo": ("battery", "microphone", {"Longhaul 2": 55, "Longhaul Lite": 30}),
    "Tamberlo": ("fit", "app", {"Snuglet": 45, "Featherloop": 40}),
}


def review(strength: str, weakness: str, rng: random.Random) -> tuple[int, str, str]:
    """Return a rating, a title and a text."""
    aspects = dict.fromkeys(rng.choices([*SENTENCES["aspects"], strength, weakness, "sound"], k=rng.randint(2, 5)))
    praised = {aspect: rng.random() < {strength: 0.97, weakness: 0.12}.get(aspect, 0.7) for aspect in aspects}
    sentences = [rng.choice(SENTENCES["aspects"][a]["positive" if good else "negative"]) for a, good in praised.items()]
    rating = min(5, max(1, round(1.2 + 4 * sum(praised.values()) / len(praised) + rng.uniform(-0.6, 0.6))))
    mood = "positive" if rating > 3 else "mixed" if rating == 3 else "negative"
    if rng.random() < 0.45:
        sentences.insert(0, rng.choice(SENTENCES["openers"]))
    if rng.random() < 0.4:
        sentences.append(rng.choice(SENTENCES["closers"][mood]))
    return rating, rng.choice(SENTENCES["titles"][mood]) if rng.random() < 0.8 else "", " ".join(sentences)


def write(name: str, header: str, rows: Iterable[Sequence[object]]) -> None:
    with (HERE / name).open("w", encoding="utf-8", newline="") as file:
        csv.writer(file, lineterminator="\n").writerows([header.split(), *rows])


def main() -> None:
    rng = random.Random(7)
    products, reviews = [], []
    for brand, (strength, weakness, models) in BRANDS.items():
        for name, count in models.items():
            key = f"P{len(products) + 1}"
            products.append((key, name, brand))
            for _ in range(count):
                day = date(2025, 1, 1) + timedelta(days=rng.randrange(540))
                reviews.append((day, key, *review(strength, weakness, rng)))
    write("products.csv", "product_id name brand", products)
    numbered = ((f"made-up-{number}", *row) for number, row in enumerate(sorted(reviews), 1))
    write("reviews.csv", "review_id date product_id rating title text", numbered)


if __name__ == "__main__":
    main()
