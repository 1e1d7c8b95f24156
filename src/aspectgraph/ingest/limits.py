"""Bounds on input, far above real use. Past one, the whole input is refused."""

from aspectgraph.errors import InputError

REVIEW_CHARACTERS = 1_000_000
LINE_CHARACTERS = 100_000_000  # Also one item of a JSON list, which may be a product with all its reviews.
NESTING = 64


def check_review(characters: int, where: str) -> None:
    """Refuse a review that is too long."""
    if characters > REVIEW_CHARACTERS:
        raise InputError(
            f"{where}: a review of {characters:,} characters is past the limit of {REVIEW_CHARACTERS:,}. "
            "Split or remove it."
        )


def too_long(where: str) -> InputError:
    """Say that a line, cell or JSON item does not end."""
    return InputError(f"{where}: one record goes on past the limit of {LINE_CHARACTERS:,} characters.")


def too_deep(where: str) -> InputError:
    """Say that JSON is nested too deeply."""
    return InputError(f"{where}: the JSON is nested past the limit of {NESTING} levels.")
