"""Measures the false-positive rate and power of `drivers` and `brands`, by simulation on the layout of real graphs."""

import argparse

import numpy as np
import pandas as pd
from scipy.special import expit, logit

import aspectgraph
from aspectgraph.queries.clustering import compute_effective_reviews
from aspectgraph.queries.complaints import estimate_costs
from aspectgraph.queries.rankings import classify_standing

COMPLAINTS = """
MATCH (r:Review) WHERE r.unscored IS NULL AND r.rating IS NOT NULL
CALL (r) {
  MATCH (r)-[m:MENTIONS]->(a:Aspect)
  WITH CASE $by WHEN 'theme' THEN coalesce(m.theme, a.theme) ELSE a.name END AS subject, avg(m.score) AS score
  WHERE score < 0.5 AND NOT subject IN ['(overall)', '(other)']
  RETURN collect(subject) AS complaints
}
RETURN r.key AS key, r.rating AS rating, complaints ORDER BY key
"""
MIN_REVIEWS = 5


def fit_drivers(complaints: pd.Series, ratings: np.ndarray) -> pd.DataFrame:
    """Group the reviews as drivers.cypher does, and return the table of `drivers`."""
    group_ids, groups = pd.factorize(complaints)
    counts = np.bincount(group_ids)
    sums = {"rating": np.bincount(group_ids, ratings) / counts, "squares": np.bincount(group_ids, ratings**2)}
    return estimate_costs(pd.DataFrame({"complaints": list(groups), "reviews": counts, **sums}), MIN_REVIEWS)


def simulate_drivers(reviews: pd.DataFrame, size: int, repeats: int) -> str:
    """Return the rate of tables with a finding under shuffled ratings, then the power and coverage of one effect.

    The effect: half of the reviews with one of the five commonest complaints get the lowest rating.
    """
    rng, results = np.random.default_rng(0), []
    for _ in range(repeats):
        sample = reviews.sample(size, random_state=rng)
        complaints, ratings = sample["complaints"], rng.permutation(sample["rating"].to_numpy(float))
        rows = fit_drivers(complaints, ratings)
        if rows.empty:
            continue
        subject = rng.choice(rows["subject"].head(5))
        is_lowered = np.array([subject in own for own in complaints]) & (rng.random(size) < 0.5)
        row = fit_drivers(complaints, np.where(is_lowered, ratings.min(), ratings)).set_index("subject").loc[subject]
        is_covered = row["low"] <= (ratings.mean() - ratings.min()) / 2 <= row["high"]
        results.append((rows["significant"].any(), row["significant"], is_covered))
    return " | ".join(f"{rate:.1%}" for rate in np.mean(results, axis=0))


def rank_brands(products: pd.DataFrame, is_clustered: bool) -> pd.DataFrame:
    """Aggregate product scores as brands.cypher does, and add `standing`."""
    count, score = products["reviews"], products["score"]
    terms = products[["theme", "brand", "reviews"]].assign(
        products=1, review_squares=count**2, score_sum=score * count, score_squares=score**2 * count
    )
    rows = terms.groupby(["theme", "brand"], as_index=False).sum()
    rows = rows.assign(between=rows["review_squares"] / rows["reviews"] ** 2, within=1 / rows["reviews"])
    sums = rows[["products", "review_squares", "score_sum", "score_squares", "between", "within"]].to_numpy()
    totals = rows.groupby("theme")[["score_sum", "reviews"]].transform("sum")
    rows = rows.assign(
        score=rows["score_sum"] / rows["reviews"],
        effective_reviews=compute_effective_reviews(rows["theme"], rows["reviews"], sums, is_clustered),
        average=totals["score_sum"] / totals["reviews"],
        subject_reviews=totals["reviews"],
        percentile=np.where(rows["reviews"] >= MIN_REVIEWS, 50, np.nan),
        members=rows["brand"].map(lambda brand: [brand]),
    )
    return rows.assign(standing=classify_standing(rows, "theme")).set_index(["theme", "brand"])


def simulate_brands(products: pd.DataFrame, deviation: float, is_clustered: bool, repeats: int) -> str:
    """Return the rate of tables with a finding when brands are equal, then the power for one worse brand.

    Each product's log-odds on a theme is the theme's plus a normal effect with the standard deviation `deviation`.
    The worse brand, one of the 10 (theme, brand) pairs with the most reviews, has log-odds lower by 2.
    """
    rng, results = np.random.default_rng(0), []
    theme_odds = logit(products.groupby("theme")["score"].transform("mean").clip(0.1, 0.9))
    largest_pairs = products.groupby(["theme", "brand"])["reviews"].sum().nlargest(10).index
    for _ in range(repeats):
        theme, brand = largest_pairs[rng.integers(len(largest_pairs))]
        odds = theme_odds + rng.normal(0, deviation, len(products))
        tables = []
        for effect in 0, 2 * ((products["theme"] == theme) & (products["brand"] == brand)):
            scores = rng.binomial(products["reviews"], expit(odds - effect)) / products["reviews"]
            tables.append(rank_brands(products.assign(score=scores), is_clustered)["standing"])
        results.append(((tables[0] != "average").any(), tables[1][theme, brand] == "below"))
    return " | ".join(f"{rate:.1%}" for rate in np.mean(results, axis=0))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("query", choices=["drivers", "brands"])
    parser.add_argument("graphs", nargs="+", metavar="DB")
    parser.add_argument("--repeats", type=int, default=200)
    options = parser.parse_args()
    if options.query == "drivers":
        print("| Graph | By | Reviews | False positives | Power | Coverage |")
    else:
        print(
            "| Graph | Product deviation | Independent: false positives | Power | Clustered: false positives | Power |"
        )
    print("|---|---|--:|--:|--:|--:|")
    for db in options.graphs:
        graph = aspectgraph.open_graph(db)
        if options.query == "drivers":
            for by in "theme", "aspect":
                reviews = graph.cypher(COMPLAINTS, by=by)
                reviews["complaints"] = reviews["complaints"].map(lambda names: tuple(sorted(names)))
                for size in min(300, len(reviews)), len(reviews):
                    print(f"| {db} | {by} | {size} | {simulate_drivers(reviews, size, options.repeats)} |", flush=True)
            continue
        products = graph.products(by="theme")
        products = products[products.groupby("brand")["product_id"].transform("nunique") > 1]
        for deviation in 0, 0.5, 1:
            rates = (simulate_brands(products, deviation, clustered, options.repeats) for clustered in (False, True))
            print(f"| {db} | {deviation} | {' | '.join(rates)} |", flush=True)


if __name__ == "__main__":
    main()
