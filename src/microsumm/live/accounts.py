"""The posts of an inactive Bluesky account are withheld until it is active again."""

import json

import polars as pl

from microsumm.live.batch import Batch, fingerprint
from microsumm.live.writer import LISTED, ROW, Writer
from microsumm.read.platforms.bluesky import ACCOUNT

_LATEST = """
    INSERT INTO accounts VALUES (?1, ?2, ?3) ON CONFLICT (account)
    DO UPDATE SET active = ?2, version = ?3 WHERE coalesce(?3 >= version, true)
"""
_RELEASE = f"DELETE FROM withheld WHERE account IN {LISTED} RETURNING rowid, {ROW}"
_RESTORE = f"INSERT OR IGNORE INTO posts ({ROW}) VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?)"
_INACTIVE = f"SELECT account FROM accounts WHERE NOT active AND account IN {LISTED}"
OF_ACCOUNT = "id BETWEEN ?1 AND ?1 || char(0x10FFFF)"
_WITHHOLD = f"INSERT INTO withheld SELECT ?1, {ROW} FROM posts WHERE {OF_ACCOUNT} ORDER BY number"


def release(store: Writer, batch: Batch) -> int:
    """Put back the posts of every account in the batch, for its edits and deletions to reach."""
    active = batch.changes.accounts.filter("active")["account"]
    store.delete("fingerprint", map(fingerprint, active), table="deleted")
    rows = sorted(store.connection.execute(_RELEASE, (_named_in(batch),)))
    return store.connection.executemany(_RESTORE, (row[1:] for row in rows)).rowcount


def withhold(store: Writer, batch: Batch) -> int:
    """Take out the posts of those accounts in the batch whose latest state is inactive."""
    db, states = store.connection, batch.changes.accounts
    db.executemany(_LATEST, states.rows())
    if batch.ordered:
        # No older event can follow, and the whole network's accounts would fill the store.
        store.delete("account", states.filter("active")["account"], table="accounts")
    inactive = list(zip(store.column(_INACTIVE, _named_in(batch))))
    db.executemany(_WITHHOLD, inactive)
    return db.executemany(f"DELETE FROM posts WHERE {OF_ACCOUNT}", inactive).rowcount


def _named_in(batch: Batch) -> str:
    changes = batch.changes
    ids = pl.Series(
        [*changes.posts["id"], *changes.deleted, *changes.accounts["account"]], dtype=pl.String
    )
    return json.dumps(ids.str.extract(f"({ACCOUNT})").drop_nulls().to_list())
