"""What this computer can train on."""

from collections.abc import Iterator
from contextlib import contextmanager
from functools import cache

import torch


@cache
def has_bfloat16() -> bool:
    """Where it has to be emulated, bfloat16 is many times slower than float32."""
    return bool(torch.cuda.is_bf16_supported() if torch.cuda.is_available() else torch.cpu._is_avx512_bf16_supported())


@contextmanager
def flush_denormals() -> Iterator[None]:
    """Round denormal floats, which slow training, to zero. The setting affects all the caller's arithmetic too."""
    torch.set_flush_denormal(True)
    try:
        yield
    finally:
        torch.set_flush_denormal(False)
