"""Sentence-transformer embeddings: from an English model in int8 ONNX, or from a multilingual one in floats."""

import logging
from abc import ABC, abstractmethod
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from functools import cache

import numpy as np
from joblib import cpu_count
from numpy.typing import NDArray
from tokenizers import Tokenizer

from aspectgraph.errors import ExtractionError
from aspectgraph.hub import load_from_files
from aspectgraph.onnx_session import calls, open_session

log = logging.getLogger("aspectgraph")

Vectors = NDArray[np.float32]

ENGLISH, MULTILINGUAL = "Xenova/all-MiniLM-L6-v2", "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2"
DIMENSIONS = 384

_LONGEST_TOKENS, _LONGEST_CHARACTERS = 64, 600
_RUSSIAN_SHARE = 0.02  # A stray review is not worth a model that is far larger and slower.


class Embedder(ABC):
    """Turns texts into unit vectors. Stored topics are points in the space of the model with this `name`."""

    name: str

    def __init__(self, tokenizer_path: str) -> None:
        self._tokenizer = Tokenizer.from_file(tokenizer_path)
        self._tokenizer.no_padding()
        self._tokenizer.enable_truncation(_LONGEST_TOKENS)

    def embed(self, texts: Sequence[str]) -> Vectors:
        """Return a vector for each text, on every core. A batch has one length, so no text affects another."""
        distinct = {text: place for place, text in enumerate(sorted(set(texts), key=lambda text: (len(text), text)))}
        vectors = np.empty((len(distinct), DIMENSIONS), np.float32)
        token_ids = [self._tokenizer.encode(text[:_LONGEST_CHARACTERS]).ids for text in distinct]

        def embed_batch(indices: list[int]) -> None:
            vectors[indices] = self._encode([token_ids[index] for index in indices]).mean(axis=1)

        with ThreadPoolExecutor(cpu_count()) as pool:
            list(pool.map(embed_batch, calls(token_ids)))
        return unit(vectors)[[distinct[text] for text in texts]]

    @abstractmethod
    def _encode(self, token_ids: list[list[int]]) -> Vectors:
        """Return the last hidden states of texts of one length."""


class _English(Embedder):
    name = ENGLISH

    def __init__(self, tokenizer_path: str, network_path: str) -> None:
        super().__init__(tokenizer_path)
        self._session = open_session(network_path, batched=True)

    def _encode(self, token_ids: list[list[int]]) -> Vectors:
        ids = np.array(token_ids, np.int64)
        inputs = {"input_ids": ids, "attention_mask": np.ones_like(ids), "token_type_ids": np.zeros_like(ids)}
        states: Vectors = self._session.run(None, inputs)[0]
        return states


class _Multilingual(Embedder):
    name = MULTILINGUAL

    def __init__(self, tokenizer_path: str, config_path: str, weights_path: str) -> None:
        from aspectgraph.onnx_encoder import OnnxEncoder

        self._encoder = OnnxEncoder(config_path, weights_path)
        super().__init__(tokenizer_path)
        self._tokenizer.encode_special_tokens = True  # "</s>" in a review is text.

    def _encode(self, token_ids: list[list[int]]) -> Vectors:
        return self._encoder.encode(token_ids)


def unit(vectors: Vectors) -> Vectors:
    """Scale rows to length one."""
    scaled: Vectors = vectors / np.linalg.norm(vectors, axis=-1, keepdims=True).clip(min=1e-9)
    return scaled


def model_for(russian: int, reviews: int) -> str:
    """Name the model for some reviews, of which so many are Russian."""
    return MULTILINGUAL if russian and russian >= _RUSSIAN_SHARE * reviews else ENGLISH


LazyEmbedder = Callable[[], Embedder | None]


def load_embedder(name: str, without: str) -> Embedder | None:
    """Return a model or else, as when offline, say what is missing `without` it."""
    try:
        return _load(name)
    except ExtractionError as error:
        log.warning("%s Without it %s.", error, without)
        return None


@cache
def _load(name: str) -> Embedder:
    if name == ENGLISH:
        return load_from_files(ENGLISH, ["tokenizer.json", "onnx/model_quantized.onnx"], _English)
    return load_from_files(MULTILINGUAL, ["tokenizer.json", "config.json", "model.safetensors"], _Multilingual)
