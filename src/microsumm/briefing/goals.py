"""What a brief values in a statement: on a disaster, and on any other topic."""

import numpy as np

from microsumm.briefing.candidates import Candidates, closeness
from microsumm.briefing.features import features_of
from microsumm.briefing.model import Model
from microsumm.briefing.subjects import SUBJECTS
from microsumm.corpus.profiles import profiles
from microsumm.corpus.tokens import STOP
from microsumm.corpus.wording import Wording
from microsumm.digest.facts import Untold
from microsumm.types import Floats, Mask

# The numbers for disasters come from a search for key facts and worth on the development events.
# Below this probability of being worth passing on, an empty line is better.
_LEAST_WORTH, _FEW_STATEMENTS = 0.35, 40
_WORTH_POWER, _KEY_FACT_POWER, _VOICES_POWER, _LANGUAGE_POWER = 4, 1.3, 0.1, 0.4
# What is left of a statement's quality if it has one source; has no verb; says "dozens"; may be cut
# off; or is a forecast, whose time is past or unknown.
_LONE, _NO_VERB, _VAGUE, _MAYBE_CUT = 0.8, 0.5, 0.5, 0.15
_OLD_FORECAST, _UNDATED_FORECAST = 0.15, 0.4
# Of counts that no key figure settles, the first posted keeps this much against the last.
_FIRST_COUNT = 0.2
# Beside untold facts, of which the best has 1: what a subject, a second one and a key figure add.
_FACTS_POWER, _SUBJECT, _SECOND_SUBJECT, _FIGURE = 0.8, 0.55, 0.5, 0.3
# A subject counts in full from this share of the statements. One to act on always has the least.
_FULL_SHARE, _LEAST_SHARE, _SHARE_POWER, _TYPICALITY_POWER = 0.05, 0.003, 0.7, 0.7
# What is left of a subject's worth, and of the whole score, for each line that it already has.
_SUBJECT_AGAIN, _CROWDED = 0.2, 0.85
# What is left if it adds no subject or name; counts a part of a toll that is given; or has lapsed.
_NOTHING_NEW, _PART, _LAPSED = 0.4, 0.3, 0.6
# The share of its gist that no line may have yet.
_LEAST_UNTOLD = 0.4
# Without a new name it needs so many new details, and more for each line that its subject has.
_LEAST_DETAILS, _DETAILS_A_LINE = 2, 1
# Among so few statements, shared words are more often chance than a repeat.
_SELDOM_REPEATING = 150
# What is left of a first line's score for each thing that it lacks.
_LEAD_FLAW, _LEAD_VOICES_POWER = 0.3, 0.2

# On other topics there is no model. What is left of a score for each flaw, such as needing its post
# to be understood, and for each line that its theme already has.
_FLAW, _SAME_THEME = 0.35, 0.35
_SHOUTING = 0.5
# Fewer terms than this, names aside, say little.
_LEAST_TERMS = 4
_WORDS_A_THEME, _LINES_A_THEME, _SIZE_POWER = 35, 3, 0.3
_ECHO_POWER, _NO_RECURRENCE = 0.35, 0.2


class _Facts:
    """The digest's count of untold names, numbers and actions; at first 1 for the best."""

    def __init__(self, candidates: Candidates) -> None:
        self._untold, self._added = Untold(candidates.facts), 0
        self._scale = self._untold.gains().max() + 1e-9

    def gains(self, chosen: list[int]) -> Floats:
        for row in chosen[self._added :]:
            self._untold.add(row)
        self._added = len(chosen)
        return self._untold.gains() / self._scale


class Situation:
    """The main statement, a line on each subject that matters, and what many posts say."""

    def __init__(self, candidates: Candidates, model: Model) -> None:
        self._candidates, self._facts = candidates, _Facts(candidates)
        self.worth, key_fact = model.probabilities(*features_of(candidates)).T
        self.quality = (
            self._is_fit()
            * self.worth**_WORTH_POWER
            * key_fact**_KEY_FACT_POWER
            * _corroboration(candidates)
            * _freshness(candidates)
            * candidates.language_share**_LANGUAGE_POWER
            * _NO_VERB ** ~(candidates.has_verb | candidates.on("number to call"))
            * _MAYBE_CUT ** candidates.statements.posts["maybe_cut"].to_numpy()
        )
        least = _LEAST_SHARE * np.array([subject.to_act_on for subject in SUBJECTS])
        shares = np.maximum(candidates.votes @ candidates.subjects, least) / _FULL_SHARE
        weights = shares.clip(max=1) ** _SHARE_POWER * [subject.weight for subject in SUBJECTS]
        self._answers = weights * candidates.typicality**_TYPICALITY_POWER * candidates.subjects
        self._names = candidates.statements.derived(profiles).names
        self._gist = candidates.gist.power(2)

    def _is_fit(self) -> Mask:
        candidates, fit = self._candidates, self.worth >= _LEAST_WORTH
        # The model knows what many posts make of a fact. Among a few, a subject is sign enough.
        if len(fit) <= _FEW_STATEMENTS:
            fit |= candidates.subjects.any(axis=1) | candidates.cues["hazard"].to_numpy()
        return fit & ~candidates.stale & ~candidates.elsewhere

    def gains(self, chosen: list[int]) -> Floats:
        candidates = self._candidates
        if candidates.pinned[chosen].all():
            return self._leads()
        told, gives = candidates.subjects[chosen].sum(axis=0), candidates.counts.gives
        answers = np.sort(self._answers * _SUBJECT_AGAIN**told, axis=1)
        figures = gives @ (1.0 * ~gives[chosen].any(axis=0))
        gains = (
            self._facts.gains(chosen) ** _FACTS_POWER
            + _SUBJECT * (answers[:, -1] + _SECOND_SUBJECT * answers[:, -2])
            + _FIGURE * figures
        )
        # The more lines are about what is over, the less another is wanted.
        lapses = candidates.lapsed * (1 + candidates.lapsed[chosen].sum() / 2)
        return gains * np.where(figures > 0, 1, self._novelty(chosen)) * _LAPSED**lapses

    def _novelty(self, chosen: list[int]) -> Floats:
        """One line to a count, and few to a subject unless they name something new."""
        subjects, counts = self._candidates.subjects, self._candidates.counts
        told, has_subject = subjects[chosen].sum(axis=0), subjects.any(axis=1)
        lines = np.where(subjects, told, len(chosen)).min(axis=1) * has_subject
        unnamed = self._names @ (self._names[chosen].sum(axis=0) == 0) == 0
        untold = self._gist @ (self._gist[chosen].sum(axis=0) == 0)

        def recounts(among: Mask) -> Mask:
            return counts.tolls @ counts.tolls[chosen][among[chosen]].any(axis=0)

        # "Major damage in Alby" adds nothing, and nor does a third wording of an arrest.
        details = self._candidates.details
        new = details @ (details[chosen].sum(axis=0) == 0)
        needed = np.where(unnamed, _LEAST_DETAILS + _DETAILS_A_LINE * lines, 1)
        part = counts.part & counts.differs
        return (
            untold
            * (untold > _LEAST_UNTOLD)
            * ((new >= needed) | (len(new) <= _SELDOM_REPEATING))
            * _CROWDED**lines
            * _NOTHING_NEW ** (unnamed & (lines > 0))
            * np.where(part, _PART * ~recounts(part), ~recounts(~part))
        )

    def _leads(self) -> Floats:
        """What most posts have in common, best with the hazard and a place."""
        candidates = self._candidates
        terms = candidates.statements.terms.presence
        common = terms @ np.sqrt(terms.T @ candidates.votes)
        side = candidates.on("ended", "giving", "needs", "disputed", "aid", "rescue")
        side |= candidates.on("missing", "hospitals", "suspect", "warning") & ~candidates.on("dead")
        lacks = (~candidates.cues["hazard"].to_numpy()).astype(int) + ~candidates.placed + side
        return common**2 * _LEAD_FLAW**lacks * candidates.voices**_LEAD_VOICES_POWER


def _corroboration(candidates: Candidates) -> Floats:
    voices = np.where(candidates.voices > 1, candidates.voices**_VOICES_POWER, _LONE)
    recurring = np.sqrt(_NO_RECURRENCE + candidates.recurring)
    return voices * recurring * (1 + candidates.echoes) ** _ECHO_POWER


def _freshness(candidates: Candidates) -> Floats:
    counts, forecast = candidates.counts, candidates.marks.has("passing")
    undated = candidates.statements.posts["first_time"].is_null().to_numpy()
    lateness = np.interp(candidates.lateness, (0, 1), (_FIRST_COUNT, 1))
    return (
        lateness ** counts.unsettled.any(axis=1)
        * _VAGUE ** (counts.sized & ~counts.exact).any(axis=1)
        * _OLD_FORECAST ** (forecast & candidates.old)
        * _UNDATED_FORECAST ** (forecast & undated)
    )


class Topics:
    """For each of the largest themes, what its posts most often say."""

    def __init__(self, candidates: Candidates, words: int) -> None:
        self._facts, statements, marks = _Facts(candidates), candidates.statements, candidates.marks
        self._themes = np.zeros(len(statements), dtype=int)
        cut, cues, wording = statements.posts, candidates.cues, statements.derived(Wording)
        flaws = [
            cut["odd_tags"],
            cut["maybe_cut"],
            cut["start"] > 0,
            cut["sentences"] > 1,
            cues["capitals"] > _SHOUTING,
            cues["personal"],
            statements.texts.str.contains(r"^[\x22“'‘]"),
            marks.has("this", "teaser"),
            marks.has("we", "you"),
            marks.starts_with("sequel", "contrast", "commands"),
            ~candidates.has_verb,
        ]
        said = statements.words.count((statements.stems.ids != STOP) & ~wording.names)
        self.quality = (
            _FLAW ** sum(np.asarray(flaw, dtype=bool) for flaw in flaws)
            * (said / _LEAST_TERMS).clip(max=1) ** 3
            * (1 + candidates.echoes) ** _ECHO_POWER
            * (_NO_RECURRENCE + candidates.recurring)
            * candidates.language_share
        )
        self._most = _LINES_A_THEME if candidates.evidence.themes else len(statements)
        if themes := candidates.evidence.themes:
            self._themes = themes.themes[candidates.posts]
            largest = themes.ranked[: max(words // _WORDS_A_THEME, 2)]
            members = self._themes[:, None] == largest
            typicality = closeness(statements.tfidf, members * 1.0)
            self.quality *= typicality.max(axis=1) * (members @ members.sum(axis=0) ** _SIZE_POWER)

    def gains(self, chosen: list[int]) -> Floats:
        lines = (self._themes[:, None] == self._themes[chosen]).sum(axis=1)
        return np.sqrt(self._facts.gains(chosen)) * _SAME_THEME**lines * (lines < self._most)
