"""The watcher's SQLite store: its format, and reading it. docs/watch.md describes the tables.

Every store must open in every later release: never change a step of `SCHEMA`, but add one.
"""

import os
import sqlite3
from collections.abc import Iterator, Sequence
from contextlib import closing, contextmanager
from dataclasses import dataclass
from datetime import datetime, timedelta
from pathlib import Path
from typing import Any

import msgspec
import polars as pl

from microsumm.errors import InputError
from microsumm.progress import track
from microsumm.types import POST_SCHEMA, PostTable

APPLICATION_ID = int.from_bytes(b"MSUM")
BUSY_SECONDS = 30  # Far longer than any transaction, even on a slow disk.

_FORMAT_1 = f"""
PRAGMA application_id = {APPLICATION_ID};
CREATE TABLE posts (
    number INTEGER PRIMARY KEY AUTOINCREMENT,
    id TEXT,
    text TEXT NOT NULL,
    time INTEGER,
    author TEXT,
    url TEXT,
    language TEXT,
    source TEXT,
    version INTEGER,
    fingerprint BLOB NOT NULL UNIQUE
);
CREATE INDEX posts_by_id ON posts (id) WHERE id IS NOT NULL;
CREATE TABLE deleted (fingerprint BLOB PRIMARY KEY) WITHOUT ROWID;
CREATE TABLE aliases (
    feed TEXT NOT NULL,
    alias TEXT NOT NULL,
    id TEXT NOT NULL,
    PRIMARY KEY (feed, alias)
) WITHOUT ROWID;
CREATE INDEX aliases_by_id ON aliases (id);
CREATE TABLE shown (number INTEGER PRIMARY KEY);
CREATE TABLE state (name TEXT PRIMARY KEY, value TEXT NOT NULL);
INSERT INTO state VALUES ('identity', json_quote(hex(randomblob(8)))), ('revision', '0');
"""
_FORMAT_2 = """
CREATE TABLE reposts (
    original BLOB NOT NULL,
    number INTEGER NOT NULL REFERENCES posts ON DELETE CASCADE,
    PRIMARY KEY (original, number)
) WITHOUT ROWID;
CREATE INDEX reposts_by_number ON reposts (number);
CREATE TABLE accounts (
    account TEXT PRIMARY KEY, active INTEGER NOT NULL, version INTEGER
) WITHOUT ROWID;
CREATE TABLE withheld (
    account, id, text, time, author, url, language, source, version, fingerprint
);
CREATE INDEX withheld_by_account ON withheld (account);
DROP TABLE IF EXISTS cache_copies;
DROP TABLE IF EXISTS cache_counts;
"""
SCHEMA = (_FORMAT_1, _FORMAT_2)
"""The steps from an empty database to each format. A watcher takes those that a store lacks."""
FORMAT_VERSION = len(SCHEMA)

POST_COLUMNS = "number - 1, id, text, time, author, url, language, source"
"""What to select for `posts_frame`."""

_ROWS_AT_ONCE = 50_000  # As Python objects, these take some tens of MB.
_SMALLEST_DATABASE = 512  # One page of SQLite's smallest size.
_LATEST_ROWS = 1_000  # The latest post is among the last to be stored, unless old ones flood in.


@dataclass(frozen=True)
class Heartbeat:
    """A watcher writes one as it starts, at each interval, and as it ends."""

    checked: datetime
    """When it started, or was last in touch with its source."""
    interval: timedelta
    closed: bool
    """It ended cleanly. A killed one just stops writing."""


@dataclass(frozen=True)
class WatchStatus:
    heartbeat: Heartbeat | None
    """None in a store that only release 0.1 has written."""
    last_post: datetime | None


def is_store(path: Path | str) -> bool:
    """Whether this is an SQLite file. `read_store` refuses one that is no store."""
    path = Path(path)
    if not path.is_file() or path.stat().st_size < _SMALLEST_DATABASE:
        return False
    # Closing the file in any way but SQLite's would drop the locks of a watcher in this process.
    try:
        with closing(_connect(path, immutable=True)) as probe:
            probe.execute("PRAGMA schema_version")
    except sqlite3.DatabaseError as error:
        return error.sqlite_errorcode == sqlite3.SQLITE_CORRUPT
    return True


def read_store(path: Path | str) -> PostTable:
    """The posts as they were at one moment, even while a watcher writes."""
    with reading(Path(path)) as connection:
        rows = connection.execute(f"SELECT {POST_COLUMNS} FROM posts ORDER BY number")
        parts = iter(lambda: rows.fetchmany(_ROWS_AT_ONCE), [])
        try:
            frames = [posts_frame(part) for part in track(parts, "Reading the store")]
        except (pl.exceptions.PolarsError, TypeError) as error:
            raise InputError(f"Cannot read the store {path}: its posts were altered.") from error
        private = connection.execute("SELECT 1 FROM state WHERE name = 'private'").fetchall()
    return PostTable(pl.concat([posts_frame([]), *frames], rechunk=True), private=bool(private))


def store_revision(path: Path | str) -> str:
    """A value that changes whenever a post is added, edited or deleted, and only then."""
    with reading(Path(path)) as connection:
        query = "SELECT value FROM state WHERE name IN ('identity', 'revision') ORDER BY name"
        return "-".join(value.strip('"') for (value,) in connection.execute(query))


def watch_status(path: Path | str) -> WatchStatus:
    """Tells a stopped watcher from a quiet feed. It costs the same for a store of any size."""
    with reading(Path(path)) as connection:
        beat, last_post = connection.execute(
            "SELECT (SELECT value FROM state WHERE name = 'heartbeat'), max(time) "
            f"FROM (SELECT time FROM posts ORDER BY number DESC LIMIT {_LATEST_ROWS})"
        ).fetchone()
    heartbeat = msgspec.json.decode(beat, type=Heartbeat) if beat else None
    return WatchStatus(heartbeat, pl.Series([last_post]).cast(POST_SCHEMA["time"]).item())


def posts_frame(rows: Sequence[tuple[Any, ...]]) -> pl.DataFrame:
    stored = {**POST_SCHEMA, "time": pl.Int64()}
    return pl.DataFrame(rows, schema=stored, orient="row").cast(POST_SCHEMA)


@contextmanager
def reading(path: Path) -> Iterator[sqlite3.Connection]:
    real = path.resolve()
    # SQLite keeps an index beside the file, which a read-only folder has no room for.
    frozen = not os.access(real.parent, os.W_OK) and not Path(f"{real}-wal").exists()
    try:
        with closing(_connect(path, immutable=frozen)) as connection:
            if not is_set_up(connection, path):
                raise InputError(f"{path} is an empty database: it holds no posts.")
            yield connection
    except sqlite3.Error as error:
        raise InputError(f"Cannot read the store {path}: {error}.") from error


def _connect(path: Path, *, immutable: bool) -> sqlite3.Connection:
    uri = f"{path.resolve().as_uri()}?mode=ro&immutable={int(immutable)}"
    return sqlite3.connect(uri, BUSY_SECONDS, uri=True)


def is_set_up(connection: sqlite3.Connection, path: Path) -> bool:
    """False for an empty database. One that this release cannot use is refused."""
    application, version, tables = connection.execute(
        "SELECT application_id, user_version, (SELECT count(*) FROM sqlite_master) "
        "FROM pragma_application_id, pragma_user_version"
    ).fetchone()
    if not (application or version or tables):
        return False
    if application != APPLICATION_ID:
        raise InputError(f"{path} is an SQLite database, but not a store of `microsumm watch`.")
    if version > FORMAT_VERSION:
        raise InputError(
            f"{path} is a store of format {version}, and this microsumm reads up to format "
            f"{FORMAT_VERSION}. Upgrade microsumm."
        )
    # A view or a computed column in their place could take forever to read.
    (plain,) = connection.execute(
        "SELECT count(*) FROM sqlite_master AS own WHERE name IN ('posts', 'state') "
        "AND type = 'table' AND rootpage > 0 "
        "AND NOT EXISTS (SELECT 1 FROM pragma_table_xinfo(own.name) WHERE hidden)"
    ).fetchone()
    if plain != 2:
        raise InputError(f"Cannot read the store {path}: its tables were altered.")
    return True
