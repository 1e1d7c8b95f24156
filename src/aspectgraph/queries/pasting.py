"""Writes a query's parameters into its text, so that it can be pasted into Neo4j Browser."""

import json
import re
from collections.abc import Mapping
from typing import Any


def for_pasting(query: str, parameters: Mapping[str, Any]) -> str:
    """Replace each `$name` outside comments with its value. Users' text stays inside its quotes.

    >>> print(for_pasting("RETURN $a IN $b // $a", {"a": 'x" OR $b', "b": [1, None]}))
    RETURN "x\\" OR $b" IN [1, null] // $a
    """

    def literal(match: re.Match[str]) -> str:
        return json.dumps(parameters[match[1]], ensure_ascii=False) if match[1] else match[0]

    return re.sub(r"//.*|\$(\w+)", literal, query).strip()
