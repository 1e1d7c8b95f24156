"""Tells which language a review is in.

Detectors guess wildly on "Ok" or "Nice bass". So Latin letters are English and Cyrillic ones Russian, unless the
words are not that language's and a detector plainly prefers another.
"""

import re
from functools import cache
from typing import Any

from aspectgraph import russian

_CHARACTERS = 400
_NOT_WORDS = re.compile(r"https?://\S+|[@#]\w+")
_WORD = re.compile(r"[^\W\d_]+")
_LATIN = re.compile(r"[a-zß-ɏḀ-ỿ]")
_NOT_RUSSIAN = re.compile(r"[ђ-џґ-ӿ]")
# Common words that are not also common in another language of the same alphabet.
_TELLING = {
    "en": set(
        "the and this it that with but not very you my they have has had are were would good great love for of is was "
        "nice best bad product these its your too just be from quality like tastes yum yummy amazing".split()
    ),
    "ru": set("очень что это был была было как все отлично хорошо спасибо нет вы мы еще только пришел пришла".split()),
}
_ODDS = 5  # How much likelier another language must be.
_SURE_OF_FEW = 0.35  # The least probability where a few misspelt English words would look the same.
_LANGUAGES = (
    "ar be bg bn ca cs da de el en es et fa fi fr gu he hi hr hu hy id it ja ka kk km kn ko lt lv mk ml mr nl no pl pt "
    "ro ru si sk sl sr sv ta te th tl tr uk ur vi zh"
)


def language(text: str) -> str:
    """Return an ISO 639-1 code. A text with no words counts as English.

    >>> [language(text) for text in ("Ok", "Nice bass", "Наушники Sony WH супер", "Die Batterie ist schlecht")]
    ['en', 'en', 'ru', 'de']
    """
    text = _NOT_WORDS.sub(" ", text[:_CHARACTERS]).lower()
    words = _WORD.findall(text)
    likely = "en"
    if not text.isascii():
        cyrillic = [word for word in words if russian.CYRILLIC.search(word)]
        latin = [word for word in words if _LATIN.match(word)]
        if cyrillic and 3 * len(cyrillic) >= len(latin):  # Russians write brands and models in Latin letters.
            likely, words, text = "ru", cyrillic, " ".join(cyrillic)
        elif 2 * sum(map(len, latin)) < sum(map(len, words)) and sum(map(len, words)) > 1:
            return _detector().classify(text)[0] if _has_script(words) else likely
    foreign_letters = likely == "ru" and bool(_NOT_RUSSIAN.search(text))
    if not foreign_letters and (len(words) < 2 or _reads_as(likely, words)):
        return likely
    ranked = _detector().rank(text)
    best, probability = ranked[0]
    plain = probability > max(_ODDS * dict(ranked)[likely], _SURE_OF_FEW if text.isascii() and len(words) < 4 else 0)
    return str(best) if plain or foreign_letters else likely


def _has_script(words: list[str]) -> bool:
    """Rule out decorative letters, such as bold mathematical ones."""
    return any(word[0] < "\U00010000" for word in words)


def _reads_as(code: str, words: list[str]) -> bool:
    telling = _TELLING[code].intersection(words)
    if len(telling) > len(words) / 12 and (len(telling) > 1 or len(words) < 5):
        return True
    import simplemma

    known = russian.is_known if code == "ru" else lambda word: simplemma.is_known(word, lang=code)
    return sum(map(known, words)) >= 0.7 * len(words)


@cache
def _detector() -> Any:
    from py3langid import langid

    detector = langid.LanguageIdentifier.from_model_file(langid.MODEL_FILE, norm_probs=True)
    detector.set_languages(_LANGUAGES.split())
    return detector
