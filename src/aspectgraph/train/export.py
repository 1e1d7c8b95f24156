"""Saves a trained network as one int8 ONNX file."""

import logging
import tempfile
import warnings
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import numpy as np
import onnx
import torch
from numpy.typing import NDArray
from onnx import helper, numpy_helper
from torch import Tensor, nn

from aspectgraph.onnx_session import cpu_session  # It also switches ONNX Runtime's telemetry off.

WEIGHT_STEPS = 64  # From 0 to a row's largest weight. With eight bits, sums overflow on processors without VNNI.
_COVERED_SHARE = 0.9


@contextmanager
def _quiet() -> Iterator[None]:
    """The exporter and the quantiser give advice that is not for our users."""
    before, handlers = logging.root.manager.disable, logging.root.handlers[:]
    logging.disable(logging.WARNING)
    try:
        with warnings.catch_warnings(action="ignore"):
            yield
    finally:
        logging.disable(before)
        logging.root.handlers[:] = handlers  # The quantiser adds one, which would repeat each of our messages.


def save_int8(
    network: nn.Module,
    inputs: dict[str, Tensor],
    outputs: list[str],
    longest: int,
    path: Path,
    samples: Sequence[dict[str, Any]] = (),
) -> None:
    """Export for one text a call, of up to `longest` tokens. Any `heads` stay in floats.

    With `samples` of the inputs to fix the activations' scales on, a call may hold many texts of one length.
    """
    from onnxruntime.quantization import QuantType, quantize_dynamic

    shape = {1: torch.export.Dim("tokens", max=longest)} | ({0: torch.export.Dim("texts")} if samples else {})
    with _quiet():
        program = torch.onnx.export(
            network.eval(),
            tuple(inputs.values()),
            input_names=list(inputs),
            output_names=outputs,
            dynamic_shapes=[shape] * len(inputs),
            verbose=False,
        )
    assert program is not None
    model = program.model_proto
    heads = [node.name for node in model.graph.node if any("/heads:" in p.value for p in node.metadata_props)]
    del model.graph.value_info[:]  # The quantiser infers shapes anew, and trips over the exporter's.
    for node in model.graph.node:
        del node.metadata_props[:]  # Stack traces, with the paths of the machine that trained it.
    with tempfile.TemporaryDirectory() as folder, _quiet():
        floats = Path(folder, "floats.onnx")
        onnx.save(model, floats, save_as_external_data=True)
        quantize_dynamic(
            floats,
            path,
            op_types_to_quantize=["Gather", "MatMul"],
            weight_type=QuantType.QInt8,
            per_channel=True,
            reduce_range=True,  # To `WEIGHT_STEPS`.
            nodes_to_exclude=heads,
            extra_options={"DefaultTensorType": onnx.TensorProto.FLOAT},
        )
    if samples:
        onnx.save(_with_fixed_scales(path, samples), path)


def _with_fixed_scales(path: Path, samples: Sequence[dict[str, Any]]) -> onnx.ModelProto:
    """Scale activations by the range that they have in nearly all `samples`, whatever else is in the call."""
    model = onnx.load(path)
    graph, quantisers = model.graph, [node for node in model.graph.node if node.op_type == "DynamicQuantizeLinear"]
    names = [name for node in quantisers for name in node.output[1:]]
    graph.output.extend(map(helper.make_empty_tensor_value_info, names))
    session = cpu_session(model.SerializeToString())
    del graph.output[len(graph.output) - len(names) :]
    seen = np.array([session.run(names, sample) for sample in samples], np.float32)
    scales, zeros = seen[:, ::2], seen[:, 1::2]
    below, above = (np.quantile(steps * scales, _COVERED_SHARE, axis=0) for steps in (zeros, 255 - zeros))
    for node, low, scale in zip(quantisers, below, (below + above) / 255, strict=True):
        values: list[NDArray[Any]] = [np.array(scale, np.float32), np.array(round(low / scale), np.uint8)]
        graph.initializer.extend(map(numpy_helper.from_array, values, node.output[1:], strict=True))
        node.op_type = "QuantizeLinear"
        node.input.extend(node.output[1:])
        del node.output[1:]
    return model
