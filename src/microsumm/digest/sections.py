"""Under which heading a post goes."""

import polars as pl

from microsumm.corpus.corpus import FEW_POSTS
from microsumm.digest.model import INFORMATIVE
from microsumm.types import SECTIONS, Floats

_AFFECTED, _DAMAGE, _ADVICE, _HELP, _OTHER = range(len(SECTIONS))
# General news is the largest kind by far, so it has to win clearly.
_NEWS_WEIGHT = 0.3
# Not all that closes is damage. With no word for damage or for what can have it, the model has
# to be this sure.
_SURE = 0.7
# After a train crash every post has the train: a word in this share of the posts shows nothing.
_UBIQUITOUS = 0.6
# The labelled posts put a hotline or a shelter under any kind, and an order to leave with the
# displaced. A reader looks for each in one place, so it gets this much more there.
_TO_ACT_ON = 1.0
# An appeal names the damage that it is for. It counts as an appeal from this probability on.
_PLAUSIBLE = 0.25


def section_shares(cues: pl.DataFrame, kinds: Floats) -> Floats:
    """A column for each of `SECTIONS`."""
    odds, cue = kinds[:, INFORMATIVE] + 1e-9, pl.col
    odds[:, _OTHER] *= _NEWS_WEIGHT
    named = pl.col("damage", "infrastructure")
    telling = named & ((named.mean() < _UBIQUITOUS) | (pl.len() < FEW_POSTS))
    unsupported = ~cues.select(pl.any_horizontal(telling)).to_series().to_numpy()
    doubted = odds[:, _DAMAGE] * unsupported * (odds[:, _DAMAGE] < _SURE)
    odds[:, _DAMAGE] -= doubted
    odds[:, _OTHER] += doubted
    offers = cue("phone") & (cue("hotline") | cue("contact"))
    offers |= cue("shelter") & cue("direction")
    offers |= cue("needs") & pl.Series(odds[:, _HELP] >= _PLAUSIBLE)
    orders = cue("evacuation") & cue("direction") & ~offers & ~cue("casualties")
    odds[:, [_HELP, _ADVICE]] += _TO_ACT_ON * cues.select(help=offers, advice=orders).to_numpy()
    return odds / odds.sum(axis=1, keepdims=True)
