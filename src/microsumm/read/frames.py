"""Data frames and Parquet."""

from pathlib import Path
from typing import Any

import polars as pl

from microsumm.errors import InputError
from microsumm.read import columns, envelopes, platforms, privacy
from microsumm.read.nested import read_objects, strings
from microsumm.read.records import Records
from microsumm.read.table import Table
from microsumm.read.unpack import Stream

_CELLS_AT_ONCE = 10**6
_NESTED_ROWS_AT_ONCE = 20_000
_BYTES_A_ROW = 100


def is_frame(source: Any) -> bool:
    is_pandas = hasattr(source, "iloc") and hasattr(source, "columns")
    return is_pandas or isinstance(source, pl.DataFrame | pl.LazyFrame)


def read_frame(frame: Any, records: Records) -> None:
    try:
        if hasattr(frame, "iloc"):
            _read_pandas(frame, records)
        else:
            # Once, since each slice of a query could mean running all of it.
            read_rows(frame.lazy().collect().lazy(), records, strip=False)
    except pl.exceptions.PolarsError as error:
        raise InputError(f"Cannot read the frame: {str(error).splitlines()[0]}") from error


def read_parquet(path: Path, records: Records, stream: Stream) -> None:
    records.formats["Parquet"] = None
    try:
        frame = pl.scan_parquet(path, glob=False)
        records.is_earlier_output = frame.collect_schema().names()[-2:] == ["theme", "theme_number"]
        stream.check_size(frame.select(pl.len()).collect().item() * _BYTES_A_ROW)
        read_rows(frame, records)
    except (pl.exceptions.PolarsError, pl.exceptions.PanicException, OSError):
        raise InputError(f"{records.name} is a damaged or cut-off Parquet file.") from None


def read_rows(frame: pl.LazyFrame, records: Records, *, strip: bool = True) -> None:
    schema, count = frame.collect_schema(), frame.select(pl.len()).collect().item()
    nested = {name for name, kind in schema.items() if kind.is_nested() or kind == pl.Object}
    if _needs_records(schema.names(), nested, records):
        for start in range(0, count, _NESTED_ROWS_AT_ONCE):
            items = frame.slice(start, _NESTED_ROWS_AT_ONCE).collect().to_dicts()
            read_objects(items, records, strip=strip)
        return
    names = dict(zip(schema, columns.distinct(schema), strict=True))
    frame = frame.rename(names).drop(names[name] for name in nested)
    records.check_columns(frame.collect_schema())
    frame = frame.with_columns(pl.selectors.float().fill_nan(None))
    first = frame.head(_CELLS_AT_ONCE // max(len(schema), 1)).collect()
    if first.is_empty():
        return
    table = Table(first, records, strip=strip)
    records.add(rows := table.rows(first), stripped=strip)
    if count > len(first):
        # Columns that will be given up are not worth decoding.
        records.other.weigh(rows, times=count // len(first) - 1)
        rest = frame.slice(len(first)).select(table.wanted)
        for block in rest.collect_batches(chunk_size=_CELLS_AT_ONCE // len(table.wanted)):
            records.add(table.rows(block), stripped=strip)


def _needs_records(names: list[str], nested: set[str], records: Records) -> bool:
    """Whether nested values matter, so that rows are best read as a platform's JSON is."""
    given = {name.partition(".")[0] for name in records.options.columns.values()}
    found = columns.by_name(names, records.options)
    named = {name for candidates in found.values() for name in candidates}
    return bool(nested) and (
        "text" not in found
        or not platforms.MARKS.isdisjoint(names)
        or any(map(privacy.is_owner, nested))
        or not nested.isdisjoint({*given, *named, *envelopes.KEYS})
    )


def _read_pandas(frame: Any, records: Records) -> None:
    """Not by `polars.from_pandas`, which needs pyarrow and refuses columns of mixed types."""
    if any(frame.index.names):
        frame = frame.reset_index(allow_duplicates=True)
    frame = frame.set_axis(columns.distinct(frame.columns), axis=1)
    read_rows(
        pl.LazyFrame({n: _series(column) for n, column in frame.items()}), records, strip=False
    )


def _series(column: Any) -> pl.Series:
    if column.dtype.kind == "M":
        return pl.Series(column.to_numpy("datetime64[us]"))
    if column.dtype.kind in "iufb" and (array := column.to_numpy()).dtype.kind == column.dtype.kind:
        return pl.Series(array)
    values = column.astype(object).where(column.notna(), None).tolist()
    if any(isinstance(value, dict | list) for value in column.dropna()[:50]):
        return pl.Series(values, dtype=pl.Object)
    return strings(values)
