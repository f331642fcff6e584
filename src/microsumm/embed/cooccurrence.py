"""Word vectors from which terms stand near which: positive PMI, reduced by a truncated SVD.

Levy and Goldberg (2014) showed that word2vec implicitly factorizes much the same matrix. Doing so
outright takes a fraction of the time, and no library beyond SciPy.
"""

import numpy as np
from scipy.sparse import coo_array, csr_array

from microsumm.corpus.tokens import Tokens
from microsumm.types import Floats

_DIMENSIONS = 48
_WINDOW = 5
_CONTEXT_SMOOTHING = 0.75
_MOST_TERMS = 20_000
_SPARE_DIMENSIONS = 8
_POWER_STEPS = 2


def cooccurrence_vectors(tokens: Tokens) -> Floats:
    """A vector for each term; zero for one that is written once, which says too little of it."""
    frequency = np.bincount(tokens.ids, minlength=len(tokens.vocabulary))
    common = np.argsort(-frequency, kind="stable")[: min(_MOST_TERMS, (frequency > 1).sum())]
    vectors = np.zeros((len(frequency), _DIMENSIONS))
    association = _positive_pmi(_neighbours(tokens)[common][:, common].tocoo())
    if association.nnz:
        reduced = _truncated_svd(association, _DIMENSIONS)
        # Rounding leaves specks where a term lies outside the kept dimensions.
        reduced[np.linalg.norm(reduced, axis=1) < 1e-6] = 0
        vectors[common, : reduced.shape[1]] = reduced
    return vectors


def _neighbours(tokens: Tokens) -> csr_array:
    ids, rows, shape = tokens.ids, tokens.rows, (len(tokens.vocabulary),) * 2
    counts = csr_array(shape)
    for gap in range(1, _WINDOW + 1):
        near = np.flatnonzero(rows[:-gap] == rows[gap:])
        counts += csr_array((np.full(len(near), 1 / gap), (ids[near], ids[near + gap])), shape)
    return counts + counts.T


def _positive_pmi(counts: coo_array) -> csr_array:
    totals = counts.sum(axis=1)
    contexts = totals**_CONTEXT_SMOOTHING
    pmi = np.log(counts.data * contexts.sum() / (totals[counts.row] * contexts[counts.col]))
    kept = pmi > 0
    return csr_array((pmi[kept], (counts.row[kept], counts.col[kept])), counts.shape)


def _truncated_svd(matrix: csr_array, dimensions: int) -> Floats:
    """Rows projected on the main right singular vectors, found at random (Halko et al. 2011)."""
    # The seed is fixed so that every run on a corpus can share its distances.
    sketch = np.random.default_rng(0).normal(size=(matrix.shape[0], dimensions + _SPARE_DIMENSIONS))
    for _ in range(_POWER_STEPS + 1):
        sketch = matrix @ np.linalg.qr(matrix.T @ sketch).Q
    axes = np.linalg.eigh(sketch.T @ sketch).eigenvectors[:, ::-1]
    return sketch @ axes[:, :dimensions]
