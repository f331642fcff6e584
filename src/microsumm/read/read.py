"""The one way in: anything that holds posts becomes a `PostTable`."""

import io
import os
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import IO, Any

import polars as pl

from microsumm.progress import track
from microsumm.read import exports, objects
from microsumm.read.content import read_parts
from microsumm.read.files import expand
from microsumm.read.found import Found, settled
from microsumm.read.options import ReadOptions
from microsumm.read.records import Records
from microsumm.read.unpack import name_of
from microsumm.store import is_store, read_store
from microsumm.types import PostTable

Paths = Iterable[str | os.PathLike[str]]


def read_posts(source: Any, options: ReadOptions) -> PostTable:
    """From a path, a list of `Path`s, an open file, a frame, or strings or dicts."""
    return settled(find_records(source, options))


def find_records(source: Any, options: ReadOptions) -> list[Found]:
    records = Records("The input", options)
    if objects.is_frame(source):
        objects.read_frame(source, records)
        return [Found.of(records)]
    if isinstance(source, io.TextIOBase):
        source = getattr(source, "buffer", None) or io.BytesIO(source.read().encode())
    if callable(getattr(source, "read", None)):
        return list(read_file(source, options))
    items = [Path(source)] if isinstance(source, str | os.PathLike) else objects.items_of(source)
    if not (items and all(isinstance(item, os.PathLike) for item in items)):
        objects.read_items(items, records)
        return [Found.of(records)]
    files, left_out = _sorted_out(items)
    each = track(files, "Reading files") if len(files) > 1 else files
    found = [part for path in each for part in read_file(path, options)]
    return [*found, Found("", refusal=exports.left_out(left_out))] if left_out else found


def input_files(paths: Paths) -> list[Path]:
    """Like `expand`, without the files of a folder that are known to hold no posts."""
    return _sorted_out(paths)[0]


def _sorted_out(paths: Paths) -> tuple[list[Path], list[Path]]:
    named = [Path(path) for path in paths]
    files = expand(named)
    wanted = {*named, *exports.holding_posts(files)}.intersection(files)
    return [f for f in files if f in wanted], [f for f in files if f not in wanted]


def read_file(source: Path | IO[bytes], options: ReadOptions) -> Iterator[Found]:
    """One result for a file; one for each file in an archive."""
    name = name_of(source)
    # First, since merely closing a store's file would drop this process's locks on it.
    if isinstance(source, Path) and is_store(source):
        posts = read_store(source).frame.with_columns(version=pl.lit(None, pl.Int64), deleted=False)
        refusal = None if len(posts) else f"{name} holds no posts yet."
        yield Found(name, posts, len(posts), formats=("store",), refusal=refusal)
    else:
        parts = list(read_parts(source, options))
        yield from parts or [Found(name, refusal=f"{name} holds no posts.")]
