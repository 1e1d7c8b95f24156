"""Times every question on an open graph of made-up reviews, and loading against one MERGE transaction a review."""

import argparse
import tempfile
import time
from collections.abc import Callable
from pathlib import Path

import made_up

import aspectgraph
from aspectgraph.kg.store import Statement, Store, open_store

ONE_REVIEW = """
MERGE (b:Brand {key: $brand}) SET b.name = $brand, b.aspectgraph = true
MERGE (p:Product {id: $product_id}) SET p.name = $product, p.aspectgraph = true
MERGE (p)-[:BELONGS_TO]->(b)
MERGE (r:Review {key: $id})
SET r.id = $id, r.text = $text, r.rating = $rating, r.date = date($date), r.aspectgraph = true
MERGE (r)-[:REVIEWS]->(p)
WITH r UNWIND $opinions AS m
MERGE (a:Aspect {name: m.aspect}) SET a.aspectgraph = true
MERGE (r)-[e:MENTIONS {offsets: m.aspect_span + m.opinion_span}]->(a)
SET e.opinion = m.opinion, e.sentiment = m.sentiment
"""


def seconds(work: Callable[[], object]) -> float:
    started = time.perf_counter()
    work()
    return time.perf_counter() - started


def time_questions(graph: aspectgraph.Graph, repeats: int) -> None:
    print("| Question | First call | Best of the next |\n|---|--:|--:|")
    calls = [(name, (), {}) for name in "brands products".split()] + [("compare", ("Brand 1", "Brand 2"), {})]
    calls += [(name, (), {"by": "aspect"}) for name in "brands products".split()]
    calls += [(name, (), {"since": "2023-02"}) for name in "brands products".split()]
    calls += [(name, (), {}) for name in "stats aspects drivers trend changes opinions together quotes".split()]
    for name, arguments, options in calls:
        first, *later = (seconds(lambda: getattr(graph, name)(*arguments, **options)) for _ in range(1 + repeats))  # noqa: B023
        flags = "".join(f" --{option} {value}" for option, value in options.items())
        print(f"| `{name}{flags}` | {first:.2f} s | {min(later):.2f} s |", flush=True)


def time_loading(db: str, reviews: Path, count: int, singly: int) -> None:
    """Rates count the time inside write transactions. The baseline keeps no themes or scores."""
    store_class, spent = type(open_store(db)), {True: 0.0, False: 0.0}
    write = store_class.write

    def timed(store: Store, statements: list[Statement]) -> None:
        spent[any("reviews" in values for _, values in statements)] += seconds(lambda: write(store, statements))

    store_class.write = timed
    whole = seconds(lambda: aspectgraph.analyze(reviews, extractor="given", db=db, topics=False))
    store_class.write = write
    store, extra = open_store(db), [{**r, "id": f"single-{r['id']}"} for r in made_up.reviews(2 * singly)]
    with store.session("write"):
        times = [seconds(lambda: store.write([(ONE_REVIEW, review)])) for review in extra]  # noqa: B023
        store.write([("MATCH (r:Review) WHERE r.key STARTS WITH 'single-' DETACH DELETE r", {})])
        store.write([("MATCH (b:Brand) WHERE b.key STARTS WITH 'Brand' DETACH DELETE b", {})])
    theirs = singly / sum(times[singly:])  # The first half warms the baseline up.
    print(f"analyze: {whole:.1f} s. One transaction a review: {theirs:,.0f} reviews a second.")
    for what, ours in ("the reviews", count / spent[True]), ("themes and scores too", count / sum(spent.values())):
        print(f"Writing {what}: {ours:,.0f} a second, {ours / theirs:.1f}x")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("db", help="a new folder, or the address of an empty Neo4j database")
    parser.add_argument("step", choices=["load", "ask"], help="run them in this order")
    parser.add_argument("--reviews", type=int, default=100_000)
    options = parser.parse_args()
    if options.step == "ask":
        time_questions(aspectgraph.open_graph(options.db), repeats=2)
        return
    with tempfile.TemporaryDirectory() as folder:
        time_loading(options.db, made_up.write(Path(folder, "r.jsonl"), options.reviews), options.reviews, 1000)


if __name__ == "__main__":
    main()
