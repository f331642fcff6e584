"""Spreadsheets: xlsx, xls and ods."""

import re
from collections.abc import Iterator
from pathlib import Path

import fastexcel
import polars as pl

from microsumm.errors import InputError
from microsumm.read import columns, header, limits
from microsumm.read.frames import read_rows
from microsumm.read.records import NoPostsError, Records
from microsumm.read.table import is_filled
from microsumm.read.unpack import Archive

_ROW = re.compile(rb'<(?:\w+:)?row [^>]*?\br="(\d{1,9})"')
_FAR_COLUMN = re.compile(rb' r="([A-Z]{2,3})\d')


def read_workbook(path: Path, records: Records) -> None:
    """Every sheet that names a text column; or else the likeliest one."""
    records.formats["spreadsheet"] = None
    sheets = dict(_sheets(path, records.name))
    heads = {name: sheet.head(60).fill_null("").rows() for name, sheet in sheets.items()}
    found = {name: header.named_header(rows, records.options) for name, rows in heads.items()}
    headers = {name: at for name, best in found.items() if best for at in best[:1]}
    chosen = [
        n for n, at in headers.items() if "text" in columns.by_name(heads[n][at], records.options)
    ]
    chosen = chosen or sorted(headers or sheets, key=lambda name: -len(sheets[name]))[:1]
    for name, sheet in sheets.items():
        if name not in chosen:
            records.say(f"left out the sheet {name!r}, which names no text column.")
            continue
        rows = heads[name]
        at, has_header = (headers[name], True) if name in headers else header.unnamed_header(rows)
        names = rows[at] if has_header else header.guessed_names(rows[at:], sheet.width)
        sheet.columns = ["text"] if names == [""] else columns.distinct(names)
        read_rows(sheet.slice(at + has_header).lazy(), records)


def check_size(archive: Archive) -> None:
    """A sheet is held as a whole rectangle, which one far-off cell can make enormous."""
    archive.stream.check_size(sum(member.file_size for member in archive.members.values()))
    for name in archive.members:
        if not name.match("worksheets/*.xml"):
            continue
        rows, width = 0, 26
        for block in archive.open(name).blocks():
            rows = max([rows, *map(int, _ROW.findall(block))])
            for letters in set(_FAR_COLUMN.findall(block)):
                width = max(width, sum((c - 64) * 26**p for p, c in enumerate(letters[::-1])))
        if rows * width > limits.SHEET_CELLS:
            raise InputError(
                f"{archive.stream.name} has a sheet that spans over {limits.SHEET_CELLS:,} cells. "
                "Delete what lies far from the table, or save it as CSV."
            )


def _sheets(path: Path, name: str) -> Iterator[tuple[str, pl.DataFrame]]:
    try:
        book = fastexcel.read_excel(path.read_bytes())
        for title in book.sheet_names:
            sheet = book.load_sheet(title, header_row=None, dtypes="string")
            if sheet.visible == "visible" and sheet.width:
                cells = _as_shown(pl.DataFrame(sheet), book, title)
                if len(cells := cells.filter(is_filled(cells))):
                    yield title, cells.select(column for column in cells if column.count())
    except fastexcel.FastExcelError:
        raise NoPostsError(f"{name} is no workbook, or is damaged or locked.") from None


def _as_shown(cells: pl.DataFrame, book: fastexcel.ExcelReader, title: str) -> pl.DataFrame:
    """A long id in a number cell has lost its last digits, which its usual form shows: 3.2E+17."""
    long = cells.select(pl.all().str.contains(r"^\d{16,}$"))
    if names := [column.name for column in long if column.any()]:
        # Read as truth values, number cells give one and text cells give null.
        numbers = pl.DataFrame(book.load_sheet(title, header_row=None, dtypes="boolean"))
        for name in names:
            rows = (long[name] & numbers[name].is_not_null()).arg_true()
            shown = [f"{float(cell):.5E}" for cell in cells[name].gather(rows)]
            cells = cells.with_columns(
                cells[name].clone().scatter(rows, pl.Series(shown, dtype=pl.String))
            )
    return cells
