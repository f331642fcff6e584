"""Counts of the whole input, for the words that one partition has."""

from collections.abc import Sequence

import numpy as np
import polars as pl

from microsumm.corpus import Corpus
from microsumm.corpus.bag import COUNT_COLUMNS
from microsumm.corpus.tally import Tally
from microsumm.types import Ints


def counted(posts: pl.DataFrame) -> Corpus:
    """Tokenized at once, so that Dask can tell how much memory the result holds."""
    corpus = Corpus(posts)
    Tally.of(corpus)
    return corpus


def size(corpus: Corpus) -> tuple[int, int]:
    return corpus.total, corpus.total_distinct


def add_up(counts: pl.DataFrame) -> pl.DataFrame:
    return counts.select("key", pl.col(COUNT_COLUMNS).sum().over("key"))


def within_whole(
    corpus: Corpus, terms: pl.DataFrame, pairs: pl.DataFrame, totals: tuple[int, int]
) -> Corpus:
    return corpus.take(whole=Tally(*totals, terms, pairs))


def counts_of(corpus: Corpus, rows: Ints) -> Tally:
    """The whole input's counts of just the features that these rows have."""
    terms, pairs = (
        bag.counts[np.unique(bag.matrix[rows].indices)] for bag in (corpus.terms, corpus.pairs)
    )
    return Tally(corpus.total, corpus.total_distinct, terms, pairs)


def union(parts: Sequence[Tally]) -> Tally:
    """Of tallies that each count the whole input."""
    terms = pl.concat(part.terms for part in parts).unique("key")
    pairs = pl.concat(part.pairs for part in parts).unique("key")
    return Tally(parts[0].total, parts[0].total_distinct, terms, pairs)
