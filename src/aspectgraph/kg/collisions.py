"""Tells an edit from another review, or product, that happens to have the same id."""

import re
from typing import Any, NoReturn

from aspectgraph.errors import InputError
from aspectgraph.records import Review, fold

_SHARED_WORDS = 0.6  # Of the shorter version. An edit keeps at least this share.
_TELLING_WORDS = 4  # Strangers often share fewer: "Works great".


def resembles(review: Review, earlier: Review) -> bool:
    """Tell whether a review keeps enough of the earlier one to be an edit of it."""
    ours, theirs = (re.findall(r"\w+", version.words.casefold()) for version in (review, earlier))
    shared, (fewer, more) = len(set(ours) & set(theirs)), sorted([len(set(ours)), len(set(theirs))])
    same_day = review.date == earlier.date or not (review.date and earlier.date)
    if shared < _TELLING_WORDS and not same_day and ours != theirs:
        return False
    added_to = bool(theirs) and theirs in (ours[: len(theirs)], ours[-len(theirs) :])
    return added_to or shared >= _SHARED_WORDS * (fewer if shared >= _TELLING_WORDS else more)


def raise_id_collision(count: int, review: Review, earlier: Review) -> NoReturn:
    """Stop because `count` ids of a table, such as that of `review`, belong to different reviews."""
    subject = f"{count:,} ids" if count > 1 else "An id"
    problem = "belong to different reviews" if count > 1 else "belongs to a different review"
    raise InputError(
        f"{subject} of {review.file or 'the DataFrame'} {problem}: {review.id!r} is "
        f"{earlier.words[:60]!r} in {earlier.file or 'the graph'}, and {review.words[:60]!r} here. If the file is "
        "from elsewhere, analyse it on its own with --source NAME (source= in Python). If its ids only number its "
        "rows, ignore them in every run with --id-column ''. If these are edits, add --replace."
    )


def refuse_twin(review: Review, earlier: Review) -> None:
    """Stop if one table gives two different reviews of a product the same id."""
    if not resembles(review, earlier):
        raise InputError(
            f"Two different reviews have the id {review.id!r}: {earlier.words[:60]!r} and {review.words[:60]!r}. "
            "Ignore the ids with --id-column '' (id_column='' in Python), analyse reviews of each origin on their own "
            "with --source NAME, or let the later one stand with --replace."
        )


def refuse_other_product(ours: dict[str, Any], stored: dict[str, Any]) -> None:
    """Stop if a stored product with this key has both another name and another brand."""
    renamed = ours["name"] and stored["name"] != ours["id"] and fold(stored["name"]) != fold(ours["name"])
    if renamed and ours["brand"] and stored["brand"] and fold(stored["brand"]) != ours["brand_key"]:
        raise InputError(
            f"Product {ours['id']!r} is {stored['name']!r} of {stored['brand']!r} in the graph, and {ours['name']!r} "
            f"of {ours['brand']!r} here. Give them different keys or, for a correction, add --replace (replace=True)."
        )
