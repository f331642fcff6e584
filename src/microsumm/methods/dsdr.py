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

_STEPS = 30


class Dsdr(Method, frozen=True):
    """The posts whose linear or non-negative combinations best reconstruct the rest."""

    source = "He et al. 2012, Document summarization based on data reconstruction"

    form: Annotated[Literal["linear", "nonnegative"], option("kind of reconstruction")] = "linear"
    penalty: Annotated[float, option("the paper's lambda, or its gamma per 100 posts", gt=0)] = 1.0

    def limit(self) -> int:
        # The non-negative form has a coefficient for each pair of posts that share a term.
        return 100_000 if self.form == "linear" else 2_500

    def select(self, corpus: Corpus, budget: Budget, rng: np.random.Generator) -> Selection:
        vectors = unit_rows(corpus.terms.matrix[:, np.unique(corpus.terms.matrix.indices)])
        picks = Picks(corpus, budget)
        if self.form == "nonnegative":
            return Selection(picks.fill(self._nonnegative(vectors, corpus.weights)))
        return Selection(self._linear(vectors, corpus.weights, picks, budget.known))

    def _linear(
        self, vectors: csr_array, weights: Floats, picks: Picks, known: tuple[int, ...]
    ) -> list[int]:
        """Algorithm 1. Its matrix B is X (I - U'U) X', where U gains a row with each pick."""
        term_gram = (vectors.T @ vectors.multiply(weights[:, None])).tocsr()
        column_norms = _quadratic_forms(vectors, term_gram)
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
        # A post's use to the others grows with their number. With a gamma that did not, each post
        # of a large input would rebuild itself, and the outliers would rank first.
        gamma = self.penalty * weights.sum() / 100
        for _ in track(range(_STEPS), "Reconstructing posts"):
            beta = np.sqrt(coefficients**2 @ weights / gamma).astype(np.float32)
            rebuilt = vectors @ (vectors.T @ coefficients)
            coefficients *= overlap / (rebuilt + coefficients / (beta[:, None] + 1e-9) + 1e-9)
            # Vanishing coefficients would become subnormal numbers, which are very slow.
            coefficients[coefficients < 1e-12] = 0
        return beta


def _quadratic_forms(vectors: csr_array, gram: csr_array) -> Floats:
    """x' G x for each row x, from the few cells of G that pairs of its own terms name."""
    cells = gram.sorted_indices().tocoo()
    keys = cells.row.astype(np.int64) * gram.shape[1] + cells.col
    rows, terms = vectors.tocoo().coords
    forms = np.zeros(vectors.shape[0])
    # In the order of their terms, the look-ups sweep through the keys instead of jumping about.
    first, apart = np.argsort(terms, kind="stable"), 0
    while len(first := first[first + apart < vectors.indptr[rows[first] + 1]]):
        second = first + apart
        found = np.searchsorted(keys, terms[first].astype(np.int64) * gram.shape[1] + terms[second])
        products = vectors.data[first] * vectors.data[second] * cells.data[found]
        forms += np.bincount(rows[first], products * (2 if apart else 1), len(forms))
        apart += 1
    return forms
