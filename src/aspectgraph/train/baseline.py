"""`train baseline`: linear models over term frequencies."""

import os
from collections import Counter
from collections.abc import Sequence
from operator import attrgetter
from typing import Any

import numpy as np
from numpy.typing import NDArray

from aspectgraph.errors import InputError
from aspectgraph.extract.baseline import BaselineExtractor, evidence, terms
from aspectgraph.extract.pieces import Phrases
from aspectgraph.folders import WEIGHTS_FILE, check_out, write_config
from aspectgraph.ingest import Source
from aspectgraph.ingest.gold import labelled_parts, labels_of, read_labelled, source_name
from aspectgraph.records import Mention
from aspectgraph.topics.aspects import aspect_name
from aspectgraph.train.metrics import pair_scores, save_report
from aspectgraph.train.splits import check_classes, languages, split
from aspectgraph.train.staging import stage_model

_SENTIMENTS = ("positive", "negative", "neutral")


def train_baseline(
    file: Source,
    out: str | os.PathLike[str],
    *,
    model: str = "svm",
    aspects: int = 50,
    test: Source | None = None,
    seed: int = 0,
    overwrite: bool = False,
) -> dict[str, Any]:
    """Learn the commonest `aspects` of a labelled file (or its categories, if it names none), and their sentiments.

    `out` becomes an extractor. Returns its scores on `test`, or else on a tenth of the file that it did not see.
    """
    from sklearn.feature_extraction.text import CountVectorizer

    if model not in ("svm", "nb") or aspects < 1:
        raise InputError("The baseline takes --model svm or nb, and at least 1 for --aspects.")
    folder, reviews = check_out(out, overwrite, "baseline"), read_labelled(file)
    part = "aspect" if "aspect" in labelled_parts(reviews) else "category"

    def name_of(mention: Mention) -> str:
        return aspect_name(mention.aspect) if part == "aspect" else str(mention.category)

    splits = split(reviews, attrgetter("words"), seed, None if test is None else read_labelled(test), dev=())
    texts = [review.words for review in splits.train]
    labels = [{(name_of(m), m.sentiment) for m in own} for own in labels_of(splits.train, [part])]
    seen = Counter(name for own in labels for name in sorted({name for name, _ in own}))
    names = [name for name, _ in seen.most_common(aspects)]
    phrases, clauses, sentiments = Phrases(seen), list[str](), list[str]()
    for text, own in zip(texts, labels, strict=True):
        named = evidence(text, phrases)
        for name, sentiment in sorted(label for label in own if label[1] in _SENTIMENTS):
            clauses.append(named[name][1] if name in named else text)
            sentiments.append(sentiment)
    counts = Counter(sentiments)
    check_classes(source_name(file), dict(counts.most_common(2)), "labels")

    counter = CountVectorizer(analyzer=terms, min_df=2 if len(texts) > 200 else 1, dtype=np.float32).fit(texts)
    of_texts, of_clauses = counter.transform(texts).log1p(), counter.transform(clauses).log1p()
    present = [{name for name, _ in own} for own in labels]
    weights = {
        "aspects": [_linear(model, of_texts, [name in own for own in present], seed) for name in names],
        "sentiments": [_linear(model, of_clauses, [s == one for s in sentiments], seed) for one in counts],
    }
    saved: dict[str, Any] = {name: np.array(rows, np.float32).T for name, rows in weights.items()}
    saved["terms"] = counter.get_feature_names_out().astype(str)
    settings = {"aspects": names, "sentiments": list(counts), "categories": part == "category", "model": model}
    known = languages(review.lang for review in reviews)
    gold = [{(name_of(m), m.sentiment) for m in own} for own in labels_of(splits.test, [part])]
    with stage_model(folder) as staging_directory:
        np.savez_compressed(staging_directory / WEIGHTS_FILE, **saved)
        write_config(staging_directory, "baseline", WEIGHTS_FILE, languages=known, **settings)
        found = BaselineExtractor(staging_directory).extract(splits.test)
        predicted = [{(name_of(m), m.sentiment) for m in own} if isinstance(own, Sequence) else set() for own in found]
        return save_report(staging_directory, splits, pair_scores(predicted, gold))


def _linear(model: str, frequencies: Any, wanted: list[bool], seed: int) -> NDArray[np.float64]:
    """Return a weight for each term, and then the intercept. Naive Bayes is linear too, in its log odds."""
    from sklearn.naive_bayes import MultinomialNB
    from sklearn.svm import LinearSVC

    if all(wanted):
        return np.append(np.zeros(frequencies.shape[1]), 1)
    if model == "svm":
        fitted = LinearSVC(C=0.3, class_weight="balanced", max_iter=20_000, random_state=seed).fit(frequencies, wanted)
        return np.append(fitted.coef_[0], fitted.intercept_)
    fitted = MultinomialNB(alpha=0.3).fit(frequencies, wanted)
    return np.append(np.diff(fitted.feature_log_prob_, axis=0), np.diff(fitted.class_log_prior_))
