"""What is found in one input, before repeats, edits and deletions are settled."""

from collections import Counter
from dataclasses import dataclass, field
from enum import StrEnum
from typing import Any

import polars as pl

from microsumm.errors import InputError
from microsumm.read import ids, limits
from microsumm.read.options import ReadOptions
from microsumm.read.other_columns import OtherColumns
from microsumm.read.times import TimeReader
from microsumm.types import POST_SCHEMA

RECORD_SCHEMA = pl.Schema({**POST_SCHEMA, "version": pl.Int64(), "deleted": pl.Boolean()})
"""A higher `version` is a later state of the same `id`. A `deleted` row has no text, and has
no `index` either if it only marks a post that an edit with a new id has replaced."""

_LINES_SHOWN = 5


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


@dataclass
class Part:
    """What one file, one member of an archive or one Python object holds."""

    name: str
    records: pl.DataFrame = field(default_factory=RECORD_SCHEMA.to_frame().clone)
    """Posts and deletions in `RECORD_SCHEMA` and other columns, with `index` counted from 0."""
    read: int = 0
    skipped: Counter[str] = field(default_factory=Counter)
    """By reason, the records that were read but are not in `records`."""
    notices: list[str] = field(default_factory=list)
    formats: tuple[str, ...] = ()
    columns: dict[str, str] = field(default_factory=dict)
    columns_dropped: frozenset[str] = frozenset()
    refusal: str | None = None
    """Why there is no post in it."""


class Records:
    """Readers `add` rows, a block at a time; `take` hands over those added since it last did."""

    def __init__(self, name: str, options: ReadOptions, other: OtherColumns | None = None) -> None:
        self.name, self.options = name, options
        self.other = other or OtherColumns(options)
        self.formats: dict[str, None] = {}
        self.columns: dict[str, str] = {}
        """The column that was read for each role."""
        self.hint = ""
        """What to say if no post is found."""
        self.from_x = False
        """A table's ids are those of X, and so give times and links."""
        self.replaced: list[str] = []
        """Ids of posts that an edit with a new id has replaced."""
        self._times = TimeReader(options.date_order)
        self._part = Part(name)
        self._frames: list[pl.DataFrame] = []
        self._broken_lines: dict[str, list[int]] = {}

    def for_file(self, name: str) -> "Records":
        """For another file of the same input."""
        return Records(name, self.options, self.other)

    def say(self, notice: str) -> None:
        if (notice := f"{self.name}: {notice}") not in self._part.notices:
            self._part.notices.append(notice)

    def add(self, rows: pl.DataFrame) -> None:
        """`rows` may have `written` (a time as text), `skip` (a reason) and, if broken, `line`."""
        part = self._part
        if "index" not in rows:
            index = pl.int_range(part.read, part.read + len(rows), eager=True)
            rows = rows.hstack([index.alias("index")])
        part.read += len(rows)
        if "line" in rows:
            for reason, line in rows.drop_nulls("line").select("skip", "line").iter_rows():
                self._broken_lines.setdefault(reason, []).append(line)
        if (skip := _reasons(rows)) is not None:
            has_id = "id" in rows and rows["id"].is_not_null()
            deleted = skip.eq_missing(Skip.DELETED.value) & has_id
            kept = skip.is_null() | deleted
            part.skipped.update(dict(skip.filter(~kept).value_counts().iter_rows()))
            rows = rows.with_columns(pl.when(~deleted).then("text"), deleted=deleted).filter(kept)
        self._frames.append(rows)
        self.other.weigh(rows)

    def take(self) -> Part:
        part = self._part
        for reason, lines in self._broken_lines.items():
            many = "s" * (len(lines) > 1)
            what = f"broken record{many}" if reason == Skip.BROKEN else f"record{many} {reason}"
            shown = ", ".join(f"{line:,}" for line in lines[:_LINES_SHOWN])
            more = " and more" * (len(lines) > _LINES_SHOWN)
            self.say(f"skipped {len(lines):,} {what}, at line{many} {shown}{more}.")
        if self._frames:
            part.records = self._completed(pl.concat(self._frames, how="diagonal_relaxed"))
        part.formats, part.columns = tuple(self.formats), self.columns
        part.columns_dropped = frozenset(self.other.dropped)
        if part.records["deleted"].all():
            skipped = part.skipped + Counter({Skip.DELETED: part.records["index"].count()})
            why = f" Its records: {by_reason(skipped)}." if skipped else ""
            hint = self.hint if skipped[Skip.NO_TEXT] * 2 > part.read else ""
            part.refusal = f"{self.name} holds no posts.{why} {hint}".strip()
        self._part, self._frames, self._broken_lines, self.replaced = Part(self.name), [], {}, []
        return part

    def _completed(self, rows: pl.DataFrame) -> pl.DataFrame:
        absent = {n: pl.lit(None, kind) for n, kind in RECORD_SCHEMA.items() if n not in rows}
        rows = rows.with_columns(**absent).with_columns(pl.col("deleted").fill_null(False))
        if "written" in rows:
            times, unread = self._times.read(rows["written"], self.name)
            rows = rows.with_columns(time=pl.coalesce("time", times))
            if len(unread):
                example = unread[0][:40]
                self.say(f"{len(unread):,} posts have an unreadable time, such as {example!r}.")
        if "id" in self.columns:
            rows = ids.checked(rows, self.say, from_x=self.from_x)
        rows = pl.DataFrame([rows[n] for n in (*RECORD_SCHEMA, *self.other.among(rows.columns))])
        if not self.replaced:
            return rows
        replaced = pl.DataFrame({"id": self.replaced, "deleted": True})
        return pl.concat([rows, replaced], how="diagonal")


def by_reason(skipped: Counter[str]) -> str:
    return ", ".join(f"{count:,} {reason}" for reason, count in (+skipped).most_common())


def _reasons(rows: pl.DataFrame) -> pl.Series | None:
    """Why each row gives no post; None if all rows give one."""
    texts = rows["text"]
    reasons: list[Any] = [rows["skip"]] if "skip" in rows and rows["skip"].count() else []
    if not (filled := texts.str.contains(r"\S")).all(ignore_nulls=False):
        reasons.append(pl.when(~filled.fill_null(False)).then(pl.lit(Skip.NO_TEXT.value)))
    if (texts.str.len_bytes() > limits.POST_CHARACTERS).any():
        too_long = texts.str.len_chars() > limits.POST_CHARACTERS
        reasons.append(pl.when(too_long).then(pl.lit(Skip.TOO_LONG.value)))
    return pl.select(skip=pl.coalesce(reasons)).to_series() if reasons else None
