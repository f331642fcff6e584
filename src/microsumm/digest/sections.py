"""Under which heading a post goes."""

import numpy as np
import polars as pl

from microsumm.digest.model import INFORMATIVE
from microsumm.types import SECTIONS, Floats

# In the order of the sections. A reader expects "destroyed" under damage, whatever the model says.
_CUES = (
    ["casualties"],
    ["damage", "closure"],
    ["warning", "evacuation"],
    ["needs", "giving", "shelter", "phone"],
)
_CUED, _UNCUED = 2.5, 0.7
_LEAST = 0.15


def sections_of(cues: pl.DataFrame, kinds: Floats) -> list[str]:
    odds = kinds[:, INFORMATIVE].copy()
    for column, names in enumerate(_CUES):
        odds[:, column] *= np.where(cues.select(names).to_numpy().any(axis=1), _CUED, _UNCUED)
    odds[:, -1] = np.maximum(odds[:, -1] * _UNCUED, _LEAST)
    return [SECTIONS[column] for column in odds.argmax(axis=1)]
