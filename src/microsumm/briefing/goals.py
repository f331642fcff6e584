"""What a brief values in a statement: on a disaster, and on any other topic."""

import numpy as np

from microsumm.briefing.candidates import Candidates
from microsumm.briefing.features import features_of
from microsumm.briefing.model import Model
from microsumm.briefing.subjects import SUBJECTS
from microsumm.corpus.profiles import profiles
from microsumm.digest.facts import Untold
from microsumm.types import Floats

P = dict(  # noqa: C408
    subj=0.55,
    again=0.2,
    prev=0.7,
    voices=0.1,
    q=3.5,
    imp=0.8,
    second=0.5,
    gp=0.8,
    floor=0.35,
    actfloor=0.2,
    typ=0.7,
    lone=0.8,
    fig=0.3,
    lang=0.5,
    old=0.4,
    samefig=0.4,
    told=0.5,
    share=0.05,
    act=0.01,
    cut=0.5,
    story=0.35,
    rec=0.5,
)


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
        voices = candidates.voices
        self.quality = (
            (worth >= least)
            * ~candidates.stale
            * (1 + candidates.echoes) ** P["story"]
            * (0.2 + candidates.recurring) ** P["rec"]
            * worth ** P["q"]
            * key_fact ** P["imp"]
            * candidates.language_share ** P["lang"]
            * np.where(voices > 1, voices ** P["voices"], P["lone"])
            * P["old"] ** (candidates.old & candidates.marks.has("passing"))
            * P["cut"] ** candidates.statements.posts["maybe_cut"].to_numpy()
        )
        shares = np.maximum(candidates.votes @ candidates.subjects, P["act"] * acts)
        weights = (shares / P["share"]).clip(max=1) ** P["prev"] * [s.weight for s in SUBJECTS]
        self._answers = weights * candidates.typicality ** P["typ"] * candidates.subjects
        self._particulars = candidates.statements.derived(profiles).particulars

    def gains(self, chosen: list[int]) -> Floats:
        candidates = self._candidates
        if candidates.pinned[chosen].all():
            return self._leads()
        told = candidates.subjects[chosen].sum(axis=0)
        answers = np.sort(self._answers * P["again"] ** told, axis=1)
        given = candidates.current[chosen].any(axis=0)
        figures = candidates.current @ (1.0 * ~given)
        gains = (
            self._facts.gains(chosen) ** P["gp"]
            + P["subj"] * (answers[:, -1] + P["second"] * answers[:, -2])
            + P["fig"] * figures
        )
        unnamed = self._particulars @ (self._particulars[chosen].sum(axis=0) == 0) == 0
        nothing_new = unnamed & ~(candidates.subjects @ (told == 0))
        return (
            gains
            * P["told"] ** nothing_new
            * P["samefig"] ** ((candidates.current @ given) & (figures == 0))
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
        self._facts, statements = _Facts(candidates), candidates.statements
        self._themes = np.zeros(len(statements), dtype=int)
        flaws = statements.posts["odd_tags"].to_numpy() + statements.posts["maybe_cut"].to_numpy()
        flaws += (
            (candidates.cues["capitals"].to_numpy() > 0.5)
            + candidates.marks.has("this", "teaser").astype(int)
            + candidates.marks.starts_with("sequel", "contrast")
        )
        self.quality = (
            candidates.voices**0.3
            * candidates.language_share
            * 0.3**flaws
            * (statements.words.lengths / 8).clip(max=1) ** 2
        )
        if themes := candidates.evidence.themes:
            self._themes = themes.themes[candidates.posts]
            largest = themes.ranked[: max(words // 40, 2)]
            sizes = np.bincount(themes.themes + 1)[themes.themes[candidates.posts] + 1]
            self.quality *= (
                np.isin(self._themes, largest) * themes.typicality[candidates.posts] * sizes**0.3
            )

    def gains(self, chosen: list[int]) -> Floats:
        lines = (self._themes[:, None] == self._themes[chosen]).sum(axis=1)
        return np.sqrt(self._facts.gains(chosen)) * 0.4**lines
