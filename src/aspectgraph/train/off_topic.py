"""Generates off-topic texts, as negative examples for data in which every text has an aspect."""

import random
import re
import tomllib
from collections import Counter
from collections.abc import Mapping, Sequence
from importlib.resources import files
from typing import NamedTuple

import numpy as np

from aspectgraph.topics.embedding import ENGLISH, MULTILINGUAL, load_embedder, unit

_MATERIAL = tomllib.loads(files("aspectgraph.train").joinpath("off_topic.toml").read_text(encoding="utf-8"))
_MAX_ASPECT_SIMILARITY = 0.35  # Cosine with an aspect's name, or with the centroid of its texts.
_MAX_TEXT_SIMILARITY = 0.55  # Cosine with any one text.
_MAX_DOCUMENT_FREQUENCY = 0.005  # Of a subject's last word, in the texts.
_TEXTS_PER_ASPECT = 200


class Phrase(NamedTuple):
    """A subject to insert into a template, or a complete sentence."""

    text: str
    language: str
    is_sentence: bool


def list_phrases(languages: Sequence[str]) -> list[Phrase]:
    """Return all phrases in `languages`, or the English ones if there are none."""
    return [
        Phrase(text, language, key == "sentences")
        for language in [code for code in languages if code in _MATERIAL] or ["en"]
        for key in ("subjects", "sentences")
        for text in _MATERIAL[language][key]
    ]


def select_phrases(texts_by_aspect: Mapping[str, Sequence[str]], languages: Sequence[str]) -> list[Phrase]:
    """Return the phrases that are unrelated to every aspect.

    A phrase is dropped if its embedding is similar to an aspect's name or texts, or if its last word is frequent there.
    """
    phrases = list_phrases(languages)
    samples = [texts[:_TEXTS_PER_ASPECT] for texts in texts_by_aspect.values()]
    documents = {text for texts in samples for text in texts}
    frequencies = Counter(word for text in documents for word in set(_split_words(text)))
    domain_words = {word for word, count in frequencies.items() if count > _MAX_DOCUMENT_FREQUENCY * len(documents)}
    domain_words.update(*map(_split_words, texts_by_aspect))
    phrases = [phrase for phrase in phrases if phrase.is_sentence or _split_words(phrase.text)[-1] not in domain_words]

    model_name = ENGLISH if set(languages) <= {"en"} else MULTILINGUAL
    if (embedder := load_embedder(model_name, "no off-topic training texts are generated")) is None:
        return []
    vectors, text_vectors = embedder.embed([phrase.text for phrase in phrases]), [*map(embedder.embed, samples)]
    centroids = unit(np.array([group.mean(axis=0) for group in text_vectors]))
    anchors = np.concatenate([centroids, embedder.embed(list(texts_by_aspect))])
    is_unrelated = ((vectors @ anchors.T).max(axis=1) < _MAX_ASPECT_SIMILARITY) & (
        (vectors @ np.concatenate(text_vectors).T).max(axis=1) < _MAX_TEXT_SIMILARITY
    )
    return [phrase for phrase, is_kept in zip(phrases, is_unrelated, strict=True) if is_kept]


def generate_texts(phrases: Sequence[Phrase], count: int, rng: random.Random) -> list[str]:
    """Return `count` texts of one or two sentences, or none if `phrases` is empty."""
    texts = []
    for phrase in rng.choices(phrases, k=count) if phrases else ():
        second = rng.choice(phrases)
        parts = [phrase, second] if second.language == phrase.language and rng.random() < 0.25 else [phrase]
        texts.append(" ".join(_generate_sentence(part, rng) for part in parts))
    return texts


def _generate_sentence(phrase: Phrase, rng: random.Random) -> str:
    material, text = _MATERIAL[phrase.language], phrase.text
    if not phrase.is_sentence:
        words = {slot: rng.choice(choices) for slot, choices in material["words"].items()}
        text = rng.choice(material["templates"]).format(subject=text, **words)
    return text[0].upper() + text[1:] + ("" if text.endswith("?") else rng.choice([".", ".", "!", ""]))


def _split_words(text: str) -> list[str]:
    return [word.removesuffix("s") for word in re.findall(r"\w+", text.lower())]
