"""False-positive rates and power of `drivers`, `brands`, `compare` and `changes`, and outlying dates."""

import datetime

import numpy as np
import pandas as pd
import pytest
from helpers import labelled, reviews
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy import special, stats

from aspectgraph.queries.complaints import estimate_costs
from aspectgraph.queries.date_range import find_date_range

SKEWED_RATING_PROBABILITIES = [0.11, 0.06, 0.05, 0.07, 0.71]


def build_brand(brand, *product_counts):
    """Return reviews of the battery for each product's (review count, positive count)."""
    products = enumerate(product_counts)
    return [r for n, counts in products for r in reviews(*counts, brand=brand, product=f"{brand} {n}")]


def test_drivers_rarely_finds_an_effect_in_random_skewed_ratings_and_finds_a_real_one():
    rng, group_sizes = np.random.default_rng(0), [5] * 20 + [8] * 10 + [420]
    group_ids, complaints = np.repeat(range(31), group_sizes), [[f"part {n}"] for n in range(30)] + [[]]

    def fit_ratings(ratings):
        sums = {"rating": np.bincount(group_ids, ratings) / group_sizes, "squares": np.bincount(group_ids, ratings**2)}
        return estimate_costs(pd.DataFrame({"complaints": complaints, "reviews": group_sizes, **sums}), 5)

    samples = rng.choice([1, 2, 3, 4, 5], (60, len(group_ids)), p=SKEWED_RATING_PROBABILITIES)
    tables = [fit_ratings(ratings) for ratings in samples]
    assert np.mean([rows["significant"].any() for rows in tables]) <= 0.05
    assert np.mean([(rows["low"] <= 0) & (rows["high"] >= 0) for rows in tables]) >= 0.95
    for ratings in samples[:10]:
        ratings[group_ids == 29] = [1, 1, 1, 1, 1, 2, 2, 3]
        assert fit_ratings(ratings).set_index("subject")["significant"]["part 29"]


def test_one_good_product_does_not_make_a_good_brand(load, db):
    records = build_brand("Hit", (200, 194), (20, 10), (20, 11), (20, 9))
    records += build_brand("Plain", *[(50, 30)] * 4) + build_brand("Usual", *[(50, 31)] * 4)
    graph = load(records)
    row = graph.brands(brand="Hit").iloc[0]
    assert (row["score"], row["standing"]) == (pytest.approx(224 / 260), "average")
    assert row["low"] < 0.6
    assert graph.products(product="Hit 0")["standing"].tolist() == ["above"]
    comparison = graph.compare("Hit", "Plain").iloc[0]
    assert (comparison["significant"], pd.isna(comparison["leader"]), comparison["low"] < 0) == (False, True, True)
    comparison = graph.compare("Hit 0", "Plain 0").iloc[0]
    expected_p_value = 2 * stats.fisher_exact([[194, 6], [30, 20]], "greater").pvalue
    assert (comparison["leader"], comparison["q_value"]) == ("Hit 0", pytest.approx(expected_p_value))


@pytest.mark.parametrize("bad_products", [[(40, 4), (20, 3)], [(200, 4), (10, 3)], [(40, 4)]])
def test_a_brand_whose_products_are_all_bad_is_below(load, bad_products):
    records = build_brand("Bad", *bad_products)
    graph = load(records + build_brand("Fine", (50, 38), (40, 33)) + build_brand("Good", (60, 51), (30, 23)))
    assert graph.brands(brand="Bad")["standing"].tolist() == ["below"]
    assert graph.compare("Bad", "Good")["leader"].tolist() == ["Good"]


def test_a_single_product_brand_has_the_wilson_interval_among_brands_whose_products_differ(load):
    graph = load(build_brand("Solo", (40, 30)) + build_brand("Mixed", (40, 4), (40, 36)))
    row = graph.brands(brand="Solo").iloc[0]
    assert (row["low"], row["high"]) == pytest.approx(stats.binomtest(30, 40).proportion_ci(method="wilson"))


def test_equal_brands_with_random_product_effects_do_not_differ(load):
    rng, aspects, records = np.random.default_rng(0), [f"part {n}" for n in range(12)], []
    for product in range(16):
        probabilities = special.expit(rng.normal(size=len(aspects)))
        for sentiments in np.where(rng.random((30, len(aspects))) < probabilities, "positive", "negative").tolist():
            records.append(labelled(*zip(aspects, sentiments, strict=True), brand=f"b{product % 4}", product=product))
    graph = load(records)
    rows = graph.brands(by="aspect")
    assert set(rows["standing"]) == {"average"}
    assert ((rows["low"] < 0.5) & (rows["high"] > 0.5)).mean() >= 0.93
    assert not graph.compare("b0", "b1", by="aspect")["significant"].any()
    assert (graph.products(by="aspect")["standing"] != "average").mean() > 0.2


def test_changes_is_steady_only_where_a_material_change_is_ruled_out(load):
    records = []
    for date, positive_count in ("2024-02-01", 5), ("2024-05-01", 1):
        records += reviews(400, 380, date=date) + reviews(6, positive_count, "lid", date=date)
        records += reviews(3, 3, "hinge", date=date)
    rows = load(records).changes(by="aspect", until="2024-Q2").set_index("aspect")
    assert rows["sentiment"].to_dict() == {"battery": "steady", "lid": "unclear", "hinge": "unclear"}
    assert rows["complaint"].to_dict() == {"battery": "unclear", "lid": "unclear", "hinge": "steady"}


def test_outlying_dates_change_neither_changes_nor_the_report(load, db, caplog):
    records = [
        record
        for month in range(1, 7)
        for record in reviews(30, 27 if month < 6 else 3, date=f"2018-{month:02}-28", brand="Acme")
    ]
    graph = load(records)
    expected_changes, expected_page = graph.changes(period="month"), graph.report().read_text("utf-8")
    assert expected_changes[["complaint", "sentiment"]].values.tolist() == [["growing", "worse"]]
    dates = ["1971-03-01", "2026-01-01", "2062-01-01", *["1999-01-01"] * 6]
    graph = load([labelled(("battery", "positive"), date=date, brand="Acme") for date in dates], name="more.jsonl")
    pd.testing.assert_frame_equal(graph.changes(period="month"), expected_changes)
    assert "ends on 2018-06-28. Reviews with outlying later dates, left out: 2." in caplog.text
    page = graph.report().read_text("utf-8")
    assert "dated 2018-01-28 to 2018-06-28 (apart from 9 outlying dates" in page
    trends, expected_trends = (
        html.split('<section id="trends">')[1].split("</section>")[0] for html in (page, expected_page)
    )
    assert trends == expected_trends
    assert "<polyline" in trends


def test_the_report_says_where_there_are_too_few_reviews_to_tell(load):
    records = reviews(100, 100, date="2024-04-20") + reviews(100, 100, date="2024-05-20")
    page = load(records + reviews(20, 0, "hinge", date="2024-05-20") + reviews(1, 1, "hinge", date="2024-04-20"))
    html = page.report().read_text("utf-8")
    assert "Complaints about hinge are new." in html
    assert "100 → 0 <small>too few reviews to tell</small>" in html


@settings(derandomize=True, max_examples=60, deadline=None)
@given(
    st.integers(1, 7),
    st.lists(st.dates(max_value=datetime.date(2017, 9, 1)) | st.dates(datetime.date(2019, 5, 1)), max_size=4),
)
def test_a_few_distant_dates_never_extend_the_date_range(step_days, outliers):
    days = [str(day.date()) for day in pd.date_range("2018-01-01", "2018-12-31", freq=f"{step_days}D")]
    date_range = find_date_range(pd.Series([*days, *map(str, outliers)]).value_counts().sort_index(), 90)
    assert (date_range.first, date_range.last) == (days[0], days[-1])
    assert date_range.earlier_count + date_range.later_count == len(outliers)


@pytest.mark.parametrize(
    ("daily_counts", "expected"),
    [
        ({"2020-01-01": 1}, ("2020-01-01", "2020-01-01")),
        ({f"{year}-06-01": 1 for year in range(2012, 2021)}, ("2012-06-01", "2020-06-01")),
        ({"2018-01-01": 500, "2018-02-01": 500, "2024-01-01": 30}, ("2018-01-01", "2024-01-01")),
        ({"1970-01-01": 900, "2018-01-01": 50, "2018-02-01": 50, "2999-01-01": 900}, ("2018-01-01", "2018-02-01")),
        ({"2998-01-01": 9, "2998-02-01": 9}, ("2998-01-01", "2998-02-01")),
    ],
    ids=["one review", "sparse", "a later batch", "placeholders", "only future"],
)
def test_the_date_range_keeps_real_reviews(daily_counts, expected):
    assert find_date_range(pd.Series(daily_counts), 90)[:2] == expected
