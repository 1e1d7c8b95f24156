"""Reads word vectors in word2vec's text and binary formats."""

import bz2
import gzip
import lzma
import os
import zlib
from collections.abc import Callable
from pathlib import Path
from typing import IO, Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from aspectgraph.errors import InputError

_OPENERS: dict[str, Callable[..., Any]] = {".gz": gzip.open, ".bz2": bz2.open, ".xz": lzma.open}
_MAX_DIMENSIONS = 10_000


class WordVectors(NamedTuple):
    """`vectors` has a row for each of `words`, which are in descending order of frequency."""

    words: list[str]
    vectors: NDArray[np.float32]


def read_word_vectors(file: str | os.PathLike[str], max_words: int) -> WordVectors:
    """Read the first `max_words` entries. The format is binary if the name has `.bin`, and either may be compressed."""
    path = Path(file).expanduser()
    read_entry = _read_binary_entry if ".bin" in path.suffixes else _read_text_entry
    try:
        with _OPENERS.get(path.suffix, open)(path, "rb") as stream:
            word_count, dimensions = _parse_header(stream.readline(100))
            words, rows = list[str](), list[NDArray[np.float32]]()
            for number in range(1, min(word_count, max_words) + 1):
                word, row = read_entry(stream, dimensions)
                if len(row) != dimensions or not np.isfinite(row).all():
                    raise ValueError(f"entry {number} of {word_count} does not have {dimensions} finite values")
                words.append(word.decode(errors="replace"))  # The original tool truncates long words at any byte.
                rows.append(row)
    except (OSError, ValueError, EOFError, zlib.error, lzma.LZMAError) as error:
        raise InputError(f"{file} is not in word2vec's text format or, as .bin, its binary one: {error}") from None
    return WordVectors(words, np.stack(rows))


def _parse_header(line: bytes) -> tuple[int, int]:
    values = [int(field) if field.isdigit() else 0 for field in line.split()]
    if len(values) != 2 or min(values) < 1 or values[1] > _MAX_DIMENSIONS:
        raise ValueError("the first line must have the word count and the number of dimensions")
    return values[0], values[1]


def _read_text_entry(stream: IO[bytes], dimensions: int) -> tuple[bytes, NDArray[np.float32]]:
    word, *values = stream.readline().rstrip().split(b" ")
    return word, np.array(values, np.float32)


def _read_binary_entry(stream: IO[bytes], dimensions: int) -> tuple[bytes, NDArray[np.float32]]:
    word = bytearray()
    while (byte := stream.read(1)) not in (b" ", b""):
        word += byte
    return bytes(word).lstrip(b"\n"), np.frombuffer(stream.read(4 * dimensions), "<f4")
