"""The one way in: anything that holds posts becomes a `PostTable`."""

import os
import sys
from typing import Any

import polars as pl

from microsumm.io.decode import read_text
from microsumm.io.files import expand
from microsumm.io.options import ReadOptions
from microsumm.types import POST_SCHEMA, PostTable

_NAMES = {
    "text": ("text", "tweet text", "tweet"),
    "id": ("id", "tweet id"),
    "time": ("time", "created_at"),
    "author": ("author",),
    "url": ("url",),
    "language": ("language", "lang"),
}


def read_posts(source: Any, options: ReadOptions) -> PostTable:
    if isinstance(source, str | os.PathLike):
        frames = [_file(path) for path in expand([source])]
    elif hasattr(source, "columns"):
        frames = [pl.DataFrame({name: list(source[name]) for name in source.columns})]
    elif (items := list(source)) and isinstance(items[0], os.PathLike):
        frames = [_file(path) for path in expand(items)]
    else:
        frames = [pl.DataFrame({"text": items} if isinstance(items[0], str) else items)]
    frame = pl.concat([_posts(frame, options) for frame in frames])
    frame = frame.with_columns(index=pl.int_range(pl.len()))
    used = frame.filter(
        pl.col("text").is_not_null(),
        pl.col("id").is_null() | pl.struct("id", "text").is_first_distinct(),
    )
    return PostTable(used, len(frame) - len(used))


def _file(path: Any) -> pl.DataFrame:
    text = sys.stdin.read() if str(path) == "-" else read_text(path)
    if path.suffix == ".csv":
        return pl.read_csv(text.encode(), infer_schema=False)
    if path.suffix == ".jsonl":
        return pl.read_ndjson(text.encode())
    lines = [line.rstrip("\r").split("<||>")[-1] for line in text.split("\n") if line.strip()]
    return pl.DataFrame({"text": lines})


def _posts(frame: pl.DataFrame, options: ReadOptions) -> pl.DataFrame:
    have = {name.strip().lower(): name for name in frame.columns}
    columns = {}
    for role in POST_SCHEMA:
        names = (have[name] for name in _NAMES.get(role, ()) if name in have)
        name = getattr(options, f"{role}_column", None) or next(names, None)
        columns[role] = (pl.col(name) if name else pl.lit(None)).cast(pl.String)
    frame = frame.select(**columns).with_columns(pl.col("id").str.strip_chars("'"))
    number = pl.col("id").cast(pl.Int64, strict=False)
    from_id = pl.when(number > 10**16).then((number // 2**22 + 1288834974657) * 1000)
    written = pl.col("time").str.to_datetime(time_zone="UTC", strict=False)
    time = written if frame["time"].count() else from_id
    return frame.with_columns(time=time).cast(POST_SCHEMA)
