"""Keys, passwords and addresses."""

import os

from dotenv import dotenv_values


def settings() -> dict[str, str | None]:
    """Return the environment over the working folder's `.env`. Neither is changed."""
    return {**dotenv_values(".env", interpolate=False, encoding="utf-8-sig"), **os.environ}
