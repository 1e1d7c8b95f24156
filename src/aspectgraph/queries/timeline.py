"""How scores and complaints move over time."""

import logging

import numpy as np
import pandas as pd

from aspectgraph.errors import QueryError
from aspectgraph.queries.certainty import ERROR_RATE, corrected, differ, gap_interval, with_interval
from aspectgraph.queries.date_range import find_date_range, read_daily_counts
from aspectgraph.queries.scope import Scope, check, day

log = logging.getLogger("aspectgraph")

_MONTHS = {"month": 1, "quarter": 3, "year": 12}
_FIGURES = "reviews_before reviews_now complaints_before complaints_now score_before score_now"
_MATERIAL_SCORE_CHANGE = 0.1
_MATERIAL_SHARE_CHANGE = 0.02, 0.05  # Half of the earlier share, within these bounds.


def find_period_end(daily_counts: pd.Series, period: str) -> tuple[str, int]:
    """Return the last day of the latest `period`, and the number of reviews with outlying dates after it."""
    date_range = find_date_range(daily_counts, min_gap_days=30 * _MONTHS[period])
    return date_range.last, date_range.later_count


def trend(scope: Scope, period: str, min_reviews: int) -> pd.DataFrame:
    """Score each calendar period."""
    check("period", period, _MONTHS)
    read_daily_counts(scope)  # Raises if no review has a date.
    columns = "subject period reviews score complaints complaint_share"
    rows = with_interval(scope.ask("trend", columns, period=period, min_reviews=min_reviews))
    volume = rows.groupby(scope.by)["reviews"].transform("sum")
    shown = [scope.by, "period", "reviews", "score", "low", "high", "complaints", "complaint_share"]
    return rows.loc[volume.sort_values(ascending=False, kind="stable").index, shown]


def changes(scope: Scope, period: str, split: object, min_reviews: int) -> pd.DataFrame:
    """Test the latest period against the one before, or all from `split` on against all before."""
    check("period", period, _MONTHS)
    shown, daily_counts = scope.keep_all_subjects(), read_daily_counts(scope)
    since, until, start = scope.parameters["since"], scope.parameters["until"], day("split", split, "start")
    if start is None:
        if until is None:
            until, outlier_count = find_period_end(daily_counts, period)
            if outlier_count:
                message = (
                    "The latest %s ends on %s. Reviews with outlying later dates, left out: %s. --until sets the end."
                )
                log.warning(message, period, until, f"{outlier_count:,}")
        end, length = pd.Timestamp(until) + pd.Timedelta(days=1), _MONTHS[period]
        start, earliest = (f"{end - pd.DateOffset(months=n * length):%Y-%m-%d}" for n in (1, 2))
        since = max(earliest, since or earliest)
    rows = scope.ask("changes", f"subject {_FIGURES}", split=start, since=since, until=until)
    before, now = rows[rows[scope.by].isna()][["reviews_before", "reviews_now"]].sum()
    if not (before and now):
        later_side = f"from {start} to {until}" if until else f"from {start} on"
        side = later_side if before else f"before {start}" + (f" and since {since}" if since else "")
        raise QueryError(
            f"No review is dated {side}. Choose a longer --period, or other dates with --until or --split."
        )
    rows = rows[rows[scope.by].notna() & (rows["reviews_before"] + rows["reviews_now"] >= min_reviews)]
    rows = rows.astype({"score_before": float, "score_now": float})
    rows = rows.assign(share_before=rows["complaints_before"] / before, share_now=rows["complaints_now"] / now)

    # Two tests a row, corrected as one family: the share of all reviews that complain, and the score.
    complained = rows["complaints_before"] + rows["complaints_now"] >= min_reviews
    scored = rows[["reviews_before", "reviews_now"]].min(axis=1) >= min_reviews
    shares = rows["share_now"], now, rows["share_before"], before
    scores = rows["score_now"], rows["reviews_now"], rows["score_before"], rows["reviews_before"]
    p_shares, p_scores = differ(*shares), differ(*scores)
    q_shares, q_scores = corrected([np.where(complained, p_shares, np.nan), np.where(scored, p_scores, np.nan)])
    rose = np.where(rows["complaints_before"] == 0, "new", "growing")
    share_moves = np.where(rows["share_now"] > rows["share_before"], rose, "shrinking")
    score_moves = np.where(rows["score_now"] > rows["score_before"], "better", "worse")
    # No significant change is "steady" only if the whole 95% interval is within the margin of a material one.
    is_share_steady = np.abs(gap_interval(*shares)).max(axis=0) < (rows["share_before"] / 2).clip(
        *_MATERIAL_SHARE_CHANGE
    )
    is_score_steady = np.abs(gap_interval(*scores)).max(axis=0) < _MATERIAL_SCORE_CHANGE
    rows = rows.assign(
        complaint=np.select([q_shares <= ERROR_RATE, is_share_steady], [share_moves, "steady"], "unclear"),
        sentiment=np.select([q_scores <= ERROR_RATE, is_score_steady], [score_moves, "steady"], "unclear"),
        q_value=np.fmin(q_shares, q_scores),
        split=start,
    )
    rows["significant"] = rows["q_value"] <= ERROR_RATE
    order = "complaint complaints_before complaints_now share_before share_now sentiment score_before score_now"
    columns = [scope.by, *order.split(), "reviews_before", "reviews_now", "q_value", "significant", "split"]
    return scope.only(rows, shown).sort_values(["q_value", "reviews_now"], ascending=[True, False])[columns]
