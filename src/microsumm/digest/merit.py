"""From 0 to 1, how good a line each post makes for a reader, whatever else is shown."""

from collections.abc import Sequence

import numpy as np
import polars as pl

from microsumm.corpus import Corpus
from microsumm.digest.appeal import brevity
from microsumm.digest.tolls import Toll
from microsumm.types import Floats

FIT_TO_SHOW = 0.1
CUT_OFF = 0.55
_FLAWS = {"cut_off": CUT_OFF, "reply": 0.7, "banter": 0.5, "stamped": 0.5}
_SYMPATHY, _RARE_LANGUAGE = 0.4, 0.25
# An early count that has since risen misleads less than one that was too high.
_SUPERSEDED, _OVERSTATED = 0.8, 0.4
_MOST_TAGS = 4
# Merit by the chance of informing, with straight lines between.
_CHANCES, _MERITS = (0, 0.4, 0.6, 0.8), (0, 0.1, 0.2, 1)


def form_merit(corpus: Corpus, cues: pl.DataFrame, shares: Floats) -> Floats:
    tags = np.expm1(cues["hashtags"].to_numpy()) + np.expm1(cues["mentions"].to_numpy())
    return (
        np.prod([factor ** cues[flaw].to_numpy() for flaw, factor in _FLAWS.items()], axis=0)
        * (_MOST_TAGS / np.maximum(tags, _MOST_TAGS))
        * brevity(corpus) ** 2
        * np.maximum(shares**0.4, _RARE_LANGUAGE)
    )


def disaster_merit(cues: pl.DataFrame, informative: Floats) -> Floats:
    return np.interp(informative, _CHANCES, _MERITS) * _SYMPATHY ** cues["sympathy"].to_numpy()


def timeliness(tolls: Sequence[Toll]) -> Floats:
    factors = [np.where(t.overstated, _OVERSTATED, _SUPERSEDED**t.superseded) for t in tolls]
    return np.prod(factors, axis=0)
