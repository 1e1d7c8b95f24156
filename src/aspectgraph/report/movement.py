"""The report's charts over time."""

from collections.abc import Sequence
from dataclasses import dataclass

import pandas as pd

from aspectgraph.errors import QueryError
from aspectgraph.queries.date_range import find_date_range, read_daily_counts
from aspectgraph.queries.scope import Scope
from aspectgraph.queries.timeline import find_period_end
from aspectgraph.report.scores import Scores, specific

_CHARTS = 9
_FEWEST_POINTS = 3
_LEAST_A_PERIOD = 20  # Reviews on average. Shorter periods would chart noise.
_MIN_GAP_DAYS = 180  # Between the charted reviews and an outlying date.
_FREQUENCIES = {"month": "M", "quarter": "Q", "year": "Y"}


@dataclass(frozen=True, slots=True)
class Movement:
    """Rows have `x`, from 0 at the first period to 1 at the last."""

    first: str
    last: str
    period: str
    labels: tuple[str, str]
    trends: dict[str, pd.DataFrame]
    topics: dict[int, pd.DataFrame]
    changes: pd.DataFrame  # The significant ones.
    changes_until: str
    outlier_count: int  # Reviews dated outside `first` to `last`.


def gather(scores: Scores) -> Movement | None:
    """Chart the most mentioned subjects, or return None without dates."""
    try:
        daily_counts = read_daily_counts(Scope(scores.store, None, {}))
    except QueryError:
        return None
    first, last, earlier_count, later_count = find_date_range(daily_counts, min_gap_days=_MIN_GAP_DAYS)
    days = (pd.Timestamp(last) - pd.Timestamp(first)).days
    sparse = scores.stats["reviews"] < 3 * _LEAST_A_PERIOD * days / 30
    period = "year" if days > 8 * 365 else "quarter" if days > 2 * 365 or (sparse and days > 270) else "month"
    rows = specific(scores.named(scores.questions.trend(period=period, since=first, until=last)))
    periods = sorted(rows["period"].unique())
    trends = {
        str(s): own
        for s, own in _placed(rows, periods, period).groupby("subject", sort=False)
        if len(own) >= _FEWEST_POINTS
    }
    topics = {}
    if trends and not scores.topics.empty:
        shares = _placed(scores.questions.topics(by=period), periods, period)
        shares = shares[shares.groupby("period")["reviews"].transform("sum") >= 5 * _LEAST_A_PERIOD]
        topics = {int(str(id_)): own for id_, own in shares.groupby("topic_id") if len(own) >= _FEWEST_POINTS}
    changes_until, _ = find_period_end(daily_counts.loc[first:last], period)
    try:
        changes = scores.named(scores.questions.changes(period=period, until=changes_until))
    except QueryError:
        changes = pd.DataFrame({"subject": [], "significant": pd.Series(dtype=bool)})
    labels = (periods[0], periods[-1]) if periods else ("", "")
    shown = dict(list(trends.items())[:_CHARTS])
    changes = specific(changes[changes["significant"]])
    return Movement(first, last, period, labels, shown, topics, changes, changes_until, earlier_count + later_count)


def _placed(rows: pd.DataFrame, periods: Sequence[str], period: str) -> pd.DataFrame:
    ordinals = {label: pd.Period(label, _FREQUENCIES[period]).ordinal for label in periods}
    start, end = min(ordinals.values(), default=0), max(ordinals.values(), default=0)
    rows = rows[rows["period"].isin(ordinals)]
    return rows.assign(x=[(ordinals[label] - start) / max(1, end - start) for label in rows["period"]])
