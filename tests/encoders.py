"""A pretrained encoder that is fast to train and export."""

from aspectgraph.hub import transformer


def save_truncated_encoder(directory):
    """Save the lowest two layers of MiniLM in `directory`, and return its name for `base`."""
    for component in transformer("sentence-transformers/all-MiniLM-L6-v2", "AutoModel", num_hidden_layers=2):
        component.save_pretrained(directory)
    return str(directory)
