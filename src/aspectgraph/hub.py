"""Pretrained models, from the cache or else from the Hugging Face hub."""

import logging
import os
import textwrap
from collections.abc import Callable, Sequence
from contextlib import suppress
from http import HTTPStatus
from pathlib import Path
from typing import Any

from aspectgraph.errors import ExtractionError, require

log = logging.getLogger("aspectgraph")

# The commit that is downloaded of each model that the package or its docs name. Other models come from `main`.
REVISIONS = {
    "distilbert/distilbert-base-uncased-finetuned-sst-2-english": "714eb0fa89d2f80546fda750413ed43d93601a13",
    "FacebookAI/roberta-base": "e2da8e2f811d1448a5b465c236feacd80ffbac7b",
    "intfloat/e5-small-v2": "ffb93f3bd4047442299a41ebb6fa998a38507c52",
    "sentence-transformers/all-MiniLM-L6-v2": "1110a243fdf4706b3f48f1d95db1a4f5529b4d41",
    "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2": "e8f8c211226b894fcb81acc59f3b34ba3efd5f42",
    "Xenova/all-MiniLM-L6-v2": "751bff37182d3f1213fa05d7196b954e230abad9",
}


def pretrained[T](name: str, load: Callable[..., T]) -> T:
    """Call `load(revision=..., local_files_only=...)`: first with no network, so a cached model never calls the hub.

    A cached `main` is used if the pinned revision is not cached.
    """
    os.environ.setdefault("HF_HUB_DISABLE_TELEMETRY", "1")
    revision, failed_step = REVISIONS.get(name, "main"), "loaded"
    try:
        if Path(name).is_dir():
            return load(revision=revision, local_files_only=True)
        for cached_revision in dict.fromkeys([revision, "main"]):
            with suppress(OSError, ValueError):
                return load(revision=cached_revision, local_files_only=True)
        failed_step = "downloaded"
        log.info("Downloading the model %s, once. No review is sent.", name)
        _check_hub_access(name, revision)
        return load(revision=revision, local_files_only=False)
    except Exception as error:  # The hub's client and the file parsers share no base class.
        cause = textwrap.shorten(f"{type(error).__name__}: {error}", 400)
        raise ExtractionError(f"The model {name} could not be {failed_step} ({cause}).") from error


def load_from_files[T](name: str, filenames: Sequence[str], factory: Callable[..., T]) -> T:
    """Call `factory` with the local paths of a public model's `filenames`, all of one revision."""

    def load(**source: Any) -> T:
        from huggingface_hub import hf_hub_download

        return factory(*[hf_hub_download(name, filename, token=False, **source) for filename in filenames])

    return pretrained(name, load)


def transformer(name: str, kind: str, **options: Any) -> tuple[Any, Any]:
    """Load a network with one of transformers' `Auto` classes, in floats, and its tokenizer."""
    os.environ.setdefault("HF_HUB_DISABLE_TELEMETRY", "1")
    require("torch", extra="train", needed_for=f"The model {name}")
    transformers = require("transformers", extra="train", needed_for=f"The model {name}")
    from huggingface_hub import try_to_load_from_cache

    transformers.logging.set_verbosity_error()
    transformers.logging.disable_progress_bar()

    def load(revision: str, local_files_only: bool) -> tuple[Any, Any]:
        source = {"revision": revision, "local_files_only": local_files_only}
        # With only some of its files in the cache, transformers silently makes a wrong or empty tokenizer.
        is_cache_lookup = local_files_only and not Path(name).is_dir()
        if is_cache_lookup and not try_to_load_from_cache(name, "tokenizer_config.json", revision=revision):
            raise FileNotFoundError("tokenizer_config.json is not cached")
        tokenizer = transformers.AutoTokenizer.from_pretrained(name, split_special_tokens=True, **source)
        if len(tokenizer) <= len(tokenizer.all_special_tokens) + 2:
            raise FileNotFoundError("the tokenizer has no vocabulary file")
        return getattr(transformers, kind).from_pretrained(name, dtype="float32", **source, **options), tokenizer

    return pretrained(name, load)


def _check_hub_access(name: str, revision: str) -> None:
    """Raise the error of one HEAD request. A download would retry a connection error for 23 seconds."""
    from huggingface_hub import get_hf_file_metadata, hf_hub_url
    from huggingface_hub.errors import HfHubHTTPError

    try:
        url = hf_hub_url(name, "config.json", revision=revision)
        get_hf_file_metadata(url, token=False if name in REVISIONS else None)
    except HfHubHTTPError as error:
        status = error.response.status_code
        if status != HTTPStatus.TOO_MANY_REQUESTS and status < HTTPStatus.INTERNAL_SERVER_ERROR:
            raise  # The download retries the other statuses, which are transient.
