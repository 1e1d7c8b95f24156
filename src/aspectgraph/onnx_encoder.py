"""Runs a pretrained BERT or DistilBERT checkpoint in ONNX Runtime, from its safetensors weights and without torch."""

import json
from collections.abc import Sequence
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray
from onnx import NodeProto, TensorProto, helper, numpy_helper
from safetensors.numpy import load_file

from aspectgraph.onnx_session import open_float_session

type Weights = dict[str, NDArray[Any]]

_MICROSOFT = "com.microsoft"
_OPSET, _IR_VERSION = 20, 9
_LAYER_NORM_EPSILON = 1e-12


class _Architecture(NamedTuple):
    """An architecture's keys in config.json, and its module names in the checkpoint."""

    layer_count: str
    head_count: str
    embeddings: str
    layers: str
    query_key_value: tuple[str, str, str]
    attention_output: str
    attention_norm: str
    intermediate: str
    output: str
    output_norm: str


_ARCHITECTURES = {
    "bert": _Architecture(
        layer_count="num_hidden_layers",
        head_count="num_attention_heads",
        embeddings="embeddings",
        layers="encoder.layer",
        query_key_value=("attention.self.query", "attention.self.key", "attention.self.value"),
        attention_output="attention.output.dense",
        attention_norm="attention.output.LayerNorm",
        intermediate="intermediate.dense",
        output="output.dense",
        output_norm="output.LayerNorm",
    ),
    "distilbert": _Architecture(
        layer_count="n_layers",
        head_count="n_heads",
        embeddings="distilbert.embeddings",
        layers="distilbert.transformer.layer",
        query_key_value=("attention.q_lin", "attention.k_lin", "attention.v_lin"),
        attention_output="attention.out_lin",
        attention_norm="sa_layer_norm",
        intermediate="ffn.lin1",
        output="ffn.lin2",
        output_norm="output_layer_norm",
    ),
}


class OnnxEncoder:
    """A float32 encoder with GELU activations and absolute positions. A call uses one core, and is thread-safe."""

    def __init__(self, config_path: str, weights_path: str) -> None:
        self.config = json.loads(Path(config_path).read_text(encoding="utf-8"))
        architecture, weights = _ARCHITECTURES[self.config["model_type"]], load_file(weights_path)
        # The lookup stays in NumPy: serializing a 384 MB table into the graph would copy it three times.
        self._word_embeddings = weights.pop(f"{architecture.embeddings}.word_embeddings.weight")
        self._position_embeddings = weights.pop(f"{architecture.embeddings}.position_embeddings.weight")
        if (token_types := weights.pop(f"{architecture.embeddings}.token_type_embeddings.weight", None)) is not None:
            self._position_embeddings = self._position_embeddings + token_types[0]
        self._session = open_float_session(_GraphBuilder(weights).build_encoder(architecture, self.config))
        self.head_weights = weights  # The tensors that the encoder does not use.

    def encode(self, token_ids: Sequence[Sequence[int]]) -> NDArray[np.float32]:
        """Return the last hidden states, shaped (texts, tokens, width). Shorter texts are padded on the right."""
        lengths = np.array([len(ids) for ids in token_ids], np.int32)
        padded_ids = np.zeros((len(lengths), lengths.max()), np.int64)
        padded_ids[np.arange(lengths.max()) < lengths[:, None]] = np.concatenate(token_ids)
        embeddings = self._word_embeddings[padded_ids] + self._position_embeddings[: lengths.max()]
        states: NDArray[np.float32] = self._session.run(None, {"embeddings": embeddings, "lengths": lengths})[0]
        return states


class _GraphBuilder:
    """Moves tensors from `weights` into an ONNX graph. Each `_add_` method returns the name of its output."""

    def __init__(self, weights: Weights) -> None:
        self._weights, self._nodes, self._initializers = weights, list[NodeProto](), list[TensorProto]()

    def build_encoder(self, architecture: _Architecture, config: dict[str, Any]) -> bytes:
        """Return the serialized model. Its inputs are the summed `embeddings` and each text's token count."""
        states = self._add_layer_norm("embeddings", f"{architecture.embeddings}.LayerNorm")
        for index in range(config[architecture.layer_count]):
            prefix = f"{architecture.layers}.{index}."
            projections = self._add_parameters(*(prefix + module for module in architecture.query_key_value))
            context = self._add_node(
                "Attention",
                states,
                *projections,
                "lengths",
                domain=_MICROSOFT,
                num_heads=config[architecture.head_count],
            )
            residual = self._add_node("Add", states, self._add_linear(context, prefix + architecture.attention_output))
            states = self._add_layer_norm(residual, prefix + architecture.attention_norm)
            activations = self._add_node("Gelu", self._add_linear(states, prefix + architecture.intermediate))
            residual = self._add_node("Add", states, self._add_linear(activations, prefix + architecture.output))
            states = self._add_layer_norm(residual, prefix + architecture.output_norm)
        inputs = [
            helper.make_tensor_value_info("embeddings", TensorProto.FLOAT, ["texts", "tokens", "width"]),
            helper.make_tensor_value_info("lengths", TensorProto.INT32, ["texts"]),
        ]
        output = helper.make_tensor_value_info(states, TensorProto.FLOAT, None)
        graph = helper.make_graph(self._nodes, "encoder", inputs, [output])
        opsets = [helper.make_opsetid("", _OPSET), helper.make_opsetid(_MICROSOFT, 1)]
        model = helper.make_model(graph, opset_imports=opsets, ir_version=_IR_VERSION)
        while self._initializers:  # Each is copied, so release it at once.
            model.graph.initializer.append(self._initializers.pop())
        return bytes(model.SerializeToString())

    def _add_linear(self, values: str, module: str) -> str:
        weight, bias = self._add_parameters(module)
        return self._add_node("Add", self._add_node("MatMul", values, weight), bias)

    def _add_layer_norm(self, values: str, module: str) -> str:
        return self._add_node("LayerNormalization", values, *self._add_parameters(module), epsilon=_LAYER_NORM_EPSILON)

    def _add_parameters(self, *modules: str) -> list[str]:
        """Add the modules' weights, concatenated and transposed, and their biases. Return both names."""
        names = []
        for kind in "weight", "bias":
            values = np.concatenate([self._weights.pop(f"{module}.{kind}") for module in modules])
            names.append(f"{modules[0]}.{kind}")
            self._initializers.append(numpy_helper.from_array(values.T, names[-1]))
        return names

    def _add_node(self, operator: str, *inputs: str, **attributes: Any) -> str:
        output = f"{operator}_{len(self._nodes)}"
        self._nodes.append(helper.make_node(operator, inputs, [output], **attributes))
        return output
