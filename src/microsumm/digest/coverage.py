"""Expected coverage: how much of a person's summary a set of posts can be expected to hold.

The number of times that such a summary has each gram is taken to be Poisson. The n-th use of a
gram then scores the chance that the summary has it n times or more, so the whole is submodular.
"""

import numpy as np

from microsumm.corpus.bag import columns_of
from microsumm.digest.grams import Grams
from microsumm.types import Floats

# A post that missed the shortlist is taken to be this much as likely a pick as one that made it.
_LEFT_OUT = 0.25
# Below 1, this brings common wording down toward rare wording: a repeat less in 20 lines
# about a disaster. On an election it costs 0.01 ROUGE.
_FREQUENCY_POWER = 0.85


class Coverage:
    def __init__(self, grams: Grams, salience: Floats, picks: int, *, disaster: bool) -> None:
        """For a summary of `picks` posts that are drawn in proportion to `salience`."""
        self._grams = grams
        chance = salience * picks / (salience.sum() + _LEFT_OUT * grams.left_out * salience.mean())
        held = np.maximum(grams.held, 1)
        spread = held + _LEFT_OUT * grams.elsewhere
        self._rate = (
            grams.presence.T @ chance / held * spread ** (_FREQUENCY_POWER if disaster else 1)
        )
        self._own = grams.extras * -np.expm1(-chance)
        self._uses = np.zeros(len(grams.weights))
        # Both are scaled by the weights: the chance of exactly as many uses as so far, and of more.
        self._exactly = grams.weights * np.exp(-self._rate)
        self._next_use = grams.weights * -np.expm1(-self._rate)

    def gains(self) -> Floats:
        """What each post would add."""
        return self._grams.presence @ self._next_use + self._own

    def add(self, row: int) -> None:
        used = columns_of(self._grams.presence, row)
        self._uses[used] += 1
        self._exactly[used] *= self._rate[used] / self._uses[used]
        self._next_use[used] = np.maximum(self._next_use[used] - self._exactly[used], 0)
