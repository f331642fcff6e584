"""Latent semantic analysis: posts that weigh most in the main topics."""

from typing import Annotated

import numpy as np

from microsumm.corpus import Corpus
from microsumm.corpus.bag import with_values
from microsumm.methods.base import Ranker, option
from microsumm.types import Floats

_SMOOTHING = 0.4


class Lsa(Ranker, frozen=True):
    """The length of each post in the space of singular vectors."""

    source = "Gong and Liu 2001, scored as in Steinberger and Jezek 2004 and sumy"

    topics: Annotated[int, option("singular vectors to keep; 0 keeps all", ge=0, le=500)] = 0

    def scores(self, corpus: Corpus) -> Floats:
        counts = corpus.terms.matrix
        commonest = np.repeat(counts.max(axis=1).toarray(), np.diff(counts.indptr))
        frequency = counts.data / commonest
        if 0 < self.topics < min(counts.shape):
            return self._in_main_topics(corpus, _SMOOTHING + (1 - _SMOOTHING) * frequency)
        # With every singular vector kept, the length is that of the post's own column. Smoothing
        # puts 0.4 in the cells of absent terms too, which adds the same amount to every post.
        excess = (_SMOOTHING + (1 - _SMOOTHING) * frequency) ** 2 - _SMOOTHING**2
        # Copies decide ties, which are many.
        return with_values(counts, excess).sum(axis=1) + 1e-6 * corpus.weights / corpus.total

    def _in_main_topics(self, corpus: Corpus, weights: Floats) -> Floats:
        from scipy.sparse.linalg import svds

        matrix = with_values(corpus.terms.matrix, weights)
        # Scaling a row by the root of its support gives the topics that its copies would.
        weighted = matrix.multiply(np.sqrt(corpus.weights)[:, None]).tocsr()
        *_, topics = svds(weighted, k=self.topics, rng=0)
        return np.linalg.norm(matrix @ topics.T, axis=1)
