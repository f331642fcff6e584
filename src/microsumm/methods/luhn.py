"""Luhn: significant words that stand close together."""

from typing import Annotated

import numpy as np

from microsumm.corpus import Corpus
from microsumm.corpus.tokens import STOP
from microsumm.methods.base import Ranker, option
from microsumm.types import Floats


class Luhn(Ranker, frozen=True):
    """A post's densest run of frequent content words: their count squared over its length."""

    source = "Luhn 1958, The automatic creation of literature abstracts"

    min_count: Annotated[int, option("uses that make a word significant", ge=1)] = 2
    gap: Annotated[int, option("most other words between two significant ones", ge=0)] = 4

    def scores(self, corpus: Corpus) -> Floats:
        stems = corpus.stems
        frequent = corpus.terms.occurrences >= self.min_count
        positions = np.flatnonzero((stems.ids != STOP) & frequent[stems.ids])
        rows = stems.rows[positions]
        breaks = (np.diff(positions) > self.gap + 1) | (np.diff(rows) != 0)
        scores = np.zeros(len(corpus))
        if len(positions):
            first = np.flatnonzero(np.r_[True, breaks])
            last = np.flatnonzero(np.r_[breaks, True])
            density = (last - first + 1) ** 2 / (positions[last] - positions[first] + 1)
            np.maximum.at(scores, rows[first], density)
        return scores
