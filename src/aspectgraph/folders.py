"""A trained model's folder. Its config.json says what kind it is, and nothing in it is ever unpickled."""

import hashlib
import json
import os
import re
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from aspectgraph.errors import AspectGraphError, ExtractionError, InputError
from aspectgraph.output import replacing

FORMAT = 1
CONFIG_FILE, NETWORK_FILE, TOKENIZER_FILE = "config.json", "model.onnx", "tokenizer.json"
CHECKPOINTS = "aspectgraph-checkpoints"  # While it is there, the folder holds an unfinished run of ours.
REPORT_FILE, PLOTS_FILE, WEIGHTS_FILE = "report.json", "report.png", "weights.npz"

_NETWORK_FILES = (CONFIG_FILE, NETWORK_FILE, TOKENIZER_FILE)
_FILES_BY_KIND = {
    "opinions": (*_NETWORK_FILES, REPORT_FILE),
    "baseline": (CONFIG_FILE, WEIGHTS_FILE, REPORT_FILE),
    "aspects": (*_NETWORK_FILES, REPORT_FILE, PLOTS_FILE),
    "sentiment": (CONFIG_FILE, REPORT_FILE, PLOTS_FILE),
    "classifier": _NETWORK_FILES,  # A member of a sentiment model, in a subdirectory.
}
_SENTIMENT_MEMBERS = ("cnn", "encoder")


def read_config(folder: Path) -> dict[str, Any]:
    """Return a model's settings, with its `kind`: opinions, baseline, aspects, sentiment, or a part of one."""
    if not (folder / CONFIG_FILE).is_file():
        if (folder / CHECKPOINTS).is_dir():
            raise ExtractionError(f"The model in {folder} is unfinished. Run its training command again to resume.")
        raise ExtractionError(f"{folder} is not a trained model's folder: it has no {CONFIG_FILE}.")
    with loading(folder):
        config: dict[str, Any] = json.loads((folder / CONFIG_FILE).read_text(encoding="utf-8"))
        if config.get("format") != FORMAT:
            raise ValueError(f"it has format {config.get('format')}, and this aspectgraph reads format {FORMAT}.")
        if config.get("kind") not in _FILES_BY_KIND:
            raise ValueError(f"its {CONFIG_FILE} has the unknown kind {config.get('kind')!r}.")
        return config


@contextmanager
def loading(folder: Path) -> Iterator[None]:
    """Turn whatever a damaged file raises into one message: the libraries have no base class for their errors."""
    try:
        yield
    except AspectGraphError:
        raise
    except Exception as error:
        raise ExtractionError(f"The model in {folder} cannot be loaded: {error}") from error


def is_model(folder: Path) -> bool:
    """Tell a folder of ours from another library's, which may have a config.json too."""
    try:
        config = read_config(folder)
    except ExtractionError:
        return False
    return re.fullmatch("[0-9a-f]{64}", str(config.get("weights"))) is not None


def list_model_files(directory: Path) -> list[str]:
    """Return the relative paths that belong to the model in `directory`, or none if it has no model."""
    if not is_model(directory):
        return []
    config = read_config(directory)
    return _list_files(config["kind"], [name for name in _SENTIMENT_MEMBERS if name in config.get("members", ())])


def _list_files(kind: str, members: Sequence[str]) -> list[str]:
    return [*_FILES_BY_KIND[kind], *(f"{member}/{name}" for member in members for name in _NETWORK_FILES)]


def check_out(out: str | os.PathLike[str], overwrite: bool, kind: str) -> Path:
    """Validate the output directory for a model of `kind`. Only a model's own files are ever replaced."""
    folder = Path(out).expanduser()
    if is_model(folder) and read_config(folder)["kind"] != "classifier":
        if not overwrite:
            raise InputError(f"{out} holds a model. Choose another --out, or add --overwrite (overwrite=True).")
        new_names = _list_files(kind, _SENTIMENT_MEMBERS if kind == "sentiment" else ())
        for name in sorted({*new_names} - {*list_model_files(folder)}):
            if (folder / name).exists():
                raise InputError(f"{folder / name} is not part of the model in --out, and would be replaced. Move it.")
    elif folder.is_file() or (folder.is_dir() and any(folder.iterdir()) and not _is_unfinished(folder)):
        raise InputError(f"{out} holds something other than a model. Give --out a new or empty folder.")
    nearest = next(path for path in (folder, *folder.resolve().parents) if path.exists())
    if nearest.is_file() or not os.access(nearest, os.W_OK):
        raise InputError(f"{out} cannot be written.")
    return folder


def _is_unfinished(directory: Path) -> bool:
    return (directory / CHECKPOINTS).is_dir() and not (directory / CONFIG_FILE).exists()


def write_config(folder: Path, kind: str, *weights: str, **settings: object) -> None:
    """Finish a model. The digest of its `weights` files tells a graph when its reviews must be read again."""
    digest = hashlib.sha256(b"".join((folder / name).read_bytes() for name in weights)).hexdigest()
    config = {"format": FORMAT, "kind": kind, "weights": digest, **settings}
    with replacing(folder / CONFIG_FILE) as draft:
        draft.write_text(json.dumps(config, indent=2, ensure_ascii=False) + "\n", encoding="utf-8")
