"""What a statement speaks of, by word lists. They reach where the model has few words."""

import numpy as np

from microsumm.briefing.marks import Marks
from microsumm.corpus import Corpus
from microsumm.corpus.lexicon import Lexicon
from microsumm.corpus.wording import STATES, Wording
from microsumm.digest.cues import CUE_FILE, PHONE
from microsumm.digest.statements import Statements
from microsumm.types import Mask

NAMES = (
    "number to call",
    *"""disputed ended dead injured missing needs giving shelter health warning advice
    evacuation casualties declared suspect record easing closure cause charged rescue power
    damage forces aid strikes water roads transport schools hospitals buildings disease""".split(),
)
_ENDING = ("ordered", "unsafe", "at_large", "outage", "burning")


def subjects_of(statements: Corpus) -> Mask:
    """A row for each statement, and a column for each of `NAMES`."""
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
