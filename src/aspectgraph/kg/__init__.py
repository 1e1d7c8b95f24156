"""The knowledge graph: its schema, how reviews enter it, and where it is kept."""
