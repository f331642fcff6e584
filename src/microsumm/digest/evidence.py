"""Everything about a corpus's posts that does not depend on the budget, worked out once."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import TypeVar

import numpy as np
import polars as pl
from propcache import cached_property

from microsumm.corpus import Corpus
from microsumm.digest import merit
from microsumm.digest.appeal import disaster_traits, general_traits
from microsumm.digest.cues import cues_of
from microsumm.digest.grams import Grams
from microsumm.digest.kinds import informative, kind_probabilities, softmax
from microsumm.digest.languages import language_shares
from microsumm.digest.model import INFORMATIVE, REPORTS, Model, Weights
from microsumm.digest.needs import Need, needs_of
from microsumm.digest.relevance import centrality, relevance
from microsumm.digest.repetition import Likeness
from microsumm.digest.tolls import Toll, tolls_of
from microsumm.findings import Findings
from microsumm.types import Floats, Mask

MOST_POSTS = 20_000
"""The most distinct posts that are examined closely."""

Table = TypeVar("Table", pl.DataFrame, Floats)


@dataclass(frozen=True, eq=False)
class Evidence:
    corpus: Corpus
    findings: Findings
    model: Model
    disaster: bool

    @cached_property
    def cues(self) -> pl.DataFrame:
        return self._inherit(lambda origin: origin.cues, cues_of)

    @cached_property
    def kinds(self) -> Floats:
        return self._inherit(
            lambda origin: origin.kinds,
            lambda corpus: kind_probabilities(corpus, self.cues, self.model),
        )

    @cached_property
    def kind_shares(self) -> Floats:
        """The chance of each informative kind, given that the post is of one."""
        return self.kinds[:, INFORMATIVE] / informative(self.kinds)[:, None]

    @cached_property
    def phone(self) -> Mask:
        return self.cues["phone"].to_numpy()

    @cached_property
    def informative(self) -> Floats:
        """Each post's chance of telling a reader something about this event."""
        return self._inherit(
            lambda origin: origin.informative,
            lambda corpus: relevance(corpus, self.cues, informative(self.kinds), self.model),
        )

    @cached_property
    def language_shares(self) -> Floats:
        return self._inherit(lambda origin: origin.language_shares, language_shares)

    @cached_property
    def tolls(self) -> list[Toll]:
        return tolls_of(self.corpus, self.findings) if self.disaster else []

    @cached_property
    def grams(self) -> Grams:
        return Grams.of(self.corpus)

    @cached_property
    def likeness(self) -> Likeness:
        return Likeness.of(self.corpus)

    @cached_property
    def needs(self) -> list[Need]:
        if not self.disaster:
            return []
        return needs_of(self.cues, self.kinds, self.tolls, self.likeness.telltales)

    @cached_property
    def centrality(self) -> Floats:
        weights = self.informative**2 if self.disaster else np.ones(len(self.corpus))
        return centrality(self.corpus, weights)

    @cached_property
    def headline(self) -> Floats:
        """How well each post would open the digest, by saying what happened."""
        reports = self.kinds[:, REPORTS].sum(axis=1) if self.disaster else 1
        return (self.centrality * reports) ** 2

    @cached_property
    def form(self) -> Floats:
        return merit.form_merit(self.corpus, self.cues, self.language_shares)

    @cached_property
    def lasting_merit(self) -> Floats:
        """Merit apart from whether a post's figures are out of date, which is slow to settle."""
        if self.disaster:
            return self.form * merit.disaster_merit(self.cues, self.informative)
        return self.form * np.minimum(self.centrality, 1)

    @cached_property
    def merit(self) -> Floats:
        return self.lasting_merit * merit.timeliness(self.tolls)

    @cached_property
    def traits(self) -> dict[str, Floats]:
        if self.disaster:
            return disaster_traits(self.corpus, self.grams, informative(self.kinds))
        return general_traits(self.corpus)

    def appeal(self, weights: Weights) -> Floats:
        """Each post's chance of being the one that a person picks."""
        scores = [weights.traits[name] * values for name, values in self.traits.items()]
        return softmax(np.sum(scores, axis=0))

    def _inherit(
        self, of_origin: Callable[["Evidence"], Table], compute: Callable[[Corpus], Table]
    ) -> Table:
        """From the corpus that this one is part of, unless that is too large to examine."""
        whole = self.findings.corpus
        if self.corpus is whole or len(whole) > MOST_POSTS:
            return compute(self.corpus)
        origin = whole.derived(Evidence, self.findings, self.model, self.disaster)
        return of_origin(origin)[self.corpus.rows_in(whole)]
