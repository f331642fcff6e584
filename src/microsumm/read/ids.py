"""What ids tell, and when they tell nothing."""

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


class IdChecker:
    def __init__(self) -> None:
        self._rounded_to = ""
        """The zeros that this file's ids end in, once they are seen to be rounded."""
        self._lost, self._example = 0, ""

    def take_notice(self) -> str | None:
        """On the ids that were ruined, since it was last asked."""
        lost, example, self._lost, self._example = self._lost, self._example, 0, ""
        return f"ignored {lost:,} ids that a spreadsheet has rounded ({example})." if lost else None

    def checked(self, rows: pl.DataFrame, *, from_x: bool) -> pl.DataFrame:
        """A table's rows without ruined ids, and with the times and links that X's ids give."""
        given, id = rows["id"], pl.col("id")
        if from_x and given.str.contains("x", literal=True).any():
            # rtweet writes an x before each id, to keep it from being rounded.
            rows = rows.with_columns(pl.col("id", "original").str.replace(r"^\s*x(\d+)$", "$1"))
        if (sound := self._sound(rows["id"])).null_count() > given.null_count():
            lost = given.filter(sound.is_null() & given.str.contains(r"\d"))
            if len(lost):
                self._lost, self._example = self._lost + len(lost), self._example or lost[0]
        rows = rows.with_columns(sound)
        if not from_x:
            return rows
        handle = pl.col("author").str.extract(r"^@?([A-Za-z_]\w{0,14})$").fill_null("i")
        if (time := rows.select(x_time(id)).to_series()).null_count() == len(rows):
            return rows
        link = pl.when(time.is_not_null()).then("https://x.com/" + handle + "/status/" + id)
        return rows.with_columns(time=pl.coalesce("time", time), url=pl.coalesce("url", link))

    def _sound(self, ids: pl.Series) -> pl.Series:
        """Null where a spreadsheet, or a program that holds numbers as floats, has rounded one."""
        joined = ids.str.join("").item()
        if any(sign in joined for sign in ".,+'\" \t\xa0"):
            # Quotes, or ="...", keep a spreadsheet from rounding an id.
            ids = ids.str.strip_chars(" \t\xa0'\"=").str.replace(r"^(\d+)[.,]00?$", "$1")
            ids = ids.set(ids.str.contains(r"^\d(?:[.,]\d+)?[eE]\+\d+$|^\d[.,]\d+[eE]\d+$"), None)
        sizes = ids.str.len_bytes()
        if sizes.min() == 0:
            ids = ids.set(sizes == 0, None)
        long = sizes.is_between(17, 20)
        if not (count := int(long.sum())):
            return ids
        # Sound ids end in zeros too, but not so many of them.
        for zeros, fewest, share in (("00", 2, 0.3), ("0", 5, 0.9)):
            if (long & ids.str.ends_with(zeros)).sum() >= max(fewest, count * share):
                self._rounded_to = zeros
        if not self._rounded_to:
            return ids
        return ids.set(long & ids.str.contains(rf"^\d+{self._rounded_to}$"), None)


def replaced(rows: pl.DataFrame) -> list[str]:
    """X gives each edit a new and higher id. `replaces` lists the ids of all of a post's edits."""
    numbers = pl.col("replaces", "id").str.extract(r"(\d+)").cast(pl.Int64, strict=False)
    edits = rows.select("id", "replaces").explode("replaces").select(numbers)
    return edits.filter(pl.col("replaces") < pl.col("id"))["replaces"].cast(pl.String).to_list()
