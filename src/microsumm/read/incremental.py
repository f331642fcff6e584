"""Read posts as they arrive: decoded events, or the bytes of a pipe or a growing file."""

from contextlib import suppress
from copy import deepcopy
from dataclasses import dataclass, field, replace
from typing import Any

import polars as pl

from microsumm.errors import InputError
from microsumm.read import edits, limits, privacy
from microsumm.read.csv import Dialect
from microsumm.read.encoding import Decoder, is_binary
from microsumm.read.lines import LineReader
from microsumm.read.nested import read_objects
from microsumm.read.options import ReadOptions
from microsumm.read.records import RECORD_SCHEMA, Part, Records
from microsumm.read.times import UnclearDatesError

_NO_POSTS = RECORD_SCHEMA.to_frame().drop("deleted")
_NO_ACCOUNTS = pl.Schema({"account": pl.String(), "active": pl.Boolean(), "version": pl.Int64()})


@dataclass(frozen=True)
class Changes:
    posts: pl.DataFrame = field(default_factory=_NO_POSTS.clone)
    """`POST_SCHEMA`, the `version` of an edit and the `original` of a repost."""
    deleted: list[str] = field(default_factory=list)
    skipped: int = 0
    notices: tuple[str, ...] = ()
    withdrawn: list[str] = field(default_factory=list)
    """Reposts are gone if one of their `edits.originals` is among these."""
    accounts: pl.DataFrame = field(default_factory=_NO_ACCOUNTS.to_frame)
    """As `edits.account_states` gives them. An inactive account may return, so its posts are
    among `posts`, for the store to withhold."""
    private: bool = False
    tentative: int = 0
    """So many of the last `posts` may read otherwise once more has come. They stand until the
    next changes, which have them again if they still hold."""


def changes(items: list[Any], *, include_private: bool = False) -> Changes:
    """From the records of any platform. A malformed one is counted as skipped."""
    # With a date order given, no record can stop the stream with a question.
    records = Records("the stream", ReadOptions(date_order="dmy", include_private=include_private))
    read_objects(items, records, strip=True)
    return _changes([records.take()])


def _changes(parts: list[Part]) -> Changes:
    """Of the parts, all but the first are tentative."""
    frames = (p.records.select(*RECORD_SCHEMA, tentative=at > 0) for at, p in enumerate(parts))
    rows = pl.concat(frames)
    withdrawn = edits.withdrawals(rows, edits.deleted_ids(rows))
    accounts = edits.account_states(withdrawn)
    withdrawn = withdrawn.filter(~edits.is_account(withdrawn["name"]))
    deleted = rows["id"].filter(rows["deleted"] & ~edits.is_account(rows["id"])).drop_nulls()
    rows = edits.without_withdrawn(rows, withdrawn)
    verdict = edits.verdicts(rows)
    posts = rows.filter(~(verdict["gone"] | verdict["repeated"]))
    private = any(part.private for part in parts)
    return Changes(
        posts.drop("deleted", "tentative"),
        deleted.to_list(),
        sum(part.skipped.total() for part in parts),
        (*(notice for part in parts for notice in part.notices), *[privacy.NOTICE] * private),
        withdrawn["name"].to_list(),
        accounts,
        private,
        int(posts["tentative"].sum()),
    )


class LineParser:
    """After each piece, the posts are those that `read_posts` gives for the whole lines so far.

    A file's layout and encoding are told from many lines, and a record may span several. Lines that
    wait for more are read on a copy of the reader, as if the input ended there.
    """

    def __init__(self, options: ReadOptions, name: str, dialect: Dialect | None = None) -> None:
        """A `dialect` is for rows that go on from an earlier header, in this file or another."""
        self._reader = _Reader(Records(name, options), dialect)
        self.dialect = dialect
        """Of the table that is being read, after its last header so far."""
        self.pending = 0
        """How many of the bytes that were fed have not yet given their posts for good."""
        self._said: set[str] = set()
        self._skipped_early = 0

    def feed(self, data: bytes, *, final: bool = False) -> Changes:
        """If the data is `final` for now, a line without a line break counts too."""
        reader = self._reader
        reader.feed(data)
        self.pending += len(data)
        parts = []
        try:
            parts.append(reader.take())
            self.pending = reader.held_bytes()
            if final or reader.holds_lines():
                reader = deepcopy(reader)
                parts.append(reader.finish(with_unended_line=final))
        except UnclearDatesError as error:
            if final or self.pending > limits.RECORD_BYTES:
                raise
            parts.append(Part("", notices=[f"{error} Waiting for a date that shows it."]))
        found, self.dialect = _changes(parts), reader.lines.dialect
        notices = tuple(notice for notice in found.notices if notice not in self._said)
        skipped = max(found.skipped - self._skipped_early, 0)
        self._said = {*found.notices, *self._said & {privacy.NOTICE}}
        self._skipped_early = sum(part.skipped.total() for part in parts[1:])
        return replace(found, notices=notices, skipped=skipped)

    def prime(self, head: bytes) -> None:
        """Learn the layout from the start of a file, to go on from a later record."""
        if head:
            self._reader.learn(head)


class _Reader:
    def __init__(self, records: Records, dialect: Dialect | None) -> None:
        self.records, self.lines = records, LineReader(records, dialect)
        self._decoder = Decoder(records.options.encoding)

    def feed(self, data: bytes, *, final: bool = False) -> None:
        records, decoded = self.records, self._decoder.feed(data, final=final)
        self.lines.feed(decoded)
        if not records.formats and is_binary(self.lines.held):
            raise InputError(f"{records.name} is not text; only lines can be followed.")

    def finish(self, *, with_unended_line: bool) -> Part:
        if not with_unended_line:
            self._decoder.drop_unended_line()
        self.feed(b"", final=True)
        self.lines.finish(with_unended_line=with_unended_line)
        return self.take()

    def take(self) -> Part:
        if self.records.hint and not self.records.columns:
            self.records.say(self.records.hint)
        return self.records.take()

    def holds_lines(self) -> bool:
        return any(end in self.lines.held + self._decoder.held for end in (b"\n", b"\r"))

    def held_bytes(self) -> int:
        return self._decoder.raw_size(self.lines.held)

    def learn(self, head: bytes) -> None:
        with suppress(UnclearDatesError):
            self.feed(head)
            self.finish(with_unended_line=False)
        self.records.discard()
        self._decoder.drop_partial()
        self.lines.go_on()
