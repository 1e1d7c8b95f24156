"""Opens ONNX networks: on a GPU if there is one, else for one thread a call, and with no telemetry."""

import os
import sys
from collections import defaultdict
from collections.abc import Callable, Iterable, Sized
from contextlib import redirect_stdout
from functools import cache
from typing import Any

from aspectgraph.spool import batches

# ONNX Runtime reports usage to its makers unless this is set before it is imported.
os.environ.setdefault("ORT_DISABLE_TELEMETRY", "1")

_CPU, _CUDA = "CPUExecutionProvider", "CUDAExecutionProvider"
# The first's kernel makes a network a quarter slower. The second hides fixed scales from the fusion of int8 products.
_SLOWER = ["SkipLayerNormFusion", "ConstantFolding"]
_TOKENS_A_CALL = 320  # Enough to share the cost of reading the weights, and few enough to stay in the cache.


def open_session(network: str | os.PathLike[str], batched: bool = False) -> Any:
    """Return a session that several threads may share. If `batched`, a text's result is the same in any batch."""

    def serialize_as_floats() -> bytes:  # The CUDA provider would run each int8 layer on the CPU.
        from aspectgraph.onnx_graphs import as_floats

        return bytes(as_floats(network).SerializeToString())

    if session := _open_cuda_session(serialize_as_floats):
        return session
    if batched:
        from aspectgraph.onnx_graphs import by_token

        return cpu_session(by_token(network).SerializeToString())
    return cpu_session(network)


def open_float_session(network: bytes) -> Any:
    """Return a thread-safe session for a serialized float32 network."""
    return _open_cuda_session(lambda: network) or cpu_session(network)


def cpu_session(network: str | os.PathLike[str] | bytes) -> Any:
    """Open a network as it is."""
    return _session(network, _CPU, disabled_optimizers=_SLOWER)


def _open_cuda_session(serialize_network: Callable[[], bytes]) -> Any:
    """Return None if the CUDA provider is not installed, or finds no device."""
    if not _load_cuda_libraries():
        return None
    session = _session(serialize_network(), _CUDA)
    return session if _CUDA in session.get_providers() else None


@cache
def _load_cuda_libraries() -> bool:
    """Load CUDA and cuDNN, also from NVIDIA's pip packages. Return whether the CUDA provider is installed."""
    import onnxruntime

    with redirect_stdout(sys.stderr):  # It prints its failures, and stdout may carry results.
        onnxruntime.preload_dlls()
    return _CUDA in onnxruntime.get_available_providers()


def _session(network: str | os.PathLike[str] | bytes, provider: str, **settings: object) -> Any:
    import onnxruntime

    onnxruntime.disable_telemetry_events()
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = 1
    return onnxruntime.InferenceSession(network, options, [provider], **settings)


def calls(texts: Iterable[Sized]) -> list[list[int]]:
    """Group tokenised texts' places by length, so that a call needs no padding.

    >>> calls(["ab", "c", "de"])
    [[0, 2], [1]]
    """
    places = defaultdict(list)
    for place, tokens in enumerate(texts):
        places[len(tokens)].append(place)
    return [part for length, own in places.items() for part in batches(own, max(1, _TOKENS_A_CALL // length))]
