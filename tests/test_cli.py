import csv
import io
import json
import subprocess
import sys
from pathlib import Path

import pandas as pd
import pytest
from click.testing import CliRunner
from helpers import EXAMPLES, labelled, run

import aspectgraph
from aspectgraph.cli.asking import query


def test_the_main_job_finds_what_was_planted_in_the_example():
    done = run("analyze", EXAMPLES / "reviews.csv", "--products", EXAMPLES / "products.csv", "--report", "report.html")
    assert done.returncode == 0
    assert "Rows read: 360. Stored: 360 (360 new" in done.stdout
    assert sorted(path.name for path in Path().iterdir()) == ["report.html", "reviews.graph"]
    ranking = run("query", "brands", "--by", "aspect", "--format", "json")
    assert ranking.stderr == ""
    rows = {(row["brand"], row["aspect"]): row for row in json.loads(ranking.stdout)}
    planted = {
        "Brindlewave": "sound price",
        "Nuvokka": "price battery",
        "Ostrevo": "battery microphone",
        "Tamberlo": "fit app",
    }
    for brand, aspects in planted.items():
        strength, weakness = (rows[brand, aspect] for aspect in aspects.split())
        assert (strength["percentile"], weakness["percentile"], weakness["standing"]) == (87.5, 12.5, "below")
        # Tamberlo's lead, 0.95 against 0.72 over two products, could be a difference between products.
        assert strength["standing"] == ("average" if brand == "Tamberlo" else "above")


def test_a_table_shows_whole_figures_and_says_what_it_leaves_out(example_db):
    done = run("query", "products", "--db", example_db)
    assert done.stdout.split()[:12] == [
        "product_id",
        "product",
        "brand",
        "theme",
        "score",
        "reviews",
        "adjusted",
        "low",
        "high",
        "band",
        "standing",
        "percentile",
    ]
    assert "…" not in done.stdout
    assert "--top N" in done.stderr


@pytest.fixture(scope="module")
def evaluated_db(example_db, tmp_path_factory):
    db = tmp_path_factory.mktemp("evaluated") / "reviews.graph"
    aspectgraph.copy(example_db, db)
    sides = [
        [("lids", "positive"), ("cup", "negative"), ("box", "neutral")],
        [("lid", "positive"), ("cup", "positive")],
    ]
    gold, ours = (pd.DataFrame(side, columns=["aspect", "sentiment"]).assign(text="x") for side in sides)
    aspectgraph.evaluate.evaluate(gold, ours, db=db, threshold=0.8)
    return db


@pytest.mark.parametrize("form", ["table", "csv", "json"])
@pytest.mark.parametrize("name", sorted(query.commands.keys() - {"disagreements"}))  # That needs a trained model.
def test_every_question_prints_in_every_format(evaluated_db, name, form):
    extra = {"compare": ["Nuvokka", "Ostrevo"], "together": ["--min-reviews", "2"], "false-alarms": ["--mode", "exact"]}
    extra = (extra | {"near-threshold": ["--mode", "semantic", "--margin", "0.2"]}).get(name, [])
    done = CliRunner().invoke(
        query, [name, *extra, "--db", str(evaluated_db), "--format", form], catch_exceptions=False
    )
    assert done.exit_code == 0
    assert json.loads(done.stdout) if form == "json" else len(done.stdout.splitlines()) > 1


def test_reviews_come_from_standard_input_and_are_removed_again():
    done = run("analyze", "-", "--no-topics", input="id,text\n1,Great lid\n2,Awful lid\n")
    assert "reviews 2," in done.stdout
    assert run("remove", "--id", "1").stdout == run("remove", "--file", "-").stdout == "Reviews removed: 1.\n"


def test_extract_prints_a_record_a_review_that_the_given_extractor_takes_back():
    Path("r.csv").write_text(
        'id,brand,text\nz,Acme,Great lid 👍\ny,Acme,"broken row\nx,Bolt,I live here.\n', encoding="utf-8"
    )
    done = run("extract", "r.csv")
    records = [json.loads(line) for line in done.stdout.splitlines()]
    assert [(r["id"], [o["aspect"] for o in r["opinions"]]) for r in records] == [("z", ["lid"]), ("x", [])]
    assert "1 row skipped (a quotation mark is out of place): line 3" in done.stderr
    Path("found.jsonl").write_text(done.stdout, encoding="utf-8")
    assert run("extract", "found.jsonl", "--extractor", "given").stdout == done.stdout


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("analyze missing.csv", "missing.csv does not exist"),
        ("analyze empty.csv", "empty.csv is empty"),
        ("analyze numbers.csv", "no text column"),
        ("analyze binary.csv", "is not text"),
        ("analyze .", "cannot be read"),
        ("analyze good.csv missing.csv", "missing.csv does not exist"),
        ("analyze good.csv --products missing.csv", "missing.csv does not exist"),
        ("analyze good.csv --extractor given", "no 'opinions'"),
        ("analyze good.csv --extractor magic", "no extractor 'magic'"),
        ("analyze good.csv --report nowhere/r.html", "no folder nowhere"),
        ("analyze good.csv --report good.csv", "not an HTML file"),
        ("analyze good.csv --db https://localhost", "takes a folder"),
        ("analyze good.csv --taxonomy missing.yaml", "missing.yaml cannot be read"),
        ("analyze", "No file of reviews"),
        ("query brands", "no graph at reviews.graph"),
    ],
)
def test_bad_input_gets_one_message_and_makes_no_graph(arguments, message):
    files = {
        "empty.csv": b"",
        "numbers.csv": b"a,b\n1,2\n",
        "good.csv": b"text\nFine\n",
        "binary.csv": bytes(range(256)) * 9,
    }
    for name, content in files.items():
        Path(name).write_bytes(content)
    done = run(*arguments.split())
    assert (done.returncode, done.stdout) == (1, "")
    assert done.stderr.startswith("Error: ")
    assert done.stderr.count("\n") == 1
    assert message in done.stderr
    assert {path.name for path in Path().iterdir()} == files.keys()


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["query", "brands", "--brand", "Nuvoka"], "no brand 'Nuvoka'. It has Brindlewave, Nuvokka"),
        (["cypher", "MATCH (n RETURN n"], "Syntax error"),
    ],
)
def test_a_bad_question_gets_one_message(example_db, arguments, message):
    done = run(*arguments, "--db", example_db)
    assert (done.returncode, done.stdout, done.stderr.count("\n")) == (1, "", 1)
    assert message in done.stderr


def test_users_text_stays_text_in_tables_and_spreadsheets(load):
    load([labelled(("lid", "positive"), brand="=1+1", product="[bold]x[/] \x1b[2J")])
    assert "[bold]x[/] [2J" in run("query", "products").stdout
    [row] = csv.DictReader(io.StringIO(run("query", "brands", "--format", "csv").stdout))
    assert (row["brand"], row["score"]) == ("'=1+1", "1.0")


@pytest.mark.parametrize(
    ("arguments", "unwanted"),
    [
        (["--help"], "pandas numpy onnxruntime tokenizers arcadedb torch"),
        (["extract", EXAMPLES / "reviews.csv"], "pandas arcadedb torch transformers"),
    ],
)
def test_a_command_imports_only_what_it_uses(arguments, unwanted):
    done = subprocess.run(
        [sys.executable, "-X", "importtime", "-m", "aspectgraph", *arguments],
        capture_output=True,
        text=True,
        check=True,
    )
    imported = {line.rpartition("|")[2].strip().partition(".")[0] for line in done.stderr.splitlines()}
    assert "click" in imported
    assert not imported & set(unwanted.split())


def test_onnx_runtime_is_told_to_send_no_telemetry(monkeypatch):
    monkeypatch.delenv("ORT_DISABLE_TELEMETRY", raising=False)
    code = (
        "import os, sys, aspectgraph.extract.neural.model\n"
        "print(os.environ['ORT_DISABLE_TELEMETRY'], 'onnxruntime' in sys.modules)"
    )
    assert subprocess.check_output([sys.executable, "-c", code], text=True) == "1 False\n"
