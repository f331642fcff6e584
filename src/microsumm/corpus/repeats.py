"""What is a repeat, for the digest, the ensembles, timelines and the watcher alike.

A post repeats another if it is worded much like it and adds no number, name, state or negation. One
word can reverse a statement in a language that no list covers, so where unsure the post is kept.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np
from scipy.sparse import csr_array

from microsumm.corpus.bag import dense_row
from microsumm.corpus.corpus import Corpus
from microsumm.corpus.profiles import profiles
from microsumm.types import Floats, Ints, Mask

# Posts are similar by their tf-idf cosine; values from 0.3 to 0.45 measure alike. In a short post
# the one word that differs can outweigh the rest, so a share of the words will also do.
_MIN_COSINE, _MIN_SHARED_WORDS = 0.35, 0.7
# An edit changes a word or two, as from "is safe" to "is no longer safe".
_MAX_EDITED_WORDS = 2
# Pairs of posts that are compared at a time, in about 50 MB.
_BLOCK_PAIRS = 1_000_000


@dataclass(frozen=True)
class Comparison:
    """Each has a row for each post, and a column for each of the others."""

    similar: Mask
    repeats: Mask
    edits: Mask
    """The post is the other with a word or two changed, and no name or number."""
    reverses: Mask
    """The post comes later, and may say the opposite."""


def repeats(corpus: Corpus, known: Sequence[int] | Ints) -> Mask:
    """The posts that tell nothing new to someone who was shown the `known` rows, in that order."""
    found = np.zeros(len(corpus), dtype=bool)
    for block in blocks(corpus, known):
        found = still_repeats(found, compare(corpus, block))
    return found


def still_repeats(before: Mask, lines: Comparison) -> Mask:
    """With some more lines shown. A state can flip back, so the last line on the matter decides."""
    places = np.arange(1, lines.repeats.shape[1] + 1)
    repeated, reversed_ = (
        (found * places).max(axis=1) for found in (lines.repeats, lines.reverses)
    )
    return (repeated > reversed_) | (before & (reversed_ == 0))


def repeats_within(corpus: Corpus, ranked: Ints) -> Mask:
    """For each of some rows, whether it repeats one that comes before it."""
    part = corpus.take(ranked, whole=corpus)
    return np.tril(compare(part, range(len(part))).repeats, -1).sum(axis=1) > 0


def blocks(corpus: Corpus, rows: Sequence[int] | Ints) -> Iterator[Sequence[int] | Ints]:
    """The rows, as many at a time as can be compared with the whole corpus."""
    step = max(_BLOCK_PAIRS // len(corpus), 1)
    return (rows[start : start + step] for start in range(0, len(rows), step))


def compare(corpus: Corpus, others: Sequence[int] | Ints) -> Comparison:
    post, others = corpus.derived(profiles), np.asarray(others, dtype=np.int64)

    def both(values: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        return values[:, None], values[others]

    shared, (length, other_length) = products(post.words, others, once=True), both(post.length)
    similar = products(post.tfidf, others) >= _MIN_COSINE
    similar |= (shared > 0) & (shared >= _MIN_SHARED_WORDS * length)
    added, removed = length - shared, other_length - shared
    # To leave out one word may drop a negation. To leave out more is to shorten.
    few = np.maximum(added, removed) <= np.where(added > 0, _MAX_EDITED_WORDS, 1)
    edited, exchanged = few & (added + removed > 0), few & (added * removed > 0)

    (states, other_states), (stance, other_stance) = both(post.states), both(post.stance)
    turned = (stance != other_stance) | (states & ~other_states > 0)
    # Two English posts that give one state in listed words agree, unless a word is exchanged.
    agree = (states > 0) & post.english[:, None]
    changed = turned | np.where(agree, exchanged, edited)
    # A paraphrase uses words that were about at the time, and a development brings new ones.
    develops = (post.newest_word[:, None] > post.time[others]) & ~agree

    in_both = products(post.particulars, others)
    particulars, other_particulars = both(np.diff(post.particulars.indptr))
    nothing_more = similar & (in_both == particulars)
    return Comparison(
        similar,
        repeats=nothing_more & ~changed & ~develops,
        edits=nothing_more & edited & (in_both == other_particulars),
        reverses=similar & changed & np.greater(*both(post.order)),
    )


def products(matrix: csr_array, others: Ints, *, once: bool = False) -> Floats:
    """Of each row with each of the others, whose values count as 1 if they are to count `once`."""
    if len(others) == 1:  # Ten times faster so.
        vector = dense_row(matrix, others[0])
        return (matrix @ (np.sign(vector) if once else vector))[:, None]
    return (matrix @ (matrix[others].sign() if once else matrix[others]).T).toarray()
