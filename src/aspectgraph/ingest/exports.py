"""Recognizes the tables that aspectgraph itself writes, so that they read back as the same reviews."""

from aspectgraph.ingest.table import Table

# The columns of the `reviews` table of an export, and the role of each that has one.
EXPORT_ROLES = {
    **{role: role for role in ("text", "title", "rating", "date", "id", "product", "brand", "source")},
    "product_key": "product_id",
}
_EXPORT_COLUMNS = {*EXPORT_ROLES.values(), "key", "lang", "unscored", "sentiment"}
_REQUIRED_RECORD_FIELDS = {"id", "text", "lang", "opinions"}
_RECORD_FIELDS = {*_REQUIRED_RECORD_FIELDS, "title", "rating", "date", "product_id", "product", "brand", "unscored"}


def is_export(columns: list[str]) -> bool:
    """Tell whether `columns` include those of an export's `reviews` table."""
    return set(columns) >= _EXPORT_COLUMNS


def has_normalized_ratings(table: Table) -> bool:
    """Tell whether `export` or `extract` wrote the `rating` column, which is then out of 5 and may be 0."""
    if is_export(table.columns):
        return True
    if not _REQUIRED_RECORD_FIELDS <= set(table.columns) <= _RECORD_FIELDS:
        return False
    return all(type(rating := row.get("rating", 0.0)) is float and rating <= 5 for _, row in table.rows)
