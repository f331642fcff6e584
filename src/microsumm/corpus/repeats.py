"""What is a repeat, for the digest, the ensembles, timelines and the watcher alike.

A post repeats another if it is worded much like it and adds no number, name, state or negation. One
word can reverse a statement in a language that no list covers, so where unsure the post is kept.
"""

from collections.abc import Sequence

import numpy as np
from scipy.sparse import csr_array

from microsumm.corpus.corpus import Corpus
from microsumm.corpus.wording import Wording
from microsumm.types import Floats, Ints, Mask

# Posts are similar by their tf-idf cosine, or by a share of their words. Cosines from 0.3 to 0.45
# measure alike.
_MIN_COSINE = 0.35
_MIN_SHARED_WORDS = 0.7
# An edit changes a word or two, as from "is safe" to "is no longer safe".
_MAX_EDITED_WORDS = 2
# Rows are compared with this many known ones at a time, which bounds the memory.
_BLOCK = 200


def repeats(corpus: Corpus, known: Sequence[int] | Ints) -> Mask:
    """The posts that tell nothing new to someone who was shown the `known` rows, in that order."""
    found = np.zeros(len(corpus), dtype=bool)
    for start in range(0, len(known), _BLOCK):
        block = np.asarray(known[start : start + _BLOCK])
        rows, places = similar_pairs(corpus, block)
        same, changed = compare(corpus, rows, block[places])
        # A state can flip back, so the last line on the matter decides.
        last = np.full((2, len(corpus)), -1)
        np.maximum.at(last[0], rows[same], places[same])
        np.maximum.at(last[1], rows[changed], places[changed])
        found = (last[0] > last[1]) | (found & (last[1] < 0))
    return found


def repeats_within(corpus: Corpus, ranked: Ints) -> Mask:
    """For each of some rows, whether it repeats one that comes before it."""
    part = corpus.take(ranked, whole=corpus)
    rows, twins = similar_pairs(part, np.arange(len(part)))
    rows, twins = rows[twins < rows], twins[twins < rows]
    return np.isin(np.arange(len(part)), rows[compare(part, rows, twins)[0]])


def similar_pairs(corpus: Corpus, others: Ints) -> tuple[Ints, Ints]:
    """Each row that is worded much like one of `others`, and that one's place among them."""
    wording = corpus.derived(Wording)
    cosines = wording.tfidf @ wording.tfidf[others].T
    # Where few posts have few words, the one word that differs can outweigh all the rest.
    shared = wording.word_shares @ wording.words[others].sign().T
    return ((cosines >= _MIN_COSINE) + (shared >= _MIN_SHARED_WORDS)).nonzero()


def compare(corpus: Corpus, rows: Ints, twins: Ints) -> tuple[Mask, Mask]:
    """Whether each of `rows` repeats its similar twin, and whether it may reverse it later on."""
    wording = corpus.derived(Wording)
    states, stance = wording.states[rows], wording.stance[rows]
    turned = (stance != wording.stance[twins]) | (states & ~wording.states[twins] > 0)
    # Two English posts that give one state in listed words agree, unless a word is exchanged.
    agree = (states > 0) & wording.english[rows]
    changed = turned | _edited(wording, rows, twins, exchanged=agree)
    # A paraphrase uses words that were about at the time, and a development brings new ones.
    develops = (wording.newest_word[rows] > wording.time[twins]) & ~agree
    same = ~changed & ~develops & (_lacking(wording.particulars, rows, twins) == 0)
    return same, changed & (wording.order[rows] > wording.order[twins])


def edits(corpus: Corpus, rows: Ints, twins: Ints) -> Mask:
    """Whether each of `rows` is its twin with a word or two changed, and no name or number."""
    wording = corpus.derived(Wording)
    particulars = wording.particulars
    return _edited(wording, rows, twins) & ((particulars[rows] != particulars[twins]).sum(1) == 0)


def _edited(wording: Wording, rows: Ints, twins: Ints, *, exchanged: Mask | bool = False) -> Mask:
    added, removed = _lacking(wording.words, rows, twins), _lacking(wording.words, twins, rows)
    # To leave out one word may drop a negation. To leave out more is to shorten.
    limit = np.where(added > 0, _MAX_EDITED_WORDS, 1)
    differ = np.where(exchanged, added * removed, added + removed) > 0
    return differ & (np.maximum(added, removed) <= limit)


def _lacking(words: csr_array, rows: Ints, twins: Ints) -> Floats:
    """How many words each of `rows` has that its twin lacks."""
    return (words[rows] - words[twins]).maximum(0).sum(axis=1)
