import json
import re
from pathlib import Path

import pytest
from helpers import EXAMPLES, ROOT, labelled, save, write_lines

import aspectgraph
from aspectgraph.cli import cli
from aspectgraph.cli.asking import query

PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
MANUAL = "\n".join(page.read_text(encoding="utf-8") for page in PAGES)


def examples(language):
    return re.findall(rf"```{language}\n(.*?)```", MANUAL, re.DOTALL)


@pytest.mark.parametrize("name", [*cli.commands, *query.commands])
def test_every_command_is_in_the_manual(name):
    assert f"| `{name}" in MANUAL


def test_the_python_examples_run(capsys):
    Path("examples").symlink_to(EXAMPLES)
    for code in examples("python"):  # The README's comes first, and makes the graph.
        exec(code, {})
    assert "('hinge', 'a bit loose', 'negative')" in capsys.readouterr().out


def test_every_cypher_example_gives_rows_on_both_stores(example_db, db):
    graph = aspectgraph.copy(example_db, db)
    assert len(examples("cypher")) >= 5
    assert [text for text in examples("cypher") if graph.cypher(text).empty] == []


def test_the_record_and_taxonomy_examples_work(load):
    [record], [taxonomy] = examples("json"), examples("yaml")
    path = write_lines(Path("r.jsonl"), [json.loads(record)])
    assert list(aspectgraph.extract_reviews(path, extractor="given")) == [json.loads(record)]
    graph = load([labelled(("battery price", "negative"))], taxonomy=save(taxonomy, "themes.yaml"))
    assert graph.aspects(by="theme")["theme"].tolist() == ["price"]


def test_links_between_pages_lead_somewhere():
    links = [(page, link) for page in PAGES for link in re.findall(r"]\((?!http)([^#)]+)", page.read_text("utf-8"))]
    assert links
    assert [link for page, link in links if not (page.parent / link).exists()] == []
