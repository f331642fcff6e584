"""Store a batch's posts, edits, deletions and cursor in one transaction."""

import json
import re

import polars as pl

from microsumm.live import accounts, reposts
from microsumm.live.batch import Batch, fingerprint
from microsumm.live.match import Keywords
from microsumm.live.writer import LISTED, ROW, Writer
from microsumm.read.edits import verdicts
from microsumm.read.platforms.bluesky import ACCOUNT

_STORED = {"number": pl.Int64, "id": pl.String, "text": pl.String, "version": pl.Int64}
# OR IGNORE would use up a number for each post that is here already.
_INSERT = f"""
    INSERT INTO posts ({ROW}) SELECT ?, ?, ?, ?, ?, ?, ?, ?, ?
    WHERE NOT EXISTS (SELECT 1 FROM posts WHERE fingerprint = ?9)
"""
_RENEW = "UPDATE posts SET version = ?8 WHERE fingerprint = ?9 AND ?8 > coalesce(version, -1)"
_CORRECT = """
    UPDATE posts SET (time, author, url, language, source) = (?3, ?4, ?5, ?6, ?7)
    WHERE fingerprint = ?9 AND (time, author, url, language, source) IS NOT (?3, ?4, ?5, ?6, ?7)
"""
_ALIAS = "INSERT OR IGNORE INTO aliases SELECT ?1, ?3, id FROM posts WHERE id = ?2"


def commit(store: Writer, batch: Batch, keywords: Keywords | None = None) -> None:
    """Posts without the `keywords` are stored only as edits of posts that had them."""
    with store.connection:
        # Each step counts the posts that came, went or changed.
        changed = accounts.release(store, batch)
        changed += _insert(store, batch, _standing(store, batch, keywords))
        changed += _delete(store, batch)
        changed += accounts.withhold(store, batch)
        if changed:
            store.put({"revision": store.get("revision") + 1})
        if batch.changes.private:
            store.put({"private": True})
        if batch.cursor is not None:
            store.put({f"cursor {batch.feed}": batch.cursor})
        if batch.gap:
            store.put({"gaps": sorted({*store.get("gaps", []), *batch.changes.notices})})


def _standing(store: Writer, batch: Batch, keywords: Keywords | None) -> pl.DataFrame:
    """The batch's posts that no stored edit outdates. Deletes the stored ones that they outdate."""
    posts = batch.changes.posts
    query = f"SELECT number, id, text, version FROM posts WHERE id IN {LISTED}"
    found = store.connection.execute(query, (json.dumps(posts["id"].to_list()),)).fetchall()
    stored = pl.DataFrame(found, _STORED, orient="row")
    if keywords:
        edits = posts["id"].is_in(stored["id"].implode())
        posts = posts.filter(keywords.found_in(posts["text"]) | edits)
    gone = verdicts(pl.concat([stored, posts], how="diagonal").with_columns(deleted=False))["gone"]
    store.delete("number", stored["number"].filter(gone[: len(stored)]))
    return posts.filter(~gone[len(stored) :])


def _insert(store: Writer, batch: Batch, posts: pl.DataFrame) -> int:
    db = store.connection
    if "fingerprint" not in posts:
        marks = [fingerprint(id, text) for id, text in posts.select("id", "text").rows()]
        posts = posts.with_columns(fingerprint=pl.Series(marks, dtype=pl.Binary))
    late = pl.Series([store.was_deleted(_marks(batch, id)) for id in posts["id"]], dtype=pl.Boolean)
    changed = reposts.withdraw(store, posts.filter(late))
    orphans = pl.Series(map(store.was_deleted, reposts.originals(posts)), dtype=pl.Boolean)
    posts = posts.filter(~(late | orphans))
    rows = posts.with_columns(pl.col("time").dt.epoch("us")).select(ROW.split(", ")).rows()
    reread = set(batch.replaces)
    changed += store.delete("fingerprint", reread.difference(posts["fingerprint"]))
    changed += db.executemany(_CORRECT, (row for row in rows if row[-1] in reread)).rowcount
    db.executemany(_RENEW, (row for row in rows if row[-2] is not None))
    changed += db.executemany(_INSERT, rows).rowcount
    db.executemany(_ALIAS, ((batch.feed, *names) for names in batch.aliases.items()))
    reposts.note(store, posts)
    return changed


def _marks(batch: Batch, id: str | None) -> list[bytes]:
    """Those under which a post's deletion may have been remembered."""
    if id is None:
        return []
    marks = [fingerprint(batch.feed, batch.aliases[id])] if id in batch.aliases else []
    # Release 0.1 remembered a closed account like a deleted post.
    return [*marks, *map(fingerprint, (id, *re.findall(ACCOUNT, id)))]


def _delete(store: Writer, batch: Batch) -> int:
    query = f"SELECT id FROM aliases WHERE feed = ? AND alias IN {LISTED}"
    ids = batch.changes.deleted + store.column(query, batch.feed, json.dumps(batch.deleted_aliases))
    for account in batch.erased:
        ids += store.column(f"SELECT id FROM posts WHERE {accounts.OF_ACCOUNT}", account)
    changed = 0
    if not batch.ordered:
        going = store.posts(f"id IN {LISTED}", json.dumps(ids))
        changed = reposts.withdraw(store, going, [*ids, *batch.changes.withdrawn])
        # Even for posts that are not here: a deletion can overtake its post.
        store.remember_deleted(map(fingerprint, ids))
        store.remember_deleted(fingerprint(batch.feed, alias) for alias in batch.deleted_aliases)
    store.delete("id", ids, table="aliases")
    return changed + store.delete("id", ids)
