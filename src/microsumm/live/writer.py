"""The one writer of a store."""

import json
import sqlite3
from collections.abc import Iterable, Iterator, Mapping
from contextlib import ExitStack, closing, contextmanager
from pathlib import Path
from typing import Any

import polars as pl

from microsumm.errors import InputError, MicrosummError
from microsumm.store import (
    BUSY_SECONDS,
    FORMAT_VERSION,
    POST_COLUMNS,
    SCHEMA,
    is_set_up,
    posts_frame,
)

LISTED = "(SELECT value FROM json_each(?))"
"""After `IN`, takes any number of values as one JSON list."""
ROW = "id, text, time, author, url, language, source, version, fingerprint"

_SETTINGS = "PRAGMA journal_mode = WAL; PRAGMA secure_delete = ON; PRAGMA foreign_keys = ON;"


@contextmanager
def open_store(path: Path | str) -> Iterator["Writer"]:
    """Create or open a store, and keep other writers out of it. A refused source leaves none."""
    path = Path(path)
    if not path.parent.is_dir():
        raise InputError(f"Cannot write {path}: the folder {path.parent} does not exist.")
    with ExitStack() as stack:
        # Run last, once the files are closed.
        unwanted = stack.enter_context(ExitStack())
        is_new = not path.exists()
        try:
            connection = sqlite3.connect(path.resolve(), BUSY_SECONDS, check_same_thread=False)
            stack.enter_context(closing(connection))
            # Someone else's file is refused before anything is written to it or beside it.
            is_set_up(connection, path)
            stack.enter_context(_locked(path))
            connection.executescript(_SETTINGS)
            _bring_up_to_date(connection)
        except sqlite3.Error as error:
            raise InputError(f"Cannot use {path} as a store: {error}.") from error
        store = Writer(connection)
        try:
            yield store
        except InputError:
            if is_new and not store.next_index:
                for suffix in ("", "-wal", "-shm", "-lock"):
                    unwanted.callback(Path(f"{path.resolve()}{suffix}").unlink, missing_ok=True)
            raise
        except sqlite3.DatabaseError as error:
            raise MicrosummError(
                f"Cannot write the store {path}: {error}. If the disk is full, make room and "
                "start again: the watcher resumes from the last post that it stored."
            ) from error


def _bring_up_to_date(connection: sqlite3.Connection) -> None:
    (version,) = connection.execute("PRAGMA user_version").fetchone()
    if steps := "".join(SCHEMA[version:]):
        connection.executescript(f"BEGIN; {steps} PRAGMA user_version = {FORMAT_VERSION}; COMMIT;")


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

    def column(self, query: str, *parameters: Any) -> list[Any]:
        return [value for value, *_ in self.connection.execute(query, parameters)]

    def get(self, name: str, default: Any = None) -> Any:
        found = self.column("SELECT value FROM state WHERE name = ?", name)
        return json.loads(found[0]) if found else default

    def put(self, values: Mapping[str, Any]) -> None:
        rows = [(name, json.dumps(value)) for name, value in values.items()]
        self.connection.executemany("INSERT OR REPLACE INTO state VALUES (?, ?)", rows)

    def cursors(self) -> dict[str, Any]:
        """By feed."""
        names = self.column("SELECT name FROM state WHERE name LIKE 'cursor %'")
        return {name.removeprefix("cursor "): self.get(name) for name in names}

    def posts(self, where: str = "true", *parameters: Any) -> pl.DataFrame:
        query = f"SELECT {POST_COLUMNS} FROM posts WHERE {where} ORDER BY number"
        return posts_frame(self.connection.execute(query, parameters).fetchall())

    def delete(self, column: str, values: Iterable[Any], table: str = "posts") -> int:
        query = f"DELETE FROM {table} WHERE {column} = ?"
        return self.connection.executemany(query, zip(values)).rowcount

    def remember_deleted(self, marks: Iterable[bytes]) -> None:
        self.connection.executemany("INSERT OR IGNORE INTO deleted VALUES (?)", zip(marks))

    def was_deleted(self, marks: Iterable[bytes]) -> bool:
        return any(self.column("SELECT 1 FROM deleted WHERE fingerprint = ?", m) for m in marks)

    @property
    def count(self) -> int:
        return self.column("SELECT count(*) FROM posts")[0]

    @property
    def next_index(self) -> int:
        return self.column("SELECT coalesce(max(seq), 0) FROM sqlite_sequence")[0]

    def scrub(self) -> None:
        """Empty the write-ahead log of the text of deleted posts, unless a reader is using it."""
        self.connection.execute("PRAGMA busy_timeout = 0")
        self.connection.execute("PRAGMA wal_checkpoint(TRUNCATE)")
        self.connection.execute(f"PRAGMA busy_timeout = {BUSY_SECONDS * 1000}")
