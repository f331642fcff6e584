"""Where a brief does not take the model's word on what is out of date, and on what repeats.

Some mistakes cost more than others: to leave out an order that stands, or the only death toll.
"""

import numpy as np

from microsumm.briefing.aspects import among
from microsumm.briefing.counts import CASUALTIES
from microsumm.briefing.judgement import Judgement
from microsumm.briefing.pairs import Pairs
from microsumm.briefing.staleness import OLD_HOURS
from microsumm.briefing.threads import PHASES
from microsumm.corpus.profiles import profiles
from microsumm.corpus.wording import Wording
from microsumm.digest.cues import PHONE
from microsumm.figures.tally import ESTABLISHED
from microsumm.figures.validity import MEASURES
from microsumm.figures.vocabulary import KINDS
from microsumm.network import probability
from microsumm.types import Floats, Mask

# How far the model of threads is believed: that two follow one thing, and that one ends the other.
_SAME_THREAD, _OVERTAKEN = 0.65, 0.6
# Between these probabilities of being denied, a statement loses its line. To drop a true order
# is worse, so that takes more.
_REFUTED, _FOR_AN_ORDER = (0.25, 0.55), 0.15
_SAME_WORDS = 0.5  # A cosine.
# What happened stays true whatever follows.
_LASTING = ("event", "cause", "record", "damage", "rumour")
_ENDINGS = ("easing", "over", "denied")
_OF_PEOPLE = ~np.isin(KINDS, MEASURES)


def still_holds(judgement: Judgement) -> Floats:
    """For each of `judgement.rows`, about the probability that it is not out of date."""
    threads = judgement.threads
    overtaken = (judgement.sequel * threads.same * threads.moves_on * judgement.good).max(axis=1)
    overtaken *= 1 - judgement.aspects[judgement.rows] @ among(*_LASTING)
    current = probability(-judgement.in_context["outdated"]) * (1 - _OVERTAKEN * overtaken)
    stands = np.maximum(_is_in_force(judgement), is_last_count(judgement))
    # Among many statements, word of a change can be missed, and a later report is seldom lacking.
    current = np.maximum(current, stands * judgement.candidates.fewness)
    return current * (1 - _is_cleared(judgement)) * (1 - _is_answered(judgement))


def _is_answered(judgement: Judgement) -> Floats:
    """It is in doubt and a later one of its story is sure, or it is refuted."""
    candidates, rows = judgement.candidates, judgement.rows
    denies = candidates.denies[rows]
    unsure = candidates.marks.has("doubt", "hearsay")[rows] & ~denies
    settles = np.outer(unsure, ~unsure) * judgement.same_story
    settled = (judgement.sequel * settles * judgement.good).max(axis=1)
    return np.maximum(settled, is_refuted(judgement))


def is_refuted(judgement: Judgement) -> Floats:
    """Few tell it, and another denies it."""
    candidates, rows = judgement.candidates, judgement.rows
    chances, denial = judgement.rumours
    chances = chances * (judgement.later | candidates.bare[rows, None])
    # A denial is mostly of one thing, so what fits it less well than another is likely true.
    chances = chances * chances / chances.max(axis=0).clip(min=1e-9)
    chances -= _directs(judgement)[:, None] * np.maximum(_FOR_AN_ORDER, judgement.leaves_standing)
    denies = np.sqrt(judgement.worth * ~candidates.marks.has("correction"))[rows]
    refuted = (np.interp(chances, _REFUTED, (0, 1)) * denies).max(axis=1)
    settled = (candidates.voices >= ESTABLISHED) | candidates.counts.gives.any(axis=1)
    return refuted * ~((settled | candidates.denies)[rows] | (denial > 0.5))


def _is_cleared(judgement: Judgement) -> Floats:
    """It warns or sends people away, and there has since been an all-clear."""
    candidates, rows = judgement.candidates, judgement.rows
    marks, listed = candidates.marks, candidates.statements.derived(Wording).lexicon.tokens
    negated = marks.having(listed("negation", "negation_after", "denial"))
    clears = marks.has("all_clear") & ~candidates.unsure & ~negated
    over = clears[rows] * (judgement.aspects[rows] @ among("ended"))
    warns = judgement.aspects[rows] @ among("evacuate", "warning")
    return warns * (judgement.sequel * over).max(axis=1) * candidates.fewness


def _directs(judgement: Judgement) -> Floats:
    """It tells people what to do, unlike a count of those who have."""
    rows, counts = judgement.rows, judgement.candidates.counts
    counting = counts.exact[rows] @ _OF_PEOPLE | counts.gives[rows] @ counts.told_once
    return judgement.aspects[rows] @ among("evacuate", "warning", "health") * ~counting


def _is_in_force(judgement: Judgement) -> Floats:
    """What people are to act on stands until there is word of its end, or of what else to do."""
    candidates, rows, threads = judgement.candidates, judgement.rows, judgement.threads
    directs, ends = _directs(judgement), threads.kinds.phases @ np.isin(PHASES, _ENDINGS)
    follows = judgement.sequel * np.maximum(judgement.same_story, threads.same)
    # A faint sign of an end is enough to leave it to the model.
    changed = np.maximum(np.sqrt(follows * ends), follows * directs).max(axis=1)
    recent = candidates.age[rows] <= OLD_HOURS
    return directs * recent * (1 - changed)


def is_last_count(judgement: Judgement) -> Mask:
    """Of the dead or injured, where no key figure gives one. The rest of its post may be old, so
    it is the shortest that has the count, and it has no other count that has moved on."""
    candidates, rows = judgement.candidates, judgement.rows
    sure = ~(candidates.unsure | candidates.on("disputed") | candidates.counts.part)[rows]
    counted = (candidates.counts.exact & candidates.counts.unsettled)[rows] & sure[:, None]
    words, posts = candidates.statements.word_counts[rows], candidates.posts[rows]
    shorter = (posts == posts[:, None]) & (words < words[:, None])
    last, old = np.zeros((2, len(rows)), dtype=bool)
    for has, values in zip(
        counted.T[CASUALTIES], candidates.counts.values[rows].T[CASUALTIES], strict=True
    ):
        # A lower count for another place is no update.
        updates = judgement.later & has & ~(judgement.beyond & (values < values[:, None]))
        last |= has & ~(updates | (shorter & has)).any(axis=1)
        old |= has & (updates & (values != values[:, None])).any(axis=1)
    return last & ~old


def repeats(judgement: Judgement) -> Floats:
    """The probability that each column's statement adds nothing to each row's. Word of a change
    does, and so does another place, a denial, or a first thing to do or count of casualties."""
    candidates, rows, threads = judgement.candidates, judgement.rows, judgement.threads
    # Two lasting facts about one place are seldom one fact.
    passing = 1 - threads.kinds.phases[:, PHASES.index("fact")]
    in_thread = (threads.same + threads.same.T) / 2 * np.outer(passing, passing)
    alike = np.maximum(judgement.same_story, _SAME_THREAD * in_thread)
    alike = np.maximum(alike, candidates.support.agreeing[rows][:, rows].toarray() > 0)
    directs, disputed = _directs(judgement), judgement.disputed
    counts = candidates.counts.exact[rows][:, CASUALTIES]
    ahead = threads.kinds.phases[:, PHASES.index("ahead")]
    turns = np.maximum(threads.turns, candidates.on("ended", "easing")[rows] * (1 - ahead))
    said, pairs = candidates.statements.derived(profiles), Pairs(rows, rows)
    reverses = pairs.outer(np.not_equal, said.stance) & (pairs.shared(said.tfidf) > _SAME_WORDS)
    in_states, in_one = (
        pairs.outer(both, said.states) for both in (np.logical_and, np.bitwise_and)
    )
    reverses |= in_states & (in_one == 0) & (pairs.shared(said.names) > 0)
    adds = [
        judgement.later & reverses,
        judgement.later * np.outer(1 - turns, turns),
        (directs - directs[:, None]).clip(min=0),
        ~counts @ counts.T,
    ]
    alike = alike * (1 - candidates.fewness * np.max([*adds, judgement.beyond.T], axis=0))
    return np.maximum(alike, _same_hotline(judgement)) * np.equal.outer(disputed, disputed)


def _same_hotline(judgement: Judgement) -> Mask:
    """Both are about one number to call, unlike two notices that end on it."""
    candidates, rows = judgement.candidates, judgement.rows
    calls = candidates.on("number to call")[rows] & (
        judgement.aspects[rows] @ among("hotline") > 0.5
    )
    numbers = candidates.statements.texts[rows].str.extract(PHONE, 0).str.replace_all(r"\D", "")
    digits = numbers.fill_null("").rank("dense").to_numpy()
    return np.outer(calls, calls) & np.equal.outer(digits, digits)
