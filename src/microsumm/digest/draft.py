"""Write a digest line by line: the main story, what one can act on, then whatever adds most."""

from dataclasses import dataclass

import numpy as np

from microsumm.digest.coverage import Coverage
from microsumm.digest.evidence import Evidence
from microsumm.digest.model import Weights
from microsumm.digest.needs import Need, toll_need
from microsumm.methods.budget import Budget, Picks
from microsumm.progress import report
from microsumm.types import Floats, Ints

# Under a budget in words, a line costs this much more, or headings and fragments would win.
_WORDS_FOR_A_LINE = 12
_MET = 0.6
_SAID, _NEW = 0.01, 0.3
_SAME_FIGURE, _ANOTHER_STALE = 0.25, 0.5
_MOST_NUMBERS = 3
# A long timeline would take quadratic time. Older lines still count as covered.
_KNOWN_COMPARED = 60


@dataclass(frozen=True, eq=False)
class Line:
    row: int
    new_terms: Ints
    """The terms that no line before it has."""
    need: Need | None
    leads: bool
    contradicts: bool
    repeats: bool


class Draft:
    def __init__(
        self, evidence: Evidence, weights: Weights, budget: Budget, *, for_reader: bool
    ) -> None:
        """Unless it is `for_reader`, neither the merit of posts nor their variety counts."""
        corpus = evidence.corpus
        self._evidence, self._known = evidence, budget.known
        self._for_reader = for_reader
        self._size = budget.expected_posts(corpus)
        picks = self._size + len(budget.known)
        self._coverage = Coverage(evidence.grams, evidence.appeal(weights), picks, weights)
        self._first_gains = self._coverage.gains()
        self._merit = evidence.merit if for_reader else np.ones(len(corpus))
        self._per_cost = 1 / (budget.costs(corpus) + _WORDS_FOR_A_LINE)
        self._fresh = np.ones(len(corpus))
        self._contradicting = np.zeros(len(corpus), dtype=bool)
        self._picks = Picks(corpus, budget)
        self._lines: list[Line] = []

    def write(self) -> list[Line]:
        for row in self._known:
            self._coverage.add(row)
        for row in self._known[-_KNOWN_COMPARED:]:
            self._discount_repeats(row)
        if self._picks.open and not self._known:
            self._add(self._scores() * self._evidence.headline, leads=True)
        # What the reader has had no line on goes before a further line on anything else.
        for need in sorted(self._evidence.needs, key=lambda need: need.is_met_by(self._known)):
            # About half of the room is left to what most posts are about.
            if 2 * sum(line.need is not None for line in self._lines) < self._size:
                self._meet(need)
        while self._picks.open:
            report("Choosing posts", min(len(self._lines), self._size - 1), self._size)
            self._add(self._scores())
        return self._lines

    def _scores(self) -> Floats:
        # To deny a line that is shown is news, though it brings no new word.
        gains = np.where(self._contradicting, self._first_gains, self._coverage.gains()) + 1e-9
        return gains * self._per_cost * self._fresh * self._merit * self._variety()

    def _variety(self) -> Floats | float:
        """Less for more of a kind that has many lines already, such as yet another phone number."""
        evidence, rows = self._evidence, self._picks.rows
        if not (evidence.disaster and self._for_reader):
            return 1.0
        shares, phone = evidence.kind_shares, evidence.phone
        room = shares @ (1 + shares[rows].sum(axis=0)) ** -0.5
        return room * np.where(phone, min(_MOST_NUMBERS / (1 + phone[rows].sum()), 1), 1)

    def _best(self, scores: Floats) -> int:
        return int(np.argmax(np.where(self._picks.available, scores, -1)))

    def _meet(self, need: Need) -> None:
        fit = need.fit * self._picks.available * (self._fresh > _NEW)
        if need.fit[self._picks.rows].max(initial=0) < _MET * fit.max():
            self._add(fit * self._evidence.form * self._scores() ** need.popularity, need)

    def _add(self, scores: Floats, need: Need | None = None, *, leads: bool = False) -> None:
        """The best post, or else the current figure that it would leave the reader without."""
        row, shown = self._best(scores), [*self._known, *self._picks.rows]
        for toll in self._evidence.tolls:
            current = toll.current & self._picks.available
            if toll.superseded[row] and current.any() and not toll.current[shown].any():
                row, need = self._best(np.where(current, self._scores(), -1)), toll_need(toll)
                break
        new_terms = self._coverage.new_terms(row)
        contradicts, repeats = self._contradicting[row], self._fresh[row] < _SAID
        self._lines.append(Line(row, new_terms, need, leads, contradicts, repeats))
        self._picks.add(row)
        self._coverage.add(row)
        self._discount_repeats(row)

    def _discount_repeats(self, row: int) -> None:
        left, contradicts = self._evidence.likeness.to(row)
        self._fresh *= left
        self._contradicting = (self._contradicting & (left == 1)) | contradicts
        stale = np.zeros(len(left), dtype=bool)
        for toll in self._evidence.tolls:
            if toll.current[row]:
                self._fresh[toll.current] *= _SAME_FIGURE
            elif toll.superseded[row] and self._for_reader:
                stale |= toll.superseded
        self._fresh[stale] *= _ANOTHER_STALE
