"""LexRank: a post is central when it resembles other central posts."""

from collections.abc import Callable
from typing import Annotated

import numpy as np
from scipy.sparse import csr_array, vstack

from microsumm.corpus import Corpus
from microsumm.corpus.bag import with_values
from microsumm.methods.base import Ranker, option
from microsumm.methods.pagerank import cosine_graph, pagerank
from microsumm.types import Floats

_BLOCK = 500


class LexRank(Ranker, frozen=True):
    """PageRank on the graph of tf-idf cosines between posts."""

    source = "Erkan and Radev 2004, LexRank"

    damping: Annotated[float, option("chance of following an edge", ge=0, lt=1)] = 0.85
    threshold: Annotated[
        float, option("cosine that makes an edge; 0 is the paper's continuous form", ge=0, lt=1)
    ] = 0.0

    def limit(self) -> int | None:
        # The edges above a threshold grow with the square of the posts.
        return 10_000 if self.threshold else None

    def scores(self, corpus: Corpus) -> Floats:
        graph = self._thresholded(corpus.tfidf) if self.threshold else cosine_graph(corpus.tfidf)
        return pagerank(graph, corpus.weights, self.damping)

    def _thresholded(self, vectors: csr_array) -> Callable[[Floats], Floats]:
        transposed = vectors.T.tocsr()
        blocks = [
            vectors[start : start + _BLOCK] @ transposed > self.threshold
            for start in range(0, vectors.shape[0], _BLOCK)
        ]
        edges = vstack(blocks, format="csr")
        return with_values(edges, np.ones(edges.nnz)).dot
