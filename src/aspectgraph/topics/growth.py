"""Merges newly fitted topics into the stored ones, so that ids and labels are stable as a graph grows."""

from collections.abc import Sequence
from dataclasses import replace
from typing import TYPE_CHECKING

import numpy as np

if TYPE_CHECKING:
    from aspectgraph.topics.model import Topic

_MIN_MATCH_SIMILARITY = 0.7
_MAX_NOVEL_SIMILARITY = 0.7


def merge_topics(stored: Sequence[Topic], fitted: Sequence[Topic]) -> list[Topic]:
    """Return every `stored` topic under its id and label, followed by the `fitted` topics that are added.

    A stored topic takes the center and words of a similar fitted one that its label still describes. The other
    fitted topics are added, the most novel first: until there are `len(fitted)`, and then only if they are
    dissimilar to all the rest.
    """
    if not stored or not fitted:
        return [*stored, *fitted]
    merged, unmatched, updated = list(stored), dict(enumerate(fitted)), set[int]()
    similarities = _compute_similarities(stored, fitted)
    for (row, column), similarity in sorted(np.ndenumerate(similarities), key=lambda item: -item[1]):
        if similarity < _MIN_MATCH_SIMILARITY:
            break
        if row not in updated and column in unmatched and _is_label_valid(stored[row].label, fitted[column].words):
            merged[row] = replace(unmatched.pop(column), id=stored[row].id, label=stored[row].label)
            updated.add(row)
    candidates = list(unmatched.values())
    while candidates:
        nearest = _compute_similarities(merged, candidates).max(axis=0)
        if len(merged) >= len(fitted) and nearest.min() > _MAX_NOVEL_SIMILARITY:
            break
        topic = candidates.pop(nearest.argmin())
        next_id = max(other.id for other in merged) + 1
        merged.append(replace(topic, id=next_id, label=_make_unique_label(topic, next_id, merged)))
    return merged


def _compute_similarities(rows: Sequence[Topic], columns: Sequence[Topic]) -> np.ndarray:
    left, right = (np.array([topic.centre for topic in topics]) for topics in (rows, columns))
    return np.asarray(left @ right.T).round(6)


def _is_label_valid(label: str, words: Sequence[str]) -> bool:
    """Tell whether the label's first phrase is among a topic's words."""
    return set(label.partition(",")[0].split()) <= set(words)


def _make_unique_label(topic: Topic, topic_id: int, others: Sequence[Topic]) -> str:
    """Extend a label that another topic has with further words or, when those run out, with the id."""
    used, phrases = {frozenset(other.label.split(", ")) for other in others}, topic.label.split(", ")
    label_words = topic.label.replace(",", "").split()
    for suffix in [*(word for word in topic.words if word not in label_words), str(topic_id)]:
        if frozenset(phrases) in used:
            phrases.append(suffix)
    return ", ".join(phrases)
