"""What a brief values in a statement on a story that is no disaster, such as a vote or a strike.

`python -m benchmarks.brief_fit topics` rebuilds its model.
"""

import numpy as np

from microsumm.briefing.currency import is_refuted
from microsumm.briefing.judgement import Judgement
from microsumm.network import probability
from microsumm.types import Floats

# Among more statements, what many of them say tells more than the model does.
_MOST_STATEMENTS = 150
# Reviews and opinions have a larger share of remarks, and nothing that opens as news does.
_MOST_REMARKS, _LEAST_OPENING = 0.47, 0.3
# An empty line is better below this probability of being good and new.
_LEAST_GOOD = 0.45
# What one counts for that is no key fact, and as the first line one that is no opening.
_MINOR, _NO_OPENING = 0.3, 0.02


def is_running_story(judgement: Judgement) -> bool:
    candidates = judgement.candidates
    remarks = candidates.marks.has("opinion", "you", "we") | candidates.cues["personal"].to_numpy()
    return bool(
        len(remarks) <= _MOST_STATEMENTS
        and remarks.mean() < _MOST_REMARKS
        and probability(judgement.alone["opening"]).max() > _LEAST_OPENING
    )


def standing(judgement: Judgement) -> Floats:
    """For each statement, the probability that it is worth passing on, and still holds."""
    good = judgement.worth.copy()
    good[judgement.rows] = judgement.good * (1 - is_refuted(judgement)) * ~judgement.stale
    return good


class RunningStory:
    """How it came out, and then whatever is new. Its statements are few, so all are compared."""

    def __init__(self, judgement: Judgement) -> None:
        self._judgement, self._good = judgement, standing(judgement)
        self.lasting = np.zeros(len(self._good), dtype=bool)
        self.quality = self._good**2 * (_MINOR + probability(judgement.in_context["essential"]))

    def gains(self, chosen: list[int]) -> Floats:
        judgement = self._judgement
        agreeing = judgement.candidates.support.agreeing[chosen].sum(axis=0) > 0
        new = (1 - judgement.same_story[chosen]).prod(axis=0) * ~agreeing
        wanted = self._good * new > _LEAST_GOOD
        if judgement.candidates.pinned[chosen].all():
            return wanted * (_NO_OPENING + probability(judgement.alone["opening"]))
        return wanted * new
