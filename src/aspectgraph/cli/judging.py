"""The commands that tell how good an extractor is."""

import json
from typing import Any

import click

from aspectgraph import console
from aspectgraph.cli import options
from aspectgraph.records import MODES


@click.command()
@click.argument("gold")
@click.option("--predictions", multiple=True, metavar="FILE", help="Score this file. May be repeated.")
@click.option("--extractor", "extractors", multiple=True, metavar="NAME", help="Score this one. May be repeated.")
@click.option("--threshold", default=0.85, help="The least cosine of a semantic or hybrid match.")
@click.option("--fields", metavar="A,B", help="Score only these of aspect, opinion, sentiment and category.")
@click.option("--named-only", is_flag=True, help="Leave out opinions that name no aspect.")
@click.option("--strip-degree", is_flag=True, help='Drop a leading "very" or "a bit" from predictions.')
@click.option("--taxonomy", metavar="FILE", help="The themes whose keywords the keywords extractor looks for.")
@options.extracting
@click.option("--db", metavar="DB", help="Also store the verdicts in this graph, for `query misses` and the like.")
@click.option("--format", "form", type=click.Choice(["table", "json"]), default="table", help="How to print.")
def evaluate(gold: str, form: str, **given: Any) -> None:
    """Score extractors against labelled reviews (neural, by default).

    GOLD is JSON Lines, SemEval XML, ASTE text, a table of review, aspect and opinion, or a corrected sample.
    """
    from aspectgraph.evaluate import compare

    results = compare(gold, progress=True, **given)
    if form == "json":
        print(json.dumps(results if len(results) > 1 else next(iter(results.values())), indent=2))
    else:
        _print_tables(results)


def _print_tables(results: dict[str, dict[str, Any]]) -> None:
    import pandas as pd

    scores = [{"mode": m, "extractor": name, **r[m]} for m in MODES for name, r in results.items() if m in r]
    counts = [{"extractor": name, **r["wording"], **r["run"]} for name, r in results.items()]
    sweep = [
        {"F1 by threshold": m, "extractor": name, **f1} for name, r in results.items() for m, f1 in r["sweep"].items()
    ]
    rest = pd.DataFrame(counts).drop(columns=["fields", "reviews"]).dropna(axis=1, how="all")
    for table in pd.DataFrame(scores), *[pd.DataFrame(sweep)] * bool(sweep), rest:
        console.print_table(table, decimals=3)
        print()


@click.command()
@click.argument("files", nargs=-1, required=True, metavar="FILE...")
@click.option("--out", default="sample.xlsx", metavar="FILE", help="A workbook or a CSV file.")
@click.option("--size", default=100, metavar="N", help="How many reviews.")
@click.option("--seed", default=0, help="Another number draws other reviews.")
@options.reading
def sample(files: tuple[str, ...], **given: Any) -> None:
    """Write random reviews with their predictions, as a sheet to correct."""
    from aspectgraph.evaluate import sample

    path = sample(*files, progress=True, **given)
    console.say(
        "Under each review, fix or delete the wrong opinions, and add a row for each one missed. "
        f"Then run: aspectgraph evaluate {given['out']}"
    )
    print(f"Sample: {path.resolve()}")


COMMANDS = [evaluate, sample]
