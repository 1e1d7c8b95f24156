"""Runs a text classifier that `train sentiment` or `train aspects` saved."""

from pathlib import Path

import numpy as np
from numpy.typing import NDArray
from scipy.special import softmax
from tokenizers import Tokenizer

from aspectgraph.folders import NETWORK_FILE, TOKENIZER_FILE, loading, read_config
from aspectgraph.onnx_session import open_session


class Classifier:
    """Reads one text at a time on one core. Several threads may share it."""

    def __init__(self, folder: Path) -> None:
        self.config = read_config(folder)
        with loading(folder):
            self.classes: list[str] = self.config["classes"]
            self._tokenizer = Tokenizer.from_file(str(folder / TOKENIZER_FILE))
            self._session = open_session(folder / NETWORK_FILE)
        self._tokenizer.encode_special_tokens = True
        self._inputs = [entry.name for entry in self._session.get_inputs()]

    def probabilities(self, text: str, pair: str | None = None) -> NDArray[np.float32]:
        """Return the classes' probabilities in each of the windows that cover the text."""
        first = self._tokenizer.encode(text, pair)
        logits = []
        for window in first, *first.overflowing:
            given = {"input_ids": window.ids, "token_type_ids": window.type_ids}
            logits += [self._session.run(None, {n: np.array([given[n]], np.int64) for n in self._inputs})[0][0]]
        found: NDArray[np.float32] = softmax(logits, axis=1)
        return found
