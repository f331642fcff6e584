"""Text that is read a block of lines at a time, from a file or as it arrives."""

import re

import numpy as np
import polars as pl

from microsumm.errors import InputError
from microsumm.read import json, limits
from microsumm.read.csv import CsvReader, Dialect
from microsumm.read.dialect import table_dialect
from microsumm.read.platforms import whatsapp
from microsumm.read.records import Records

_HEAD_LINES = 300
_HEAD_BYTES = 2**18
_LINE_END = re.compile(rb"\r\n|\n|\r(?=[^\n])")
_FIELDS = "<||>"


class PlainLines:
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


Parser = PlainLines | CsvReader | json.JsonLines | whatsapp.Chat


class LineReader:
    """Takes UTF-8 in pieces of any size, and hands whole lines to the parser that suits them.

    The head is parsed on its own, so that what is learned from it never depends on the pieces.
    """

    def __init__(self, records: Records, earlier: Dialect | None = None) -> None:
        """The `earlier` dialect is for rows that go on without a header of their own."""
        self._records, self._earlier = records, earlier
        self._parser: Parser | None = None
        self._line = 1
        self.held = b""
        """What was fed but not yet parsed."""

    @property
    def dialect(self) -> Dialect | None:
        return self._parser.dialect if isinstance(self._parser, CsvReader) else None

    def go_on(self) -> None:
        """From a later record, before which a table may have had the `earlier` header."""
        if isinstance(self._parser, CsvReader):
            self._parser.start_table((self._earlier or self._parser.dialect).names)

    def feed(self, data: bytes) -> None:
        if self._parser is None:
            data, self.held = self.held + data, b""
            if end := _head_end(data):
                self.held, data = self._parse(data[:end], final=False), data[end:]
        # A last "\r" may be the first half of a line end.
        end = data.rfind(b"\n") + 1 or data.rfind(b"\r", 0, -1) + 1
        if end and self._parser:
            self.held, data = (
                self._parse(self.held + memoryview(data)[:end], final=False),
                data[end:],
            )
        self.held += data
        if len(self.held) > limits.RECORD_BYTES + (0 if self._parser else _HEAD_BYTES):
            raise InputError(
                f"{self._records.name}: line {self._line:,} is longer than the limit of "
                f"{limits.RECORD_BYTES >> 20} MiB."
            )

    def finish(self, *, with_unended_line: bool = True) -> bool:
        """Returns whether a line without a line break was left."""
        end = max(self.held.rfind(b"\n"), self.held.rfind(b"\r")) + 1
        held, self.held = self.held, b""
        self._parse(held if with_unended_line else held[:end], final=True)
        return bool(held[end:].strip())

    def finish_cut_off(self) -> None:
        """The last line may look whole, but is not."""
        if self.finish(with_unended_line=False):
            self._records.add_broken(self._line)

    def _parse(self, whole: bytes, *, final: bool) -> bytes:
        """Returns the lines of a record that is not yet complete."""
        lines = _plain_line_ends(whole).removeprefix(b"\xef\xbb\xbf")
        if self._parser is None and lines.strip():
            self._parser = self._choose(head_of(lines))
        left = self._parser.parse(lines, self._line, final=final) if self._parser and lines else 0
        # Several times quicker than `bytes.count`.
        self._line += int(np.count_nonzero(np.frombuffer(lines, np.uint8) == ord("\n"))) - left
        return b"".join(whole.splitlines(keepends=True)[-left:]) if left else b""

    def _choose(self, head: str) -> Parser:
        records = self._records
        if json.is_json(head) or json.is_json_lines(head, records.name):
            if head.split(None, 1)[0] in ("[", "{") and not json.is_json_lines(head, records.name):
                raise InputError(f"{records.name} is one JSON document, not a record a line.")
            return json.JsonLines(records)
        if whatsapp.is_chat(head):
            return whatsapp.Chat(records)
        if dialect := table_dialect(head, records.name, records.options, self._earlier):
            return CsvReader(dialect, records)
        return PlainLines(head, records)


def head_of(data: bytes) -> str:
    """The first lines, to tell a layout from."""
    end = _head_end(data) or 4 * _HEAD_BYTES
    return _plain_line_ends(data[:end]).decode("utf-8-sig", "replace")


def _head_end(data: bytes) -> int:
    """0 if it may go on."""
    for count, end in enumerate(_LINE_END.finditer(data), 1):
        if count >= _HEAD_LINES or (count > 1 and end.end() > _HEAD_BYTES):
            return end.end()
    return 0


def _plain_line_ends(data: bytes) -> bytes:
    if b"\r" not in data:
        return data
    # Several times quicker than replacing "\r\n", and then "\r".
    octets = np.frombuffer(data, np.uint8).copy()
    returns = np.flatnonzero(octets == ord("\r"))
    octets[returns[octets.take(returns + 1, mode="clip") != ord("\n")]] = ord("\n")
    return octets.tobytes().replace(b"\r", b"")
