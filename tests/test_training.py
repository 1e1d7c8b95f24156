import logging
import random
from dataclasses import replace
from pathlib import Path

import pytest
from encoders import save_truncated_encoder
from helpers import labelled, write_lines
from tokenizers import Tokenizer

from aspectgraph import ExtractionError, InputError, extract_opinions
from aspectgraph.evaluate.matching import exact
from aspectgraph.evaluate.task import Task
from aspectgraph.extract.neural.decode import BEGIN, BEGIN_UNNAMED, INSIDE, INSIDE_UNNAMED, OUTSIDE
from aspectgraph.extract.neural.model import BUNDLED, Model
from aspectgraph.folders import TOKENIZER_FILE
from aspectgraph.ingest.gold import read_labelled
from aspectgraph.records import Review
from aspectgraph.train.opinions.calibrate import Calibration, DevSet
from aspectgraph.train.opinions.corpus import EXACT_SETS, OVERLAP_SETS, Source, held_out, training_examples
from aspectgraph.train.opinions.generated import gather, generate, parse_markup
from aspectgraph.train.opinions.recipe import Recipe

featurize = pytest.importorskip("aspectgraph.train.opinions.features", reason="needs the train extra").featurize


@pytest.fixture
def data(tmp_path):
    for name in EXACT_SETS + OVERLAP_SETS:
        (tmp_path / name).mkdir()
        for split in "train", "dev", "test":
            write_lines(tmp_path / name / f"{split}.jsonl", [labelled((f"{name} {split}", "positive"), id="1")])
    return tmp_path


def allowed_opinion_tags(markup, **labels):
    text, mentions = parse_markup(markup)
    tokenizer = Tokenizer.from_file(str(BUNDLED["en"] / TOKENIZER_FILE))
    [item] = featurize(
        Review("1", text, opinions=tuple(mentions)), Source("x", 1, **labels), tokenizer, random.Random(0)
    )
    return [set(row.nonzero()[0]) for row in item.opinion_tags]


def test_test_and_dev_texts_never_enter_the_mix_however_they_are_tokenised(data):
    (data / "acos-laptop").mkdir()
    texts = ["the aste - v2 - 14lap test is good .", "THE DMASTE-HOME DEV IS GOOD", "Banned!", "Kept"]
    write_lines(data / "acos-laptop" / "train.jsonl", [{"text": text, "opinions": []} for text in texts])
    banned = held_out(data, write_lines(data / "hard.jsonl", [{"text": "banned"}]))
    corpus = training_examples(data, banned, leave_out=["dmaste-beauty"])
    kept = {example.text for examples in corpus.values() for example in examples}
    assert kept == {"Kept", *(f"The {name} train is good. " for name in EXACT_SETS + OVERLAP_SETS[1:])}


def test_the_loss_leaves_open_what_a_set_does_not_label():
    markup = "<lid> very [+good] and I love"
    assert allowed_opinion_tags(markup) == [{OUTSIDE}, {BEGIN}, {INSIDE}, {OUTSIDE}, {OUTSIDE}, {OUTSIDE}]
    open_tags = {OUTSIDE, BEGIN_UNNAMED, INSIDE_UNNAMED}
    assert allowed_opinion_tags(markup, unnamed_aspects=False)[2:] == [{INSIDE}, {OUTSIDE}, open_tags, open_tags]
    assert allowed_opinion_tags("the lid", opinion_words=False) == [set(range(5))] * 2


@pytest.mark.parametrize("language", ["en", "ru"])
def test_generated_labels_hold_their_words_and_no_markup_is_left(language):
    examples = list(generate(3000, random.Random(0), {"good": "snug"}, language))
    assert any(not example.opinions for example in examples)
    for example in examples:
        assert not set(example.text) & set("<>[]{}|()/^@")
        for mention in example.opinions:
            assert example.text[slice(*mention.opinion_span)] == mention.opinion
            assert (mention.aspect_span and example.text[slice(*mention.aspect_span)]) == mention.aspect


def test_adjectives_are_gathered_only_where_the_sets_agree():
    markup = [
        "it is [+snug]",
        "it was [+Snug]",
        "it is [+hot]",
        "it is [+hot]",
        "it is [-hot]",
        "I [-hate]",
        "I [-hate]",
        "It has a [+fine] lid . It is [+finer] than most . It has a lid .",
    ]
    assert gather(Review("", text, opinions=tuple(found)) for text, found in map(parse_markup, markup)) == {
        "good": "snug",
        "bad": "",
        "praise": "has a fine lid",
    }


def test_a_student_follows_its_teachers_on_unlabelled_texts(trainer, data):
    from aspectgraph.train.opinions.loss import batch_loss
    from aspectgraph.train.opinions.starting import from_model
    from aspectgraph.train.opinions.teaching import lessons

    network, tokenizer = from_model(BUNDLED["en"], Recipe().base)
    teachers, texts = [Model(), Model(BUNDLED["ru"])], ["The lid is flimsy", "It came on Monday", "word " * 200]
    lesson, plain = lessons(teachers, tokenizer, texts, data)  # The long one needs two windows.
    assert (lesson.aspects, lesson.opinions, plain.opinions) == ([(1, 2)], [(3, 4)], [])
    assert lessons(teachers, tokenizer, texts, data)[0].links == lesson.links > 0
    opposed = replace(lesson, opinion_sentiment=-lesson.opinion_sentiment, aspect_sentiment=-lesson.aspect_sentiment)
    for wrong in opposed, replace(lesson, links=-lesson.links), replace(lesson, aspect_tags=lesson.aspect_tags.flip(0)):
        assert batch_loss(network.eval(), [wrong, plain]) > 1.5 * batch_loss(network, [lesson, plain])


def test_the_start_keeps_its_share_of_the_mean_of_the_runs(trainer, tmp_path, monkeypatch):
    import torch

    from aspectgraph.train.opinions import fit
    from aspectgraph.train.opinions.starting import Start

    def network(weight):
        return torch.nn.Embedding.from_pretrained(torch.tensor([[weight]]))

    monkeypatch.setattr(fit, "fit_run", lambda recipe, run, *_: network([4.0, 6.0][run]))
    mean = fit.fit(Recipe(runs=2, kept=0.25), Start(network(1.0), None), fit.Course({}), tmp_path)
    assert mean.network.weight.item() == 4


def test_confidence_is_scaled_to_how_often_the_labels_agree():
    records = [labelled((aspect, "positive")) for aspect in ("lid", "strap", "soup", "screen", None)] * 120
    reviews = read_labelled(write_lines(Path("dev.jsonl"), records))
    reviews = [review._replace(opinions=()) if n % 3 else review for n, review in enumerate(reviews)]
    model, dev = Model(), DevSet("dev", reviews, Task.of(reviews), exact)
    model.thresholds = replace(model.thresholds, named_odds=(1, 0))
    sure = [model.read([review.text])[0][0] for review in reviews[:4]]
    least = min(range(4), key=lambda n: sure[n].confidence)
    reviews[:] = [review._replace(opinions=()) if n % 5 == least else review for n, review in enumerate(reviews)]
    model.thresholds = Calibration(model, [dev]).confidence(model.thresholds, [dev])
    scaled = [model.read([review.text])[0][0].confidence for review in reviews[:4]]
    assert min(mention.confidence for mention in sure) > 0.7
    assert sum(scaled) / 4 == pytest.approx(0.25, abs=0.02)


def test_an_interrupted_run_resumes_to_the_same_model_which_is_an_extractor(trainer, data, monkeypatch, caplog):
    from aspectgraph.train.opinions import fit
    from aspectgraph.train.opinions.build import build

    recipe = Recipe(base=save_truncated_encoder("base"), epochs=2, generated=200, batch_tokens=256)
    monkeypatch.setattr(fit, "_CHECKPOINT_STEPS", 10)
    build(recipe, data, data / "whole")

    def interrupt(record):
        raise KeyboardInterrupt

    with monkeypatch.context() as patch, caplog.at_level(logging.INFO, "aspectgraph"), pytest.raises(KeyboardInterrupt):
        patch.setattr(fit.log, "filters", [interrupt])  # Strikes at the first checkpoint's message.
        build(recipe, data, data / "resumed")
    with pytest.raises(ExtractionError, match="unfinished"):
        Model(data / "resumed")
    with pytest.raises(InputError, match="holds a model"):
        build(recipe, data, data / "whole")
    with pytest.raises(InputError, match="another recipe"):
        build(replace(recipe, seed=1), data, data / "resumed")
    build(recipe, data, data / "resumed")

    assert {path.name for path in (data / "resumed").iterdir()} == {"config.json", "model.onnx", "tokenizer.json"}
    assert Model(data / "resumed").version == Model(data / "whole").version
    [record] = extract_opinions("The flavor is terrible.", data / "resumed")
    assert any("terrible" in opinion["opinion"] for opinion in record["opinions"])  # A toy's spans may run over.
    assert str(data).encode() not in (data / "resumed" / "model.onnx").read_bytes()
