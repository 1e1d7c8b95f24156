"""The HTML report, and the graph page."""
