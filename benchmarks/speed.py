"""Times `aspectgraph extract`, start-up included, against the encoder that usual ABSA checkpoints run.

The baseline is DeBERTa-v3-base with random weights, in PyTorch fp32 on every core, over sentences in
length-sorted batches of 32. Only its forward passes are timed.
With --products, `analyze` on the whole file is also set against that encoder, at the same rate, plus stock BERTopic.
"""

import argparse
import re
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import joblib
import pandas as pd
import torch
from commands import measure
from topics import stock
from transformers import DebertaV2Config, DebertaV2Model

from aspectgraph import read_reviews
from aspectgraph.extract.neural.model import Model

BATCH = 32
DEBERTA_V3_BASE = {
    "vocab_size": 128100,
    "hidden_size": 768,
    "num_hidden_layers": 12,
    "num_attention_heads": 12,
    "intermediate_size": 3072,
    "relative_attention": True,
    "position_buckets": 256,
    "norm_rel_ebd": "layer_norm",
    "share_att_key": True,
    "pos_att_type": ["p2c", "c2p"],
    "position_biased_input": False,
}


def time_extract(path: Path, reviews: int) -> float:
    started = time.perf_counter()
    run = subprocess.run([sys.executable, "-m", "aspectgraph", "extract", path], capture_output=True, check=True)
    seconds = time.perf_counter() - started
    assert run.stdout.count(b"\n") == reviews
    return seconds


def baseline_rate(texts: list[str], every: int) -> float:
    """Return characters a second. Our WordPiece tokens stand in for DeBERTa's, since the weights are random."""
    sentences = [sentence for text in texts for sentence in re.findall(r"\S.*?(?:[.!?]\s+|\n+|\Z)", text)]
    tokenizer = Model().tokenizer
    encoded = sorted(((tokenizer.encode(s).ids[:512], len(s)) for s in sentences), key=lambda pair: len(pair[0]))
    batches = [encoded[start : start + BATCH] for start in range(0, len(encoded), BATCH)][every // 2 :: every]
    torch.set_num_threads(joblib.cpu_count())
    model = DebertaV2Model(DebertaV2Config(**DEBERTA_V3_BASE)).eval()
    seconds = 0.0
    with torch.inference_mode():
        model(torch.ones(BATCH, 16, dtype=torch.long))
        for batch in batches:
            ids = torch.nn.utils.rnn.pad_sequence([torch.tensor(ids) for ids, _ in batch], batch_first=True)
            started = time.perf_counter()
            model(ids, attention_mask=ids != 0)
            seconds += time.perf_counter() - started
    return sum(characters for batch in batches for _, characters in batch) / seconds


def time_analyze(path: Path, products: Path) -> float:
    with tempfile.TemporaryDirectory() as folder:
        seconds, megabytes = measure("analyze", path.resolve(), "--products", products.resolve(), folder=folder)
    print(f"aspectgraph analyze, with topics: {seconds:.0f} s, {megabytes:,.0f} MB", flush=True)
    return seconds


def compare_analyze(path: Path, seconds: float, rate: float) -> None:
    reviews = read_reviews(path)
    encoding, topics = sum(map(len, [*reviews["title"], *reviews["text"]])) / rate, stock(list(reviews["text"]))[0]
    print(f"The encoder: {encoding:.0f} s. Stock BERTopic: {topics:.0f} s. ratio: {(encoding + topics) / seconds:.1f}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("reviews", type=Path, help="a CSV file of reviews")
    parser.add_argument("--rows", type=int, default=7000, help="how many of its first rows to use")
    parser.add_argument("--every", type=int, default=1, help="time the baseline on every Nth batch only")
    parser.add_argument("--products", type=Path, help="the reviews' products table")
    options = parser.parse_args()
    # Before the baseline is loaded, since a child's peak memory starts at its parent's.
    analyzing = options.products and time_analyze(options.reviews, options.products)
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "reviews.csv")
        pd.read_csv(options.reviews, dtype=str, keep_default_na=False, nrows=options.rows).to_csv(path, index=False)
        reviews = read_reviews(path)
        texts = [*reviews["title"], *reviews["text"]]
        characters, seconds = sum(map(len, texts)), time_extract(path, len(reviews))
    ours, theirs = characters / seconds, baseline_rate(texts, options.every)
    print(f"{len(reviews):,} reviews, {characters:,} characters, {joblib.cpu_count()} cores")
    print(f"aspectgraph extract: {seconds:.1f} s, {ours:,.0f} characters a second")
    print(f"DeBERTa-v3-base encoder: {theirs:,.0f} characters a second")
    print(f"ratio: {ours / theirs:.1f}", flush=True)
    if analyzing:
        compare_analyze(options.reviews, analyzing, theirs)


if __name__ == "__main__":
    main()
