"""`train aspects`: a (text, aspect) classifier, for aspects that are implied and never named."""

import math
import os
import random
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from operator import attrgetter
from typing import Any, NamedTuple

import numpy as np

from aspectgraph.errors import InputError
from aspectgraph.extract.categories import NOT_MENTIONED, question, verdict
from aspectgraph.extract.classifier import Classifier
from aspectgraph.folders import CHECKPOINTS, NETWORK_FILE, check_out, write_config
from aspectgraph.ingest import Source
from aspectgraph.ingest.gold import labelled_parts, labels_of, read_labelled, source_name
from aspectgraph.train import require_training
from aspectgraph.train.metrics import macro_f1, pair_scores, save_report
from aspectgraph.train.off_topic import Phrase, generate_texts, select_phrases
from aspectgraph.train.splits import check_classes, languages, split
from aspectgraph.train.staging import stage_model

BASE = "yangheng/deberta-v3-base-absa-v1.1"

_MOST_ASPECTS = 200  # The saved model reads a text once for each.
_JOINED_SHARE = 0.25
_THRESHOLDS = (0.5, 0.6, 0.7, 0.8, 0.85, 0.9, 0.95, 0.98)
_ASKED_OF_LLM = 200
_LEARNING_RATES = {384: 1e-4, 768: 2e-5, math.inf: 1e-5}  # By the encoder's maximum hidden size.
_TARGET_STEPS, _MIN_EPOCHS, _MAX_EPOCHS = 1500, 2, 5
_MIN_ASPECT_FREE_FRACTION = 0.1  # With fewer aspect-free posts, off-topic texts are generated.
_OFF_TOPIC_FRACTION = 0.3  # Generated texts per post, and the fraction of posts that are padded with one.


class Post(NamedTuple):
    """A text in wide form: the sentiment of each aspect that it mentions."""

    text: str
    labels: dict[str, str]
    lang: str | None = None


def train_aspects(
    file: Source,
    out: str | os.PathLike[str],
    *,
    base: str = BASE,
    test: Source | None = None,
    llm: str | None = None,
    epochs: int | None = None,
    rate: float | None = None,
    batch: int = 16,
    weight_decay: float = 0.1,
    every: int = 500,
    patience: int = 3,
    seed: int = 0,
    overwrite: bool = False,
) -> dict[str, Any]:
    """Fine-tune `base` on a file's categories, and save an extractor in `out`.

    Returns its scores on `test`, or else on a tenth of the posts that it did not see. With `llm`, some of those are
    sent to that language model too, as a zero-shot baseline. By default, `rate` depends on the size of `base`, and
    `epochs` on the size of `file`.
    """
    require_training("aspects")
    folder, posts = check_out(out, overwrite, "aspects"), read_posts(file)
    aspects = sorted({aspect for post in posts for aspect in post.labels})
    counts = Counter(sentiment for post in posts for sentiment in post.labels.values())
    check_classes(source_name(file), {name: n for name, n in counts.items() if name != "neutral"}, "labels")
    if len(aspects) > _MOST_ASPECTS or len(max(aspects, key=len)) > 60:
        raise InputError(f"{source_name(file)} is past the limit of {_MOST_ASPECTS} aspects, of 60 characters each.")
    splits = split(posts, attrgetter("text"), seed, None if test is None else read_posts(test))
    classes = ["negative", NOT_MENTIONED, "positive", *["neutral"] * ("neutral" in counts)]
    if unknown := {name for post in splits.test for label in post.labels.items() for name in label} - {
        *aspects,
        *classes,
    }:
        raise InputError(f"The test file has {min(unknown)!r}, and {source_name(file)} has none to learn from.")

    from aspectgraph.train import classify
    from aspectgraph.train.zero_shot import ZeroShot

    def items(part: Sequence[Post]) -> list[classify.Item]:
        return [classify.Item(text, question(a), classes.index(c)) for text, a, c in long_form(part, aspects, rng)]

    rng, rival = random.Random(seed), llm and ZeroShot(llm, classes)
    known = languages(post.lang for post in posts)
    network, tokenizer = classify.encoder(base, len(classes), seed)
    phrases = _select_off_topic_phrases(splits.train, known)
    rng.shuffle(phrases)
    dev_phrases, train_phrases = phrases[: len(phrases) // 6], phrases[len(phrases) // 6 :]

    def add_off_topic(part: Sequence[Post], source: Sequence[Phrase]) -> list[Post]:
        texts = generate_texts(source, round(_OFF_TOPIC_FRACTION * len(part)), rng)
        return [*part, *(Post(text, {}) for text in texts)]

    def sample_epoch() -> list[classify.Item]:
        padded_posts = [_pad_with_off_topic(post, train_phrases, rng) for post in splits.train]
        return items([*add_off_topic(padded_posts, train_phrases), *_joined(splits.train, rng)])

    dev_posts, first_epoch = add_off_topic(splits.dev, dev_phrases), sample_epoch()
    dev, tested = items(dev_posts), items(splits.test)
    rate = get_learning_rate(network.config.hidden_size) if rate is None else rate
    epochs = get_epoch_count(len(first_epoch), batch) if epochs is None else epochs
    settings = classify.Settings(rate, batch, epochs, weight_decay, every, patience, seed, "accuracy")
    rounds = [first_epoch, *(sample_epoch() for _ in range(epochs - 1))]
    details = {"classes": classes, "aspects": aspects, "languages": known, "base": base}
    with stage_model(folder) as staging_directory:
        classify.fit(network, tokenizer, rounds, dev, settings, folder / CHECKPOINTS, staging_directory)
        write_config(staging_directory, "aspects", NETWORK_FILE, **details)
        saved = Classifier(staging_directory)
        # Training saw as many absent aspects as present ones. In use most are absent, so presence must be surer.
        on_dev = _verdicts(saved, dev_posts, aspects)
        least = max(_THRESHOLDS, key=lambda t: _scores(on_dev, dev_posts, t)["detection"]["f1"])
        write_config(staging_directory, "aspects", NETWORK_FILE, threshold=least, **details)
        rng.shuffle(tested)
        chances = np.array([saved.probabilities(item.text, item.pair).mean(axis=0) for item in tested])
        scores = classify.assess(network, tokenizer, tested, chances, classes, staging_directory)
        scores |= _scores(_verdicts(saved, splits.test, aspects), splits.test, least)
        report = save_report(staging_directory, splits, scores)
    if rival:
        asked = tested[:_ASKED_OF_LLM]
        ours = macro_f1([item.label for item in asked], chances[: len(asked)].argmax(axis=1))
        baseline = rival.score(asked) | {"fine_tuned_macro_f1": ours}
        report = save_report(folder, splits, report | {"zero_shot": baseline})
    return report


def get_learning_rate(hidden_size: int) -> float:
    """Return the default learning rate for an encoder.

    >>> [get_learning_rate(size) for size in (384, 768, 1024)]
    [0.0001, 2e-05, 1e-05]
    """
    return next(rate for max_size, rate in _LEARNING_RATES.items() if hidden_size <= max_size)


def get_epoch_count(pairs_per_epoch: int, batch_size: int) -> int:
    """Return the default number of epochs: enough for 1,500 steps, from 2 to 5.

    >>> [get_epoch_count(pairs, 16) for pairs in (500, 9000, 50_000)]
    [5, 3, 2]
    """
    return min(max(math.ceil(_TARGET_STEPS * batch_size / pairs_per_epoch), _MIN_EPOCHS), _MAX_EPOCHS)


def _select_off_topic_phrases(posts: Sequence[Post], language_codes: Sequence[str]) -> list[Phrase]:
    """Return no phrases if `posts` has enough aspect-free texts of its own."""
    if sum(not post.labels for post in posts) >= _MIN_ASPECT_FREE_FRACTION * len(posts):
        return []
    texts_by_aspect = defaultdict[str, list[str]](list)
    for post in posts:
        for aspect in post.labels:
            texts_by_aspect[question(aspect)].append(post.text)
    return select_phrases(texts_by_aspect, language_codes)


def _pad_with_off_topic(post: Post, phrases: Sequence[Phrase], rng: random.Random) -> Post:
    """Add off-topic text to some posts, so that the model does not learn that such text rules out every aspect."""
    if not phrases or rng.random() >= _OFF_TOPIC_FRACTION:
        return post
    return post._replace(text=" ".join(rng.sample([post.text, *generate_texts(phrases, 1, rng)], 2)))


def read_posts(file: Source) -> list[Post]:
    """Read categories with their sentiments. One with both praise and complaint is neutral, as it scores."""
    reviews = read_labelled(file)
    if not {"category", "sentiment"} <= {*labelled_parts(reviews)}:
        raise InputError(
            f"{source_name(file)} labels no categories with a sentiment. Give each opinion a `category`, "
            "or have a column for each aspect, holding positive, negative or nothing."
        )
    posts = []
    for review, mentions in zip(reviews, labels_of(reviews, ["category"]), strict=True):
        labels: dict[str, str] = {}
        for mention in filter(attrgetter("sentiment"), mentions):
            agreed = labels.get(str(mention.category), mention.sentiment) == mention.sentiment != "conflict"
            labels[str(mention.category)] = mention.sentiment if agreed else "neutral"
        posts.append(Post(review.words, labels, review.lang))
    return posts


def long_form(posts: Sequence[Post], aspects: Sequence[str], rng: random.Random) -> Iterator[tuple[str, str, str]]:
    """Yield (text, aspect, class): each active aspect, and as many that are not mentioned, or one if none is active."""
    for post in posts:
        absent = [aspect for aspect in aspects if aspect not in post.labels]
        drawn = rng.sample(absent, min(len(absent), max(1, len(post.labels))))
        yield from ((post.text, *label) for label in (post.labels | dict.fromkeys(drawn, NOT_MENTIONED)).items())


def _joined(posts: Sequence[Post], rng: random.Random) -> Iterator[Post]:
    """Join short posts that differ in sentiment, so that the model cannot give every aspect the mood of the whole."""
    single = [post for post in posts if len(post.labels) == 1 and len(post.text) < 250]
    for _ in range(int(2 * _JOINED_SHARE * len(posts)) if single else 0):
        one, other = rng.choice(single), rng.choice(single)
        if one.labels.keys() != other.labels.keys() and {*one.labels.values()} != {*other.labels.values()}:
            joint = rng.choice([". ", ", but "] if one.lang == "en" else [". "])
            yield Post(one.text.rstrip(".! ") + joint + other.text, one.labels | other.labels)


def _verdicts(
    saved: Classifier, posts: Sequence[Post], aspects: Sequence[str]
) -> list[dict[str, tuple[str, float, float]]]:
    return [{aspect: verdict(saved, post.text, aspect) for aspect in aspects} for post in posts]


def _scores(found: list[dict[str, tuple[str, float, float]]], posts: Sequence[Post], least: float) -> dict[str, Any]:
    predicted = [{(aspect, name) for aspect, (name, _, present) in own.items() if present >= least} for own in found]
    return pair_scores(predicted, [post.labels.items() for post in posts])
