"""DSDR: the posts from which all others can best be reconstructed.

Both forms are written in terms of the post-term matrix X, never its N x N Gram matrix.
"""

from typing import Annotated, Literal

import numpy as np
from scipy.sparse import csr_array

from microsumm.corpus import Corpus
from microsumm.corpus.bag import unit_rows
from microsumm.methods.base import Method, option
from microsumm.methods.budget import Budget, Picks
from microsumm.progress import track
from microsumm.types import Floats, Selection

_BLOCK = 2_000
_STEPS = 30


class Dsdr(Method, frozen=True):
    """The posts whose linear or non-negative combinations best reconstruct the rest."""

    source = "He et al. 2012, Document summarization based on data reconstruction"

    form: Annotated[Literal["linear", "nonnegative"], option("kind of reconstruction")] = "linear"
    penalty: Annotated[float, option("the paper's lambda or gamma", gt=0)] = 1.0

    def limit(self) -> int:
        # The non-negative form has a coefficient for each pair of posts that share a term.
        return 100_000 if self.form == "linear" else 2_500

    def select(self, corpus: Corpus, budget: Budget, rng: np.random.Generator) -> Selection:
        vectors = unit_rows(corpus.terms.matrix)
        picks = Picks(corpus, budget)
        if self.form == "nonnegative":
            return Selection(picks.fill(self._nonnegative(vectors, corpus.support)))
        return Selection(self._linear(vectors, corpus.support, picks, budget.known))

    def _linear(
        self, vectors: csr_array, weights: Floats, picks: Picks, known: tuple[int, ...]
    ) -> list[int]:
        """Algorithm 1. Its matrix B is X (I - U'U) X', where U gains a row with each pick."""
        term_gram = (vectors.T @ vectors.multiply(weights[:, None])).tocsr()
        blocks = (vectors[start : start + _BLOCK] for start in range(0, len(weights), _BLOCK))
        column_norms = np.concatenate([(b @ term_gram).multiply(b).sum(axis=1) for b in blocks])
        diagonal = vectors.multiply(vectors).sum(axis=1)
        basis = np.zeros((0, vectors.shape[1]))

        def residual(term_vector: Floats) -> Floats:
            return term_vector - (basis @ term_vector) @ basis

        waiting = list(known)
        while picks.open:
            gain = column_norms / (self.penalty + diagonal)
            row = waiting.pop() if waiting else picks.add_best(gain)
            direction = residual(vectors[[row]].toarray()[0]) / np.sqrt(
                self.penalty + diagonal[row]
            )
            column = vectors @ direction
            crossed = vectors @ residual(term_gram @ direction)
            column_norms += column**2 * (weights @ column**2) - 2 * column * crossed
            diagonal -= column**2
            basis = np.vstack([basis, direction])
        return picks.rows

    def _nonnegative(self, vectors: csr_array, weights: Floats) -> Floats:
        """Algorithm 2. Column i of the coefficients rebuilds post i; beta is each post's use."""
        vectors = vectors.astype(np.float32)
        overlap = (vectors @ vectors.T).toarray()
        coefficients = (overlap > 0) / np.float32(len(weights))
        for _ in track(range(_STEPS), "Reconstructing posts"):
            beta = np.sqrt(coefficients**2 @ weights / self.penalty).astype(np.float32)
            rebuilt = vectors @ (vectors.T @ coefficients)
            coefficients *= overlap / (rebuilt + coefficients / (beta[:, None] + 1e-9) + 1e-9)
            # Vanishing coefficients would become subnormal numbers, which are very slow.
            coefficients[coefficients < 1e-12] = 0
        return beta
