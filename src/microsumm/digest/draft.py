"""Write a digest line by line: the main story, what one can act on, then whatever adds most."""

from collections.abc import Sequence

import numpy as np

from microsumm.digest.coverage import Coverage, expected_counts
from microsumm.digest.evidence import Evidence
from microsumm.digest.model import Weights
from microsumm.digest.needs import Need, toll_need
from microsumm.methods.budget import Budget, Picks
from microsumm.progress import report
from microsumm.types import Floats

# Under a budget in words, dividing by the whole cost would fill the digest with fragments.
_COST_POWER = 0.8
_SAID = 0.01
_SAME_TOLL = 0.3


class Draft:
    def __init__(self, evidence: Evidence, weights: Weights, budget: Budget) -> None:
        corpus = evidence.corpus
        self._evidence, self._budget = evidence, budget
        self._lines = budget.expected_posts(corpus)
        appeal, left_out = evidence.appeal(weights), corpus.total_distinct - len(corpus)
        picks = self._lines + len(budget.known)
        expected = expected_counts(evidence.grams, appeal, picks, left_out)
        self._coverage = Coverage(evidence.grams, expected, weights)
        self._first_gains = self._coverage.gains()
        self._per_cost = np.maximum(budget.costs(corpus), 1) ** -_COST_POWER
        self._fresh = np.ones(len(corpus))
        self._contradicting = np.zeros(len(corpus), dtype=bool)
        self.picks = Picks(corpus, budget)
        self.kept_for: dict[int, Need] = {}
        self.contradictions: set[int] = set()
        for row in budget.known:
            self._show(row)

    def for_reader(self) -> list[int]:
        needs = self._evidence.needs
        # The main story comes first, and at least half of the room is left to it.
        if self.picks.open and not self._budget.known:
            self._add(self._scores())
        for need in needs:
            if len(self.kept_for) < self._lines // 2:
                self._meet(need)
        while self.picks.open:
            report("Choosing posts", len(self.picks.rows), self._lines)
            self._add(self._scores())
        report("Choosing posts", self._lines, self._lines)
        return self.picks.rows

    def for_rouge(self) -> list[int]:
        """Coverage alone, repeats and all."""
        while self.picks.open:
            self._coverage.add(self.picks.add_best(self._coverage.gains() * self._per_cost))
        return self.picks.rows

    def _scores(self) -> Floats:
        # To deny a line that is shown is news, though it brings no new word.
        gains = np.where(self._contradicting, self._first_gains, self._coverage.gains())
        return (gains + 1e-9) * self._per_cost * self._fresh * self._evidence.merit

    def _shown(self) -> Sequence[int]:
        return [*self._budget.known, *self.picks.rows]

    def _meet(self, need: Need) -> None:
        if need.fit[self._shown()].max(initial=0) >= need.fit.max() / 2:
            return
        fit = need.fit * self.picks.available * (self._fresh > _SAID)
        if fit.any():
            self.kept_for[self._add(self._scores() * fit)] = need

    def _add(self, scores: Floats) -> int:
        """The best post, or else the current figure that it would leave the reader without."""
        row = int(np.argmax(np.where(self.picks.available, scores, -1)))
        for toll in self._evidence.tolls:
            current = toll.current & self.picks.available
            if toll.superseded[row] and current.any() and not toll.current[self._shown()].any():
                row = int(np.argmax(np.where(current, self._scores(), -1)))
                self.kept_for[row] = toll_need(toll)
                break
        if self._contradicting[row]:
            self.contradictions.add(row)
        self.picks.add(row)
        self._show(row)
        return row

    def _show(self, row: int) -> None:
        self._coverage.add(row)
        left, contradicts = self._evidence.likeness.to(row)
        self._fresh *= left
        self._contradicting = (self._contradicting & (left == 1)) | contradicts
        for toll in self._evidence.tolls:
            if toll.current[row]:
                self._fresh[toll.current] *= _SAME_TOLL
