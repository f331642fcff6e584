"""The aspects of an event that a duty officer asks about, and the heading of each."""

import numpy as np

from microsumm.brief_report import AFFECTED, DAMAGE, DISPUTED, HAPPENED, HELP, STATE, WARNINGS
from microsumm.types import Mask

_BY_SECTION = {
    HAPPENED: "event cause probe record official other",
    STATE: "level ended emergency suspect transport closure",
    AFFECTED: "toll injured missing victim displaced rescue hospital",
    DAMAGE: "damage cost utility",
    WARNINGS: "warning forecast evacuate advice health",
    HELP: "hotline shelter needs donate responders aid gift",
    DISPUTED: "rumour",
}
SECTION_OF = {aspect: section for section, own in _BY_SECTION.items() for aspect in own.split()}
ASPECTS = tuple(SECTION_OF)
"""benchmarks/labels/README.md says what each covers."""


def among(*aspects: str) -> Mask:
    """Of `ASPECTS`."""
    return np.isin(ASPECTS, aspects)
