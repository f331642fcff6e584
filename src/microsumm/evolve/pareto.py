"""Compare solutions on several objectives at once. `values` has a row for each; more is better."""

from collections.abc import Sequence

import numpy as np

from microsumm.types import Floats, Ints


def front_ranks(values: Floats) -> Ints:
    """Non-dominated sorting: 0 where nothing dominates a solution, 1 where only those do, ..."""
    at_least = np.all(values[:, None] >= values[None], axis=2)
    dominates = at_least & ~at_least.T
    ranks, left = np.zeros(len(values), dtype=np.int64), np.ones(len(values), dtype=bool)
    while left.any():
        left &= dominates[left].any(axis=0)
        ranks += left
    return ranks


def crowding(values: Floats) -> Floats:
    """How much room each solution of one front has; infinite at either end of an objective."""
    room = np.zeros(len(values))
    for column in values.T:
        order = np.argsort(column, kind="stable")
        ordered = column[order]
        if span := ordered[-1] - ordered[0]:
            room[order[1:-1]] += (ordered[2:] - ordered[:-2]) / span
            room[order[[0, -1]]] = np.inf
    return room


def best_first(values: Floats) -> Ints:
    """NSGA-II's order of survival: front by front, and the least crowded first within each."""
    ranks, room = front_ranks(values), np.zeros(len(values))
    for rank in np.unique(ranks):
        room[ranks == rank] = crowding(values[ranks == rank])
    return np.lexsort((-room, ranks))


def weighted_scores(values: Floats, weights: Sequence[float]) -> Floats:
    """Eqs. 10 to 12. Dividing by the largest size keeps the order of negative values too."""
    largest = np.abs(values).max(axis=0)
    return values / np.where(largest > 0, largest, 1) @ np.asarray(weights)
