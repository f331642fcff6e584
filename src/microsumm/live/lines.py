"""A file that grows, or a pipe."""

import hashlib
import io
import os
import sys
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from typing import Any

import msgspec
import polars as pl

from microsumm.errors import InputError
from microsumm.live.batch import Batch, fingerprint
from microsumm.live.outlet import TICK_SECONDS, Outlet
from microsumm.read.incremental import Changes, LineParser
from microsumm.read.options import ReadOptions

_CHUNK = 2**19  # A few thousand posts: one transaction of a fraction of a second.
_CHECKED_BYTES = 4_096  # Several records, which no other file is likely to share.


class Cursor(msgspec.Struct):
    offset: int = 0
    pending: int = 0
    """How many more bytes were read."""
    check: str = ""
    """A digest of the file's first bytes and of the last that were read, to know it again."""
    chain: bytes = b""
    """The fingerprint of the last post without an id."""
    unfinished: tuple[bytes, ...] = ()
    """Tentative posts, from after `offset`."""


def _batch(found: Changes, cursor: Cursor) -> tuple[Batch, Cursor]:
    """A post without an id is known by its text and that of all such posts before it.

    So the same input read again adds nothing, while a line that repeats another counts as a copy.
    """
    marks, chains = [], [cursor.chain]
    for id, text, time in found.posts.select("id", "text", pl.col("time").dt.epoch()).iter_rows():
        chains.append(fingerprint(chains[-1].hex(), time, text) if id is None else chains[-1])
        marks.append(chains[-1] if id is None else fingerprint(id, text))
    posts = found.posts.with_columns(fingerprint=pl.Series(marks, dtype=pl.Binary))
    batch = Batch(replace(found, posts=posts), outgrown=set(cursor.unfinished) - set(marks))
    settled = len(marks) - found.tentative
    return batch, Cursor(chain=chains[settled], unfinished=tuple(marks[settled:]))


def follow_pipe(path: Path | None, options: ReadOptions, outlet: Outlet, _cursors: object) -> None:
    parser, cursor = LineParser(options, str(path or "standard input")), Cursor()
    # Unbuffered, since a thread that waits in a buffered read keeps Python from exiting.
    with io.FileIO(path or sys.stdin.fileno(), closefd=bool(path)) as pipe:
        while data := pipe.read(_CHUNK):
            batch, cursor = _batch(parser.feed(data), cursor)
            outlet.send(batch)
    outlet.send(_batch(parser.feed(b"", final=True), cursor)[0])


class GrowingFile:
    def __init__(self, path: Path, options: ReadOptions, *, once: bool) -> None:
        if not path.is_file():
            problem = "is a folder" if path.is_dir() else "does not exist"
            raise InputError(f"{path} {problem}. Watch a file, - (a pipe), bluesky or mastodon.")
        self._path, self._options, self._once = path, options, once
        self._feed = f"file {path.absolute().parent.resolve() / path.name}"
        self._cursor = Cursor()

    def run(self, outlet: Outlet, cursors: Mapping[str, Any]) -> None:
        self._cursor = msgspec.convert(cursors.get(self._feed, {}), Cursor)
        read_whole = False
        while True:
            with io.FileIO(self._path) as file:
                size = self._cursor.offset + self._cursor.pending
                if size and self._cursor.check != _check(file, size):
                    self._cursor = Cursor()
                    if not read_whole:
                        outlet.say(
                            f"Gap: {self._path} was replaced or cut short, and lines that were not "
                            "yet read from it are lost. Reading it from its start.",
                            gap=True,
                        )
                read_whole = self._follow(file, outlet)
            if self._once and read_whole:
                return

    def _follow(self, file: io.FileIO, outlet: Outlet) -> bool:
        """True at the end of a file that is done with; False if it is overwritten meanwhile."""
        parser, fed = LineParser(self._options, str(self._path)), self._cursor.offset
        if fed:
            parser.prime(_read(file, 0, min(fed, _CHUNK)))
        check, waited = _check(file, fed), False
        while True:
            # Asked before reading, so that a rotated file is read to its very end.
            rotated = self._rotated(file)
            data = _read(file, fed, _CHUNK)
            if _check(file, fed) != check:
                return False
            if data:
                fed += len(data)
                check = _check(file, fed)
                self._send(parser.feed(data), outlet, file, fed, parser.pending)
            elif self._once or rotated:
                self._send(parser.feed(b"", final=True), outlet, file, fed, parser.pending)
                return True
            else:
                if not waited:
                    outlet.send("caught up")
                waited = True
                outlet.sleep(TICK_SECONDS)

    def _send(
        self, found: Changes, outlet: Outlet, file: io.FileIO, fed: int, pending: int
    ) -> None:
        batch, cursor = _batch(found, self._cursor)
        self._cursor = msgspec.structs.replace(
            cursor, offset=fed - pending, pending=pending, check=_check(file, fed)
        )
        outlet.send(replace(batch, feed=self._feed, cursor=msgspec.to_builtins(self._cursor)))

    def _rotated(self, file: io.FileIO) -> bool:
        with suppress(FileNotFoundError):
            return not os.path.samestat(self._path.stat(), os.fstat(file.fileno()))
        return False


def _read(file: io.FileIO, offset: int, size: int) -> bytes:
    file.seek(offset)
    return file.read(size)


def _check(file: io.FileIO, offset: int) -> str:
    size = min(offset, _CHECKED_BYTES)
    return hashlib.sha256(_read(file, 0, size) + _read(file, offset - size, size)).hexdigest()
