"""Leaves the customer's own words: no markup, no site notice, no seller's reply. Spacing stays."""

import html
import re
from collections.abc import Callable

from aspectgraph.ingest.replies import remove_reply

_SURROGATE = re.compile("[\ud800-\udfff]")
_BREAK = re.compile(r"(?:<|&lt;)/?br\s*/?(?:>|&gt;)|</(?:p|div|li)>", re.IGNORECASE)
# Only formatting tags with well-formed attributes: "<3" and "a <b and c> d" are the customer's text.
_TAG = re.compile(
    r"""</?(?:p|div|span|a|b|i|u|em|strong|font|ul|ol|li|img)(?:\s+[\w-]+=(?:"[^"<]*"|'[^'<]*'|[^\s<>"']+))*\s*/?>""",
    re.IGNORECASE,
)
_ENTITY = re.compile(r"&#?\w+;")
_NOTICE = re.compile(
    r"[\[(]?This review was collected as part of a promotion\.?[\])]?"
    r"|The media could not be loaded\.|Your browser does not support HTML5 video\."
    r"|\A\W{0,3}(?:Trip Verified|Not Verified|Verified Review) *\| *"
    r"|\A[1-5]\.0 out of 5 stars *\n\s*|\n *Read more\s*\Z",
    re.IGNORECASE,
)
_PLACEHOLDER = re.compile(
    r"\W*(?:no (?:positive|negative)|none|nothing|no|n/?a|нет|нету|не (?:обнаружен|выявлен|наш)\w*)?\W*", re.IGNORECASE
)


def whole_characters(text: str) -> str:
    """Replace the half of an emoji that a cut-off export leaves. Offsets do not move."""
    return _SURROGATE.sub("\N{REPLACEMENT CHARACTER}", text)


def unescape(text: str) -> str:
    """Decode HTML entities. One without its semicolon, as in "R&copy", is the writer's text."""
    return whole_characters(_ENTITY.sub(lambda entity: html.unescape(entity[0]), text)) if "&" in text else text


def is_placeholder(text: str) -> bool:
    """Tell whether a box for pros or cons was left empty, in effect."""
    return len(text) < 40 and bool(_PLACEHOLDER.fullmatch(text))


def clean(text: str, strip_reply: Callable[[str], str] = remove_reply) -> tuple[str, bool]:
    """Return the customer's words, and whether a notice or a reply was removed.

    >>> clean("Fish &amp; chips<br>were <b>great</b> <3")
    ('Fish & chips\\nwere great <3', False)
    >>> clean("Too icy.\\nThanks for your feedback! We love our fans.")
    ('Too icy.', True)
    """
    text = unescape(_TAG.sub("", _BREAK.sub("\n", text)))
    own = strip_reply(_NOTICE.sub("", text))
    return (text, False) if own == text else (own.rstrip(), True)
