"""Replacement of a trained model in its output directory."""

import json
import shutil
from pathlib import Path

import pytest
from helpers import labelled, write_lines

from aspectgraph import InputError, extract_opinions
from aspectgraph.folders import check_out, read_config, write_config
from aspectgraph.train import train_baseline
from aspectgraph.train.staging import stage_model


@pytest.fixture
def model_directory():
    """A stored baseline model, beside a file of the user's."""
    directory = Path(shutil.copytree(Path(__file__).with_name("stored") / "baseline-1", "model"))
    (directory / "notes.txt").write_text("notes")
    return directory


@pytest.fixture
def training_file():
    records = [labelled((f"part{n % 20}", ["positive", "negative"][n // 20])) for n in range(40)]
    return write_lines(Path("train.jsonl"), records)


def read_files(directory):
    paths = (path for path in directory.rglob("*") if path.is_file())
    return {path.relative_to(directory).as_posix(): path.read_bytes() for path in paths}


@pytest.mark.parametrize(
    "config",
    [{"format": "onnx"}, {"format": 1}, {"format": 1, "kind": "baseline"}, {"export": {"format": 1}}, ["format"]],
)
def test_overwrite_rejects_another_programs_config(config, training_file):
    Path("other/aspectgraph-checkpoints").mkdir(parents=True)
    Path("other/config.json").write_text(json.dumps(config))
    with pytest.raises(InputError, match="something other than a model"):
        train_baseline(training_file, "other", overwrite=True)
    assert read_files(Path("other")) == {"config.json": json.dumps(config).encode()}


def test_overwrite_rejects_replacing_a_file_that_is_not_the_models(model_directory):
    (model_directory / "report.png").write_text("a chart")
    assert check_out(model_directory, True, "baseline") == model_directory
    with pytest.raises(InputError, match="report.png is not part of the model"):
        check_out(model_directory, True, "aspects")


def test_previous_model_is_usable_until_the_new_one_is_scored(model_directory, training_file, monkeypatch):
    expected = read_files(model_directory)

    def check_and_interrupt(*arguments):
        assert extract_opinions("The lid is bad.", model_directory)[0]["opinions"][0]["aspect"] == "lid"
        raise KeyboardInterrupt

    monkeypatch.setattr("aspectgraph.train.baseline.save_report", check_and_interrupt)
    with pytest.raises(KeyboardInterrupt):
        train_baseline(training_file, model_directory, overwrite=True)
    assert read_files(model_directory) == expected


@pytest.mark.parametrize("rename_index", range(4))
def test_failed_rename_restores_the_previous_model(model_directory, rename_index, monkeypatch):
    expected, replace, sources = read_files(model_directory), Path.replace, []

    def replace_or_fail(source, target):
        sources.append(source)
        if len(sources) == rename_index + 1:
            raise PermissionError(13, "Permission denied")
        return replace(source, target)

    with pytest.raises(InputError, match="Permission denied"), stage_model(model_directory) as staging_directory:
        (staging_directory / "weights.npz").write_text("new")
        write_config(staging_directory, "baseline", "weights.npz")
        monkeypatch.setattr(Path, "replace", replace_or_fail)
    assert read_files(model_directory) == expected


def test_overwrite_removes_only_the_previous_models_files(model_directory, training_file):
    with stage_model(model_directory) as staging_directory:
        for member in "cnn", "encoder":
            (staging_directory / member).mkdir()
            (staging_directory / member / "model.onnx").write_text("weights")
            write_config(staging_directory / member, "classifier", "model.onnx")
        write_config(staging_directory, "sentiment", members=["cnn", "encoder"])
    with pytest.raises(InputError, match="something other than a model"):
        check_out(model_directory / "cnn", True, "aspects")
    (model_directory / "cnn" / "words.vec").write_text("vectors")
    train_baseline(training_file, model_directory, overwrite=True)
    assert read_config(model_directory)["kind"] == "baseline"
    assert set(read_files(model_directory)) == {
        "config.json",
        "weights.npz",
        "report.json",
        "notes.txt",
        "cnn/words.vec",
    }
    assert {path.name for path in model_directory.iterdir() if path.is_dir()} == {"cnn"}
