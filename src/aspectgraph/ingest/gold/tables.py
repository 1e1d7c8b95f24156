"""Labels in a table: a list in each review's row, a row for each label, or a column for each category."""

import re
from collections.abc import Iterator
from contextlib import contextmanager

from aspectgraph.errors import InputError
from aspectgraph.ingest import limits, names
from aspectgraph.ingest.gold.semeval import tuples
from aspectgraph.ingest.labels import parse_opinions, sentiment_of
from aspectgraph.ingest.table import Row, Table
from aspectgraph.ingest.values import as_name, as_text
from aspectgraph.output import unescape_formula
from aspectgraph.records import SENTIMENT_SCORES, Mention, Review

_NAMES = {
    "id": "id reviewid",
    "title": "title",
    "lang": "lang",
    "opinions": "opinions",
    "labels": "labels",
    "entity": "entity target aspectterm term",
    "aspect": "aspect",
    "opinion": "opinion opinionterm opinionwords",
    "sentiment": "sentiment polarity",
    "category": "category aspectcategory",
}
_WIDE = "column of "  # The role of a column that holds one category's sentiments.
_ABSENT = re.compile(r"\s*(?:not[ _]mentioned|none|n/?a|-)?\s*", re.IGNORECASE)


def read_table(table: Table) -> list[Review]:
    """Rows with one id and text are one review. A row with no text belongs to its id's review, or to the one above."""
    roles = _roles(table)
    if table.skipped:
        raise InputError(f"{table.problems()[0]}. A file of labels must be whole.")
    listed = roles.keys() & {"opinions", "labels"}
    reviews: list[Review] = []
    places: dict[object, int] = {}
    place = None
    for line, row in table.rows:
        cells = {role: unescape_formula(as_text(row.get(column))) for role, column in roles.items()}
        id_, title, text = as_name(cells.get("id")), cells.get("title", ""), cells["text"]
        limits.check_review(len(title) + len(text), table.at(line))
        with _at(table, line):
            if listed or (title + text).strip():
                place = len(reviews) if listed else places.setdefault((id_, title, text), len(reviews))
                if place == len(reviews):
                    reviews.append(Review(id_ or str(line), text, title, lang=cells.get("lang") or None, opinions=()))
                places[id_] = place
            elif (place := places.get(id_) if id_ else place) is None:
                raise ValueError("it has no text, and follows no review with its id")
            found = _labels(row, roles, cells, title, text)
        scored = not as_name(row.get("unscored"))
        reviews[place] = reviews[place]._replace(
            opinions=(*(reviews[place].opinions or ()), *found) if scored else None
        )
    return reviews


def _roles(table: Table) -> dict[str, str]:
    plain = {re.sub(r"^(?:true|gold)", "", names.plain(column)): column for column in reversed(table.columns)}
    roles = {role: plain[name] for role, known in _NAMES.items() for name in known.split()[::-1] if name in plain}
    if "entity" in roles:  # Beside an entity, "aspect" is what is said of it.
        if "aspect" in roles:
            roles.setdefault("opinion", roles["aspect"])
        roles["aspect"] = roles.pop("entity")
    if not (texts := next(names.candidates("text", table.columns), None)):
        raise InputError(f"{table.name} has no column of text, such as `text` or `review`; {table.listing()}.")
    if roles.keys() & {"opinions", "labels", "aspect", "opinion", "category"}:
        return {**roles, "text": texts[0]}
    wide = [c for c in table.columns if c not in roles.values() and _are_sentiments(table.sample(c))]
    if not wide:
        raise InputError(
            f"{table.name} has no labels: `opinions`, or columns such as `aspect`, `opinion` and `sentiment`; "
            f"{table.listing()}."
        )
    roles.pop("sentiment", None)
    return {**roles, "text": texts[0], **{_WIDE + column: column for column in wide}}


def _are_sentiments(cells: list[str]) -> bool:
    said = [cell.lower() for cell in cells if not _ABSENT.fullmatch(cell)]
    return 2 * sum(cell in SENTIMENT_SCORES for cell in said) > len(said)


def _labels(row: Row, roles: dict[str, str], cells: dict[str, str], title: str, text: str) -> tuple[Mention, ...]:
    if "opinions" in roles:
        return parse_opinions(row.get(roles["opinions"]), title, text, need_sentiment=False)
    if "labels" in roles:
        return tuples(cells["labels"], text)
    if wide := {roles[role]: cell for role, cell in cells.items() if role.startswith(_WIDE)}:
        said = ((name, sentiment_of(cell)) for name, cell in wide.items() if not _ABSENT.fullmatch(cell))
        return tuple(Mention(None, None, None, None, sentiment, name) for name, sentiment in said)
    aspect, opinion, category = (as_name(cells.get(role)) or None for role in ("aspect", "opinion", "category"))
    aspect, sentiment = None if aspect == "NULL" else aspect, sentiment_of(cells.get("sentiment"))
    if "sentiment" in roles and not sentiment and (aspect or opinion) and row.keys() >= {roles["sentiment"]}:
        raise ValueError("a label has no sentiment")
    mention = Mention(aspect, None, opinion, None, sentiment, category)
    return (mention,) if aspect or opinion or category or sentiment else ()


@contextmanager
def _at(table: Table, line: int) -> Iterator[None]:
    try:
        yield
    except ValueError as error:
        raise InputError(f"{table.at(line)}: {error}.") from None
