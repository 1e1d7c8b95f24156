"""The tokenizer that ships with the model."""

import json
import re
import string
from collections.abc import Iterable

from tokenizers import Regex, Tokenizer, models, normalizers, pre_tokenizers, processors

SEPARATOR = "~"

_WORD_START = "▁"
_ALWAYS_KEPT = re.compile(rf"<\S+>|{_WORD_START}?(?:[а-я]*|[a-z]|[0-9]{{1,2}})")


def adapt(tokenizer: Tokenizer) -> Tokenizer:
    """Make raw and pre-tokenised text look alike to a base model's tokenizer, and its words those of BERT's."""
    tokenizer.no_padding()
    tokenizer.no_truncation()
    if isinstance(tokenizer.model, models.Unigram):
        tokenizer.normalizer = normalizers.Sequence(
            [normalizers.NFKC(), normalizers.Lowercase(), normalizers.Replace("ё", "е")]
        )
        tokenizer.pre_tokenizer = pre_tokenizers.Sequence(
            [pre_tokenizers.BertPreTokenizer(), pre_tokenizers.Metaspace()]
        )
    elif isinstance(tokenizer.model, models.BPE):
        tokenizer.normalizer = normalizers.BertNormalizer()
        tokenizer.pre_tokenizer = pre_tokenizers.Sequence(
            [pre_tokenizers.BertPreTokenizer(), pre_tokenizers.ByteLevel(add_prefix_space=True, use_regex=False)]
        )
        marks = [(mark, tokenizer.token_to_id(mark)) for mark in ("<s>", "</s>")]
        tokenizer.post_processor = processors.TemplateProcessing("<s> $A </s>", special_tokens=marks)
    tokenizer.normalizer = normalizers.Sequence(
        [
            normalizers.Replace(Regex("[’‘`´]"), "'"),
            normalizers.Replace(Regex("[“”«»]|''"), '"'),
            normalizers.Replace(Regex(r" (?=[nN] ?' ?[tT]\b)"), ""),
            # An emoji is not in the vocabulary, and would make the word it touches unknown too.
            normalizers.Replace(Regex(r"\p{So}[\p{So}\p{Sk}\x{FE0F}\x{200D}]*"), f" {SEPARATOR} "),
            # People end the items of a list with a line break alone.
            normalizers.Replace(Regex(r"(?<=[\w)])[ \t]?[\r\n]"), f" {SEPARATOR} "),
            tokenizer.normalizer,
        ]
    )
    return tokenizer


def pruned(tokenizer: Tokenizer, texts: Iterable[str]) -> tuple[Tokenizer, list[int]] | None:
    """Of a hundred languages' pieces, keep the Russian ones and those that `texts` use, and give their former ids."""
    if not isinstance(tokenizer.model, models.Unigram):
        return None
    used = {token for encoding in tokenizer.encode_batch(list(texts)) for token in encoding.tokens}
    saved = json.loads(tokenizer.to_str())
    kept: dict[str, tuple[int, float]] = {}
    for row, (piece, score) in enumerate(saved["model"]["vocab"]):
        if len(piece) == 1 and piece in f"{string.punctuation}—–":  # Each mark is a word, whatever its spacing.
            kept[_WORD_START + piece] = row, score
        elif piece in used or _ALWAYS_KEPT.fullmatch(piece):
            kept.setdefault(piece, (row, score))
    saved["model"]["vocab"] = [[piece, score] for piece, (_, score) in kept.items()]
    for token in saved["added_tokens"]:
        token["id"] = list(kept).index(token["content"])
    return Tokenizer.from_str(json.dumps(saved)), [row for row, _ in kept.values()]
