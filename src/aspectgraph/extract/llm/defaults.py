"""Default options for language models. `--help` imports this module, so it imports nothing."""

MODEL = "gpt-6-luna"
TOKEN_CAP = 2_000_000
CONCURRENCY = 4
