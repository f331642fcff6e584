"""A repost leaves the store with its original, whichever of the two came first."""

from collections.abc import Sequence

import polars as pl

from microsumm.live.batch import fingerprint
from microsumm.live.writer import Writer
from microsumm.read import edits

_AT_ONCE = 50_000  # Posts that take some tens of MB.
_NOTE = "INSERT OR IGNORE INTO reposts SELECT ?, number FROM posts WHERE fingerprint = ?"
_WITHDRAW = "DELETE FROM posts WHERE number IN (SELECT number FROM reposts WHERE original = ?)"


def originals(posts: pl.DataFrame) -> list[list[bytes]]:
    """For each post, the marks under which its original may be withdrawn."""
    names = posts.select(pl.concat_list(edits.originals()).list.drop_nulls()).to_series()
    return [list(map(_mark, own)) for own in names.to_list()]


def note(store: Writer, posts: pl.DataFrame) -> None:
    """Of stored posts, given with their `fingerprint`."""
    both = zip(originals(posts), posts["fingerprint"], strict=True)
    store.connection.executemany(_NOTE, ((mark, post) for marks, post in both for mark in marks))


def note_earlier(store: Writer) -> None:
    """Those that were stored in format 1, which tell their originals only by their text."""
    if store.get("reposts noted"):
        return
    query = "SELECT text, NULL, fingerprint FROM posts WHERE text LIKE 'RT @%'"
    schema = {"text": pl.String, "original": pl.String, "fingerprint": pl.Binary}
    with store.connection:
        rows = store.connection.execute(query)
        while part := rows.fetchmany(_AT_ONCE):
            note(store, pl.DataFrame(part, schema, orient="row"))
        store.put({"reposts noted": True})


def withdraw(store: Writer, going: pl.DataFrame, names: Sequence[str] = ()) -> int:
    """The reposts of posts that are `going`, which they may know only by text, and of `names`."""
    by_text = going.select(edits.repost_name(pl.col("author"), pl.col("text"))).to_series()
    marks = list(map(_mark, {*names, *by_text}))
    store.remember_deleted(marks)
    return store.connection.executemany(_WITHDRAW, zip(marks)).rowcount


def _mark(name: str) -> bytes:
    # Apart from the marks of deleted ids, since a private post stops only its reposts.
    return fingerprint("repost of", name)
