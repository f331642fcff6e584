"""Spreadsheets: xlsx, xls and ods."""

import io
import re
import zipfile
from collections.abc import Iterable, Iterator
from itertools import product
from string import ascii_uppercase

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
_REFERENCE = re.compile(rb' r="([A-Z]{0,3})(\d{1,9})"')
_FREE_CELLS = 10**6
"""A rectangle of this size takes about 100 MB."""
_EMPTY_CELLS_A_CELL = 30


def read_workbook(content: bytes, records: Records) -> None:
    """Every sheet that names a text column; or else the likeliest one."""
    records.formats["spreadsheet"] = None
    sheets = dict(_sheets(content, records.name))
    heads = {name: sheet.head(60).fill_null("").rows() for name, sheet in sheets.items()}
    found = {name: header.named_header(rows, records.options) for name, rows in heads.items()}
    headers = {name: at for name, best in found.items() if best for at in best[:1]}
    chosen = [
        n for n, at in headers.items() if "text" in columns.by_name(heads[n][at], records.options)
    ]
    chosen = chosen or sorted(headers or sheets, key=lambda name: -len(sheets[name]))[:1]
    for name, sheet in sheets.items():
        if name not in chosen:
            records.leave_out(f"the sheet {name!r} names no text column")
            continue
        rows = heads[name]
        at, has_header = (headers[name], True) if name in headers else header.unnamed_header(rows)
        names = rows[at] if has_header else header.guessed_names(rows[at:], sheet.width)
        sheet.columns = ["text"] if names == [""] else columns.distinct(names)
        first = header.first_record(rows, at, records.options) if name in headers else at
        if first:
            records.say(f"took the rows above the header ({first:,}) for a title.")
        read_rows(pl.concat([sheet[first:at], sheet[at + has_header :]]).lazy(), records)


def compacted(archive: Archive) -> bytes | None:
    """A sheet is held as a whole rectangle, which one far-off cell can make enormous.

    If there is such a sheet, this is the workbook without its empty rows and columns.
    """
    archive.stream.check_size(sum(member.file_size for member in archive.members.values()))
    sheets = (name for name in archive.members if name.match("worksheets/*.xml"))
    if not (sparse := {name for name in sheets if _is_too_large(archive.open(name).blocks())}):
        return None
    book = io.BytesIO()
    with zipfile.ZipFile(book, "w") as copy:
        for name in archive.members:
            content = archive.open(name).readall()
            if name in sparse and _is_too_large([content := _renumbered(content)]):
                raise InputError(
                    f"{archive.stream.name} has a sheet that spans too many cells. "
                    "Delete what lies far from the table, or save it as CSV."
                )
            copy.writestr(str(name), content)
    return book.getvalue()


def _is_too_large(sheet: Iterable[bytes]) -> bool:
    rows, width, cells = 0, len(ascii_uppercase), 0
    for block in sheet:
        rows, cells = max([rows, *map(int, _ROW.findall(block))]), cells + block.count(b"c>")
        for letters in set(_FAR_COLUMN.findall(block)):
            width = max(width, sum((c - 64) * 26**p for p, c in enumerate(letters[::-1])))
    return rows * width > min(_FREE_CELLS + cells * _EMPTY_CELLS_A_CELL, limits.SHEET_CELLS)


def _renumbered(sheet: bytes) -> bytes:
    used = set(_REFERENCE.findall(sheet))
    rows = {old: new for new, old in enumerate(sorted({int(row) for _, row in used}), 1)}
    in_order = sorted({letters for letters, _ in used if letters}, key=lambda old: (len(old), old))
    names = (bytes(name) for size in (1, 2, 3) for name in product(range(65, 91), repeat=size))
    new = {b"": b""} | dict(zip(in_order, names, strict=False))
    return _REFERENCE.sub(lambda at: b' r="%s%d"' % (new[at[1]], rows[int(at[2])]), sheet)


def _sheets(content: bytes, name: str) -> Iterator[tuple[str, pl.DataFrame]]:
    try:
        book = fastexcel.read_excel(content)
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
