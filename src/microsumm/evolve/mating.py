"""Which solutions may breed with which."""

import math

import numpy as np

from microsumm.errors import require
from microsumm.types import Ints, Mask

_LEARNING_RATE = 0.6


class OpenMating:
    """Any solution may breed with any other."""

    def learn(self, population: Mask, unseen: Mask) -> None:
        """Called before each generation, with the solutions that the last one added."""
        self._size = len(population)

    def pool(self, current: int, rng: np.random.Generator) -> Ints:
        return np.delete(np.arange(self._size), current)


class MapMating(OpenMating):
    """Solutions mostly breed with their neighbours on a self-organizing map."""

    def __init__(
        self, population: Mask, pool_size: int, neighbour_chance: float, rng: np.random.Generator
    ) -> None:
        side = math.ceil(math.sqrt(len(population)))
        self._pool_size, self._neighbour_chance = pool_size, neighbour_chance
        self._map = require("minisom", "evolve").MiniSom(
            side,
            side,
            population.shape[1],
            sigma=side / 2,
            learning_rate=_LEARNING_RATE,
            random_seed=rng.integers(2**32),
        )
        self._map.random_weights_init(population)

    def learn(self, population: Mask, unseen: Mask) -> None:
        super().learn(population, unseen)
        if len(unseen):
            self._map.train(unseen, len(population), random_order=True)
        self.places = np.array([self._map.winner(solution) for solution in population])

    def pool(self, current: int, rng: np.random.Generator) -> Ints:
        others = super().pool(current, rng)
        if rng.random() >= self._neighbour_chance:
            return others
        # Shuffled, so that solutions on the same neuron have the same chance.
        others = rng.permutation(others)
        apart = ((self.places[others] - self.places[current]) ** 2).sum(axis=1)
        return others[np.argsort(apart, kind="stable")[: self._pool_size]]
