"""What a brief values in a statement on a story that is no disaster, such as a vote or a strike.

`python -m benchmarks.brief_fit topics` rebuilds its model.
"""

import numpy as np

from microsumm.briefing.currency import is_refuted
from microsumm.briefing.judgement import Judgement
from microsumm.corpus.wording import STATES, Wording
from microsumm.network import probability
from microsumm.types import Floats

# Among more statements, what many of them say tells more than the model does.
_MOST_STATEMENTS = 150
# Reviews and opinions have a larger share of remarks, and fewer have a name or a number.
_MOST_REMARKS, _LEAST_PARTICULAR = 0.35, 0.4
# An empty line is better below this probability of being good and new. A handful of statements
# have room for all, and show the model little.
_STATEMENTS, _LEAST_GOOD = (8, 25), (0.22, 0.45)
# What one counts for that is no key fact or is a remark, and as the first line if it is no opening.
_MINOR, _REMARK, _NO_OPENING = 0.3, 0.1, 0.02


def is_running_story(judgement: Judgement) -> bool:
    candidates = judgement.candidates
    remarks = candidates.marks.has("opinion", "you") | candidates.cues["personal"].to_numpy()
    wording = candidates.statements.derived(Wording)
    return bool(
        len(remarks) <= _MOST_STATEMENTS
        and remarks.mean() < _MOST_REMARKS
        and candidates.marks.having(wording.names | wording.numbers).mean() > _LEAST_PARTICULAR
    )


def standing(judgement: Judgement) -> Floats:
    """For each statement, the probability that it is worth passing on, and still holds."""
    good = judgement.worth.copy()
    good[judgement.rows] = judgement.good * (1 - is_refuted(judgement)) * ~judgement.stale
    return good


def _has_ended(judgement: Judgement) -> Floats:
    """It tells of a closure or the like, and a later one of its story tells of an end."""
    marks, listed = judgement.candidates.marks, judgement.candidates.statements.derived(Wording)
    begins, ends = (marks.having(listed.lexicon.tokens(*of)) for of in (STATES, STATES.values()))
    ended = judgement.sequel * np.sqrt(judgement.same_story) * ends * judgement.good
    return (begins & ~ends) * ended.max(axis=1)


class RunningStory:
    """How it came out, and then whatever is new. Its statements are few, so all are compared."""

    def __init__(self, judgement: Judgement) -> None:
        marks = judgement.candidates.marks
        remark = (marks.has("opinion") & ~marks.has("saying")) | marks.starts_with("teasing")
        self._judgement, self._good = judgement, standing(judgement) * _REMARK**remark
        self._good *= 1 - _has_ended(judgement)
        self.lasting = np.zeros(len(self._good), dtype=bool)
        self.quality = self._good**2 * (_MINOR + probability(judgement.in_context["essential"]))

    def gains(self, chosen: list[int]) -> Floats:
        judgement = self._judgement
        agreeing = judgement.candidates.support.agreeing[chosen].sum(axis=0) > 0
        new = (1 - judgement.same_story[chosen]).prod(axis=0) * ~agreeing
        wanted = self._good * new > np.interp(len(new), _STATEMENTS, _LEAST_GOOD)
        if judgement.candidates.pinned[chosen].all():
            return wanted * (_NO_OPENING + probability(judgement.alone["opening"]))
        return wanted * new
