"""Every question against an independent computation in pandas, on enough data to expose an engine's faults."""

import random
from itertools import combinations

import numpy as np
import pandas as pd
import pytest
import statsmodels.api as sm
import yaml
from helpers import labelled, write_lines
from scipy import stats

import aspectgraph
from aspectgraph import QueryError
from aspectgraph.queries.certainty import wilson
from aspectgraph.queries.clustering import compute_effective_reviews
from aspectgraph.queries.questions import NAMES

SCORES = {"positive": 1, "neutral": 0.5, "negative": 0}
WORDS = {1: "good", 0.5: "okay", 0: "bad"}
THEMES = {"power": ["battery", "charger"], "money": ["price", "cost"], "screen": ["screen"], "parts": ["part"]}
ASPECTS = [None, "battery", "screen", "price", "cost", "charger", *(f"part {letter}" for letter in "bcdefgh")]
FILTERS = {
    "none": ({}, "review >= 0"),
    "dates": ({"since": "2023-Q2", "until": "2024-06"}, "'2023-04-01' <= date <= '2024-06-30'"),
    "stars": ({"min_rating": 2, "max_rating": 4}, "2 <= rating <= 4"),
    "brand": ({"brand": "B1"}, "brand == 'b1'"),
    "product": ({"product": "p2", "max_rating": 4}, "product_id == 'p2' and rating <= 4"),
}
filtered = pytest.mark.parametrize("chosen", FILTERS)
grouped = pytest.mark.parametrize("by", ["aspect", "theme"])


@pytest.fixture(scope="module", params=["embedded", "neo4j"])
def large(request, tmp_path_factory):
    """A graph, its reviews and its mentions: with ties, repeated mentions, and missing brands, dates and ratings."""
    rng, folder = random.Random(1), tmp_path_factory.mktemp("large")
    themes = {a: t for t, words in THEMES.items() for a in ASPECTS[1:] if a.split()[0] in words}
    records, rows = [], []
    for number in range(11_000):
        product = int(rng.paretovariate(0.4)) % 90
        fields = {
            "product_id": f"p{product}" if product else None,
            "brand": f"b{product % 11}" if product % 11 else None,
            "rating": rng.choice([None, 1, 2, 3, 4, 4.5, 5]),
            "date": f"{rng.randint(2023, 2024)}-{rng.randint(1, 12):02}-{rng.choice([1, 28]):02}"
            if number % 9
            else None,
        }
        chosen = rng.choices(ASPECTS, range(len(ASPECTS), 0, -1), k=rng.randint(0, 6))
        opinions = [(aspect, rng.choices(list(SCORES), [1 + product % 5, 0.3, 1])[0]) for aspect in chosen]
        records.append(labelled(*opinions, id=number, **fields))
        rows += [(number, a or "(overall)", themes.get(a, "(overall)"), s, SCORES[s]) for a, s in opinions]
    (folder / "t.yaml").write_text(yaml.safe_dump(THEMES))
    db = folder / "g" if request.param == "embedded" else request.getfixturevalue("server").emptied()
    file = write_lines(folder / "r.jsonl", records)
    graph = aspectgraph.analyze(file, extractor="given", db=db, taxonomy=folder / "t.yaml")
    reviews = pd.DataFrame(records).drop(columns=["text", "opinions"]).rename(columns={"id": "review"})
    mentions = pd.DataFrame(rows, columns=["review", "aspect", "theme", "sentiment", "score"]).merge(reviews)
    assert len(mentions) > 30_000
    return graph, reviews, mentions


def narrowed(large, chosen):
    options, condition = FILTERS[chosen]
    return large[0], options, large[1].query(condition), large[2].query(condition)


def per_review(mentions, by):
    keys = ["review", by, "product_id", "brand", "date"]
    return mentions.groupby(keys, dropna=False)["score"].mean().reset_index()


def same(found, expected, keys):
    expected = expected.reset_index() if keys[0] not in expected else expected
    left, right = (rows[list(expected)].set_index(keys).sort_index().astype(float) for rows in (found, expected))
    assert len(right)
    pd.testing.assert_frame_equal(left, right, check_index_type=False, atol=1e-7)


def product_scores(mentions, by):
    rows = per_review(mentions, by).dropna(subset="product_id")
    return (
        rows.groupby(["product_id", "brand", by], dropna=False)["score"].agg(score="mean", reviews="size").reset_index()
    )


def ranked(scores, member, by, least):
    expected = []
    for _, rows in scores.groupby(by):
        average = (rows["score"] * rows["reviews"]).sum() / rows["reviews"].sum()
        adjusted = (rows["score"] * rows["reviews"] + 5 * average) / (rows["reviews"] + 5)
        field = adjusted[rows["reviews"] >= least]
        percentile = [
            100 * ((field < a - 1e-9).sum() + ((field - a).abs() <= 1e-9).sum() / 2) / len(field) for a in field
        ]
        expected.append(rows.assign(adjusted=adjusted, percentile=pd.Series(percentile, field.index, float)))
    return pd.concat(expected)[[member, by, "score", "reviews", "adjusted", "percentile"]]


def compute_cluster_sums(products):
    count, score, weight = products["reviews"], products["score"], products["weight"] / products["weight"].sum()
    return [len(products), count @ count, count @ score, count @ score**2, weight @ weight, weight**2 @ (1 / count)]


def complaints(reviews, mentions, by):
    table = per_review(mentions, by).pivot(index="review", columns=by, values="score") < 0.5
    return table.drop(columns="(overall)").reindex(reviews["review"], fill_value=False)


def test_stats(large):
    graph, reviews, mentions = large
    assert graph.stats().iloc[0, :6].tolist() == [
        len(reviews),
        reviews["product_id"].nunique(),
        10,
        len(mentions),
        13,
        6,
    ]


@filtered
@grouped
def test_aspects(large, chosen, by):
    graph, options, reviews, mentions = narrowed(large, chosen)
    expected = (
        per_review(mentions, by)
        .groupby(by)["score"]
        .agg(score="mean", reviews="size", praise=lambda s: (s > 0.5).sum(), complaints=lambda s: (s < 0.5).sum())
    )
    same(graph.aspects(by=by, **options), expected.assign(share=expected["reviews"] / len(reviews)), [by])


@grouped
@pytest.mark.parametrize(("chosen", "least"), [("none", 1), ("none", 5), ("dates", 5), ("stars", 20)])
def test_products(large, chosen, least, by):
    graph, options, _, mentions = narrowed(large, chosen)
    found = graph.products(by=by, min_reviews=least, **options)
    assert least > 5 or found.dropna(subset="percentile").duplicated([by, "percentile"]).any()
    same(found, ranked(product_scores(mentions, by), "product_id", by, least), ["product_id", by])
    assert all(own["percentile"].fillna(-1).is_monotonic_decreasing for _, own in found.groupby(by))


@grouped
@pytest.mark.parametrize("weight", ["mentions", "all-reviews"])
@pytest.mark.parametrize("chosen", ["none", "dates"])
def test_brands(large, chosen, weight, by):
    graph, options, _, mentions = narrowed(large, chosen)
    scores, totals = product_scores(mentions, by), large[1]["product_id"].value_counts()
    scores["weight"] = scores["reviews"] if weight == "mentions" else scores["product_id"].map(totals)
    sums = (
        scores.assign(score=scores["score"] * scores["weight"])
        .groupby(["brand", by])[["score", "weight", "reviews"]]
        .sum()
    )
    expected = ranked(sums.assign(score=sums["score"] / sums["weight"]).reset_index(), "brand", by, 30)
    products = scores.dropna(subset="brand").groupby(["brand", by])
    cluster_sums = [compute_cluster_sums(rows) for _, rows in products]
    effective_reviews = compute_effective_reviews(sums.index.get_level_values(by), sums["reviews"], cluster_sums, True)
    assert (effective_reviews < sums["reviews"]).all()
    expected = expected.sort_index()
    expected["low"], expected["high"] = wilson(expected["score"], effective_reviews)
    same(graph.brands(by=by, weight=weight, min_reviews=30, **options), expected, ["brand", by])


@grouped
@pytest.mark.parametrize("chosen", ["none", "stars"])
def test_compare(large, chosen, by):
    graph, options, _, mentions = narrowed(large, chosen)
    rows = per_review(mentions, by)
    a, b = (
        own.groupby(by)["score"].agg(score="mean", reviews="size")
        for own in (rows.query("brand == 'b1'"), rows.query("product_id == 'p4'"))
    )
    expected = a.add_suffix("_a").join(b.add_suffix("_b")).query("reviews_b >= 40")
    found = graph.compare("b1", "p4", by=by, min_reviews=40, **options)
    same(found, expected.assign(gap=expected["score_a"] - expected["score_b"]), [by])
    assert set(found["leader"].dropna()) == {"p4"}


@filtered
@grouped
def test_drivers(large, chosen, by):
    graph, options, reviews, mentions = narrowed(large, chosen)
    rated = reviews.dropna(subset="rating")
    table = complaints(rated, mentions, by)
    fit = sm.OLS(rated["rating"].to_numpy(), sm.add_constant(table.astype(float))).fit()
    robust_margin = fit.HC3_se.drop("const") * stats.t.ppf(0.975, table.sum() - 1)
    margin = np.maximum(robust_margin, fit.bse.drop("const") * stats.t.ppf(0.975, fit.df_resid))
    lost = -fit.params.drop("const")
    expected = pd.DataFrame({"reviews": table.sum(), "stars_lost": lost, "low": lost - margin, "high": lost + margin})
    same(graph.drivers(by=by, min_reviews=2, **options), expected.rename_axis(by), [by])


@filtered
@grouped
def test_together(large, chosen, by):
    graph, options, reviews, mentions = narrowed(large, chosen)
    table, pairs = complaints(reviews, mentions, by), []
    for first, second in combinations(sorted(table.columns[table.sum() >= 5]), 2):
        both, chance = (table[first] & table[second]).sum(), table[first].mean() * table[second].sum()
        p_value = stats.fisher_exact(pd.crosstab(table[first], table[second]), "greater").pvalue
        pairs.append((first, second, both, chance, both / chance, p_value if both >= 5 else 1))
    expected = pd.DataFrame(pairs, columns=["first", "second", "reviews", "expected", "lift", "q_value"])
    expected["q_value"] = stats.false_discovery_control(expected["q_value"])
    same(graph.together(by=by, **options), expected.query("reviews >= 5"), ["first", "second"])


@grouped
@pytest.mark.parametrize(
    ("chosen", "period"), [("none", "quarter"), ("dates", "month"), ("brand", "year"), ("product", "quarter")]
)
def test_trend(large, chosen, period, by):
    graph, options, reviews, mentions = narrowed(large, chosen)

    def periods(rows):
        return (
            pd.to_datetime(rows["date"])
            .dt.to_period(period[0].upper())
            .astype(str)
            .str.replace("Q", "-Q")
            .rename("period")
        )

    rows, totals = per_review(mentions, by).dropna(subset="date"), periods(reviews.dropna(subset="date")).value_counts()
    expected = rows.groupby([by, periods(rows)])["score"].agg(
        score="mean", reviews="size", complaints=lambda s: (s < 0.5).sum()
    )
    expected["complaint_share"] = expected["complaints"].div(totals, level="period")
    same(graph.trend(by=by, period=period, **options), expected.query("reviews >= 5"), [by, "period"])


@grouped
@pytest.mark.parametrize("chosen", ["none", "stars", "brand"])
@pytest.mark.parametrize(
    ("when", "start", "split"), [({}, "2024-06-29", "2024-09-29"), ({"split": 2024}, "1", "2024-01-01")]
)
def test_changes(large, chosen, by, when, start, split):
    graph, options, reviews, mentions = narrowed(large, chosen)
    sides = {}
    for side, window in ("before", f"'{start}' <= date < '{split}'"), ("now", f"date >= '{split}'"):
        scores = per_review(mentions, by).query(window).groupby(by)["score"]
        rows = scores.agg(score="mean", reviews="size", complaints=lambda s: (s < 0.5).sum())
        sides[side] = rows.assign(share=rows["complaints"] / len(reviews.query(window))).add_suffix(f"_{side}")
    same(graph.changes(by=by, **when, **options), sides["before"].join(sides["now"]), [by])


@filtered
@grouped
def test_opinions(large, chosen, by):
    graph, options, _, mentions = narrowed(large, chosen)
    keys = [by, "opinion", "sentiment"]
    expected = mentions.assign(opinion=mentions["score"].map(WORDS)).groupby(keys)["review"].agg(reviews="nunique")
    same(graph.opinions(by=by, **options), expected, keys)


@filtered
def test_quotes(large, chosen):
    graph, options, _, mentions = narrowed(large, chosen)
    found = graph.quotes(theme="Power", sentiment="negative", limit=50_000, **options)
    expected = mentions.query("theme == 'power' and score == 0")
    assert sorted(zip(found["review"].astype(int), found["quote"], found["brand"].fillna(""), strict=True)) == sorted(
        zip(expected["review"], "The " + expected["aspect"] + " is bad.", expected["brand"].fillna(""), strict=True)
    )


@filtered
@pytest.mark.parametrize("by", [None, "brand", "year"])
def test_topics(large, chosen, by):
    graph, options, reviews, _ = narrowed(large, chosen)
    edges = graph.cypher(
        "MATCH (r:Review)-[h:HAS_TOPIC]->(t:Topic) "
        "RETURN toInteger(r.id) AS review, t.id AS topic_id, h.weight AS weight, h.score AS score"
    ).merge(reviews.assign(period=reviews["date"].str[:4], everyone=1))
    group = {None: "everyone", "year": "period"}.get(by, by)
    expected = edges.groupby([group, "topic_id"]).agg(
        reviews=("review", "size"), share=("weight", "sum"), score=("score", "mean")
    )
    expected["share"] /= expected.groupby(group)["share"].transform("sum")
    same(graph.topics(by=by, **options).assign(everyone=1), expected, [group, "topic_id"])


@pytest.mark.parametrize("name", ["products", "brands", "drivers", "changes", "aspects", "opinions"])
def test_an_aspect_or_theme_chooses_rows_without_changing_their_figures(large, name):
    question = getattr(large[0], name)
    for options, by, condition in [
        ({"aspect": "the Prices"}, "aspect", "aspect == 'price'"),
        ({"theme": "money", "by": "aspect"}, "aspect", "aspect in ['price', 'cost']"),
        ({"theme": "MONEY", "by": "theme"}, "theme", "theme == 'money'"),
    ]:
        pd.testing.assert_frame_equal(question(**options), question(by=by).query(condition).reset_index(drop=True))


def test_a_brand_or_product_chooses_rows_of_a_ranking(large):
    graph = large[0]
    expected = graph.products().query("brand == 'b3'").reset_index(drop=True)
    pd.testing.assert_frame_equal(graph.products(brand="B3"), expected)
    assert set(graph.products(product="p3")["product_id"]) == {"p3"}
    assert set(graph.brands(product="p14")["brand"]) == {"b3"}
    assert graph.brands(by="aspect", top=2)["aspect"].unique().tolist() == ["(overall)", "battery"]


@pytest.mark.parametrize("name", NAMES[: NAMES.index("disagreements")])  # The rest need a model or gold labels.
@pytest.mark.parametrize("options", [{}, {"brand": "b3", "since": "2023-03"}], ids=["whole", "filtered"])
def test_the_cypher_that_is_shown_runs_as_it_stands_and_gives_the_same_figures(large, name, options):
    graph = large[0]
    options = {"stats": {}, "compare": {"a": "b1", "b": "b2"}}.get(name, options)
    pasted, answer = graph.cypher(graph.show_cypher(name, **options)), getattr(graph, name)(**options)
    if name == "drivers":  # The regression is Python's.
        pasted = pasted.explode("complaints").groupby("complaints", as_index=False)["reviews"].sum()
    pasted = pasted.dropna(subset="theme") if name == "changes" else pasted
    figures = [column for column in pasted if column in answer and answer[column].dtype.kind in "if"]
    assert figures
    for column in figures:
        np.testing.assert_allclose(np.sort(pasted[column].astype(float)), np.sort(answer[column]))


@pytest.mark.parametrize(
    "filters",
    [
        {"brand": "b99"},
        {"product": "nope"},
        {"aspect": "') DETACH DELETE a //"},
        {"aspect": "the"},
        {"sentiment": "glad"},
        {"limit": 0},
        {"theme": "nope"},
        {"since": "01/02/2024"},
        {"until": "2023", "since": "2024"},
    ],
)
def test_an_unknown_name_is_an_error_and_not_an_empty_answer(large, filters):
    with pytest.raises(QueryError, match=next(iter(filters))):
        large[0].quotes(**filters)


@pytest.mark.parametrize(
    "query",
    [
        "CREATE (:Brand {name: 'x'})",
        "MATCH (n) DETACH DELETE n",
        "MATCH (b:Brand) SET b.name = 'x' RETURN b",
        "PROFILE MATCH (b:Brand) REMOVE b.name",
        "CALL { MERGE (:X) } RETURN 1",
        "MATCH (b:Brand) FOREACH (n IN [1] | SET b.name = 'x')",
        "CREATE INDEX mine FOR (b:Brand) ON (b.name)",
        "DROP CONSTRAINT aspectgraph_brand",
    ],
)
def test_cypher_cannot_write(large, query):
    with pytest.raises(QueryError, match="read-only"):
        large[0].cypher(query)
    assert large[0].cypher("MATCH (b:Brand) WHERE b.name STARTS WITH 'b' RETURN count(b) AS n")["n"][0] == 10
