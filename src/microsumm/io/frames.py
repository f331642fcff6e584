"""Data frames, and the files that hold them: Parquet and workbooks."""

from collections.abc import Iterable
from pathlib import Path
from typing import Any

import polars as pl

from microsumm.errors import InputError
from microsumm.io import columns, envelopes, header, platforms
from microsumm.io.delimited import without_empty_rows
from microsumm.io.records import NoPostsError, Records
from microsumm.io.table import SAMPLE_ROWS, Table, needed
from microsumm.io.values import Values, strings

_ROWS_AT_ONCE = 20_000


def read_polars(frame: pl.LazyFrame, records: Records, *, strip: bool = False) -> None:
    schema = frame.collect_schema()
    nested = {name for name, kind in schema.items() if kind.is_nested() or kind == pl.Object}
    if nested and _needs_records(schema.names(), nested, records):
        values = Values(records, strip=strip)
        for start in range(0, frame.select(pl.len()).collect().item(), _ROWS_AT_ONCE):
            values.extend(frame.slice(start, _ROWS_AT_ONCE).collect().to_dicts())
            values.flush()
        return
    frame = frame.rename(dict(zip(schema, columns.distinct(schema), strict=True)))
    flat = [n for n, old in zip(columns.distinct(schema), schema, strict=True) if old not in nested]
    columns.check_given(records.name, flat, records.options)
    frame = frame.select(needed(flat, records)).with_columns(pl.selectors.float().fill_nan(None))
    rows = frame.collect()
    if rows.width:
        records.add(Table(rows.head(SAMPLE_ROWS), records, strip=strip).rows(rows))


def _needs_records(names: list[str], nested: set[str], records: Records) -> bool:
    """Whether nested values matter, so that rows are best read as a platform's JSON is."""
    given = {name.partition(".")[0] for name in records.options.columns.values()}
    found = columns.by_name(names, records.options)
    named = {name for candidates in found.values() for name in candidates}
    return (
        "text" not in found
        or not platforms.MARKS.isdisjoint(names)
        or not nested.isdisjoint({*given, *named, *envelopes.KEYS})
    )


def read_pandas(frame: Any, records: Records) -> None:
    if any(frame.index.names):
        frame = frame.reset_index(allow_duplicates=True)
    series = dict(zip(columns.distinct(frame.columns), (s for _, s in frame.items()), strict=True))
    nested = {name for name, column in series.items() if _holds_containers(column)}
    if nested and _needs_records(list(series), nested, records):
        values = Values(records, strip=False)
        rows = zip(*map(_objects, series.values()), strict=True)
        values.extend([dict(zip(series, row, strict=True)) for row in rows])
        values.flush()
        return
    columns.check_given(records.name, series, records.options)
    flat = needed((name for name in series if name not in nested), records)
    read_polars(pl.LazyFrame({name: _series(series[name]) for name in flat}), records)


def _holds_containers(column: Any) -> bool:
    return column.dtype == object and any(isinstance(v, dict | list) for v in column.dropna()[:50])


def _objects(column: Any) -> list[Any]:
    return column.astype(object).where(column.notna(), None).tolist()


def _series(column: Any) -> pl.Series:
    if column.dtype.kind == "M":
        return pl.Series(column.to_numpy("datetime64[us]"))
    return strings(_objects(column))


def read_parquet(path: Path, records: Records) -> None:
    records.formats["Parquet"] = None
    try:
        read_polars(pl.scan_parquet(path, glob=False), records, strip=True)
    except (pl.exceptions.PolarsError, pl.exceptions.PanicException, OSError):
        raise InputError(f"{records.name} is a damaged or cut-off Parquet file.") from None


def read_workbook(path: Path, records: Records) -> None:
    """Every sheet that names a text column; or else the first that has rows."""
    records.formats["spreadsheet"] = None
    sheets = {name: (s, _rows(s)) for name, s in _sheets(path, records.name) if len(s)}
    headers = {
        name: header.named_header(rows, records.options) for name, (_, rows) in sheets.items()
    }
    named = [
        name
        for name, found in headers.items()
        if found and "text" in columns.by_name(sheets[name][1][found[0]], records.options)
    ]
    chosen = named or [name for name, found in headers.items() if found][:1] or list(sheets)[:1]
    for name, (sheet, rows) in sheets.items():
        if name not in chosen:
            records.say(f"left out the sheet {name!r}, which names no text column.")
            continue
        found = headers[name]
        at, has_header = (found[0], True) if found else header.unnamed_header(rows)
        names = rows[at] if has_header else header.guessed_names(rows[at:], sheet.width)
        sheet.columns = ["text"] if names == [""] else columns.distinct(names)
        read_polars(sheet.slice(at + has_header).lazy(), records, strip=True)


def _rows(sheet: pl.DataFrame) -> list[list[str]]:
    return [list(row) for row in sheet.head(60).fill_null("").iter_rows()]


def _sheets(path: Path, name: str) -> Iterable[tuple[str, pl.DataFrame]]:
    import fastexcel

    try:
        book = fastexcel.read_excel(path.read_bytes())
        for title in book.sheet_names:
            sheet = book.load_sheet(title, header_row=None, dtypes="string")
            if sheet.visible == "visible" and sheet.width:
                yield title, without_empty_rows(pl.DataFrame(sheet))
    except fastexcel.FastExcelError:
        raise NoPostsError(f"{name} is no workbook, or is damaged or locked.") from None
