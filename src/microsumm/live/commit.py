"""Store a batch's posts, edits, deletions and cursor in one transaction."""

import json
import re

import polars as pl

from microsumm.live import reposts
from microsumm.live.batch import Batch, fingerprint
from microsumm.live.match import Keywords
from microsumm.live.writer import LISTED, Writer
from microsumm.read.edits import verdicts

_ACCOUNT = re.compile(r"at://[^/]+/")
_FIELDS = ("id", "text", "time", "author", "url", "language", "source", "version")
_STORED = {"number": pl.Int64, "id": pl.String, "text": pl.String, "version": pl.Int64}
# OR IGNORE would use up a number for each post that is here already.
_INSERT = f"""
    INSERT INTO posts ({", ".join(_FIELDS)}, fingerprint) SELECT ?, ?, ?, ?, ?, ?, ?, ?, ?
    WHERE NOT EXISTS (SELECT 1 FROM posts WHERE fingerprint = ?9)
"""
_RENEW = "UPDATE posts SET version = ?8 WHERE fingerprint = ?9 AND ?8 > coalesce(version, -1)"
_ALIAS = "INSERT OR IGNORE INTO aliases SELECT ?1, ?3, id FROM posts WHERE id = ?2"


def commit(store: Writer, batch: Batch, keywords: Keywords | None = None) -> None:
    """Posts without the `keywords` are stored only as edits of posts that had them."""
    with store.connection:
        store.delete("fingerprint", map(fingerprint, batch.changes.reopened), table="deleted")
        if batch.changes.private:
            store.put({"private": True})
        if _insert(store, batch, keywords) + _delete(store, batch):
            store.put({"revision": store.get("revision") + 1})
        if batch.cursor is not None:
            store.put({f"cursor {batch.feed}": batch.cursor})
        if batch.gap:
            store.put({"gaps": sorted({*store.get("gaps", []), *batch.changes.notices})})


def _insert(store: Writer, batch: Batch, keywords: Keywords | None) -> int:
    """Returns how many posts came or went."""
    db, posts = store.connection, batch.changes.posts
    query = f"SELECT number, id, text, version FROM posts WHERE id IN {LISTED}"
    found = db.execute(query, (json.dumps(posts["id"].to_list()),)).fetchall()
    stored = pl.DataFrame(found, _STORED, orient="row")
    if keywords:
        edits = posts["id"].is_in(stored["id"].implode())
        posts = posts.filter(keywords.found_in(posts["text"]) | edits)
    gone = verdicts(pl.concat([stored, posts], how="diagonal").with_columns(deleted=False))["gone"]
    standing = posts.filter(~gone[len(stored) :]).with_columns(pl.col("time").dt.epoch("us"))
    late = pl.Series(
        [bool(id) and _was_deleted(store, batch, id) for id in standing["id"]], dtype=pl.Boolean
    )
    withdrawn = reposts.withdraw(store, standing.filter(late)) if late.any() else 0
    standing = reposts.admitted(store, standing.filter(~late))
    rows = [
        [*map(post.get, _FIELDS), post.get("fingerprint") or fingerprint(post["id"], post["text"])]
        for post in standing.iter_rows(named=True)
    ]
    replaced = store.delete("number", stored["number"].filter(gone[: len(stored)]))
    db.executemany(_RENEW, rows if found else [])
    added = db.executemany(_INSERT, rows).rowcount
    db.executemany(_ALIAS, ((batch.feed, *names) for names in batch.aliases.items()))
    return replaced + added + withdrawn


def _was_deleted(store: Writer, batch: Batch, id: str) -> bool:
    marks = [fingerprint(name) for name in (id, *_ACCOUNT.findall(id))]
    if id in batch.aliases:
        marks.append(fingerprint(batch.feed, batch.aliases[id]))
    return any(store.column("SELECT 1 FROM deleted WHERE fingerprint = ?", mark) for mark in marks)


def _delete(store: Writer, batch: Batch) -> int:
    query = f"SELECT id FROM aliases WHERE feed = ? AND alias IN {LISTED}"
    ids = batch.changes.deleted + store.column(query, batch.feed, json.dumps(batch.deleted_aliases))
    for account in filter(_ACCOUNT.fullmatch, batch.changes.deleted):
        query = "SELECT id FROM posts WHERE id BETWEEN ? AND ?"
        ids += store.column(query, account, account + "\U0010ffff")
    copies = 0
    if not batch.ordered and (ids or batch.changes.withdrawn or batch.deleted_aliases):
        going = store.posts(f"id IN {LISTED}", json.dumps(ids))
        copies = reposts.withdraw(store, going, batch.changes.withdrawn)
        # Even for posts that are not here: a deletion can overtake its post.
        marks = [
            *map(fingerprint, ids),
            *(fingerprint(batch.feed, a) for a in batch.deleted_aliases),
        ]
        store.connection.executemany("INSERT OR IGNORE INTO deleted VALUES (?)", zip(marks))
    store.delete("id", ids, table="aliases")
    return copies + store.delete("id", ids) + store.delete("fingerprint", batch.outgrown)
