"""Which statements speak of a state's end without ending it."""

import numpy as np

from microsumm.briefing.candidates import Candidates
from microsumm.corpus.wording import STATES, Wording
from microsumm.types import Ints, Mask


def leaves_standing(candidates: Candidates, rows: Ints) -> Mask:
    """Whether each row's statement gives a state, and each column's only awaits or denies its end,
    or denies something else."""
    marks, listed = candidates.marks, candidates.statements.derived(Wording).lexicon.tokens
    ends = listed(*STATES.values()) | marks.tokens("all_clear")
    awaited = marks.follows(marks.tokens("pending") | listed("negation"))
    speaks_of_end, denies = marks.having(ends)[rows], candidates.denies[rows]
    not_yet = speaks_of_end & (denies | ~marks.having(ends & ~awaited)[rows])
    states = np.column_stack([marks.having(listed(state))[rows] for state in STATES])
    gives = states.any(axis=1) & ~speaks_of_end & ~candidates.unsure[rows]
    return gives[:, None] & (not_yet | (denies & ~(states @ states.T)))
