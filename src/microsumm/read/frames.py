"""Data frames and Parquet."""

from pathlib import Path
from typing import Any

import polars as pl

from microsumm.errors import InputError
from microsumm.read import columns, envelopes, platforms
from microsumm.read.records import Records
from microsumm.read.table import SAMPLE_ROWS, Table, needed
from microsumm.read.unpack import Meter
from microsumm.read.values import Values, strings

_ROWS_AT_ONCE = 20_000
_BYTES_A_ROW = 100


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
    columns.check(records.name, flat, records.options)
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
    columns.check(records.name, series, records.options)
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


def read_parquet(path: Path, records: Records, meter: Meter) -> None:
    records.formats["Parquet"] = None
    try:
        frame = pl.scan_parquet(path, glob=False)
        meter.check(frame.select(pl.len()).collect().item() * _BYTES_A_ROW)
        read_polars(frame, records, strip=True)
    except (pl.exceptions.PolarsError, pl.exceptions.PanicException, OSError):
        raise InputError(f"{records.name} is a damaged or cut-off Parquet file.") from None
