"""A whole frame of posts as a file."""

import io
from pathlib import Path

import polars as pl

from microsumm.errors import OptionError
from microsumm.render.inert import CONTROLS, FORMULA_STARTS, cell


def check_ending(path: Path) -> None:
    if path.suffix.lower() not in (".csv", ".parquet"):
        raise OptionError(f"Cannot tell how to write {path.name}: end it in .csv or .parquet.")


def frame_file(frame: pl.DataFrame, path: Path) -> bytes:
    """Parquet holds the text as it is. In CSV it cannot act on a spreadsheet."""
    file = io.BytesIO()
    if path.suffix.lower() == ".parquet":
        frame.write_parquet(file)
    else:
        plain = (pl.Datetime, pl.Date, pl.Boolean)
        columns = (
            c if c.dtype.is_numeric() or c.dtype in plain else _cells(as_text(c)) for c in frame
        )
        inert = pl.DataFrame([column.alias(cell(column.name)) for column in columns])
        inert.write_csv(file, datetime_format="%Y-%m-%dT%H:%M:%S%.fZ")
    return file.getvalue()


def as_text(column: pl.Series) -> pl.Series:
    return column.dt.to_string() if column.dtype == pl.Duration else column.cast(pl.String)


def _cells(texts: pl.Series) -> pl.Series:
    """Most need no change, and only the others are taken into Python."""
    starts = texts.str.strip_chars_start().str.head(1).is_in(FORMULA_STARTS)
    risky = (starts | texts.str.contains(CONTROLS.pattern)).arg_true()
    return texts.clone().scatter(risky, pl.Series(map(cell, texts.gather(risky)), dtype=pl.String))
