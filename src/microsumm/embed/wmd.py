"""Word mover's distance (Kusner et al. 2015): how far one post's words must travel to become
another's."""

from concurrent.futures import ThreadPoolExecutor

import numpy as np
import polars as pl
from scipy.sparse import csr_array, hstack

from microsumm.corpus.bag import count_matrix
from microsumm.corpus.tokens import Tokens
from microsumm.embed.transport import transport_costs
from microsumm.progress import report, track
from microsumm.types import Floats, Ints

_COMPILING = "Loading the distance solver, which the first run compiles"
_PAIRS_A_TASK = 1_000
_PAIRS_WORTH_A_BAR = 200_000


class WordMover:
    """Exact distances between the posts of `tokens`, given a vector for each of its words.

    A word whose vector is zero has a direction of its own, at right angles to all others, so it
    matches itself alone. A post without words counts as one such word.
    """

    def __init__(
        self, tokens: Tokens, vectors: Floats, *, normalize: bool = True, threads: int | None = None
    ) -> None:
        counts = count_matrix(tokens.ids, tokens.offsets, len(vectors))
        self.bags = hstack([counts, csr_array(tokens.lengths[:, None] == 0)], format="csr")
        self.bags.sort_indices()
        self.vectors = np.vstack([vectors, np.zeros(vectors.shape[1])], dtype=np.float64)
        squares = np.einsum("ij,ij->i", self.vectors, self.vectors)
        squares[squares == 0] = 1
        if normalize:
            self.vectors /= np.sqrt(squares)[:, None]
            squares[:] = 1
        layout = self.bags.indptr, self.bags.indices, self.bags.data
        self._arrays = *(part.astype(np.int64) for part in layout), self.vectors, squares
        # polars knows how many cores this process may really use.
        self._threads = threads or pl.thread_pool_size()
        report(_COMPILING)
        self._solve(np.empty((0, 2), dtype=np.int64))
        report(_COMPILING, 1, 1)

    def __call__(self, first: Ints, second: Ints) -> Floats:
        pairs = np.column_stack([first, second]).astype(np.int64, order="C")
        if len(pairs) <= _PAIRS_A_TASK:
            return self._solve(pairs)
        tasks = np.array_split(pairs, -(-len(pairs) // _PAIRS_A_TASK))
        pool = ThreadPoolExecutor(self._threads)
        try:
            solved = pool.map(self._solve, tasks)
            if len(pairs) >= _PAIRS_WORTH_A_BAR:
                solved = track(solved, "Measuring distances", len(tasks))
            return np.concatenate(list(solved))
        finally:
            pool.shutdown(cancel_futures=True)

    def _solve(self, pairs: Ints) -> Floats:
        return transport_costs(*self._arrays, pairs)
