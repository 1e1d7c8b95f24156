"""Scores opinions against gold labels, and draws samples to label."""

from aspectgraph.evaluate.running import compare, evaluate
from aspectgraph.evaluate.sample import sample

__all__ = ["compare", "evaluate", "sample"]
