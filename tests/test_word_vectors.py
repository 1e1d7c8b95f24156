"""Skip-gram training, and word2vec's file formats."""

import bz2
import gzip
import lzma
import random
from pathlib import Path

import numpy as np
import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from aspectgraph import InputError
from aspectgraph.train.vector_files import read_word_vectors

COMPRESSORS = {"": bytes, ".gz": gzip.compress, ".bz2": bz2.compress, ".xz": lzma.compress}
WORDS = st.text(st.characters(codec="utf-8", exclude_characters=" \n"), min_size=1, max_size=5)
VECTORS = st.lists(st.floats(width=32, allow_nan=False, allow_infinity=False), min_size=3, max_size=3)


@settings(derandomize=True, deadline=None, suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(
    entries=st.dictionaries(WORDS, VECTORS, min_size=1, max_size=6),
    layout=st.sampled_from([(".vec", b"\n"), (".txt", b" \r\n"), (".bin", b"\n"), (".bin", b"")]),
    compression=st.sampled_from(list(COMPRESSORS)),
)
def test_vector_file_round_trips_up_to_the_word_limit(entries, layout, compression):
    (suffix, terminator), content = layout, b"%d 3\n" % len(entries)
    for word, vector in entries.items():
        values = np.array(vector, "<f4").tobytes() if suffix == ".bin" else " ".join(map(repr, vector)).encode()
        content += word.encode() + b" " + values + terminator
    path = Path(f"words{suffix}{compression}")
    path.write_bytes(COMPRESSORS[compression](content))
    actual = read_word_vectors(path, max_words=4)
    assert (actual.words, actual.vectors.tolist()) == (list(entries)[:4], list(entries.values())[:4])


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("no_header.txt", b"cat 0.1 0.2\n", "first line"),
        ("short.vec", b"2 2\ncat 1 2\n", "entry 2 of 2"),
        ("nan.vec", b"1 2\ncat 1 nan\n", "entry 1 of 1"),
        ("short.bin", b"1 2\ncat \0\0\0\0", "entry 1 of 1"),
        ("short.vec.gz", gzip.compress(b"1 2\ncat 1 2\n", mtime=0)[:15], "ended before"),
    ],
)
def test_malformed_vector_file_is_rejected(name, content, message):
    Path(name).write_bytes(content)
    with pytest.raises(InputError, match=message):
        read_word_vectors(name, max_words=10)


def test_skip_gram_is_seeded_and_groups_words_with_the_same_contexts(trainer):
    from aspectgraph.train.word2vec import train_word2vec

    rng = random.Random(0)
    sentences = [[f"{group}{rng.randrange(20)}" for _ in range(8)] for group in "abc" * 300] + [["rare"], []]
    words, vectors = train_word2vec(sentences, 24, min_count=2, max_words=100, seed=0)
    assert len(words) == 60
    unit_vectors = vectors / np.linalg.norm(vectors, axis=1, keepdims=True)
    similarities = unit_vectors @ unit_vectors.T
    is_same_group = np.array([[first[0] == second[0] for first in words] for second in words])
    assert similarities[is_same_group].min() > similarities[~is_same_group].max()
    assert np.array_equal(train_word2vec(sentences, 24, 2, 100, seed=0).vectors, vectors)
    assert not np.array_equal(train_word2vec(sentences, 24, 2, 100, seed=1).vectors, vectors)
