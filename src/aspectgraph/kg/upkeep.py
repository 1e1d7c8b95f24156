"""All that follows from the reviews: themes, stored scores and topics. Each step resumes where it was stopped."""

import logging
from collections.abc import Sequence
from functools import cache

from aspectgraph.kg import about
from aspectgraph.kg.aspect_names import migrate_aspect_names
from aspectgraph.kg.scores import refresh_scores
from aspectgraph.kg.store import Store, statement
from aspectgraph.kg.taxonomy_origin import infer_taxonomy_origin
from aspectgraph.kg.themes import back_up_user_taxonomy, is_taxonomy_generated, update_themes
from aspectgraph.kg.topics import update_topics
from aspectgraph.topics.embedding import MULTILINGUAL, Embedder, load_embedder, model_for
from aspectgraph.topics.taxonomy import Theme

log = logging.getLogger("aspectgraph")

_WITHOUT = "there are no topics, and themes go by their words alone, until an `aspectgraph analyze` can load it"


def bring_up_to_date(
    store: Store,
    taxonomy: Sequence[Theme] | None,
    topics: bool,
    refit: str | None = None,
    method: str = "kmeans",
    progress: bool = False,
) -> None:
    """Update stale aspect names, themes, scores and topics.

    `refit` is what to fit from scratch: "themes", "topics" or "all". Only "themes" replaces a user's taxonomy.
    """
    refit_topics = refit in ("topics", "all")

    @cache
    def embedder() -> Embedder | None:
        if about.read(store).get("embedder") == MULTILINGUAL and not refit_topics:
            return load_embedder(MULTILINGUAL, _WITHOUT)
        [counts] = store.read(*statement("languages"))
        return load_embedder(model_for(**counts), _WITHOUT)

    store.write([about.update(updating=True)])
    if taxonomy is None:
        infer_taxonomy_origin(store, embedder)
    migrate_aspect_names(store)  # After the inference, which needs the names that the taxonomy was fitted on.
    refit_themes = refit == "themes" or (refit == "all" and is_taxonomy_generated(store))
    if refit == "themes":
        back_up_user_taxonomy(store)
    elif refit == "all" and not refit_themes:
        log.info("The graph's taxonomy is kept, since it may be your own. `aspectgraph refit themes` replaces it.")
    update_themes(store, embedder, taxonomy, refit_themes, reassign=refit == "all")
    refresh_scores(store)
    if topics:
        update_topics(store, embedder, method, progress, refit_topics)
    store.write([about.update(updating=None)])
