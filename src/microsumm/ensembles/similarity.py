"""EnGraphSumm's similarities: each gives a matrix over the candidates, and falling thresholds."""

import numpy as np

from microsumm.corpus import Corpus
from microsumm.ensembles.ballot import Ballot
from microsumm.types import Floats

# A little under each tenth, so that rounding cannot keep an exact 3/10 from reaching 0.3.
_TENTHS = np.arange(10, 0, -1) / 10 - 1e-6


def shared_words(corpus: Corpus, ballot: Ballot, seed: int) -> tuple[Floats, Floats]:
    """TextSim: the Jaccard index of two posts' terms."""
    terms = corpus.terms.presence[ballot.rows].astype(np.float32)
    shared, sizes = (terms @ terms.T).toarray(), terms.sum(axis=1)
    return shared / np.maximum(sizes[:, None] + sizes - shared, 1), _TENTHS


def shared_voters(corpus: Corpus, ballot: Ballot, seed: int) -> tuple[Floats, Floats]:
    """VecSim: how many base methods chose both posts."""
    votes = ballot.votes.astype(np.float32)
    return votes @ votes.T, np.arange(len(ballot.base), 0, -1.0)


def _word_vectors(corpus: Corpus, seed: int) -> Floats:
    from microsumm.embed.word2vec import train_word2vec

    return train_word2vec(corpus, epochs=500, seed=seed, extra="ensembles")


def embedding_cosine(corpus: Corpus, ballot: Ballot, seed: int) -> tuple[Floats, Floats]:
    """EmbedSim: the cosine of two posts' mean word vectors."""
    words = corpus.derived(_word_vectors, seed)
    posts = (corpus.terms.matrix[ballot.rows] @ words).astype(np.float32)
    posts /= np.maximum(np.linalg.norm(posts, axis=1, keepdims=True), 1e-12)
    return posts @ posts.T, _TENTHS


MEASURES = {"text": shared_words, "vector": shared_voters, "embedding": embedding_cosine}
