"""The words that tell which kinds of figure a post's numbers could be."""

from functools import cache

import numpy as np
import polars as pl

from microsumm.figures.patterns import CODES, REACH
from microsumm.figures.tokens import Tokens, folded
from microsumm.figures.vocabulary import KINDS, hints
from microsumm.types import Ints

# So much further away is a cue for each sentence end on the way.
_PER_SENTENCE = 6
_MEASURED_BY = {CODES["area"]: "burned", CODES["speed"]: "wind"}


def nearest_cues(tokens: Tokens, numbers: Ints) -> pl.DataFrame:
    """For each `position` of a number and each `label` that has a word near it: that `cue`."""
    sentences = tokens.have(".", "?").cumsum() * _PER_SENTENCE + np.arange(len(tokens.codes))
    found = [pl.DataFrame(schema={"position": pl.Int64, "label": pl.String, "cue": pl.Int64})]
    for (label,), own in _cues(tokens).group_by("label", maintain_order=True):
        cues = own["position"].to_numpy()
        following = np.searchsorted(cues, numbers)
        sides = cues[np.stack([following, following - 1]).clip(0, len(cues) - 1)]
        within = (tokens.rows[sides] == tokens.rows[numbers]) & (abs(sides - numbers) <= REACH)
        distances = np.where(within, abs(sentences[sides] - sentences[numbers]), np.inf)
        nearest = np.choose(distances.argmin(axis=0), sides)
        pairs = pl.select(position=numbers, label=pl.lit(label), cue=nearest)
        found.append(pairs.filter(within.any(axis=0)))
    return pl.concat(found)


def _cues(tokens: Tokens) -> pl.DataFrame:
    meanings = pl.DataFrame({"meaning": [*KINDS, "earthquake"], "label": [*KINDS, "magnitude"]})
    named = tokens.meaning(meanings["meaning"]).join(meanings, on="meaning")
    measured = tokens.of("area", "speed").with_columns(
        label=pl.col("code").replace_strict(_MEASURED_BY)
    )
    hinting = _hints(tokens.languages)
    hinted = tokens.worded(hinting["word"]).join(hinting, on="word")
    tables = (table.select("position", "label") for table in (named, measured, hinted))
    return pl.concat(tables).sort("position", "label")


@cache
def _hints(languages: tuple[str, ...]) -> pl.DataFrame:
    return hints(languages).select("label", word=folded(pl.col("entry"))).unique()
