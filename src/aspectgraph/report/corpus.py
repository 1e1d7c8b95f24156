"""The report's section on the data itself."""

import base64
import io
import re
from collections import Counter
from dataclasses import dataclass
from itertools import pairwise

import pandas as pd

from aspectgraph import russian
from aspectgraph.kg import about
from aspectgraph.kg.sampling import sample_reviews
from aspectgraph.kg.store import Store, cypher
from aspectgraph.topics.bertopic_fit import stop_words

_BINS = [0, 50, 100, 200, 400, 800]
_SAMPLE_REVIEWS, _SAMPLE_CHARACTERS = 10_000, 2000
_PHRASES, _CLOUD_WORDS = 10, 70
_CLAUSE_END = re.compile(r"[.,!?;:()\n]+")
_WORD = re.compile(r"[^\W\d_]+(?:'[^\W\d_]+)?")
_INKS = ("#1f4e79", "#2f78b5", "#33414f", "#5d6b79")


@dataclass(frozen=True, slots=True)
class Corpus:
    """Counts of reviews. Phrases are counted in a sample, by their number of words."""

    runs: list[dict[str, list[str]]]
    extractor: str | None
    lengths: dict[str, int]
    ratings: dict[str, int]
    mean_rating: float | None
    sampled: int
    phrases: dict[int, dict[str, int]]
    cloud: str | None  # A PNG file, in Base64.


def gather(store: Store) -> Corpus:
    """Count lengths and ratings over all reviews, and phrases over a sample."""
    rows = pd.DataFrame(
        store.read(cypher("report/lengths"), {"bins": _BINS}), columns=["stars", "bin", "reviews", "total"]
    )
    names = [f"{low}–{high - 1}" for low, high in pairwise(_BINS)] + [f"{_BINS[-1]} or more"]
    lengths = {name: int(rows["reviews"][rows["bin"] == place].sum()) for place, name in enumerate(names)}
    rated = rows.dropna(subset="stars")
    ratings = {f"{n} ★": int(rated["reviews"][rated["stars"].clip(lower=1) == n].sum()) for n in range(5, 0, -1)}
    mean = None if rated.empty else rated["total"].sum() / rated["reviews"].sum()

    sample, stop = sample_reviews(store, _SAMPLE_REVIEWS), stop_words()
    counts = {size: Counter[str]() for size in (1, 2, 3)}
    for review in sample:
        clauses = _CLAUSE_END.split(review["text"][:_SAMPLE_CHARACTERS].lower().replace("’", "'"))
        found = [[word if _is_telling(word, stop) else None for word in _WORD.findall(clause)] for clause in clauses]
        for size, counter in counts.items():
            runs = (words[start : start + size] for words in found for start in range(len(words) - size + 1))
            whole = (" ".join(run) for run in runs if None not in run)  # type: ignore[arg-type]
            counter.update(dict.fromkeys(map(russian.lemma, whole) if size == 1 else whole).keys())
    phrases = {size: dict(counter.most_common(_PHRASES)) for size, counter in counts.items() if counter}
    extractor = about.read(store).get("extractor")
    return Corpus(about.runs(store), extractor, lengths, ratings, mean, len(sample), phrases, _cloud(counts[1]))


def _is_telling(word: str, stop: set[str]) -> bool:
    return len(word) > 2 and word not in stop and "'" not in word and not russian.is_stop_word(word)


def _cloud(words: Counter[str]) -> str | None:
    if not words:
        return None
    from wordcloud import WordCloud

    cloud = WordCloud(
        width=600,
        height=220,
        scale=2,
        background_color="white",
        prefer_horizontal=1,
        max_font_size=64,
        random_state=0,
        color_func=lambda word, **_: _INKS[len(word) % len(_INKS)],
    )
    picture = io.BytesIO()
    frequent = {word[:40]: count for word, count in words.most_common(_CLOUD_WORDS)}
    cloud.generate_from_frequencies(frequent).to_image().save(picture, "PNG")
    return base64.b64encode(picture.getvalue()).decode()
