"""What the graph page draws: an overview, and a view of each brand and product down to its reviews."""

from collections import defaultdict
from statistics import fmean
from typing import Any

import networkx as nx
import pandas as pd

from aspectgraph.queries.words import keep_best, quoted
from aspectgraph.records import SENTIMENT_SCORES
from aspectgraph.report.scores import Scores, specific
from aspectgraph.topics.taxonomy import OVERALL

_BRANDS, _PRODUCTS, _SUBJECTS, _TOPICS = 10, 40, 20, 12
_FOCUS_SUBJECTS, _FOCUS_PRODUCTS, _FOCUS_REVIEWS = 10, 10, 18
_LINKS = 2  # From a theme or topic to the brands that dwell on it most.
_REVIEW_CHARACTERS = 600


def views(scores: Scores) -> dict[str, nx.Graph]:
    """Return the overview under "", and each brand's and product's view under its node's id."""
    brands = scores.brand_volumes.head(_BRANDS)
    real = scores.volumes[scores.volumes["product"] != scores.volumes["brand"]]
    real = real[real["brand"].isin(brands.index) | real["brand"].isna()]
    # Take products from each brand in turn, so that a small one is not left bare.
    products = real.loc[real.groupby("brand", dropna=False).cumcount().sort_values(kind="stable").index[:_PRODUCTS]]

    whole, rows = nx.Graph(), {}
    for brand, reviews in brands.items():
        rows[f"brand:{brand}"] = own = scores.brands[scores.brands["brand"] == brand]
        whole.add_node(f"brand:{brand}", kind="brand", name=brand, reviews=reviews, score=_mean(own))
    for id_, name, brand, reviews in products.itertuples(index=False):
        rows[f"product:{id_}"] = own = scores.products[scores.products["product_id"] == id_]
        whole.add_node(f"product:{id_}", kind="product", name=name, reviews=reviews, score=_mean(own))
        whole.add_edges_from([(f"product:{id_}", f"brand:{brand}")] * (brand in brands.index))
    found = {"": whole} | {node: _focus(whole, node, own, scores.by) for node, own in rows.items()}
    _add_reviews(scores, found)
    _add_subjects(scores, whole, {node: own for node, own in rows.items() if node.startswith("brand:")} or rows)
    return found


def _mean(rows: pd.DataFrame) -> float | None:
    return None if rows.empty else float((rows["score"] * rows["reviews"]).sum() / rows["reviews"].sum())


def _add_subjects(scores: Scores, whole: nx.Graph, owners: dict[str, pd.DataFrame]) -> None:
    shares: defaultdict[str, dict[str, tuple[float, float | None]]] = defaultdict(dict)
    for owner, rows in owners.items():
        for subject, reviews, score in zip(rows["subject"], rows["reviews"], rows["score"], strict=True):
            shares[f"subject:{subject}"][owner] = reviews / whole.nodes[owner]["reviews"], score
    added = {
        f"subject:{row['subject']}": (scores.by, row["subject"], row)
        for row in specific(scores.overview).head(_SUBJECTS).to_dict("records")
    }
    if not scores.topics.empty:
        added |= {
            f"topic:{r['topic_id']}": ("topic", r["topic"], r) for r in scores.topics.head(_TOPICS).to_dict("records")
        }
        for row in scores.questions.topics(by="brand").to_dict("records"):
            if f"brand:{row['brand']}" in whole:
                shares[f"topic:{row['topic_id']}"][f"brand:{row['brand']}"] = row["share"], _known(row["score"])
    for node, (kind, name, row) in added.items():
        text = " ".join(row.get("examples", [])[:1])
        whole.add_node(node, kind=kind, name=name, reviews=row["reviews"], score=_known(row["score"]), text=text)
        links = sorted(shares[node].items(), key=lambda link: -link[1][0])[:_LINKS]
        whole.add_edges_from((node, owner, {"score": score}) for owner, (_, score) in links)
    if not nx.is_empty(whole) and nx.is_connected(whole):
        return
    parts = [max(part, key=lambda node: (whole.degree[node], node)) for part in nx.connected_components(whole)]
    whole.add_node("all", kind="all", name="All reviews", reviews=scores.stats["reviews"], score=_mean(scores.overview))
    whole.add_edges_from(("all", node) for node in parts)


def _known(score: float) -> float | None:
    return None if pd.isna(score) else score


def _focus(whole: nx.Graph, centre: str, rows: pd.DataFrame, kind: str) -> nx.Graph:
    view = nx.Graph()
    for node in [centre, *list(whole[centre])[:_FOCUS_PRODUCTS]]:
        view.add_node(node, **whole.nodes[node])
        view.add_edges_from([(centre, node)] * (node != centre))
    shown = pd.concat([specific(rows).nlargest(_FOCUS_SUBJECTS, "reviews"), rows[rows["subject"] == OVERALL]])
    for subject, reviews, score in zip(shown["subject"], shown["reviews"], shown["score"], strict=True):
        view.add_node(f"subject:{subject}", kind=kind, name=subject, reviews=reviews, score=score)
        view.add_edge(centre, f"subject:{subject}", score=score)
    return view


def _add_reviews(scores: Scores, found: dict[str, nx.Graph]) -> None:
    """Hang a random few of each view's reviews on the subjects that they mention, specific ones first."""
    chosen: defaultdict[str, list[tuple[Any, ...]]] = defaultdict(list)
    for review in scores.mentions():
        for centre in f"brand:{review['brand']}", f"product:{review['product_id']}":
            if centre in found:
                said = [(f"subject:{m[0]}", SENTIMENT_SCORES[m[3]]) for m in review["mentions"]]
                telling = any(node in found[centre] and node != f"subject:{OVERALL}" for node, _ in said)
                keep_best(chosen[centre], (telling, review["key"], said), _FOCUS_REVIEWS)
    reviews = quoted(scores.store, (key for best in chosen.values() for _, key, _ in best))
    for centre, best in chosen.items():
        view = found[centre]
        for telling, key, said in sorted(best):
            review, node = reviews[key], f"review:{key}"
            text = "\n".join(filter(None, [review["title"], review["text"]]))
            text = text if len(text) <= _REVIEW_CHARACTERS else text[:_REVIEW_CHARACTERS] + "…"
            score = fmean(score for _, score in said) if said else None
            view.add_node(node, kind="review", name=f"Review {review['review']}", reviews=1, score=score, text=text)
            subjects = {s for s, _ in said if s in view} - ({f"subject:{OVERALL}"} if telling else set())
            for subject in sorted(subjects):
                view.add_edge(node, subject, score=fmean(score for other, score in said if other == subject))
            view.add_edges_from([(node, centre)] * (not subjects))
