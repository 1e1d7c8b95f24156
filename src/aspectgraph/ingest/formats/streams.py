"""Opens a file or standard input as bytes, and bytes as text."""

import codecs
import gzip
import io
import os
import shutil
import sys
import tempfile
import zlib
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import IO, AnyStr, cast

import chardet

from aspectgraph.errors import InputError
from aspectgraph.ingest import limits

STDIN = "-"

_ENCODINGS = ["utf-16", "cp1252", "cp1251"]
_EVIDENCE_BYTES = 100_000


@contextmanager
def opening(name: str) -> Iterator[None]:
    """Say why a source cannot be read."""
    try:
        yield
    except FileNotFoundError:
        raise InputError(f"{name} does not exist.") from None
    except (OSError, EOFError, zlib.error) as error:
        raise InputError(f"{name} cannot be read: {getattr(error, 'strerror', None) or error}.") from None


@contextmanager
def open_bytes(source: str | os.PathLike[str]) -> Iterator[IO[bytes]]:
    """Open a source so that it can be read more than once, unpacking gzip."""
    with ExitStack() as stack:
        stream: IO[bytes] = (
            sys.stdin.buffer if source == STDIN else stack.enter_context(Path(source).expanduser().open("rb"))
        )
        if source == STDIN or not stream.seekable():
            copy = stack.enter_context(tempfile.TemporaryFile())
            shutil.copyfileobj(stream, copy)
            stream = copy
        yield cast(IO[bytes], gzip.GzipFile(fileobj=stream, mode="rb")) if peek(stream, 2) == b"\x1f\x8b" else stream


def peek[AnyStr: (bytes, str)](stream: IO[AnyStr], size: int) -> AnyStr:
    """Return the start of a stream, and rewind it."""
    stream.seek(0)
    start = stream.read(size)
    stream.seek(0)
    return start


def decode(stream: IO[bytes]) -> IO[str]:
    """Read bytes as text. A byte that does not belong becomes U+FFFD, and its row is named."""
    evidence = b""  # Only words beyond ASCII tell encodings apart.
    while len(evidence) < _EVIDENCE_BYTES and (chunk := stream.read(1 << 18)):
        evidence += b"" if chunk.isascii() else b" ".join(word for word in chunk.split() if not word.isascii())
    stream.seek(0)
    # No detector forgives a stray byte in UTF-8, and hardly any other text is a quarter valid UTF-8.
    beyond_ascii = [character for character in evidence.decode(errors="replace") if not character.isascii()]
    is_utf8 = 4 * beyond_ascii.count("\N{REPLACEMENT CHARACTER}") <= 3 * len(beyond_ascii)
    encoding = (
        None
        if is_utf8 and not evidence.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE))
        else chardet.detect(evidence, include_encodings=_ENCODINGS)["encoding"]
    )
    return io.TextIOWrapper(stream, encoding or "utf-8-sig", errors="replace", newline="")


def lines(name: str, text: IO[str]) -> Iterator[tuple[int, str]]:
    """Number a text's lines. A byte-order mark starts one where files were joined."""
    for number, line in enumerate(iter(lambda: text.readline(limits.LINE_CHARACTERS), ""), 1):
        if len(line) == limits.LINE_CHARACTERS:
            raise limits.too_long(f"{name}, line {number}")
        yield number, line.removeprefix("\N{ZERO WIDTH NO-BREAK SPACE}")
