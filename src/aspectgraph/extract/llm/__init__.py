"""The `llm` extractor, and the client that all use of a language model goes through."""
