"""Rejects a user's Cypher that could read anything but the graph. The stores themselves reject writes.

A read-only transaction may still load files and URLs, call a server's plug-ins, and use other databases.
"""

import re
from collections.abc import Iterator

from aspectgraph.errors import QueryError

_UNICODE_ESCAPE = re.compile(r"\\\\|\\u+([0-9a-fA-F]{4})")  # Neo4j decodes these before it tokenizes.
_TOKEN = re.compile(
    r"""(?P<comment>//[^\r\n]*|/\*.*?\*/)|'(?:[^'\\]|\\.)*'|"(?:[^"\\]|\\.)*"|(?:`[^`]*`)+|\w+|[!-~]""",
    re.DOTALL,
)
_NAME = re.compile(r"[^\W\d]|`")
# Before one of these, USE, SHOW or TERMINATE is a variable, a label or a property, and starts no clause.
_AFTER_EXPRESSION = set(
    "and as asc call contains desc else end ends in is limit match optional or order return skip starts then union "
    "unwind when where with xor".split()
)
_SCHEMA_OBJECTS = {"index", "indexes", "constraint", "constraints"}
# Functions and procedures that compute from their arguments or read the graph.
_ALLOWED_CALLS = re.compile(
    r"(?:date|time|datetime|localtime|localdatetime|duration|point|vector|string|algo)\..+"
    r"|(?:apoc\.)?(?:agg|coll|convert|date|map|math|meta|node|number|path|rel|temporal|text)\.\w+"
    r"|db\.(?:labels|relationshiptypes|propertykeys|schema\.\w+|index\.\w+\.query\w+)"
)


def validate_query(query: str) -> None:
    """Raise QueryError if `query` has a clause or a call that reaches beyond the graph.

    >>> validate_query("MATCH (r:Review) WHERE r.text CONTAINS 'LOAD CSV' RETURN date.truncate('month', r.date)")
    """
    if construct := next(_find_external_access(_tokenize(query)), None):
        raise QueryError(f"A query may read only the graph, so {construct} is not allowed.")


def _tokenize(query: str) -> list[str]:
    decoded = _UNICODE_ESCAPE.sub(lambda escape: chr(int(escape[1], 16)) if escape[1] else escape[0], query)
    return [token[0].casefold() for token in _TOKEN.finditer(decoded) if not token["comment"]]


def _find_external_access(tokens: list[str]) -> Iterator[str]:
    for index, (previous, token, following) in enumerate(zip(["", *tokens], tokens, [*tokens[1:], ""], strict=False)):
        if token.endswith("load") and following == "csv":
            yield "LOAD CSV"
        if not _NAME.match(token) or previous == ".":
            continue
        is_clause = following not in _AFTER_EXPRESSION and bool(_NAME.match(following))
        if is_clause and (token in ("use", "terminate") or (token == "show" and following not in _SCHEMA_OBJECTS)):
            yield token.upper()
        end = index + 1
        while tokens[end : end + 1] == ["."]:
            end += 2
        name = "".join(tokens[index:end]).replace("`", "")
        is_call = previous == "call" or tokens[end : end + 1] == ["("]
        if is_call and "." in name and not _ALLOWED_CALLS.fullmatch(name):
            yield f"the call of {name}"
