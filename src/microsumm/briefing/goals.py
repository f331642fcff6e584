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
from microsumm.types import Floats

P = dict(  # noqa: C408
    subj=0.55,
    again=0.2,
    prev=0.7,
    voices=0.1,
    q=4,
    imp=1.3,
    second=0.5,
    gp=0.8,
    floor=0.35,
    actfloor=0.2,
    typ=0.7,
    lone=0.8,
    fig=0.3,
    lang=0.5,
    old=0.15,
    samefig=0.4,
    told=0.25,
    share=0.05,
    act=0.01,
    cut=0.15,
    story=0.35,
    rec=0.5,
    minfresh=0.4,cent=0.0,notime=0.4,late=0.7,vague=0.5,lapsed=0.6,fresh=1.0,same=0.85,stop=0.01,line=14,part=0.3,verb=0.5,
)

_FEW_STATEMENTS = 40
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
        worth, key_fact = model.probabilities(*features_of(candidates)).T
        self.worth = worth
        acts = np.array([subject.to_act_on for subject in SUBJECTS])
        least = np.where(candidates.subjects @ acts, P["actfloor"], P["floor"])
        # The model knows what many posts make of a fact. Among a few, a subject is sign enough.
        if len(worth) <= _FEW_STATEMENTS:
            least *= ~(candidates.subjects.any(axis=1) | candidates.cues["hazard"].to_numpy())
        voices, counts = candidates.voices, candidates.counts
        self.quality = (
            (worth >= least)
            * ~(candidates.stale | candidates.elsewhere)
            * np.where(counts.unsettled.any(axis=1), 1 + P["late"] * (candidates.lateness - 0.7), 1) ** 2
            * P["vague"] ** (counts.sized & ~counts.exact).any(axis=1)
            * P["verb"] ** (~candidates.has_verb & ~candidates.on("number to call"))
            * (1 + candidates.echoes) ** P["story"]
            * (0.2 + candidates.recurring) ** P["rec"]
            * worth ** P["q"]
            * key_fact ** P["imp"]
            * candidates.language_share ** P["lang"]
            * np.where(voices > 1, voices ** P["voices"], P["lone"])
            * P["old"] ** (candidates.old & candidates.marks.has("passing"))
            * P["notime"] ** (candidates.marks.has("passing") & candidates.statements.posts["first_time"].is_null().to_numpy())
            * candidates.facts.on_topic ** P["cent"]
            * P["cut"] ** candidates.statements.posts["maybe_cut"].to_numpy()
        )
        shares = np.maximum(candidates.votes @ candidates.subjects, P["act"] * acts)
        weights = (shares / P["share"]).clip(max=1) ** P["prev"] * [s.weight for s in SUBJECTS]
        self._answers = weights * candidates.typicality ** P["typ"] * candidates.subjects
        self._particulars = candidates.statements.derived(profiles).names
        self._terms = candidates.gist.power(2)

    def gains(self, chosen: list[int]) -> Floats:
        candidates = self._candidates
        if candidates.pinned[chosen].all():
            return self._leads()
        told = candidates.subjects[chosen].sum(axis=0)
        answers = np.sort(self._answers * P["again"] ** told, axis=1)
        counts, terms = candidates.counts, self._terms
        figures = counts.gives @ (1.0 * ~counts.gives[chosen].any(axis=0))
        gains = (
            self._facts.gains(chosen) ** P["gp"]
            + P["subj"] * (answers[:, -1] + P["second"] * answers[:, -2])
            + P["fig"] * figures
        )
        unnamed = self._particulars @ (self._particulars[chosen].sum(axis=0) == 0) == 0
        new_subject = candidates.subjects @ (told == 0)
        whole = [row for row in chosen if not counts.part[row] or counts.gives[row].any()]
        recounts = (counts.tolls @ counts.tolls[whole].any(axis=0)) & (figures == 0)
        recounts_part = counts.tolls @ counts.tolls[np.setdiff1d(chosen, whole).astype(int)].any(axis=0)
        fresh = terms @ (terms[chosen].sum(axis=0) == 0)
        crowd = np.where(candidates.subjects, told, 99).min(axis=1) % 99
        return (
            gains
            * P["told"] ** (unnamed & ~new_subject & (figures == 0) & candidates.subjects.any(axis=1))
            * np.where(recounts, P["part"] * (counts.part & ~recounts_part & counts.differs), 1)
            * np.where(figures > 0, 1, (fresh > P["minfresh"]) * fresh ** P["fresh"] * P["same"] ** crowd)
            * P["lapsed"] ** (candidates.lapsed * (1 + candidates.lapsed[chosen].sum() / 2))
        )

    def _leads(self) -> Floats:
        """What most posts have in common, best with the hazard and a place."""
        candidates = self._candidates
        terms = candidates.statements.terms.presence
        common = terms @ np.sqrt(terms.T @ candidates.votes)
        side = candidates.on("ended", "giving", "needs", "disputed", "aid", "rescue")
        lacks = (~candidates.cues["hazard"].to_numpy()).astype(int) + ~candidates.placed + side
        return common**2 * 0.3**lacks * candidates.voices**0.2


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
