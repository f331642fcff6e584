"""How new each post is, given the lines so far."""

import numpy as np

from microsumm.corpus.bag import dense_row, unit_rows
from microsumm.corpus.repeats import compare, similar_pairs
from microsumm.corpus.wording import Wording
from microsumm.digest.evidence import Evidence
from microsumm.types import Floats, Mask

# What is left of a post's score at the least for being like a line; if it repeats one; and if a
# line gives the same figure.
_ALIKE, _REPEAT, _SAME_FIGURE = 0.01, 1e-4, 0.4
# A post that is out of date needs this many terms that no line has, to be news on other counts.
_MIN_OTHER_TERMS = 4


class Novelty:
    def __init__(self, evidence: Evidence) -> None:
        size = len(evidence.corpus)
        self._evidence = evidence
        self._wording = evidence.corpus.derived(Wording)
        self._terms = unit_rows(self._wording.tfidf.sign())
        self._cosines = np.zeros(size)
        self._unused_terms = np.ones(self._terms.shape[1])
        self._unused_names = np.ones(self._wording.rare_names.shape[1])
        self._outdated, self._same_figure = np.zeros((2, size), dtype=bool)
        self.similar, self.repeats = np.zeros((2, size), dtype=bool)

    def by_cosine(self, limits: tuple[float, float]) -> Floats:
        """From 1 to nearly 0, as a post's cosine with the nearest line goes between the limits.

        It has no idf: to a reader, the event's name over again is repetition too.
        """
        return np.interp(self._cosines, limits, (1, _ALIKE))

    @property
    def factors(self) -> Floats:
        return np.where(self.repeats, _REPEAT, _SAME_FIGURE**self._same_figure)

    @property
    def has_new_name(self) -> Mask:
        return self._wording.rare_names @ self._unused_names > 0

    @property
    def is_new(self) -> Mask:
        other_terms = self._terms.sign() @ self._unused_terms
        return ~self.repeats & (~self._outdated | (other_terms >= _MIN_OTHER_TERMS))

    def add(self, row: int) -> None:
        evidence, wording = self._evidence, self._wording
        rows, _ = similar_pairs(evidence.corpus, np.array([row]))
        same, changed = compare(evidence.corpus, rows, np.full(len(rows), row))
        self.repeats[rows] = same | (self.repeats[rows] & ~changed)
        self.similar[rows[wording.stance[rows] == wording.stance[row]]] = True
        terms = dense_row(self._terms, row)
        self._cosines = np.maximum(self._cosines, self._terms @ terms)
        self._unused_terms[terms > 0] = 0
        self._unused_names[dense_row(wording.rare_names, row) > 0] = 0
        self._outdated[evidence.superseded_by(row)] = True
        for toll in evidence.tolls:
            if toll.current[row]:
                self._same_figure |= toll.current
                self._outdated |= toll.superseded | toll.current
