"""BLEU, ROUGE and METEOR. Each review's tuples are written out as one text, in alphabetical order."""

import re
import warnings
from collections.abc import Sequence
from statistics import fmean
from types import SimpleNamespace

from aspectgraph.records import Mention, fold

# METEOR's synonyms come from WordNet, which is a download of its own. Without them it matches words and stems.
_NO_SYNONYMS = SimpleNamespace(synsets=lambda _: [])


def wording(predicted: Sequence[Sequence[Mention]], gold: Sequence[Sequence[Mention]]) -> dict[str, float]:
    """Return corpus BLEU-4, and the mean ROUGE F-measures and METEOR of the reviews with any tuple."""
    from nltk.translate.bleu_score import SmoothingFunction, corpus_bleu
    from nltk.translate.meteor_score import single_meteor_score
    from rouge_score.rouge_scorer import RougeScorer

    pairs = [(_words(p), _words(g)) for p, g in zip(predicted, gold, strict=True) if p or g] or [([], [])]
    scorer = RougeScorer(["rouge1", "rouge2", "rougeL"], tokenizer=SimpleNamespace(tokenize=str.split))
    rouges = [scorer.score(" ".join(theirs), " ".join(ours)) for ours, theirs in pairs]
    with warnings.catch_warnings(action="ignore"):
        bleu = corpus_bleu(
            [[g] for _, g in pairs], [p for p, _ in pairs], smoothing_function=SmoothingFunction().method1
        )
    return {
        "bleu": float(bleu),
        **{name: fmean(scores[name].fmeasure for scores in rouges) for name in rouges[0]},
        "meteor": fmean(single_meteor_score(theirs, ours, wordnet=_NO_SYNONYMS) for ours, theirs in pairs),
    }


def _words(mentions: Sequence[Mention]) -> list[str]:
    tuples = (" ".join(filter(None, (m.aspect, m.category, m.opinion, m.sentiment))) for m in mentions)
    return re.findall(r"\w+", " ".join(sorted(map(fold, tuples))))
