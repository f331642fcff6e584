"""Write a digest line by line: the main story, what one can act on, then whatever adds most."""

from dataclasses import dataclass

import numpy as np

from microsumm.corpus.repeats import compare, similar_pairs
from microsumm.corpus.wording import Wording
from microsumm.digest.coverage import Coverage
from microsumm.digest.evidence import Evidence
from microsumm.digest.kinds import informative
from microsumm.digest.model import INFORMATIVE, REPORTS
from microsumm.digest.needs import Need, toll_need
from microsumm.methods.budget import Budget, Picks
from microsumm.progress import report
from microsumm.types import Floats, Ints

# Under a budget in words, a line costs this much more, or headings and fragments would win.
_WORDS_FOR_A_LINE = 12
# A line meets a need if it scores this share of what the best post for that need does.
_MET_SHARE = 0.6
# What is left of a post's score once a similar one is shown, and once one that it repeats is.
_SIMILAR, _REPEAT = 0.1, 1e-3
# A long timeline would take quadratic time. Older lines still count as covered.
_KNOWN_COMPARED = 60


@dataclass(frozen=True, eq=False)
class Line:
    row: int
    new_terms: Ints
    """The terms that no line before it has."""
    reason: str


class Draft:
    def __init__(self, evidence: Evidence, budget: Budget, *, for_reader: bool) -> None:
        """Unless it is `for_reader`, coverage alone counts."""
        corpus = evidence.corpus
        self._evidence, self._known, self._for_reader = evidence, budget.known, for_reader
        self._size = budget.expected_posts(corpus)
        picks = self._size + len(budget.known)
        self._coverage = Coverage(
            evidence.grams, evidence.salience, picks, disaster=evidence.disaster
        )
        scores = evidence.scores if for_reader else 1
        self._scores_per_cost = scores / (budget.costs(corpus) + _WORDS_FOR_A_LINE)
        self._novelty = np.ones(len(corpus))
        self._picks = Picks(corpus, budget)
        self._lines: list[Line] = []

    def write(self) -> list[Line]:
        evidence = self._evidence
        for row in self._known:
            self._coverage.add(row)
        for row in self._known[-_KNOWN_COMPARED:]:
            self._discount_repeats(row)
        if self._picks.open and not self._known:
            reports = evidence.kinds[:, REPORTS].sum(axis=1) if evidence.disaster else 1
            self._add(self._scores() * (evidence.centrality * reports) ** 2, "The main story.")
        # What the reader has had no line on goes before a further line on anything else.
        for need in sorted(evidence.needs, key=lambda need: need.is_met_by(self._known)):
            # About half of the room is left to what most posts are about.
            if 2 * (len(self._lines) - 1) < self._size:
                self._meet(need)
        while self._picks.open:
            report("Choosing posts", min(len(self._lines), self._size - 1), self._size)
            self._add(self._scores())
        return self._lines

    def _scores(self) -> Floats:
        gains = self._coverage.gains() + 1e-9
        return gains * self._scores_per_cost * self._novelty * self._variety()

    def _variety(self) -> Floats | float:
        """Less for more of a kind that has many lines already."""
        if self._for_reader and (themes := self._evidence.themes):
            return themes.preference([*self._known, *self._picks.rows], self._size)
        if not (self._evidence.disaster and self._for_reader):
            return 1.0
        kinds = self._evidence.kinds
        shares = kinds[:, INFORMATIVE] / informative(kinds)[:, None]
        return shares @ (1 / np.sqrt(1 + shares[self._picks.rows].sum(axis=0)))

    def _best(self, scores: Floats) -> int:
        return int(np.argmax(np.where(self._picks.available, scores, -1)))

    def _meet(self, need: Need) -> None:
        scores = need.scores * self._picks.available * (self._novelty == 1)
        if need.scores[self._picks.rows].max(initial=0) < _MET_SHARE * scores.max():
            scores *= self._evidence.text_scores * self._scores() ** need.popularity
            self._add(scores, f"Kept for {need.what}.")

    def _add(self, scores: Floats, reason: str = "") -> None:
        """The best post, or else the current figure that it would leave the reader without."""
        row, shown = self._best(scores), [*self._known, *self._picks.rows]
        for toll in self._evidence.tolls:
            current = toll.current & self._picks.available
            if toll.superseded[row] and current.any() and not toll.current[shown].any():
                row = self._best(np.where(current, self._scores(), -1))
                reason = f"{reason} Kept for {toll_need(toll).what}.".strip()
                break
        if self._novelty[row] <= _REPEAT:
            reason = "Close to another line, but little else was left."
        self._lines.append(Line(row, self._coverage.new_terms(row), reason))
        self._picks.add(row)
        self._coverage.add(row)
        self._discount_repeats(row)

    def _discount_repeats(self, row: int) -> None:
        corpus = self._evidence.corpus
        rows, _ = similar_pairs(corpus, np.array([row]))
        same, _ = compare(corpus, rows, np.full(len(rows), row))
        negated = corpus.derived(Wording).negated
        self._novelty[rows] *= np.select(
            [same, negated[rows] == negated[row]], [_REPEAT, _SIMILAR], 1
        )
