"""Write a digest line by line: the main story, what one can act on, then whatever adds most."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from microsumm.digest.currency import current_version
from microsumm.digest.evidence import Evidence
from microsumm.digest.gains import Gains
from microsumm.digest.model import REPORTS
from microsumm.digest.needs import Need
from microsumm.digest.novelty import Novelty
from microsumm.methods.budget import Budget, Picks
from microsumm.progress import report
from microsumm.types import Floats, Ints, Mask

# Under a budget in words, a line costs this much more, or headings and fragments would win.
_WORDS_FOR_A_LINE = 12
# A line meets a need if it scores this share of what the best post for that need does.
_MET_SHARE = 0.3
# An order or a shelter for a further place is a further fact, up to this many of each.
_MAX_PLACES = 3
# A notice that nothing ties to the event may be another town's, or the one that matters most. It
# is sure of a line where there are ten, and in a shorter digest comes last.
_MIN_LINES_FOR_DETACHED, _DOUBTED = 10, 0.001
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
        corpus, disaster = evidence.corpus, evidence.disaster
        self._evidence, self._budget, self._for_reader = evidence, budget, for_reader
        self._size = budget.expected_posts(corpus)
        self._gains = Gains(
            evidence, self._size, len(budget.known), by_facts=disaster and for_reader
        )
        self._novelty = Novelty(evidence)
        scores = evidence.scores if for_reader else 1
        self._doubted = np.zeros(len(corpus), dtype=bool)
        if disaster and for_reader and self._size < _MIN_LINES_FOR_DETACHED:
            self._doubted = evidence.relevance.detached
        self._scores_per_cost = (
            scores * _DOUBTED**self._doubted / (budget.costs(corpus) + _WORDS_FOR_A_LINE)
        )
        self._picks = Picks(corpus, budget)
        self._lines: list[Line] = []

    def write(self) -> list[Line]:
        evidence, known = self._evidence, self._budget.known
        self._cover(known)
        for row in known:
            self._update(row)
        if self._open and self._for_reader and not known:
            reports = evidence.kinds[:, REPORTS].sum(axis=1) if evidence.disaster else 1
            self._add(self._scores() * evidence.centrality * reports, "The main story.")
        if self._for_reader:
            self._meet_needs()
        while self._open:
            report("Choosing posts", min(len(self._lines), self._size - 1), self._size)
            self._add(self._scores())
        return self._lines

    @property
    def _open(self) -> bool:
        return bool(self._candidates.any())

    @property
    def _candidates(self) -> Mask:
        """Where the length is left to the digest, only posts with something new to tell."""
        available = self._picks.available
        if self._budget.exact:
            return available
        news = available & self._evidence.worth_reading & self._novelty.is_new
        return news if news.any() or self._shown else available

    @property
    def _shown(self) -> list[int]:
        return [*self._budget.known, *self._picks.rows]

    def _scores(self) -> Floats:
        scores = self._gains.given(self._novelty) * self._novelty.factors * self._scores_per_cost
        if self._for_reader and (themes := self._evidence.themes):
            scores *= themes.preference(self._shown, self._size)
        return np.where(self._candidates, scores, -1)

    def _meet_needs(self) -> None:
        """What the reader has had no line on goes before a further line on anything else."""
        needs = sorted(self._evidence.needs, key=lambda need: need.is_met_by(self._budget.known))
        turns = [(need, False) for need in needs]
        turns += [(need, True) for need in needs if need.directs is not None] * (_MAX_PLACES - 1)
        for need, further in turns:
            # About half of the room is left to what most posts are about.
            if 2 * (len(self._lines) - 1) < self._size and self._open:
                self._meet(need, further=further)

    def _meet(self, need: Need, *, further: bool) -> None:
        novelty, met = self._novelty, need.scores[self._shown].max(initial=0)
        scores = need.scores * self._candidates * ~novelty.repeats * ~self._doubted
        if further and need.directs is not None:
            scores *= novelty.has_new_name * need.directs * (scores >= _MET_SHARE * met)
        else:
            scores *= (novelty.has_new_name | ~novelty.similar) * (met < _MET_SHARE * scores.max())
        if scores.any():
            scores *= self._evidence.text_scores * self._scores().clip(min=0) ** need.popularity
            self._add(np.where(self._candidates, scores, -1), f"Kept for {need.what}.")

    def _add(self, scores: Floats, reason: str = "") -> None:
        """The best post, or else the later one without which it would mislead."""
        row = current = int(np.argmax(scores))
        if self._for_reader:
            usable = self._picks.available
            current = current_version(self._evidence, row, self._shown, usable, self._scores)
        if current != row:
            reason = f"{reason} The latest on this.".strip()
        elif self._novelty.repeats[row]:
            reason = "Close to another line, but little else was left."
        self._append(current, reason)

    def _update(self, row: int) -> None:
        """A line that the reader has is put right before anything else is said."""
        stale = any(toll.superseded[row] for toll in self._evidence.tolls)
        if (stale or len(self._evidence.superseding(row))) and self._picks.open:
            usable, shown = self._picks.available, self._shown
            current = current_version(self._evidence, row, shown, usable, self._scores, known=True)
            if current != row:
                self._append(current, "Updates an earlier line.")

    def _append(self, row: int, reason: str) -> None:
        self._lines.append(Line(row, self._novelty.new_terms(row), reason))
        self._picks.add(row)
        self._cover([row])

    def _cover(self, rows: Sequence[int]) -> None:
        self._novelty.add(rows[-_KNOWN_COMPARED:])
        self._gains.add(rows)
