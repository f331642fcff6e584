"""Times, however they are spelled. One without a zone is taken as UTC."""

import warnings
from collections.abc import Callable
from datetime import UTC, datetime
from functools import partial

import polars as pl

from microsumm.errors import InputError
from microsumm.types import POST_SCHEMA

_TIME = POST_SCHEMA["time"]
_FORMATS = (
    "%Y-%m-%dT%H:%M:%SZ",
    "%Y-%m-%dT%H:%M:%S%.fZ",
    "%a %b %d %H:%M:%S %z %Y",
    *(f"%Y-%m-%d{t}%H:%M:%S%.f{zone}" for t in "T " for zone in ("%#z", "")),
    "%Y-%m-%d %H:%M",
    "%Y-%m-%d %I:%M:%S %p",
    "%Y-%m-%d %I:%M %p",
    "%Y-%m-%d",
    "%a, %d %b %Y %H:%M:%S %z",
    *(f"{day} {clock}" for day in ("%d %B %Y", "%B %d, %Y") for clock in ("%H:%M:%S", "%H:%M")),
    "%B %d, %Y %I:%M %p",
)
_CLOCK_FIRST = r"^(\d\d?:[\d:]+(?: ?[AaPp][Mm])?)[ ,·-]+(.+)$"
_DOTTED_CLOCK = r"^(\d+[-/.]\d+[-/.]\d+[ T]\d\d?)\.(\d\d)"
_YEAR_FIRST = r"^(\d{4})[-/.年] ?(\d\d?)[-/.月] ?(\d\d?)日?"
_YEAR_LAST = r"^(?:\p{L}+[.,]* )?(\d\d?)([-/.]) ?(\d\d?)[-/.] ?(\d{4}|\d\d)\b,?(.*)$"
_BLANK = r"(?i)^(?:|-+|n/?a|#n/a|nat|nan|null|none|unknown|0)$"
# Abbreviations with several common meanings, such as IST and CST, are left out.
_ZONE_HOURS = {"EST": -5, "EDT": -4, "CDT": -5, "MST": -7, "MDT": -6, "PST": -8, "PDT": -7}
_ZONE_HOURS |= {"CET": 1, "CEST": 2, "EET": 2, "EEST": 3, "BST": 1, "MSK": 3, "JST": 9, "KST": 9}
_ZONE_HOURS |= {"AEST": 10, "AEDT": 11, "NZST": 12, "NZDT": 13, "UTC": 0, "GMT": 0, "Z": 0}
_SPREADSHEET_DAY_OF_1970 = 25_569


class TimeReader:
    """Reads the times of one input, and remembers whether its days come before its months."""

    def __init__(self, date_order: str | None) -> None:
        self._day_first = date_order.lower() == "dmy" if date_order else None

    def read(self, written: pl.Series, name: str) -> tuple[pl.Series, pl.Series]:
        """The times, and the values that could not be read."""
        times = _formatted(_FORMATS[0], written)
        rows = (times.is_null() & written.is_not_null()).arg_true()
        rest = written.gather(rows)
        if len(rest):
            rest = self._year_first(rest.str.replace_all(r"\s{2,}|[^\S ]", " "), name)
        # Each way sees only what is left; the one that suits the first value goes first.
        ways: list[Callable[[pl.Series], pl.Series]] = [partial(_formatted, f) for f in _FORMATS]
        ways = [*ways, _numeric] if len(rest) else []
        first = next((way for way in ways if way(rest.head(1)).count()), None)
        for way in filter(None, [first, *ways, _spelled_out]):
            if rest.is_empty():
                break
            found = way(rest)
            times.scatter(rows, found)
            left = found.is_null() & ~rest.str.contains(_BLANK)
            rows, rest = rows.filter(left), rest.filter(left)
        return times, written.gather(rows)

    def _year_first(self, written: pl.Series, name: str) -> pl.Series:
        written = written.str.strip_chars(" '\"").str.replace(r" UTC$", "")
        if written.str.contains(_CLOCK_FIRST).any():
            written = written.str.replace(_CLOCK_FIRST, "$2 $1")
        if written.str.contains(_DOTTED_CLOCK).any():
            written = written.str.replace(rf"{_DOTTED_CLOCK}\.(\d\d)", "$1:$2:$3")
            written = written.str.replace(_DOTTED_CLOCK, "$1:$2")
        if written.str.contains(r"^\d{4}[/.年]").any():
            written = written.str.replace(_YEAR_FIRST, "$1-$2-$3")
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
                raise InputError(
                    f"{name}: in dates such as {unclear[0][:40]!r}, the day or the month may come "
                    "first. Say which with --date-order dmy or --date-order mdy."
                )
        day, month = ("1", "3") if self._day_first else ("3", "1")
        year = pl.col("4").str.replace(r"^(\d\d)$", "20$1")
        date = pl.concat_str(year, month, day, separator="-") + pl.col("5")
        return parts.select(pl.coalesce(date, written)).to_series()


def _formatted(format: str, written: pl.Series) -> pl.Series:
    found = written.str.to_datetime(
        format, time_unit="us", time_zone="UTC", strict=False, cache=False
    )
    return pl.select(_possible(pl.lit(found))).to_series()


def _possible(time: pl.Expr) -> pl.Expr:
    return pl.when(time.dt.epoch("us").is_between(-2 * 10**15, 10**16)).then(time)


def _numeric(written: pl.Series) -> pl.Series:
    """Seconds or finer units since 1970, 20240131, or a spreadsheet's count of days."""
    number = pl.lit(written).str.replace(",", ".").cast(pl.Float64, strict=False)
    ranges = [(6e8, 5e9, 1e6), (6e11, 5e12, 1e3), (6e14, 5e15, 1), (6e17, 5e18, 1e-3)]
    since_1970 = [pl.when(number.is_between(a, b)).then(number * unit) for a, b, unit in ranges]
    seconds = ((number - _SPREADSHEET_DAY_OF_1970) * 86_400).round()
    days = pl.when(number.is_between(3e4, 8e4)).then(seconds * 1e6)
    return pl.select(pl.coalesce(*since_1970, days).round().cast(pl.Int64).cast(_TIME)).to_series()


def _spelled_out(written: pl.Series) -> pl.Series:
    from dateutil import parser

    def zone(name: str | None, offset: int | None) -> int:
        if offset is not None:
            return offset
        return _ZONE_HOURS[name] * 3600 if name else 0

    def parse(value: str) -> datetime | None:
        try:
            # A time that names no year comes out in the year 1.
            time = parser.parse(value, default=datetime.min, tzinfos=zone)
            return time.astimezone(UTC) if time.year > 1900 else None
        except (ValueError, ArithmeticError, KeyError):
            return None

    # dateutil follows POSIX, where GMT+2 is behind Greenwich; people mean the opposite.
    plain = written.str.replace(r"(?:GMT|UTC) ?([-+]\d)", "$1").str.replace_all(r" \(.*\)$", "")
    dated = plain.filter(plain.str.contains(r"\d\d") & (plain.str.len_bytes() < 60)).unique()
    with warnings.catch_warnings(action="ignore"):
        times = pl.Series([parse(value) for value in dated], dtype=_TIME)
    return plain.replace_strict(dated, times, default=None, return_dtype=_TIME).cast(_TIME)
