"""Times, however they are spelled. One without a zone is taken as UTC, unless a zone is given."""

import re
import warnings
from collections.abc import Callable
from datetime import UTC, datetime
from functools import partial

import polars as pl

from microsumm.errors import InputError
from microsumm.read import zones
from microsumm.types import POST_SCHEMA

_TIME = POST_SCHEMA["time"]
_FORMATS = (
    "%Y-%m-%dT%H:%M:%SZ",
    "%Y-%m-%dT%H:%M:%S%.fZ",
    "%Y-%m-%d %H:%M:%S%.f UTC",
    "%a %b %d %H:%M:%S %z %Y",
    *(f"%Y-%m-%d{t}%H:%M:%S%.f{zone}" for t in "T " for zone in ("%#z", "")),
    *(f"%Y-%m-%d{clock}" for clock in (" %H:%M", "T%H:%M", " %I:%M:%S %p", " %I:%M %p", "")),
    "%a, %d %b %Y %H:%M:%S %z",
    *(f"{day} {clock}" for day in ("%d %B %Y", "%B %d, %Y") for clock in ("%H:%M:%S", "%H:%M")),
    "%B %d, %Y %I:%M %p",
)
# Applied in turn to values that no format fits.
_RESPELLINGS = (
    (r"\s{2,}|[^\S ]", " "),
    (r"(\d) ?[Aa]\.? ?[Mm]\b\.?", "$1 am"),
    (r"(\d) ?[Pp]\.? ?[Mm]\b\.?", "$1 pm"),
    (r"^(\d\d?:[\d:]+(?: [ap]m)?)(?: on)?[ ,·-]+(.+)$", "$2 $1"),
    (r"(\d)\.?,? (?:at|um|à|às|a las|alle|klo|kl\.?|-) (\d)", "$1 $2"),
    (r"^(\d+[-/.]\d+[-/.]\d+),?[ T](\d\d?)[.h](\d\d)", "$1 $2:$3"),
    (r"( \d\d?:\d\d)\.(\d\d)\b", "$1:$2"),
    (r"^(\d{4})[/.年] ?(\d\d?)[/.月] ?(\d\d?)[日.]?", "$1-$2-$3"),
    (r"(:\d\d) ?(?:Uhr|uur|hrs?|hs?)\.?$", "$1"),
    (r"上午(\d[\d:]+)", "$1 am"),
    (r"下午(\d[\d:]+)", "$1 pm"),
    # dateutil follows POSIX, where GMT+2 is behind Greenwich; people mean the opposite.
    (r"(?:GMT|UTC) ?([-+]\d)", "$1"),
    (r"([-+]\d\d:?\d\d) \(.*\)$", "$1"),
)
_YEAR_LAST = (
    r"^(?:\p{L}+[.,:]* )*(\d\d?)([-/. _]) ?(\d\d?)[-/. _] ?(\d{4}|\d\d)(?:T|_|\b[.,]? ?)(.*)$"
)
_NAMED_ZONE = (
    r"(:\d\d(?:\.\d+)?(?: [ap]m)?) \(?"
    r"((?:[A-Z][a-z]+ )+Time|[A-Z][a-z]+/[\w/-]+|[A-Z]{2,5})\b\)?"
)
_STATES_OFFSET = r":\d\d(?:\.\d+)?(?: [ap]m)? ?(?:Z|UTC$|[-+]\d)|^\d{9,10}(?:\d{3})*(?:[.,]\d+)?$"
# What else dateutil is given, it would guess the order of.
_CLEAR_ORDER = r"\p{L}{3}|^\d{4}-(?:0?\d|1[0-2])-|^\d{4}(?:0\d|1[0-2])\d\d"
_BLANK = r"(?i)^\s*(?:|-+|n/?a|#n/a|nat|nan|null|none|unknown|0)\s*$"
# Databases write the year 1 or 9999, or the first instant of 1970, where they have no date.
_REAL = datetime(1900, 1, 2, tzinfo=UTC), datetime(3000, 1, 1, tzinfo=UTC)
_SPREADSHEET_DAY_OF_1970 = 25_569


class UnclearDatesError(InputError):
    """Later rows may yet show whether days or months come first."""


class TimeReader:
    """Reads the times of one input, and remembers whether its days come before its months."""

    def __init__(self, name: str, date_order: str | None, zone: str | None = None) -> None:
        self._name, self._zone = name, zone
        self._day_first = date_order.lower() == "dmy" if date_order else None

    def read(self, written: pl.Series, stated: pl.Series | None = None) -> pl.Series:
        """`stated` is each row's zone, if the file gives it apart from the time."""
        times = self._read(written, stated)
        return times.set(~times.is_between(*_REAL) | (times.to_physical() == 0), None)

    def _read(self, written: pl.Series, stated: pl.Series | None) -> pl.Series:
        times, rows = _parsed(written, [partial(_formatted, _FORMATS[0])])
        if rows.is_empty():
            return times
        rest = written.gather(rows)
        found, odd = _parsed(rest, _ways(rest)[:1])
        zone = pl.repeat(None, len(rest), dtype=pl.String, eager=True)
        if len(odd):
            respelled = _respelled(rest.gather(odd))
            if respelled.str.contains(_NAMED_ZONE).any():
                zone.scatter(odd, respelled.str.extract(_NAMED_ZONE, 2))
                respelled = respelled.str.replace(_NAMED_ZONE, "$1")
            respelled = self._year_first(respelled)
            found.scatter(odd, _parsed(respelled, [*_ways(respelled), _spelled_out])[0])
            rest.scatter(odd, respelled)
        if stated is not None or self._zone or zone.count():
            zone = zones.chosen(zone, None if stated is None else stated.gather(rows), self._zone)
            found = zones.in_utc(found, zone.set(rest.str.contains(_STATES_OFFSET), None))
        return times.scatter(rows, found)

    def _year_first(self, written: pl.Series) -> pl.Series:
        if not written.str.contains(_YEAR_LAST).any():
            return written
        parts = written.str.extract_groups(_YEAR_LAST).struct.unnest()
        first, second = (parts[group].cast(pl.Int32, strict=False) for group in "13")
        if self._day_first is None:
            days, months = ((first > 12) & (second <= 12)), ((second > 12) & (first <= 12))
            dotted = (parts["2"] == ".").all()
            if days.any() != months.any() or (dotted and not months.any()):
                self._day_first = not months.any()
            elif len(unclear := written.filter(first != second)):
                raise UnclearDatesError(
                    f"{self._name}: in dates such as {unclear[0][:40]!r}, the day or the month may "
                    "come first. Say which with --date-order dmy or --date-order mdy."
                )
        day, month = ("1", "3") if self._day_first else ("3", "1")
        year = pl.col("4").str.replace(r"^(\d\d)$", "20$1")
        date = pl.concat_str(year, month, day, separator="-") + " " + pl.col("5")
        return parts.select(pl.coalesce(date.str.strip_chars(), written)).to_series()


class UnreadTimes:
    """The values that gave no time."""

    def __init__(self) -> None:
        self._count, self._why = 0, ""

    def add(self, written: pl.Series, stated: pl.Series | None) -> None:
        given = (~written.str.contains(_BLANK).fill_null(True)).arg_true()
        self._count += len(given)
        if len(given) and not self._why:
            self._why = _why_unread(written[given[0]], None if stated is None else stated[given[0]])

    def notice(self) -> str | None:
        return f"{self._count:,} posts have {self._why}" if self._count else None


def _why_unread(written: str, stated: str | None) -> str:
    named = re.search(_NAMED_ZONE, _respelled(pl.Series([written]))[0])
    zone = named[2] if named else stated
    if zone and zones.meaning(zone) is None:
        return (
            f"no time, since the zone {zone[:40]!r} is unknown or has several "
            "meanings. Name it with --input-timezone, as in Asia/Kolkata or +05:30."
        )
    return f"an unreadable time, such as {written[:40]!r}."


Way = Callable[[pl.Series], pl.Series]


def _ways(written: pl.Series) -> list[Way]:
    """The one that suits the first value goes first."""
    ways: list[Way] = [*(partial(_formatted, format) for format in _FORMATS), _numeric]
    first = next((way for way in ways if way(written.head(1)).count()), None)
    return [first, *ways] if first else ways


def _parsed(written: pl.Series, ways: list[Way]) -> tuple[pl.Series, pl.Series]:
    """The times, and the rows that no way could read. Each way sees only what is left."""
    times = ways[0](written)
    rows = (times.is_null() & written.is_not_null()).arg_true()
    for way in ways[1:]:
        if len(rows):
            times.scatter(rows, found := way(written.gather(rows)))
            rows = rows.filter(found.is_null())
    return times, rows


def _respelled(written: pl.Series) -> pl.Series:
    written = written.str.strip_chars().str.strip_chars("'\"")
    # Looking is several times quicker than replacing, and one look is quicker than a dozen.
    if not written.str.contains("|".join(pattern for pattern, _ in _RESPELLINGS)).any():
        return written
    for pattern, replacement in _RESPELLINGS:
        if written.str.contains(pattern).any():
            written = written.str.replace_all(pattern, replacement)
    return written


def _formatted(format: str, written: pl.Series) -> pl.Series:
    found = written.str.to_datetime(
        format, time_unit="us", time_zone="UTC", strict=False, cache=False
    )
    possible = pl.lit(found).dt.epoch("us").is_between(-2 * 10**15, 10**16)
    return pl.select(pl.when(possible).then(found)).to_series()


def _numeric(written: pl.Series) -> pl.Series:
    """Seconds or finer units since 1970, or a spreadsheet's count of days."""
    number = pl.lit(written).str.replace(",", ".").cast(pl.Float64, strict=False)
    ranges = [(6e8, 5e9, 1e6), (6e11, 5e12, 1e3), (6e14, 5e15, 1), (6e17, 5e18, 1e-3)]
    since_1970 = [pl.when(number.is_between(a, b)).then(number * unit) for a, b, unit in ranges]
    seconds = ((number - _SPREADSHEET_DAY_OF_1970) * 86_400).round()
    days = pl.when(number.is_between(3e4, 8e4)).then(seconds * 1e6)
    return pl.select(pl.coalesce(*since_1970, days).round().cast(pl.Int64).cast(_TIME)).to_series()


def _spelled_out(written: pl.Series) -> pl.Series:
    from dateutil import parser

    def offset(name: str | None, seconds: int | None) -> int:
        if name and seconds is None:
            raise ValueError(name)
        return seconds or 0

    def parse(value: str) -> datetime | None:
        try:
            # A time that names no year comes out in the year 1.
            time = parser.parse(value, default=datetime.min, tzinfos=offset)
            return time.astimezone(UTC) if time.year > 1900 else None
        except (ValueError, ArithmeticError):
            return None

    clear = written.str.contains(_CLEAR_ORDER) & ~written.str.contains(r"^\d{4}-(?:1[3-9]|[2-9]\d)")
    dated = written.filter(clear & written.str.contains(r"\d\d") & (written.str.len_bytes() < 60))
    with warnings.catch_warnings(action="ignore"):
        times = pl.Series(
            [parse(value) for value in dated.unique(maintain_order=True)], dtype=_TIME
        )
    known = dated.unique(maintain_order=True)
    return written.replace_strict(known, times, default=None, return_dtype=_TIME).cast(_TIME)
