"""Each theme's posts by time, by author and by group. Themes count from 1, and 0 is chatter."""

from dataclasses import dataclass
from datetime import datetime, timedelta

import numpy as np
import polars as pl
from propcache import cached_property

from microsumm.pipeline.present import round_period
from microsumm.theme_report import Group, Trend
from microsumm.topics.contrast import GROUP_RATIO, TREND_RATIO, Span, directions, exceeds
from microsumm.types import Floats, Ints

MOST_BARS = 48
"""As many as fit in a line of a terminal."""
FEWEST_BARS, POSTS_PER_BAR = 16, 10
"""Few posts get fewer bars, or most would be empty."""
MOST_AUTHORS = 3
MOST_GROUPS = 60
"""Room for every language or state, though not for every author."""
NO_VALUE = "(none)"


@dataclass(frozen=True)
class Timing:
    period: timedelta
    recent: datetime
    volumes: list[tuple[tuple[datetime, int], ...]]
    trends: list[Trend]


@dataclass(frozen=True, eq=False)
class ThemeCounts:
    themes: Ints
    """Of each post."""
    weights: Floats
    """How many input posts each stands for: one, except in a sample."""

    @cached_property
    def sizes(self) -> Ints:
        return _whole(np.bincount(self.themes, self.weights))

    def _table(self, values: pl.Series, wanted: pl.Series) -> Floats:
        """Posts by their value (a row for each that is `wanted`) and theme."""
        rows = values.replace_strict(wanted, range(len(wanted)), default=-1).to_numpy()
        known, width = rows >= 0, len(self.sizes)
        cells = rows[known].astype(np.int64) * width + self.themes[known]
        counts = np.bincount(cells, self.weights[known], len(wanted) * width)
        return counts.astype(float).reshape(-1, width)

    def _as_seen(self, counts: Floats) -> Floats:
        """For tests of significance, which estimates from a sample would overstate."""
        return counts / self.weights.mean()

    def timing(self, times: pl.Series) -> Timing | None:
        if (span := Span.of(times)) is None:
            return None
        most_bars = min(max(len(times) // POSTS_PER_BAR, FEWEST_BARS), MOST_BARS)
        period = round_period(max(span.last - span.first, most_bars * span.tick), most_bars)
        # Strays are drawn in the first and the last period.
        starts = times.clip(span.first, span.last).dt.truncate(period)
        first, last = pl.Series([span.first, span.last]).dt.truncate(period)
        axis = pl.datetime_range(first, last, period, eager=True)
        bars = _whole(self._table(starts, axis))
        volumes = [tuple(zip(axis, counts, strict=True)) for counts in bars.T.tolist()]
        return Timing(period, span.recent, volumes, self._trends(times, span))

    def _trends(self, times: pl.Series, span: Span) -> list[Trend]:
        stretches = (times >= span.before).cast(pl.Int8) + (times >= span.recent).cast(pl.Int8)
        first, before, recent = self._as_seen(self._table(stretches, pl.Series(range(3))))
        earlier = first + before
        gaining = exceeds(recent, earlier, recent.sum() / (recent + earlier).sum(), TREND_RATIO)
        shares = (earlier / earlier.sum()).tolist(), (recent / recent.sum()).tolist()
        moves = directions(recent, before, earlier, span)
        return [Trend(*parts) for parts in zip(moves, *shares, gaining.tolist(), strict=True)]

    def authors(self, authors: pl.Series) -> dict[int, tuple[tuple[str, int], ...]]:
        posts = pl.DataFrame({"theme": self.themes, "author": authors}).drop_nulls()
        main = (
            posts.group_by("theme", "author")
            .len()
            .sort("len", "author", descending=[True, False])
            .filter(pl.int_range(pl.len()).over("theme") < MOST_AUTHORS)
            .partition_by("theme", as_dict=True, include_key=False)
        )
        return {theme: tuple(rows.iter_rows()) for (theme,), rows in main.items()}

    def groups(self, values: pl.Series) -> tuple[tuple[Group, ...], int]:
        """The largest groups, and how many more there are."""
        values = values.str.strip_chars().replace("", None).fill_null(NO_VALUE).alias("name")
        found = values.value_counts().sort("count", "name", descending=[True, False])["name"]
        names = found.head(MOST_GROUPS)
        table = self._table(values, names)
        shares = table.sum(axis=1, keepdims=True) / self.weights.sum()
        others = np.maximum(self.sizes - table, 0)
        more = exceeds(self._as_seen(table), self._as_seen(others), shares.clip(max=1), GROUP_RATIO)
        surplus = table - shares * self.sizes
        groups = tuple(
            Group(
                name,
                int(counts.sum()),
                tuple(counts[1:].tolist()),
                tuple(int(t) for t in np.argsort(-extra[1:], kind="stable") if clear[1 + t]),
            )
            for name, counts, extra, clear in zip(names, _whole(table), surplus, more, strict=True)
        )
        return groups, len(found) - len(names)


def _whole(counts: np.ndarray) -> Ints:
    return counts.round().astype(np.int64)
