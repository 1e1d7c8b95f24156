"""A saved model: a folder with the ONNX network, its tokenizer and its thresholds."""

from collections.abc import Iterator, Sequence
from itertools import chain
from pathlib import Path

import numpy as np
from numpy.typing import NDArray
from tokenizers import Tokenizer

from aspectgraph.extract.neural.decode import Array, Scores, Thresholds
from aspectgraph.extract.neural.reading import Passage, by_word, mentions, passages
from aspectgraph.folders import NETWORK_FILE, TOKENIZER_FILE, loading, read_config
from aspectgraph.onnx_session import calls, open_session
from aspectgraph.records import Mention
from aspectgraph.spool import batches

BUNDLED = {"en": Path(__file__).with_name("english"), "ru": Path(__file__).with_name("russian")}
_WINDOWS_HELD = 1024  # Their links take up to 70 MB.


def version(folder: Path) -> str:
    """Identify all that decides a model's output, without loading it."""
    config = read_config(folder)
    return f"{config['weights']} {config['thresholds']}"


class Model:
    """Reads on one core, and no text can change another's result. Several threads may share it."""

    def __init__(self, folder: Path = BUNDLED["en"]) -> None:
        config = read_config(folder)
        with loading(folder):
            self.thresholds, self.version = Thresholds(**config["thresholds"]), version(folder)
            self.languages = {"en", config["recipe"]["language"], *config.get("languages", ())}
            self.tokenizer = Tokenizer.from_file(str(folder / TOKENIZER_FILE))
            self._session = open_session(folder / NETWORK_FILE)
        self.tokenizer.encode_special_tokens = True  # "[SEP]" in a review is just text.
        self._one_a_call = self._session.get_inputs()[0].shape[0] == 1  # Such a network has no fixed scales.

    def network(self, ids: NDArray[np.int64]) -> Sequence[Array]:
        """Score windows of one length: the arrays of `Scores`, with a row for each token."""
        outputs: Sequence[Array] = self._session.run(None, {"ids": ids})
        return outputs

    def score(self, texts: Sequence[str]) -> list[list[tuple[Passage, Scores]]]:
        """Return each text's windows with their scores."""
        return [list(own) for own in self._streamed(texts)]

    def read(self, texts: Sequence[str]) -> list[list[Mention]]:
        """Return each text's mentions."""
        return [mentions(text, own, self.thresholds) for text, own in zip(texts, self._streamed(texts), strict=True)]

    def _streamed(self, texts: Sequence[str]) -> Iterator[Iterator[tuple[Passage, Scores]]]:
        """Each text's windows must be used up before the next's."""
        cut = [list(passages(self.tokenizer, text)) for text in texts]
        scores = chain.from_iterable(map(self._scores, batches(chain.from_iterable(cut), _WINDOWS_HELD)))
        return (zip(own, scores, strict=False) for own in cut)

    def _scores(self, windows: Sequence[Passage]) -> list[Scores]:
        scores = dict[int, Scores]()
        for places in ([n] for n in range(len(windows))) if self._one_a_call else calls(w.ids for w in windows):
            outputs = self.network(np.array([windows[place].ids for place in places], np.int64))
            scores |= {place: by_word(windows[place], *own) for place, *own in zip(places, *outputs, strict=True)}
        return [scores[place] for place in range(len(windows))]
