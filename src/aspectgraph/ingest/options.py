"""The user's overrides for reading, and how errors point to them."""

from typing import TypedDict

from aspectgraph.errors import InputError, refuse_unknown
from aspectgraph.ingest.names import plain
from aspectgraph.ingest.table import Table

CHOOSABLE = ("text", "title", "rating", "date", "id", "product_key", "product", "brand")


class ReadOptions(TypedDict, total=False):
    """Overrides for reading. A column given as "" is not read, even if its name is recognised."""

    text_column: str | None
    title_column: str | None
    rating_column: str | None
    date_column: str | None
    id_column: str | None
    product_column: str | None
    brand_column: str | None
    product_key: str | None
    day_first: bool | None
    rating_scale: int | None
    brand_from_product: bool


def chosen_columns(options: ReadOptions) -> tuple[dict[str, str], str]:
    """Return the column that the user chose for each role, and for the products table's key."""
    refuse_unknown(options, ReadOptions)
    chosen = {role: name for role in CHOOSABLE if isinstance(name := options.get(_option(role)), str)}
    catalogue_key = ""
    if "product_key" in chosen:
        chosen["product_key"], _, catalogue_key = chosen["product_key"].partition("=")
    return chosen, catalogue_key


def how_to_choose(role: str) -> str:
    """Tell the user which flag sets a role."""
    if role not in CHOOSABLE:
        return "Remove or rename one of them."
    return f"Choose with --{_option(role).replace('_', '-')} ({_option(role)}= in Python)."


def find_column(table: Table, name: str, role: str) -> str:
    """Return the column that the user means by `name`."""
    matches = [name] if name in table.columns else [column for column in table.columns if plain(column) == plain(name)]
    if len(matches) != 1:
        raise InputError(f"{table.name} has no column {name!r}; {table.listing()}. {how_to_choose(role)}")
    return matches[0]


def _option(role: str) -> str:
    return role if role == "product_key" else f"{role}_column"
