"""Draws reviews at random, and writes them with their predictions as a sheet to correct."""

import os
import random
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Unpack

from aspectgraph.errors import InputError
from aspectgraph.evaluate.predictions import extracted
from aspectgraph.extract import load_extractor, take_options
from aspectgraph.ingest import Source
from aspectgraph.output import replacing, write_csv
from aspectgraph.pipeline import Options, read_input

_COLUMNS = ["id", "title", "text", "aspect", "opinion", "sentiment"]


def sample(
    *files: Source | Sequence[Source],
    out: str | os.PathLike[str] = "sample.xlsx",
    size: int = 100,
    seed: int = 0,
    products: Source | None = None,
    extractor: str | os.PathLike[str] = "neural",
    progress: bool = False,
    **options: Unpack[Options],
) -> Path:
    """Write a workbook or CSV file, which `evaluate` reads back, and return its path.

    Each review has a row of its own above its opinions, so deleting an opinion's row never loses the review.
    """
    import pandas as pd

    from aspectgraph.export.tables import write_workbook

    path = Path(out).expanduser()
    if path.exists():
        raise InputError(f"{out} exists, and may hold your corrections. Choose another --out.")
    if path.suffix.lower() not in (".xlsx", ".csv") or size < 1:
        raise InputError("A sample needs a --size of at least 1, and an --out that ends in .xlsx or .csv.")
    finder = load_extractor(extractor, **take_options(options))
    reviews = read_input(files, products, extractor, options).reviews
    known = [n for n, review in enumerate(reviews) if finder.languages is None or review.lang in finder.languages]
    if not known:
        raise InputError(f"None of the reviews is in a language that {finder.name} reads.")
    drawn = [reviews[n] for n in random.Random(seed).sample(known, min(size, len(known)))]

    def rows() -> Iterator[tuple[str | None, ...]]:
        for review, mentions in zip(drawn, extracted(drawn, finder, progress).mentions, strict=True):
            yield review.id, review.title, review.text, None, None, None
            yield from ((review.id, None, None, m.aspect, m.opinion, m.sentiment) for m in mentions or ())

    sheet = pd.DataFrame(rows(), columns=_COLUMNS, dtype=object)
    with replacing(path) as draft:
        if path.suffix.lower() == ".xlsx":
            write_workbook([("sample", [sheet])], draft, widths=[12, 24, 80, 24, 30, 12])
        else:
            with draft.open("w", encoding="utf-8-sig", newline="") as stream:
                write_csv(sheet, stream)
    return path
