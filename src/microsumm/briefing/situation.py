"""What a brief values in a statement on a disaster.

A statement's score is a product of factors, here as the sum of their logarithms. Their weights were
set by hand on the development events: a search for them did worse on the events that it left out.
"""

import numpy as np
from scipy.sparse import csr_array

from microsumm.briefing.aspects import among
from microsumm.briefing.candidates import closeness
from microsumm.briefing.currency import is_last_count, repeats, still_holds
from microsumm.briefing.judgement import Judgement
from microsumm.briefing.subjects import NAMES
from microsumm.corpus.bag import unit_rows
from microsumm.corpus.profiles import profiles
from microsumm.network import probability
from microsumm.types import Floats

_WEIGHTS = {
    "worth": 2.5,
    "current": 1.7,
    "key fact": 0.5,
    "essential": 0.4,
    "tellers": 0.35,
    "echoes": 0.25,
    "recurring": 0.5,
    "typical": 1.0,
    "central": 0.8,
    "language": 0.4,
    "to act on": 0.7,
    "directs": 2.5,
    "soft news": -2.5,
    "early count": -4.0,
    "replaced": -8.0,
    "no verb": -0.8,
    "maybe cut": -1.3,
    "odd tags": -0.7,
    "new story": 2.8,
    "new facts": 0.55,
    "new topic": 2.0,
    "new gist": 1.1,
    "new aspect": 2.5,
    "new figure": 0.7,
    "same aspect": -0.4,
    "same aspect and names": -1.5,
    "few details": -4.0,
    "same number": -1.5,
    "same figure": -2.0,
    "second count": -1.4,
}
# An empty line is better below these probabilities: that it is good and new, and that it is new.
_LEAST_GOOD, _LEAST_NEW = 0.2, 0.55
# So too below a score that falls as more words are asked for. At 250 it costs 1 key fact in 100.
_WORDS, _LEAST_SCORES = (250, 500, 2_000), (-6, -11, -24)
# Among a few statements there is room for all, so only their own worth keeps the weak ones out.
_USEFUL_AMONG_FEW, _GOOD_AMONG_FEW, _SCORE_AMONG_FEW = 0.45, 0.1, -8
# A later statement replaces one that it is this much likelier to be good and current than.
_SURER = 0.15
# What is left of an aspect for each line that it has.
_ASPECT_AGAIN = 0.3
# What a statement counts for that tells nothing new, and a story that no other voice tells.
_NOTHING_NEW, _LONE_STORY = 0.02, 0.3
_OF_ANY_REPORT = ("strikes", "dead", "casualties")
# The first line is chosen almost wholly by how well it opens. It keeps so much of its score if it
# is not about the event itself, and for each doubt or unsettled count.
_OPENING_POWER, _OPENS_ASIDE, _OPENING_FLAW = 6, 0.3, 0.5


class Situation:
    """The main statement, and then whatever is new, current and worth passing on.

    Its private arrays have a row for each of `judgement.rows`.
    """

    def __init__(self, judgement: Judgement, words: int) -> None:
        self._judgement, candidates, rows = judgement, judgement.candidates, judgement.rows
        self._aspects, worth = judgement.aspects[rows], judgement.worth[rows]
        self._main = np.sqrt(worth @ self._aspects / (worth.sum() + 1e-9))
        facts = candidates.facts(np.sqrt(judgement.worth))
        self._facts, self._fact_weights = facts.presence[rows], facts.weights
        self._most_facts = (self._facts @ facts.weights).max() + 1e-9
        said = candidates.statements.derived(profiles)
        self._details, self._particulars = candidates.details[rows], said.particulars[rows]
        self._names, self._terms = said.names[rows], said.tfidf.sign()[rows]
        self._term_voices = candidates.term_voices(judgement.worth)
        self._numbers = candidates.rare_numbers[rows]
        self._gist = candidates.gist[rows].power(2)
        holds, useful = still_holds(judgement), probability(judgement.in_context["useful"])
        self._good = useful * holds
        self.standing = (self._spread(holds) > 0.5) & ~judgement.run_out
        """For all statements: whether each is still to be taken as current."""
        self._alike = repeats(judgement)
        # An order that was given is a part of what happened, but "Leave now" and a plea are not.
        bids = candidates.marks.starts_with("commands", "advice")[rows]
        bids |= self._aspects @ among("needs") > 0.5
        unfit = (candidates.elsewhere | candidates.accuses)[rows] | (bids & ~self.standing[rows])
        unfit |= useful < _USEFUL_AMONG_FEW * candidates.fewness
        fit = ~(judgement.stale | unfit)
        self._subjects = csr_array(candidates.subjects[rows] * ~np.isin(NAMES, _OF_ANY_REPORT))
        self._least_score = np.interp(words, _WORDS, _LEAST_SCORES)
        self._least_good = _LEAST_GOOD + _GOOD_AMONG_FEW * candidates.fewness
        self._least_score += _SCORE_AMONG_FEW * candidates.fewness
        # Whichever of two alike gets a line keeps the other out, so the later has to come first.
        surer = judgement.sequel * (self._good - self._good[:, None] > _SURER)
        replaced = (self._alike * surer).max(axis=1) * candidates.fewness
        self._merit = _weighed(self._merits() | {"replaced": replaced})
        self.lasting = self._spread(1.0 * is_last_count(judgement)) > 0
        self.quality = self._spread(np.exp(self._merit) * fit)

    def _spread(self, values: Floats) -> Floats:
        """To all statements."""
        spread = np.zeros(len(self._judgement.worth))
        spread[self._judgement.rows] = values
        return spread

    def _merits(self) -> dict[str, np.ndarray]:
        """What does not depend on the other lines."""
        judgement, candidates = self._judgement, self._judgement.candidates
        cut, rows = candidates.statements.posts, judgement.rows
        votes = self._aspects * judgement.worth[rows, None]
        typical = closeness(unit_rows(self._facts), votes) * self._aspects
        current = -np.logaddexp(0, judgement.in_context["outdated"])
        # An order to leave, or where to go, matters though no other post is like it.
        directs = np.zeros(len(candidates.evidence.corpus), dtype=bool)
        for need in candidates.evidence.needs:
            if need.directs is not None:
                directs |= need.directs & (need.scores > 0)
        directing = self._aspects @ among("evacuate", "shelter", "warning")
        of_all = {
            "worth": -np.logaddexp(0, -judgement.alone["worth"]),
            "key fact": judgement.alone["key fact"],
            "echoes": np.log1p(candidates.echoes),
            "recurring": candidates.recurring,
            "central": np.log(candidates.evidence.centrality[candidates.posts]).clip(-3, 1),
            "language": np.log(candidates.language_share),
            "early count": candidates.recounted,
            "no verb": ~(candidates.has_verb | candidates.on("number to call")),
            "maybe cut": cut["maybe_cut"].to_numpy(),
            "odd tags": cut["odd_tags"].to_numpy() > 0,
        }
        return {name: values[rows] for name, values in of_all.items()} | {
            "current": current,
            "essential": judgement.in_context["essential"],
            "tellers": np.log(_LONE_STORY + judgement.retold.sum(axis=1)),
            "typical": typical.sum(axis=1),
            "directs": directs[candidates.posts[rows]] * np.exp(current) * directing,
            "to act on": self._aspects @ among("hotline", "shelter", "ended", "health", "rumour"),
            "soft news": self._aspects @ among("gift", "official", "other"),
        }

    def gains(self, chosen: list[int]) -> Floats:
        judgement, counts = self._judgement, self._judgement.candidates.counts
        if judgement.candidates.pinned[chosen].all():
            return self._spread(self._leads() * (self._good > self._least_good))
        rows, lines = judgement.rows, np.flatnonzero(np.isin(judgement.rows, chosen))

        def untold(matrix: csr_array) -> Floats:
            return matrix @ (matrix[lines].sum(axis=0) == 0)

        new = (1 - self._alike[lines]).prod(axis=0)
        told = self._aspects[lines].sum(axis=0)
        facts = self._facts @ (self._fact_weights * (self._facts[lines].sum(axis=0) == 0))
        topics = self._terms.multiply(self._term_voices * (self._terms[lines].sum(axis=0) == 0))
        crowd, particular = self._aspects @ told, untold(self._particulars) > 0
        given = counts.gives[chosen].any(axis=0)
        new_figure = counts.gives[rows] @ ~given
        same_figure = counts.gives[rows] @ (given & counts.told_once) & ~new_figure
        second_count = counts.tolls[rows] @ counts.tolls[chosen].any(axis=0)
        gains = _weighed(
            {
                "new story": np.log(_NOTHING_NEW + new),
                "new facts": np.log(_NOTHING_NEW + facts / self._most_facts),
                "new topic": np.log1p(topics.max(axis=1).toarray().ravel()),
                "new gist": untold(self._gist),
                "new aspect": self._aspects @ (_ASPECT_AGAIN**told * self._main),
                "same aspect": crowd,
                "same aspect and names": np.minimum(crowd, 1) * ~particular,
                "few details": 1 / (1 + untold(self._details)),
                "same number": self._numbers @ self._numbers[lines].sum(axis=0) > 0,
                "new figure": new_figure,
                "same figure": same_figure,
                "second count": second_count,
            }
        )
        wanted = (self._good * new > self._least_good) & (self._merit + gains > self._least_score)
        wanted &= new > _LEAST_NEW
        # "Explosion rips plant" and "Explosion hits plant" differ in nothing that matters.
        new_name = untold(self._names) > 0
        specific = new_name | (untold(self._numbers) > 0)
        wanted &= (self._aspects @ among("event") < 0.5) | specific | (untold(self._subjects) > 0)
        if judgement.candidates.fewness > 0.5:
            wanted &= ~same_figure | specific
        # An earlier count can stand beside a later one only if it is another place's.
        earlier = second_count & (judgement.candidates.recounted[rows] > 0)
        wanted &= ~earlier | new_figure | self.lasting[rows] | new_name
        return self._spread(np.exp(gains) * wanted)

    def _leads(self) -> Floats:
        """The event itself, as it is still known to be, and not only by way of its toll."""
        judgement = self._judgement
        candidates, rows = judgement.candidates, judgement.rows
        opening = probability(judgement.alone["opening"][rows]) ** _OPENING_POWER
        current = probability(-judgement.in_context["outdated"]) * (1 - candidates.recounted[rows])
        tells = _OPENS_ASIDE + self._aspects @ among("event")
        flaws = 1 * candidates.unsure[rows] + candidates.counts.unsettled[rows].any(axis=1)
        # Its other merits do not count: a toll has more, and will get its own line.
        return opening * current * tells * _OPENING_FLAW**flaws * np.exp(-self._merit)


def _weighed(measures: dict[str, np.ndarray]) -> Floats:
    return np.sum([_WEIGHTS[name] * values for name, values in measures.items()], axis=0)
