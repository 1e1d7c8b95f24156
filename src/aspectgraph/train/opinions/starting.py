"""The network and tokenizer that training starts from: a pretrained encoder's, or a trained model's."""

from collections.abc import Iterable
from functools import partial
from pathlib import Path
from typing import Any, NamedTuple

import torch
from tokenizers import Tokenizer
from torch import nn
from transformers import AutoConfig, AutoModel

from aspectgraph.errors import InputError
from aspectgraph.folders import NETWORK_FILE, TOKENIZER_FILE, loading
from aspectgraph.hub import pretrained, transformer
from aspectgraph.onnx_graphs import as_floats, float_weights
from aspectgraph.train.opinions.network import OpinionNetwork
from aspectgraph.train.opinions.recipe import Recipe
from aspectgraph.train.opinions.tokenizer import adapt, pruned

_FAMILIES = ("bert", "roberta", "xlm-roberta")
_OPTIONS = {"attn_implementation": "eager", "add_pooling_layer": False}


class Start(NamedTuple):
    network: OpinionNetwork
    tokenizer: Tokenizer


def from_encoder(recipe: Recipe, texts: Iterable[str]) -> Start:
    """Put new heads on `recipe.base`. For Russian, a multilingual vocabulary is pruned, keeping what `texts` use."""
    _architecture(recipe.base)
    encoder, own = transformer(recipe.base, "AutoModel", **_OPTIONS)
    tokenizer = adapt(own.backend_tokenizer)
    if recipe.language == "ru" and (smaller := pruned(tokenizer, texts)):
        tokenizer, rows = smaller
        encoder.set_input_embeddings(nn.Embedding.from_pretrained(encoder.get_input_embeddings().weight[rows].detach()))
    torch.manual_seed(recipe.seed)
    return Start(OpinionNetwork(encoder), tokenizer)


def from_model(folder: Path, base: str) -> Start:
    """Read a trained model's weights back from its ONNX file. Of its `base`, only the settings are needed."""
    config = _architecture(base)
    with loading(folder):
        weights = _weights(folder / NETWORK_FILE)
        config.vocab_size = len(weights["encoder.embeddings.word_embeddings.weight"])
        network = OpinionNetwork(AutoModel.from_config(config, dtype="float32", **_OPTIONS))
        weights["conventions.weight"] = network.conventions.weight
        network.load_state_dict({name: weights[name] for name in network.state_dict()})
        return Start(network, Tokenizer.from_file(str(folder / TOKENIZER_FILE)))


def _architecture(base: str) -> Any:
    config = pretrained(base, partial(AutoConfig.from_pretrained, base))
    if config.model_type not in _FAMILIES:
        raise InputError(f"{base} is a {config.model_type} model. The base must be one of {', '.join(_FAMILIES)}.")
    return config


def _weights(path: Path) -> dict[str, torch.Tensor]:
    """Exporting keeps the names of all but the matrices, which are found by the bias that is added to their product."""
    model = as_floats(path)
    values = {name: torch.tensor(value) for name, value in float_weights(model).items()}
    makers = {name: node for node in model.graph.node for name in node.output}
    for node in model.graph.node:
        if node.op_type == "Attention":
            layer, (_, weight, bias) = node.input[2].removesuffix("bias"), node.input
            thirds = zip(("query", "key", "value"), values[weight].T.chunk(3), values[bias].chunk(3), strict=True)
            for part, *own in thirds:
                values[f"{layer}{part}.weight"], values[f"{layer}{part}.bias"] = own
        elif node.op_type == "Add" and node.input[1].endswith(".bias"):
            values[node.input[1].removesuffix("bias") + "weight"] = values[makers[node.input[0]].input[1]].T
        elif node.op_type == "GatherND" and node.input[0] in values and values[node.input[0]].is_floating_point():
            values["heads.distance_bias"] = values[node.input[0]]
    return values
