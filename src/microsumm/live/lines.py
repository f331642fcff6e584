"""The bytes of a pipe or a file, as batches with the posts that `summarize` finds in them."""

import io
import sys
from dataclasses import replace
from pathlib import Path

import msgspec
import polars as pl

from microsumm.errors import InputError
from microsumm.live.batch import Batch, fingerprint
from microsumm.live.outlet import Outlet
from microsumm.read.csv import Dialect
from microsumm.read.incremental import Changes, LineParser
from microsumm.read.options import ReadOptions

CHUNK = 2**19  # A few thousand posts: one transaction of a fraction of a second.
_TITLE_BYTES = 4_096  # Within these, what cannot be read may be a title that a header will follow.


class Cursor(msgspec.Struct):
    """How far an input has been read. Part of the store's format."""

    offset: int = 0
    """The posts before this byte are settled."""
    pending: int = 0
    """How many more bytes were read."""
    chain: bytes = b""
    """The fingerprint of the last settled post without an id."""
    unfinished: tuple[bytes, ...] = ()
    """The fingerprints of the tentative posts in the pending bytes."""
    dialect: Dialect | None = None
    inherited: Dialect | None = None
    """The dialect of the file that came before, for rows that have no header of their own."""
    inode: int = 0
    check: str = ""
    """A digest of the first and the last bytes that were read, to know a file under any name."""
    hole: int = 0
    """The zeros before the first byte, left by a writer that kept its place in an emptied file."""

    @property
    def size(self) -> int:
        return self.offset + self.pending


class Lines:
    def __init__(
        self,
        options: ReadOptions,
        name: str,
        cursor: Cursor,
        head: bytes = b"",
        pending: bytes = b"",
    ) -> None:
        """To resume, it needs the `head` of the settled bytes, and the `pending` ones."""
        self._cursor, self._unfed = cursor, pending
        self._parser = LineParser(options, name, cursor.dialect if head else cursor.inherited)
        self._parser.prime(head)

    def read(self, data: bytes, *, final: bool = False, patient: bool = True) -> Batch:
        """Moves the cursor. If the data is `final` for now, a last line needs no line break."""
        cursor, size = self._cursor, self._cursor.size + len(data)
        data, self._unfed = self._unfed + data, b""
        try:
            found = self._parser.feed(data, final=final)
        except InputError as error:
            if final or not patient or size > _TITLE_BYTES:
                raise
            found = Changes(notices=(f"{error} Waiting for more lines.",))
        cursor.offset, cursor.pending = size - self._parser.pending, self._parser.pending
        cursor.dialect = self._parser.dialect
        return self._fingerprinted(found)

    def _fingerprinted(self, found: Changes) -> Batch:
        """A post without an id is known by its text and that of all such posts before it.

        So the same input read again adds nothing, while a line that repeats another is a copy.
        """
        cursor, marks, chains = self._cursor, [], [self._cursor.chain]
        for id, text, time in found.posts.select("id", "text", pl.col("time").dt.epoch()).rows():
            chains.append(fingerprint(chains[-1].hex(), time, text) if id is None else chains[-1])
            marks.append(chains[-1] if id is None else fingerprint(id, text))
        posts = found.posts.with_columns(fingerprint=pl.Series(marks, dtype=pl.Binary))
        batch = Batch(replace(found, posts=posts), replaces=cursor.unfinished)
        settled = len(marks) - found.tentative
        cursor.chain, cursor.unfinished = chains[settled], tuple(marks[settled:])
        return batch


def follow_pipe(path: Path | None, options: ReadOptions, outlet: Outlet, _cursors: object) -> None:
    lines = Lines(options, str(path or "standard input"), Cursor())
    # Unbuffered, since a thread that waits in a buffered read keeps Python from exiting.
    with io.FileIO(path or sys.stdin.fileno(), closefd=bool(path)) as pipe:
        while data := pipe.read(CHUNK):
            outlet.send(lines.read(data))
    outlet.send(lines.read(b"", final=True))
