"""Salience: each post's probability of being the one that a person picks for a summary."""

import numpy as np

from microsumm.corpus import Corpus
from microsumm.corpus.bag import with_values
from microsumm.digest.grams import extras, weak_terms
from microsumm.network import softmax
from microsumm.types import Floats

# A post is long past 1.5 times the median length, and never below a full tweet's 30 words.
_LONG_RATIO, _LONG_WORDS = 1.5, 30
# Keeps the logarithm finite for a post with no pair of terms.
_SMOOTHING = 0.05


def brevity(corpus: Corpus) -> Floats:
    """Below 1 for a post with far more words than is usual, so that bulk earns nothing."""
    lengths = corpus.words.lengths
    usual = max(_LONG_RATIO * np.median(lengths), _LONG_WORDS)
    return usual / np.maximum(lengths, usual)


def _copies(corpus: Corpus) -> Floats:
    """About the number of copies where there are few; a viral post is not a thousand reports."""
    return 1 + np.log2(corpus.support)


def general_salience(corpus: Corpus) -> Floats:
    return softmax(np.log(np.maximum(corpus.word_counts, 1) * brevity(corpus) * _copies(corpus)))


def disaster_features(corpus: Corpus, informative: Floats) -> dict[str, Floats]:
    """Each is a logarithm, so its weight is a power."""
    details = corpus.terms.presence @ ~weak_terms(corpus) + extras(corpus)
    return {
        "details": np.log1p(details * brevity(corpus)),
        "originality": np.log(_originality(corpus)),
        "informative": np.log(informative),
        "copies": np.log(_copies(corpus)),
    }


def _originality(corpus: Corpus) -> Floats:
    """1 for the first post to be worded so, and about 1/n for the n-th; no posts are compared."""
    pairs, order = corpus.pairs, corpus.stream_order
    holders = pairs.presence[order].T.tocsr()
    held = np.diff(holders.indptr)
    earlier = np.arange(holders.nnz) - np.repeat(holders.indptr[:-1], held)
    places = 1 + earlier * np.repeat(pairs.distinct / np.maximum(held, 1), held)
    firsts = with_values(holders, 1 / places).sum(axis=0)[np.argsort(order)]
    return (firsts + _SMOOTHING) / (np.diff(pairs.presence.indptr) + _SMOOTHING)


def disaster_salience(corpus: Corpus, informative: Floats, weights: dict[str, float]) -> Floats:
    features = disaster_features(corpus, informative)
    return softmax(np.sum([weights[name] * features[name] for name in features], axis=0))
