"""Where a brief does not take the model's word on what is out of date, and on what repeats.

Some mistakes cost more than others: to leave out an order that stands, or the only death toll.
"""

import numpy as np

from microsumm.briefing.aspects import among
from microsumm.briefing.judgement import Judgement
from microsumm.briefing.threads import PHASES
from microsumm.figures.validity import MEASURES
from microsumm.figures.vocabulary import KINDS
from microsumm.network import probability
from microsumm.types import Floats, Mask

OLD_HOURS = 36
"""Nobody should act on an older warning."""
# How far the model of threads is believed: that two follow one thing, and that one ends the other.
_SAME_THREAD, _OVERTAKEN = 0.5, 0.6
# What happened stays true whatever follows.
_LASTING = ("event", "cause", "record", "damage", "rumour")
_ENDINGS = ("easing", "over", "denied")
_OF_PEOPLE = ~np.isin(KINDS, MEASURES)
_CASUALTIES = np.isin(KINDS, ("dead", "injured"))


def good_now(judgement: Judgement) -> Floats:
    """For each of `judgement.rows`, about the probability that it is worth passing on now."""
    threads, good = judgement.threads, judgement.good
    overtaken = (judgement.later * threads.same * threads.moves_on * good).max(axis=1)
    overtaken *= 1 - judgement.aspects[judgement.rows] @ among(*_LASTING)
    stands = np.maximum(_is_in_force(judgement), is_last_count(judgement))
    # Among many statements, word of a change can be missed, and a later report is seldom lacking.
    kept = probability(judgement.in_context["useful"]) * stands * judgement.candidates.fewness
    return np.maximum(good * (1 - _OVERTAKEN * overtaken), kept)


def _directs(judgement: Judgement) -> Floats:
    """It tells people what to do, unlike a count of those who have."""
    rows, counts = judgement.rows, judgement.candidates.counts
    counting = counts.exact[rows] @ _OF_PEOPLE | counts.gives[rows] @ counts.told_once
    return judgement.aspects[rows] @ among("evacuate", "warning", "health") * ~counting


def _is_in_force(judgement: Judgement) -> Floats:
    """What people are to act on stands until there is word of its end, or of what else to do."""
    candidates, rows, threads = judgement.candidates, judgement.rows, judgement.threads
    directs, ends = _directs(judgement), threads.kinds.phases @ np.isin(PHASES, _ENDINGS)
    follows = judgement.later * np.maximum(judgement.same_story, threads.same)
    # A faint sign of an end is enough to leave it to the model.
    changed = np.maximum(np.sqrt(follows * ends), follows * directs).max(axis=1)
    recent = candidates.age[rows] <= OLD_HOURS
    return directs * recent * (1 - changed)


def is_last_count(judgement: Judgement) -> Mask:
    """Of the dead or injured, where no key figure gives one. The rest of its post may be old."""
    candidates, rows = judgement.candidates, judgement.rows
    sure = ~(candidates.unsure | candidates.on("disputed") | candidates.counts.part)[rows]
    counted = (candidates.counts.exact & candidates.counts.unsettled)[rows] & _CASUALTIES
    counted &= sure[:, None]
    return (counted & ~(judgement.later @ counted)).sum(axis=1) > 0


def repeats(judgement: Judgement) -> Floats:
    """The probability that each column's statement adds nothing to each row's. Word of a change
    does, and so does a first thing to do, a first count of casualties, or a denial."""
    candidates, rows, threads = judgement.candidates, judgement.rows, judgement.threads
    # Two lasting facts about one place are seldom one fact.
    passing = 1 - threads.kinds.phases[:, PHASES.index("fact")]
    in_thread = (threads.same + threads.same.T) / 2 * np.outer(passing, passing)
    alike = np.maximum(judgement.same_story, _SAME_THREAD * in_thread)
    alike = np.maximum(alike, candidates.support.agreeing[rows][:, rows].toarray() > 0)
    directs, disputed = _directs(judgement), candidates.on("disputed")[rows]
    counts = candidates.counts.exact[rows] @ _CASUALTIES
    adds = [
        judgement.later * np.outer(1 - threads.turns, threads.turns),
        (directs - directs[:, None]).clip(min=0),
        np.outer(~counts, counts),
    ]
    alike = alike * (1 - candidates.fewness * np.max(adds, axis=0))
    return alike * np.equal.outer(disputed, disputed)
