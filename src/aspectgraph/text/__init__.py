"""Text processing that several packages share."""
