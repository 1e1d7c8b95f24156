"""`synth`: labelled posts, generated in reverse."""

import json
import logging
import os
import random
from collections import Counter
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import Any, Unpack

from aspectgraph.console import tracking
from aspectgraph.errors import ExtractionError, InputError
from aspectgraph.extract import ExtractOptions
from aspectgraph.extract.llm.client import Chat, Unanswered
from aspectgraph.records import Mention, digest, fingerprint
from aspectgraph.topics.taxonomy import OTHER, OVERALL, read_taxonomy, read_voices
from aspectgraph.train import posts
from aspectgraph.train.checking import Checker

log = logging.getLogger("aspectgraph")

_DROPPED_IN_A_ROW = 200
_ROUNDS_AHEAD = 32  # Requests a worker between two checks.


def synth(
    taxonomy: str | os.PathLike[str],
    out: str | os.PathLike[str] = "synthetic.jsonl",
    *,
    count: int = 10_000,
    seed: int = 0,
    progress: bool = False,
    **options: Unpack[ExtractOptions],
) -> dict[str, Any]:
    """Add English posts about a taxonomy's themes to a JSON Lines file until it has `count`. The same call resumes.

    Returns how many `posts` it has, the `attempts` behind them, the `dropped_share`, and this call's `reasons`.
    """
    themes = [theme for theme in read_taxonomy(taxonomy) if theme.name not in (OVERALL, OTHER)]
    if not themes or count < 1:
        raise InputError("`synth` needs a taxonomy with a theme, and a --count of at least 1.")
    voices, path = read_voices(taxonomy), Path(out).expanduser()
    given: dict[str, Any] = {name: value for name, value in options.items() if value is not None}
    chat = Chat(**{"token_cap": 2000 * count + 10_000, **given})
    series = digest(repr(themes), voices, chat.model, seed)[:8]
    seen, attempts = _resume(path, series)
    reasons = Counter[str]()

    def attempt(number: int, brief: posts.Brief) -> tuple[int, posts.Brief, str | Unanswered]:
        try:
            return number, brief, posts.write(chat, brief)
        except Unanswered as failure:
            return number, brief, failure

    def records(pool: ThreadPoolExecutor, first: int) -> Iterator[dict[str, Any]]:
        checker, last_kept = Checker(themes), first
        while len(seen) < count:
            size = min(count - len(seen), _ROUNDS_AHEAD * chat.concurrency)
            briefs = {n: posts.draw(themes, *voices, random.Random(f"{seed}:{n}")) for n in range(first, first + size)}
            order = sorted(briefs, key=lambda n: [*briefs[n].labels.values()])  # Servers reuse a prompt's start.
            first += size
            for number, brief, text in sorted(pool.map(attempt, order, map(briefs.__getitem__, order))):
                repeated = "a repeat" if fingerprint(str(text)) in seen else None
                if (
                    fault := str(text)
                    if isinstance(text, Unanswered)
                    else repeated or checker.fault(text, brief.labels)
                ):
                    reasons[fault] += 1
                    continue
                seen.add(fingerprint(str(text)))
                last_kept = number
                yield _record(f"{series}:{number}", str(text), brief, chat.model)
            if first - last_kept > _DROPPED_IN_A_ROW:
                raise ExtractionError(
                    f"{_DROPPED_IN_A_ROW} posts in a row were dropped, mostly as {reasons.most_common(1)[0][0]}. "
                    "Try a larger --model, or give the themes English descriptions and keywords."
                )

    pool = ThreadPoolExecutor(chat.concurrency)
    try:
        with path.open("a", encoding="utf-8") as lines, tracking(count - len(seen), progress, "Writing posts") as track:
            for record in track(records(pool, attempts)) if len(seen) < count else ():
                print(json.dumps(record), file=lines, flush=True)
                attempts = int(record["id"].partition(":")[2]) + 1
    except OSError as error:
        raise InputError(f"{out} cannot be written: {error.strerror}.") from None
    finally:
        pool.shutdown(cancel_futures=True)
        log.info("%s", chat.account())
    return {
        "posts": len(seen),
        "attempts": attempts,
        "dropped_share": 1 - len(seen) / attempts,
        "reasons": dict(reasons),
    }


def _record(id_: str, text: str, brief: posts.Brief, model: str) -> dict[str, Any]:
    opinions = [
        Mention(None, None, None, None, sentiment, name).to_record() for name, sentiment in brief.labels.items()
    ]
    origin = {"persona": brief.persona, "style": brief.style, "model_labelled": True, "generator": model}
    return {"id": id_, "text": text, "lang": "en", "opinions": opinions, **origin}


def _resume(path: Path, series: str) -> tuple[set[str], int]:
    """Return the posts so far and the attempts behind them. A line that a kill cut short is dropped."""
    content, start = path.read_bytes() if path.is_file() else b"", b'{"id": "%s:' % series.encode()
    *lines, rest = content.split(b"\n")
    try:
        if not all(line.startswith(start) for line in lines) or rest[: len(start)] != start[: len(rest)]:
            raise ValueError
        records = [json.loads(line) for line in lines]
    except ValueError:
        raise InputError(f"{path} is not from this taxonomy, model and seed. Choose another --out.") from None
    if rest:
        os.truncate(path, len(content) - len(rest))
    numbers = (int(record["id"].partition(":")[2]) for record in records)
    return {fingerprint(record["text"]) for record in records}, max(numbers, default=-1) + 1
