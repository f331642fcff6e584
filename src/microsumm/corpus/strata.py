"""How a first, cheap look at a very large input says which posts must not be left to chance.

It puts posts into strata, such as the evacuation orders for one place. Some posts of each stratum
are then read closely, however small it is.
"""

from dataclasses import dataclass
from datetime import timedelta

import polars as pl


@dataclass(frozen=True)
class Quota:
    """What is taken from one family of strata, in an input of up to a million posts."""

    name: str
    total: int
    """The most strata, and the most distinct posts that are drawn from them all."""
    drawn: int = 0
    """From each stratum at random, the much copied more likely."""
    latest: int = 0
    """From each stratum, besides."""
    period: timedelta | None = None
    """With this, the strata are the periods in which the posts first appear."""


Strata = dict[Quota, pl.DataFrame]
"""A post's `row`, and in any other columns a stratum that it belongs to. It may have several."""
