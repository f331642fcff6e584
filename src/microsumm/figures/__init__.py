"""Key figures: the counts of dead, injured and the like, and the event's own measures.

Each post is read on its own into `claims` (`screen`, `tokens`, `grammar`, `manner`, `cues`,
`links`, `mentions`). To `settle` them, they are sorted by what they count (`subject`, `scope`,
`order`, `credence`, `questions`), weighed (`tally`, `path`, `evidence`, `model`) and given their
sources (`history`).
"""

from microsumm.figures.claims import condense, find_claims
from microsumm.figures.sampled import estimated, with_own_copies
from microsumm.figures.settle import claims_on, judged, key_figures, scoped, settled
from microsumm.figures.strata import figure_strata
from microsumm.figures.subject import hazard_of
from microsumm.figures.vocabulary import unread_notice

__all__ = [
    "claims_on",
    "condense",
    "estimated",
    "figure_strata",
    "find_claims",
    "hazard_of",
    "judged",
    "key_figures",
    "scoped",
    "settled",
    "unread_notice",
    "with_own_copies",
]
