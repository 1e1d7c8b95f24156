"""Builds a balanced data set of review sentiment from star ratings, or from ready labels."""

import random
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from statistics import fmean
from typing import NamedTuple, Unpack

from aspectgraph import ingest
from aspectgraph.errors import InputError
from aspectgraph.extract.sentiment import normalise
from aspectgraph.ingest import ReadOptions, Source, names
from aspectgraph.ingest.formats import read_tables
from aspectgraph.ingest.gold import source_name
from aspectgraph.ingest.labels import sentiment_of
from aspectgraph.ingest.layout import recognise
from aspectgraph.ingest.options import chosen_columns
from aspectgraph.ingest.table import Table
from aspectgraph.ingest.values import as_text
from aspectgraph.pipeline import read_input
from aspectgraph.records import fingerprint

_STARS = {"negative": 1.0, "neutral": 3.0, "conflict": 3.0, "positive": 5.0}
_LABEL_COLUMNS = ("sentiment", "label", "polarity", "тональность")


class Rated(NamedTuple):
    """A normalised text, and its stars."""

    text: str
    stars: float

    @property
    def sentiment(self) -> str:
        """One or two stars are negative, three neutral, and four or five positive."""
        return "negative" if self.stars < 2.5 else "neutral" if self.stars < 3.5 else "positive"


def read_rated(file: Source, **options: Unpack[ReadOptions]) -> list[Rated]:
    """Read a column of sentiments if there is one, and no rating column was chosen; or else the ratings."""
    chosen, _ = chosen_columns(options)
    for table in read_tables(file, names.Wanted(True, chosen.get("text"))) if "rating" not in chosen else ():
        if column := next(
            (c for c in table.columns if names.plain(c) in _LABEL_COLUMNS and _are_labels(table, c)), None
        ):
            return list(_labelled(table, recognise(table, chosen, given=False).roles, column))
    reviews = read_input([file], None, None, options).reviews
    if rated := [Rated(normalise(review.words), review.rating) for review in reviews if review.rating is not None]:
        return rated
    raise InputError(
        f"{source_name(file)} has no ratings, and no `sentiment` column of positive, neutral and negative. "
        "Choose the ratings with --rating-column."
    )


def settled(texts: Iterable[Rated]) -> list[Rated]:
    """Keep one of identical texts, with their most common rating. Of several, take the nearest to their mean."""
    groups = defaultdict[str, list[Rated]](list)
    for rated in texts:
        groups[fingerprint(rated.text)].append(rated)
    return [group[0]._replace(stars=_usual([rated.stars for rated in group])) for group in groups.values()]


def balanced(texts: list[Rated], seed: int) -> list[Rated]:
    """Undersample each class to the size of the smallest."""
    counts, rng = Counter(rated.sentiment for rated in texts), random.Random(seed)
    classes = ([rated for rated in texts if rated.sentiment == name] for name in sorted(counts))
    return [rated for own in classes for rated in rng.sample(own, min(counts.values()))]


def _usual(stars: list[float]) -> float:
    counts, mean = Counter(stars), fmean(stars)
    return min(counts, key=lambda value: (-counts[value], abs(value - mean), value))


def _are_labels(table: Table, column: str) -> bool:
    cells = [cell.lower() for cell in table.sample(column) if cell]
    return 2 * sum(cell.startswith(("pos", "neg", "ne")) for cell in cells) > len(cells)


def _labelled(table: Table, roles: dict[str, str], column: str) -> Iterator[Rated]:
    for line, row in table.rows:
        try:
            sentiment = sentiment_of(row.get(column))
        except ValueError as error:
            raise InputError(f"{table.at(line)}: {error}.") from None
        words = " ".join(as_text(row.get(roles[role])) for role in ("title", "text", "pros", "cons") if role in roles)
        if sentiment and words.strip():
            yield Rated(normalise(ingest.clean(words)[0]), _STARS[sentiment])
