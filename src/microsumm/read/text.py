"""Text that is read a block of lines at a time, from a file or as it arrives."""

from typing import Protocol

import numpy as np
import polars as pl

from microsumm.errors import InputError
from microsumm.read import limits, sniff
from microsumm.read.delimited import Delimited
from microsumm.read.json_lines import JsonLines
from microsumm.read.quick_csv import count_lines
from microsumm.read.records import Records, Skip

_HEAD_BYTES = 2**18
_FIELDS = "<||>"


class Parser(Protocol):
    def parse(self, data: bytes, first_line: int, *, final: bool) -> int:
        """Add the records of these lines. Returns how many lines must be given again."""


class Lines:
    """One post a line; or `id<||>group<||>text`, as the FairSumm data sets have it."""

    def __init__(self, head: str, records: Records) -> None:
        self._records = records
        self._fields = all(_FIELDS in line for line in head.strip().split("\n", 5)[:5])
        records.formats["one post a line"] = None
        if self._fields:
            records.columns |= {"id": "first field", "text": "last field"}
            records.from_x = True

    def parse(self, data: bytes, first_line: int, *, final: bool) -> int:
        lines = pl.Series("text", data.decode(errors="replace").split("\n"), pl.String)
        lines = lines.str.strip_chars().str.strip_chars_start("\ufeff")
        rows = lines.filter(~lines.str.contains(r"^(?:```\w*)?$")).to_frame()
        if self._fields:
            text = pl.col("text")
            rows = rows.select(
                id=text.str.extract(r"^(\d+)<\|\|>"), text=text.str.split(_FIELDS).list.last()
            )
        self._records.add(rows)
        return 0


class LineReader:
    """Takes UTF-8 in pieces of any size, and hands whole lines to the parser that suits them."""

    def __init__(self, records: Records) -> None:
        self._records = records
        self._parser: Parser | None = None
        self.line = 1
        self.held = b""
        """What was fed but not yet parsed."""

    def feed(self, data: bytes, *, final: bool = False) -> None:
        if final or not (end := data.rfind(b"\n") + 1):
            data, self.held = self.held + data, b""
            # A last "\r" may be the first half of a line end.
            end = len(data) if final else max(data.rfind(b"\n"), data.rfind(b"\r", 0, -1)) + 1
        whole, self.held = self.held + memoryview(data)[:end], data[end:]
        lines = _plain_line_ends(whole)
        if self._parser is None and lines.strip():
            self._parser = self._choose(head_of(lines))
        if self._parser and lines:
            lines = lines.removeprefix(b"\xef\xbb\xbf")
            unfinished = self._parser.parse(lines, self.line, final=final)
            self.line += count_lines(lines) - unfinished
            if unfinished:
                self.held = b"".join(whole.splitlines(keepends=True)[-unfinished:]) + self.held
        else:
            self.line += count_lines(lines)
        if len(self.held) > limits.RECORD_BYTES:
            raise InputError(
                f"{self._records.name}: line {self.line:,} is longer than the limit of "
                f"{limits.RECORD_BYTES >> 20} MiB."
            )

    def reject_held(self) -> None:
        """For input that is known to be cut off, whose last line may look whole."""
        if self.held.strip():
            self._records.reject(Skip.BROKEN, self.line)

    def _choose(self, head: str) -> Parser:
        records = self._records
        if sniff.is_json(head) or sniff.is_json_lines(head, records.name):
            if head.split(None, 1)[0] in ("[", "{") and not sniff.is_json_lines(head, records.name):
                raise InputError(f"{records.name} is one JSON document, not a record a line.")
            return JsonLines(records)
        if dialect := sniff.table_dialect(head, records.name, records.options):
            return Delimited(dialect, records)
        return Lines(head, records)


def head_of(data: bytes) -> str:
    """The first lines, to tell a layout from."""
    end = data.find(b"\n", _HEAD_BYTES) + 1 or 4 * _HEAD_BYTES
    return _plain_line_ends(data[:end]).decode("utf-8-sig", "replace")


def _plain_line_ends(data: bytes) -> bytes:
    if b"\r" not in data:
        return data
    # Several times quicker than replacing "\r\n", and then "\r".
    octets = np.frombuffer(data, np.uint8).copy()
    returns = np.flatnonzero(octets == ord("\r"))
    octets[returns[octets.take(returns + 1, mode="clip") != ord("\n")]] = ord("\n")
    return octets.tobytes().replace(b"\r", b"")
