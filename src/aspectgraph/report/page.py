"""Writes the report: one HTML file with no script."""

import os
from pathlib import Path

import pandas as pd

from aspectgraph.kg.store import Store
from aspectgraph.output import check_page
from aspectgraph.report import corpus, evidence, movement, tables
from aspectgraph.report.findings import findings
from aspectgraph.report.rendering import commonest, render
from aspectgraph.report.scores import MIN_REVIEWS, Scores

_DRIVERS = 12


def write_report(store: Store, out: str | os.PathLike[str]) -> Path:
    """Write the report on a graph, and return its path."""
    path = check_page(out)
    with store.session():
        scores, data = Scores(store), corpus.gather(store)
        rivals, products = tables.brands(scores), tables.products(scores)
        columns = [tables.everyone(scores)] * (len(rivals.members) != 1 or _has_strays(scores)) + [rivals]
        found, sentiments = evidence.gather(scores, [*columns, *filter(None, [products])])
        drivers = pd.DataFrame({"subject": [], "stars_lost": [], "significant": pd.Series(dtype=bool)})
        if data.mean_rating is not None:
            drivers = scores.named(scores.questions.drivers(min_reviews=MIN_REVIEWS)).dropna(subset="low")
        timeline = movement.gather(scores)
        topic_brands = _topic_brands(scores)
    return render(
        "report.html.jinja",
        path,
        scores=scores,
        findings=findings(scores, drivers, timeline),
        columns=columns,
        products=products,
        evidence=found,
        numbers={place: number for number, place in enumerate(found)},
        drivers=drivers.head(_DRIVERS).to_dict("records"),
        movement=timeline,
        topic_brands=topic_brands,
        data=data,
        sentiments=dict(commonest(sentiments)),
        min_reviews=MIN_REVIEWS,
    )


def _has_strays(scores: Scores) -> bool:
    """Tell whether some reviews belong to no brand or, where there are no brands, to no product."""
    counted = scores.volumes["reviews"] if scores.brand_volumes.empty else scores.brand_volumes
    return bool(counted.sum() < scores.stats["reviews"])


def _topic_brands(scores: Scores) -> dict[int, tuple[str, float]]:
    """Return the large brand whose reviews dwell most on each topic, and the topic's share of them."""
    if scores.topics.empty or len(scores.brand_volumes) < 2:
        return {}
    rows = scores.questions.topics(by="brand", min_reviews=MIN_REVIEWS)
    rows = rows[rows["brand"].isin(scores.brand_volumes.index[:10])].sort_values("share", kind="stable")
    return {
        id_: (brand, share) for id_, brand, share in zip(rows["topic_id"], rows["brand"], rows["share"], strict=True)
    }
