"""Cuts a text's tokens into the overlapping windows that the encoder reads."""

from dataclasses import dataclass
from math import ceil

SIZE = 128
OVERLAP = 48


@dataclass(frozen=True, slots=True)
class Window:
    """Tokens `start` to `end`. It answers for the opinions that begin at a token in `owned`."""

    start: int
    end: int
    owned: range


def windows(tokens: int) -> list[Window]:
    """Cover a text with the fewest equal windows; every token is owned by exactly one.

    >>> [(w.start, w.end, w.owned) for w in windows(200)]
    [(0, 124, range(0, 100)), (76, 200, range(100, 200))]
    """
    if not tokens:
        return []
    count = max(1, ceil((tokens - OVERLAP) / (SIZE - OVERLAP)))
    starts = [index * (tokens - OVERLAP) // count for index in range(count + 1)]
    borders = [0, *(start + OVERLAP // 2 for start in starts[1:-1]), tokens]
    return [Window(starts[i], starts[i + 1] + OVERLAP, range(borders[i], borders[i + 1])) for i in range(count)]
