"""Read posts as they arrive: decoded events, or the bytes of a pipe or a growing file."""

from dataclasses import dataclass, field
from typing import Any

import polars as pl

from microsumm.errors import InputError
from microsumm.read.edits import verdicts
from microsumm.read.encoding import Decoder, is_binary
from microsumm.read.lines import LineReader
from microsumm.read.nested import read_objects
from microsumm.read.options import ReadOptions
from microsumm.read.records import RECORD_SCHEMA, Records


@dataclass(frozen=True)
class Changes:
    posts: pl.DataFrame = field(default_factory=lambda: RECORD_SCHEMA.to_frame().drop("deleted"))
    """`POST_SCHEMA` and `version`, which is higher for a later edit of the same id."""
    deleted: list[str] = field(default_factory=list)
    skipped: int = 0
    notices: tuple[str, ...] = ()


def changes(items: list[Any]) -> Changes:
    """From the records of any platform. A malformed one is counted as skipped."""
    # With a date order given, no record can stop the stream with a question.
    records = Records("the stream", ReadOptions(date_order="dmy"))
    read_objects(items, records, strip=True)
    return _take(records)


def _take(records: Records) -> Changes:
    part = records.take()
    rows = part.records.select(*RECORD_SCHEMA)
    verdict = verdicts(rows)
    return Changes(
        rows.filter(~(verdict["gone"] | verdict["repeated"])).drop("deleted"),
        rows["id"].filter(rows["deleted"]).drop_nulls().to_list(),
        part.skipped.total(),
        tuple(part.notices),
    )


class LineParser:
    """Lines, CSV or JSON Lines. The first whole lines to arrive decide which."""

    def __init__(self, options: ReadOptions, name: str) -> None:
        self._records, self._decoder = Records(name, options), Decoder(options.encoding)
        self._reader = LineReader(self._records)
        self._undecoded = b""

    @property
    def pending(self) -> int:
        """How many of the bytes that were fed have not yet given their posts."""
        return self._decoder.raw_size(self._reader.held) + len(self._undecoded)

    def feed(self, data: bytes) -> Changes:
        return self._read(data, final=False)

    def flush(self) -> Changes:
        """The posts of a last line that has no line break."""
        return self._read(b"", final=True)

    def prime(self, head: bytes) -> None:
        """Learn the layout from the start of a file, to go on from a later record."""
        self._read(head, final=False)
        self._reader.held = self._undecoded = b""
        self._decoder.drop_partial()

    def _read(self, data: bytes, *, final: bool) -> Changes:
        data, self._undecoded = self._undecoded + data, b""
        if self._decoder.encoding is None and not final and len(data) < 2**16:
            # The encoding is told from whole lines.
            end = data.rfind(b"\n") + 1
            end += data[end : end + 1] == b"\0"
            data, self._undecoded = data[:end], data[end:]
        decoded = self._decoder.feed(data)
        if not self._records.formats and is_binary(decoded):
            raise InputError(f"{self._records.name} is not text; only lines can be followed.")
        self._reader.feed(decoded)
        if final:
            self._reader.finish()
        if self._records.hint and not self._records.columns:
            self._records.say(self._records.hint)
        return _take(self._records)
