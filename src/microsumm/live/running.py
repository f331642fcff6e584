"""All that a digest needs of a store, in bounded room: a shortlist and the counts of the whole."""

from collections.abc import Iterable

import numpy as np
import polars as pl

from microsumm.corpus import Corpus
from microsumm.corpus.copies import merge_copies, with_copy_keys
from microsumm.findings import Findings, Survey
from microsumm.live.counts import NO_POSTS, Claims, recount
from microsumm.live.groups import CopyGroups
from microsumm.live.writer import Writer
from microsumm.pipeline.request import Request
from microsumm.types import Figure, Ints

SHORTLIST = 3_000
STEP = 10_000
"""The most posts that are worked in at a time."""

_NEW_SHORTLIST = 1_000
_SHOWN = 1_000
_SAMPLE = 1_000
_GROUP_OF_KEY = pl.col("key").hash().reinterpret(signed=True)


class Running:
    def __init__(self, store: Writer, request: Request) -> None:
        self.store, self.groups, self._request = store, CopyGroups(store), request
        self.reported: int = store.get("reported", 0)
        """Posts from this index on came after the last update."""
        self.reset()

    def reset(self) -> None:
        self.upto = 0
        """Posts before this index have been worked in."""
        self.tally, self.claims = NO_POSTS, Claims()
        self.corpus = Corpus(self.groups.recall([], 0), self.tally)
        """The best posts, the best since the last update, and the latest that were shown."""
        self._removed: list[pl.DataFrame] = []

    def forget(self, removed: pl.DataFrame) -> None:
        if not (counted := removed.filter(pl.col("index") < self.upto)).is_empty():
            self._removed.append(counted)

    @property
    def backlog(self) -> int:
        return self.store.next_index - self.upto + sum(map(len, self._removed))

    def catch_up(self) -> None:
        self.take_out_removed()
        with self.store.connection:
            self.groups.cut_back(self.upto)
        while not (posts := self.store.posts_from(self.upto, STEP)).is_empty():
            self._work_in(posts)
            self.upto = posts["index"][-1] + 1
        self.upto = self.store.next_index

    def figures(self) -> tuple[Figure, ...]:
        return self.claims.figures(self._sample())

    def findings(self) -> Findings:
        survey = Survey(self.tally.total, self.tally, self.claims.rows, self._sample())
        return Findings(self.corpus, self.corpus.posts, survey)

    def _sample(self) -> pl.Series:
        return self.store.posts_at(range(0, self.upto, self.upto // _SAMPLE + 1))["text"]

    def shown_rows(self, corpus: Corpus) -> Ints:
        groups = self.groups.of(self.store.shown(_SHOWN))
        return np.flatnonzero(corpus.posts["group"].is_in(groups).to_numpy())

    def mark_reported(self) -> None:
        self.reported = self.upto
        self.store.put("reported", self.upto)
        self.corpus = _with_columns(self.corpus, gained=pl.lit(0, pl.Int64))

    def recall(self, groups: Iterable[int]) -> pl.DataFrame:
        return self.groups.recall(groups, self.reported)

    def _work_in(self, posts: pl.DataFrame) -> None:
        self.claims.add(posts)
        posts = with_copy_keys(posts).with_columns(
            group=_GROUP_OF_KEY,
            first_index="index",
            gained=(pl.col("index") >= self.reported).cast(pl.Int64),
        )
        held = self.corpus.posts
        earlier = pl.concat([held, self.recall(set(posts["group"]) - set(held["group"]))])
        earlier = earlier.sort("first_index")
        both = pl.concat([earlier, posts.select(earlier.columns)])
        merged, rows = merge_copies(both)
        # A group keeps the name that it got first, even when a fuller copy comes.
        first = np.unique(rows, return_index=True)[1]
        merged = merged.with_columns(
            *both[first].select("group", "first_index"),
            gained=np.bincount(rows, both["gained"]).astype(np.int64),
        )
        touched, copies = np.unique(rows[len(earlier) :], return_counts=True)
        corpus = Corpus(merged)
        added = _with_columns(corpus.take(touched), support=copies)
        self.tally = recount(self.tally, added, first[touched] >= len(earlier), 1)
        names = merged["group"].gather(rows)
        joined = earlier.select("group", into=names[: len(earlier)])
        with self.store.connection:
            self.groups.rename(joined.filter(pl.col("group") != pl.col("into")).iter_rows())
            self.groups.add(posts.with_columns(names[len(earlier) :]))
        self.corpus = self._pruned(corpus.take(np.arange(len(corpus)), whole=self.tally))

    def _pruned(self, corpus: Corpus) -> Corpus:
        method, expected = self._request.summarizer, self._request.budget.expected_posts(corpus)
        size = max(SHORTLIST, 2 * expected)
        if len(corpus) <= size + _NEW_SHORTLIST:
            return corpus
        new = np.flatnonzero(corpus.posts["gained"].to_numpy())
        if len(new) > _NEW_SHORTLIST:
            new = new[method.shortlist(corpus.take(new, whole=self.tally), _NEW_SHORTLIST)]
        rows = np.unique(np.r_[method.shortlist(corpus, size), new, self.shown_rows(corpus)])
        return corpus.take(rows, whole=self.tally)

    def take_out_removed(self) -> None:
        if not self._removed:
            return
        removed, self._removed = pl.concat(self._removed), []
        group_of_post = self.groups.of(removed["index"])
        with self.store.connection:
            self.groups.remove(removed["index"])
        left = self.recall(set(group_of_post))
        groups = pl.Series(group_of_post, dtype=pl.Int64)
        last_copy = groups.is_first_distinct() & ~groups.is_in(left["group"].implode())
        gone = Corpus.from_posts(removed.sort("index"), keep_copies=True)
        self.tally = recount(self.tally, gone, last_copy.to_numpy(), -1)
        self.claims.remove(removed)
        held = self.corpus.posts
        kept = held.filter(~pl.col("group").is_in(group_of_post))
        posts = pl.concat([kept, left.filter(pl.col("group").is_in(held["group"].implode()))])
        self.corpus = Corpus(posts.sort("first_index"), self.tally)
        if 2 * len(posts) < min(SHORTLIST, self.tally.total_distinct):
            # Deletions have emptied the shortlist, and only the whole store can fill it.
            self.reset()


def _with_columns(corpus: Corpus, **columns: pl.Expr | Ints) -> Corpus:
    """The same posts, not tokenized again."""
    if not len(corpus):
        return corpus
    return Corpus(corpus.posts.with_columns(**columns), corpus.whole)
