"""The commands that write files from a graph."""

import click

import aspectgraph
from aspectgraph.cli import options


@click.command()
@click.option("--out", default="report.html", metavar="FILE", help="Where to write it.")
@options.db
def report(out: str, db: str) -> None:
    """Write the HTML report: findings, scores and quotes in one file."""
    print(f"Report: {aspectgraph.open_graph(db).report(out).resolve()}")


@click.command()
@click.option("--out", default="graph.html", metavar="FILE", help="Where to write it.")
@options.db
def graph(out: str, db: str) -> None:
    """Write an interactive page of brands, products, themes and topics."""
    print(f"Graph page: {aspectgraph.open_graph(db).graph(out).resolve()}")


@click.command()
@click.option("--out", default="export", metavar="PATH", help="A folder for CSV or Parquet tables, or a file.")
@click.option(
    "--format",
    "form",
    type=click.Choice(["csv", "parquet", "xlsx", "graphml", "yaml"]),
    help="By default, the ending of --out, or csv.",
)
@click.option("--overwrite", is_flag=True, help="Replace files that exist.")
@options.db
def export(out: str, form: str | None, overwrite: bool, db: str) -> None:
    """Write tables, GraphML, or the taxonomy as YAML."""
    print(f"Exported: {aspectgraph.open_graph(db).export(out, form, overwrite).resolve()}")


COMMANDS = [report, graph, export]
