"""Word2Vec vectors under a convolutional network of several widths."""

import os
from collections.abc import Sequence
from typing import Any

import torch
from tokenizers import Regex, Tokenizer, models, pre_tokenizers
from torch import Tensor, nn

from aspectgraph.errors import InputError
from aspectgraph.train.vector_files import read_word_vectors
from aspectgraph.train.word2vec import train_word2vec

_DIMENSIONS, _WIDTHS, _FILTERS = 300, (1, 2, 3, 4, 5), 100
_MOST_WORDS = 200_000
_SPECIAL = ["[PAD]", "[UNK]"]
_WORDS = pre_tokenizers.Split(Regex(r"\w+|[^\w\s]"), "removed", invert=True)


class Cnn(nn.Module):
    """Each filter's strongest match anywhere in the text, and a linear layer over those."""

    def __init__(self, vectors: Tensor, classes: int) -> None:
        super().__init__()
        self.embeddings = nn.Embedding.from_pretrained(vectors, freeze=False, padding_idx=0)
        self.filters = nn.ModuleList(nn.Conv1d(vectors.shape[1], _FILTERS, w, padding=w // 2) for w in _WIDTHS)
        self.word_dropout, self.dropout = nn.Dropout1d(0.2), nn.Dropout(0.5)
        self.heads = nn.Linear(_FILTERS * len(_WIDTHS), classes)

    def forward(
        self,
        input_ids: Tensor,
        attention_mask: Tensor | None = None,
        labels: Tensor | None = None,
        output_hidden_states: bool = False,
    ) -> dict[str, Any]:
        words, real = self.word_dropout(self.embeddings(input_ids)).transpose(1, 2), (input_ids != 0)[:, None]
        matches = [(found(words)[..., : words.shape[2]].relu() * real).amax(dim=2) for found in self.filters]
        features = torch.cat(matches, dim=1)
        logits = self.heads(self.dropout(features))
        loss = {} if labels is None else {"loss": nn.functional.cross_entropy(logits, labels)}
        return {**loss, "logits": logits} | ({"hidden_states": [features[:, None]]} if output_hidden_states else {})


def cnn(texts: Sequence[str], classes: int, vectors: str | os.PathLike[str] | None, seed: int) -> tuple[Cnn, Tokenizer]:
    """Train Word2Vec on the texts, or load a file in word2vec's text or binary format, and build the network on it."""
    if vectors is None:
        sentences = [[word for word, _ in _WORDS.pre_tokenize_str(text)] for text in texts]
        known = train_word2vec(sentences, _DIMENSIONS, 2 if len(texts) > 200 else 1, _MOST_WORDS, seed)
    else:
        known = read_word_vectors(vectors, _MOST_WORDS)
    rows: dict[str, int] = {}
    for row, word in enumerate(known.words):  # The commonest spelling of each comes first.
        rows.setdefault(word.lower().replace("ё", "е"), row)
    tokenizer = Tokenizer(models.WordLevel({word: n for n, word in enumerate([*_SPECIAL, *rows])}, "[UNK]"))
    tokenizer.pre_tokenizer = _WORDS
    tokens = [token for text in texts[:2000] for token in tokenizer.encode(text).ids]
    if 2 * tokens.count(1) > len(tokens):
        raise InputError(
            f"{vectors or 'Word2Vec'} lacks most of the texts' words. It needs plain words of their language."
        )
    torch.manual_seed(seed)
    table = torch.from_numpy(known.vectors[list(rows.values())])
    return Cnn(torch.cat([torch.zeros(len(_SPECIAL), table.shape[1]), table]), classes), tokenizer
