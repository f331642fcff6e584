"""What is found in one input, before repeats, edits and deletions are settled."""

from collections import Counter
from collections.abc import Collection
from contextlib import suppress
from dataclasses import dataclass, field, replace
from enum import StrEnum
from pathlib import PureWindowsPath
from typing import Any, Protocol

import polars as pl

from microsumm.errors import InputError
from microsumm.read import columns, limits, privacy
from microsumm.read.ids import IdChecker
from microsumm.read.options import ReadOptions
from microsumm.read.other_columns import OtherColumns
from microsumm.read.times import TimeReader, UnclearDatesError, UnreadTimes
from microsumm.types import POST_SCHEMA

RECORD_SCHEMA = pl.Schema(
    {**POST_SCHEMA, "version": pl.Int64(), "original": pl.String(), "deleted": pl.Boolean()}
)
"""A higher `version` is a later state of the same `id`. `original` is the id of the post that a
repost copies. A `deleted` row is no post, and has no `index` if it is only a mark: of a post that
an edit with a new id has replaced, or of a private one."""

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
    left_out: list[str] = field(default_factory=list)
    lacks: tuple[str, ...] = ()
    """Fields that no post has, though there are columns that might hold them."""
    named: dict[str, str] = field(default_factory=dict)
    """For each role whose column the user named: why the table cannot fill it, or nothing."""
    private: bool = False
    """It has private posts that were asked for."""
    is_earlier_output: bool = False
    table: int | None = None
    """The number under which a `Sink` has the records."""


class Sink(Protocol):
    """Takes the records of an input that may be too large to hold as it is read."""

    def is_full(self, more: int) -> bool:
        """Whether it would act on so many more records, if it were given them."""

    def put(self, part: Part, records: pl.DataFrame) -> None: ...


class Records:
    """Readers `add` rows, a block at a time; `take` hands over those added since it last did."""

    def __init__(
        self,
        name: str,
        options: ReadOptions,
        other: OtherColumns | None = None,
        sink: Sink | None = None,
    ) -> None:
        self.name, self.options, self._sink = name, options, sink
        self.other = other or OtherColumns(options)
        self.among_others = False
        """A column that the user named may be meant for another file."""
        self.formats: dict[str, None] = {}
        self.columns: dict[str, str] = {}
        """The column that was read for each role."""
        self.hint = ""
        """What to say if no post is found."""
        self.from_x = False
        """A table's ids are those of X, and so give times and links."""
        self.has_unused_columns = self.is_earlier_output = False
        self._times = TimeReader(name, options.date_order, options.input_timezone)
        self._ids = IdChecker()
        self._waiting = 0
        """Rows since the sink was last offered any."""
        self.discard()

    def for_file(self, name: str, *, among_others: bool = False) -> "Records":
        """For another file of the same input."""
        records = Records(name, self.options, self.other, self._sink)
        records.among_others = among_others or self.among_others
        return records

    def check_columns(self, names: Collection[str]) -> None:
        if len(names) > limits.COLUMNS:
            raise InputError(f"{self.name} has more than the limit of {limits.COLUMNS:,} columns.")
        for role, name in self.options.columns.items():
            if columns.find(names, name) is not None:
                self._part.named[role] = ""
                continue
            lack = f"has no column {name!r} for --{role}-column"
            refusal = f"{self.name} {lack}. It has: {columns.listed(names)}."
            if not self.among_others:
                raise InputError(refusal)
            self._part.named.setdefault(role, refusal)
            unnamed: dict[str, Any] = {f"{role}_column": None}
            self.options = replace(self.options, **unnamed)
            self.say(f"{lack}, and was read as if none were named.")

    def say(self, notice: str) -> None:
        """Notices go into reports, so they name the file but not its folder."""
        if (notice := f"{PureWindowsPath(self.name).name}: {notice}") not in self._part.notices:
            self._part.notices.append(notice)

    def leave_out(self, why: str) -> None:
        """Only `inspect` shows it, since it may name things that have nothing to do with posts."""
        self._part.left_out.append(f"{self.name}: {why}.")

    def add(self, rows: pl.DataFrame, *, stripped: bool = False) -> None:
        """`rows` may also have `written` (a time as text), its `zone`, `private`, `skip` (a
        reason) and, if they are broken, `line`."""
        part = self._part
        if "index" not in rows:
            index = pl.int_range(part.read, part.read + len(rows), eager=True)
            rows = rows.hstack([index.alias("index")])
        part.read += len(rows)
        if "line" in rows:
            for reason, line in rows.drop_nulls("line").select("skip", "line").iter_rows():
                self._broken_lines.setdefault(reason, []).append(line)
        skip = _reasons(rows, include_private=self.options.include_private, stripped=stripped)
        if skip is not None:
            deleted, private = (skip.eq_missing(r.value) for r in (Skip.DELETED, Skip.PRIVATE))
            part.skipped.update(dict(skip.filter(~deleted).drop_nulls().value_counts().iter_rows()))
            rows = privacy.withhold(rows, private=private, deleted=deleted)
            rows = rows.filter(skip.is_null() | deleted | private)
        if "private" in rows and self.options.include_private:
            part.private |= rows["private"].any()
        self._frames.append(rows)
        self.other.weigh(rows)
        self._waiting += len(rows)
        if self._sink and self._sink.is_full(self._waiting):
            self._waiting = 0
            with suppress(UnclearDatesError):  # Later rows may show how to read them.
                self._hand_on()

    def add_broken(self, line: int) -> None:
        self.add(pl.DataFrame([{"text": "", "skip": Skip.BROKEN.value, "line": line}]))

    def take(self) -> Part:
        part = self._part
        for reason, lines in self._broken_lines.items():
            many = "s" * (len(lines) > 1)
            what = f"broken record{many}" if reason == Skip.BROKEN else f"record{many} {reason}"
            shown = ", ".join(f"{line:,}" for line in lines[:_LINES_SHOWN])
            more = " and more" * (len(lines) > _LINES_SHOWN)
            self.say(f"skipped {len(lines):,} {what}, at line{many} {shown}{more}.")
        if self._frames:
            self._hand_on()
        for notice in filter(None, [self._ids.take_notice(), self._unread.notice()]):
            self.say(notice)
        part.formats, part.columns = tuple(self.formats), self.columns
        part.columns_dropped = frozenset(self.other.dropped)
        part.is_earlier_output = self.is_earlier_output
        if self.has_unused_columns and self.formats:
            part.lacks = tuple(role for role in ("time", "author") if not self._filled[role])
        if not self._filled["standing"]:
            skipped = part.skipped + Counter({Skip.DELETED: self._filled["index"]})
            why = f" Its records: {by_reason(skipped)}." if skipped else ""
            hint = self.hint if skipped[Skip.NO_TEXT] * 2 > part.read else ""
            hint = hint or privacy.HINT * (skipped[Skip.PRIVATE] > 0)
            part.refusal = f"{self.name} holds no posts.{why} {hint}".strip()
        self.discard()
        return part

    def discard(self) -> None:
        self._part, self._unread, self._waiting = Part(self.name), UnreadTimes(), 0
        self.replaced: list[str] = []
        """Ids of posts that an edit with a new id has replaced."""
        self._frames: list[pl.DataFrame] = []
        self._broken_lines: dict[str, list[int]] = {}
        self._filled = Counter[str]()

    def _hand_on(self) -> None:
        rows = self._completed(pl.concat(self._frames, how="diagonal_relaxed"))
        self._frames, self.replaced = [], []
        self._filled.update({name: rows[name].count() for name in ("index", "time", "author")})
        self._filled["standing"] += int((~rows["deleted"]).sum())
        if self._sink:
            self._sink.put(self._part, rows)
        else:
            self._part.records = rows

    def _completed(self, rows: pl.DataFrame) -> pl.DataFrame:
        absent = {n: pl.lit(None, kind) for n, kind in RECORD_SCHEMA.items() if n not in rows}
        rows = rows.with_columns(**absent).with_columns(pl.col("deleted").fill_null(False))
        if "written" in rows:
            written = pl.select(pl.when(~rows["deleted"]).then(rows["written"])).to_series()
            zones = rows.get_column("zone", default=None)
            rows = rows.with_columns(time=pl.coalesce("time", self._times.read(written, zones)))
        if "id" in self.columns:
            rows = self._ids.checked(rows, from_x=self.from_x)
        if "written" in rows and rows["time"].has_nulls():
            self._unread.add(written.set(rows["time"].is_not_null(), None), zones)
        rows = pl.DataFrame([rows[n] for n in (*RECORD_SCHEMA, *self.other.among(rows.columns))])
        if not self.replaced:
            return rows
        replaced = pl.DataFrame({"id": self.replaced, "deleted": True})
        return pl.concat([rows, replaced], how="diagonal")


def by_reason(skipped: Counter[str]) -> str:
    return ", ".join(f"{count:,} {reason}" for reason, count in (+skipped).most_common())


def _reasons(rows: pl.DataFrame, *, include_private: bool, stripped: bool) -> pl.Series | None:
    """Why each row gives no post; None if all rows give one."""
    texts = rows["text"]
    reasons: list[Any] = [rows["skip"]] if "skip" in rows and rows["skip"].count() else []
    for mark, reason in (("deleted", Skip.DELETED), ("private", Skip.PRIVATE)):
        if mark in rows and rows[mark].any() and not (mark == "private" and include_private):
            reasons.append(pl.when(rows[mark]).then(pl.lit(reason.value)))
    sizes = texts.str.len_bytes()
    if not (filled := sizes > 0 if stripped else texts.str.contains(r"\S")).all(ignore_nulls=False):
        reasons.append(pl.when(~filled.fill_null(False)).then(pl.lit(Skip.NO_TEXT.value)))
    if (sizes > limits.POST_CHARACTERS).any():
        too_long = texts.str.len_chars() > limits.POST_CHARACTERS
        reasons.append(pl.when(too_long).then(pl.lit(Skip.TOO_LONG.value)))
    return pl.select(skip=pl.coalesce(reasons)).to_series() if reasons else None
