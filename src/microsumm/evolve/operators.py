"""Make a new solution from old ones. A solution is a mask over the posts."""

from collections.abc import Sequence

import numpy as np

from microsumm.corpus import Corpus
from microsumm.methods import Budget, Picks
from microsumm.types import Floats, Ints, Mask

_WHOLE_EVENT_CHANCE = 0.2


def bit_chances(parents: Mask, scale: float, bandwidth: float) -> Floats:
    """Eq. 9, with the minus sign that it lacks: how likely the mutant is to hold each post."""
    # Three bits have eight settings, so the curve is looked up, not worked out for each post.
    base, plus, minus = np.indices((2, 2, 2)).reshape(3, -1)
    steepness = 2 * bandwidth / (1 + 2 * scale)
    curve = 1 / (1 + np.exp(-steepness * (base + scale * (plus - minus) - 0.5)))
    bits = parents.view(np.uint8)
    return curve.take(4 * bits[0] + 2 * bits[1] + bits[2])


def mutate(chances: Floats, rng: np.random.Generator) -> Mask:
    return rng.random(len(chances)) <= chances


def cross(current: Mask, mutant: Mask, rate: float, rng: np.random.Generator) -> Mask:
    return np.where(rng.random(len(current)) <= rate, mutant, current)


class Repair:
    """Cuts a trial, which holds far too many posts, down to a summary of an allowed size."""

    def __init__(
        self,
        corpus: Corpus,
        budget: Budget,
        smallest: int,
        wanted: Mask,
        rankings: Sequence[Floats | None],
    ) -> None:
        """Posts that are not `wanted` only ever fill up. Each repair takes one of the `rankings`
        at random; None among them ranks posts by how many of the trial's parents hold them."""
        self._corpus, self._budget, self._smallest, self._wanted = corpus, budget, smallest, wanted
        self._orders = [None if r is None else self._best_first(r) for r in rankings]

    def random(self, rng: np.random.Generator) -> Mask:
        return self._take(self._best_first(rng.random(len(self._corpus))), self._wanted, rng)

    def __call__(self, trial: Mask, inherited: Floats, rng: np.random.Generator) -> Mask:
        order = self._orders[rng.integers(len(self._orders))]
        if order is None:
            order = self._best_first(inherited + rng.random(len(trial)))
        elif rng.random() < _WHOLE_EVENT_CHANCE:
            trial = self._wanted
        return self._take(order, trial & self._wanted, rng)

    def _best_first(self, scores: Floats) -> Ints:
        return np.argsort(np.where(self._wanted, -scores, np.inf), kind="stable")

    def _take(self, order: Ints, preferred: Mask, rng: np.random.Generator) -> Mask:
        size = int(rng.integers(self._smallest, self._budget.size + 1))
        picks = Picks(self._corpus, Budget(size, self._budget.in_words, self._budget.known))
        picks.extend(order[preferred[order]])
        if picks.open:
            picks.extend(order[(picks.available & self._wanted)[order]])
        # The last few words of a budget are better unspent than spent on a scrap.
        if picks.open and self._wanted[picks.rows].sum() in (0, self._wanted.sum()):
            picks.extend(order[picks.available[order]])
        solution = np.zeros(len(order), dtype=bool)
        solution[picks.rows] = True
        return solution
