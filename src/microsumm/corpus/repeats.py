"""Which posts say again what other posts have said."""

from collections.abc import Sequence

import numpy as np

from microsumm.corpus.bag import nearest
from microsumm.corpus.corpus import Corpus
from microsumm.types import Ints, Mask

REPEATED_SHARE = 0.7
NEGATION = r"^(?:not?|never|cannot|.+n't|nicht|kein\w*|não|nunca|non|pas|не|нет)$"


def _negated(corpus: Corpus) -> Mask:
    words = corpus.words
    negation = words.vocabulary.str.contains(NEGATION).to_numpy()
    return np.bincount(words.rows[negation[words.ids]], minlength=len(corpus)) > 0


def repeats(corpus: Corpus, known: Sequence[int]) -> Mask:
    """Posts that mostly say what one of the `known` rows does, with no new number or negation."""
    if not len(known):
        return np.zeros(len(corpus), dtype=bool)
    known = list(known)
    presence = corpus.terms.presence
    weighted = presence.multiply(corpus.idf).tocsr()
    closest, shared = nearest(weighted, presence[known])
    alike = shared >= REPEATED_SHARE * weighted.sum(axis=1)
    return alike & adds_nothing(corpus, np.arange(len(corpus)), np.array(known)[closest])


def adds_nothing(corpus: Corpus, rows: Ints, twins: Ints) -> Mask:
    """Whether each of `rows` has no number that its twin lacks, and is negated just if that is."""
    numbers = corpus.terms.presence[:, corpus.stems.vocabulary.str.contains(r"^\d").to_numpy()]
    own, denies = numbers[rows], _negated(corpus)
    no_new_number = own.multiply(numbers[twins]).sum(axis=1) == own.sum(axis=1)
    return no_new_number & (denies[rows] == denies[twins])
