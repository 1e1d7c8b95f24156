"""The range of the reviews' dates, without outliers such as a mistyped year or a placeholder."""

from typing import NamedTuple

import numpy as np
import pandas as pd

from aspectgraph.errors import QueryError
from aspectgraph.queries.scope import Scope

_MIN_PLAUSIBLE_DAY = np.datetime64("1980-01-01")  # Missing dates are exported as 1970-01-01, 1900-01-01 and the like.
_GAP_FACTOR = 10  # Times the mean interval between reviews.


class DateRange(NamedTuple):
    """The first and last day as ISO text, and the number of reviews dated before and after them."""

    first: str
    last: str
    earlier_count: int
    later_count: int


def read_daily_counts(scope: Scope) -> pd.Series:
    """Return the number of reviews by ISO date, in ascending order. Raise QueryError if no review has a date."""
    rows = scope.ask("dates", "date reviews")
    if rows.empty:
        raise QueryError("None of these reviews has a date.")
    return rows.set_index("date")["reviews"]


def find_date_range(daily_counts: pd.Series, min_gap_days: int) -> DateRange:
    """Return the range of `daily_counts` without its outliers.

    Days are split into runs at each gap that exceeds both `min_gap_days` and ten mean intervals between reviews. The
    range extends from the first to the last run that is large enough: 20 reviews, but at least 0.5% and at most 10%
    of all, and never one review alone. Future days and runs that end before 1980 are excluded unless there are
    no others.

    >>> find_date_range(pd.Series({"1971-05-01": 1, "2018-01-05": 30, "2018-06-01": 30, "2026-03-01": 1}), 92)
    DateRange(first='2018-01-05', last='2018-06-01', earlier_count=1, later_count=1)
    """
    days, counts = np.array(daily_counts.index, "datetime64[D]"), daily_counts.to_numpy(int)
    is_future = days > np.datetime64("today") + np.timedelta64(1, "D")  # One day allows for time zones.
    table = pd.DataFrame({"day": days.astype(int), "reviews": counts})
    table = _filter_unless_empty(table, ~is_future)
    is_plausible = table["day"] >= _MIN_PLAUSIBLE_DAY.astype(int)
    plausible = _filter_unless_empty(table, is_plausible)
    total = plausible["reviews"].sum()
    lower, upper = np.quantile(plausible["day"], [0.25, 0.75], weights=plausible["reviews"], method="inverted_cdf")
    runs = (table["day"].diff() > max(min_gap_days, _GAP_FACTOR * (upper - lower) / (total / 2))).cumsum()
    table = _filter_unless_empty(table, is_plausible.groupby(runs).transform("any"))
    run_sizes = table["reviews"].groupby(runs).transform("sum")
    first, last = _filter_unless_empty(table, run_sizes >= max(2, min(20, total / 10), total / 200)).index[[0, -1]]
    return DateRange(str(days[first]), str(days[last]), int(counts[:first].sum()), int(counts[last + 1 :].sum()))


def _filter_unless_empty(table: pd.DataFrame, mask: pd.Series | np.ndarray) -> pd.DataFrame:
    return table.loc[mask] if mask.any() else table
