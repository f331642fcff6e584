"""Which stored posts are copies of which, kept on disk so that memory stays flat."""

import json
from collections.abc import Iterable

import polars as pl

from microsumm.corpus.copies import copy_keys
from microsumm.live.writer import LISTED, Writer

_TABLE = """
CREATE TABLE IF NOT EXISTS cache_copies (
    post INTEGER PRIMARY KEY, copy_group INTEGER NOT NULL, flaws INTEGER NOT NULL, time INTEGER
);
CREATE INDEX IF NOT EXISTS cache_copies_by_group ON cache_copies (copy_group, flaws, time);
"""
_INDEX_BITS = 40
_LONGEST_KEY = 2**16 - 1


class CopyGroups:
    def __init__(self, store: Writer) -> None:
        self._store, self._run = store, store.connection.execute
        store.connection.executescript(_TABLE)

    def add(self, posts: pl.DataFrame) -> None:
        """Described posts, each with its `group`."""
        # The least flawed copy stands for its group, as in `merge_copies`.
        brevity = _LONGEST_KEY - pl.col("key").str.len_bytes().clip(upper_bound=_LONGEST_KEY)
        cut_off = pl.col("cut_off").cast(pl.Int64) * (_LONGEST_KEY + 1)
        flaws = (cut_off + brevity) * 2 + pl.col("repost")
        rows = posts.select("index", "group", flaws, pl.col("time").dt.epoch("us")).iter_rows()
        self._store.connection.executemany("INSERT INTO cache_copies VALUES (?, ?, ?, ?)", rows)

    def remove(self, indexes: Iterable[int]) -> None:
        self._run(f"DELETE FROM cache_copies WHERE post IN {LISTED}", (json.dumps(list(indexes)),))

    def rename(self, names: Iterable[tuple[int, int]]) -> None:
        """Pairs of a group and the group that it joins."""
        query = "UPDATE cache_copies SET copy_group = ?2 WHERE copy_group = ?1"
        self._store.connection.executemany(query, names)

    def cut_back(self, index: int) -> None:
        """Forget the posts from `index` on."""
        self._run("DELETE FROM cache_copies WHERE post >= ?", (index,))

    def count_before(self, index: int) -> int:
        return self._run("SELECT count(*) FROM cache_copies WHERE post < ?", (index,)).fetchone()[0]

    def of(self, indexes: Iterable[int]) -> list[int]:
        """In the order of the posts' indexes."""
        query = f"SELECT copy_group FROM cache_copies WHERE post IN {LISTED} ORDER BY post"
        return [group for (group,) in self._run(query, (json.dumps(list(indexes)),))]

    def recall(self, groups: Iterable[int], since: int) -> pl.DataFrame:
        """A row for each group that has posts, as in `Corpus.posts`, with its `group`, its
        `first_index` and the number of copies that it has `gained` from the index `since` on."""
        query = (
            f"SELECT min(flaws << {_INDEX_BITS} | post) % (1 << {_INDEX_BITS}), count(*), "
            "min(time), copy_group, min(post) AS first, sum(post >= ?) "
            f"FROM cache_copies WHERE copy_group IN {LISTED} GROUP BY copy_group ORDER BY first"
        )
        names = "index", "support", "first_time", "group", "first_index", "gained"
        rows = self._run(query, (since, json.dumps(list(groups)))).fetchall()
        found = pl.DataFrame(rows, dict.fromkeys(names, pl.Int64), orient="row")
        posts = self._store.posts_at(found["index"]).join(found, on="index", maintain_order="right")
        first_time = pl.col("first_time").cast(posts.schema["time"])
        return posts.with_columns(first_time, *copy_keys(posts["text"]))
