"""What each post would add to a digest: facts, or coverage, or some of both."""

from collections.abc import Sequence

import numpy as np

from microsumm.digest.coverage import Coverage
from microsumm.digest.evidence import Evidence
from microsumm.digest.facts import Untold
from microsumm.digest.novelty import Novelty
from microsumm.types import Floats

# Up to twenty lines about a disaster go by facts alone. A longer digest has room for what many
# posts say even if it is no new fact, as people's summaries of 33 to 41 lines show. The weight of
# coverage grows with the cube of the further lines, and equals that of facts at thirty.
_FACTS_ALONE, _EVEN = 20, 30
# Between these cosines with a line, a post loses its gain in facts, and that in coverage.
_FACT_COSINES, _COVERAGE_COSINES = (0.15, 0.6), (0.4, 0.75)
# Where coverage alone counts, what is left of it once a similar post is shown.
_SIMILAR = 0.1
# No gain is zero, so that the other scores can still order posts that add nothing.
_LEAST = 1e-9


class Gains:
    def __init__(self, evidence: Evidence, lines: int, known: int, *, by_facts: bool) -> None:
        self._untold = Untold(evidence.facts) if by_facts else None
        self._coverage, self._coverage_weight = None, 1.0
        if not by_facts or lines > _FACTS_ALONE:
            grams, salience = evidence.grams, evidence.salience
            self._coverage = Coverage(grams, salience, lines + known, disaster=evidence.disaster)
        if self._untold and self._coverage:
            scale = (self._untold.gains().max() + _LEAST) / (self._coverage.gains().max() + _LEAST)
            self._coverage_weight = scale * ((lines - _FACTS_ALONE) / (_EVEN - _FACTS_ALONE)) ** 3

    def given(self, novelty: Novelty) -> Floats:
        coverage = self._coverage.gains() * self._coverage_weight if self._coverage else 0
        if self._untold is None:
            return (coverage + _LEAST) * np.where(novelty.similar, _SIMILAR, 1)
        facts = (self._untold.gains() + _LEAST) * novelty.by_cosine(_FACT_COSINES)
        return facts + coverage * novelty.by_cosine(_COVERAGE_COSINES)

    def add(self, rows: Sequence[int]) -> None:
        for row in rows:
            if self._untold:
                self._untold.add(row)
            if self._coverage:
                self._coverage.add(row)
