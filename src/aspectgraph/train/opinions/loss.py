"""The loss of one batch."""

from collections.abc import Iterable, Sequence

import torch
from torch import Tensor
from torch.nn.functional import binary_cross_entropy_with_logits, cross_entropy, pad
from torch.nn.utils.rnn import pad_sequence

from aspectgraph.extract.neural.decode import Thresholds, candidates
from aspectgraph.records import Span
from aspectgraph.train.opinions.features import Features
from aspectgraph.train.opinions.network import OpinionNetwork, span_means
from aspectgraph.train.opinions.teaching import Lesson

_SENTIMENT_WEIGHT = 2.0  # A wrong sentiment costs a ranking more than a wrong edge of a span.


def batch_loss(network: OpinionNetwork, batch: Sequence[Features | Lesson]) -> Tensor:
    """Sum the tags', links' and sentiments' losses, and divide by the batch's words."""
    device = network.conventions.weight.device
    ids = pad_sequence([torch.tensor(item.ids) for item in batch], batch_first=True)
    attention = torch.arange(ids.shape[1]) < torch.tensor([len(item.ids) for item in batch])[:, None]
    conventions = torch.tensor([0 if isinstance(item, Lesson) else item.source.convention for item in batch])
    outputs = network.logits(ids.to(device), attention.to(device), conventions.to(device))
    rows = zip(batch, *(output.cpu().unbind() for output in outputs), strict=True)
    total = torch.stack([_window_loss(*row) for row in rows]).sum()
    return total / sum(len(item.word_tokens) for item in batch)


def _window_loss(item: Features | Lesson, *outputs: Tensor) -> Tensor:
    words = torch.tensor(item.word_tokens)
    aspect_tags, opinion_tags, aspect_sentiment, opinion_sentiment, links = (output[words] for output in outputs)
    aspect_tags, opinion_tags = aspect_tags.log_softmax(-1), opinion_tags.log_softmax(-1)
    if isinstance(item, Lesson):
        tags = (item.aspect_tags * aspect_tags).sum() + (item.opinion_tags * opinion_tags).sum()
        return _taught_loss(item, aspect_sentiment, opinion_sentiment, links[:, words]) - tags
    loss = _tag_loss(aspect_tags, torch.from_numpy(item.aspect_tags))
    loss = loss + _tag_loss(opinion_tags, torch.from_numpy(item.opinion_tags))
    if item.labels:
        logits = span_means([label.aspect for label in item.labels], len(words)) @ aspect_sentiment
        logits = logits + span_means([label.opinion for label in item.labels], len(words)) @ opinion_sentiment
        gold = torch.tensor([label.sentiment for label in item.labels])
        loss = loss + _SENTIMENT_WEIGHT * cross_entropy(logits, gold, reduction="sum", label_smoothing=0.02)
    if item.source.opinion_words:
        found = candidates(aspect_tags.detach().exp().numpy(), opinion_tags.detach().exp().numpy(), Thresholds(0.3))
        loss = loss + _link_loss(item, links[:, words], *found)
    return loss


def _taught_loss(lesson: Lesson, aspect_sentiment: Tensor, opinion_sentiment: Tensor, links: Tensor) -> Tensor:
    """Follow the teachers' links, and their sentiment for each opinion with an aspect or none, as far as they link."""
    aspects, opinions = (span_means(spans, len(links)) for spans in (lesson.aspects, lesson.opinions))
    linked = lesson.links.sigmoid()
    loss = binary_cross_entropy_with_logits(aspects @ links @ opinions.T, linked, reduction="sum")
    # A row for each aspect, and a last one for none.
    ours = pad(aspects @ aspect_sentiment, (0, 0, 0, 1))[:, None] + opinions @ opinion_sentiment
    theirs = pad(lesson.aspect_sentiment, (0, 0, 0, 1))[:, None] + lesson.opinion_sentiment
    weights = torch.cat([linked, (1 - linked).prod(0, keepdim=True)])
    return loss - _SENTIMENT_WEIGHT * (weights[..., None] * theirs.softmax(-1) * ours.log_softmax(-1)).sum()


def _tag_loss(log_probabilities: Tensor, allowed: Tensor) -> Tensor:
    """The negative log of the probability of any allowed tag: nothing, where all are allowed."""
    return -log_probabilities.masked_fill(~allowed, -1e4).logsumexp(-1).sum()


def _link_loss(item: Features, links: Tensor, found_aspects: Iterable[Span], found_opinions: Iterable[Span]) -> Tensor:
    """Teach which spans belong together, among the gold ones and the network's own false alarms."""
    aspects = _with_false_alarms([label.aspect for label in item.labels], found_aspects)
    opinions = _with_false_alarms([label.opinion for label in item.labels], found_opinions)
    if not aspects or not opinions:
        return torch.zeros(())
    pairs = {(label.aspect, label.opinion) for label in item.labels}
    gold = torch.tensor([[float((aspect, opinion) in pairs) for opinion in opinions] for aspect in aspects])
    logits = span_means(aspects, len(links)) @ links @ span_means(opinions, len(links)).T
    return binary_cross_entropy_with_logits(logits, gold, reduction="sum")


def _with_false_alarms(gold: Iterable[Span | None], found: Iterable[Span]) -> list[Span]:
    spans = list(dict.fromkeys(filter(None, gold)))
    return spans + [(start, end) for start, end in found if all(end <= a or b <= start for a, b in spans)][:4]
