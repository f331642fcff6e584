"""A repost leaves the store with its original. Aliases note what each is a repost of."""

from collections.abc import Sequence

import polars as pl

from microsumm.live.batch import fingerprint
from microsumm.live.writer import Writer
from microsumm.read import edits

_FEED = "repost of"


def admitted(store: Writer, posts: pl.DataFrame) -> pl.DataFrame:
    """Without the reposts of what was withdrawn before. The others are noted."""
    marks = posts.get_column("fingerprint", default=pl.Series([None] * len(posts)))
    posts = posts if "original" in posts else posts.with_columns(original=pl.lit(None, pl.String))
    names = posts.select(pl.concat_list(edits.originals()).list.drop_nulls()).to_series()
    refused = []
    for at in (names.list.len() > 0).arg_true():
        id, originals = posts["id"][at], [fingerprint(_FEED, name) for name in names[at]]
        if any(store.column("SELECT 1 FROM deleted WHERE fingerprint = ?", o) for o in originals):
            refused.append(at)
            continue
        mark = marks[at] or fingerprint(id, posts["text"][at])
        rows = [(f"{_FEED} {original.hex()}", mark.hex(), id or "") for original in originals]
        store.connection.executemany("INSERT OR IGNORE INTO aliases VALUES (?, ?, ?)", rows)
    return posts.filter(~pl.int_range(pl.len()).is_in(refused)) if refused else posts


def withdraw(store: Writer, going: pl.DataFrame, names: Sequence[str] = ()) -> int:
    """The reposts of posts that are `going`, which they may know only by text, and of `names`."""
    by_text = going.select(edits.repost_name(pl.col("author"), pl.col("text"))).to_series()
    originals = {fingerprint(_FEED, name) for name in (*names, *by_text)}
    store.connection.executemany("INSERT OR IGNORE INTO deleted VALUES (?)", zip(originals))
    query = "DELETE FROM aliases WHERE feed = ? RETURNING alias"
    marks = [mark for one in originals for mark in store.column(query, f"{_FEED} {one.hex()}")]
    return store.delete("fingerprint", map(bytes.fromhex, marks))
