"""Counts that add up across the parts of an input that is never held whole."""

from collections.abc import Sequence
from dataclasses import dataclass

import polars as pl

from microsumm.corpus.bag import COUNT_COLUMNS
from microsumm.corpus.corpus import Corpus, Feature


@dataclass(frozen=True)
class Tally:
    """Serves as a corpus's `whole`. Its keys hold within one version of polars: never store it."""

    total: int
    total_distinct: int
    terms: pl.DataFrame
    pairs: pl.DataFrame

    @classmethod
    def of(cls, corpus: Corpus) -> "Tally":
        return cls(corpus.total, corpus.total_distinct, corpus.terms.counts, corpus.pairs.counts)

    @classmethod
    def sum(cls, parts: Sequence["Tally"]) -> "Tally":
        def add(frames: list[pl.DataFrame]) -> pl.DataFrame:
            return pl.concat(frames).group_by("key").agg(pl.col(COUNT_COLUMNS).sum())

        return cls(
            sum(part.total for part in parts),
            sum(part.total_distinct for part in parts),
            add([part.terms for part in parts]),
            add([part.pairs for part in parts]),
        )

    def counts(self, feature: Feature) -> pl.DataFrame:
        return self.terms if feature == "terms" else self.pairs
