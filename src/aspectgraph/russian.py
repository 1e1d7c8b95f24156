"""Russian word forms, from the OpenCorpora dictionary."""

import re
from functools import cache, lru_cache
from typing import Any

CYRILLIC = re.compile(r"[а-яё]", re.IGNORECASE)

_WORD = re.compile(r"[а-яё]+", re.IGNORECASE)
_FUNCTION_WORDS = {"PREP", "CONJ", "PRCL", "NPRO", "INTJ", "NUMR"}
_FILLER = set(
    "быть очень просто уже еще вообще совсем так там тут здесь где когда почему потом тоже также только можно нет "
    "мочь сказать стать итог целое принцип общий довольно немного сразу теперь поэтому сильно абсолютно".split()
)
_PLURALS = {"деньга": "деньги", "трус": "трусы", "носка": "носки", "носок": "носки", "легинс": "легинсы"}
_MODIFIERS = ("ADJF", "PRTF")


@cache
def _dictionary() -> Any:
    import pymorphy3

    return pymorphy3.MorphAnalyzer()


@lru_cache(65_536)
def reading(word: str, *kinds: str) -> Any:
    """Read a word as one of some parts of speech, in the nominative if it can be, or else in its likeliest way."""
    readings = _dictionary().parse(word)
    fitting = [r for r in readings if r.tag.POS in kinds and r.score >= readings[0].score / 5]
    common = [r for r in fitting if not r.tag.grammemes & {"Name", "Surn"}]  # "Майка" is a vest, not Mike's.
    best = min(common or fitting, key=lambda r: r.normal_form != word, default=readings[0])
    return next((r for r in readings if r.normal_form == best.normal_form and r.tag.case == "nomn"), best)


@lru_cache(65_536)
def lemma(word: str) -> str:
    """Return a word's dictionary form. Most people write е for ё, so we always do.

    >>> lemma("тканями"), lemma("пришёл")
    ('ткань', 'прийти')
    """
    form = str(reading(word, "NOUN").normal_form).replace("ё", "е") if CYRILLIC.match(word) else word
    return _PLURALS.get(form, form)


@lru_cache(65_536)
def is_known(word: str) -> bool:
    """Tell whether the dictionary has a word."""
    return bool(_dictionary().word_is_known(word))


@lru_cache(65_536)
def is_stop_word(word: str) -> bool:
    """Tell whether a Russian word says nothing of a text's subject."""
    if not CYRILLIC.match(word):
        return False
    tag = reading(word).tag
    return tag.POS in _FUNCTION_WORDS or "Apro" in tag or lemma(word) in _FILLER


def content(text: str) -> str:
    """Drop a text's Russian stop words, and put its other Russian words in their dictionary form.

    >>> content("Мне очень понравились ткани от Zara").split()
    ['понравиться', 'ткань', 'Zara']
    """
    return _WORD.sub(lambda word: "" if is_stop_word(word[0].lower()) else lemma(word[0].lower()), text)


def head(phrase: str) -> tuple[int, Any] | None:
    """Find the noun that a phrase is about: the first, if only adjectives come before it."""
    words = phrase.split()
    for place, word in enumerate(words):
        before_noun = place + 1 < len(words) and reading(words[place + 1], "NOUN").tag.POS in ("NOUN", *_MODIFIERS)
        if before_noun and reading(word, *_MODIFIERS).tag.POS in _MODIFIERS:
            continue
        return (place, noun) if (noun := reading(word, "NOUN")).tag.POS == "NOUN" else None
    return None


def decline(phrase: str, case: str = "nomn", singular: bool = False) -> str:
    """Put a phrase's head noun, and the adjectives before it, into a case. What follows the head stays.

    >>> decline("качеством ткани"), decline("грибными супами", singular=True), decline("мягкая ткань", "ablt")
    ('качество ткани', 'грибной суп', 'мягкой тканью')
    """
    if not (found := head(phrase)):
        return phrase
    words, (place, noun) = phrase.split(), found
    noun = (singular and "Pltm" not in noun.tag and noun.inflect({case, "sing"})) or noun.inflect({case}) or noun
    return " ".join(
        [*(agree(word, noun, case) for word in words[:place]), _PLURALS.get(noun.word, noun.word), *words[place + 1 :]]
    ).replace("ё", "е")


def agree(word: str, noun: Any, case: str = "nomn") -> str:
    """Give an adjective or a verb the number and gender of a noun's reading."""
    own = reading(word, *_MODIFIERS, "ADJS", "VERB")
    declines = own.tag.POS in _MODIFIERS
    gender = noun.tag.number == "sing" and (declines or own.tag.tense != "pres") and noun.tag.gender
    form = own.inflect(set(filter(None, [noun.tag.number, gender, declines and case])))
    return str(form.word) if form else word
