"""Finds a seller's reply in a review's text.

A reply starts on a line of its own that has one of a seller's stock phrases. Customers quote those phrases too,
so the line must also be in the seller's voice.
"""

import re
from functools import partial

_compile = partial(re.compile, flags=re.IGNORECASE)

_LABEL = (
    r"(?:(?:seller|owner|developer|management|company)(?:['’]s)? (?:response|reply)"
    r"|(?:response|reply) from [^\n:]{1,40}|ответ (?:продавца|магазина|представителя|разработчика)) *:"
)
_THANKS = r"(?:thanks?|thank you)(?: so much| very much)? for "
# Openings that address the author of a review.
_SELLER_OPENING = (
    rf"{_THANKS}(?:(?:sharing |leaving |posting )?your (?:\w+ )?(?:feedback|review|inquiry)"
    r"|(?:leaving|posting) a review)|we appreciate your (?:feedback|review)"
    r"|(?:спасибо|благодарим(?: вас)?) за (?:ваш )?отзыв"
    r"|we(?:['’]re| are) (?:so |very )?sorry to (?:hear|learn) (?:that )?(?:about |of )?your?\b"
)
# Phrases that either party may write.
_AMBIGUOUS_OPENING = rf"{_THANKS}(?:reaching out|(?:contacting|writing(?: to)?) us)"
_INVITATION = (
    r"(?:please|feel free to|invite you to|if you|not hesitate to) (?:reach out to|contact|e-?mail|send) "
    r"(?:us (?:directly|at|via|again|an e-?mail)|our (?:team|consumer|customer)|consumer services)"
    r"|reach out to us (?:directly|at)"
)
_GREETING = r"(?:hi|hello|dear|здравствуйте|добрый день)\b[^.!,\n]{0,30}[.!,] *"
_ADDRESS = r"\w@\w|https?://|www\.|\d{3}[-. ]\d{4}"

# Stored ids were hashed from text that was cut at this pattern's first match: see `cut_at_stock_phrase`.
_STOCK_LINE = _compile(
    rf"\n(?: *(?:{_GREETING})?(?:{_SELLER_OPENING}|{_AMBIGUOUS_OPENING}|{_LABEL})|[^\n]*\b(?:{_INVITATION})\b)"
)
_LABELED = _compile(rf" *(?:{_GREETING})?{_LABEL}")
_ADDRESSES_AUTHOR = _compile(rf" *(?:{_GREETING})?(?:{_SELLER_OPENING})")
_SELLER_CUES = [
    _compile(pattern)
    for pattern in (
        rf"^ *{_GREETING}",
        rf"{_THANKS}|we appreciate",
        rf"{_INVITATION}|\b(?:contact|e-?mail|reach out to) us\b",
        r"\bour (?:products?|team|website|consumers?|customers)\b",
        r"\byou (?:can|may) (?:also )?(?:visit|use|search|find|reach|contact)\b",
        _ADDRESS,
        r"\b(?:we|our team)\b[^.!?]{0,25}\b(?:sorry|apologi[sz]e|(?:glad|happy|sad|disappointed) to (?:hear|learn))",
        r"\b(?:assist|help) you\b|\bfurther assistance\b|\bwe recommend\b"
        r"|\b(?:fix this|make (?:this|it) right|look into)\b|\byour (?:experience|concerns)\b",
    )
]
_MIN_SELLER_CUES = 3
_REPORTED_SPEECH = _compile(
    r"\b(?:says|said|saying|wrote|writes|replied|replies|responded|answered|reads|(?:told|tells?) (?:me|us)"
    r"|(?:answer|reply|response|message) (?:was|is)|is all|was all)\b"
    r"|\b(?:написали?|ответили?|сказали?|пишут|говорят)\b"
)
_THIRD_PARTY = _compile(r"\b(?:they|their)\b")
_AUTHOR_VOICE = _compile(
    r"\b(?:I\b(?!['’](?:ll|d|m (?:so |very )?(?:sorry|glad))| (?:will|apologi[sz]e))|my\b(?! name)|я\b|мне\b|меня\b)"
    r"|^\W*(?:update|edit)\b"
)
_SELLER_VOICE = _compile(rf"\b(?:we|our|us|your?|please|мы|наш\w*|вы|ва[мсш]\w*)\b|{_ADDRESS}")
_ADDRESSES_READER = _compile(rf"\b(?:your?|please|our (?:team|customers?)|вы|ва[мсш]\w*)\b|{_ADDRESS}")
_SELLER_CONTENT = _compile(rf"\b(?:we|our|us|please|thanks?|мы|наш\w*|нам|пожалуйста)\b|{_ADDRESS}")
_SIGNATURE = _compile(
    r"\W*(?:(?:(?:best|kind|warm) )?(?:regards|wishes)|sincerely|best|thanks|thank you|cheers|с уважением"
    r"|(?:[\w&'’.,-]+ ){0,4}(?:team|support|care|services?|manager|management)|команда [\w ]{1,30})?\W*"
)
_NAME = re.compile(r"\W*[A-ZА-Я][\w'’]*(?: [A-ZА-Я][\w'’]*\.?){0,2},?\s*")


def remove_reply(text: str) -> str:
    """Return `text` without the lines of a seller's reply. The customer's lines after a reply are kept.

    >>> remove_reply("Icy.\\nThanks for your feedback!\\nThe Acme team\\nUpdate: the lid broke too.")
    'Icy.\\nUpdate: the lid broke too.'
    """
    if not _STOCK_LINE.search(text):
        return text
    first_line, *lines = text.split("\n")
    kept_lines, is_in_reply, is_after_label = [first_line], False, False
    for line in lines:
        is_continuation = is_in_reply and _is_reply_continuation(line, is_after_label)
        is_in_reply = is_continuation or _is_reply_start(line)
        if line.strip():
            is_after_label = is_in_reply and bool(_LABELED.fullmatch(line.rstrip()))
        if not is_in_reply:
            kept_lines.append(line)
    return "\n".join(kept_lines)


def cut_at_stock_phrase(text: str) -> str:
    """Return `text` up to its first line with a seller's phrase, whoever wrote it.

    Graphs may hold reviews that were cut in this way, and their rows must still match them.
    """
    match = _STOCK_LINE.search(text)
    return text[: match.start()] if match else text


def _is_reply_start(line: str) -> bool:
    if not _STOCK_LINE.match(f"\n{line}"):
        return False
    if _LABELED.match(line):
        return not _AUTHOR_VOICE.search(line) or bool(_ADDRESSES_READER.search(line))
    if _has_customer_voice(line) or line.lstrip().startswith(('"', "“", "«", "'")):
        return False
    if (opening := _ADDRESSES_AUTHOR.match(line)) and not _THIRD_PARTY.search(line):
        remainder = line[opening.end() :]
        return not re.search(r"\w", remainder) or bool(_SELLER_VOICE.search(remainder)) or "sorry" in line.lower()
    return sum(bool(cue.search(line)) for cue in _SELLER_CUES) >= _MIN_SELLER_CUES


def _is_reply_continuation(line: str, is_after_label: bool) -> bool:
    if _SIGNATURE.fullmatch(line) or _NAME.fullmatch(line):
        return True
    is_to_reader = _ADDRESSES_READER.search(line) and _SELLER_CONTENT.search(line)
    return not _has_customer_voice(line) and (is_after_label or bool(is_to_reader))


def _has_customer_voice(line: str) -> bool:
    return bool(_REPORTED_SPEECH.search(line) or _AUTHOR_VOICE.search(line))
