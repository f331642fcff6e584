"""CSV, TSV and their kin. polars parses every cell.

It is first told where records end and how wide they are, and stray quotes are made harmless, so
that a stray quote or a cut costs one record and its line can be named.
"""

import re
from dataclasses import dataclass, replace
from functools import reduce
from operator import ior

import numpy as np
import polars as pl

from microsumm.read import columns, header, limits
from microsumm.read.records import Records, Skip
from microsumm.read.table import Table, is_filled
from microsumm.types import Ints, Mask

ONE_COLUMN = "\x1f"

_FORMATS = {",": "CSV", "\t": "TSV", ONE_COLUMN: "CSV"}
_QUOTE, _LINE_END = b'"\n'
_LONGEST_CELL = 5 * limits.POST_CHARACTERS
"""In bytes. A quote that is still open after so many is a stray one."""
_LONGEST_NAME = 40
_NAME_OR_NOTHING = r"^\s*(?:[^\s!?]+ ?){0,3}\s*$"
_SURPLUS_CELLS = 50
"""The most separators that a person may have typed into an unquoted last cell."""


@dataclass(frozen=True)
class Dialect:
    separator: str
    names: list[str]
    first_line: int
    """How many lines come before the first record."""
    has_header: bool
    titles: int = 0
    """How many of those lines have words and are no header."""


class Block:
    """Whole records, in which quotes stand only around cells."""

    def __init__(self, data: bytes, separator: str, *, final: bool) -> None:
        """From whole lines. Unless they are `final`, a record with an open quote is left."""
        self.separator, self._unclosed_lines = separator, list[int]()
        quotes = _places(data, '"')
        # The place before the first byte is the last one, a line end.
        outside = np.frombuffer(data, np.uint8)[np.append(quotes[::2] - 1, quotes[1::2] + 1)]
        if (final and len(quotes) % 2) or outside.tobytes().translate(
            None, f'"\n{separator}'.encode()
        ):
            mended, unclosed = _requoted(data, separator, final=final)
            self._unclosed_lines = _places(data, "\n").searchsorted(unclosed).tolist()
            data, quotes = mended, _places(mended, '"')
        end, count = len(data), len(quotes)
        while count % 2:
            end = data.rfind(b"\n", 0, quotes[count - 1]) + 1
            count = int(quotes.searchsorted(end))
        self.data, self.left = data[:end], data[end:]

    def layout(self) -> tuple[Ints, Ints, Mask]:
        """Each record's width; the lines before it, and in all; whether a quote never closes."""
        marks = np.frombuffer(self.data, np.uint8)[_places(self.data, f'"\n{self.separator}')]
        quoted, is_line_end = np.logical_xor.accumulate(marks == _QUOTE), marks == _LINE_END
        widths = np.diff(np.flatnonzero(is_line_end[(marks != _QUOTE) & ~quoted]), prepend=-1)
        lines = np.append(0, np.flatnonzero(~quoted[is_line_end]) + 1)
        return widths, lines, np.diff(np.searchsorted(self._unclosed_lines, lines)) > 0

    def regular_cells(self, names: list[str], wanted: list[str]) -> pl.DataFrame | None:
        """None unless every record is sound, and as wide as `names`."""
        try:
            cells = None if self._unclosed_lines else self.cells(names, wanted, cut_long=False)
        except pl.exceptions.ComputeError:
            return None
        # polars pads a short row with nulls, and sees a long one only when it reads every column.
        if cells is None or (cells.width == len(names) and not cells[names[-1]].has_nulls()):
            return cells
        return cells if (self.layout()[0] == len(names)).all() else None

    def cells(self, names: list[str], wanted: list[str], *, cut_long: bool = True) -> pl.DataFrame:
        """A row for each record, filled up with nulls or cut to the width of `names`."""
        # A header also keeps polars from taking the first bytes for a sign of compression.
        labels = self.separator.join(f"c{at}" for at in range(len(names)))
        frame = pl.scan_csv(
            f"{labels}\n".encode() + self.data,
            separator=self.separator,
            infer_schema=False,
            truncate_ragged_lines=cut_long,
            encoding="utf8-lossy",
        )
        chosen = set(wanted)
        return frame.select(
            pl.col(f"c{at}").alias(name) for at, name in enumerate(names) if name in chosen
        ).collect()

    def rows(self) -> tuple[list[list[str]], list[int]]:
        """Each as wide as it is, and the lines before each."""
        widths, lines, _ = self.layout()
        names = columns.distinct([""] * min(widths.max(initial=1), limits.COLUMNS + 1))
        rows = zip(self.cells(names, names).rows(), widths, strict=True)
        return [[cell or "" for cell in row[:width]] for row, width in rows], lines.tolist()


def _places(data: bytes, characters: str) -> Ints:
    octets = np.frombuffer(data, np.uint8)
    return np.flatnonzero(reduce(ior, (octets == ord(character) for character in characters)))


def _requoted(data: bytes, separator: str, *, final: bool) -> tuple[bytes, list[int]]:
    """With stray quotes as part of their cells' text, and the places of those left unclosed."""
    end, unclosed = re.escape(separator) + r"\n", []
    still_open = "" if final else r'|"(?:[^"]++|"")*+\Z'
    cell = rf'([{end}])(?: *("(?:[^"]++|"")*+"(?= *[{end}]){still_open}) *|([^"{end}]*+"[^{end}]*))'
    data = b"\n" + data

    def mended(found: re.Match[bytes]) -> bytes:
        before, quoted, typed = found.groups()
        if quoted:
            return before + quoted
        # Writers of tabs often never quote, so there a quote may well begin a text.
        if typed.lstrip().startswith(b'"') and separator not in ("\t", ONE_COLUMN):
            start = found.start(3)
            if data.count(b'"', start, data.find(b"\n", start)) % 2:
                unclosed.append(start - 1)
        return before + b'"' + typed.replace(b'"', b'""') + b'"'

    return re.sub(cell.encode(), mended, data)[1:], unclosed


class CsvReader:
    def __init__(self, dialect: Dialect, records: Records) -> None:
        self._records, self.dialect = records, dialect
        records.formats[_FORMATS.get(dialect.separator, f"CSV ({dialect.separator})")] = None
        if dialect.titles:
            records.say(f"took the lines above the header ({dialect.titles:,}) for a title.")
        self._names: list[str] = []
        self._table: Table | None = None
        self.start_table(dialect.names)

    def start_table(self, names: list[str]) -> None:
        self._records.check_columns(names)
        named = columns.by_name(names, self._records.options).get("text")
        self._table = self._table if names == self._names else None
        self._names, self._text_at = names, names.index(named[0]) if named else len(names) - 1
        self.dialect, self._in_broken_cell = replace(self.dialect, names=names), False

    def parse(self, data: bytes, first_line: int, *, final: bool) -> int:
        """Returns how many lines at the end belong to a record that is not yet complete."""
        done, cut = max(self.dialect.first_line + 1 - first_line, 0), not data.endswith(b"\n")
        while True:
            if done:
                data, first_line = b"".join(data.split(b"\n", done)[done:]), first_line + done
            block = Block(data + b"\n" * cut, self.dialect.separator, final=final)
            if len(block.left) > _LONGEST_CELL:
                block = Block(data, self.dialect.separator, final=True)
            if not (block.data and (done := self._read(block, first_line, cut=cut))):
                return block.left.count(b"\n")

    def _read(self, block: Block, first_line: int, *, cut: bool) -> int:
        """Stops after a new header, and returns the lines up to there; or else 0."""
        cells = block.regular_cells(self._names, self._table.wanted if self._table else self._names)
        broken = None
        if cells is None:
            cells, broken = self._fitted(block, first_line, cut=cut)
        else:
            self._in_broken_cell = False
        text = cells[name if (name := self._names[self._text_at]) in cells else cells.columns[0]]
        short = (text.str.len_bytes() < _LONGEST_NAME).fill_null(True).arg_true()
        # Only these rows can be empty or a header.
        odd = short.filter(text.gather(short).str.contains(_NAME_OR_NOTHING).fill_null(True))
        if odd.is_empty():
            self._add(cells, broken)
            return 0
        kept = pl.repeat(True, len(cells), eager=True).scatter(odd, self._is_record(cells[odd]))
        found = self._new_header(block, cells, odd.filter(kept.gather(odd)))
        if found:
            kept &= pl.int_range(len(cells), eager=True) < found[0]
        self._add(cells.filter(kept), None if broken is None else broken.filter(kept))
        if found:
            self.start_table(columns.distinct(found[1]))
        return found[2] if found else 0

    def _new_header(
        self, block: Block, cells: pl.DataFrame, rows: pl.Series
    ) -> tuple[int, list[str], int] | None:
        """In files that were joined end to end: its row, its names, and the lines up to its end."""
        spelled = pl.all().str.to_lowercase().str.replace_all(r"\(.*\)|[\W_]", "")
        named = cells[rows].select(pl.any_horizontal(spelled.is_in(columns.KNOWN_NAMES)))
        if (rows := rows.filter(named.to_series())).is_empty():
            return None
        starts, lines = block.layout()[1], block.data.split(b"\n")
        chosen = b"".join(b"\n".join(lines[starts[at] : starts[at + 1]]) + b"\n" for at in rows)
        for at, row in zip(rows, Block(chosen, block.separator, final=True).rows()[0], strict=True):
            names = [name.strip('\ufeff "') for name in row]
            if header.is_header(names, self._records.options):
                return at, names, int(starts[at + 1])
        return None

    def _add(self, cells: pl.DataFrame, broken: pl.Series | None) -> None:
        sound = cells if broken is None else cells.filter(broken.is_null())
        if self._table is None and len(sound):
            self._table = Table(sound, self._records)
        rows = self._table.rows(cells) if self._table else cells.select(text=pl.nth(0))
        if broken is not None:
            skip = pl.when(broken.is_not_null()).then(pl.lit(Skip.BROKEN.value))
            other = rows.get_column("skip", default=None)
            rows = rows.with_columns(skip=skip.otherwise(other), line=broken)
        self._records.add(rows, stripped=True)

    def _fitted(
        self, block: Block, first_line: int, *, cut: bool
    ) -> tuple[pl.DataFrame, pl.Series]:
        """The cells, and the line of each record that is broken.

        People leave out empty cells at the end, and type commas in a last cell unquoted.
        """
        (widths, lines, unclosed), names, width = block.layout(), self._names, len(self._names)
        surplus = [f"\0{at}" for at in range(min(widths.max() - width, _SURPLUS_CELLS))]
        cells = block.cells(names + surplus, names + surplus)
        # What follows an unclosed quote, up to the next whole row, is more of that cell.
        starts = np.where(unclosed | (widths >= width), np.arange(len(widths)), -1)
        in_cell = np.append(unclosed, self._in_broken_cell)[np.maximum.accumulate(starts)]
        self._in_broken_cell, in_doubt = in_cell[-1], in_cell | (np.diff(lines) > 1)
        in_doubt[-1] |= cut
        broken = unclosed | (widths <= self._text_at) | ((widths < width) & in_doubt)
        broken |= widths > width + len(surplus)
        if surplus and self._text_at == width - 1:
            parts = pl.col(names[-1], *surplus).fill_null("")
            last = pl.concat_str(parts, separator=block.separator)
            last = last.str.strip_chars_end(block.separator)
            last = pl.when(pl.Series(widths > width)).then(last).otherwise(names[-1])
            cells = cells.with_columns(last.alias(names[-1]))
        elif surplus:
            broken |= is_filled(cells.select(surplus)).to_numpy()
        return cells.drop(surplus), pl.Series(lines[:-1] + first_line).set(pl.Series(~broken), None)

    def _is_record(self, cells: pl.DataFrame) -> pl.Series:
        """Not an empty row, a Markdown fence, or the header again in files that were joined."""
        first = cells.to_series()
        kept = is_filled(cells) & ~first.str.starts_with("```").fill_null(False)
        if self.dialect.has_header and first.str.contains(first.name, literal=True).any():
            as_header = (pl.col(name).str.strip_chars('\ufeff "') == name for name in cells.columns)
            kept &= ~cells.select(pl.all_horizontal(as_header).fill_null(False)).to_series()
        return kept
