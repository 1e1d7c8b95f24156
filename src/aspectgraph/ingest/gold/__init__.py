"""Reads labelled reviews: gold labels, predictions and training data. Texts are never cleaned.

A broken label refuses the whole file, since leaving it out would change a score.
"""

import os
import re
from collections.abc import Iterable, Sequence
from pathlib import Path

from aspectgraph.errors import InputError
from aspectgraph.ingest.formats import Source, frames, read_tables, streams, workbooks
from aspectgraph.ingest.gold.semeval import read_aste, read_xml
from aspectgraph.ingest.gold.tables import read_table
from aspectgraph.ingest.language import language
from aspectgraph.ingest.names import Wanted
from aspectgraph.records import Mention, Review

PARTS = ("aspect", "opinion", "sentiment", "category")

_ASTE = re.compile(r"\s*.*####\s*\[")


def source_name(source: Source) -> str:
    """Name a file or DataFrame in messages."""
    return str(source) if isinstance(source, str | os.PathLike) else "the DataFrame"


def read_labelled(source: Source) -> list[Review]:
    """Read our JSON Lines, SemEval XML, ASTE text, or a table. A sentiment that is not labelled is ""."""
    reviews = _read_marked(source)
    if reviews is None:
        tables = read_tables(source, Wanted(reviews=True))
        reviews = read_table(max(tables, key=lambda table: len(table.rows)))
    if not reviews:
        raise InputError(f"{source_name(source)} has no reviews.")
    return [review._replace(lang=(review.lang or language(review.words))[:2].lower()) for review in reviews]


def labelled_parts(reviews: Iterable[Review]) -> list[str]:
    """Return the parts of a mention that the reviews label at all."""
    mentions = [mention for review in reviews for mention in review.opinions or ()]
    return [part for part in PARTS if any(getattr(mention, part) for mention in mentions)]


def labels_of(reviews: Sequence[Review], parts: Sequence[str]) -> list[list[Mention]]:
    """Return each review's labels that bear on `parts`.

    SemEval-2014 lists terms and categories apart, and a category with no term is then no unnamed aspect.
    """
    labels = [list(review.opinions or ()) for review in reviews]
    apart = not any(m.category and (m.aspect or m.opinion) for mentions in labels for m in mentions)
    if "category" in parts:
        return [[m for m in mentions if m.category] for mentions in labels]
    return [[m for m in mentions if not (apart and m.category)] for mentions in labels]


def _read_marked(source: Source) -> list[Review] | None:
    if not isinstance(source, str | os.PathLike) or not Path(source).expanduser().is_file():
        return None
    with streams.opening(str(source)), streams.open_bytes(source) as stream:
        if streams.peek(stream, 4) in (*workbooks.SIGNATURES, frames.PARQUET_SIGNATURE):
            return None
        text = streams.decode(stream)
        head = streams.peek(text, 10_000)
        if head.lstrip().startswith("<"):
            return read_xml(str(source), text.read())
        return read_aste(str(source), text) if _ASTE.match(head) and not head.lstrip().startswith('{"') else None
