"""The graph as tables, written a part at a time."""

import re
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path

import pandas as pd

from aspectgraph.errors import InputError
from aspectgraph.kg.store import Store, cypher
from aspectgraph.output import replacing, write_csv
from aspectgraph.queries import Questions
from aspectgraph.spool import batches

Tables = Iterable[tuple[str, Iterable[pd.DataFrame]]]

_NAMES = ("brands", "products", "aspects", "topics", "reviews", "mentions", "review_topics")
_ROWS_AT_ONCE = 20_000
_SHEET_ROWS, _CELL_CHARACTERS = 1_048_576, 32_767
_TYPES = dict.fromkeys("rating score confidence weight".split(), "float") | dict.fromkeys(
    "topic_id aspect_start aspect_end opinion_start opinion_end".split(), "int64"
)


def tables(store: Store) -> Iterator[tuple[str, Iterable[pd.DataFrame]]]:
    """Yield each table's name and parts: the scores, then the reviews and what was found in them."""
    questions = Questions(store)
    yield from (("brands", [questions.brands()]), ("products", [questions.products()]))
    yield "aspects", [questions.aspects()]
    if has_topics := questions.stats()["topics"][0]:
        topics = questions.topics()
        yield "topics", [topics.assign(examples=topics["examples"].map("\n".join))]
    for name in "reviews", "mentions", *["review_topics"] * bool(has_topics):
        yield name, _parts(store, cypher(f"export/{name}"))


def check_folder(folder: Path, form: str, overwrite: bool) -> None:
    """Refuse to write over a file: `reviews.csv` may well be the user's input."""
    if folder.is_file() or (folder.suffix.lower() == ".csv" and not folder.is_dir()):
        raise InputError(f"A {form} export is several tables, so --out names a folder, not {folder}.")
    if not overwrite and (taken := [path for name in _NAMES if (path := folder / f"{name}.{form}").exists()]):
        raise InputError(f"{taken[0]} exists. Choose another folder, or add --overwrite (overwrite=True in Python).")


def write_folder(named: Tables, folder: Path, form: str) -> None:
    """Write a CSV or Parquet file for each table."""
    for name, parts in named:
        with replacing(folder / f"{name}.{form}") as draft:
            folder.mkdir(parents=True, exist_ok=True)
            (_write_csv if form == "csv" else _write_parquet)(parts, draft)


def write_workbook(named: Tables, path: Path, widths: Sequence[int] = ()) -> None:
    """Write a sheet for each table. Text is always a string cell, never a formula or a link. It wraps at `widths`."""
    import xlsxwriter

    with path.open("wb") as stream, xlsxwriter.Workbook(stream, {"constant_memory": True}) as book:
        for name, parts in named:
            sheet, number = book.add_worksheet(name), 0
            sheet.freeze_panes(1, 0)
            for column, width in enumerate(widths):
                sheet.set_column(column, column, width, book.add_format({"text_wrap": True, "num_format": "@"}))
            for part in parts:
                rows = part.astype(object).where(part.notna(), None).itertuples(index=False, name=None)
                for row in [*[tuple(part.columns)] * (number == 0), *rows]:
                    if number == _SHEET_ROWS or any(isinstance(c, str) and len(c) > _CELL_CHARACTERS for c in row):
                        raise InputError(
                            f"The {name} do not fit a sheet, which holds {_SHEET_ROWS:,} rows and "
                            f"{_CELL_CHARACTERS:,} characters a cell. Export CSV or Parquet."
                        )
                    for column, cell in enumerate(row):
                        (sheet.write_string if isinstance(cell, str) else sheet.write)(number, column, cell)
                    number += 1


def _parts(store: Store, query: str) -> Iterator[pd.DataFrame]:
    """Give every part the same types, even one that is empty or lacks a column's values."""
    types = {name: _TYPES.get(name, "string") for name in re.findall(r" AS (\w+)", query.rpartition("RETURN")[2])}
    parts = batches(store.stream(query, {}), _ROWS_AT_ONCE)
    yield pd.DataFrame(next(parts, []), columns=list(types)).astype(types)
    yield from (pd.DataFrame(part, columns=list(types)).astype(types) for part in parts)


def _write_csv(parts: Iterable[pd.DataFrame], path: Path) -> None:
    with path.open("w", encoding="utf-8-sig", newline="") as stream:  # The mark tells Excel the encoding.
        for number, part in enumerate(parts):
            write_csv(part, stream, header=number == 0)


def _write_parquet(parts: Iterable[pd.DataFrame], path: Path) -> None:
    import pyarrow
    from pyarrow import parquet

    converted = (pyarrow.Table.from_pandas(part, preserve_index=False) for part in parts)
    first = next(converted)
    with parquet.ParquetWriter(path, first.schema) as writer:
        writer.write_table(first)
        for table in converted:
            writer.write_table(table)
