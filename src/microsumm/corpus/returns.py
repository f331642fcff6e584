"""A notice that is posted again, word for word, after it was reversed is news and no copy."""

import numpy as np
import polars as pl

from microsumm.corpus.corpus import FEW_POSTS, Corpus
from microsumm.corpus.profiles import profiles
from microsumm.corpus.repeats import compare
from microsumm.text.clean import LINK
from microsumm.types import Ints

# The current state is what matters, so the latest notices are looked at, and in a large input they
# are compared with the latest posts only.
_MAX_NOTICES, _MAX_POSTS, _LATEST_POSTS = 200, 20_000, 2_000


def split_returns(corpus: Corpus, posts: pl.DataFrame, rows: Ints) -> tuple[Corpus, Ints]:
    """The corpus with a row for each such return, and the row there of each of `posts`."""
    firsts = corpus.posts.select("first_time", first_author="author")[rows]
    # A repost, a shared link or someone else's copy is old news that is still going round.
    again = (
        posts.select("time", "author", "repost", "text")
        .hstack(firsts)
        .with_columns(row=rows)
        .filter(pl.col("time") > pl.col("first_time"), ~pl.col("repost"))
        .filter(
            pl.col("author").eq_missing(pl.col("first_author")), ~pl.col("text").str.contains(LINK)
        )
        .group_by("row")
        .agg(pl.max("time"))
        .sort("time", "row")
        .tail(_MAX_NOTICES)
    )
    if again.is_empty():
        return corpus, rows
    times = posts["time"].to_physical().fill_null(0).to_numpy()
    rows, sources = rows.copy(), list(range(len(corpus)))
    for notice, reversal in _reversals(corpus, again):
        returned = (rows == notice) & (times > reversal)
        if returned.any():
            rows[returned] = len(sources)
            sources.append(notice)
    if len(sources) == len(corpus):
        return corpus, rows
    copies = posts.with_columns(row=rows).sort("time", nulls_last=True, maintain_order=True)
    returns = copies.filter(pl.col("row") >= len(corpus)).unique("row", keep="first").sort("row")
    support = np.bincount(rows, posts["support"].to_numpy()).astype(np.int64)
    split = pl.concat([corpus.posts, returns.drop("row")]).with_columns(support=support)
    return Corpus(split, corpus.whole), rows


def _reversals(corpus: Corpus, again: pl.DataFrame) -> list[tuple[int, int]]:
    """Each row that was reversed before it was last posted, and when; the latest first."""
    kept, part = np.arange(len(corpus)), corpus
    if len(corpus) > _MAX_POSTS:  # They stand alone, to save splitting a million posts into words.
        kept = np.union1d(corpus.stream_order[-_LATEST_POSTS:], again["row"])
        part = Corpus(corpus.posts[kept])
    post, last = part.derived(profiles), again["time"].to_physical()
    found, few = [], len(corpus) < FEW_POSTS
    for notice, until in zip(np.searchsorted(kept, again["row"]), last, strict=True):
        # In English the lists tell a reversal from a comment. Elsewhere any edit may be one.
        listed = (post.stance != post.stance[notice]) | (post.states != post.states[notice])
        between = (post.time[notice] < post.time) & (post.time < until)
        reversals = between & (listed | ~post.english[notice])
        if reversals.any():
            compared, author = compare(part, [notice]), part.posts["author"]
            # Its own author may reverse it in any words. Among a few posts, so may an unknown one.
            own = author.eq_missing(author[int(notice)]) & (author.is_not_null() | few)
            reversals &= compared.edits[:, 0] | (compared.reverses[:, 0] & own.to_numpy())
            found += [(int(kept[notice]), time) for time in post.time[reversals].tolist()]
    return sorted(found, reverse=True)
