"""The filters that all questions share, and a question's Cypher under them."""

import datetime
import re
from collections.abc import Collection
from typing import Any, TypedDict

import pandas as pd

from aspectgraph.errors import QueryError, refuse_unknown
from aspectgraph.kg import about
from aspectgraph.kg.store import Store, cypher
from aspectgraph.kg.verification import warn_if_incomplete
from aspectgraph.queries.names import Names

_UNPACK = "// @unpack\n"
_NOT_NUMBERS = set("subject members period first second topic group words opinion sentiment".split())
_NOT_NUMBERS |= set("review brand product date title text".split())
_DATE = re.compile(r"\d{4}(?:-?Q[1-4]|-\d\d(?:-\d\d)?)?", re.IGNORECASE)


class Filters(TypedDict, total=False):
    """Which reviews and mentions count. Dates are inclusive, and may be a year, month or quarter: "2024-Q1"."""

    brand: str | None
    product: str | None  # A name or an id.
    aspect: str | None
    theme: str | None
    since: str | datetime.date | None
    until: str | datetime.date | None
    min_rating: float | None
    max_rating: float | None


class Scope:
    """One question's filters, checked against the graph. `by` is what its rows are about: aspects or themes."""

    def __init__(self, store: Store, by: str | None, filters: Filters) -> None:
        refuse_unknown(filters, Filters)
        self.store, self.names, self.filters = store, Names(store), filters
        graph = about.read(store)
        if graph.get("switching"):
            raise QueryError(
                f"{store.name} is part-way through a change of extractor, so its scores would mix two. "
                "Run the same `aspectgraph analyze` again to finish it."
            )
        aspect, theme, themed = filters.get("aspect"), filters.get("theme"), bool(graph.get("themed"))
        warn_if_incomplete(store)
        self.by = by or ("theme" if themed and aspect is None else "aspect")
        check("grouping", self.by, ["aspect", "theme"])
        if (self.by == "theme" or theme is not None) and not themed:
            raise QueryError(f"{store.name} has no themes yet. Run the same `aspectgraph analyze` again to finish it.")
        self.parameters: dict[str, Any] = {
            "by": self.by,
            "products": self.names.product_ids(filters.get("brand"), filters.get("product")),
            "aspect": None if aspect is None else self.names.aspect(aspect),
            "theme": None if theme is None else self.names.theme(theme),
            "since": day("since", filters.get("since"), "start"),
            "until": day("until", filters.get("until"), "end"),
            "min_rating": filters.get("min_rating"),
            "max_rating": filters.get("max_rating"),
        }
        for low, high in ("since", "until"), ("min_rating", "max_rating"):
            if None not in (ends := (self.parameters[low], self.parameters[high])) and ends[0] > ends[1]:
                raise QueryError(f"No review can pass both {low} {ends[0]} and {high} {ends[1]}.")
        whole = all(self.parameters[name] is None for name in ("since", "until", "min_rating", "max_rating"))
        self.parameters["stored"] = whole and not graph.get("stale")
        self._asked: tuple[str, dict[str, Any]] = "", {}

    def keep_all_subjects(self) -> list[str] | None:
        """Let the aspect or theme filter choose rows only, since figures depend on the other rows. Return them."""
        aspect, theme = self.parameters["aspect"], self.parameters["theme"]
        shown = None
        if aspect is not None or theme is not None:
            themes = self.names.themes_of_aspects
            aspects = [a for a, own in themes.items() if aspect in (None, a) and theme in (None, own)]
            shown = aspects if self.by == "aspect" else [theme] if aspect is None else [str(themes[a]) for a in aspects]
        self.parameters.update(aspect=None, theme=None, shown_subjects=shown)
        return shown

    def only(self, rows: pd.DataFrame, subjects: list[str] | None) -> pd.DataFrame:
        """Keep the rows that `keep_all_subjects` returned."""
        return rows if subjects is None else rows[rows[self.by].isin(subjects)]

    def ask(self, name: str, columns: str, **parameters: Any) -> pd.DataFrame:
        """Run a question's file. From an `@unpack` line on, it only spells rows out for people, so we stop there."""
        text, values = self._asked = cypher(f"queries/{name}"), {**self.parameters, **parameters}
        if _UNPACK in text:
            text = f"{text.partition(_UNPACK)[0]}RETURN {', '.join(columns.split())}"
        rows = self.store.read(text, {key: value for key, value in values.items() if f"${key}" in text})
        table = pd.DataFrame(rows, columns=columns.split())
        if not rows:
            table = table.astype({name: object if name in _NOT_NUMBERS else float for name in table})
        return table.rename(columns={"subject": self.by})

    def asked(self) -> tuple[str, dict[str, Any]]:
        """Return the last question's Cypher as people should see it, and its values."""
        text, values = self._asked
        return re.sub(r"\bsubject\b", self.by, text.replace(_UNPACK, "")), values


def day(name: str, value: object, end: str) -> str | None:
    """Return the first or last day of a date, month, quarter or year."""
    if value is None:
        return None
    text = f"{value:%Y-%m-%d}" if isinstance(value, datetime.date) else str(value).strip()
    try:
        if _DATE.fullmatch(text):
            period = pd.Period(text)
            return (period.start_time if end == "start" else period.end_time).date().isoformat()
    except ValueError:
        pass
    raise QueryError(f"{text!r} is no date for {name}. Write 2024-03-25, 2024-03, 2024-Q1 or 2024.")


def check(kind: str, value: str | None, valid: Collection[str]) -> None:
    """Refuse a value that is not one of the choices."""
    if value is not None and value not in valid:
        raise QueryError(f"There is no {kind} {value!r}. Choose from {', '.join(valid)}.")


def first(rows: pd.DataFrame, top: int | None, group: str | None = None) -> pd.DataFrame:
    """Keep the `top` rows, or the rows of the `top` values of a column."""
    if top is not None:
        count = at_least_one("top", top)
        rows = rows.head(count) if group is None else rows[rows[group].isin(rows[group].unique()[:count])]
    return rows.reset_index(drop=True)


def at_least_one(name: str, value: int) -> int:
    """Refuse a count below one."""
    if value < 1:
        raise QueryError(f"The {name} must be at least 1, not {value}.")
    return int(value)
