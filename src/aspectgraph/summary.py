"""The account of one `analyze` run."""

from dataclasses import dataclass


@dataclass(frozen=True, slots=True)
class Summary:
    """Every row read is counted once: as new, replaced, unchanged, repeated or skipped."""

    new: int
    replaced: int
    unchanged: int
    repeated: int  # Rows whose review stands again later in the input.
    skipped: int
    not_understood: int  # Ratings, dates and characters, in reviews that were kept.
    trimmed: int  # Reviews that lost a site's notice or a seller's reply.
    reextracted: int  # Reviews of earlier runs that this run's extractor read again.
    problems: tuple[str, ...]  # What was skipped or not understood, by line.
    unscored: dict[str, int]  # Stored reviews that the extractor did not read, by reason.
    failed: int  # Those of them that the next run tries again.
    extraction: tuple[str, ...]  # The extractor's own account, such as the tokens spent.

    @property
    def stored(self) -> int:
        """The rows that this run wrote."""
        return self.new + self.replaced

    @property
    def read(self) -> int:
        """All the rows."""
        return self.stored + self.unchanged + self.repeated + self.skipped

    def __str__(self) -> str:
        lines = [
            f"Rows read: {self.read:,}. Stored: {self.stored:,} ({self.new:,} new, {self.replaced:,} replaced). "
            f"Unchanged: {self.unchanged:,}. Repeated: {self.repeated:,}. Skipped: {self.skipped:,}."
        ]
        rare = {
            "Values not understood": self.not_understood,
            "Reviews with a site's notice or a seller's reply removed": self.trimmed,
            "Earlier reviews read again, by this extractor": self.reextracted,
            **{f"Stored but not scored ({reason})": count for reason, count in self.unscored.items()},
        }
        return "\n".join(lines + [f"{what}: {count:,}." for what, count in rare.items() if count] + [*self.extraction])
