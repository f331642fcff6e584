"""What a brief values in a statement on a topic that has many posts, or no running story."""

import numpy as np

from microsumm.briefing.candidates import closeness
from microsumm.briefing.judgement import Judgement
from microsumm.briefing.running_story import standing
from microsumm.corpus.bag import columns_of
from microsumm.corpus.tokens import STOP
from microsumm.corpus.wording import Wording
from microsumm.digest.facts import Untold
from microsumm.types import Floats

# What is left of a score for each flaw, such as needing its post to be understood, and for each
# line that its theme already has.
_FLAW, _SAME_THEME = 0.35, 0.35
_SHOUTING = 0.5
_PLENTY = 300  # Statements.
# Fewer terms than this, names aside, say little.
_LEAST_TERMS = 4
_WORDS_A_THEME, _LINES_A_THEME, _SIZE_POWER = 35, 3, 0.3
_ECHO_POWER, _NO_RECURRENCE = 0.35, 0.2


class Topics:
    """For each of the largest themes, what its posts most often say."""

    def __init__(self, judgement: Judgement, words: int) -> None:
        candidates = judgement.candidates
        statements, marks = candidates.statements, candidates.marks
        self._untold, self._added = Untold(candidates.facts(np.ones(len(statements)))), 0
        self._agreeing, self._unsaid = candidates.support.agreeing, np.ones(len(statements), bool)
        self.lasting = np.zeros(len(statements), dtype=bool)
        self._themes = np.zeros(len(statements), dtype=int)
        cut, cues, wording = statements.posts, candidates.cues, statements.derived(Wording)
        flaws = [
            cut["odd_tags"],
            cut["maybe_cut"],
            cut["start"] > 0,
            cut["sentences"] > 1,
            cut["shouted"] | (cues["capitals"] > _SHOUTING),
            cues["personal"],
            statements.texts.str.contains(r"^[\x22“'‘]"),
            marks.has("this", "teaser", "teasing"),
            marks.has("we", "you"),
            marks.starts_with("sequel", "contrast", "commands"),
            ~candidates.has_verb,
        ]
        flawed = sum(np.asarray(flaw, dtype=bool) for flaw in flaws)
        # An appeal, a slogan or a remark reports nothing, so its theme may get fewer lines.
        bids = marks.starts_with("commands", "act") | marks.has("we", "you", "this")
        bids |= cues["personal"].to_numpy()
        said = statements.words.count((statements.stems.ids != STOP) & ~wording.names)
        self.quality = (
            _FLAW**flawed
            * ~(bids & (len(statements) > _PLENTY))
            * (said / _LEAST_TERMS).clip(max=1) ** 3
            * (1 + candidates.echoes) ** _ECHO_POWER
            * (_NO_RECURRENCE + candidates.recurring)
            * candidates.language_share
            * np.sqrt(standing(judgement))
        )
        self._most = _LINES_A_THEME if candidates.evidence.themes else len(statements)
        if themes := candidates.evidence.themes:
            self._themes = themes.themes[candidates.posts]
            largest = themes.ranked[: max(words // _WORDS_A_THEME, 2)]
            members = self._themes[:, None] == largest
            typicality = closeness(statements.tfidf, members * 1.0)
            self.quality *= typicality.max(axis=1) * (members @ members.sum(axis=0) ** _SIZE_POWER)

    def gains(self, chosen: list[int]) -> Floats:
        for row in chosen[self._added :]:
            self._untold.add(row)
            self._unsaid[columns_of(self._agreeing, row)] = False
        self._added = len(chosen)
        lines = (self._themes[:, None] == self._themes[chosen]).sum(axis=1)
        wanted = self._unsaid & (lines < self._most)
        return np.sqrt(self._untold.gains()) * _SAME_THEME**lines * wanted
