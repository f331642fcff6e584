"""What each post would add to a digest: its coverage, times its new facts where those count."""

from collections.abc import Sequence

import numpy as np

from microsumm.digest.coverage import Coverage
from microsumm.digest.evidence import Evidence
from microsumm.digest.facts import Untold
from microsumm.digest.novelty import Novelty
from microsumm.types import Floats

# These were set by a search for key facts, repeats and ROUGE on the development events.
# Facts count fully in a short digest, and not at all in a long one. That has room for what many
# posts say even if it is no new fact, as people's summaries of 33 to 41 lines show.
_SHORT, _LONG = 20, 35
# Between these cosines with a line, a post loses its gain: in a short digest, and in a long one.
_SHORT_COSINES, _LONG_COSINES = np.array([0.1, 0.5]), np.array([0.3, 0.7])
# A fact counts for more in a post that a person would pick, and that surely informs.
_PRIOR_POWER, _LEAST_DOUBT = 0.3, 0.02
# What is left of a post's facts if a line gives the same key figure.
_SAME_FIGURE = 0.2
# Where coverage alone counts, what is left of it once a similar post is shown.
_SIMILAR = 0.1
# No gain is zero, so that the other scores can still order posts that add nothing.
_LEAST = 1e-9


class Gains:
    def __init__(self, evidence: Evidence, lines: int, known: int, *, by_facts: bool) -> None:
        grams, salience = evidence.grams, evidence.salience
        self._coverage = Coverage(grams, salience, lines + known, disaster=evidence.disaster)
        self._untold = Untold(evidence.facts) if by_facts else None
        if by_facts:
            self._prior = (salience / (1 + _LEAST_DOUBT - evidence.informative)) ** _PRIOR_POWER
            self._fact_power = power = float(np.interp(lines, (_SHORT, _LONG), (1, 0)))
            self._cosines = power * _SHORT_COSINES + (1 - power) * _LONG_COSINES

    def given(self, novelty: Novelty) -> Floats:
        coverage = self._coverage.gains() + _LEAST
        if self._untold is None:
            return coverage * np.where(novelty.similar, _SIMILAR, 1)
        facts = (self._untold.gains() + _LEAST) * self._prior * _SAME_FIGURE**novelty.same_figure
        return coverage * facts**self._fact_power * novelty.by_cosine(self._cosines)

    def add(self, rows: Sequence[int]) -> None:
        for row in rows:
            self._coverage.add(row)
            if self._untold:
                self._untold.add(row)
