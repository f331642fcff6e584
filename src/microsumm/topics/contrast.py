"""Whether a theme has more posts in a stretch of time, or in a group, than chance would give."""

from dataclasses import dataclass
from datetime import datetime, timedelta

import numpy as np
import polars as pl

from microsumm.types import Floats, Mask

SIGNIFICANCE = 0.005
"""Twenty themes are tested at once, and one report in ten may have a false finding."""
TREND_RATIO = 1.5
"""Among a million posts every difference is significant, but a smaller one is no news."""
GROUP_RATIO = 1.25
"""Lower, since groups are compared on purpose."""
RECENT_PART = 3
"""The last third of the time is recent."""
# Of the first and last hundredth of the posts, those far from the rest do not stretch the time.
_STRAY_SHARE, _STRAY_REACH = 0.01, 0.1
_DAY = timedelta(days=1)


def exceeds(inside: Floats, outside: Floats, expected: Floats | float, ratio: float) -> Mask:
    """Whether posts are denser `inside`, which has the `expected` share by chance (binomial)."""
    from scipy.special import betainc

    denser = inside * (1 - expected) >= ratio * outside * expected
    return denser & (inside > 0) & (betainc(inside, outside + 1, expected) < SIGNIFICANCE)


@dataclass(frozen=True)
class Span:
    """The time that posts cover, and its recent part."""

    first: datetime
    last: datetime
    recent: datetime
    before: datetime
    """Starts a stretch as long as the recent one, just before it."""
    recent_share: float
    tick: timedelta
    """The least step between times, such as a day where they are dates."""

    @classmethod
    def of(cls, times: pl.Series) -> "Span | None":
        times = times.drop_nulls().sort()
        if times.is_empty() or times[0] == times[-1]:
            return None
        strays = int(_STRAY_SHARE * len(times))
        busy = times[-1 - strays] - times[strays]
        if busy:
            reach = busy * _STRAY_REACH
            near = (times[strays] - times <= reach) & (times - times[-1 - strays] <= reach)
            times = times.filter(near)
        first, last = times[0], times[-1]
        # Times may be whole days, and then the last one lasts a day too.
        tick = times.unique(maintain_order=True).diff().min()
        assert isinstance(tick, timedelta)
        length = last - first + tick
        # Whole days where there are enough, so that nights are on both sides.
        unit = max(tick, _DAY) if length >= RECENT_PART * _DAY else tick
        recent = max(length // unit // RECENT_PART, 1) * unit
        start = last - (recent - tick)
        return cls(first, last, start, max(first, start - recent), recent / length, tick)


def directions(recent: Floats, before: Floats, earlier: Floats, span: Span) -> list[str]:
    """For each theme, from its posts in the recent stretch, the one before, and all earlier."""
    rising = exceeds(recent, earlier, span.recent_share, TREND_RATIO) & (recent > before)
    falling = exceeds(earlier, recent, 1 - span.recent_share, TREND_RATIO)
    # Or a theme that came and went would be steady.
    falling |= exceeds(before, recent, 0.5, TREND_RATIO)
    return np.select([rising, falling], ["rising", "falling"], "steady").tolist()
