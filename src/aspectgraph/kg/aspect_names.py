"""Moves mentions that an earlier version of the normalization stored under the wrong Aspect node."""

import logging

from aspectgraph.kg import about
from aspectgraph.kg.store import Store, statement, statements
from aspectgraph.records import Mention
from aspectgraph.spool import Spool, batches
from aspectgraph.topics.aspects import subject_name

log = logging.getLogger("aspectgraph")

NORMALIZATION_VERSION = 2  # Increase it whenever `subject_name` changes its result for any mention.

_ROWS_PER_TRANSACTION = 2000


def migrate_aspect_names(store: Store) -> None:
    """Recompute every mention's Aspect from its stored terms, once per `NORMALIZATION_VERSION`."""
    if about.read(store).get("normalization", 1) >= NORMALIZATION_VERSION:
        return
    moves = Spool(
        {**row, "new_name": name}
        for row in store.stream(*statement("mention_terms"))
        if (name := subject_name(Mention(row["aspect"], None, row["opinion"], None, "", row["category"])))
        != row["name"]
    )
    for batch in batches(moves, _ROWS_PER_TRANSACTION):
        store.write(statements("move_mentions", rows=batch, keys=sorted({row["key"] for row in batch})))
    if len(moves):
        log.info("Mentions moved to a corrected aspect name: %s.", f"{len(moves):,}")
    store.write([about.update(normalization=NORMALIZATION_VERSION)])
