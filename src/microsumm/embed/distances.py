"""Distances between the posts of a corpus, each worked out when it is first asked for."""

import threading
from collections.abc import Callable

import numpy as np

from microsumm.corpus import Corpus
from microsumm.corpus.tokens import Tokens
from microsumm.embed.hub import sentence_encoder
from microsumm.embed.vectors import TRAINED, word_vectors
from microsumm.errors import InputError
from microsumm.progress import report, track
from microsumm.types import Floats, Ints

Measure = Callable[[Ints, Ints], Floats]
"""The distance from each of some rows to the row at the same place among others."""

LONGEST_POST = 100
"""Words of a post, stop words aside, that word mover's distance sees. Its cost is their cube."""
_MOST_KEPT = 4_000_000
_BLOCK = 20_000


class Distances:
    """Remembers what a symmetric measure gave, in two sorted arrays of 16 bytes a pair."""

    _keys: Ints
    _values: Floats

    def __init__(self, measure: Measure) -> None:
        self._measure = measure
        self._lock = threading.Lock()
        self._forget()
        self.computed = 0
        """How many pairs went to the measure."""

    def __call__(self, first: Ints, second: Ints) -> Floats:
        keys = np.minimum(first, second).astype(np.int64) << 32 | np.maximum(first, second)
        keys, places = np.unique(keys, return_inverse=True)
        with self._lock:
            if len(self._keys) > _MOST_KEPT:
                self._forget()
            at = np.searchsorted(self._keys, keys)
            values, new = self._values[at], np.flatnonzero(self._keys[at] != keys)
            if len(new):
                values[new] = self._measure(keys[new] >> 32, keys[new] & 0xFFFFFFFF)
                self._keys = np.insert(self._keys, at[new], keys[new])
                self._values = np.insert(self._values, at[new], values[new])
                self.computed += len(new)
        return values[places]

    def _forget(self) -> None:
        # A last key that no pair has gives every search a place to land.
        self._keys, self._values = np.array([np.iinfo(np.int64).max]), np.zeros(1)


def word_mover_measure(corpus: Corpus, source: str) -> Measure:
    report("Preparing word vectors")
    from microsumm.embed.wmd import WordMover

    tokens, vectors = word_vectors(corpus, source)
    if source not in TRAINED and not vectors.any():
        raise InputError(f"{source} has a vector for none of the posts' words.")
    report("Preparing word vectors", 1, 1)
    return WordMover(_beginnings(tokens), vectors)


def _beginnings(tokens: Tokens) -> Tokens:
    place = np.arange(len(tokens.ids)) - tokens.offsets[tokens.rows]
    offsets = np.r_[0, np.cumsum(np.minimum(tokens.lengths, LONGEST_POST))]
    return Tokens(tokens.vocabulary, tokens.ids[place < LONGEST_POST], offsets)


def bm25_measure(corpus: Corpus) -> Measure:
    """One less the BM25 scores of two posts as each other's query, over those as their own."""
    weights, presence = corpus.bm25, corpus.terms.presence
    own = weights.sum(axis=1)

    def measure(first: Ints, second: Ints) -> Floats:
        scores = weights[first] * presence[second] + weights[second] * presence[first]
        return np.maximum(1 - scores.sum(axis=1) / np.maximum(own[first] + own[second], 1e-12), 0)

    return _in_blocks(measure)


def sentence_measure(corpus: Corpus, model: str) -> Measure:
    """One less the cosine of sentence vectors. Posts that no pair names are never encoded."""
    encoder = sentence_encoder(model)
    encoded: dict[int, Floats] = {}

    def measure(first: Ints, second: Ints) -> Floats:
        rows, places = np.unique([first, second], return_inverse=True)
        for row in track([row for row in rows.tolist() if row not in encoded], "Encoding posts"):
            # Alone in its batch, a post gets the same vector every time.
            (encoded[row],) = encoder.encode([corpus.texts[row]])
        vectors = np.array([encoded[row] for row in rows.tolist()])
        return np.maximum(1 - np.einsum("ij,ij->i", *vectors[places]), 0)

    return _in_blocks(measure)


def _in_blocks(measure: Measure) -> Measure:
    return lambda first, second: np.concatenate(
        [
            measure(first[i : i + _BLOCK], second[i : i + _BLOCK])
            for i in range(0, len(first), _BLOCK)
        ]
    )
