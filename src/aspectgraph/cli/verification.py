"""The command that verifies a graph."""

import click

import aspectgraph
from aspectgraph.cli import options


@click.command()
@options.db
def check(db: str) -> None:
    """Read the whole graph, and report damage or an unfinished run."""
    aspectgraph.open_graph(db).check()
    print(f"{db} is intact and complete.")


COMMANDS = [check]
