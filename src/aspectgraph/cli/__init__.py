"""The command line. A command parses its arguments, calls the public function and prints."""

import io
import logging
import sys
import warnings

import click

import aspectgraph
from aspectgraph import console
from aspectgraph.cli import asking, changing, judging, training, verification, writing

_COMMAND_MODULES = changing, asking, writing, judging, training, verification


@click.group(
    commands=[command for module in _COMMAND_MODULES for command in module.COMMANDS],
    context_settings={"help_option_names": ["-h", "--help"], "show_default": True, "max_content_width": 110},
)
@click.version_option(package_name="aspectgraph")
def cli() -> None:
    """Find what customers praise and complain about, and how products and brands rank.

    \b
    Start with:
      aspectgraph analyze reviews.csv --report report.html
      aspectgraph query brands
      aspectgraph query quotes --theme battery --sentiment negative
    """


def main() -> None:
    """Run a command, and print our errors as one message."""
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(encoding="utf-8", newline="")
    log = logging.getLogger("aspectgraph")
    log.addHandler(console.Messages())
    log.setLevel(logging.INFO)
    warnings.formatwarning = lambda message, *_, **__: f"Warning: {message}\n"
    try:
        cli(prog_name="aspectgraph")
    except aspectgraph.AspectGraphError as error:
        console.say(f"Error: {error}")
        sys.exit(1)
