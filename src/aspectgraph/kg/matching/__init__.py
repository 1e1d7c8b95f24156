"""Matches each input row to at most one stored review, and each review to at most one row of a table.

`index` holds the reviews as the graph will, and `matcher` applies one table after another to it, so a run with
several files has the result of one run for each. The evidence is tried from the strongest to the weakest:

1. The key.
2. The id or the text, where every other field is equal, absent, or found elsewhere in the row (`fields`).
3. A similar text, where the input no longer has the stored one (`edits`).
"""
