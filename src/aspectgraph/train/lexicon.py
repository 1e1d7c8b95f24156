"""Counts the lexicon of the `rules` extractor in the labelled sets: python -m aspectgraph.train.lexicon LABELLED"""

import json
import sys
from collections import Counter, defaultdict
from collections.abc import Iterable
from pathlib import Path

import simplemma

from aspectgraph.evaluate.task import without_degree
from aspectgraph.extract.rules.lexicon import FILE
from aspectgraph.records import Review
from aspectgraph.train.opinions.corpus import held_out, training_examples

_LONGEST = 3  # Words.
_NEGATED = {"not", "no", "n't", "never", "'", "t", "cannot", "nothing"}


def count(opinion_texts: Iterable[Review], aspect_texts: Iterable[Review]) -> dict[str, object]:
    """Keep a phrase that is labelled an opinion in a third of its uses, and nouns that are seldom in an aspect."""
    uses, sentiments = Counter[str](), defaultdict[str, Counter[str]](Counter)
    for example in opinion_texts:
        words = example.text.lower().split()
        uses.update(" ".join(words[at : at + n]) for n in range(1, _LONGEST + 1) for at in range(len(words) - n + 1))
        labels = {(m.opinion_span, m.opinion, m.sentiment) for m in map(without_degree, example.opinions or ())}
        for _, opinion, sentiment in labels:
            if opinion and sentiment != "conflict":
                sentiments[opinion.lower()][sentiment] += 1
    opinions = defaultdict[str, list[str]](list)
    for phrase, seen in sorted(sentiments.items()):
        words, total = phrase.split(), seen.total()
        plain = all(word.isalpha() or word == "-" for word in phrase.replace("-", " - ").split())
        enough = (
            total >= (2 if len(words) == 1 else 3) and total >= (0.25 if len(words) == 1 else 0.5) * uses[phrase] > 0
        )
        if (
            enough
            and plain
            and not _NEGATED & {*words}
            and not (len(words) > 1 and _has_opinion(words, sentiments, total))
        ):
            opinions[max(sorted(seen), key=seen.__getitem__)].append(" ".join(phrase.replace("-", " - ").split()))
    anywhere, last, earlier = Counter[str](), Counter[str](), Counter[str]()
    for example in aspect_texts:
        anywhere.update(example.text.lower().split())
        for _, aspect in {(m.aspect_span, m.aspect) for m in example.opinions or () if m.aspect}:
            *before, head = aspect.lower().split() or [""]
            last[head] += 1
            earlier.update(before)
    known = [word for word in sorted(anywhere) if word.isalpha() and simplemma.is_known(word, lang="en")]
    return {
        "opinions": {sentiment: "|".join(listed) for sentiment, listed in sorted(opinions.items())},
        "not_aspects": "|".join(w for w in known if anywhere[w] >= 12 and last[w] + earlier[w] < 0.08 * anywhere[w]),
        "modifiers": "|".join(w for w in known if earlier[w] >= max(2, 0.3 * anywhere[w])),
    }


def _has_opinion(words: list[str], sentiments: dict[str, Counter[str]], total: int) -> bool:
    """Tell whether a phrase only pads a far commoner word: "works great"."""
    return any(word in sentiments and sentiments[word].total() > 5 * total for word in words)


def main(data: Path) -> None:
    """Opinions come from the sets that label single words, and aspects from those that label every one."""
    corpus = {source.folders: own for source, own in training_examples(data, held_out(data), ()).items()}
    opinionated = [e for name in ("aste-v2-*", "asote-*", "acos-*", "dmaste-*", "oats-*") for e in corpus[name]]
    named = [e for name in ("aste-v2-*", "asote-*", "dmaste-*") for e in corpus[name]]
    FILE.write_text(json.dumps(count(opinionated, named), indent=1) + "\n", encoding="utf-8")


if __name__ == "__main__":
    main(Path(sys.argv[1]))
