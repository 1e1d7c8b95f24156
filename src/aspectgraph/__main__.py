"""`python -m aspectgraph`."""

from aspectgraph.cli import main

main()
