"""The loop of the paper's Figure 1: breed, score, and keep the best."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from microsumm.evolve.objectives import Objective
from microsumm.evolve.pareto import best_first, front_ranks
from microsumm.types import Floats, Ints, Mask


@dataclass(frozen=True)
class Generation:
    solutions: Mask
    values: Floats
    """A row for each solution and a column for each objective."""
    new: Mask
    """Which solutions the generation before did not have."""

    @property
    def front(self) -> Ints:
        """The solutions that no other dominates, each once."""
        return np.flatnonzero((front_ranks(self.values) == 0) & _first_of_kind(self.solutions))

    def rows(self, solution: int) -> tuple[int, ...]:
        return tuple(np.flatnonzero(self.solutions[solution]).tolist())


def generations(
    population: Mask, objectives: Sequence[Objective], breed: Callable[[Generation], Mask]
) -> Iterator[Generation]:
    """The first population and, without end, those that follow from it."""
    size = len(population)
    current = Generation(population, _score(population, objectives), np.ones(size, dtype=bool))
    while True:
        yield current
        offspring = breed(current)
        solutions = np.vstack([current.solutions, offspring])
        values = np.vstack([current.values, _score(offspring, objectives)])
        # Repair makes the same few solutions again and again; they must not fill the population.
        distinct = _first_of_kind(solutions)
        order = np.flatnonzero(distinct)[best_first(values[distinct])]
        kept = np.r_[order, np.flatnonzero(~distinct)][:size]
        current = Generation(solutions[kept], values[kept], (kept >= size) & distinct[kept])


def _score(solutions: Mask, objectives: Sequence[Objective]) -> Floats:
    summaries = [np.flatnonzero(solution) for solution in solutions]
    return np.column_stack([objective(summaries) for objective in objectives]).astype(float)


def _first_of_kind(solutions: Mask) -> Mask:
    first: dict[bytes, int] = {}
    packed = np.packbits(solutions, axis=1)
    return np.array([first.setdefault(bits.tobytes(), i) == i for i, bits in enumerate(packed)])
