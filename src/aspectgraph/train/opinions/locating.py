"""Finds where labelled terms stand, since a corrected sample or a table gives only their words."""

from collections.abc import Iterator
from itertools import product

from aspectgraph.extract.pieces import distance, places
from aspectgraph.records import FIELDS, Mention, Review


def located(review: Review) -> Review:
    """Give each label its field and spans. One whose words are not in the review keeps none.

    Of several places, an aspect and its opinion take the nearest pair that no earlier label has.

    >>> label = Mention("lid", None, "Bad", None, "negative")
    >>> [m.aspect_span for m in located(Review("", "A lid, a bad lid", opinions=(label, label))).opinions]
    [(13, 16), (2, 5)]
    """
    found: list[Mention] = []
    for mention in review.opinions or ():
        if not is_located(mention):
            ranked = sorted(_placings(review, mention), key=lambda m: distance(m.aspect_span, m.opinion_span))
            mention = min(ranked, key=found.__contains__, default=mention)
        found.append(mention)
    return review._replace(opinions=tuple(found))


def is_located(mention: Mention) -> bool:
    """Tell whether each of a label's terms has a span."""
    return bool(mention.aspect) == bool(mention.aspect_span) and bool(mention.opinion) == bool(mention.opinion_span)


def apart(review: Review) -> Iterator[Review]:
    """Yield the title and the text as reviews of their own, as the extractor reads them."""
    for field in FIELDS:
        if text := getattr(review, field):
            yield Review(review.id, text, opinions=tuple(m for m in review.opinions or () if m.field == field))


def _placings(review: Review, mention: Mention) -> Iterator[Mention]:
    for field in [mention.field] if mention.aspect_span or mention.opinion_span else FIELDS:
        text = getattr(review, field)
        terms = (mention.aspect, mention.aspect_span), (mention.opinion, mention.opinion_span)
        for aspect, opinion in product(*([span] if span else places(term, text, 0, len(text)) for term, span in terms)):
            yield mention._replace(aspect_span=aspect, opinion_span=opinion, field=field)
