"""Finds what a user means by a brand, product, aspect or theme, whatever its case."""

import difflib
from collections.abc import Iterable
from functools import cached_property

import pandas as pd

from aspectgraph.errors import QueryError
from aspectgraph.kg.store import Store, cypher
from aspectgraph.records import fold
from aspectgraph.topics.aspects import aspect_name
from aspectgraph.topics.taxonomy import OTHER, OVERALL

_CHOICES_SHOWN = 8


class Names:
    """The graph's names, each list read when first needed. An unknown name is an error that lists the nearest."""

    def __init__(self, store: Store) -> None:
        self._store = store

    @cached_property
    def products(self) -> pd.DataFrame:
        """`product_id, product, brand`."""
        rows = self._store.read(cypher("queries/names"), {})
        return pd.DataFrame(rows, columns=["product_id", "product", "brand"], dtype="str")

    @cached_property
    def themes_of_aspects(self) -> dict[str, str | None]:
        """Each aspect's theme."""
        rows = self._store.read("MATCH (a:Aspect) RETURN a.name AS name, a.theme AS theme ORDER BY name", {})
        return {row["name"]: row["theme"] for row in rows}

    def brand(self, brand: str) -> str:
        """Return a brand's name as stored."""
        return _match("brand", brand, self.products["brand"].dropna())

    def theme(self, theme: str) -> str:
        """Return a theme's name as stored, given that or one of its aspects."""
        names = [row["name"] for row in self._store.read("MATCH (t:Theme) RETURN t.name AS name ORDER BY name", {})]
        of_aspect = None if fold(theme) in map(fold, names) else self.themes_of_aspects.get(aspect_name(theme))
        return _match("theme", theme if of_aspect in (None, OTHER, OVERALL) else str(of_aspect), names)

    def aspect(self, aspect: str) -> str:
        """Return an aspect's normal form."""
        known = self.themes_of_aspects
        for name in aspect, f"({fold(aspect)})", aspect_name(aspect):
            if name in known:
                return name
        raise _unknown("aspect", aspect, known)

    def product_ids(self, brand: str | None, product: str | None) -> list[str] | None:
        """Return the products of a brand, or with a name or id, or both. With neither, return None."""
        if brand is None and product is None:
            return None
        rows = self.products if brand is None else self.products[self.products["brand"] == self.brand(brand)]
        if product is None:
            return list(rows["product_id"])
        ids = rows["product_id"][rows["product_id"] == product]
        ids = rows["product_id"][rows["product"].map(fold) == fold(product)] if ids.empty else ids
        if ids.empty:
            raise _unknown(f"{brand} product" if brand else "product", product, rows["product"])
        return list(ids)

    def one_product(self, product: str) -> str:
        """Return the id of the only product with a name or id."""
        first, *others = self.product_ids(None, product) or []
        if others:
            raise QueryError(f"Several products are called {product!r}. Use an id: {', '.join([first, *others][:20])}.")
        return first

    def rival(self, name: str) -> tuple[str, list[str]]:
        """Return a brand's or else a product's name, and its products' ids."""
        brands, products = self.products["brand"].dropna(), self.products.set_index("product_id")["product"]
        if fold(name) in map(fold, brands):
            return self.brand(name), self.product_ids(name, None) or []
        if name in products.index or fold(name) in map(fold, products):
            id_ = self.one_product(name)
            return products[id_] if (products == products[id_]).sum() == 1 else id_, [id_]
        raise _unknown("brand or product", name, [*brands, *products])


def _match(kind: str, value: str, names: Iterable[str]) -> str:
    known = {fold(name): name for name in names}
    if found := known.get(fold(value)) or known.get(f"({fold(value)})"):
        return found
    raise _unknown(kind, value, known.values())


def _unknown(kind: str, value: str, known: Iterable[str]) -> QueryError:
    names = list(dict.fromkeys(known))
    if len(names) > _CHOICES_SHOWN:
        hint = "The nearest are " + ", ".join(difflib.get_close_matches(value, names, _CHOICES_SHOWN, cutoff=0))
    else:
        hint = "It has " + (", ".join(sorted(names)) or "none")
    return QueryError(f"The graph has no {kind} {value!r}. {hint}.")
