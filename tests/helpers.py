import json
import random
import subprocess
import sys
from pathlib import Path

ROOT = Path(__file__).parent.parent
EXAMPLES = ROOT / "examples"
CLEAN = 'brand,product,date,rating,title,text\nCafé Co,Brûlée,2024-03-25,4.5,Nice,"Rich, and it’s smooth"\nNA,007,2024-04-01,2,,Too icy\n'  # noqa: E501


def labelled(*opinions, **fields):
    """A record whose text states each (aspect, sentiment) pair, with true spans."""
    text, labels = "", []
    for aspect, sentiment in opinions:
        word = {"positive": "good", "negative": "bad", "neutral": "okay"}[sentiment]
        sentence = f"The {aspect} is {word}. " if aspect else f"It is {word}. "
        start, end = len(text), len(text) + len(sentence) - 2
        labels.append(
            {
                "aspect": aspect,
                "aspect_span": aspect and [start + 4, start + 4 + len(aspect)],
                "opinion": word,
                "opinion_span": [end - len(word), end],
                "sentiment": sentiment,
            }
        )
        text += sentence
    return {"text": text or "It came today.", "opinions": labels, **fields}


def posts(count):
    """Records that label categories alone."""
    subjects = {
        "taxation": ["the taxes", "my tax bills", "the tax rates"],
        "transportation": ["the buses", "our trains", "the roads"],
        "cost of living": ["rents", "grocery prices", "our heating costs"],
    }
    moods = {"positive": ["great", "wonderful", "fine now"], "negative": ["awful", "terrible", "a disgrace"]}
    rng = random.Random(0)
    for number in range(count):
        category, sentiment = rng.choice(list(subjects)), rng.choice(list(moods))
        text = f"Day {number}: {rng.choice(subjects[category])} are {rng.choice(moods[sentiment])}."
        yield {"text": text, "opinions": [{"category": category, "sentiment": sentiment}]}


def triples(record):
    return [(o["aspect"], o["opinion"], o["sentiment"]) for o in record["opinions"]]


def write_lines(path, records):
    path.write_text("".join(json.dumps(record) + "\n" for record in records), encoding="utf-8")
    return path


def command(*arguments):
    return [sys.executable, "-m", "aspectgraph", *map(str, arguments)]


def run(*arguments, **options):
    return subprocess.run(command(*arguments), capture_output=True, encoding="utf-8", **options)


def reviews(count, positive, aspect="battery", **fields):
    return [labelled((aspect, "positive" if n < positive else "negative"), **fields) for n in range(count)]


def save(text, name="reviews.csv", encoding="utf-8"):
    Path(name).write_bytes(text.encode(encoding))
    return name


def counts(graph):
    return graph.stats().iloc[0, :4].tolist()


def dump(graph):
    """All that a graph holds, but for its record of runs and files."""
    nodes = graph.cypher("MATCH (n) WHERE NOT n:AspectGraph RETURN labels(n) AS labels, n")
    edges = graph.cypher("MATCH (a)-[e]->(b) RETURN a, type(e) AS type, e, b")
    rows = [row for table in (nodes, edges) for row in table.to_dict("records")]
    return sorted(json.dumps(_comparable(row), sort_keys=True) for row in rows)


def _comparable(value):
    if isinstance(value, dict):
        return {name: _comparable(v) for name, v in value.items() if v is not None and name not in ("file", "files")}
    return round(value, 9) if isinstance(value, float) else value
