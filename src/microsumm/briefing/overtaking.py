"""Which of a few statements later ones have put out of date, and which add nothing to a thread.

Among many, `Judgement` tells that from how each story is retold. Among a few, each is told once,
and only the words show that "Traffic is moving again" ends "Bridge closed".
"""

import numpy as np

from microsumm.briefing.aspects import among
from microsumm.briefing.judgement import Judgement
from microsumm.briefing.threads import Threads, bundled_thread_model
from microsumm.types import Floats, Mask

FEW_STATEMENTS = 60
# The probability from which a statement goes, by their number: among more, more match by chance.
_STATEMENTS, _LEAST_CHANCES = (FEW_STATEMENTS, 300), (0.45, 0.95)
# What happened stays true whatever follows.
_LASTING = ("event", "cause", "record", "damage", "rumour")
_DIRECTING = ("warning", "evacuate", "advice", "health", "shelter", "hotline")
_SURELY_SAME, _HARDLY = 0.85, 0.2


class Overtaking:
    """Its arrays have a row for each of `judgement.rows`."""

    def __init__(self, judgement: Judgement) -> None:
        self._judgement, candidates, rows = judgement, judgement.candidates, judgement.rows
        self._directs = judgement.aspects[rows] @ among(*_DIRECTING)
        if len(rows) > _STATEMENTS[-1]:
            none = np.zeros((len(rows), len(rows)), np.float32)
            self.threads = Threads(none, none, none[0], none[0])
        else:
            model = bundled_thread_model()
            self.threads = model.threads(candidates.statements, judgement.features, rows)

    def overtaken(self, by: Mask) -> Mask:
        """By a later one of these. A key figure's value stands, since more went into it."""
        judgement, threads = self._judgement, self.threads
        candidates, rows = judgement.candidates, judgement.rows
        # What people are to act on stands until there is word of a change, or something else to do.
        other = np.maximum(threads.turns, self._directs) * (judgement.same_story < _SURELY_SAME)
        stands = self._directs[:, None] * (1 - other)
        later = judgement.later & by & ~candidates.unsure[rows]
        chances = (threads.overtaken * later * (1 - stands)).max(axis=1)
        chances *= 1 - judgement.aspects[rows] @ among(*_LASTING)
        least = np.interp(len(rows), _STATEMENTS, _LEAST_CHANCES)
        return (chances >= least) & ~candidates.counts.gives[rows].any(axis=1)

    def repeats(self) -> Floats:
        """The probability that each column's statement adds nothing to the thread of each row's.
        Word of a change does, and so do a rumour or its denial, and a first thing to act on."""
        judgement, turns = self._judgement, self.threads.turns > 0.5
        disputed = judgement.candidates.on("disputed")[judgement.rows]
        adds = np.outer(~turns, turns) & judgement.later
        adds |= np.outer(self._directs < _HARDLY, self._directs > 0.5)
        return self.threads.same * (np.equal.outer(disputed, disputed) & ~adds)
