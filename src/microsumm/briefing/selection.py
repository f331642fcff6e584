"""Choose statements: the main one, then whichever tells most that is new for its words."""

from typing import Protocol

import numpy as np

from microsumm.briefing.candidates import Candidates
from microsumm.corpus.bag import unit_rows
from microsumm.corpus.repeats import compare, products
from microsumm.digest.cues import PHONE
from microsumm.errors import OptionError
from microsumm.text.clean import LINK
from microsumm.types import Floats, Mask

# A line costs this many words besides its own, or scraps would win.
_WORDS_FOR_A_LINE = 10
# Between these cosines with a line, a statement loses its score.
_COSINES, _ALIKE = (0.2, 0.7), 0.01
# What puts a good statement out of date is this much more wanted.
_SUPERSEDES = 3
# The last words stay unused if what fits has less than this share of the best score.
_FILLER = 0.3
_CLAUSE = 0.5  # Of a sentence.


class Goal(Protocol):
    """What a kind of brief values in a statement."""

    quality: Floats
    """Whatever else is shown; 0 for those that are to have no line."""
    lasting: Mask
    """Those that keep their line though a state in their post has ended."""

    def gains(self, chosen: list[int]) -> Floats:
        """What each would add to these, which grow by one from call to call."""


def select(candidates: Candidates, goal: Goal, words: int) -> list[int]:
    """Pinned statements first, and then in the order of choice."""
    statements = candidates.statements
    if statements.word_counts[candidates.pinned].sum() > words:
        raise OptionError("The pinned posts alone are longer than the brief may be.")
    draft = _Draft(candidates, goal)
    for row in np.flatnonzero(candidates.pinned).tolist():
        draft.add(row)
    while (scores := draft.scores() * (draft.costs <= words)).any():
        fitting = scores * (draft.costs <= words - draft.words)
        if fitting.max() <= _FILLER * scores.max():
            break
        row = int(np.argmax(fitting))
        later = candidates.superseding(row)
        if len(later) and not goal.lasting[row]:
            draft.factors[(candidates.posts == candidates.posts[row]) & ~goal.lasting] = 0
            draft.wanted |= np.isin(candidates.posts, later)
        else:
            draft.add(row)
    for row in draft.ways_to_act():
        if draft.factors[row] and draft.costs[row] <= words - draft.words:
            draft.add(row)
    return draft.rows


class _Draft:
    def __init__(self, candidates: Candidates, goal: Goal) -> None:
        self._candidates, self._goal, statements = candidates, goal, candidates.statements
        self._terms = unit_rows(candidates.gist.sign())
        self._starts = statements.posts["start"].to_numpy()
        self._ends = self._starts + np.maximum(statements.posts["sentences"].to_numpy(), _CLAUSE)
        self._cosines = np.zeros(len(statements))
        self._chosen: list[int] = []
        self.rows: list[int] = []
        self.costs = statements.word_counts.copy()
        self.factors = goal.quality * candidates.asked
        self.wanted = np.zeros(len(statements), dtype=bool)

    @property
    def words(self) -> int:
        return int(self._candidates.statements.word_counts[self.rows].sum())

    def scores(self) -> Floats:
        novelty = np.interp(self._cosines, _COSINES, (1, _ALIKE))
        worth = self._goal.gains(self._chosen) * self.factors * _SUPERSEDES**self.wanted
        return worth * novelty / (self._candidates.statements.word_counts + _WORDS_FOR_A_LINE)

    def ways_to_act(self) -> list[int]:
        """The statements that lengthen a line by a number to call or a link to follow."""
        statements = self._candidates.statements
        means = statements.texts.str.count_matches(f"{LINK}|{PHONE}").to_numpy()
        found = np.zeros(len(statements), dtype=bool)
        for row in self.rows:
            found |= self._same_start(row) & (self._ends > self._ends[row]) & (means > means[row])
        return np.flatnonzero(found).tolist()

    def _same_start(self, row: int) -> Mask:
        posts = self._candidates.posts
        return (posts == posts[row]) & (self._starts == self._starts[row])

    def add(self, row: int) -> None:
        """A line may later be lengthened by the sentence that follows it in its post."""
        candidates, statements = self._candidates, self._candidates.statements
        same_post = candidates.posts == candidates.posts[row]
        same_start = self._same_start(row)
        longer = same_start & (self._ends > self._ends[row])
        kept = [row if same_start[line] else line for line in self.rows]
        self.rows = kept if row in kept else [*kept, row]
        self._chosen.append(row)
        self.costs[longer] = statements.word_counts[longer] - statements.word_counts[row]

        said = compare(statements, [row]).repeats[:, 0]
        said |= same_post & (self._starts < self._ends[row]) & (self._ends > self._starts[row])
        said[row] = True
        self.factors[said & ~longer] = 0
        cosines = products(self._terms, np.array([row]))[:, 0]
        self._cosines = np.maximum(self._cosines, cosines * ~longer)
