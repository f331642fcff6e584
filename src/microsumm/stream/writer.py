"""The one writer of a store."""

import json
import sqlite3
from collections.abc import Iterable, Iterator
from contextlib import ExitStack, closing, contextmanager
from pathlib import Path
from typing import Any

import polars as pl

from microsumm.errors import InputError, MicrosummError
from microsumm.io.store import BUSY_SECONDS, POST_COLUMNS, SCHEMA, is_set_up, posts_frame
from microsumm.stream.batch import Batch, fingerprint

LISTED = "(SELECT value FROM json_each(?))"
"""After `IN`, takes any number of values as one JSON list."""

_FIELDS = ("id", "text", "time", "author", "url", "language", "source", "version")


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

    def apply(self, batch: Batch, wanted: pl.Series | None = None) -> pl.DataFrame:
        """Commit a batch, and return the posts that it deleted or replaced.

        Posts that are not `wanted` are stored only as edits of posts that were.
        """
        with self.connection:
            before = self.next_index
            removed = self._delete(batch)
            removed += self._insert(batch, wanted)
            if removed or self.next_index != before:
                self.put("revision", self.get("revision") + 1)
            if batch.cursor is not None:
                self.put(f"cursor {batch.feed}", batch.cursor)
        return posts_frame(removed)

    def scrub(self) -> None:
        """Empty the write-ahead log, which still holds the text of deleted posts."""
        # A reader in mid-read prevents this; the next call makes up for it.
        self.connection.executescript(
            "PRAGMA busy_timeout = 0; PRAGMA wal_checkpoint(TRUNCATE);"
            f"PRAGMA busy_timeout = {BUSY_SECONDS * 1000};"
        )

    def _delete(self, batch: Batch) -> list[tuple[Any, ...]]:
        query = f"SELECT id FROM aliases WHERE feed = ? AND alias IN {LISTED}"
        found = self._run(query, (batch.feed, json.dumps(batch.deleted_aliases))).fetchall()
        for prefix in batch.deleted_prefixes:
            query = "SELECT id FROM posts WHERE id BETWEEN ? AND ?"
            found += self._run(query, (prefix, prefix + "\U0010ffff"))
        ids = [*batch.deleted, *(id for (id,) in found)]
        # Even for posts that are not here: a deletion can overtake its post.
        marks = [fingerprint(id) for id in ids]
        marks += [fingerprint(batch.feed, alias) for alias in batch.deleted_aliases]
        self.connection.executemany("INSERT OR IGNORE INTO deleted VALUES (?)", zip(marks))
        self._run(f"DELETE FROM aliases WHERE id IN {LISTED}", (json.dumps(ids),))
        return self._remove(ids)

    def _remove(self, ids: list[str]) -> list[tuple[Any, ...]]:
        query = f"DELETE FROM posts WHERE id IN {LISTED} RETURNING {POST_COLUMNS}"
        return self._run(query, (json.dumps(ids),)).fetchall()

    def _insert(self, batch: Batch, wanted: pl.Series | None) -> list[tuple[Any, ...]]:
        absent = dict.fromkeys({"version", "fingerprint"} - set(batch.posts.columns))
        posts = batch.posts.with_columns(pl.col("time").dt.epoch("us"), **absent)
        query = f"SELECT id, max(version) FROM posts WHERE id IN {LISTED} GROUP BY id"
        versions = dict(self._run(query, (json.dumps(posts["id"].drop_nulls().to_list()),)))
        if wanted is not None:
            posts = posts.filter(wanted | posts["id"].is_in(list(versions)))
        rows, edited, aliases = [], [], []
        for *fields, mark in posts.select(*_FIELDS, "fingerprint").iter_rows():
            id, text, version = fields[0], fields[1], fields[-1]
            if id is not None:
                alias = batch.aliases.get(id)
                if self._was_deleted(id) or (alias and self._was_deleted(batch.feed, alias)):
                    continue
                if alias:
                    aliases.append((batch.feed, alias, id))
                if versions.get(id) is not None and (version is None or version <= versions[id]):
                    continue
                if id in versions and version is not None:
                    edited.append(id)
            rows.append((*fields, mark or fingerprint(id, text)))
        replaced = self._remove(edited)
        # OR IGNORE would use up a number for each post that is here already.
        self.connection.executemany(
            f"INSERT INTO posts ({', '.join(_FIELDS)}, fingerprint) "
            "SELECT ?, ?, ?, ?, ?, ?, ?, ?, ? "
            "WHERE NOT EXISTS (SELECT 1 FROM posts WHERE fingerprint = ?)",
            ((*row, row[-1]) for row in rows),
        )
        self.connection.executemany("INSERT OR REPLACE INTO aliases VALUES (?, ?, ?)", aliases)
        return replaced

    def _was_deleted(self, *name: str) -> bool:
        query = "SELECT 1 FROM deleted WHERE fingerprint = ?"
        return self._run(query, (fingerprint(*name),)).fetchone() is not None
