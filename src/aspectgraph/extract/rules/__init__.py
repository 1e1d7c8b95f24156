"""The `rules` extractor: a lexicon, and dependency patterns from its words to their nouns."""
