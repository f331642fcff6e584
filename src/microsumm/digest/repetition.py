"""Tell a paraphrase of a line that is shown from a different report in much the same words."""

from dataclasses import dataclass

import numpy as np
from scipy.sparse import csr_array

from microsumm.corpus import Corpus
from microsumm.corpus.relate import NEGATION
from microsumm.corpus.tokens import STOP
from microsumm.types import Floats, Mask

_ALIKE = 0.4
_CONTRADICTING = 0.6
_PARAPHRASE, _OTHER_NUMBERS = 1e-3, 0.5


@dataclass(frozen=True)
class Likeness:
    """Each matrix has a row for each post and a column for each term."""

    tfidf: csr_array
    numbers: csr_array
    denied: csr_array
    """The terms that come next after a negation."""
    affirmed: csr_array

    @classmethod
    def of(cls, corpus: Corpus) -> "Likeness":
        presence, denied = corpus.terms.presence, _denied(corpus)
        is_number = corpus.stems.vocabulary.str.contains(r"^\d").to_numpy()
        numbers = presence.multiply(is_number).tocsr()
        numbers.eliminate_zeros()
        return cls(corpus.tfidf, numbers, denied, presence - denied)

    def to(self, row: int) -> tuple[Floats, Mask]:
        """What is left of each post's worth once `row` is shown, and which posts contradict it."""
        cosine = self.tfidf @ _dense(self.tfidf, row)
        shared = self.numbers @ _dense(self.numbers, row)
        counts = np.diff(self.numbers.indptr)
        other_numbers = (shared < counts) & (shared < counts[row])
        clashes = self.denied @ _dense(self.affirmed, row)
        clashes += self.affirmed @ _dense(self.denied, row)
        contradicts = (cosine >= _CONTRADICTING) & (clashes > 0)
        left = np.where(other_numbers, _OTHER_NUMBERS, _PARAPHRASE)
        return np.where((cosine < _ALIKE) | contradicts, 1, left), contradicts


def _dense(matrix: csr_array, row: int) -> Floats:
    """Several times faster than indexing the matrix."""
    cells = slice(matrix.indptr[row], matrix.indptr[row + 1])
    vector = np.zeros(matrix.shape[1])
    vector[matrix.indices[cells]] = matrix.data[cells]
    return vector


def _denied(corpus: Corpus) -> csr_array:
    words, terms = corpus.words, corpus.stems.ids
    rows = words.rows
    negations = np.flatnonzero(words.vocabulary.str.contains(NEGATION).to_numpy()[words.ids])
    content = np.flatnonzero(terms != STOP)
    negations = negations[negations < content.max(initial=-1)]
    following = content[np.searchsorted(content, negations, side="right")]
    following = following[rows[following] == rows[negations]]
    marks = np.ones(len(following)), (rows[following], terms[following])
    return csr_array(marks, shape=corpus.terms.matrix.shape).sign()
