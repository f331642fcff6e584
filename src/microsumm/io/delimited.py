"""CSV, TSV and their kin.

A block whose every row is well formed goes to polars. Any other is read row by row, so that a
stray quote or a cut costs one record and its line can be named.
"""

import csv
import re
from collections.abc import Iterator

import polars as pl

from microsumm.io import columns
from microsumm.io.records import Records, Skip
from microsumm.io.sniff import ONE_COLUMN, Dialect
from microsumm.io.table import SAMPLE_ROWS, Table, without_empty_rows

_FORMATS = {",": "CSV", "\t": "TSV", ONE_COLUMN: "CSV"}
_WIDEST_QUICK_TABLE = 500


class Delimited:
    def __init__(self, dialect: Dialect, records: Records) -> None:
        self._records, self._dialect = records, dialect
        self._names, self._separator = dialect.names, dialect.separator
        records.formats[_FORMATS.get(self._separator, f"CSV ({self._separator})")] = None
        columns.check_given(records.name, self._names, records.options)
        self._table: Table | None = None
        separator = rf"\x{ord(self._separator):02x}"
        field = rf'(?:"(?:[^"]|"")*"|[^"\n{separator}]*)'
        self._well_formed = rf"\A(?:(?:{field}{separator}){{{len(self._names) - 1}}}{field}\n)*\z"
        named = columns.by_name(self._names, records.options).get("text")
        self._text_at = self._names.index(named[0]) if named else len(self._names) - 1

    def parse(self, data: bytes, first_line: int, *, final: bool) -> int:
        """Returns how many lines at the end belong to a record that is not yet complete."""
        while first_line <= self._dialect.first_line and data:
            data, first_line = data.partition(b"\n")[2], first_line + 1
        end = len(data) if final else _last_record_end(data)
        if end and self._is_well_formed(whole := data[:end]):
            frame = self._quickly(whole, self._table.wanted if self._table else self._names)
            if len(without_empty_rows(frame)) < len(frame):
                frame = without_empty_rows(self._quickly(whole, self._names))
            self._add(frame)
            return data.count(b"\n", end)
        rows: list[list[str]] = []
        unfinished = self._slowly(data.decode(errors="replace"), first_line, rows, final=final)
        schema = dict.fromkeys(self._names, pl.String)
        self._add(pl.DataFrame(rows, schema, orient="row").select(pl.all().replace("", None)))
        return unfinished

    def _is_well_formed(self, data: bytes) -> bool:
        if len(self._names) > _WIDEST_QUICK_TABLE:
            return False
        try:
            return bool(pl.Series([data]).cast(pl.String).str.contains(self._well_formed)[0])
        except pl.exceptions.PolarsError:
            return False

    def _quickly(self, data: bytes, wanted: list[str]) -> pl.DataFrame:
        # The header also keeps polars from taking the first bytes for a sign of compression.
        header = self._separator.join(f"c{at}" for at in range(len(self._names)))
        frame = pl.scan_csv(
            f"{header}\n".encode() + data, separator=self._separator, infer_schema=False
        )
        chosen = (pl.col(f"c{self._names.index(name)}").alias(name) for name in wanted)
        return frame.select(chosen).collect()

    def _add(self, frame: pl.DataFrame) -> None:
        if frame.is_empty():
            return
        self._table = self._table or Table(frame.head(SAMPLE_ROWS), self._records)
        # Files that were joined end to end repeat their header.
        if self._dialect.has_header and (text := self._table.text):
            others = (pl.col(n).str.strip_chars("\ufeff ") == n for n in self._table.wanted)
            if frame[text].str.ends_with(text).any():
                frame = frame.filter(~pl.all_horizontal(others).fill_null(False))
        self._records.add(self._table.rows(frame))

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


def _last_record_end(data: bytes) -> int:
    """After the last line break that is outside quotes, if all quotes are as they should be."""
    end = len(data)
    if data.count(b'"') % 2:
        quotes = 0
        while end and quotes % 2 == 0:
            start = data.rfind(b"\n", 0, end - 1) + 1
            quotes, end = quotes + data.count(b'"', start, end), start
        # A stray quote in an unquoted cell opens nothing.
        if len(data) - end > 2**16 or not re.search(rb'(?:^|[,;\t|])"', data[end:]):
            return len(data)
    return end
