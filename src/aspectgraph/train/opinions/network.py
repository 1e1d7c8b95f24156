"""The network: an encoder, tags for aspects and opinions, their sentiment, and links between them."""

from collections.abc import Sequence
from typing import Any

import torch
from torch import Tensor, nn

from aspectgraph.extract.neural.windows import SIZE
from aspectgraph.records import Span
from aspectgraph.train.hardware import has_bfloat16
from aspectgraph.train.opinions.corpus import CONVENTIONS

_TOKENS = SIZE + 2
_LINK_WIDTH = 128
_FARTHEST = 24  # Distances beyond this many tokens share one bias.


def span_means(spans: Sequence[Span | None], words: int) -> Tensor:
    """A matrix whose rows average each span's words; zeros for no span."""
    rows = [[0.0] * words for _ in spans]
    for row, span in zip(rows, spans, strict=True):
        if span:
            row[slice(*span)] = [1 / (span[1] - span[0])] * (span[1] - span[0])
    return torch.tensor(rows).reshape(-1, words)


class Heads(nn.Module):
    """From the encoder's output to logits, in the order of `decode.Scores`.

    A pair's logits are means over its spans' words, so one table of links between
    tokens serves any spans, and decoding needs no second call of the network.
    """

    cos: Tensor
    sin: Tensor
    distances: Tensor

    def __init__(self, width: int) -> None:
        super().__init__()
        self.shared = nn.Sequential(nn.Dropout(0.1), nn.Linear(width, width), nn.GELU())
        self.tags = nn.Linear(width, 3 + 5 + 3 + 3)
        self.aspect = nn.Linear(width, _LINK_WIDTH)
        self.opinion = nn.Linear(width, _LINK_WIDTH)
        self.distance_bias = nn.Parameter(torch.zeros(2 * _FARTHEST + 1))
        positions = torch.arange(_TOKENS)
        angles = positions[:, None] * 2000 ** -torch.linspace(0, 1, _LINK_WIDTH // 2)
        distances = (positions[None] - positions[:, None]).clamp(-_FARTHEST, _FARTHEST) + _FARTHEST
        for name, table in ("cos", angles.cos()), ("sin", angles.sin()), ("distances", distances):
            self.register_buffer(name, table, persistent=False)

    def forward(self, encoded: Tensor) -> tuple[Tensor, ...]:
        tokens = encoded.shape[1]
        shared = self.shared(encoded) + encoded
        aspect, opinion = self._rotate(self.aspect(shared)), self._rotate(self.opinion(shared))
        links = aspect @ opinion.transpose(1, 2) / _LINK_WIDTH**0.5
        bias = self.distance_bias[self.distances[:tokens, :tokens]]
        return *self.tags(shared).split([3, 5, 3, 3], dim=-1), links + bias

    def _rotate(self, vectors: Tensor) -> Tensor:
        """Rotary positions, which make a link depend on the distance and the order of its ends."""
        cos, sin = self.cos[: vectors.shape[1]], self.sin[: vectors.shape[1]]
        left, right = vectors.split(_LINK_WIDTH // 2, dim=-1)
        return torch.cat([left * cos - right * sin, left * sin + right * cos], dim=-1)


class ByteDropout(nn.Module):
    """Dropout of a tenth, drawn a byte an element: torch's own draw takes 7% of a step on a CPU."""

    def forward(self, values: Tensor) -> Tensor:
        if not self.training:
            return values
        noise = torch.empty(values.numel() // 8, dtype=torch.int64, device=values.device).random_(-(2**63), None)
        keep = noise.view(torch.uint8).view(values.shape).to(values.dtype).sub_(25).clamp_(0, 1)
        return values * keep.mul_(256 / 230)


class OpinionNetwork(nn.Module):
    """A BERT-like encoder under `Heads`. Word embeddings stay frozen, so unseen words keep their place."""

    def __init__(self, encoder: Any) -> None:
        super().__init__()
        self.encoder, self.width = encoder, encoder.config.hidden_size
        encoder.get_input_embeddings().requires_grad_(False)
        for layer in encoder.encoder.layer:
            layer.attention.output.dropout = layer.output.dropout = ByteDropout()
            layer.attention.self.dropout.p = 0.0
        if has_bfloat16():  # While training, stay in it from here on, rather than cast back and forth in each layer.
            encoder.embeddings.register_forward_hook(lambda part, _, out: out.bfloat16() if part.training else out)
        self.conventions = nn.Embedding.from_pretrained(
            torch.zeros(CONVENTIONS, self.width), freeze=False, padding_idx=0
        )
        self.heads = Heads(self.width)

    def logits(self, ids: Tensor, attention: Tensor, conventions: Tensor) -> tuple[Tensor, ...]:
        """Score a padded training batch."""
        embedded = self.encoder.get_input_embeddings()(ids) + self.conventions(conventions)[:, None]
        with torch.autocast(ids.device.type, torch.bfloat16, enabled=has_bfloat16()):
            encoded = self.encoder(inputs_embeds=embedded, attention_mask=attention).last_hidden_state
        outputs: tuple[Tensor, ...] = self.heads(encoded.float())
        return outputs

    def forward(self, ids: Tensor) -> tuple[Tensor, ...]:
        """Score windows of one length as the shipped model does."""
        encoded = self.encoder.encoder(self.encoder.embeddings(ids))  # The whole would add a mask, of no padding.
        aspect_tags, opinion_tags, *rest = self.heads(encoded.last_hidden_state.float())
        return aspect_tags.softmax(-1), opinion_tags.softmax(-1), *rest
