"""The report and the graph page, in a real browser."""

from pathlib import Path

import pytest
from helpers import labelled, reviews

import aspectgraph

MARKUP = "</script></style><script>document.title='x'</script><img src=x><!--{{ 7*7 }}"


def click_node(page, id_):
    at = page.evaluate("id => network.canvasToDOM(network.getPosition(id))", id_)
    page.locator("canvas").click(position=at)


def drawn(page):
    return page.evaluate("network.body.data.nodes.get()")


def test_a_cell_shows_the_brands_score_and_opens_its_evidence(show, example_db):
    graph = aspectgraph.open_graph(example_db)
    page = show(graph.report())
    brands = page.locator("#scores thead th").all_inner_texts()
    assert sorted(brands) == ["All reviews", "Brindlewave", "Nuvokka", "Ostrevo", "Tamberlo"]
    cell = page.locator("#scores tbody tr:has(th:text-is('battery')) td").nth(brands.index("Nuvokka"))
    score = graph.brands(brand="Nuvokka", theme="battery")["score"][0]
    assert cell.inner_text().startswith(f"{100 * score:.0f} ▼")
    assert cell.get_attribute("class") == "low"
    cell.click()
    opened = page.locator(":popover-open")
    assert opened.locator("h3").inner_text() == "Nuvokka: battery"
    assert opened.locator(".words").first.inner_text().startswith("battery")
    assert opened.locator(".negative .words span").count() > 1
    complaints = opened.locator(".negative blockquote").all_inner_texts()
    assert len(complaints) == 3
    assert all("Pips" in quote for quote in complaints)
    opened.get_by_text("Close").click()
    page.locator("#products button").first.click()
    assert opened.locator("mark").count() > 0


def test_the_findings_come_first_and_state_the_graphs_figures(show, example_db):
    graph = aspectgraph.open_graph(example_db)
    page = show(graph.report())
    sections = page.locator("section").evaluate_all("all => all.map(section => section.id)")
    assert sections == ["findings", "scores", "products", "stars", "trends", "topics", "data"]
    findings = page.inner_text("#findings")
    worst = graph.aspects(by="theme").query("theme not in ['(overall)', '(other)']").nlargest(1, "complaints").iloc[0]
    assert f"complain about {worst['theme']}.\n{worst['complaints']} of the {worst['reviews']} reviews" in findings
    assert "Nuvokka is above average on price, and below average on battery." in findings
    data = page.inner_text("#data")
    assert "reviews.csv, products.csv\nRows read: 360." in data
    assert page.locator("#data img").evaluate("picture => picture.naturalWidth") > 0
    assert str(example_db.parent.parent) not in page.content()
    page.set_viewport_size({"width": 375, "height": 700})
    assert page.evaluate("document.documentElement.scrollWidth") == 375


def test_users_text_stays_text_on_both_pages(show, load):
    names = {"brand": MARKUP, "product": f"{MARKUP}!", "rating": 1, "date": "2024-01-01"}
    graph = load([labelled((MARKUP, "negative"), id=f"{n}{MARKUP}", **names) for n in range(6)], topics=True)
    page = show(graph.report())
    assert page.locator("script, img:not([alt])").count() == 0
    assert page.locator("#scores thead th").inner_text().startswith(MARKUP[:40])
    page.locator("#scores button").first.click()
    assert page.locator(":popover-open mark").all_inner_texts() == [MARKUP, "bad"]

    page = show(graph.graph())
    page.select_option("#focus", f"brand:{MARKUP}")
    click_node(page, next(node["id"] for node in drawn(page) if node["about"]["kind"] == "review"))
    assert f"The {MARKUP} is bad." in page.inner_text("#details")
    assert (page.title(), page.locator("img").count()) == ("The graph of reviews", 0)


@pytest.mark.parametrize(("fields", "heading"), [({"product": "Kettle"}, "Kettle"), ({}, "All reviews")])
def test_sections_without_data_adapt_or_disappear(show, load, fields, heading):
    graph = load(reviews(2, 0, "lid", **fields))
    page = show(graph.report())
    assert page.locator("section").evaluate_all("all => all.map(section => section.id)") == [
        "findings",
        "scores",
        "data",
    ]
    assert page.locator("thead th").all_inner_texts() == [heading]
    assert page.locator("td.thin").count() == 1
    assert "lid" in [node["about"]["name"] for node in drawn(show(graph.graph()))]


def test_without_opinions_the_pages_still_open(show, load):
    graph = load([labelled(brand="Acme")])
    assert "No opinions were found" in show(graph.report()).inner_text("body")
    assert "Acme" in [node["about"]["name"] for node in drawn(show(graph.graph()))]


def test_the_graph_page_searches_and_focuses_down_to_reviews(show, example_db):
    page = show(aspectgraph.open_graph(example_db).graph())
    assert [path.name for path in Path().iterdir()] == ["graph.html"]
    assert {node["about"]["kind"] for node in drawn(page)} >= {"brand", "product", "theme", "topic"}
    page.fill("#search", "nuvo")
    assert page.inner_text("#details h2") == "Nuvokka"
    page.click("#details button")
    nodes = {node["id"]: node for node in drawn(page)}
    assert nodes["subject:battery"]["color"] != nodes["subject:price"]["color"]
    review = next(node for node in nodes.values() if node["about"]["kind"] == "review")
    click_node(page, review["id"])
    assert review["about"]["text"].split()[-1] in page.inner_text("#details")


def test_the_graph_page_draws_a_bounded_number_of_nodes(show, load):
    graph = load([labelled((f"part {n % 90}", "positive"), product=f"P{n}", brand=f"B{n % 40}") for n in range(900)])
    assert 50 < len(drawn(show(graph.graph()))) <= 100
