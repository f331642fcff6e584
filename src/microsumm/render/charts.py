"""Where the marks of each chart go. Across is in percent, so charts stretch and labels do not."""

from bisect import bisect_left
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import UTC, datetime, timedelta
from itertools import accumulate
from math import ceil
from typing import TYPE_CHECKING, Generic, TypeVar

from microsumm.render.outline import count_of, when
from microsumm.types import Figure, Post, Reading

if TYPE_CHECKING:
    from microsumm.summary import FrontSummary

T = TypeVar("T")

_EPOCH = datetime(1970, 1, 1, tzinfo=UTC)
_DAY = timedelta(days=1)
_ROUND_STEPS = [timedelta(minutes=m) for m in (1, 2, 5, 15, 30, 60, 120, 180, 360, 720)] + [
    days * _DAY for days in (1, 2, 4, 7, 14, 30, 91, 182, 365)
]
_FEWEST_BARS, _MOST_BARS = 24, 100
_BUSY_SHARE = 0.85
_MARGIN = 7.0
"""The room for the chosen posts from before, or after, the busy stretch."""
_MOST_TICKS = 6
_MOST_LANES = 6
_DOT_WIDTH = 1.0
HISTORY_WIDTH = 128
"""In pixels, as is the room that a character of a label takes in a wide font."""
_CHARACTER_WIDTH, _LABEL_GAP = 7, 4
_PHONE_WIDTH = 288
_LONGEST_IN_FULL = 99_999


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
    bars: list[Mark[str]]
    """`y` is the share of the peak."""
    beyond: list[Mark[str]]
    """How many posts are off the chart, at the edge that they lie beyond."""
    dots: list[Mark[Post]]
    """`y` is the lane, from 0."""
    ticks: list[Mark[str]]
    """`y` is 1 where a phone has no room for the label."""


@dataclass(frozen=True)
class HistoryChart:
    """Across is in pixels here."""

    bars: list[Mark[Reading]]
    """`y` is the share of the highest."""
    labels: list[Mark[tuple[Reading, str]]]


def day(time: datetime, *, year: bool = False) -> str:
    return f"{time.day} {time:%b}" + (f" {time.year}" if year else "")


def volume(counts: Sequence[tuple[datetime, int]], posts: Sequence[Post]) -> VolumeChart | None:
    if len(counts) < 2:
        return None
    start, step, slots = _axis(counts)
    span = step * slots
    totals: Counter[int] = Counter()
    for time, count in counts:
        if count:
            totals[max(-1, min(slots, (time - start) // step))] += count
    earlier, later = totals.pop(-1, 0), totals.pop(slots, 0)
    left, right = _MARGIN * bool(earlier), 100 - _MARGIN * bool(later)
    width = (right - left) / slots
    busiest, most = totals.most_common(1)[0]

    def across(time: datetime) -> float:
        if time < start:
            return left / 2
        return left + width * ((time - start) / step) if time < start + span else (right + 100) / 2

    timed = sorted((across(post.time), n) for n, post in enumerate(posts) if post.time)
    lanes = _lanes([x for x, _ in timed])
    return VolumeChart(
        period=period_name(step),
        peak=(start + busiest * step, most),
        bar_width=width,
        bars=[
            Mark(left + slot * width, n / most, f"{count_of(n)} from {when(start + slot * step)}")
            for slot, n in totals.items()
        ],
        beyond=[
            Mark(x, 0, f"{n:,} {side}")
            for x, n, side in ((left, earlier, "earlier"), (right, later, "later"))
            if n
        ],
        dots=[Mark(x, lane, posts[n]) for (x, n), lane in zip(timed, lanes, strict=True)],
        ticks=_thinned([Mark(across(time), 0, label) for time, label in _ticks(start, span)]),
    )


def _axis(counts: Sequence[tuple[datetime, int]]) -> tuple[datetime, timedelta, int]:
    """The start, the round length and the number of the bars, each of them whole periods."""
    unit, sizes = counts[1][0] - counts[0][0], [count for _, count in counts]
    first, end = _busy_stretch(sizes)
    least = ceil((end - first) / min(max(sum(sizes), _FEWEST_BARS), _MOST_BARS)) * unit
    step = next((s for s in _ROUND_STEPS if s >= least and not s % unit), least)
    start = counts[first][0] - (counts[first][0] - _EPOCH) % step // unit * unit
    return start, step, (counts[end - 1][0] - start) // step + 1


def _busy_stretch(sizes: list[int]) -> tuple[int, int]:
    """The shortest run of periods with most posts, if stragglers would squeeze it."""
    before = [0, *accumulate(sizes)]
    ends = (bisect_left(before, passed + _BUSY_SHARE * before[-1]) for passed in before)
    length, first = min((end - n, n) for n, end in enumerate(ends) if end < len(before))
    # The edges of the stretch belong with it.
    spare = max(length // 10, _FEWEST_BARS // 2)
    if 3 * (length + spare) > len(sizes):
        return 0, len(sizes)
    around = range(max(first - spare, 0), min(first + length + spare, len(sizes)))
    used = [n for n in around if sizes[n]]
    return used[0], used[-1] + 1


def period_name(step: timedelta) -> str:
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


def _ticks(start: datetime, span: timedelta) -> list[tuple[datetime, str]]:
    step = next((s for s in _ROUND_STEPS if span / s <= _MOST_TICKS), span / _MOST_TICKS)
    offset = (_EPOCH - start) % step
    ticks = []
    # A label runs to the right of its tick, and needs room there.
    while offset < 0.92 * span:
        time = start + offset
        within_day = step < _DAY and (time.hour or time.minute)
        label = f"{time:%H:%M}" if within_day else day(time, year=step > 30 * _DAY)
        ticks.append((time, label))
        offset += step
    return ticks


def _thinned(ticks: list[Mark[str]]) -> list[Mark[str]]:
    """Days keep their labels before hours do."""
    taken: list[tuple[float, float]] = []
    for tick in sorted(ticks, key=lambda tick: ":" in tick.of):
        end = tick.x + 100 * (len(tick.of) * _CHARACTER_WIDTH + _LABEL_GAP) / _PHONE_WIDTH
        if end <= 100 and all(end <= start or stop <= tick.x for start, stop in taken):
            taken.append((tick.x, end))
    return [Mark(tick.x, tick.x not in dict(taken), tick.of) for tick in ticks]


def history(figure: Figure) -> HistoryChart:
    """A bar for each value, in the order of first report. Labels go where there is room: first to
    the current value, then to the highest, then to the others in order."""
    readings = figure.history
    highest = max(reading.value for reading in readings) or 1
    bars = [
        Mark(HISTORY_WIDTH * (place + 0.5) / len(readings), reading.value / highest, reading)
        for place, reading in enumerate(readings)
    ]
    names = _distinct_names([reading.value for reading in readings])
    labels, taken = [], list[tuple[float, float]]()
    for bar in sorted(bars, key=lambda bar: (bar.of.status != "current", bar.y < 1)):
        name = names[bar.of.value]
        half = len(name) * _CHARACTER_WIDTH / 2
        x = min(max(bar.x, half), HISTORY_WIDTH - half)
        if all(abs(x - other) >= half + reach + _LABEL_GAP for other, reach in taken):
            taken.append((x, half))
            labels.append(Mark(x, 0, (bar.of, name)))
    return HistoryChart(bars, sorted(labels, key=lambda label: label.x))


def _distinct_names(values: Sequence[float]) -> dict[float, str]:
    """Large values are shortened, but never so far that two read alike."""
    for digits in range(3, 18):
        names = {value: _short(value, digits) for value in values}
        if len(set(names.values())) == len(names):
            break
    return names


def _short(value: float, digits: int) -> str:
    if value <= _LONGEST_IN_FULL:
        return f"{value:,}"
    unit, letter = (10**6, "M") if value >= 10**6 else (10**3, "k")
    return f"{float(f'{value:.{digits}g}') / unit:,.15g}{letter}"


def front(summaries: Sequence["FrontSummary"]) -> list[Mark[int]]:
    """By the first two objectives, left to right. `y` is in percent too, and grows downwards."""

    def spread(values: Sequence[float]) -> list[float]:
        low, extent = min(values), max(values) - min(values)
        return [8 + 84 * (value - low) / extent if extent else 50 for value in values]

    objectives = list(summaries[0].objectives)[:2]
    across, up = (
        spread([summary.objectives[name] for summary in summaries])
        for name in (objectives[0], objectives[-1])
    )
    return [Mark(across[n], 100 - up[n], n) for n in sorted(range(len(up)), key=across.__getitem__)]
