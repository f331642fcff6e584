"""PageRank on the cosine graph of sparse vectors, without building the graph."""

from collections.abc import Callable

import numpy as np
from scipy.sparse import csr_array

from microsumm.types import Floats

_TOLERANCE = 1e-9
_MOST_STEPS = 200


def pagerank(spread: Callable[[Floats], Floats], weights: Floats, damping: float) -> Floats:
    """The rank of one copy of each node, where node `i` stands for `weights[i]` equal nodes.

    `spread(v)` is the product of the symmetric matrix of edge weights and `v`.
    """
    total = weights.sum()
    degree = spread(weights)
    share = np.divide(weights, degree, out=np.zeros(len(weights)), where=degree > 1e-12)
    rank = np.full(len(weights), 1 / total)
    for _ in range(_MOST_STEPS):
        followed = damping * spread(rank * share)
        # What does not follow an edge, from dead ends too, lands on any node.
        previous, rank = rank, followed + (1 - weights @ followed) / total
        if weights @ np.abs(rank - previous) < _TOLERANCE:
            break
    return rank


def cosine_graph(unit_vectors: csr_array) -> Callable[[Floats], Floats]:
    transposed = unit_vectors.T
    return lambda vector: unit_vectors @ (transposed @ vector)
