"""Themes over aspects, and BERTopic topics over sentences."""
