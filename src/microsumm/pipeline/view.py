"""The posts that a request is about, merged and ready to be analysed."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from datetime import datetime

import numpy as np
import polars as pl
from propcache import cached_property

from microsumm.corpus import Corpus
from microsumm.findings import Findings
from microsumm.pipeline.present import volume
from microsumm.result import InputCounts, Scope
from microsumm.types import Ints, Mask


@dataclass(frozen=True, eq=False)
class View:
    findings: Findings
    rows: Ints
    """For each of `posts`, the row of the corpus that stands for it."""
    input: InputCounts
    asked: Scope
    notices: tuple[str, ...]

    @property
    def posts(self) -> pl.DataFrame:
        """Every post, copies included."""
        return self.findings.posts

    @property
    def corpus(self) -> Corpus:
        return self.findings.corpus

    @cached_property
    def scope(self) -> Scope:
        span = self.posts.select(first=pl.min("first_time"), last=pl.max("time"))
        return replace(self.asked, **span.row(0, named=True))

    @cached_property
    def volume(self) -> tuple[tuple[datetime, int], ...]:
        survey = self.findings.survey
        return survey.volume if survey else volume(self.posts["time"])

    def rows_of(self, indexes: Sequence[int] | pl.Series) -> list[int]:
        """The rows that stand for input posts. Posts that were filtered out have none."""
        found = self.posts["index"].is_in(pl.Series(indexes, dtype=pl.Int64).implode())
        return np.unique(self.rows[found.to_numpy()]).tolist()

    def only(self, kept: Mask) -> "View":
        """With just these rows of the corpus, as if the others had never been posted."""
        corpus = self.corpus.take(np.flatnonzero(kept), whole=self.corpus.whole)
        posts = self.posts.filter(kept[self.rows])
        findings = replace(self.findings, corpus=corpus, posts=posts, wider=self.findings)
        return replace(
            self, findings=findings, rows=(kept.cumsum() - 1)[self.rows[kept[self.rows]]]
        )
