"""Time zones, as files and people name them."""

import re
from contextlib import suppress
from datetime import timedelta
from difflib import get_close_matches
from functools import cache, lru_cache
from zoneinfo import available_timezones

import polars as pl

from microsumm.errors import OptionError

# Those with several common meanings, such as IST, CST and AST, are left out.
_ABBREVIATIONS = {
    "-10": "HST",
    "-9": "AKST",
    "-8": "PST AKDT",
    "-7": "MST PDT",
    "-6": "MDT",
    "-5": "EST CDT COT PET",
    "-4": "EDT CLT BOT VET",
    "-3": "BRT ART UYT CLST ADT",
    "-2": "BRST",
    "+0": "UTC GMT Z WET",
    "+1": "CET MEZ BST WEST WAT",
    "+2": "CEST MESZ EET SAST CAT",
    "+3": "EEST MSK EAT TRT IDT",
    "+5": "PKT",
    "+5:45": "NPT",
    "+7": "WIB ICT",
    "+8": "HKT SGT PHT MYT AWST WITA",
    "+9": "JST KST WIT",
    "+9:30": "ACST",
    "+10": "AEST",
    "+10:30": "ACDT",
    "+11": "AEDT",
    "+12": "NZST",
    "+13": "NZDT",
    "America/New_York": "ET EASTERN",
    "America/Chicago": "CT CENTRAL",
    "America/Denver": "MT MOUNTAIN",
    "America/Los_Angeles": "PT PACIFIC",
}
_MEANINGS = {name: meaning for meaning, names in _ABBREVIATIONS.items() for name in names.split()}
_AMBIGUOUS = ("IST", "CST", "AST", "GST", "SST", "AMT", "ECT")
_ALIKE = 0.8
_OFFSET = re.compile(r"(?:UTC|GMT)? ?([-+])(0?\d|1[0-4]):?([0-5]\d)?")


@lru_cache(maxsize=1024)
def meaning(name: str) -> timedelta | str | None:
    """A fixed offset, or the name of a zone in the time zone database."""
    name = _MEANINGS.get(name.upper().removesuffix(" TIME").strip(), name.strip()).replace("−", "-")
    if offset := _OFFSET.fullmatch(name.upper()):
        sign, hours, minutes = offset.groups("0")
        return timedelta(hours=int(sign + hours), minutes=int(sign + minutes))
    if "/" not in name:
        return None
    with suppress(pl.exceptions.PolarsError):
        pl.Series([0], dtype=pl.Datetime).dt.replace_time_zone(name)
        return name
    return _zones().get(name.lower().replace(" ", "_"))


@cache
def _zones() -> dict[str, str]:
    """By their names in lower case, and by their cities."""
    zones = sorted((zone for zone in available_timezones() if "/" in zone), reverse=True)
    return {key.lower(): zone for zone in zones for key in (zone, zone.rpartition("/")[2])}


def zone_named(name: str) -> timedelta | str:
    """The meaning of a zone that the user gives."""
    if (zone := meaning(str(name))) is None:
        like = get_close_matches(str(name).lower(), _zones(), 1, _ALIKE)
        guess = "".join(f" Did you mean {_zones()[key]}?" for key in like)
        raise OptionError(f"Unknown time zone {name!r}.{guess} Write it like Asia/Tokyo or +09:00.")
    return zone


def in_header(column: str) -> str | None:
    """As in "Time (PST)", "Date [UTC+2]" or "time_est"."""
    words = re.findall(r"\w+/[\w/]+|(?i:UTC|GMT)? ?[-+]\d[\d:]*|[A-Za-z]{2,}", column)
    # In lower case, "et" is a word.
    named = (w.strip() for w in words[1:] if len(w) > 2 or w.isupper() or not w.isalpha())
    return next((w for w in named if meaning(w) is not None or w.upper() in _AMBIGUOUS), None)


def chosen(own: pl.Series, stated: pl.Series | None, given: str | None) -> pl.Series:
    """The first that is understood of a time's own zone, the file's and the user's."""
    named = [zones for zones in (own, stated) if zones is not None]
    known = [name for name in pl.concat(named).drop_nulls().unique() if meaning(name) is not None]
    clear = (pl.when(zones.is_in(known)).then(zones) for zones in named)
    return pl.select(pl.coalesce(*clear, pl.lit(given, pl.String), *named)).to_series()


def in_utc(times: pl.Series, zones: pl.Series) -> pl.Series:
    """From times that were read as if in UTC. Null where the zone is not understood."""
    for name in zones.drop_nulls().unique():
        rows, zone = (zones == name).arg_true(), meaning(name)
        local = times.gather(rows)
        if isinstance(zone, str):
            # A time that the change to summer time skips is read as one of the hour after.
            exact, later = (
                clock.dt.replace_time_zone(zone, ambiguous="earliest", non_existent="null")
                for clock in (local, local + timedelta(hours=1))
            )
            times.scatter(rows, exact.fill_null(later).dt.convert_time_zone("UTC"))
        else:
            times.scatter(rows, local.clear(len(rows)) if zone is None else local - zone)
    return times
