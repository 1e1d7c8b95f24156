"""The normal form under which mentions of one aspect meet."""

import re
from functools import cache, lru_cache
from itertools import pairwise

import simplemma
from rapidfuzz import process
from rapidfuzz.distance import OSA

from aspectgraph import russian
from aspectgraph.records import Mention, fold
from aspectgraph.topics.taxonomy import OVERALL, common_themes

_SHORTEST_RESPELT = 5
# Names whose first word only looks like a determiner.
_FIXED_PREFIXES = (
    r"a (?:la |à la |& \w|and \w\b|series\b(?! of)|grade\b|pillar|levels?$)|and gates?$"
    r"|all (?:in one|in 1|you can eat|wheel|terrain|season|weather|purpose|inclusive|day)\b"
)
_DETERMINERS = re.compile(
    rf"^(?:(?!{_FIXED_PREFIXES})(?:the|a|an|this|that|these|those|my|our|your|its|their|his|her|all|some|of|and"
    r"|эт(?:от|а|о|и|ой|ого|ом|у|им)|сам|сама|само|мой|моя|ваш|данн(?:ый|ая|ое|ого|ой)) )+"
)
# Where a span ran on: "battery is", "phone works".
_DANGLING_WORDS = frozenset("of and or with for to the a is was between & works worked runs".split())
_EDGE_MARKS = re.compile(r"^(?:(?!\.net\b)[^\w$#])+|(?:(?<!\b[a-g])#|[^\w+%#])+$")  # ".NET" and "C#" keep theirs.
# Nouns after which "a" is a letter even in lowercase.
_LETTERED_NOUNS = frozenset("vitamin vit hepatitis usb type series plan class grade zone terminal tab galaxy".split())
# In uppercase these are names; in lowercase they are function words or plurals.
_AMBIGUOUS_ACRONYMS = frozenset({"IT", "OR", "UPS", "ABS", "AIDS"})
_GENERAL_CATEGORIES = frozenset({"", "general", "overall", "product", "item"})
_SPACED_MARK = re.compile(r" ?([-'/]) ?")
# Words that stand for the thing under review, or for its merely working, and so name no aspect of it.
_GENERIC = {"product", "item", "stuff", "thing", "one", "it", "this", "these", "purchase", "buy", "work"}
_GENERIC |= {"run", "of", "and", "a", "new", "little", "new one", "new product"}
_GENERIC |= {"товар", "вещь", "вещица", "покупка", "продукт", "изделие", "все", "это"}
# Words that the dictionary would miss, or turn into another word.
_OWN_FORMS = {
    "led": "led",
    **{acronym: acronym for acronym in ("ios", "bios", "aws", "sos", "ems", "mms")},
    "flavour": "flavor",
    "colour": "color",
    "odour": "odor",
    "lenses": "lens",
    "leaves": "leaf",
    "glasses": "glasses",
    "graphics": "graphics",
    "tasting": "taste",
    "icecream": "ice cream",
    "ice-cream": "ice cream",
}


@lru_cache(65_536)
def aspect_name(aspect: str | None) -> str:
    """Return the name of the Aspect node for the words of a mention.

    >>> aspect_name("the Batteries"), aspect_name("tasted"), aspect_name(None), aspect_name("this item")
    ('battery', 'taste', '(overall)', '(overall)')
    >>> aspect_name("batery life"), aspect_name("Flavours"), aspect_name("batter")
    ('battery life', 'flavor', 'batter')
    >>> aspect_name("vitamin A"), aspect_name("the UPS"), aspect_name("C#"), aspect_name("battery is a")
    ('vitamin a', 'ups', 'c#', 'battery')
    """
    names = _find_name_tokens(aspect or "")
    name = _normalize_term(aspect or "", names)
    return OVERALL if not name or name in _GENERIC - names else name


def subject_name(mention: Mention) -> str:
    """Return the name of a mention's Aspect node: that of its aspect term or, without one, of its category.

    >>> subject_name(Mention(None, None, None, None, "negative", "Cost of living"))
    'cost of living'
    """
    if not mention.aspect:
        return normalize_category(mention.category or "")
    is_pronoun = mention.aspect == "IT" and (mention.opinion or "").isupper()  # "LOVE IT"
    return OVERALL if is_pronoun else aspect_name(mention.aspect)


@lru_cache(4096)
def normalize_category(category: str) -> str:
    """Return the Aspect name for a category. The attribute of `ENTITY#ATTRIBUTE` is dropped if it adds nothing.

    >>> [normalize_category(c) for c in ("FOOD#QUALITY", "SERVICE#GENERAL", "PRICE#PRICES", "PRODUCT#GENERAL")]
    ['food quality', 'service', 'price', '(overall)']
    """
    levels = category.split("#")
    if len(levels) > 1 and all(map(str.strip, levels)):
        levels = [level.replace("_", " ") for level in levels]
        distinct = {normal_form(level): level for level in levels}
        category = " ".join(level for name, level in distinct.items() if name not in _GENERAL_CATEGORIES)
    name = _normalize_term(category, _find_name_tokens(category))
    return OVERALL if name in _GENERAL_CATEGORIES else name


def _normalize_term(term: str, names: frozenset[str]) -> str:
    return normal_form(" ".join(respell(word, _common_words()) for word in normal_form(term, names).split()), names)


def _find_name_tokens(term: str) -> frozenset[str]:
    """Return, in lowercase, the tokens of `term` that are a letter ("vitamin A") or an ambiguous acronym ("UPS")."""
    tokens = re.findall(r"\w+", term)
    is_all_uppercase = term.isupper() and len(tokens) > 1
    names = set() if is_all_uppercase else {token.lower() for token in _AMBIGUOUS_ACRONYMS.intersection(tokens)}
    for previous, token in pairwise(tokens):
        is_uppercase_letter = token == "A" and previous.lower() not in _DANGLING_WORDS - {"and", "or"}
        if is_uppercase_letter or (token == "a" and previous.lower() in _LETTERED_NOUNS):
            names.add("a")
    return frozenset(names)


@lru_cache(65_536)
def normal_form(words: str, names: frozenset[str] = frozenset()) -> str:
    """Drop case, determiners and surrounding punctuation, and put the last word in its dictionary form.

    A last word that is in `names` is neither dropped nor lemmatized.
    """
    name = _DETERMINERS.sub("", _EDGE_MARKS.sub("", _SPACED_MARK.sub(r"\1", fold(words))))
    tokens = name.split(" ")
    while len(tokens) > 1 and tokens[-1] in _DANGLING_WORDS and tokens[-1] not in names:
        tokens.pop()
    name = " ".join(tokens)
    if russian.CYRILLIC.match(name):
        return russian.decline(name, singular=True) if russian.head(name) or " " in name else russian.lemma(name)
    rest, space, last = name.rpartition(" ")
    return name if last in names else rest + space + dictionary_form(last, verb=not rest)


@lru_cache(65_536)
def dictionary_form(word: str, verb: bool = False) -> str:
    """Make a plural singular and, with `verb`, a past tense present."""
    if russian.CYRILLIC.match(word):
        return russian.lemma(word)
    inflected = word.endswith("s") or (verb and word.endswith("ed"))
    if word not in _OWN_FORMS and inflected and word.isalpha() and len(word) > 2:
        word = simplemma.lemmatize(word, lang="en").lower()
    return _OWN_FORMS.get(word, word)


def respell(word: str, vocabulary: tuple[str, ...]) -> str:
    """Correct a word that no dictionary has to a known one that is one slip away and starts alike."""
    if len(word) < _SHORTEST_RESPELT or not word.isalpha() or word in vocabulary:
        return word
    near = process.extract(word, vocabulary, scorer=OSA.distance, score_cutoff=1)
    alike = [known for known, *_ in near if known[0] == word[0] and len(known) >= _SHORTEST_RESPELT]
    return alike[0] if len(alike) == 1 and not _is_known(word) else word


def _is_known(word: str) -> bool:
    return russian.is_known(word) if russian.CYRILLIC.match(word) else simplemma.is_known(word, lang="en")


@cache
def _common_words() -> tuple[str, ...]:
    return tuple({normal_form(word) for theme in common_themes() for word in theme.keywords if " " not in word})
