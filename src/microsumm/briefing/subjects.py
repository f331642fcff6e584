"""What a duty officer asks about, and under which heading each answer goes."""

from dataclasses import dataclass

import numpy as np

from microsumm.brief_report import AFFECTED, DAMAGE, DISPUTED, HAPPENED, HELP, STATE, WARNINGS
from microsumm.briefing.marks import Marks
from microsumm.corpus import Corpus
from microsumm.corpus.lexicon import Lexicon
from microsumm.corpus.wording import STATES, Wording
from microsumm.digest.cues import CUE_FILE, PHONE
from microsumm.digest.statements import Statements
from microsumm.types import Mask


@dataclass(frozen=True)
class Subject:
    name: str
    section: str
    weight: float = 1.0
    """How much a first line on it is worth."""
    to_act_on: bool = False
    """It is worth a line even if one post alone has it."""


# A statement goes under the section of the first subject that it has.
SUBJECTS = (
    Subject("disputed", DISPUTED, to_act_on=True),
    Subject("number to call", HELP, 2, to_act_on=True),
    Subject("ended", STATE, 1.5, to_act_on=True),
    Subject("dead", AFFECTED, 2),
    Subject("injured", AFFECTED, 1.5),
    Subject("missing", AFFECTED, 1.5),
    Subject("needs", HELP, to_act_on=True),
    Subject("giving", HELP),
    Subject("shelter", HELP, to_act_on=True),
    Subject("health", WARNINGS, to_act_on=True),
    Subject("warning", WARNINGS, 1.5, to_act_on=True),
    Subject("advice", WARNINGS, 0.5, to_act_on=True),
    Subject("evacuation", AFFECTED, 1.5, to_act_on=True),
    Subject("casualties", AFFECTED),
    Subject("declared", STATE),
    Subject("suspect", STATE),
    Subject("record", HAPPENED),
    Subject("easing", STATE),
    Subject("closure", STATE),
    Subject("cause", HAPPENED),
    Subject("charged", HAPPENED, 0.5),
    Subject("rescue", AFFECTED),
    Subject("power", DAMAGE, 1.5),
    Subject("damage", DAMAGE),
    Subject("forces", HELP),
    Subject("aid", HELP),
    Subject("strikes", HAPPENED),
    Subject("water", ""),
    Subject("roads", ""),
    Subject("transport", ""),
    Subject("schools", ""),
    Subject("hospitals", ""),
    Subject("buildings", "", 1.5),
    Subject("disease", ""),
)
NAMES = [subject.name for subject in SUBJECTS]
_ENDING = ("ordered", "unsafe", "at_large", "outage", "burning")


def subjects_of(statements: Corpus) -> Mask:
    """A row for each statement, and a column for each of `SUBJECTS`."""
    wording, cues = statements.derived(Wording).lexicon, statements.derived(Lexicon, CUE_FILE)
    lexicons = statements.derived(Lexicon, "brief-subjects.toml"), cues, wording

    marks = statements.derived(Marks)

    def has(tokens: Mask) -> Mask:
        return statements.words.count(tokens) > 0

    found = {name: has(lexicon.tokens(name)) for lexicon in lexicons for name in lexicon.names}
    found["number to call"] = statements.texts.str.contains(PHONE).to_numpy()
    found["number to call"] &= found["hotline"] | found["contact"]
    said = Statements(statements)
    ending = said.post[said.ended[:, [list(STATES).index(state) for state in _ENDING]].any(axis=1)]
    found["ended"] = has(statements.words.matching("^(?:reopen|reab|rouv|riap)"))
    found["ended"][ending] = True
    found["advice"] = marks.starts_with("advice")
    found["disputed"] = has(marks.tokens("doubt") | wording.tokens("denial"))
    found["casualties"] &= ~(found["dead"] | found["injured"] | found["missing"])
    return np.column_stack([found[name] for name in NAMES])
