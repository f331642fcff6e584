"""Where the marks of each chart go. Across is in percent, so charts stretch and labels do not."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import UTC, datetime, timedelta
from typing import Generic, TypeVar

from microsumm.render.outline import count_of
from microsumm.types import Figure, Post, Reading

T = TypeVar("T")

_DAY = timedelta(days=1)
_TICK_STEPS = [timedelta(minutes=m) for m in (1, 5, 15, 30, 60, 180, 360, 720)] + [
    days * _DAY for days in (1, 2, 4, 7, 14, 30, 91, 182, 365)
]
_MOST_TICKS = 6
_MOST_LANES = 6
_DOT_WIDTH = 1.0
_LABELLED_READINGS = 6


@dataclass(frozen=True)
class Mark(Generic[T]):
    x: float
    y: float
    of: T


@dataclass(frozen=True)
class VolumeChart:
    period: str
    peak: tuple[datetime, int]
    bar_width: float
    bars: list[Mark[tuple[datetime, int]]]
    """`y` is the share of the peak."""
    dots: list[Mark[Post]]
    """`y` is the lane, from 0."""
    ticks: list[Mark[str]]


def day(time: datetime, *, year: bool = False) -> str:
    return f"{time.day} {time:%b}" + (f" {time.year}" if year else "")


def volume(counts: Sequence[tuple[datetime, int]], posts: Sequence[Post]) -> VolumeChart | None:
    if len(counts) < 2:
        return None
    start, step = counts[0][0], counts[1][0] - counts[0][0]
    span = step * len(counts)
    peak = max(counts, key=lambda count: count[1])
    timed = sorted((100 * ((p.time - start) / span), n) for n, p in enumerate(posts) if p.time)
    lanes = _lanes([x for x, _ in timed])
    return VolumeChart(
        period=_period_name(step),
        peak=peak,
        bar_width=100 / len(counts),
        bars=[Mark(100 * ((c[0] - start) / span), c[1] / peak[1], c) for c in counts if c[1]],
        dots=[Mark(x, lane, posts[n]) for (x, n), lane in zip(timed, lanes, strict=True)],
        ticks=_ticks(start, span),
    )


def _period_name(step: timedelta) -> str:
    units = {"day": _DAY, "hour": timedelta(hours=1), "minute": timedelta(minutes=1)}
    name = next((name for name, unit in units.items() if step >= unit), "minute")
    return count_of(round(step / units[name]), name).removeprefix("1 ")


def _lanes(positions: list[float]) -> list[int]:
    """Each dot takes the first lane with room, or else the one that was used longest ago."""
    ends = [-_DOT_WIDTH] * _MOST_LANES
    lanes = []
    for x in positions:
        free = (lane for lane, end in enumerate(ends) if x - end >= _DOT_WIDTH)
        lanes.append(next(free, ends.index(min(ends))))
        ends[lanes[-1]] = x
    return lanes


def _ticks(start: datetime, span: timedelta) -> list[Mark[str]]:
    step = next((s for s in _TICK_STEPS if span / s <= _MOST_TICKS), span / _MOST_TICKS)
    offset = (datetime(1970, 1, 1, tzinfo=UTC) - start) % step
    ticks = []
    # A label runs to the right of its tick, and needs room there.
    while offset < 0.92 * span:
        time = start + offset
        within_day = step < _DAY and (time.hour or time.minute)
        label = f"{time:%H:%M}" if within_day else day(time, year=step > 30 * _DAY)
        ticks.append(Mark(100 * (offset / span), 0, label))
        offset += step
    return ticks


def history(figure: Figure) -> list[Mark[tuple[Reading, bool]]]:
    """A bar for each value, in the order of first report, and whether its label has room."""
    readings = figure.history
    highest = max(reading.value for reading in readings) or 1
    roomy = len(readings) * max(len(f"{highest:,}"), 3) <= 3 * _LABELLED_READINGS
    return [
        Mark(
            100 * (place + 0.5) / len(readings),
            reading.value / highest,
            (reading, roomy or reading.status == "current"),
        )
        for place, reading in enumerate(readings)
    ]


def scatter(points: Sequence[tuple[float, float]]) -> list[Mark[int]]:
    """Both ways in percent of the points' own range, with a margin; `y` grows downwards."""

    def spread(values: Sequence[float]) -> list[float]:
        low, extent = min(values), max(values) - min(values)
        return [8 + 84 * (value - low) / extent if extent else 50 for value in values]

    across, up = map(spread, zip(*points, strict=True))
    return [Mark(x, 100 - y, n) for n, (x, y) in enumerate(zip(across, up, strict=True))]
