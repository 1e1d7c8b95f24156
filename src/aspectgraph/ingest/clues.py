"""What a column's first values say about its meaning. An empty value says nothing."""

import re
from collections.abc import Callable, Sequence
from itertools import groupby

from aspectgraph.ingest.dates import looks_like_date
from aspectgraph.ingest.ratings import parse_rating

Column = Sequence[str]

_NO_WORDS = re.compile(r"[\d\s.,:/%+-]*|true|false|https?://\S+|[\[{].*", re.IGNORECASE)
_PERSON = re.compile(r"anonym|\b(?:user|customer|reviewer|guest)(?![a-z])|@|аноним|покупатель|пользователь", re.I)
_THING = re.compile(
    r"\b(?:h[oô]s?tel|motel|inn|resort|suites|lodge|plaza|palace|apartments?|guest ?house|restaurant|caf[eé]|grill"
    r"|bistro|pizzeria|diner|отель|гостиница|хостел|ресторан|кафе)\b",
    re.IGNORECASE,
)
_PROSE_WORDS = 4


def are_words(column: Column) -> bool:
    """Rule out counts, flags, links and lists."""
    return _mostly(column, lambda cell: not _NO_WORDS.fullmatch(cell))


def are_prose(column: Column) -> bool:
    """Tell whether the cells are varied sentences."""
    cells = [cell for cell in column if cell]
    long = _mostly(cells, lambda cell: sum(map(str.isalpha, cell.split())) >= _PROSE_WORDS)
    return long and are_words(cells) and not are_dates(cells) and 2 * len(set(cells)) > len(cells)


def are_ratings(column: Column) -> bool:
    """Rule out words, votes and probabilities."""
    numbers = [rating.value for rating in map(parse_rating, set(column)) if rating]
    probabilities = any(0 < number < 1 for number in numbers) and max(numbers) <= 1
    return not probabilities and _mostly(column, lambda cell: (r := parse_rating(cell)) is not None and r.value <= 100)


def are_dates(column: Column) -> bool:
    """Tell whether the cells are whole dates."""
    return _mostly([cell for cell in column if cell][:50], looks_like_date)


def are_averages(column: Column, products: Column, varied_rival: bool) -> bool:
    """Tell whether ratings are one figure a product, and unlike stars or beside another column that varies."""
    numbers = [rating.value for rating in map(parse_rating, column) if rating]
    repeats = len(numbers) - len({product for product, cell in zip(products, column, strict=True) if cell})
    fractional = any(number % 0.5 for number in numbers) or (repeats >= 10 and any(number % 1 for number in numbers))
    return repeats > 0 and follows(column, products) and (fractional or varied_rival)


def follows(column: Column, leader: Column) -> bool:
    """Tell whether rows that agree on `leader` always agree on `column`."""
    pairs = {(lead, cell) for lead, cell in zip(leader, column, strict=True) if cell}
    return len(pairs) == len({lead for lead, _ in pairs})


def paired(one: Column, other: Column) -> bool:
    """Tell whether each of two columns follows the other."""
    return follows(one, other) and follows(other, one)


def names_the_key(column: Column, keys: Column) -> bool:
    """Tell whether a column gives each product key a name of its own, again and again."""
    pairs = [(key, cell) for key, cell in zip(keys, column, strict=True) if key and cell]
    names, distinct = {cell for _, cell in pairs}, set(pairs)
    repeats = len(pairs) - len(distinct)
    evident = repeats >= 2 if len(names) > 1 else repeats >= 10 or _mostly(column, _THING.search)
    return evident and follows(column, keys) and 2 * len(names) > len(distinct) and not _are_people(column)


def names_things(column: Column, authors: Sequence[Column], described: bool) -> bool | None:
    """Tell whether names are those of the things reviewed, or of reviewers. None is "it could be either".

    `authors` are the columns that surely name the reviewer; `described` is whether others describe a thing.
    """
    names = [cell for cell in column if cell and not _PERSON.search(cell)]
    if 3 * sum(bool(_THING.search(cell)) for cell in column) > sum(map(bool, column)):
        return True
    if _are_people(column) or len(set(names)) > 0.6 * len(names) or len(names) < 4:
        return False
    if any(any(author) and not follows(author, column) for author in authors):
        return True
    runs = sum(1 for _ in groupby(names))
    in_blocks = 1 < runs == len(set(names)) and len(names) >= 3 * runs  # A scrape goes thing by thing.
    return True if described or in_blocks else False if any(map(any, authors)) else None


def _are_people(column: Column) -> bool:
    return _mostly(column, _PERSON.search)


def _mostly(column: Column, holds: Callable[[str], object]) -> bool:
    cells = [cell for cell in column if cell]
    return 2 * sum(bool(holds(cell)) for cell in cells) >= len(cells)
