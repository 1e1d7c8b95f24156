"""Keeps the graph's taxonomy, and every aspect and mention under its theme."""

import json
import logging
from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Sequence
from dataclasses import asdict
from functools import lru_cache
from itertools import count
from pathlib import Path
from typing import Any

from aspectgraph.kg import about
from aspectgraph.kg.sampling import compare_with_snapshot, sample_reviews, take_snapshot
from aspectgraph.kg.store import Store, statement, statements
from aspectgraph.output import replacing
from aspectgraph.records import digest
from aspectgraph.spool import Spool, batches
from aspectgraph.topics.embedding import Embedder, LazyEmbedder
from aspectgraph.topics.grouping import Usage, make_taxonomy, with_implied
from aspectgraph.topics.matching import Matcher
from aspectgraph.topics.taxonomy import OTHER, OVERALL, Theme, write_taxonomy

log = logging.getLogger("aspectgraph")

GENERATED, USER, UNKNOWN = "generated", "user", "unknown"  # The values of `AspectGraph.taxonomy_origin`.
SAMPLE_REVIEWS = 10_000

_MAX_UNSEEN_FRACTION = 0.03  # A generated taxonomy grows once this fraction of the reviews is newer than its fit.
_ROWS_A_TRANSACTION = 2000


def stored_taxonomy(store: Store) -> list[Theme]:
    """Return the graph's taxonomy, which is empty before the first opinion."""
    entries = json.loads(about.read(store).get("taxonomy") or "[]")
    return [
        Theme(
            e["name"], e["description"], tuple(e["keywords"]), None if e["opinions"] is None else tuple(e["opinions"])
        )
        for e in entries
    ]


def is_taxonomy_generated(store: Store) -> bool:
    """Tell whether the taxonomy may be fitted again: it is missing, or generated and no extractor depends on it."""
    graph = about.read(store)
    if not graph.get("taxonomy"):
        return True
    # The keywords extractor searches for the taxonomy's keywords, so a change would extract every review again.
    return graph.get("taxonomy_origin") == GENERATED and graph.get("extractor") != "keywords"


def update_themes(
    store: Store, embedder: LazyEmbedder, taxonomy: Sequence[Theme] | None, refit: bool = False, reassign: bool = False
) -> None:
    """Apply `taxonomy`, fit a new one with `refit`, or grow a generated one. Then assign the aspects without a theme.

    `reassign` assigns all aspects again, even if the taxonomy stays the same.
    """
    graph, stored = about.read(store), stored_taxonomy(store)
    is_recovering = bool(graph.get("themed_offline")) and embedder() is not None
    brands = [row["name"] for row in store.read(*statement("own_names"))]
    if taxonomy is not None:
        if graph.get("taxonomy_origin") != USER or list(taxonomy) != stored or is_recovering or reassign:
            _replace_taxonomy(store, taxonomy, taxonomy_origin=USER, theme_snapshot=None, themed_offline=None)
    elif refit or not stored or (is_taxonomy_generated(store) and (is_recovering or _is_fit_stale(store, graph))):
        previous = [] if refit else stored
        if fitted := fit_taxonomy(sample_reviews(store, SAMPLE_REVIEWS), brands, embedder, previous):
            state = {"theme_snapshot": take_snapshot(store), "themed_offline": embedder() is None or None}
            _replace_taxonomy(store, fitted, taxonomy_origin=GENERATED, **state)
            _log_changes(previous, fitted)
    elif is_recovering or reassign:
        _replace_taxonomy(store, stored, themed_offline=None)
    if not about.read(store).get("themed"):
        _assign_themes(store, brands, embedder)


def back_up_user_taxonomy(store: Store) -> None:
    """Write a taxonomy that may be the user's to the working directory, under a name derived from its content."""
    graph = about.read(store)
    if (taxonomy := stored_taxonomy(store)) and graph.get("taxonomy_origin") != GENERATED:
        path = Path(f"themes-{digest(graph['taxonomy'])[:8]}.yaml").resolve()
        # An existing file may be an earlier backup that the user has edited since.
        candidates = (path.with_stem(f"{path.stem}-{number}") if number else path for number in count())
        path = next(candidate for candidate in candidates if not candidate.exists())
        with replacing(path) as temporary_path:
            write_taxonomy(taxonomy, temporary_path)
        log.warning("The previous taxonomy is saved as %s. Pass it to `analyze --taxonomy` to restore it.", path)


def write_themes(store: Store, taxonomy: Sequence[Theme], themes_of_aspects: dict[str, str]) -> None:
    """Make the Theme nodes, and link aspects to them."""
    rest = {OVERALL: Theme(OVERALL, "The product as a whole"), OTHER: Theme(OTHER, "Aspects that fit no theme")}
    themes = {name: theme for name, theme in rest.items() if taxonomy or name in themes_of_aspects.values()}
    themes |= {theme.name: theme for theme in taxonomy}
    rows = [{"name": t.name, "description": t.description, "keywords": t.keywords} for t in themes.values()]
    store.write(statements("write_themes", themes=rows, names=list(themes)))
    for batch in batches(themes_of_aspects.items(), _ROWS_A_TRANSACTION):
        store.write(statements("write_aspect_themes", rows=[{"aspect": a, "theme": theme} for a, theme in batch]))


def fit_taxonomy(
    reviews: Iterable[dict[str, Any]], brands: Collection[str], embedder: LazyEmbedder, previous: Sequence[Theme] = ()
) -> list[Theme]:
    """Generate a taxonomy for sampled reviews that retains the themes of `previous`. Without mentions it is empty."""
    usage: defaultdict[str, Usage] = defaultdict(Usage)
    opinions = Counter[str]()
    for review in reviews:
        for aspect, opinion, field, (start, end, *_) in review["mentions"]:
            text = (review[field] or "") if start >= 0 else ""
            usage[aspect].see(text[max(0, start - 20) : start], text[start:end])
            opinions[opinion or ""] += 1
    if not usage:
        return []
    themes = make_taxonomy(usage, brands, embedder(), previous)
    return with_implied(themes, opinions, opinions.total(), has_limit=not previous)


def _is_fit_stale(store: Store, graph: dict[str, Any]) -> bool:
    if not (snapshot := graph.get("theme_snapshot")):
        return True
    return not graph.get("themed") and compare_with_snapshot(store, snapshot).unseen_fraction >= _MAX_UNSEEN_FRACTION


def _replace_taxonomy(store: Store, taxonomy: Sequence[Theme], **properties: object) -> None:
    text = json.dumps([asdict(theme) for theme in taxonomy])
    store.write([about.update(taxonomy=text, **properties), *statements("clear_themes")])


def _log_changes(previous: Sequence[Theme], current: Sequence[Theme]) -> None:
    before, after = ({theme.name for theme in themes} for themes in (previous, current))
    if previous and after - before:
        log.info("New themes: %s.", ", ".join(sorted(after - before)))
    if before - after:
        log.info("Themes that name the product, now in %s: %s.", OVERALL, ", ".join(sorted(before - after)))


def _assign_themes(store: Store, brands: Collection[str], embedder: LazyEmbedder) -> None:
    def load_embedder_or_set_flag() -> Embedder | None:
        if (loaded := embedder()) is None:
            store.write([about.update(themed_offline=True)])
        return loaded

    taxonomy = stored_taxonomy(store)
    matcher = Matcher(taxonomy, brands)
    unplaced = [row["name"] for row in store.read("MATCH (a:Aspect) WHERE a.theme IS NULL RETURN a.name AS name", {})]
    write_themes(store, taxonomy, matcher.assign(unplaced, load_embedder_or_set_flag))
    for batch in batches(_implied_changes(store, matcher), _ROWS_A_TRANSACTION):
        store.write(statements("write_implied", rows=batch))
    store.write([about.update(themed=True)])


def _implied_changes(store: Store, matcher: Matcher) -> Spool[dict[str, Any]]:
    """Find the mentions of the product as a whole whose words imply another theme than they have."""
    implied, changes = lru_cache(65_536)(matcher.implied), Spool[dict[str, Any]]()
    for row in store.stream(*statement("overall_mentions")):
        if (theme := implied(row["opinion"]) if row.pop("overall") else None) != row["theme"]:
            changes.append({**row, "theme": theme})
    return changes
