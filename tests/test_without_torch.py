"""The pretrained models that `analyze` uses run in ONNX Runtime, and agree with torch."""

import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest
from helpers import EXAMPLES, save

from aspectgraph import AspectGraphError, extract_opinions
from aspectgraph.extract import polarity
from aspectgraph.hub import transformer
from aspectgraph.topics.embedding import ENGLISH, MULTILINGUAL, load_embedder, unit

TEXTS = ["Good battery", "", "The Café's screen is bad 👎🏽 [SEP] </s> 漢字", "Ткань  приятная.", "It is so-so. " * 40]

TRAINING_LIBRARIES = ["torch", "transformers", "sentence_transformers", "umap", "plotly"]
BLOCKER_SCRIPT = f"""
from importlib.machinery import PathFinder

find_spec = PathFinder.find_spec
PathFinder.find_spec = lambda name, *arguments: None if name in {TRAINING_LIBRARIES} else find_spec(name, *arguments)
"""
ANALYZE_SCRIPT = """
import os
import sys

import pandas as pd

import aspectgraph

os.environ["PYTHONPATH"] = os.pathsep.join(filter(None, [os.path.abspath("blocker"), os.environ.get("PYTHONPATH")]))
english = pd.read_csv(sys.argv[1], nrows=30)[["text"]]
russian = pd.DataFrame({"text": [f"Ткань приятная. Посылка шла очень долго, {n} дней." for n in range(30)]})
for name, reviews, extractor in ("en", english, "keywords"), ("ru", pd.concat([english, russian]), "neural"):
    graph = aspectgraph.analyze(reviews, extractor=extractor, db=f"{name}.graph")
    [embedder] = graph.cypher("MATCH (g:AspectGraph) RETURN g.embedder AS embedder")["embedder"]
    print(embedder, graph.aspects().empty, graph.topics().empty)
graph.report()
print(*sys.modules)
"""


def test_analyze_imports_no_training_library():
    """The main process must not import them, and BERTopic's child process must run with them blocked."""
    Path("blocker").mkdir()
    save(BLOCKER_SCRIPT, "blocker/sitecustomize.py")
    command = [sys.executable, "-c", ANALYZE_SCRIPT, EXAMPLES / "reviews.csv"]
    process = subprocess.run(command, capture_output=True, encoding="utf-8")
    assert (process.returncode, "signal" in process.stderr) == (0, False), process.stderr
    *graphs, modules = process.stdout.splitlines()
    assert graphs == [f"{ENGLISH} False False", f"{MULTILINGUAL} False False"]
    assert {*modules.split()} & {"onnxruntime", *TRAINING_LIBRARIES} == {"onnxruntime"}


def test_multilingual_embeddings_equal_those_of_torch(trainer):
    network, tokenizer = transformer(MULTILINGUAL, "AutoModel")
    inputs = tokenizer(TEXTS, padding=True, truncation=True, max_length=64, return_tensors="pt")
    sums = (network(**inputs).last_hidden_state * inputs["attention_mask"][..., None]).sum(dim=1)
    actual = load_embedder(MULTILINGUAL, "").embed(TEXTS)
    np.testing.assert_allclose(actual, unit(sums.detach().numpy()), atol=1e-5)


def test_default_polarity_equals_that_of_torch(trainer, monkeypatch):
    actual_labels, actual_confidences = zip(*polarity.Polarity().of(TEXTS), strict=True)
    model = polarity.MODEL
    monkeypatch.setattr(polarity, "MODEL", "another/default")  # Any model but the default runs in torch.
    expected_labels, expected_confidences = zip(*polarity.Polarity(model).of(TEXTS), strict=True)
    assert actual_labels == expected_labels
    assert actual_confidences == pytest.approx(expected_confidences, abs=0.0011)


def test_other_polarity_model_names_train_extra_without_torch(monkeypatch):
    monkeypatch.setitem(sys.modules, "torch", None)
    with pytest.raises(AspectGraphError, match=r"The model acme/sentiment needs torch.*\[train\]"):
        extract_opinions("Good battery.", "keywords", model="acme/sentiment")
