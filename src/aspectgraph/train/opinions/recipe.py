"""The settings of a training run."""

from dataclasses import dataclass


@dataclass(frozen=True, slots=True)
class Recipe:
    """With the data, and any model to start from, this decides the weights."""

    language: str = "en"
    base: str = "intfloat/e5-small-v2"
    runs: int = 2  # From one start, on different draws of the data. The mean of their weights beats each.
    kept: float = 0.0  # The start's own share in that mean.
    epochs: int = 5
    generated: int = 2600  # Fresh generated texts an epoch.
    unlabelled: int = 5000  # The most passages that teachers read of each file or set.
    taught: int = 14000  # How many of all those an epoch draws.
    batch_tokens: int = 768
    encoder_rate: float = 2.5e-4
    layer_decay: float = 0.9  # Each layer learns at this share of the rate of the one above.
    head_rate: float = 1e-3
    seed: int = 0
    leave_out: tuple[str, ...] = ()


BUNDLED = {
    "en": Recipe(),
    "ru": Recipe("ru", "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2", 1, epochs=7, encoder_rate=2e-4),
}
