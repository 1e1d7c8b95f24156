"""The public functions, which connect the stages. Each imports only the stages that it runs."""

import logging
import os
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from contextlib import AbstractContextManager, closing, nullcontext, suppress
from typing import TYPE_CHECKING, Any, Unpack

from aspectgraph import ingest
from aspectgraph.console import tracking
from aspectgraph.errors import InputError, StoreError
from aspectgraph.extract import ExtractOptions, Extractor, load_extractor, take_options
from aspectgraph.extract.cluster import on_cluster
from aspectgraph.extract.running import Runner, locally
from aspectgraph.ingest import ReadOptions, Source
from aspectgraph.ingest.limits import check_review
from aspectgraph.ingest.values import as_text
from aspectgraph.kg.store import DEFAULT_DB, Store, in_use, open_store
from aspectgraph.output import check_page
from aspectgraph.records import Review, Unscored
from aspectgraph.spool import Spool
from aspectgraph.summary import Summary

if TYPE_CHECKING:
    import pandas as pd

    from aspectgraph.graph import Graph
    from aspectgraph.topics.taxonomy import Theme

log = logging.getLogger("aspectgraph")


class Options(ReadOptions, ExtractOptions, total=False):
    """Overrides for reading, and the extractor's settings."""


def analyze(
    *files: Source | Sequence[Source],
    products: Source | None = None,
    db: str | os.PathLike[str] = DEFAULT_DB,
    extractor: str | os.PathLike[str] | None = None,
    taxonomy: str | os.PathLike[str] | None = None,
    topics: bool = True,
    report: str | os.PathLike[str] | None = None,
    sentiment_model: str | os.PathLike[str] | None = None,
    source: str | None = None,
    replace: bool = False,
    reextract: bool = False,
    cluster: str | None = None,
    progress: bool = False,
    **options: Unpack[Options],
) -> Graph:
    """Extract the opinions of files or DataFrames of reviews into the graph at `db`, and return it.

    Only new and changed reviews are extracted. Bad input raises before the graph is touched.
    `extractor` defaults to the graph's own, or "neural" for a new graph.
    `source` keeps these reviews' ids apart from the same ids of another origin, and `replace`
    lets them overwrite stored reviews that look unrelated. `reextract` lets this extractor replace
    another's opinions in the whole graph. `graph.summary` accounts for every row.
    A `taxonomy` file replaces the graph's themes, and a `sentiment_model` judges each review as a whole.
    Neither needs `files`.
    """
    from aspectgraph.extract.selection import select_extractor
    from aspectgraph.extract.sentiment import SentimentModel
    from aspectgraph.graph import Graph
    from aspectgraph.kg import about
    from aspectgraph.kg.load import load
    from aspectgraph.kg.plan import Plan
    from aspectgraph.kg.sentiments import update_sentiments
    from aspectgraph.kg.upkeep import bring_up_to_date

    if report is not None:
        check_page(report)
    store, themes = open_store(db), _themes(taxonomy)
    graph, judge = Graph(store), None if sentiment_model is None else SentimentModel(sentiment_model)

    def finish(themes: Sequence[Theme] | None, topics: bool) -> Graph:
        bring_up_to_date(store, themes, topics, progress=progress)
        if judge:
            update_sentiments(store, judge, progress)
        if report is not None:
            graph.report(report)
        return graph

    if (themes or judge) and not files:
        with store.session("write"):
            return finish(themes, topics=False)
    settings = _read_settings(store)
    selection = select_extractor(
        extractor, take_options(options), reextract, settings or {}, store.name, lambda: themes or _stored_themes(store)
    )
    finder, scales = selection.extractor, about.get_scales(settings or {})
    given = None if extractor is None and selection.name == "given" else extractor == "given"
    reading = _read_files(files, products, given=given, source=source or None, stored_scales=scales, **options)
    is_resuming = bool(settings and settings.get("switching") and settings.get("extractor") == selection.name)
    arguments = selection.name, selection.reader, replace, reextract or is_resuming
    plan = Plan(reading, None, *arguments) if settings is None else None  # Bad input must not create a graph.
    with _runner(finder, selection.argument, cluster) as run, store.session("create"):
        if _get_settings(store) != settings:  # Another run came in between.
            raise in_use(store.name)
        plan = Plan(reading, store, *arguments) if plan is None else plan
        reading.tables.clear()
        if selection.remedy and (count := plan.unlabeled_count if finder else len(plan)):
            raise InputError(
                f"The opinions in {store.name} come from the extractor {selection.name!r}, and {count:,} "
                f"review{'s have' if count > 1 else ' has'} none yet. {selection.remedy}"
            )
        properties = {
            "extractor_settings": selection.settings,
            "scales": about.merge_scales(settings or {}, reading.scales),
        }
        with tracking(len(plan), progress) as track:
            unscored = load(store, plan, lambda reviews: track(run(reviews)), properties)
        graph.summary = Summary(
            *(plan.new, plan.replaced, plan.unchanged, plan.repeated, reading.skipped, reading.not_understood),
            *(reading.trimmed, len(plan.reread), (*reading.problems,)),
            unscored={outcome.reason: count for outcome, count in unscored.most_common()},
            failed=sum(count for outcome, count in unscored.items() if outcome.failed),
            extraction=(*finder.account(),) if finder else (),
        )
        about.record_run(store, graph.summary, reading.files)
        return finish(themes or (None if about.read(store).get("taxonomy") or not finder else finder.themes), topics)


def copy(source: str | os.PathLike[str], target: str | os.PathLike[str], progress: bool = False) -> Graph:
    """Copy a graph to another folder or a Neo4j server, with no extraction, and return the copy."""
    from aspectgraph.graph import Graph
    from aspectgraph.kg.copying import copy_graph

    store = open_store(target)
    with closing(open_store(source)) as origin:
        copy_graph(origin, store, progress)
    return Graph(store)


def read_reviews(
    *files: Source | Sequence[Source], products: Source | None = None, **options: Unpack[ReadOptions]
) -> pd.DataFrame:
    """Return reviews as `analyze` reads them: `id, text, title, rating, date, product, brand, product_id`."""
    import pandas as pd

    columns = ["id", "text", "title", "rating", "date", "product", "brand", "product_id"]
    reviews = read_input(files, products, None, options).reviews
    frame = pd.DataFrame([[getattr(review, name) for name in columns] for review in reviews], columns=columns)
    frame["product"] = frame["product"].fillna(frame["product_id"])
    return frame.astype({"rating": float, "date": "datetime64[s]"})


def extract_reviews(
    *files: Source | Sequence[Source],
    products: Source | None = None,
    extractor: str | os.PathLike[str] = "neural",
    taxonomy: str | os.PathLike[str] | None = None,
    cluster: str | None = None,
    progress: bool = False,
    **options: Unpack[Options],
) -> Iterator[dict[str, Any]]:
    """Yield a record for each review of some files or DataFrames, in their order, with no graph."""
    finder = load_extractor(extractor, _themes(taxonomy), **take_options(options))
    reviews = read_input(files, products, extractor, options).reviews
    return _records(reviews, finder, _runner(finder, extractor, cluster), progress)


def extract_opinions(
    texts: str | Iterable[str | None],
    extractor: str | os.PathLike[str] = "neural",
    progress: bool = False,
    taxonomy: str | os.PathLike[str] | None = None,
    **options: Unpack[ExtractOptions],
) -> list[dict[str, Any]]:
    """Return a record for each text, in order. Spans index the record's `text`, which has lost any markup.

    >>> [record] = extract_opinions(["The battery is great."])
    >>> [(o["aspect"], o["opinion"], o["sentiment"]) for o in record["opinions"]]
    [('battery', 'great', 'positive')]
    """
    if extractor == "given" or hasattr(texts, "columns"):
        raise InputError("extract_opinions takes plain texts. For a table or for given opinions, use extract_reviews.")
    reviews = Spool[Review]()
    for position, text in enumerate(map(as_text, [texts] if isinstance(texts, str) else texts)):
        check_review(len(text), f"Text {position}")
        words = ingest.clean(text)[0]
        reviews.append(Review(str(position), words, lang=ingest.language(words)))
    finder = load_extractor(extractor, _themes(taxonomy), **options)
    return list(_records(reviews, finder, locally(finder), progress))


def read_input(files: Iterable[Any], products: Source | None, extractor: object, options: Any) -> ingest.Reading:
    """Read files and lists of files, and log how."""
    return _read_files(files, products, given=extractor == "given", **options)


def _read_files(files: Iterable[Any], products: Source | None, **options: Any) -> ingest.Reading:
    sources = [one for file in files for one in (file if isinstance(file, list | tuple) else [file])]
    reading = ingest.read(sources, products, **options)
    for layout in dict.fromkeys(reading.layouts):
        log.info("%s", layout)
    for problem in dict.fromkeys(reading.problems):
        log.warning("%s", problem)
    return reading


def _themes(taxonomy: str | os.PathLike[str] | None) -> list[Theme] | None:
    if taxonomy is None:
        return None
    from aspectgraph.topics.matching import load_taxonomy

    return load_taxonomy(taxonomy)


def _read_settings(store: Store) -> dict[str, Any] | None:
    with suppress(StoreError), store.session():  # There may be no graph yet. Any other fault shows again later.
        return _get_settings(store)
    return None


def _get_settings(store: Store) -> dict[str, Any] | None:
    """Return the graph's properties that decide how input is read and extracted, or None if it has no reviews."""
    from aspectgraph.kg import about

    if not store.read("MATCH (r:Review) RETURN r.key AS key LIMIT 1", {}):
        return None
    properties = about.read(store)
    return {name: properties.get(name) for name in ("extractor", "extractor_settings", "reader", "switching", "scales")}


def _stored_themes(store: Store) -> list[Theme] | None:
    from aspectgraph.kg.themes import stored_taxonomy

    with suppress(StoreError), store.session():  # There may be no graph yet. Any other fault shows again later.
        return stored_taxonomy(store)
    return None


def _runner(
    finder: Extractor | None, extractor: str | os.PathLike[str], cluster: str | None
) -> AbstractContextManager[Runner]:
    if finder is None:  # The run stops if any review needs it.
        return nullcontext(lambda _: iter(()))
    if extractor == "given":  # There is no work to share.
        return nullcontext(finder.extract)
    return locally(finder) if cluster is None else on_cluster(cluster, extractor, finder.version)


def _records(
    reviews: Spool[Review], finder: Extractor, runner: AbstractContextManager[Runner], progress: bool
) -> Iterator[dict[str, Any]]:
    unscored = Counter[str]()
    with runner as run, tracking(len(reviews), progress) as track:
        for review, outcome in zip(reviews, track(run(reviews)), strict=True):
            unscored.update([outcome.reason] if isinstance(outcome, Unscored) else [])
            yield review.to_record(outcome)
    for reason, count in unscored.most_common():
        log.warning("Not scored (%s): %s.", reason, f"{count:,}")
    for line in finder.account():
        log.info("%s", line)
