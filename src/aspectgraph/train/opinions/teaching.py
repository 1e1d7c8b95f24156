"""Distillation: what larger models, taken together, make of unlabelled texts."""

import logging
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, fields
from functools import partial
from pathlib import Path

import numpy as np
import torch
from joblib import cpu_count
from tokenizers import Tokenizer
from torch import Tensor

from aspectgraph.extract.neural.decode import Scores, Thresholds, candidates
from aspectgraph.extract.neural.model import Model
from aspectgraph.extract.neural.reading import Passage, passages
from aspectgraph.output import replacing
from aspectgraph.records import Span, digest
from aspectgraph.spool import batches
from aspectgraph.train.opinions.network import span_means

log = logging.getLogger(__name__)

_TEXTS_A_FILE, _TEXTS_A_TASK = 2000, 250


@dataclass(frozen=True, slots=True)
class Lesson:
    """One window, with the teachers' probabilities for its words, and their logits for the spans that they suspect."""

    ids: list[int]
    word_tokens: list[int]
    aspect_tags: Tensor
    opinion_tags: Tensor
    aspects: list[Span]
    opinions: list[Span]
    aspect_sentiment: Tensor
    opinion_sentiment: Tensor
    links: Tensor


def lessons(teachers: Sequence[Model], tokenizer: Tokenizer, texts: Sequence[str], kept_in: Path) -> list[Lesson]:
    """Have the teachers read the texts, or take what an interrupted run has `kept_in` a folder."""
    found: list[Lesson] = []
    with ThreadPoolExecutor(cpu_count()) as pool:
        for number, batch in enumerate(batches(texts, _TEXTS_A_FILE)):
            path = kept_in / f"lessons-{digest([t.version for t in teachers], tokenizer.to_str(), batch)}.pt"
            if not path.exists():
                parts = pool.map(partial(_lessons, teachers, tokenizer), batches(batch, _TEXTS_A_TASK))
                with replacing(path) as draft:
                    torch.save([lesson for part in parts for lesson in part], draft)
                log.info("The teachers have read %d of %d texts.", number * _TEXTS_A_FILE + len(batch), len(texts))
            with torch.serialization.safe_globals([Lesson]):
                found += torch.load(path)
    return found


def _lessons(teachers: Sequence[Model], tokenizer: Tokenizer, texts: Sequence[str]) -> list[Lesson]:
    """Tokenizers differ, but agree on the words. A text that any of them cuts into windows is left out."""
    found = []
    for text, *readings in zip(texts, *(teacher.score(texts) for teacher in teachers), strict=True):
        own, read = list(passages(tokenizer, text)), [window for windows in readings for window in windows]
        if len(own) == 1 and [passage.word_spans for passage, _ in read] == [own[0].word_spans] * len(teachers):
            found.append(_lesson(own[0], [scores for _, scores in read]))
    return found


def _lesson(passage: Passage, scores: Sequence[Scores]) -> Lesson:
    mean = Scores(*(np.mean([getattr(s, field.name) for s in scores], axis=0) for field in fields(Scores)))
    aspects, opinions = map(list, candidates(mean.aspect_tags, mean.opinion_tags, Thresholds()))
    of_aspects, of_opinions = (span_means(spans, len(mean.links)) for spans in (aspects, opinions))
    return Lesson(
        passage.ids,
        passage.word_tokens,
        torch.from_numpy(mean.aspect_tags),
        torch.from_numpy(mean.opinion_tags),
        aspects,
        opinions,
        of_aspects @ torch.from_numpy(mean.aspect_sentiment),
        of_opinions @ torch.from_numpy(mean.opinion_sentiment),
        of_aspects @ torch.from_numpy(mean.links) @ of_opinions.T,
    )
