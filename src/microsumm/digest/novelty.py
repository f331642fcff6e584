"""How new each post is, given the lines so far."""

from collections.abc import Sequence

import numpy as np

from microsumm.corpus.bag import columns_of, unit_rows
from microsumm.corpus.profiles import profiles
from microsumm.corpus.repeats import blocks, compare, products, still_repeats
from microsumm.digest.evidence import Evidence
from microsumm.types import Floats, Ints, Mask

# What is left of a post's score at the least for being like a line, and if it repeats one.
_ALIKE, _REPEAT = 0.01, 1e-4
# A post that is out of date needs this many terms that no line has, to be news on other counts.
_MIN_OTHER_TERMS = 4


class Novelty:
    def __init__(self, evidence: Evidence) -> None:
        size = len(evidence.corpus)
        self._evidence = evidence
        self._profiles = evidence.corpus.derived(profiles)
        self._terms = self._profiles.tfidf.sign()
        self._unit_terms = unit_rows(self._terms)
        self._cosines = np.zeros(size)
        self._unused_terms = np.ones(self._terms.shape[1])
        self._unused_names = np.ones(self._profiles.names.shape[1])
        self._outdated, self.same_figure = np.zeros((2, size), dtype=bool)
        self.similar, self.repeats = np.zeros((2, size), dtype=bool)

    def by_cosine(self, limits: Floats) -> Floats:
        """From 1 to nearly 0, as a post's cosine with the nearest line goes between the limits.

        It has no idf: to a reader, the event's name over again is repetition too.
        """
        return np.interp(self._cosines, limits, (1, _ALIKE))

    @property
    def factors(self) -> Floats:
        return np.where(self.repeats, _REPEAT, 1)

    @property
    def has_new_name(self) -> Mask:
        return self._profiles.names @ self._unused_names > 0

    @property
    def is_new(self) -> Mask:
        other_terms = self._terms @ self._unused_terms
        return ~self.repeats & (~self._outdated | (other_terms >= _MIN_OTHER_TERMS))

    def new_terms(self, row: int) -> Ints:
        terms = columns_of(self._terms, row)
        return terms[self._unused_terms[terms] > 0]

    def add(self, rows: Sequence[int]) -> None:
        evidence, post = self._evidence, self._profiles
        for block in map(np.asarray, blocks(evidence.corpus, rows)):
            lines = compare(evidence.corpus, block)
            self.repeats = still_repeats(self.repeats, lines)
            self.similar |= (lines.similar & (post.stance[:, None] == post.stance[block])).any(
                axis=1
            )
            self._cosines = np.maximum(self._cosines, products(self._unit_terms, block).max(axis=1))
        for row in rows:
            self._unused_terms[columns_of(self._terms, row)] = 0
            self._unused_names[columns_of(post.names, row)] = 0
            self._outdated[evidence.superseded_by(row)] = True
        for toll in evidence.tolls:
            if toll.current[list(rows)].any():
                self.same_figure |= toll.current
                self._outdated |= toll.superseded | toll.current
