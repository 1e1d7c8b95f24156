"""Divides labelled texts into train, dev and test, with no text in two, and refuses too little to learn from."""

import random
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Mapping, Sequence
from typing import NamedTuple

from aspectgraph.errors import InputError
from aspectgraph.records import fingerprint

FEWEST_TEXTS, FEWEST_A_CLASS = 30, 10

_HELD_OUT, _MOST_DEV, _MOST_TEST = 0.1, 1000, 5000
_LANGUAGE_SHARE = 0.05


class Splits[T](NamedTuple):
    """Choices are made on `dev`, and figures come from `test`."""

    train: list[T]
    dev: list[T]
    test: list[T]


def split[T](
    items: Iterable[T],
    text: Callable[[T], str],
    seed: int,
    test: Sequence[T] | None = None,
    dev: Sequence[T] | None = None,
) -> Splits[T]:
    """Hold out a tenth of the texts for dev and a tenth for test, unless they are given."""
    groups, banned = (
        defaultdict[str, list[T]](list),
        {fingerprint(text(item)) for item in [*(test or ()), *(dev or ())]},
    )
    for item in items:
        groups[fingerprint(text(item))].append(item)
    keys = sorted(groups.keys() - banned)
    if len(keys) < FEWEST_TEXTS:
        beside = " that are not held out" * bool(banned)
        raise InputError(f"Training needs at least {FEWEST_TEXTS} different texts{beside}, and there are {len(keys)}.")
    random.Random(seed).shuffle(keys)
    held = round(_HELD_OUT * len(keys))
    first = min(held, _MOST_DEV) * (dev is None)
    second = first + min(held, _MOST_TEST) * (test is None)
    train, chosen_on, own = (
        [i for key in part for i in groups[key]] for part in (keys[second:], keys[:first], keys[first:second])
    )
    return Splits(train, chosen_on if dev is None else list(dev), own if test is None else list(test))


def check_classes(name: str, counts: Mapping[str, int], what: str) -> None:
    """Refuse one class, or a class with next to no examples."""
    found = ", ".join(f"{count:,} {label}" for label, count in sorted(counts.items())) or "none"
    if len(counts) < 2:
        raise InputError(f"Training needs at least two classes, and the {what} of {name} are: {found}.")
    if min(counts.values()) < FEWEST_A_CLASS:
        raise InputError(f"Training needs at least {FEWEST_A_CLASS} {what} of each class, and {name} has {found}.")


def languages(codes: Iterable[str | None]) -> list[str]:
    """Return the languages that a model will have seen enough of to be given them."""
    counts = Counter(codes)
    return [code for code, count in counts.most_common() if code and count >= _LANGUAGE_SHARE * counts.total()]
