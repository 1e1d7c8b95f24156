"""Files and DataFrames in, `Review` records out."""

from aspectgraph.ingest.formats import Source
from aspectgraph.ingest.language import language
from aspectgraph.ingest.options import ReadOptions
from aspectgraph.ingest.reading import Reading, read
from aspectgraph.ingest.text import clean

__all__ = ["ReadOptions", "Reading", "Source", "clean", "language", "read"]
