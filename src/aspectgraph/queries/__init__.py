"""The questions that a graph answers: one `.cypher` file each, and `Questions` over them."""

from aspectgraph.queries.questions import Questions

__all__ = ["Questions"]
