"""Degree words: "very", "a bit". Our opinions include them; some labelled sets leave them out."""

import re

_SPACE = r"[^\S\r\n]+"
_DEGREE = (
    r"(?:very|so|really|too|(?:way|far|much) too|quite|pretty|rather|fairly|somewhat|slightly|super"
    r"|extremely|highly|incredibly|absolutely|totally|a (?:little )?bit|a little|a tad"
    r"|о+чень|слишком|весьма|довольно|немного|немножко|слегка|чуть|крайне|совсем|абсолютно|невероятно|сильно)"
).replace(" ", _SPACE)
_LEADING = re.compile(rf"(?:{_DEGREE}\s+)+(?=\w)", re.IGNORECASE)
# The Russian "не" always belongs to the word after it, and no labelled set teaches that.
_PRECEDING = re.compile(rf"\b(?:(?:{_DEGREE}|не){_SPACE})+\Z", re.IGNORECASE)
_LOOK_BACK = 40


def include_degree(text: str, start: int) -> int:
    """Move the start of an opinion back over the degree words that precede it.

    >>> include_degree("It was a bit too dry", 17)
    7
    """
    match = _PRECEDING.search(text, max(0, start - _LOOK_BACK), start)
    return match.start() if match else start


def degree_length(opinion: str) -> int:
    """Count the characters that the leading degree words of an opinion take up.

    >>> degree_length("very good"), degree_length("not very good")
    (5, 0)
    """
    match = _LEADING.match(opinion)
    return match.end() if match else 0
