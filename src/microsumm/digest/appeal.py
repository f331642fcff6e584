"""What makes a person pick a post for a summary. Each trait is a logarithm, to be weighted."""

import numpy as np

from microsumm.corpus import Corpus
from microsumm.corpus.bag import with_values
from microsumm.digest.grams import Grams
from microsumm.types import Floats


def brevity(corpus: Corpus) -> Floats:
    """Below 1 for a post with far more words than is usual, so that bulk earns nothing."""
    lengths = corpus.words.lengths
    usual = max(1.5 * np.median(lengths), 30)
    return usual / np.maximum(lengths, usual)


def copies(corpus: Corpus) -> Floats:
    """About the number of copies where there are few; a viral post is not a thousand reports."""
    return 1 + np.log2(corpus.support)


def general_traits(corpus: Corpus) -> dict[str, Floats]:
    words = np.maximum(corpus.word_counts, 1) * brevity(corpus)
    return {"words": np.log(words), "copies": np.log(copies(corpus))}


def disaster_traits(corpus: Corpus, grams: Grams, informative: Floats) -> dict[str, Floats]:
    details = grams.presence @ (grams.is_term & ~grams.weak) + grams.extras
    return {
        "details": np.log1p(details * brevity(corpus)),
        "echoes": np.log(_echoes(corpus)),
        "informative": np.log(informative + 1e-9),
        "copies": np.log(copies(corpus)),
    }


def _echoes(corpus: Corpus) -> Floats:
    """About how many posts were worded like each one up to its own time; 1 for the first.

    The harmonic mean of its pairs' places in the stream needs no comparison of posts.
    """
    pairs, order = corpus.pairs, corpus.stream_order
    holders = pairs.presence[order].T.tocsr()
    held = np.diff(holders.indptr)
    earlier = np.arange(holders.nnz) - np.repeat(holders.indptr[:-1], held)
    places = 1 + earlier * np.repeat(pairs.distinct / np.maximum(held, 1), held)
    firstness = np.empty(len(corpus))
    firstness[order] = with_values(holders, 1 / places).sum(axis=0)
    return (np.diff(pairs.presence.indptr) + 0.05) / (firstness + 0.05)
