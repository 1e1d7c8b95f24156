"""The commands that ask a graph questions."""

from collections.abc import Callable
from typing import TYPE_CHECKING, Any

import click

import aspectgraph
from aspectgraph import console
from aspectgraph.cli import options
from aspectgraph.records import MODES

if TYPE_CHECKING:
    import pandas as pd

_PRINTERS = {"table": console.print_table, "csv": console.print_csv, "json": console.print_json}
_ROWS_IN_A_TABLE = 60
_BRAND_TEST_HELP = (
    "For a brand with several products, the interval and the test are about its products in general: they allow for "
    "the differences between products, so one good product does not make a good brand. For a product, or a brand with "
    "one, they are about that product."
)

_format = click.option("--format", "form", type=click.Choice(list(_PRINTERS)), default="table", help="How to print.")
_filters = options.together(
    click.option("--brand", metavar="NAME", help="Only this brand."),
    click.option("--product", metavar="NAME", help="Only this product, by name or id."),
    click.option("--theme", metavar="NAME", help="Only this theme."),
    click.option("--aspect", metavar="NAME", help="Only this aspect."),
    click.option("--since", metavar="DATE", help="Only reviews from 2024-03-25, 2024-03, 2024-Q1 or 2024 on."),
    click.option("--until", metavar="DATE", help="Only reviews up to and including this date."),
    click.option("--min-rating", type=float, metavar="N", help="Only reviews with at least N of five stars."),
    click.option("--max-rating", type=float, metavar="N", help="Only reviews with at most N."),
)
_sentiment = click.option("--sentiment", metavar="NAME", help="Only positive, negative or neutral mentions.")
_period = click.option("--period", type=click.Choice(["month", "quarter", "year"]), default="quarter", help="How long.")


def _rows(least: int, by: str | None, groups: str = "theme aspect") -> Callable[[Any], Any]:
    default = "  [default: theme, or aspect with --aspect]" * (by is None and "theme" in groups)
    return options.together(
        click.option("--by", type=click.Choice(groups.split()), default=by, help=f"What a row is about.{default}"),
        click.option("--min-reviews", default=least, metavar="N", help="The least evidence for a row or a rank."),
        click.option("--top", type=int, metavar="N", help="Only the first N themes, aspects or rows."),
        _filters,
    )


@click.group()
def query() -> None:
    """Ask a named question. See each one's --help."""


def _question(name: str, description: str, *own: Callable[[Any], Any], details: str = "") -> None:
    @query.command(name, help=f"{description}\n\n{details}", short_help=description)
    @options.together(*own, options.db, _format)
    @click.option("--show-cypher", is_flag=True, help="Print its Cypher instead, to paste into Neo4j Browser.")
    def ask(db: str, form: str, show_cypher: bool, **arguments: Any) -> None:
        graph = aspectgraph.open_graph(db)
        if show_cypher:
            console.print_text(graph.show_cypher(name.replace("-", "_"), **arguments))
            return
        rows = getattr(graph, name.replace("-", "_"))(**arguments)
        if form == "table" and name == "drivers":
            console.say(
                "An association, not a cause: how much lower reviews with each complaint rate, others being equal."
            )
        _PRINTERS[form](_shorten(rows) if form == "table" and arguments.get("top", 0) is None else rows)


def _shorten(rows: pd.DataFrame) -> pd.DataFrame:
    """Cut a long table between two themes or aspects."""
    if len(rows) <= _ROWS_IN_A_TABLE:
        return rows
    names = ("review", "theme", "aspect", "topic_id", "first", "gold")
    subjects = rows[next(name for name in names if name in rows)]
    blocks = (subjects != subjects.shift()).cumsum()
    shown = rows[blocks <= blocks.iloc[_ROWS_IN_A_TABLE - 1]]
    if len(shown) < len(rows):
        console.say(f"The first {len(shown):,} of {len(rows):,} rows. For more: --top N, or --format csv.")
    return shown


_question("stats", "How much does the graph hold?")
_question("aspects", "What do people talk about, how much, and how warmly?", _rows(1, "aspect"))
_question(
    "brands",
    "How does each brand rank on each theme?",
    _rows(5, None),
    click.option(
        "--weight",
        type=click.Choice(["mentions", "all-reviews"]),
        default="mentions",
        help="Count a product by its reviews that mention the theme, or by all its reviews.",
    ),
    details=_BRAND_TEST_HELP,
)
_question("products", "How does each product rank on each theme?", _rows(5, None))
_question(
    "compare",
    "Where does one brand or product beat another?",
    click.argument("a"),
    click.argument("b"),
    _rows(5, None),
    details=_BRAND_TEST_HELP,
)
_question("drivers", "Which complaint is associated with the most stars lost?", _rows(5, None))
_question("trend", "How has each theme fared over time?", _period, _rows(5, None))
_question(
    "changes",
    "What moved in the latest period, and which complaint is new or growing?",
    _period,
    click.option("--split", metavar="DATE", help="Instead, set all reviews from this date on against all before."),
    _rows(5, None),
    details='"steady" means that the reviews rule out a material change, and "unclear" that they are too few to tell.',
)
_question("opinions", "In which words do people put it?", _sentiment, _rows(1, "aspect"))
_question("together", "Which complaints come together more than by chance?", _rows(5, None))
_question(
    "quotes",
    "Which sentences stand behind a number?",
    _sentiment,
    click.option("--opinion", metavar="WORDS", help="Only mentions in these words."),
    click.option("--limit", default=20, metavar="N", help="How many quotes."),
    _filters,
)
_question("topics", "What are the reviews about?", _rows(1, None, "brand month quarter year"))
_question(
    "disagreements",
    "In which reviews do the words and the stars disagree?",
    click.option("--limit", default=20, metavar="N", help="How many reviews."),
    _filters,
)

_verdicts = options.together(
    click.option("--mode", type=click.Choice(MODES), default="hybrid", help="How to match."),
    click.option("--extractor", metavar="NAME", help="Only this extractor."),
    click.option("--gold", metavar="FILE", help="Only this gold file."),
    click.option("--aspect", metavar="NAME", help="Only this aspect."),
    click.option("--top", type=int, metavar="N", help="Only the first N rows."),
)
_question(
    "evaluation",
    "How well did each extractor do in `evaluate --db`?",
    click.option("--by", type=click.Choice(["extractor", "aspect"]), default="extractor", help="What a row is about."),
    _verdicts,
)
_question("misses", "Which gold labels did an extractor miss?", _verdicts)
_question("false-alarms", "Which of its predictions match no gold label?", _verdicts)
_question("wrong-sentiments", "Which match in all but the sentiment?", _verdicts)
_question(
    "near-threshold",
    "Which pairs only just matched, or only just failed to?",
    click.option("--margin", default=0.05, help="How near."),
    _verdicts,
)


@click.command()
@click.argument("text", metavar="QUERY")
@options.db
@_format
def cypher(text: str, db: str, form: str) -> None:
    """Run your own read-only Cypher.

    \b
    For example:
      aspectgraph cypher "MATCH (b:Brand) RETURN b.name"
    """
    print_rows = console.print_raw_table if form == "table" else _PRINTERS[form]
    print_rows(aspectgraph.open_graph(db).cypher(text))


COMMANDS = [query, cypher]
