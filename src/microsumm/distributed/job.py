"""What is asked of each partition, and the steps that depend on it."""

from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass
from math import ceil

import numpy as np
import polars as pl

from microsumm.corpus import Corpus
from microsumm.corpus.copies import with_copy_keys
from microsumm.corpus.tally import Tally
from microsumm.distributed import copies, counts
from microsumm.figures import condense, find_claims
from microsumm.read import edits
from microsumm.read.options import ReadOptions
from microsumm.types import Ints

_SAMPLED_TEXTS = 100


@dataclass(frozen=True)
class PartSurvey:
    """What a summary says of all of a partition's posts, shortlisted or not."""

    dropped: Counter[str]
    """Records that were repeated, replaced or deleted."""
    outside: int
    """Posts outside the time range or language."""
    used: int
    minutes: pl.DataFrame
    """The number of `posts` at each `time`."""
    claims: pl.DataFrame
    sample: pl.Series


@dataclass(frozen=True)
class Job:
    reading: ReadOptions
    keep_copies: bool
    with_figures: bool
    room: int
    """About how many posts the shortlists may hold together."""
    narrow: Callable[[pl.DataFrame], pl.DataFrame]
    shortlist: Callable[[Corpus, int], Ints]

    def settle(
        self, records: pl.DataFrame, verdicts: pl.DataFrame
    ) -> tuple[pl.DataFrame, PartSurvey]:
        standing, dropped = edits.standing(records, verdicts)
        posts = self.narrow(standing) if len(standing) else standing
        survey = PartSurvey(
            dropped,
            outside=len(standing) - len(posts),
            used=len(posts),
            minutes=posts.group_by(pl.col("time").dt.truncate("1m")).agg(posts=pl.len()),
            claims=condense(find_claims(posts if self.with_figures else posts.clear())),
            sample=posts["text"].gather_every(len(posts) // _SAMPLED_TEXTS + 1),
        )
        return with_copy_keys(posts).with_columns(first_index="index"), survey

    def propose(self, corpus: Corpus) -> pl.DataFrame:
        """The partition's shortlist, without its texts."""
        size = ceil(self.room * len(corpus) / max(corpus.total_distinct, 1))
        rows = self.shortlist(corpus, size) if size < len(corpus) else np.arange(len(corpus))
        return corpus.posts.select("index", "key", "cut_off", "support")[rows]

    def hand_over(self, corpus: Corpus, proposed: pl.DataFrame) -> tuple[pl.DataFrame, Tally]:
        """The posts that any partition proposed, with their cut-off or fuller copies."""
        rows: Ints
        if self.keep_copies:
            rows = np.flatnonzero(corpus.posts["index"].is_in(proposed["index"].implode()))
        else:
            rows = copies.related(corpus.posts, proposed)
        return corpus.posts[rows], counts.counts_of(corpus, rows)
