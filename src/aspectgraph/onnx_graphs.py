"""Rewrites dynamically quantised ONNX networks: into floats, or so that a batch's texts cannot affect each other."""

import os
from collections.abc import Callable, Iterable, Iterator
from typing import Any

import numpy as np
import onnx
from numpy.typing import NDArray
from onnx import NodeProto, helper, numpy_helper

_QUANTISED = "_quantized"
_MICROSOFT = "com.microsoft"
_CONSTANTS: dict[str, Any] = {"one": np.float32(1), "largest": np.float32(127), "middle": np.uint8(128)}


def float_weights(model: onnx.ModelProto) -> dict[str, NDArray[Any]]:
    """Return the network's constants, and the quantised ones again in floats, under the names that they had before."""
    values = {tensor.name: numpy_helper.to_array(tensor) for tensor in model.graph.initializer}
    for name in [name.removesuffix(_QUANTISED) for name in values if name.endswith(_QUANTISED)]:
        whole = values[name + _QUANTISED].astype(np.float32)
        values[name] = (whole - values[f"{name}_zero_point"]) * values[f"{name}_scale"]
    return values


def as_floats(path: str | os.PathLike[str]) -> onnx.ModelProto:
    """Replace each int8 product and attention with its float original, for a GPU or for further training."""
    model = onnx.load(path)
    makers = {name: node for node in model.graph.node for name in node.output}
    for node in model.graph.node:
        if node.op_type == "QAttention":
            inputs = makers[node.input[0]].input[0], node.input[1].removesuffix(_QUANTISED), node.input[2]
            node.op_type, node.input[:] = "Attention", inputs
    return _rewritten(model, lambda x, weight, y: [helper.make_node("MatMul", [x, weight], [y])], float_weights(model))


def by_token(path: str | os.PathLike[str]) -> onnx.ModelProto:
    """Scale each token's activations on their own, where dynamic int8 gives a whole batch one scale.

    That costs a fifth, and lets texts of one length share a call, which is faster on short ones all the same.
    """
    model, scaled = onnx.load(path), set()

    def product(x: str, weight: str, y: str) -> Iterator[NodeProto]:
        if x not in scaled:
            scaled.add(x)
            yield helper.make_node("Abs", [x], [f"{x}.size"])
            yield helper.make_node("ReduceMax", [f"{x}.size"], [f"{x}.peak"], axes=[-1])
            yield helper.make_node("Div", ["largest", f"{x}.peak"], [f"{x}.up"])
            yield helper.make_node("Div", [f"{x}.peak", "largest"], [f"{x}.down"])
            yield helper.make_node("Mul", [x, f"{x}.up"], [f"{x}.wide"])
            yield helper.make_node("QuantizeLinear", [f"{x}.wide", "one", "middle"], [f"{x}.bytes"])
        inputs = [f"{x}.bytes", weight + _QUANTISED, "one", f"{weight}_scale", "middle", f"{weight}_zero_point"]
        yield helper.make_node("MatMulIntegerToFloat", inputs, [f"{y}.wide product"], domain=_MICROSOFT)
        yield helper.make_node("Mul", [f"{y}.wide product", f"{x}.down"], [y])

    model.opset_import.append(helper.make_opsetid(_MICROSOFT, 1))
    return _rewritten(model, product, _CONSTANTS)


def _rewritten(
    model: onnx.ModelProto, product: Callable[[str, str, str], Iterable[NodeProto]], constants: dict[str, Any]
) -> onnx.ModelProto:
    """Put `product(input, weight, output)` for each int8 product with its cast and scaling, and drop what is unused."""
    graph, nodes = model.graph, list[NodeProto]()
    makers = {name: node for node in graph.node for name in node.output}
    users = {name: node for node in graph.node for name in node.input}
    for node in graph.node:
        if node.op_type == "MatMulInteger":
            output = users[users[node.output[0]].output[0]].output.pop()
            nodes += product(makers[node.input[0]].input[0], node.input[1].removesuffix(_QUANTISED), output)
        else:
            nodes.append(node)
    needed, kept = {output.name for output in graph.output}, []
    for node in reversed(nodes):
        if needed.intersection(node.output):
            kept.append(node)
            needed.update(node.input)
    tensors = {tensor.name: tensor for tensor in graph.initializer if tensor.name in needed}
    tensors |= {name: numpy_helper.from_array(np.asarray(constants[name]), name) for name in needed & constants.keys()}
    rewritten = helper.make_graph(kept[::-1], graph.name, graph.input, graph.output, list(tensors.values()))
    return helper.make_model(rewritten, opset_imports=model.opset_import, ir_version=model.ir_version)
