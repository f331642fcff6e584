"""ClusterRank: rank stretches of the stream, then the posts within them."""

from typing import Annotated

import numpy as np
from scipy.sparse import csr_array

from microsumm.corpus import Corpus
from microsumm.corpus.bag import unit_rows
from microsumm.methods.base import Ranker, option
from microsumm.methods.pagerank import cosine_graph, pagerank
from microsumm.types import Floats, Ints

_MOST_ROUNDS = 30


class ClusterRank(Ranker, frozen=True):
    """PageRank over clusters of adjacent similar posts, times a post's fit to its cluster."""

    source = "Garg, Favre, Riedhammer and Hakkani-Tür 2009, ClusterRank"

    threshold: Annotated[float, option("cosine that joins adjacent clusters", gt=0, le=1)] = 0.4
    damping: Annotated[float, option("chance of following an edge", ge=0, lt=1)] = 0.85

    def scores(self, corpus: Corpus) -> Floats:
        cluster, centroids = self._segment(corpus)
        sizes = np.bincount(cluster, corpus.weights).astype(float)
        rank = pagerank(cosine_graph(centroids), sizes, self.damping)
        return rank[cluster] * corpus.tfidf.multiply(centroids[cluster]).sum(axis=1)

    def _segment(self, corpus: Corpus) -> tuple[Ints, csr_array]:
        """Join neighbours that are alike, the most alike first, until none are."""
        rows = np.arange(len(corpus))
        cluster = np.argsort(corpus.stream_order)
        for rounds_left in reversed(range(_MOST_ROUNDS)):
            centroids = unit_rows(csr_array((corpus.weights, (cluster, rows))) @ corpus.tfidf)
            alike = centroids[:-1].multiply(centroids[1:]).sum(axis=1)
            beside = np.r_[0, alike, 0]
            # Taking only local peaks lets all of a round's joins happen at once.
            joined = (alike >= self.threshold) & (alike >= beside[:-2]) & (alike >= beside[2:])
            if not (rounds_left and joined.any()):
                break
            cluster = np.r_[0, np.cumsum(~joined)][cluster]
        return cluster, centroids
