"""When an event's posts were written, whatever a mistyped year says."""

from datetime import timedelta

import polars as pl

_GAP = timedelta(days=300)
_STRAY_SHARE, _LEAST_OTHERS = 0.01, 8


def without_strays(times: pl.Series) -> pl.Series:
    """In order, and without the one or few that most of a year parts from all the others."""
    times = times.drop_nulls().sort()
    most = max(int(_STRAY_SHARE * len(times)), 1) * (len(times) > _LEAST_OTHERS)
    starts = (times.diff() > _GAP).arg_true()
    early, late = starts.filter(starts <= most), starts.filter(starts >= len(times) - most)
    # Where there are more such gaps, the posts are simply sparse.
    if len(early) + len(late) < len(starts):
        return times
    return times[early[-1] if len(early) else 0 : late[0] if len(late) else len(times)]
