"""Expected coverage: how much of a person's summary a set of posts can be expected to hold.

The number of times that such a summary has each gram is taken to be Poisson. The n-th use of a
gram is then worth the chance that the summary has it n times or more, so the whole is submodular.
"""

import numpy as np

from microsumm.digest.grams import Grams
from microsumm.digest.model import Weights
from microsumm.types import Floats

# A post that missed the shortlist is taken to be this much as likely a pick as one that made it.
_LEFT_OUT_APPEAL = 0.5


def expected_counts(grams: Grams, appeal: Floats, picks: int, left_out: int) -> Floats:
    """Of each gram, in a summary of `picks` posts that are drawn in proportion to `appeal`."""
    unseen = 1 + _LEFT_OUT_APPEAL * grams.elsewhere / np.maximum(grams.held, 1)
    total = appeal.sum() + _LEFT_OUT_APPEAL * left_out * appeal.mean()
    return grams.presence.T @ appeal * unseen * picks / total


class Coverage:
    def __init__(self, grams: Grams, expected: Floats, weights: Weights) -> None:
        self._grams = grams
        raised = np.maximum(expected, expected ** (1 - weights.rarity))
        self._rate = raised * np.exp(weights.scale)
        worth = np.where(grams.is_term, weights.term, 1) * np.where(grams.weak, weights.weak, 1)
        self._uses = np.zeros(len(worth))
        # Both are scaled by `worth`: the chance of exactly as many uses as so far, and of more.
        self._exactly = worth * np.exp(-self._rate)
        self.next_use = worth * -np.expm1(-self._rate)

    def gains(self) -> Floats:
        """What each post would add."""
        return self._grams.presence @ self.next_use

    def add(self, row: int) -> None:
        used = self._grams.of_post(row)
        self._uses[used] += 1
        self._exactly[used] *= self._rate[used] / self._uses[used]
        self.next_use[used] = np.maximum(self.next_use[used] - self._exactly[used], 0)
