"""A first look at a very large input, for the posts that may be about one place."""

from functools import lru_cache

import numpy as np
import polars as pl

from microsumm.corpus.copies import copy_keys
from microsumm.corpus.lexicon import spaced_words
from microsumm.geo.gazetteer import gazetteer
from microsumm.geo.keys import name_keys


def may_be_about(spaced: pl.Series, place: str) -> pl.DataFrame:
    """The `row` of each of `spaced_words` with the place's `name`, or that of a place within it."""
    found = spaced.str.extract_many(_names(place), overlapping=True)
    return found.to_frame("name").with_row_index("row").explode("name").drop_nulls()


@lru_cache(maxsize=1)
def _names(place: str) -> list[str]:
    world, own = gazetteer(), pl.Series([place.partition(",")[0]])
    areas = world.look_up(name_keys(own))["entry"].to_numpy()
    inside = np.isin(world.lineages(np.arange(len(world.names))), areas).any(axis=1)
    within = spaced_words(copy_keys(world.names.gather(np.flatnonzero(inside)))["key"])
    # Its own name also counts within a hashtag, or with a particle before it.
    name = copy_keys(own)["key"][0]
    return sorted({name, name.replace(" ", ""), name_keys(own)[0], *within} - {""})
