"""Joins reviews to a products table, and settles each product's id, name and brand."""

from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Iterator
from dataclasses import dataclass
from typing import NamedTuple

from aspectgraph.errors import InputError
from aspectgraph.ingest import names
from aspectgraph.ingest.layout import recognise_products
from aspectgraph.ingest.options import find_column
from aspectgraph.ingest.table import Row, Table
from aspectgraph.ingest.text import unescape
from aspectgraph.ingest.values import as_name
from aspectgraph.records import fold


class Written(NamedTuple):
    """How a row refers to its product. Any part may be empty."""

    key: str
    name: str
    brand: str

    @classmethod
    def of(cls, row: Row, roles: dict[str, str]) -> Written:
        """Read it from a row."""
        key, name, brand = (
            as_name(row.get(roles[r])) if r in roles else "" for r in ("product_key", "product", "brand")
        )
        return cls(key, unescape(name), unescape(brand))


@dataclass(frozen=True, slots=True)
class Product:
    """A product as the graph holds it. `listed` is false if the products table lacks it."""

    id: str | None
    name: str | None
    brand: str | None
    listed: bool


class Catalogue:
    """The rows of a products table that the reviews refer to, by the column that holds the most of their keys."""

    def __init__(self, table: Table, review_column: str, written: Collection[Written], chosen_key: str) -> None:
        self._table = table
        wanted = {fold(product.key or product.name) for product in written} - {""}
        held: dict[str, set[str]] = {column: set() for column in _key_columns(table, review_column, chosen_key)}
        for _, row in table.rows:
            for column, keys in held.items():
                keys |= wanted & {_key(row, column)}
        if not any(held.values()):
            raise InputError(
                f"No key column of {table.name} holds the values of the reviews' {review_column!r}; {table.listing()}. "
                "Name the two with --product-key REVIEWS_COLUMN=PRODUCTS_COLUMN (product_key= in Python)."
            )
        self.roles = {"product_key": max(held, key=lambda column: len(held[column])), **recognise_products(table)}
        self._rows: defaultdict[str, dict[str, Written]] = defaultdict(dict)  # By key, then by brand.
        for line, row in table.rows:
            if table.lacks_cells(row, self.roles.values()):
                table.skip(line, "fewer cells than the header")
            elif (key := _key(row, self.roles["product_key"])) in wanted:
                listed = Written.of(row, self.roles)
                self._rows[key].setdefault(fold(listed.brand), listed)

    def find(self, product: Written) -> Written | None:
        """Look a product up. Its brand tells namesakes apart."""
        by_brand = self._rows.get(fold(product.key or product.name), {})
        if len(by_brand) > 1 and not product.brand:
            raise InputError(
                f"{self._table.name} lists {product.key or product.name!r} under several brands, and the reviews "
                "do not say which. Give them a brand column or a product id."
            )
        return next(iter(by_brand.values())) if len(by_brand) == 1 else by_brand.get(fold(product.brand))


def _key(row: Row, column: str) -> str:
    return fold(unescape(as_name(row.get(column))))


def _key_columns(table: Table, review_column: str, chosen_key: str) -> Iterator[str]:
    if chosen_key:
        yield find_column(table, chosen_key, "product_key")
    else:
        yield from (column for column in table.columns if names.plain(column) == names.plain(review_column))
        yield from filter(names.Wanted(reviews=False).is_main, table.columns)


def product_id(product: Written) -> str | None:
    """Identify a product by its key or else by brand and name, so that two brands' "Vanilla" stay apart.

    A brand with no product gets a stand-in.

    >>> [product_id(Written(*row)) for row in [("B01", "Vanilla", "Acme"), ("", "Vanilla", "Acme"), ("", "", "Acme")]]
    ['B01', 'acme/vanilla', 'acme/']
    """
    key, name, brand = product
    return key or (f"{fold(brand)}/{fold(name)}" if brand else fold(name)) or None


def settle(written: Counter[Written], catalogue: Catalogue | None, brand_from_product: bool) -> dict[Written, Product]:
    """Give all that refer to one product the same name and brand, each in its commonest spelling.

    The id comes from the review's row alone, so it is the same with and without a products table.
    """
    titles: defaultdict[str | None, Counter[str]] = defaultdict(Counter)
    owners: defaultdict[str | None, set[str]] = defaultdict(set)
    spellings: defaultdict[str, Counter[str]] = defaultdict(Counter)
    unlisted = set()
    for product, count in written.items():
        _, name, brand = product
        if catalogue and (product.key or name):
            if listed := catalogue.find(product):
                name, brand = listed.name or name, listed.brand or brand
            else:
                unlisted.add(product)
        brand = brand or (name.partition(" ")[0] if brand_from_product else "")
        titles[product_id(product)][name] += count
        if brand:
            owners[product_id(product)].add(fold(brand))
            spellings[fold(brand)][brand] += count
    settled = {}
    for product in written:
        id_ = product_id(product)
        brands = [_commonest(spellings[key]) for key in sorted(owners[id_])]
        if len(brands) > 1:
            raise InputError(
                f"Product {id_!r} has the brands {brands[0]!r} and {brands[1]!r}. Correct one or, if they are two "
                "products, go by brand and name with --product-key '' (product_key='' in Python)."
            )
        owner = brands[0] if brands else None
        title = _commonest(titles[id_]) if product.key or product.name else owner
        settled[product] = Product(id_, title, owner, product not in unlisted)
    return settled


def _commonest(counts: Counter[str]) -> str | None:
    """Of equally common spellings, prefer one in mixed case."""
    spellings: Iterable[str] = sorted(filter(None, counts), reverse=True)
    return max(spellings, key=lambda name: (counts[name], not name.isupper() and not name.islower()), default=None)
