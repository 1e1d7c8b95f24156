"""The real, bundled model. None of these texts is in its training data."""

import json
import random
import shutil

import onnx
import pandas as pd
import pytest
from helpers import ROOT, triples

from aspectgraph import ExtractionError, extract_opinions, extract_reviews, onnx_session
from aspectgraph.extract.neural.model import BUNDLED, Model
from aspectgraph.extract.neural.windows import SIZE, windows
from aspectgraph.onnx_graphs import as_floats


def opinions(text):
    return extract_opinions([text])[0]["opinions"]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("The fries were soggy.   But the bartender was charming.", {"fries": "negative", "bartender": "positive"}),
        ("  ### WOW ### Such a lovely garden, and friendly hosts", {"garden": "positive", "hosts": "positive"}),
        ("Bad keyboard and good speakers.", {"keyboard": "negative", "speakers": "positive"}),
        ("No complaints about the brakes.", {"brakes": "positive"}),
        ("I wouldn't call the tent waterproof.", {"tent": "negative"}),
        (
            "The maps are outdated, the fees are absurd and the drivers are polite.",
            {"maps": "negative", "fees": "negative", "drivers": "positive"},
        ),
        ("Their online booking system is hopeless.", {"online booking system": "negative"}),
        ("LOVELY COLOUR, TERRIBLE ZIP", {"COLOUR": "positive", "ZIP": "negative"}),
        ("😍😍 comfy straps👎🏿 ugly logo", {"straps": "positive", "logo": "negative"}),
        ("good camera.weak flash.nice design", {"camera": "positive", "flash": "negative", "design": "positive"}),
        ("Great coffee\nservice too slow", {"coffee": "positive", "service": "negative"}),
        ("The remote doesn’t work.", {"remote": "negative"}),
        ("I picked it up on Sunday. We live in a flat.", {}),
        ("", {}),
        (" \n 👍 ", {}),
    ],
)
def test_each_aspect_gets_its_own_sentiment(text, expected):
    named = {(o["aspect"], o["sentiment"]) for o in opinions(text) if o["aspect"] or not expected}
    assert named == set(expected.items())


@pytest.mark.parametrize(
    "opinion", ["somewhat chewy", "very tasty", "a bit dry", "a\xa0bit\xa0dry", "not great", "way too salty"]
)
def test_an_opinion_includes_its_negation_and_degree(opinion):
    assert [(o["aspect"], o["opinion"]) for o in opinions(f"The bread was {opinion}.")] == [("bread", opinion)]


@pytest.mark.parametrize(
    ("text", "praised"),
    [
        ("My old Sony had better bass.", []),
        ("The boots these replaced had terrific grip.", []),
        ("The old formula smelled wonderful.", []),
        ("I wish it had a good strap.", []),
        ("If only the waiters had been polite.", []),
        ("My new Dyson has great suction.", ["suction"]),
        ("Unlike our previous fan, it has a quiet motor.", ["motor"]),
    ],
)
def test_praise_of_a_rival_or_in_a_wish_is_no_praise_of_this_product(text, praised):
    assert [o["aspect"] for o in opinions(text) if o["sentiment"] == "positive"] == praised


def test_an_opinion_may_name_no_aspect():
    [found] = opinions("Works great")
    assert (found["aspect"], found["aspect_span"], found["sentiment"]) == (None, None, "positive")


@pytest.mark.parametrize("filler", ["We drove to the coast on Monday. ", "and then we drove on for a while "])
def test_a_long_text_is_read_whole_and_each_opinion_once(filler):
    text = "".join(filler * (7 + n) + "and the hinge is terrible. " for n in range(20))
    found = [o for o in opinions(text) if o["aspect"] == "hinge"]
    assert [(o["opinion"], o["sentiment"]) for o in found] == [("terrible", "negative")] * 20
    assert len({tuple(o["aspect_span"]) for o in found}) == 20


def test_texts_keep_their_own_windows_when_few_are_held_at_once(monkeypatch):
    model, texts = Model(), ["We drove on. " * 90 + "Awful hinge.", "", "Great lamp.", "The soup was cold. " * 60]
    whole = model.read(texts)
    monkeypatch.setattr("aspectgraph.extract.neural.model._WINDOWS_HELD", 3)
    assert model.read(texts) == whole
    assert [{mention.aspect for mention in own} for own in whole] == [{"hinge"}, set(), {"lamp"}, {"soup"}]


def test_windows_fit_the_model_and_own_every_token_once():
    for tokens in range(700):
        cut = windows(tokens)
        assert [token for window in cut for token in window.owned] == list(range(tokens))
        assert all(
            w.end - w.start <= SIZE and w.start <= w.owned.start and w.owned.stop <= w.end <= tokens for w in cut
        )


def test_offsets_slice_back_to_the_words_in_any_unicode_text():
    rng = random.Random(0)
    noise = [
        "👨‍👩‍👧",
        "İ",
        "ﬁ",
        "e\u0301",
        "\u200b",
        "\x00",
        "漢字",
        "\r\n",
        "\ud83d",
        "[SEP]",
        "ß",
        " ",
        "\xa0",
        "x" * 150,
        " n't",
    ]
    words = [*noise, " great screen ", " the battery is awful ", " café is lovely "]
    records = extract_opinions("".join(rng.choices(words, k=rng.randint(1, 40))) for _ in range(150))
    assert sum(len(record["opinions"]) for record in records) > 150
    for record in records:
        for found in record["opinions"]:
            assert 0 < found["confidence"] <= 1
            for part in "aspect", "opinion":
                span = found[f"{part}_span"]
                assert found[part] == (span and record["text"][slice(*span)])


def test_a_reviews_opinions_do_not_depend_on_the_other_reviews():
    texts = [
        f"The {a} is {b}, I think. " * n for a in ("lid", "soup") for b in ("fine", "awful") for n in range(1, 30, 3)
    ]
    assert [record["opinions"] for record in extract_opinions(texts)] == [opinions(text) for text in texts]


def test_titles_are_read_and_ids_and_order_are_kept():
    frame = pd.DataFrame({"id": ["b", "a"], "title": ["Awful strap", None], "text": ["Great dial.", "Nice box."]})
    records = list(extract_reviews(frame))
    assert [record["id"] for record in records] == ["b", "a"]
    assert [(o["field"], o["aspect"], o["aspect_span"]) for o in records[0]["opinions"]] == [
        ("title", "strap", [6, 11]),
        ("text", "dial", [6, 10]),
    ]


def test_a_models_folder_is_an_extractor(tmp_path):
    folder = shutil.copytree(BUNDLED["en"], tmp_path / "mine")
    assert extract_opinions("Great lamp.", folder) == extract_opinions("Great lamp.")
    (folder / "model.onnx").write_bytes(b"damaged")
    with pytest.raises(ExtractionError, match="cannot be loaded"):
        extract_opinions("x", folder)
    (folder / "config.json").write_text(json.dumps({"format": 99}))
    with pytest.raises(ExtractionError, match="format 99"):
        extract_opinions("x", folder)
    with pytest.raises(ExtractionError, match="not a trained model"):
        extract_opinions("x", tmp_path)


@pytest.mark.parametrize(("language", "megabytes"), [("en", 40), ("ru", 45)])
def test_a_bundled_model_is_small(language, megabytes):
    assert sum(path.stat().st_size for path in BUNDLED[language].iterdir()) <= megabytes * 1_000_000


def test_a_folder_with_only_the_first_formats_thresholds_opens(tmp_path):
    folder = shutil.copytree(BUNDLED["en"], tmp_path / "mine")
    shutil.copy(ROOT / "tests" / "stored" / "opinions-1.json", folder / "config.json")
    assert triples(extract_opinions("Great lamp.", folder)[0]) == [("lamp", "Great", "positive")]


@pytest.mark.parametrize("language", BUNDLED)
def test_two_products_of_a_weight_and_a_byte_fit_16_bits_as_processors_without_vnni_need(language):
    tensors = onnx.load(BUNDLED[language] / "model.onnx").graph.initializer
    weights = [onnx.numpy_helper.to_array(t).astype(int) for t in tensors if t.data_type == onnx.TensorProto.INT8]
    assert len(weights) >= 48
    assert 2 * 255 * max(abs(values).max() for values in weights) < 2**15


def test_the_float_network_that_a_gpu_is_given_reads_alike(monkeypatch, capsys):
    text, network = "The soup was cold, but what a lovely view!", BUNDLED["en"] / "model.onnx"
    [usual] = Model().read([text])
    monkeypatch.setattr(onnx_session, "_CUDA", "CPUExecutionProvider")
    monkeypatch.setattr(onnx_session, "_load_cuda_libraries", onnx_session._load_cuda_libraries.__wrapped__)
    monkeypatch.setattr("onnxruntime.preload_dlls", lambda: print("Failed to load libcudnn"))
    [found] = Model().read([text])
    assert [mention[:5] for mention in found] == [mention[:5] for mention in usual] != []
    assert capsys.readouterr() == ("", "Failed to load libcudnn\n")
    assert found != usual  # In the confidences.
    assert not {node.op_type for node in as_floats(network).graph.node} & {"MatMulInteger", "DynamicQuantizeLinear"}
