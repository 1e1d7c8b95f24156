"""The `llm` extractor."""

import json
from collections.abc import Iterable, Iterator
from itertools import product
from typing import Any

from aspectgraph.extract.llm import prompt
from aspectgraph.extract.llm.client import Chat, Unanswered
from aspectgraph.extract.pieces import distance, passages, places
from aspectgraph.extract.protocol import Extractor, by_field
from aspectgraph.records import Mention, Outcome, Review, Span, Unscored

# With the prompt, these stay within the 4,096 tokens past which Ollama silently drops text.
_PASSAGE_BYTES, _REPLY_TOKENS = 1500, 1200


class LlmExtractor(Extractor):
    """Sends each title and text to a language model, and keeps only what is really in them."""

    languages = None
    batch = 1

    def __init__(self, **options: Any) -> None:
        self._chat = Chat(**options)
        self.name, self.workers = f"llm:{self._chat.model}", self._chat.concurrency
        self.version = json.dumps(prompt.messages(""))
        self._dropped: list[None] = []  # Appending is safe across threads.

    def extract(self, reviews: Iterable[Review]) -> Iterator[Outcome]:
        for review in reviews:
            try:
                yield by_field(review, self._read)
            except Unanswered as error:
                yield Unscored(str(error), failed=True)

    def account(self) -> list[str]:
        return [
            self._chat.account(),
            f"Opinions dropped, as their words are not in the review: {len(self._dropped):,}.",
        ]

    def _read(self, text: str) -> Iterator[Mention]:
        widest = len(max(text).encode())
        for start, end in passages(
            text, len(text) if len(text.encode()) <= _PASSAGE_BYTES else _PASSAGE_BYTES // widest
        ):
            if not (passage := text[start:end]).strip():
                continue
            taken: set[tuple[Span | None, Span | None]] = set()
            longest = min(_REPLY_TOKENS, 200 + 2 * len(passage.encode()))
            for claim in self._chat.ask(prompt.messages(passage), prompt.parse, longest, prompt.SCHEMA):
                pairs = list(product(*(places(words, text, start, end) for words in claim[:2])))
                if not pairs or not any(claim[:2]):
                    self._dropped.append(None)
                elif free := [pair for pair in pairs if pair not in taken]:
                    aspect, opinion = pair = min(free, key=lambda spans: distance(*spans))
                    taken.add((aspect, opinion))
                    words = [text[slice(*span)] if span else None for span in pair]
                    yield Mention(words[0], aspect, words[1], opinion, claim.sentiment)
