"""What several commands share."""

from collections.abc import Callable
from typing import Any

import click

from aspectgraph.extract.llm.defaults import CONCURRENCY, MODEL, TOKEN_CAP
from aspectgraph.kg.store import DEFAULT_DB


def together[F: Callable[..., Any]](*options: Callable[[Any], Any]) -> Callable[[F], F]:
    """Join options into one decorator."""

    def add(command: F) -> F:
        for option in reversed(options):
            command = option(command)
        return command

    return add


db = click.option("--db", default=DEFAULT_DB, metavar="DB", help="The graph: a folder, or a neo4j:// address.")

extracting = together(
    click.option("--model", metavar="NAME", help=f"The language model.  [default: {MODEL}]"),
    click.option(
        "--token-cap", type=int, metavar="N", help=f"The most tokens that it may cost.  [default: {TOKEN_CAP}]"
    ),
    click.option("--concurrency", type=int, metavar="N", help=f"Requests to it at a time.  [default: {CONCURRENCY}]"),
)

columns = together(
    *(
        click.option(f"--{role}-column", metavar="NAME", help=f"The column of the {what}.")
        for role, what in {
            "text": "review's text",
            "title": "review's title",
            "rating": "rating",
            "date": "date",
            "id": "review's id ('' to ignore ids)",
            "product": "product's name",
            "brand": "brand",
        }.items()
    ),
    click.option("--product-key", metavar="NAME[=NAME]", help="The column of the product's id [=its --products twin]."),
    click.option("--day-first/--month-first", default=None, help="How to read 01/02/2024, if the dates do not show."),
    click.option("--rating-scale", type=int, metavar="N", help="The highest possible rating. A graph remembers it."),
    click.option("--brand-from-product", is_flag=True, help="Take a product name's first word for a missing brand."),
)


def build_reading_options(default_extractor: str | None) -> Callable[[Any], Any]:
    """Return the options of a command that extracts. A `default_extractor` of None stands for the graph's."""
    default_help = "" if default_extractor else "  [default: the graph's own, or neural]"
    return together(
        click.option("--products", metavar="FILE", help="A table of product names and brands, joined on its key."),
        click.option(
            "--extractor",
            default=default_extractor,
            metavar="NAME",
            help=f"neural, llm, rules, keywords, given, or a trained model's folder.{default_help}",
        ),
        extracting,
        columns,
    )


reading = build_reading_options("neural")
