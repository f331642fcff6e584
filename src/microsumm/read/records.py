"""What is found in one input, before repeats, edits and deletions are settled."""

from array import array
from collections import Counter
from enum import StrEnum
from typing import Any

import polars as pl

from microsumm.errors import InputError
from microsumm.read import ids, limits
from microsumm.read.options import ReadOptions
from microsumm.read.times import Clock
from microsumm.types import POST_SCHEMA

RECORD_SCHEMA = pl.Schema({**POST_SCHEMA, "version": pl.Int64(), "deleted": pl.Boolean()})
"""A higher `version` is a later state of the same `id`. A `deleted` row has no text, and has
no `index` either if it only marks a post that an edit with a new id has replaced."""

_PLACES_SHOWN = 5


class NoPostsError(InputError):
    """Among several files, one such file is left out with a notice."""


class Skip(StrEnum):
    """Why a record gives no post."""

    BROKEN = "broken"
    TOO_DEEP = "nested too deeply"
    TOO_LONG = f"longer than {limits.POST_CHARACTERS:,} characters"
    NO_TEXT = "without text"
    NOT_A_POST = "of other kinds than posts"
    CONTEXT = "given only as context"
    PRIVATE = "private"
    DELETED = "deleted or replaced"
    REPEATED = "repeated"


class Records:
    """Readers `add` rows and `reject` what they cannot read; `take` hands over the result."""

    def __init__(self, name: str, options: ReadOptions) -> None:
        self.name, self.options = name, options
        self.formats: dict[str, None] = {}
        self.columns: dict[str, str] = {}
        """The column that was read for each role."""
        self.hint = ""
        """What to say if no post is found."""
        self.from_x = False
        """A table's ids are those of X, and so give times and links."""
        self._clock = Clock(options.date_order)
        self.clear()

    def clear(self) -> None:
        """Forget the records, but not what they have taught about the input."""
        self.read = 0
        self.skipped: Counter[str] = Counter()
        """Counts the records that `take` does not return."""
        self.notices: list[str] = []
        self.replaced: list[str] = []
        self._frames: list[pl.DataFrame] = []
        self._rows = 0
        self._rejected_at = array("q")
        self._lines: dict[Skip, list[int]] = {}

    def say(self, notice: str) -> None:
        if (notice := f"{self.name}: {notice}") not in self.notices:
            self.notices.append(notice)

    def reject(self, reason: Skip, line: int | None, in_hand: int = 0) -> None:
        """The record follows `in_hand` rows that are still to be added."""
        self.read += 1
        self.skipped[reason] += 1
        self._rejected_at.append(self._rows + in_hand)
        lines = self._lines.setdefault(reason, [])
        if line and len(lines) <= _PLACES_SHOWN:
            lines.append(line)

    def add(self, rows: pl.DataFrame, *, all_filled: bool = False) -> None:
        """`rows` may have `written` (a time as text), `skip` (a reason) and `edits` (X's ids)."""
        if "edits" in rows:
            edits = rows.select("id", "edits").explode("edits")
            numbers = pl.col("edits", "id").str.extract(r"(\d+)").cast(pl.Int64, strict=False)
            edits = edits.select(numbers).filter(pl.col("edits") < pl.col("id"))
            self.replaced += edits["edits"].cast(pl.String).to_list()
        count = len(rows)
        index = pl.int_range(self._rows, self._rows + count, eager=True).alias("index")
        self._rows += count
        self.read += count
        skip = _reasons(rows, all_filled=all_filled)
        rows = pl.DataFrame([index, *(c for c in rows if c.name not in ("skip", "edits"))])
        if skip is not None:
            deleted = skip.eq_missing(Skip.DELETED.value) & (
                "id" in rows and rows["id"].is_not_null()
            )
            kept = skip.is_null() | deleted
            self.skipped.update(dict(skip.filter(~kept).value_counts().iter_rows()))
            rows = rows.with_columns(pl.when(~deleted).then("text"), deleted=deleted).filter(kept)
        self._frames.append(rows)

    def take(self) -> pl.DataFrame:
        """The posts and deletions, in `RECORD_SCHEMA`. Completes `notices`."""
        for reason, lines in self._lines.items():
            places = ", ".join(f"{line:,}" for line in lines[:_PLACES_SHOWN])
            more = " and more" if len(lines) > _PLACES_SHOWN else ""
            where = f", at line{'s' * (len(lines) > 1)} {places}{more}" if lines else ""
            what = "broken {}" if reason is Skip.BROKEN else f"{{}} {reason}"
            count = self.skipped[reason]
            self.say(f"skipped {count:,} {what.format('record' + 's' * (count > 1))}{where}.")
        if not self._frames:
            return RECORD_SCHEMA.to_frame()
        rows, self._frames = _completed(self._frames), []
        if self._rejected_at:
            before = pl.Series(self._rejected_at).search_sorted(rows["index"], "right")
            rows = rows.with_columns(pl.col("index") + before)
        if rows["written"].count():
            times = self._clock.read(rows["written"], self.name)
            rows = rows.with_columns(time=pl.coalesce("time", times))
            if len(unread := self._clock.unread):
                self.say(
                    f"{len(unread):,} posts have an unreadable time, such as {unread[0][:40]!r}."
                )
        if "id" in self.columns:
            rows = ids.checked(rows, self.say, from_x=self.from_x)
        rows.drop_in_place("written")
        if not self.replaced:
            return rows
        replaced = pl.DataFrame({"id": self.replaced, "deleted": True})
        return pl.concat([rows, replaced], how="diagonal")


def _reasons(rows: pl.DataFrame, *, all_filled: bool) -> pl.Series | None:
    """Why each row gives no post; None if all rows give one."""
    texts = rows["text"]
    reasons: list[Any] = [rows["skip"]] if "skip" in rows and rows["skip"].count() else []
    if not (all_filled or (filled := texts.str.contains(r"\S")).all(ignore_nulls=False)):
        reasons.append(pl.when(~filled.fill_null(False)).then(pl.lit(Skip.NO_TEXT.value)))
    if (texts.str.len_bytes() > limits.POST_CHARACTERS).any():
        too_long = texts.str.len_chars() > limits.POST_CHARACTERS
        reasons.append(pl.when(too_long).then(pl.lit(Skip.TOO_LONG.value)))
    return pl.select(skip=pl.coalesce(reasons)).to_series() if reasons else None


def _completed(frames: list[pl.DataFrame]) -> pl.DataFrame:
    """In `RECORD_SCHEMA`, and with `written`."""
    rows = frames[0] if len(frames) == 1 else pl.concat(frames, how="diagonal")
    kinds = {**RECORD_SCHEMA, "written": pl.String()}
    columns = {n: pl.col(n) if n in rows else pl.lit(None, kind) for n, kind in kinds.items()}
    return rows.select(**columns | {"deleted": columns["deleted"].fill_null(False)})
