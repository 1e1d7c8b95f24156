"""Turns nested records into rows: one a review, with what the objects around it say.

Nested names are joined with dots. The object that holds a list of reviews lends them its fields as
`product.*`, the one around that as `brand.*`, and a document's outer wrapping as `file.*`.
"""

from collections.abc import Iterable, Iterator
from itertools import chain, count, islice
from typing import Any

from aspectgraph.ingest.names import OTHER, Wanted, plain
from aspectgraph.ingest.table import Row, Table
from aspectgraph.spool import Spool

_LOOK_AHEAD = 50


def add_document(table: Table, document: Any, wanted: Wanted) -> None:
    """Add the rows of a JSON document, numbered from 1."""
    inherited: Row = {}
    records: Iterable[Any] = document if isinstance(document, Spool) else [document]
    if isinstance(document, dict):
        records, inherited = _unwrap(document, wanted)
    add_records(table, ((0, record) for record in records), wanted, inherited)


def add_records(table: Table, records: Iterable[tuple[int, Any]], wanted: Wanted, inherited: Row | None = None) -> None:
    """Add the rows of numbered records. Those numbered 0 get their rows' positions."""
    remaining, positions = iter(records), count(1)
    first = list(islice(remaining, _LOOK_AHEAD))
    nested = any(isinstance(record, dict) and _lists_of_rows(_flatten(record), wanted) for _, record in first)
    for line, record in chain(first, remaining):
        for row in _rows(record, inherited or {}, wanted, nested):
            number = line or next(positions)
            if row is None:
                table.skip(number, "not an object")
            elif any(cell is not None for cell in row.values()):
                table.add(number, row)


def unspooled(value: Any) -> Any:
    """Turn the spools in a document back into lists."""
    if isinstance(value, dict):
        return {name: unspooled(item) for name, item in value.items()}
    return list(value) if isinstance(value, Spool) else value


def _unwrap(document: Row, wanted: Wanted) -> tuple[Iterable[Any], Row]:
    """Find the records in an object: in its lists, under its keys, or in its columns as pandas writes them."""
    cells, values = _flatten(document), list(document.values())
    spools = {name: cell for name, cell in cells.items() if isinstance(cell, Spool)}
    if spools.keys() >= {"columns", "data"}:
        columns = list(spools["columns"])
        return (dict(zip(columns, row, strict=False)) for row in spools["data"] if isinstance(row, list)), {}
    if len(values) > 1 or not spools:
        columnar = any(wanted.is_main(name) and _last(name) not in OTHER["review_lists"] for name in document)
        if columnar and all(isinstance(v, Spool) and len(v) == len(values[0]) for v in values):
            return (dict(zip(document, row, strict=True)) for row in zip(*values, strict=True)), {}
        if columnar and all(isinstance(v, dict) and v.keys() == values[0].keys() for v in values):
            return ({name: unspooled(document[name][key]) for name in document} for key in values[0]), {}
    if len(values) > 1 and all(isinstance(v, dict) and _holds_rows(v, wanted) for v in values):
        return map(unspooled, values), {}
    lists = _lists_of_rows(cells, wanted)
    if not lists and not any(map(wanted.is_main, cells)):
        lists = [name for name, spool in spools.items() if len(spool) and isinstance(spool[0], dict)][:1]
    if not lists:
        return [unspooled(document)], {}
    # The id of a nameless wrapper is the export's, and would make next month's reviews another product's.
    named = any(plain(name) in ("name", "title") for name in cells)
    names = {name: cell for name, cell in cells.items() if named or plain(name) != "id"}
    parent = "product" if _holds_reviews_directly(cells[lists[0]], wanted) else "file"
    return chain.from_iterable(cells[name] for name in lists), _lend(names, parent)


def _rows(record: Any, inherited: Row, wanted: Wanted, nested: bool) -> Iterator[Row | None]:
    if not isinstance(record, dict):
        yield {**inherited, "text": record} if isinstance(record, str) else None
        return
    cells = _flatten(record)
    lists = _lists_of_rows(cells, wanted)
    for name in lists:
        parent = "product" if _holds_reviews_directly(cells[name], wanted) else "brand"
        lent = {**inherited, **_lend(cells, parent if wanted.reviews else "brand")}
        for item in cells[name]:
            yield from _rows(item, lent, wanted, nested=False)
    # Among products that hold reviews, one that holds none is no row.
    if not lists and not (nested and not any(cells[name] and wanted.is_main(name) for name in cells)):
        yield {**cells, **inherited}


def _lists_of_rows(cells: Row, wanted: Wanted) -> list[str]:
    lists = [name for name, cell in cells.items() if isinstance(cell, list | Spool)]
    if not lists:
        return []
    if wanted.reviews and (named := [name for name in lists if _last(name) in OTHER["review_lists"]]):
        return named
    if any(wanted.is_main(name) and name not in lists for name in cells):
        return []
    return [
        name
        for name in lists
        if _last(name) not in OTHER["other_lists"]
        and any(
            _holds_rows(item, wanted) if isinstance(item, dict) else wanted.is_main(name)
            for item in islice(cells[name], _LOOK_AHEAD)
        )
    ]


def _holds_rows(record: Row, wanted: Wanted) -> bool:
    cells = _flatten(record)
    return any(map(wanted.is_main, cells)) or bool(_lists_of_rows(cells, wanted))


def _holds_reviews_directly(items: Iterable[Any], wanted: Wanted) -> bool:
    return not any(isinstance(i, dict) and _lists_of_rows(_flatten(i), wanted) for i in islice(items, _LOOK_AHEAD))


def _lend(cells: Row, parent: str) -> Row:
    return {
        name if name.startswith(f"{parent}.") else f"{parent}.{name}": cell
        for name, cell in cells.items()
        if not isinstance(cell, list | Spool)
    }


def _flatten(record: Row, prefix: str = "") -> Row:
    cells = {}
    for name, value in record.items():
        if isinstance(value, dict):
            cells.update(_flatten(value, f"{prefix}{name}."))
        else:
            cells[f"{prefix}{name}"] = value
    return cells


def _last(name: str) -> str:
    return plain(name.rpartition(".")[2])
