"""CSV, TSV and their kin.

A block whose every row is well formed goes to polars. Any other is read row by row, so that a
stray quote or a cut costs one record and its line can be named.
"""

import csv
import re
from collections.abc import Iterator

import polars as pl

from microsumm.read import columns, quick_csv
from microsumm.read.records import Records, Skip
from microsumm.read.sniff import ONE_COLUMN, Dialect
from microsumm.read.table import SAMPLE_ROWS, Table, without_empty_rows

_FORMATS = {",": "CSV", "\t": "TSV", ONE_COLUMN: "CSV"}


class Delimited:
    def __init__(self, dialect: Dialect, records: Records) -> None:
        self._records, self._dialect = records, dialect
        self._names, self._separator = dialect.names, dialect.separator
        records.formats[_FORMATS.get(self._separator, f"CSV ({self._separator})")] = None
        columns.check(records.name, self._names, records.options)
        self._table: Table | None = None
        named = columns.by_name(self._names, records.options).get("text")
        self._text_at = self._names.index(named[0]) if named else len(self._names) - 1

    def parse(self, data: bytes, first_line: int, *, final: bool) -> int:
        """Returns how many lines at the end belong to a record that is not yet complete."""
        if (above := self._dialect.first_line + 1 - first_line) > 0:
            data, first_line = b"".join(data.split(b"\n", above)[above:]), first_line + above
        if final and not data.endswith(b"\n") and (start := data.rfind(b"\n") + 1):
            # Only the last line needs the slow way.
            left = self.parse(data[:start], first_line, final=False)
            done = quick_csv.count_lines(data) - left
            data, first_line = (
                b"\n".join(data.rsplit(b"\n", left + 1)[-left - 1 :]),
                first_line + done,
            )
        end = quick_csv.sound_end(data, self._separator)
        if end and (end == len(data) or not final) and self._quickly(data[:end]):
            return data.count(b"\n", end)
        rows: list[list[str]] = []
        unfinished = self._slowly(data.decode(errors="replace"), first_line, rows, final=final)
        schema = dict.fromkeys(self._names, pl.String)
        self._add(pl.DataFrame(rows, schema, orient="row").select(pl.all().replace("", None)))
        return unfinished

    def _quickly(self, data: bytes) -> bool:
        names, table = self._names, self._table
        frame = quick_csv.read(data, self._separator, names, table.wanted if table else names)
        if frame is not None and table and table.text:
            rows = table.rows(frame)
            # Only a text as short as its column's name can be an empty row or a header.
            short = rows["text"].str.len_bytes().fill_null(0) <= len(f"\ufeff{table.text}".encode())
            odd = rows["text"].filter(short).fill_null("").str.strip_chars("\ufeff")
            if not odd.is_in(["", table.text]).any():
                self._records.add(rows, all_filled=True)
                return True
        if frame is not None and frame.width < len(names):
            frame = quick_csv.read(data, self._separator, names, names)
        if frame is not None:
            self._add(frame)
        return frame is not None

    def _add(self, frame: pl.DataFrame) -> None:
        frame = without_empty_rows(frame)
        if frame.is_empty():
            return
        self._table = table = self._table or Table(frame.head(SAMPLE_ROWS), self._records)
        # Files that were joined end to end repeat their header.
        if (
            self._dialect.has_header
            and table.text
            and frame[table.text].str.ends_with(table.text).any()
        ):
            as_header = (pl.col(name).str.strip_chars("\ufeff ") == name for name in table.wanted)
            frame = frame.filter(~pl.all_horizontal(as_header).fill_null(False))
        self._records.add(table.rows(frame))

    def _slowly(self, text: str, first_line: int, rows: list[list[str]], *, final: bool) -> int:
        lines = re.findall(r"[^\n]*\n|[^\n]+", text)
        at, in_broken = 0, False
        while at < len(lines):
            row, taken, ran_out = self._row(lines, at)
            if ran_out and not final:
                return len(lines) - at
            if (row is not None and not "".join(row).strip()) or lines[at].startswith("```"):
                at += taken
                continue
            unended = not lines[at + taken - 1].endswith("\n")
            fitted = row and self._fitted(row, whole=in_broken or unended or taken > 1)
            if not fitted and (row is None or taken > 1):
                taken, fitted = 1, self._literal(lines[at])
            if fitted:
                rows.append(fitted)
            elif not in_broken:
                self._records.reject(Skip.BROKEN, first_line + at, len(rows))
            # The further lines of a cell that never closes are not records of their own.
            in_broken = not fitted and (in_broken or ran_out)
            at += taken
        return 0

    def _row(self, lines: list[str], at: int) -> tuple[list[str] | None, int, bool]:
        """The cells, the number of lines that they take, and whether the lines ran out first."""
        if '"' not in lines[at]:
            return lines[at].rstrip("\n").split(self._separator), 1, False
        ran_out = False

        def following() -> Iterator[str]:
            nonlocal ran_out
            yield from map(lines.__getitem__, range(at, len(lines)))
            ran_out = True

        reader = csv.reader(
            following(), delimiter=self._separator, skipinitialspace=True, strict=True
        )
        try:
            return next(reader), reader.line_num, False
        except csv.Error:
            return None, 1, ran_out

    def _fitted(self, row: list[str], *, whole: bool) -> list[str] | None:
        """People leave out empty cells at the end, and type commas in a last cell unquoted."""
        width = len(self._names)
        if len(row) < width:
            complete = not whole and len(row) > self._text_at
            return row + [""] * (width - len(row)) if complete else None
        if not "".join(row[width:]).strip():
            return row[:width]
        if self._text_at == width - 1:
            return [*row[: width - 1], self._separator.join(row[width - 1 :])]
        return None

    def _literal(self, line: str) -> list[str] | None:
        """For writers that never quote, a quote at the start of a cell is part of the text."""
        unclosed = line.count('"') % 2 and self._separator not in ("\t", ONE_COLUMN)
        return (
            None if unclosed else self._fitted(line.rstrip("\n").split(self._separator), whole=True)
        )
