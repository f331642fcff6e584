"""The one way in: anything that holds posts becomes a `PostTable`."""

import gc
import io
import os
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager, nullcontext
from dataclasses import replace
from pathlib import Path
from typing import IO, Any

from microsumm.errors import InputError
from microsumm.progress import track
from microsumm.read import files, frames, nested
from microsumm.read.formats import read_stream
from microsumm.read.options import ReadOptions
from microsumm.read.parts import settled
from microsumm.read.records import Part, Records, Sink
from microsumm.read.unpack import Stream
from microsumm.store import is_store, read_store
from microsumm.types import PostTable


def read_posts(source: Any, options: ReadOptions) -> PostTable:
    """From a path, a list of `Path`s, an open file, a frame, or strings or dicts."""
    return settled(read_parts(source, options))


@contextmanager
def _without_cycle_collection() -> Iterator[None]:
    """JSON makes millions of objects and no cycles. Looking for them costs up to a quarter."""
    enabled = gc.isenabled()
    gc.disable()
    try:
        yield
    finally:
        if enabled:
            gc.enable()


@_without_cycle_collection()
def read_parts(
    source: Any, options: ReadOptions, *, among_others: bool = False, sink: Sink | None = None
) -> list[Part]:
    """The records of each file, or of the one object. With a `sink`, they go there instead."""
    records = Records("The input", options, sink=sink)
    if frames.is_frame(source):
        frames.read_frame(source, records)
        return [records.take()]
    if isinstance(source, io.TextIOBase):
        source = getattr(source, "buffer", None) or io.BytesIO(source.read().encode())
    if callable(getattr(source, "read", None)):
        return _read_file(source, records.for_file(str(getattr(source, "name", records.name))))
    if isinstance(source, str | os.PathLike | Mapping):
        source = [source if isinstance(source, Mapping) else Path(source)]
    if isinstance(source, bytes) or not isinstance(source, Iterable):
        kind = type(source).__name__
        raise InputError(f"Posts are strings, dicts, a frame or a path, not {kind}.")
    items = list(source)
    if not (items and all(isinstance(item, os.PathLike) for item in items)):
        nested.read_objects(items, records)
        return [records.take()]
    wanted, parts = input_files(items), []
    among_others |= len(wanted) > 1
    for path in track(wanted, "Reading files") if len(wanted) > 1 else wanted:
        name = "standard input" if path == files.STANDARD_INPUT else str(path)
        parts += _read_file(path, records.for_file(name, among_others=among_others))
    return parts + files_left_out(items, wanted)


def files_left_out(paths: Iterable[str | os.PathLike[str]], wanted: list[Path]) -> list[Part]:
    others = sorted(set(files.expand(paths)).difference(wanted))
    return [Part("", refusal=files.left_out(others))] if others else []


def input_files(paths: Iterable[str | os.PathLike[str]]) -> list[Path]:
    """Like `expand`, without the files of a folder that are known to hold no posts."""
    named = [Path(path) for path in paths]
    found = files.expand(named)
    wanted = {*named, *files.holding_posts(found)}
    return [file for file in found if file in wanted]


def _read_file(source: Path | IO[bytes], records: Records) -> list[Part]:
    """One part for a file; one for each file in an archive."""
    is_path = isinstance(source, Path) and source != files.STANDARD_INPUT
    path = source if isinstance(source, Path) and is_path and source.is_file() else None

    def sibling(name: str) -> bytes:
        return (path.parent / name).read_bytes() if path and (path.parent / name).is_file() else b""

    # First, since merely closing a store's file would drop this process's locks on it.
    if path and is_store(path):
        records.formats["store"] = None
        stored = read_store(path)
        records.add(stored.frame)
        # Its owner let the private posts in when they were stored.
        return [replace(records.take(), private=stored.private)]
    try:
        with files.open_input(source) if isinstance(source, Path) else nullcontext(source) as file:
            parts = list(read_stream(Stream(records.name, file, path=path), records, sibling))
    except OSError as error:
        raise InputError(f"Cannot read {records.name}: {error.strerror or error}.") from error
    return parts or [records.take()]
