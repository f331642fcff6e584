"""MEAD: centroid-based summarization."""

from typing import Annotated

import numpy as np

from microsumm.corpus import Corpus
from microsumm.methods.base import Method, option
from microsumm.methods.budget import Budget, Picks
from microsumm.types import Floats, Selection


class Mead(Method, frozen=True):
    """Centroid words, an early position and overlap with the first post, less redundancy."""

    source = "Radev, Jing, Stys and Tam 2004, Centroid-based summarization of multiple documents"

    centroid: Annotated[float, option("weight of the centroid score", ge=0)] = 1.0
    position: Annotated[float, option("weight of coming early", ge=0)] = 1.0
    first: Annotated[float, option("weight of overlap with the first post", ge=0)] = 1.0

    def select(self, corpus: Corpus, budget: Budget, rng: np.random.Generator) -> Selection:
        scores = self._scores(corpus)
        presence = corpus.terms.presence
        sizes = presence.sum(axis=1)

        def overlap(row: int) -> Floats:
            shared = presence @ presence[[row]].toarray()[0]
            return 2 * shared / np.maximum(sizes + sizes[row], 1)

        redundancy = np.zeros(len(corpus))
        for row in budget.known:
            redundancy = np.maximum(redundancy, overlap(row))
        picks = Picks(corpus, budget)
        while picks.open:
            row = picks.add_best(scores - scores.max() * redundancy)
            redundancy = np.maximum(redundancy, overlap(row))
        return Selection(picks.rows)

    def _scores(self, corpus: Corpus) -> Floats:
        counts, order = corpus.terms.matrix, corpus.stream_order
        centroid = counts @ (corpus.terms.occurrences * corpus.idf)
        position = np.empty(len(corpus))
        position[order] = np.arange(len(corpus), 0, -1)
        first = counts @ counts[order[:1]].toarray()[0]
        features = (self.centroid, centroid), (self.position, position), (self.first, first)
        return np.sum([weight * raw / (raw.max() or 1) for weight, raw in features], axis=0)
