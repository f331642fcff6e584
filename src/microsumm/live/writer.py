"""The one writer of a store."""

import json
import sqlite3
from collections.abc import Iterable, Iterator
from contextlib import ExitStack, closing, contextmanager
from pathlib import Path
from typing import Any

import polars as pl

from microsumm.errors import InputError, MicrosummError
from microsumm.store import BUSY_SECONDS, POST_COLUMNS, SCHEMA, is_set_up, posts_frame

LISTED = "(SELECT value FROM json_each(?))"
"""After `IN`, takes any number of values as one JSON list."""


@contextmanager
def open_store(path: Path | str) -> Iterator["Writer"]:
    """Create or open a store, and keep other writers out of it."""
    path = Path(path)
    if not path.parent.is_dir():
        raise InputError(f"Cannot write {path}: the folder {path.parent} does not exist.")
    with ExitStack() as stack:
        try:
            connection = sqlite3.connect(path.resolve(), BUSY_SECONDS, check_same_thread=False)
            stack.enter_context(closing(connection))
            # Someone else's file is refused before anything is written to it or beside it.
            is_set_up(connection, path)
            stack.enter_context(_locked(path))
            connection.executescript("PRAGMA journal_mode = WAL; PRAGMA secure_delete = ON;")
            if not is_set_up(connection, path):
                connection.executescript(f"BEGIN; {SCHEMA} COMMIT;")
        except sqlite3.Error as error:
            raise InputError(f"Cannot use {path} as a store: {error}.") from error
        try:
            yield Writer(connection)
        except sqlite3.DatabaseError as error:
            raise MicrosummError(
                f"Cannot write the store {path}: {error}. If the disk is full, make room and "
                "start again: the watcher resumes from the last post that it stored."
            ) from error


@contextmanager
def _locked(path: Path) -> Iterator[None]:
    """SQLite's own lock on a file beside the store, which ends with the process however it dies."""
    with closing(sqlite3.connect(f"{path.resolve()}-lock", 0, check_same_thread=False)) as lock:
        try:
            lock.executescript("PRAGMA journal_mode = OFF; BEGIN EXCLUSIVE;")
        except sqlite3.OperationalError as error:
            if error.sqlite_errorcode != sqlite3.SQLITE_BUSY:
                raise
            raise MicrosummError(
                f"Another watcher is using {path}. Stop it, or give this one its own store."
            ) from None
        yield


class Writer:
    def __init__(self, connection: sqlite3.Connection) -> None:
        self.connection = connection
        self._run = connection.execute

    def get(self, name: str, default: Any = None) -> Any:
        found = self._run("SELECT value FROM state WHERE name = ?", (name,)).fetchone()
        return json.loads(found[0]) if found else default

    def put(self, name: str, value: Any) -> None:
        self._run("INSERT OR REPLACE INTO state VALUES (?, ?)", (name, json.dumps(value)))

    def cursors(self) -> dict[str, Any]:
        """By feed."""
        rows = self._run("SELECT name, value FROM state WHERE name LIKE 'cursor %'")
        return {name.removeprefix("cursor "): json.loads(value) for name, value in rows}

    def posts_from(self, index: int, limit: int) -> pl.DataFrame:
        query = f"SELECT {POST_COLUMNS} FROM posts WHERE number > ? ORDER BY number LIMIT ?"
        return posts_frame(self._run(query, (index, limit)).fetchall())

    def posts_at(self, indexes: Iterable[int]) -> pl.DataFrame:
        query = f"SELECT {POST_COLUMNS} FROM posts WHERE number IN {LISTED} ORDER BY number"
        return posts_frame(self._run(query, (json.dumps([i + 1 for i in indexes]),)).fetchall())

    @property
    def next_index(self) -> int:
        return self._run("SELECT coalesce(max(seq), 0) FROM sqlite_sequence").fetchone()[0]

    def count_before(self, index: int) -> int:
        return self._run("SELECT count(*) FROM posts WHERE number <= ?", (index,)).fetchone()[0]

    def shown(self, most: int) -> list[int]:
        """The latest posts that were printed."""
        query = "SELECT number - 1 FROM shown ORDER BY number DESC LIMIT ?"
        return [index for (index,) in self._run(query, (most,))]

    def withdrawn(self) -> list[int]:
        """Posts that were printed, and have since been deleted or edited."""
        query = "SELECT number - 1 FROM shown WHERE number NOT IN (SELECT number FROM posts)"
        return [index for (index,) in self._run(query)]

    def mark_shown(self, shown: Iterable[int], withdrawn: Iterable[int]) -> None:
        self.connection.executemany("INSERT OR IGNORE INTO shown VALUES (? + 1)", zip(shown))
        self.connection.executemany("DELETE FROM shown WHERE number = ? + 1", zip(withdrawn))

    def scrub(self) -> bool:
        """Empty the write-ahead log, which still holds the text of deleted posts.

        False if a reader in mid-read prevented it.
        """
        self._run("PRAGMA busy_timeout = 0")
        busy, *_ = self._run("PRAGMA wal_checkpoint(TRUNCATE)").fetchone()
        self._run(f"PRAGMA busy_timeout = {BUSY_SECONDS * 1000}")
        return not busy
