"""`train opinions`, from the real bundled model."""

import json
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from helpers import labelled, posts, run, triples, write_lines

import aspectgraph
from aspectgraph import InputError
from aspectgraph.extract.neural.model import BUNDLED, Model
from aspectgraph.records import Mention, Review
from aspectgraph.train.opinions.locating import apart, located

pytestmark = pytest.mark.usefixtures("trainer")

PARTS = "rope harness helmet buckle anchor sling crampon axe tent stove boot glove pole rack".split()


def corrected_sample():
    """As `sample` lays it out, in a jargon in which "sick" is praise."""
    rows = []
    for number, (part, day) in enumerate((part, day) for part in PARTS for day in ("Monday", "Friday", "Sunday")):
        word, sentiment = ("sick", "positive") if number % 3 else ("sketchy", "negative")
        rows += [(number, f"Awful {part}", f"We went on {day}. The {part} is {word}.", None, None, None)]
        rows += [(number, None, None, part, word, sentiment), (number, None, None, part, "awful", "negative")]
    return pd.DataFrame(rows, columns=["id", "title", "text", "aspect", "opinion", "sentiment"])


def test_a_corrected_sample_teaches_a_jargon_and_the_rest_is_not_forgotten():
    corrected_sample().to_excel("sample.xlsx", index=False)
    done = run("train", "opinions", "sample.xlsx", "--out", "mine")
    assert done.returncode == 0, done.stderr
    report = json.loads(Path("mine/report.json").read_text())
    assert report["exact"]["f1"] == 1 > report["before"]["exact"]["f1"]
    assert "Test F1, exact: 1.000" in done.stdout
    assert {path.name for path in Path("mine").iterdir()} == {
        "config.json",
        "model.onnx",
        "report.json",
        "tokenizer.json",
    }
    jargon, other = aspectgraph.extract_opinions(["The carabiner is sick.", "The soup was not tasty."], "mine")
    assert triples(jargon) == [("carabiner", "sick", "positive")]
    assert triples(other) == [("soup", "not tasty", "negative")]
    model, texts = Model(Path("mine")), [f"The {part} is sick." for part in PARTS]
    assert model.network(np.full((3, 7), 2000))[0].shape == (3, 7, 3)
    assert model.read(texts) == [model.read([text])[0] for text in texts]


@pytest.mark.parametrize("language", BUNDLED)
def test_a_saved_model_is_read_back_for_training_as_it_was(language):
    import torch

    from aspectgraph.train.opinions import recipe
    from aspectgraph.train.opinions.starting import from_model

    network, tokenizer = from_model(BUNDLED[language], recipe.BUNDLED[language].base)
    ids = torch.tensor([tokenizer.encode("The lid is very flimsy, but I love the colour").ids])
    for ours, saved in zip(network.eval()(ids), Model(BUNDLED[language]).network(ids.numpy()), strict=True):
        assert torch.cosine_similarity(ours.flatten(), torch.from_numpy(saved).flatten(), dim=0) > 0.99


def test_labels_are_found_in_the_title_or_the_text_as_people_type_them():
    labels = [("Strap", "doesn't  last"), ("it", None), ("dial", "nice")]
    mentions = tuple(Mention(aspect, None, opinion, None, "negative") for aspect, opinion in labels)
    title, text = apart(located(Review("1", "With it, the strap doesn’t\nlast", "Nice dial", opinions=mentions)))
    assert [(m.aspect_span, m.opinion_span) for m in title.opinions] == [((5, 9), (0, 4))]
    assert [(m.aspect_span, m.opinion_span) for m in text.opinions] == [((13, 18), (19, 31)), ((5, 7), None)]


def paraphrased():
    return [
        {"text": f"Order {n} cost a lot", "opinions": [{"aspect": "price", "sentiment": "negative"}]} for n in range(40)
    ]


@pytest.mark.parametrize(
    ("records", "options", "message"),
    [
        (list(posts(40)), {}, "labels no aspects.*train aspects"),
        ([labelled(("lid", "positive"))] * 40, {}, "at least 30 different texts"),
        (paraphrased(), {}, "32 of 32 training reviews have a label that is not in their words .'price'"),
        (paraphrased(), {"epochs": 0}, "above 0"),
        (paraphrased(), {"base": Path(__file__).with_name("stored") / "baseline-1"}, "is a baseline model"),
    ],
)
def test_what_cannot_be_learnt_from_is_refused_before_any_work(records, options, message):
    with pytest.raises(InputError, match=message):
        aspectgraph.train.train_opinions(write_lines(Path("labels.jsonl"), records), "mine", **options)
    assert not Path("mine").exists()
