"""Compares a row with a stored review field by field, and merges the two."""

from functools import cached_property
from typing import Any

from aspectgraph.ingest import clean
from aspectgraph.ingest.details import RowDetails
from aspectgraph.ingest.ids import normalize_text
from aspectgraph.kg.matching.index import Filters, get_columns, hash_text
from aspectgraph.kg.matching.products import ProductIndex, is_made_of
from aspectgraph.records import Review

_PRODUCT_ROLES = ("product_key", "product", "brand")
_MAX_FILTER_VALUES = 100


class InputRow:
    """A review of the input, with what its row could also be read as."""

    def __init__(self, position: int, review: Review, details: RowDetails, products: ProductIndex) -> None:
        self.position, self.review, self.details, self._products = position, review, details, products
        self._table = details.table

    @cached_property
    def text_hashes(self) -> set[object]:
        """The hashes under which the review's text may be stored."""
        text = self.review.text
        return {hash_text(text), hash_text(self.details.truncated_words[1] if "\n" in text else text)}

    def get_filters(self, *columns: str) -> Filters:
        """Return the values that a stored version of the review may have in some of the index's `columns`.

        They are the row's own, none, and those of the row's other cells. A column that the table lacks allows any.
        """
        own_values, filters = get_columns(self.review), {}
        for column in columns:
            alternatives = self._get_alternatives(column)
            if alternatives is not None and len(alternatives) <= _MAX_FILTER_VALUES:
                filters[column] = {own_values[column], "", *alternatives}
        return filters

    def is_compatible(self, stored: Review) -> bool:
        """Tell whether the product, the id and the source allow `stored` to be a version of this review."""
        review = self.review
        if review.own_id and stored.own_id and stored.id not in self.details.cells:
            return False
        if review.source and review.source != stored.source and (stored.source or stored.own_id):
            return False
        return (
            not (review.product_id and stored.product_id)
            or stored.product_id == review.product_id
            or stored.product_id in self._products_in_cells
            or stored.product_id in self._products.find_more_specific(self.details.product)
        )

    def is_date_compatible(self, stored: Review) -> bool:
        """Tell whether the two dates are equal, or one is absent, or the stored one is elsewhere in the row."""
        date = self.review.date
        return not (date and stored.date) or date == stored.date or stored.date in self.details.dates

    def merge(self, stored: Review) -> Review:
        """Return the row's review, with the values of `stored` where it has none.

        A stored value is dropped only if it came from a cell that is no longer read in that role.
        """
        review, details = self.review, self.details
        kept: dict[str, Any] = {"source": review.source or stored.source}
        if review.rating is None and not (self._is_chosen("rating") and stored.rating in details.ratings):
            kept["rating"] = stored.rating
        if not review.date and not (self._is_chosen("date") and stored.date in details.dates):
            kept["date"] = stored.date
        if stored.title and not review.title:
            is_dropped = self._is_chosen("title") and normalize_text(stored.title) in details.titles
            kept["title"] = "" if is_dropped else stored.title
        if (
            stored.own_id
            and not review.own_id
            and not ("id" in self._table.disabled_roles and stored.id in details.cells)
        ):
            kept |= {"id": stored.id, "own_id": True}
        if self._keeps_product(stored):
            kept |= {"product_id": stored.product_id, "product": None, "brand": None}
        merged = review._replace(**kept)
        if "opinions" not in self._table.roles and _has_same_words(merged, stored):
            # The stored spans index the stored text.
            return merged._replace(title=stored.title, text=stored.text, opinions=stored.opinions)
        return merged

    def _is_chosen(self, role: str) -> bool:
        return role in self._table.disabled_roles or self._table.has_role(role)

    def _keeps_product(self, stored: Review) -> bool:
        """Tell whether the stored product is the row's, and the row merely lacks a part of its id."""
        stored_id = stored.product_id
        if (
            not stored_id
            or stored_id == self.review.product_id
            or is_made_of(stored_id, product := self.details.product)
        ):
            return False
        is_part_dropped = any(
            self._is_chosen(role) for role, part in zip(_PRODUCT_ROLES, product, strict=True) if not part
        )
        if is_part_dropped and stored_id in self._products_in_cells:
            return False
        return not self.review.product_id or stored_id in self._products.find_more_specific(product)

    @cached_property
    def _products_in_cells(self) -> set[str]:
        return self._products.find_in_cells(self.details)

    def _get_alternatives(self, column: str) -> set[Any] | None:
        review, details = self.review, self.details
        if column == "own_id":
            return details.cells if review.own_id else None
        if column == "product":
            specific_ids = self._products.find_more_specific(details.product)
            is_selective = review.product_id and len(specific_ids) <= _MAX_FILTER_VALUES
            return self._products_in_cells | specific_ids if is_selective else None
        if not self._table.has_role(column):
            return None
        if column == "date":
            return {date.toordinal() for date in details.dates}
        return details.ratings if column == "rating" else set(map(hash_text, details.titles))


def _has_same_words(review: Review, stored: Review) -> bool:
    """Tell whether the titles and texts differ only in spacing, or in markup that `stored` has kept."""
    return all(
        text == stored_text or normalize_text(text) in map(normalize_text, (stored_text, clean(stored_text)[0]))
        for text, stored_text in ((review.title, stored.title), (review.text, stored.text))
    )
