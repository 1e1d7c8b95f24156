"""Finds the known products that a row could refer to under other options, or with more columns."""

from collections import defaultdict
from collections.abc import Iterator

from aspectgraph.ingest.details import RowDetails
from aspectgraph.ingest.products import Written
from aspectgraph.records import fold


class ProductIndex:
    """Product ids by the values that they consist of: a key, a name, or `brand/name`."""

    def __init__(self) -> None:
        self._ids: set[str] = set()
        self._by_name: defaultdict[str, set[str]] = defaultdict(set)
        self._by_brand: defaultdict[str, set[str]] = defaultdict(set)
        self._by_last_part: defaultdict[str, set[tuple[str, str]]] = defaultdict(set)

    def add(self, product_id: str, name: str | None, brand: str | None) -> None:
        """Index a product."""
        self._ids.add(product_id)
        self._by_name[fold(name or product_id)].add(product_id)
        if brand:
            self._by_brand[fold(brand)].add(product_id)
        for id_brand, id_name in _split_id(product_id):
            self._by_brand[id_brand].add(product_id)
            self._by_name[id_name].add(product_id)
            self._by_last_part[id_name or id_brand].add((id_brand, product_id))

    def find_in_cells(self, details: RowDetails) -> set[str]:
        """Return the ids that some of a row's cells would yield."""
        ids = self._ids & (details.cells | details.names)
        for name in details.names:
            ids |= {product_id for brand, product_id in self._by_last_part.get(name, ()) if brand in details.names}
        return ids

    def find_more_specific(self, product: Written) -> set[str]:
        """Return the ids of the products that have the name and the brand of `product`, as far as it has them."""
        if product.key:
            return set()
        by_name, by_brand = self._by_name.get(fold(product.name), set()), self._by_brand.get(fold(product.brand), set())
        return by_name & by_brand if product.name and product.brand else by_name if product.name else by_brand


def is_made_of(product_id: str, product: Written) -> bool:
    """Tell whether `product_id` has no part that `product` lacks."""
    name, brand = fold(product.name), fold(product.brand)
    return product_id in (product.key, name, f"{brand}/", f"{brand}/{name}")


def _split_id(product_id: str) -> Iterator[tuple[str, str]]:
    """Yield every reading of an id as `brand/name`. Either part may contain a slash."""
    parts = product_id.split("/")
    return (("/".join(parts[:index]), "/".join(parts[index:])) for index in range(1, len(parts)))
