"""Trains word vectors by skip-gram with negative sampling (Mikolov et al., 2013)."""

from collections import Counter
from collections.abc import Sequence

import torch
from torch import Tensor

from aspectgraph.train.vector_files import WordVectors

_EPOCHS, _WINDOW, _NEGATIVES_PER_PAIR = 20, 5, 5
_LEARNING_RATE = 0.025
_SUBSAMPLING_THRESHOLD = 1e-3
_BLOCK_SIZE, _NEGATIVES_PER_BLOCK, _BLOCKS_PER_BATCH = 16, 16, 32
_MAX_UPDATES_PER_BATCH = 4  # A batch sums a word's gradients, which diverges for frequent words unless scaled down.


def train_word2vec(
    sentences: Sequence[Sequence[str]], dimensions: int, min_count: int, max_words: int, seed: int
) -> WordVectors:
    """Return vectors for the words that occur `min_count` times or more. The result depends only on the arguments.

    The corpus is cut into blocks of consecutive tokens that share their negative samples, so that a step is a few
    batched matrix products.
    """
    counter = Counter(word for sentence in sentences for word in sentence)
    words = [word for word, count in counter.most_common(max_words) if count >= min_count]
    generator = torch.Generator().manual_seed(seed)
    inputs = (2 * torch.rand(len(words), dimensions, generator=generator) - 1) / dimensions
    if not words:
        return WordVectors(words, inputs.numpy())
    outputs = torch.zeros_like(inputs)
    indices = {word: index for index, word in enumerate(words)}
    tokens = torch.tensor([indices.get(word, -1) for sentence in sentences for word in sentence])
    sentence_ids = torch.repeat_interleave(torch.tensor([len(sentence) for sentence in sentences]))
    corpus = torch.stack([tokens, sentence_ids])[:, tokens >= 0]

    counts = torch.tensor([counter[word] for word in words], dtype=torch.float32)
    ratios = _SUBSAMPLING_THRESHOLD * counts.sum() / counts
    keep_probabilities, noise = (ratios.sqrt() + ratios).clamp(max=1), counts**0.75
    frequencies = torch.maximum(*(weights / weights.sum() for weights in (counts * keep_probabilities, noise)))
    scales = (_MAX_UPDATES_PER_BATCH / (frequencies * _BLOCK_SIZE * _BLOCKS_PER_BATCH)).clamp(max=1)

    for epoch in range(_EPOCHS):
        sampled = corpus[:, torch.rand(corpus.shape[1], generator=generator) < keep_probabilities[corpus[0]]]
        if not (block_count := sampled.shape[1] // _BLOCK_SIZE):
            continue
        blocks = sampled[:, : block_count * _BLOCK_SIZE].reshape(2, block_count, _BLOCK_SIZE)
        negatives = torch.multinomial(noise, block_count * _NEGATIVES_PER_BLOCK, True, generator=generator)
        negatives = negatives.view(block_count, _NEGATIVES_PER_BLOCK)
        batches = torch.randperm(block_count, generator=generator).split(_BLOCKS_PER_BATCH)
        for step, batch in enumerate(batches):
            learning_rate = _LEARNING_RATE * (1 - (epoch + step / len(batches)) / _EPOCHS)
            _update_vectors(inputs, outputs, blocks[:, batch], negatives[batch], scales, learning_rate)
    return WordVectors(words, inputs.numpy())


def _update_vectors(
    inputs: Tensor, outputs: Tensor, blocks: Tensor, negatives: Tensor, scales: Tensor, learning_rate: float
) -> None:
    """Do one SGD step in place. `blocks` stacks the token ids and the sentence ids, each with a row per block."""
    tokens, sentence_ids = blocks
    distances = (torch.arange(_BLOCK_SIZE)[:, None] - torch.arange(_BLOCK_SIZE)).abs()
    # A pair's weight is the probability that a window of random width covers it.
    pair_weights = ((_WINDOW + 1 - distances) / _WINDOW).clamp(min=0).fill_diagonal_(0)
    pair_weights = pair_weights * (sentence_ids[:, :, None] == sentence_ids[:, None])
    negative_weights = pair_weights.sum(dim=2, keepdim=True) * _NEGATIVES_PER_PAIR / _NEGATIVES_PER_BLOCK

    targets = torch.cat([tokens, negatives], dim=1)
    centers, contexts = torch.embedding(inputs, tokens), torch.embedding(outputs, targets)
    positive, negative = (centers @ contexts.mT).sigmoid_().split([_BLOCK_SIZE, _NEGATIVES_PER_BLOCK], dim=2)
    errors = learning_rate * torch.cat([pair_weights * (1 - positive), -negative_weights * negative], dim=2)
    inputs.index_add_(0, tokens.flatten(), ((errors * scales[tokens][..., None]) @ contexts).flatten(0, 1))
    outputs.index_add_(0, targets.flatten(), ((errors.mT * scales[targets][..., None]) @ centers).flatten(0, 1))
