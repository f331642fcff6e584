"""The aspects of an event that a duty officer asks about."""

import numpy as np

from microsumm.types import Mask

ASPECTS = tuple(
    """event cause probe record official other
    level ended emergency suspect transport closure
    toll injured missing victim displaced rescue hospital
    damage cost utility
    warning forecast evacuate advice health
    hotline shelter needs donate responders aid gift
    rumour""".split()
)
"""benchmarks/labels/README.md says what each covers."""


def among(*aspects: str) -> Mask:
    """Of `ASPECTS`."""
    return np.isin(ASPECTS, aspects)
