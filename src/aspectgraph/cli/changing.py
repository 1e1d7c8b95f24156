"""The commands that read reviews or change a graph."""

import sys
from pathlib import Path
from typing import Any

import click

import aspectgraph
from aspectgraph import console
from aspectgraph.cli import options

_cluster = click.option("--cluster", metavar="ADDRESS", help="Extract on the Dask cluster with this scheduler.")


@click.command()
@click.argument("files", nargs=-1, metavar="FILE...")
@options.db
@click.option("--report", metavar="FILE", help="Also write the HTML report.")
@click.option("--taxonomy", metavar="FILE", help="Use the themes of this YAML file. It needs no FILE of reviews.")
@click.option(
    "--no-topics", "topics", is_flag=True, flag_value=False, default=True, help="Model no topics.", show_default=False
)
@options.build_reading_options(default_extractor=None)
@_cluster
@click.option(
    "--sentiment-model", metavar="DIR", help="Also store each review's sentiment, by a `train sentiment` model."
)
@click.option("--source", metavar="NAME", help="Keep these reviews' ids apart from those of another origin.")
@click.option("--replace", is_flag=True, help="Overwrite stored reviews of the same id even if they look unrelated.")
@click.option("--reextract", is_flag=True, help="Replace all the graph's opinions with those of --extractor.")
def analyze(files: tuple[str, ...], **given: Any) -> None:
    """Read reviews into a graph of opinions, themes and topics.

    FILE is CSV, TSV, a workbook, JSON, JSON Lines, Parquet or plain text, gzipped or not, or - for standard
    input. Its columns are recognised. Run it again with more reviews at any time: only new and changed ones are read.
    """
    graph = aspectgraph.analyze(*files, progress=True, **given)
    if graph.summary:
        console.print_text(str(graph.summary))
    _print_contents(graph, given["db"])
    if given["report"]:
        print(f"Report: {Path(given['report']).expanduser().resolve()}")
    _fail_for(graph.summary.failed if graph.summary else 0)


@click.command()
@click.argument("files", nargs=-1, required=True, metavar="FILE...")
@click.option("--taxonomy", metavar="FILE", help="The themes whose keywords the keywords extractor looks for.")
@options.reading
@_cluster
def extract(files: tuple[str, ...], **given: Any) -> None:
    """Print each review's opinions as JSON Lines, with no graph."""
    failed = 0
    for record in aspectgraph.extract_reviews(*files, progress=not sys.stdout.isatty(), **given):
        console.print_json_line(record)
        failed += record["opinions"] is None
    _fail_for(failed)


@click.command()
@click.option("--id", "ids", multiple=True, metavar="ID", help="The review with this id. May be repeated.")
@click.option("--product", metavar="NAME", help="This product's reviews, by its name or id.")
@click.option("--file", metavar="FILE", help="The reviews of this file that no other analyzed file holds.")
@click.option("--source", metavar="NAME", help="The reviews that were analysed with this --source.")
@options.db
def remove(db: str, ids: tuple[str, ...], **conditions: Any) -> None:
    """Remove the reviews that meet every condition given."""
    print(f"Reviews removed: {aspectgraph.open_graph(db).remove(id=ids or None, **conditions):,}.")


@click.command()
@click.argument("what", type=click.Choice(["themes", "topics", "all"]), default="all")
@click.option(
    "--method", type=click.Choice(["kmeans", "hdbscan"]), default="kmeans", help="PCA and k-means, or UMAP and HDBSCAN."
)
@options.db
def refit(what: str, method: str, db: str) -> None:
    """Fit the themes and topics from scratch; their names may change.

    Your own taxonomy is kept. Only `refit themes` replaces it, after saving it as a YAML file in the working directory.
    """
    graph = aspectgraph.open_graph(db)
    graph.refit(what, method, progress=True)
    _print_contents(graph, db)


@click.command()
@click.argument("source")
@click.argument("target")
def copy(source: str, target: str) -> None:
    """Copy a graph between folders and Neo4j servers, with no extraction."""
    _print_contents(aspectgraph.copy(source, target, progress=True), target)


def _fail_for(failed: int) -> None:
    if failed:
        raise aspectgraph.ExtractionError(f"The extractor failed on {failed:,} reviews. The same command retries them.")


def _print_contents(graph: aspectgraph.Graph, db: str) -> None:
    print(f"In {db}: " + ", ".join(f"{name} {count.iloc[0]:,}" for name, count in graph.stats().items()) + ".")


COMMANDS = [analyze, extract, remove, refit, copy]
