"""Expected coverage: how much of a person's summary a set of posts can be expected to hold.

The number of times that such a summary has each gram is taken to be Poisson. The n-th use of a
gram is then worth the chance that the summary has it n times or more, so the whole is submodular.
"""

import numpy as np

from microsumm.digest.grams import Grams
from microsumm.digest.model import Weights
from microsumm.types import Floats, Ints

# A post that missed the shortlist is taken to be this much as likely a pick as one that made it.
_LEFT_OUT_APPEAL = 0.25


class Coverage:
    def __init__(self, grams: Grams, appeal: Floats, picks: int, weights: Weights) -> None:
        """For a summary of `picks` posts that are drawn in proportion to `appeal`."""
        self._grams = grams
        total = appeal.sum() + _LEFT_OUT_APPEAL * grams.left_out * appeal.mean()
        chance = appeal * picks / total
        held = np.maximum(grams.held, 1)
        spread = held + _LEFT_OUT_APPEAL * grams.elsewhere
        self._rate = grams.presence.T @ chance / held * spread ** (1 - weights.rarity)
        self._own = grams.extras * -np.expm1(-chance)
        worth = np.where(grams.is_term, weights.term, 1) * np.where(grams.weak, weights.weak, 1)
        self._uses = np.zeros(len(worth))
        # Both are scaled by `worth`: the chance of exactly as many uses as so far, and of more.
        self._exactly = worth * np.exp(-self._rate)
        self._next_use = worth * -np.expm1(-self._rate)

    def gains(self) -> Floats:
        """What each post would add."""
        return self._grams.presence @ self._next_use + self._own

    def add(self, row: int) -> None:
        used = self._grams.of_post(row)
        self._uses[used] += 1
        self._exactly[used] *= self._rate[used] / self._uses[used]
        self._next_use[used] = np.maximum(self._next_use[used] - self._exactly[used], 0)

    def new_terms(self, row: int) -> Ints:
        """The post's terms that are still unused."""
        grams = self._grams.of_post(row)
        return grams[self._grams.is_term[grams] & (self._uses[grams] == 0)]
