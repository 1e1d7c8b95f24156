"""Takes reviews out of the graph."""

import logging
import os
from collections.abc import Collection
from pathlib import Path, PurePath
from typing import Any

from aspectgraph.errors import QueryError
from aspectgraph.kg.rows import get_file_properties
from aspectgraph.kg.scores import refresh_scores
from aspectgraph.kg.store import Store, statement, statements
from aspectgraph.spool import Spool, batches

log = logging.getLogger("aspectgraph")

_REVIEWS_A_TRANSACTION = 1000


def remove_reviews(
    store: Store,
    ids: Collection[str] | None,
    products: Collection[str] | None,
    file: str | os.PathLike[str] | None,
    source: str | None,
) -> int:
    """Remove the reviews that meet every condition, and return their number. A doubtful request removes none.

    A review that another file also holds only loses `file`, unless `ids` names it.
    """
    if ids is None and products is None and file is None and source is None:
        raise QueryError("Say which reviews to remove: by --id, --product, --file or --source.")
    path = file and _stored_file(store, file)
    parameters = {"ids": ids, "products": products, "file": path, "source": source}
    keys, file_updates, seen = Spool[str](), Spool[dict[str, Any]](), set()
    for row in store.stream(*statement("removable", **parameters)):
        if path and ids is None and (other_files := [other for other in row["files"] or () if other != path]):
            properties = get_file_properties(other_files[-1] if row["file"] == path else row["file"], other_files)
            file_updates.append({"key": row["key"], "properties": properties})
        else:
            keys.append(row["key"])
        if ids is not None:
            if row["id"] in seen:
                raise QueryError(f"Several reviews have the id {row['id']!r}. Add --product, --file or --source.")
            seen.add(row["id"])
    if missing := set(ids or ()) - seen:
        raise QueryError(f"The graph has no such review with the id {min(missing)!r}. Nothing was removed.")
    if not len(keys) and not len(file_updates):
        raise QueryError("The graph has no such reviews. Nothing was removed.")
    for batch in batches(keys, _REVIEWS_A_TRANSACTION):
        store.write(statements("remove_reviews", keys=batch))
    for rows in batches(file_updates, _REVIEWS_A_TRANSACTION):
        store.write(statements("update_files", rows=rows))
    refresh_scores(store)
    if len(file_updates):
        log.info("Reviews of %s kept because another file holds them too: %s.", file, f"{len(file_updates):,}")
    return len(keys)


def _stored_file(store: Store, file: str | os.PathLike[str]) -> str:
    """Match a file by its whole path or, since it may have moved, by the end of the path that it had."""
    rows = store.read("MATCH (r:Review) UNWIND coalesce(r.files, [r.file]) AS file RETURN DISTINCT file", {})
    stored, parts = sorted(row["file"] for row in rows if row["file"]), PurePath(file).parts
    whole = str(Path(file).expanduser().resolve())
    matches = [whole] if whole in stored else [s for s in stored if parts and PurePath(s).parts[-len(parts) :] == parts]
    if len(matches) != 1:
        problem = "could be several files" if matches else "is not a file that the graph's reviews came from"
        raise QueryError(f"{file} {problem}: {', '.join((matches or stored)[:20]) or 'there are none'}.")
    return str(matches[0])
