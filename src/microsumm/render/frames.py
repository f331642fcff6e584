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
        columns = (_cells(c) if c.dtype == pl.String else c for c in frame)
        inert = pl.DataFrame([column.alias(cell(column.name)) for column in columns])
        inert.write_csv(file, datetime_format="%Y-%m-%dT%H:%M:%S%.fZ")
    return file.getvalue()


def _cells(texts: pl.Series) -> pl.Series:
    """Most need no change, and only the others are taken into Python."""
    starts = texts.str.strip_chars_start().str.head(1).is_in(FORMULA_STARTS)
    risky = (starts | texts.str.contains(CONTROLS.pattern)).arg_true()
    return texts.clone().scatter(risky, pl.Series(map(cell, texts.gather(risky)), dtype=pl.String))
