"""The questions on small graphs with known answers, and by simulation."""

import random

import numpy as np
import pytest
from helpers import labelled, reviews
from scipy import stats

from aspectgraph import QueryError
from aspectgraph.queries.certainty import corrected, differ, gap_interval, wilson

SCORES = {"positive": 1, "neutral": 0.5, "negative": 0}


def test_a_brand_weights_its_products_by_their_reviews(load, db):
    silent = [labelled(product="B", brand="Acme")] * 150
    graph = load(reviews(40, 32, product="A", brand="Acme") + reviews(10, 9, product="B", brand="Acme") + silent)
    [row] = graph.brands().to_dict("records")
    assert (row["score"], row["reviews"], row["band"], row["standing"], row["percentile"]) == (
        0.82,
        50,
        "medium",
        "average",
        50,
    )
    assert (row["low"], row["high"]) == pytest.approx(stats.binomtest(41, 50).proportion_ci(method="wilson"))
    assert graph.brands(weight="all-reviews")["score"][0] == 0.88


def test_thin_evidence_neither_wins_nor_stands_out(load, db):
    sizes = {"Many": (500, 495), "Few": (5, 5), "Poor": (200, 60), "Half": (10, 5), "Ninety": (10, 9), "Tiny": (4, 0)}
    rows = load([r for brand, size in sizes.items() for r in reviews(*size, brand=brand)]).brands()
    assert rows[["brand", "band", "standing", "percentile"]].fillna(-1).values.tolist() == [
        ["Many", "high", "above", 90],
        ["Few", "high", "average", 70],
        ["Ninety", "high", "average", 50],
        ["Half", "medium", "average", 30],
        ["Poor", "low", "below", 10],
        ["Tiny", "low", "average", -1],
    ]
    assert (rows["high"][1], rows["low"][5]) == (1, 0)


def test_equal_brands_do_not_stand_out(load, db):
    rng = random.Random(2)
    aspects = [f"part {n}" for n in range(40)]
    records = [labelled(*((a, rng.choice(list(SCORES))) for a in aspects), brand=f"b{n % 4}") for n in range(120)]
    assert set(load(records).brands(by="aspect")["standing"]) == {"average"}


def test_a_graph_with_no_products_or_opinions_answers_with_empty_tables(load, db):
    graph = load([labelled()])
    assert graph.stats().iloc[0].tolist() == [1, 0, 0, 0, 0, 0, 0]
    for question in graph.brands, graph.products, graph.quotes, graph.aspects, graph.opinions:
        rows = question()
        assert rows.empty
        assert {"aspect", "theme"} & set(rows)


def test_a_quote_is_cut_by_characters_even_after_emoji(load, db):
    opinion = {
        "aspect": "lid",
        "aspect_span": [12, 15],
        "opinion": "leaks",
        "opinion_span": [16, 21],
        "sentiment": "negative",
        "field": "title",
    }
    graph = load([{"title": "👍👍👍 Ok. The lid leaks! Oh.", "text": "x", "opinions": [opinion]}])
    assert graph.quotes()["quote"].tolist() == ["The lid leaks!"]


def test_a_very_long_review_is_not_copied_for_each_mention(load, db):
    opinions = [("lid", "negative")] * 1500 + [(f"part {n}", "negative") for n in range(1200)]
    record = labelled(*opinions, brand="Acme", rating=1, date="2024-05-01")
    graph = load([{**record, "text": (record["text"] + "Then we left. " * 72_000)[:999_000]}])
    assert graph.quotes(limit=1)["quote"].tolist() == ["The lid is bad."]
    for query in graph.aspects, graph.opinions, graph.trend, graph.brands:
        assert len(query(by="aspect", min_reviews=1, since="2024")) == 1201
    assert graph.together(by="aspect").empty
    assert "<mark>lid</mark>" in graph.report("report.html").read_text("utf-8")


@pytest.mark.parametrize("count", [5, 20, 200])
def test_intervals_cover_about_95_percent(count):
    rng = np.random.default_rng(0)
    truths = rng.uniform(size=(2, 20_000))
    scores = rng.binomial(count, truths) / count
    low, high = wilson(scores[0], count)
    assert 0.94 < np.mean((low <= truths[0]) & (truths[0] <= high)) < 0.97
    perfect = scores[0] == 1
    assert np.mean(low[perfect] <= truths[0][perfect]) > 0.93
    low, high = gap_interval(scores[0], count, scores[1], count)
    assert 0.94 < np.mean((low <= truths[0] - truths[1]) & (truths[0] - truths[1] <= high)) < 0.97


def test_equal_brands_seldom_show_any_real_gap_however_many_aspects():
    rng = np.random.default_rng(0)
    sizes = rng.integers(5, 300, (2, 400, 30))
    scores = rng.binomial(sizes, rng.uniform(0.1, 0.95, (400, 30))) / sizes
    p_values = differ(scores[0], sizes[0], scores[1], sizes[1])
    assert np.mean((p_values <= 0.05).any(axis=1)) > 0.4
    assert np.mean([(corrected(table) <= 0.05).any() for table in p_values]) <= 0.05


def test_what_is_planted_is_found(load):
    rng, records = random.Random(4), []
    for number in range(4000):
        brand, late = ["Acme", "Bolt"][number % 2], number >= 2000
        chances = {
            "battery": 0.2,
            "screen": 0.3 if brand == "Bolt" else 0.1,
            "price": 0.3,
            "cable": 0.15 if late else 0.05,
        }
        complaints = {aspect for aspect, chance in chances.items() if rng.random() < chance}
        complaints |= (
            {"charger"} if "battery" in complaints and rng.random() < 0.6 else set()
        )  # It only keeps bad company.
        complaints |= {"hinge"} if late and rng.random() < 0.02 else set()
        opinions = [
            (aspect, "negative" if aspect in complaints else "positive") for aspect in sorted({*chances, *complaints})
        ]
        rating = 5 - 2 * ("battery" in complaints) - rng.randint(0, 2)
        date = f"2024-{rng.randint(1, 3) + 3 * late:02}-{rng.randint(1, 29):02}"
        records.append(labelled(*opinions, id=number, brand=brand, rating=rating, date=date))
    graph = load(records)

    def found(rows):
        return rows[rows["significant"]]

    # A 5% error rate allows a stray finding, so the rest is held to its size and not to its verdict.
    gap, *other_gaps = graph.compare("acme", "Bolt", by="aspect").to_dict("records")
    assert (gap["aspect"], gap["leader"], gap["low"] < 0.2 < gap["high"]) == ("screen", "Acme", True)
    assert max(abs(row["gap"]) for row in other_gaps) < 0.05
    driver, *other_drivers = graph.drivers(by="aspect", min_reviews=100).to_dict("records")
    assert (driver["aspect"], driver["significant"], driver["low"] < 2 < driver["high"]) == ("battery", True, True)
    assert max(abs(row["stars_lost"]) for row in other_drivers) < 0.2
    assert found(graph.together(by="aspect"))[["first", "second"]].values.tolist()[0] == ["battery", "charger"]
    changes = found(graph.changes(by="aspect", until="2024-Q2"))
    assert changes[["aspect", "complaint", "sentiment", "split"]].values.tolist() == [
        ["cable", "growing", "worse", "2024-04-01"],
        ["hinge", "new", "unclear", "2024-04-01"],
    ]
    assert found(graph.changes(by="aspect"))["aspect"].tolist() == ["cable", "hinge"]


def test_complaints_that_always_come_together_get_no_cost_of_their_own(load):
    both = [labelled(("lid", "negative"), ("hinge", "negative"), rating=1 + n % 2) for n in range(10)]
    rows = load(both + reviews(10, 10, rating=5)).drivers(by="aspect")
    assert (len(rows), rows["stars_lost"].isna().all(), rows["significant"].any()) == (2, True, False)


def test_opinions_keep_their_negation(load):
    said = [("Not good", "negative"), ("not good", "negative"), ("good", "positive")]
    graph = load([{"text": o, "opinions": [{"aspect": "lid", "opinion": o, "sentiment": s}]} for o, s in said])
    assert graph.opinions()[["opinion", "reviews"]].values.tolist() == [["not good", 2], ["good", 1]]
    assert len(graph.quotes(opinion="NOT good")) == 2


@pytest.mark.parametrize(
    ("name", "lack"), [("drivers", "rating"), ("trend", "date"), ("changes", "date"), ("topics", "topics")]
)
def test_a_question_says_what_the_graph_lacks(load, name, lack):
    with pytest.raises(QueryError, match=lack):
        getattr(load(reviews(6, 3)), name)()


@pytest.mark.parametrize("name", ["x' OR 1=1 //", 'a"b\\', "\\u0022 $by \\u005C", "subject Ёж 👍"])
def test_names_stay_text_in_pasted_cypher(load, db, name):
    graph = load(reviews(2, 1, brand=name) + reviews(3, 1, brand="Other"))
    assert graph.cypher(graph.show_cypher("brands", brand=name))[["brand", "reviews"]].values.tolist() == [[name, 2]]
