"""The shortlist for methods whose exact form cannot take a very large input."""

import numpy as np

from microsumm.corpus import Corpus
from microsumm.types import Floats, Ints


def interleave(rankings: list[Floats | Ints], size: int) -> Ints:
    """The `size` rows that stand highest in any of several rankings, in row order."""
    best_place = np.full(len(rankings[0]), len(rankings[0]))
    for scores in rankings:
        top = np.argsort(-scores, kind="stable")[:size]
        best_place[top] = np.minimum(best_place[top], np.arange(len(top)))
    return np.sort(np.argsort(best_place, kind="stable")[:size])


def varied_shortlist(corpus: Corpus, size: int) -> Ints:
    """Equal shares of what extractive methods reward: the posts that are most central, richest
    in recurring terms, longest and most copied."""
    terms = corpus.terms
    centrality = corpus.tfidf @ (terms.occurrences * corpus.idf)
    richness = terms.presence @ (np.log(np.maximum(terms.distinct, 1)) * corpus.idf)
    return interleave([centrality, richness, corpus.content.lengths, corpus.support], size)
