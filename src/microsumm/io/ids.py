"""What ids tell, and when they tell nothing."""

from collections.abc import Callable
from time import time

import polars as pl

from microsumm.types import POST_SCHEMA

_X_EPOCH_MS = 1_288_834_974_657
# Smaller ids were counted up, before November 2010, or are a table's own row numbers.
_FIRST_TIMED_ID = 10**15


def x_time(id: pl.Expr) -> pl.Expr:
    number = id.cast(pl.Int64, strict=False)
    milliseconds = number // 2**22 + _X_EPOCH_MS
    possible = (number > _FIRST_TIMED_ID) & (milliseconds < (time() + 86_400) * 1000)
    return pl.when(possible).then(milliseconds * 1000).cast(POST_SCHEMA["time"])


def x_milliseconds(id: str) -> int | None:
    timed = id.isdecimal() and int(id) > _FIRST_TIMED_ID
    return (int(id) >> 22) + _X_EPOCH_MS if timed else None


def _ruined(ids: pl.Series) -> pl.Series:
    """Rounded by a spreadsheet, or by any program that holds numbers as floats."""
    ruined = ids.str.contains(r"^\d(?:[.,]\d+)?[eE]\+\d+$|^\d[.,]\d+[eE]\d+$").fill_null(False)
    long = ids.str.contains(r"^[0-9]{17,20}$").fill_null(False)
    # Sound ids end in zeros too, but not so many of them.
    for zeros, fewest, share in (("00", 2, 0.3), ("0", 5, 0.9)):
        zeroed = long & ids.str.ends_with(zeros)
        if zeroed.sum() >= max(fewest, int(long.sum()) * share):
            ruined |= zeroed
    return ruined


def checked(rows: pl.DataFrame, say: Callable[[str], None], *, from_x: bool) -> pl.DataFrame:
    """A table's rows without ruined ids, and with the times and links that X's ids give."""
    if rows["id"].str.ends_with(".0").any():
        rows = rows.with_columns(pl.col("id").str.replace(r"^(\d+)\.0$", "$1"))
    ruined, id = _ruined(rows["id"]), pl.col("id")
    if ruined.any():
        example = rows["id"].filter(ruined)[0]
        say(f"ignored {ruined.sum():,} ids that were rounded, as a spreadsheet does ({example}).")
        rows = rows.with_columns(pl.when(~ruined).then(id).alias("id"))
    if not from_x:
        return rows
    handle = pl.col("author").str.extract(r"^@?([A-Za-z_]\w{0,14})$").fill_null("i")
    link = pl.when(x_time(id).is_not_null()).then("https://x.com/" + handle + "/status/" + id)
    return rows.with_columns(time=pl.coalesce("time", x_time(id)), url=pl.coalesce("url", link))
