"""Under which heading a post goes."""

import numpy as np

from microsumm.digest.evidence import Evidence
from microsumm.digest.model import INFORMATIVE
from microsumm.types import SECTIONS

# In the order of the sections. A reader expects "destroyed" under damage, whatever the model says.
_CUES = (
    ["casualties"],
    ["damage", "closure"],
    ["warning", "health", "evacuation"],
    ["needs", "giving", "shelter", "phone"],
)
# A cue word multiplies the odds by this, which puts 2 more lines in 100 right.
_CUED = 2.5
# General news is the largest kind by far, so it has to win clearly. Chatter goes with it.
_NEWS, _LEAST = 0.35, 0.1


def sections_of(evidence: Evidence, rows: list[int]) -> dict[int, str]:
    """By the post alone, so that a line stays where it is when it is pinned."""
    cues, odds = evidence.cues[rows], evidence.kinds[rows, INFORMATIVE]
    for column, names in enumerate(_CUES):
        odds[:, column] *= np.where(cues.select(names).to_numpy().any(axis=1), _CUED, 1)
    odds[:, SECTIONS.index("help and needs")] += _CUED * cues["phone"].to_numpy()
    odds[:, -1] = np.maximum(odds[:, -1] * _NEWS, _LEAST)
    return {row: SECTIONS[best] for row, best in zip(rows, odds.argmax(axis=1), strict=True)}
