"""DataFrames and Parquet files."""

from collections.abc import Iterator
from typing import IO, TYPE_CHECKING, Any

from aspectgraph.errors import InputError
from aspectgraph.ingest.formats.nesting import add_records
from aspectgraph.ingest.names import Wanted
from aspectgraph.ingest.table import Row, Table, distinct

if TYPE_CHECKING:
    import pandas as pd

PARQUET_SIGNATURE = b"PAR1"

_ROWS_AT_ONCE = 2000


def read_frame(frame: pd.DataFrame, wanted: Wanted) -> Table:
    """Read a DataFrame. An index that has a name counts as a column."""
    if not hasattr(frame, "itertuples"):
        raise InputError(f"Expected a file's path or a pandas DataFrame, not {type(frame).__name__}.")
    named = [name for name in frame.index.names if name is not None and name not in frame.columns]
    table = Table("the DataFrame" if wanted.reviews else "the products DataFrame", "row")
    add_records(table, enumerate(_rows(frame.reset_index(named) if named else frame), 1), wanted)
    return table


def read_parquet(name: str, stream: IO[bytes], wanted: Wanted) -> Table:
    """Read a Parquet file, a few rows at a time."""
    from pyarrow import ArrowException, parquet

    table = Table(name, "row")
    try:
        parts = parquet.ParquetFile(stream, pre_buffer=False, buffer_size=1 << 20).iter_batches(_ROWS_AT_ONCE)
        add_records(table, enumerate((row for part in parts for row in part.to_pylist()), 1), wanted)
    except ArrowException as error:
        raise InputError(f"{name} is not a Parquet file that can be read: {error}") from None
    return table


def _rows(frame: pd.DataFrame) -> Iterator[Row]:
    columns = distinct(map(str, frame.columns))
    for start in range(0, len(frame), _ROWS_AT_ONCE):
        part = frame.iloc[start : start + _ROWS_AT_ONCE]
        for cells in part.astype(object).where(part.notna(), None).itertuples(index=False, name=None):
            yield dict(zip(columns, map(_plain, cells), strict=True))


def _plain(cell: Any) -> Any:
    """Turn the arrays that pandas makes of lists back into lists."""
    cell = cell.tolist() if hasattr(cell, "tolist") else cell
    if isinstance(cell, dict):
        return {name: _plain(item) for name, item in cell.items()}
    return list(map(_plain, cell)) if isinstance(cell, list | tuple) else cell
