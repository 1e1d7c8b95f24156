"""Writes a graph for other programs: tables, GraphML, or its taxonomy."""

import os
from pathlib import Path

from aspectgraph.errors import InputError
from aspectgraph.export.network import write_graphml
from aspectgraph.export.tables import check_folder, tables, write_folder, write_workbook
from aspectgraph.kg.store import Store
from aspectgraph.kg.themes import stored_taxonomy
from aspectgraph.output import replacing
from aspectgraph.topics.taxonomy import write_taxonomy

_ENDINGS = {".xlsx": "xlsx", ".graphml": "graphml", ".yaml": "yaml", ".yml": "yaml", ".parquet": "parquet"}
_FORMATS = ("csv", "parquet", "xlsx", "graphml", "yaml")


def export(store: Store, out: str | os.PathLike[str], form: str | None, overwrite: bool) -> Path:
    """Write `out` in the format that its ending names; with none, as a folder of CSV files. Return its path."""
    path = Path(out).expanduser()
    form = form or _ENDINGS.get(path.suffix.lower(), "csv")
    if form not in _FORMATS:
        raise InputError(f"There is no format {form!r}. Choose from {', '.join(_FORMATS)}.")
    if form in ("csv", "parquet"):
        check_folder(path, form, overwrite)
        with store.session():
            write_folder(tables(store), path, form)
        return path
    if path.is_dir():
        path /= f"{'taxonomy' if form == 'yaml' else 'reviews'}.{form}"
    if path.exists() and not overwrite:
        raise InputError(f"{path} exists. Choose another name, or add --overwrite (overwrite=True in Python).")
    with store.session(), replacing(path) as draft:
        if form == "xlsx":
            write_workbook(tables(store), draft)
        elif form == "graphml":
            write_graphml(store, draft)
        elif taxonomy := stored_taxonomy(store):
            write_taxonomy(taxonomy, draft)
        else:
            raise InputError(f"{store.name} has no themes yet.")
    return path
