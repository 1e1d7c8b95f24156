"""The sentiment of short English texts, from a pretrained classifier."""

from collections.abc import Sequence
from functools import cache
from threading import Lock

import numpy as np
from numpy.typing import NDArray
from scipy.special import softmax
from tokenizers import Tokenizer, models, normalizers, pre_tokenizers, processors

from aspectgraph.errors import ExtractionError
from aspectgraph.hub import load_from_files, transformer
from aspectgraph.onnx_encoder import OnnxEncoder
from aspectgraph.spool import batches

MODEL = "distilbert/distilbert-base-uncased-finetuned-sst-2-english"

_SURE = 0.7  # A model with no neutral class is taken to mean neutral below this.
_TEXTS_A_CALL, _LONGEST_TOKENS = 16, 128


class Polarity:
    """Any Hugging Face classifier whose labels are positive, negative and perhaps neutral. It is thread-safe.

    The default runs in ONNX Runtime. Any other needs torch.
    """

    def __init__(self, model: str = MODEL) -> None:
        self._classifier = _load_default_classifier() if model == MODEL else _TorchClassifier(model)
        self._labels = [label.lower() for label in self._classifier.labels]
        if {*self._labels, "neutral"} != {"positive", "negative", "neutral"}:
            raise ExtractionError(f"{model} is no sentiment model: its labels are {', '.join(self._labels)}.")

    def of(self, texts: Sequence[str]) -> list[tuple[str, float]]:
        """Return each text's sentiment, with a confidence."""
        found = {}
        for batch in batches(sorted(dict.fromkeys(texts), key=len), _TEXTS_A_CALL):
            for text, probabilities in zip(batch, softmax(self._classifier.compute_logits(batch), axis=1), strict=True):
                confidence = float(probabilities.max())
                unsure = confidence < _SURE and "neutral" not in self._labels
                found[text] = "neutral" if unsure else self._labels[probabilities.argmax()], round(confidence, 3)
        return [found[text] for text in texts]


class _DistilBertClassifier:
    """An uncased DistilBertForSequenceClassification. A call uses one core."""

    def __init__(self, vocabulary_path: str, config_path: str, weights_path: str) -> None:
        self._encoder = OnnxEncoder(config_path, weights_path)
        id_to_label = self._encoder.config["id2label"]
        self.labels: list[str] = [id_to_label[index] for index in sorted(id_to_label, key=int)]
        # With no added tokens, "[SEP]" in a review is tokenized as text.
        vocabulary = models.WordPiece.read_file(vocabulary_path)
        self._tokenizer = tokenizer = Tokenizer(models.WordPiece(vocabulary, unk_token="[UNK]"))
        tokenizer.normalizer = normalizers.BertNormalizer(lowercase=True)
        tokenizer.pre_tokenizer = pre_tokenizers.BertPreTokenizer()
        special_tokens = [(token, vocabulary[token]) for token in ("[SEP]", "[CLS]")]
        tokenizer.post_processor = processors.BertProcessing(*special_tokens)
        tokenizer.enable_truncation(_LONGEST_TOKENS)

    def compute_logits(self, texts: list[str]) -> NDArray[np.float32]:
        states = self._encoder.encode([self._tokenizer.encode(text).ids for text in texts])
        return self._apply_linear("classifier", self._apply_linear("pre_classifier", states[:, 0]).clip(min=0))

    def _apply_linear(self, module: str, values: NDArray[np.float32]) -> NDArray[np.float32]:
        weight, bias = (self._encoder.head_weights[f"{module}.{kind}"] for kind in ("weight", "bias"))
        # Unlike `@`, einsum starts no BLAS threads, which would compete with the extractor's.
        outputs: NDArray[np.float32] = np.einsum("ti,oi->to", values, weight) + bias
        return outputs


class _TorchClassifier:
    """Any AutoModelForSequenceClassification. A call uses every core, so calls are serialized."""

    def __init__(self, model: str) -> None:
        self._network, self._tokenizer = transformer(model, "AutoModelForSequenceClassification")
        self.labels: list[str] = [label for _, label in sorted(self._network.config.id2label.items())]
        self._lock = Lock()

    def compute_logits(self, texts: list[str]) -> NDArray[np.float32]:
        import torch

        with self._lock, torch.inference_mode():
            inputs = self._tokenizer(
                texts, padding=True, truncation=True, max_length=_LONGEST_TOKENS, return_tensors="pt"
            )
            logits: NDArray[np.float32] = self._network(**inputs).logits.numpy()
        return logits


@cache
def _load_default_classifier() -> _DistilBertClassifier:
    return load_from_files(MODEL, ["vocab.txt", "config.json", "model.safetensors"], _DistilBertClassifier)
