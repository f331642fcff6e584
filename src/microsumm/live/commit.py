"""Store a batch's posts, edits, deletions and cursor in one transaction."""

import json
import re
from sqlite3 import Connection
from typing import Any

import polars as pl

from microsumm.live.batch import Batch, fingerprint
from microsumm.live.writer import LISTED, Writer
from microsumm.store import POST_COLUMNS, posts_frame

Rows = list[tuple[Any, ...]]

_FIELDS = ("id", "text", "time", "author", "url", "language", "source", "version")
_ACCOUNT = re.compile(r"at://[^/]+/")


def commit(store: Writer, batch: Batch, wanted: pl.Series | None = None) -> pl.DataFrame:
    """Returns the posts that the batch deleted or replaced.

    Posts that are not `wanted` are stored only as edits of posts that were.
    """
    with store.connection as db:
        before = store.next_index
        removed = _delete(db, batch) + _insert(db, batch, wanted)
        if removed or store.next_index != before:
            store.put("revision", store.get("revision") + 1)
        if batch.cursor is not None:
            store.put(f"cursor {batch.feed}", batch.cursor)
    return posts_frame(removed)


def _delete(db: Connection, batch: Batch) -> Rows:
    query = f"SELECT id FROM aliases WHERE feed = ? AND alias IN {LISTED}"
    found = db.execute(query, (batch.feed, json.dumps(batch.deleted_aliases))).fetchall()
    for account in filter(_ACCOUNT.fullmatch, batch.deleted):
        query = "SELECT id FROM posts WHERE id BETWEEN ? AND ?"
        found += db.execute(query, (account, account + "\U0010ffff"))
    ids = [*batch.deleted, *(id for (id,) in found)]
    if not batch.ordered:
        # Even for posts that are not here: a deletion can overtake its post.
        marks = [fingerprint(id) for id in ids]
        marks += [fingerprint(batch.feed, alias) for alias in batch.deleted_aliases]
        db.executemany("INSERT OR IGNORE INTO deleted VALUES (?)", zip(marks))
    db.execute(f"DELETE FROM aliases WHERE id IN {LISTED}", (json.dumps(ids),))
    removed = _remove(db, ids)
    for mark in batch.outgrown:
        query = f"DELETE FROM posts WHERE fingerprint = ? RETURNING {POST_COLUMNS}"
        removed += db.execute(query, (mark,))
    return removed


def _remove(db: Connection, ids: list[str]) -> Rows:
    query = f"DELETE FROM posts WHERE id IN {LISTED} RETURNING {POST_COLUMNS}"
    return db.execute(query, (json.dumps(ids),)).fetchall()


def _insert(db: Connection, batch: Batch, wanted: pl.Series | None) -> Rows:
    absent = dict.fromkeys({"version", "fingerprint"} - set(batch.posts.columns))
    posts = batch.posts.with_columns(pl.col("time").dt.epoch("us"), **absent)
    query = f"SELECT id, max(version), text FROM posts WHERE id IN {LISTED} GROUP BY id"
    found = db.execute(query, (json.dumps(posts["id"].drop_nulls().to_list()),))
    known = {id: (version, text) for id, version, text in found}
    if wanted is not None:
        posts = posts.filter(wanted | posts["id"].is_in(list(known)))
    rows, edited, deleted_now = [], [], set(batch.deleted)
    for *fields, mark in posts.select(*_FIELDS, "fingerprint").iter_rows():
        id, text, version = fields[0], fields[1], fields[-1]
        if id is not None and _is_deleted(db, batch, id, deleted_now):
            continue
        if alias := batch.aliases.get(id):
            db.execute("INSERT OR IGNORE INTO aliases VALUES (?, ?, ?)", (batch.feed, alias, id))
        if id in known:
            old_version, old_text = known[id]
            later = version is not None and (old_version is None or version > old_version)
            if text == old_text and later:
                db.execute("UPDATE posts SET version = ? WHERE id = ?", (version, id))
            elif text != old_text and (later or batch.ordered):
                edited.append(id)
            elif old_version is not None:
                continue
        rows.append((*fields, mark or fingerprint(id, text)))
    replaced = _remove(db, edited)
    # OR IGNORE would use up a number for each post that is here already.
    db.executemany(
        f"INSERT INTO posts ({', '.join(_FIELDS)}, fingerprint) SELECT ?, ?, ?, ?, ?, ?, ?, ?, ? "
        "WHERE NOT EXISTS (SELECT 1 FROM posts WHERE fingerprint = ?)",
        ((*row, row[-1]) for row in rows),
    )
    return replaced


def _is_deleted(db: Connection, batch: Batch, id: str, deleted_now: set[str]) -> bool:
    names = [id, *_ACCOUNT.findall(id)]
    if batch.ordered:
        return not deleted_now.isdisjoint(names)
    marks = [fingerprint(name) for name in names]
    if alias := batch.aliases.get(id):
        marks.append(fingerprint(batch.feed, alias))
    query = "SELECT 1 FROM deleted WHERE fingerprint = ?"
    return any(db.execute(query, (mark,)).fetchone() for mark in marks)
