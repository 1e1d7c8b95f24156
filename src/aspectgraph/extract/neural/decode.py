"""Turns the network's probabilities for one window into (aspect, opinion, sentiment) triplets."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from math import exp, log

import numpy as np
from numpy.typing import NDArray

from aspectgraph.records import Span

Array = NDArray[np.float32]

SENTIMENTS = ("positive", "negative", "neutral")
# An opinion's tags also say whether its aspect is named, so that sets which label
# only named aspects can leave the choice between OUTSIDE and UNNAMED open.
OUTSIDE, BEGIN, INSIDE, BEGIN_UNNAMED, INSIDE_UNNAMED = range(5)


@dataclass(frozen=True, slots=True)
class Thresholds:
    """Chosen on the dev splits and saved beside the model."""

    candidate: float = 0.15  # A word less likely than this is in no span.
    edge: float = 0.5  # An opinion keeps the words at least this share as likely as its likeliest.
    aspect_edge: float = 0.5  # The same for an aspect.
    split: float = 0.25  # How sure it must be that one span ends and the next begins with no word between.
    named: float = 0.3  # The least probability of an opinion on a named aspect.
    further: float = 0  # The least for any aspect beyond an opinion's likeliest.
    unnamed: float = 0.5  # The least probability of an opinion on no named aspect.
    wordless: float = 1.1  # The least probability of an aspect whose opinion has no words. Above 1, there are none.
    # The slope and shift that turn the network's log odds into those of a label's agreeing.
    named_odds: Sequence[float] = (1, 0)
    unnamed_odds: Sequence[float] = (1, 0)


@dataclass(frozen=True, slots=True)
class Scores:
    """The network's output, a row a word."""

    aspect_tags: Array  # Probabilities, words x 3.
    opinion_tags: Array  # Probabilities, words x 5.
    aspect_sentiment: Array  # Logits, words x 3.
    opinion_sentiment: Array  # Logits, words x 3.
    links: Array  # Logits, aspect words x opinion words.


@dataclass(frozen=True, slots=True)
class Triplet:
    """A mention whose spans count words."""

    aspect: Span | None
    opinion: Span | None
    sentiment: str
    confidence: float


def find_spans(
    begin: Sequence[float], inside: Sequence[float], edge: float, thresholds: Thresholds
) -> Iterator[tuple[Span, float]]:
    """Yield each span that the tag probabilities suggest, with its likeliest word's probability.

    >>> list(find_spans([0, 0.5, 0.5, 0.75], [0, 0, 0.5, 0], 0.5, Thresholds()))
    [((1, 3), 1.0), ((3, 4), 0.75)]
    """
    likely = [b + i for b, i in zip(begin, inside, strict=True)]
    runs: list[list[int]] = []
    for word, probability in enumerate(likely):
        if probability < thresholds.candidate:
            continue
        # A likely beginning may only show doubt about where one span starts ("a | delight").
        # It starts another span when the word before is likely in one all the same.
        if not runs or runs[-1][-1] != word - 1 or begin[word] + likely[word - 1] > 1 + thresholds.split:
            runs.append([])
        runs[-1].append(word)
    for run in runs:
        peak = max(likely[word] for word in run)
        kept = [word for word in run if likely[word] >= peak * edge]
        yield (kept[0], kept[-1] + 1), peak


def candidates(
    aspect_tags: Array, opinion_tags: Array, thresholds: Thresholds
) -> tuple[dict[Span, float], dict[Span, float]]:
    """Return the possible aspects and the possible opinions, with their probabilities."""
    aspect = aspect_tags[:, BEGIN:]
    opinion = opinion_tags[:, BEGIN:BEGIN_UNNAMED] + opinion_tags[:, BEGIN_UNNAMED:]
    aspects, opinions = (
        dict(find_spans(tags[:, 0].tolist(), tags[:, 1].tolist(), edge, thresholds))
        for tags, edge in ((aspect, thresholds.aspect_edge), (opinion, thresholds.edge))
    )
    return aspects, opinions


def decode(scores: Scores, thresholds: Thresholds) -> Iterator[Triplet]:
    """Pair each opinion with its aspects, or with none. Triplets come in the opinions' order, then the wordless."""
    aspects, opinions = candidates(scores.aspect_tags, scores.opinion_tags, thresholds)
    named_tags = scores.opinion_tags[:, BEGIN] + scores.opinion_tags[:, INSIDE]
    alone = dict(aspects)
    for opinion, opinion_probability in opinions.items():
        words = slice(*opinion)
        length = opinion[1] - opinion[0]
        sentiment: Array = scores.opinion_sentiment[words].sum(axis=0) / np.float32(length)
        links = (scores.links[:, words].sum(axis=1) / length).tolist()
        named = float(named_tags[words].max())
        pairs = {
            (start, end): _sigmoid(sum(links[start:end]) / (end - start)) * (named * probability) ** 0.5
            for (start, end), probability in aspects.items()
            if (start, end) != opinion
        }
        best = max(pairs.values(), default=0)
        for aspect, probability in pairs.items():
            if probability >= max(thresholds.named, min(best, thresholds.further)):
                alone.pop(aspect, None)
                both = sentiment + scores.aspect_sentiment[slice(*aspect)].sum(axis=0) / np.float32(
                    aspect[1] - aspect[0]
                )
                yield _triplet(aspect, opinion, probability, both, thresholds.named_odds)
        if best < thresholds.named and opinion_probability >= thresholds.unnamed:
            yield _triplet(None, opinion, opinion_probability, sentiment, thresholds.unnamed_odds)
    for aspect, probability in alone.items():
        if probability >= thresholds.wordless:
            sentiment = scores.aspect_sentiment[slice(*aspect)].mean(axis=0)
            yield _triplet(aspect, None, probability, sentiment, thresholds.named_odds)


def _triplet(
    aspect: Span | None, opinion: Span | None, probability: float, sentiment: Array, odds: Sequence[float]
) -> Triplet:
    """Choose the sentiment. The confidence is that of the spans and the sentiment together."""
    logits = sentiment.tolist()
    best = max(logits)
    raw, (slope, shift) = min(probability / sum(exp(x - best) for x in logits), 0.9999), odds
    return Triplet(aspect, opinion, SENTIMENTS[logits.index(best)], _sigmoid(slope * log(raw / (1 - raw)) + shift))


def _sigmoid(logit: float) -> float:
    return 1 / (1 + exp(min(-logit, 50)))
