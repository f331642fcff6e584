"""Tell a paraphrase of a line that is shown from a different report in much the same words."""

from dataclasses import dataclass

import numpy as np
import polars as pl
from scipy.sparse import csr_array

from microsumm.corpus import Corpus
from microsumm.corpus.repeats import NEGATION
from microsumm.corpus.tokens import STOP
from microsumm.types import Floats, Mask

# Cosines of tf-idf vectors. From the first to the second, a post loses its worth.
_DISTINCT, _ALIKE, _CONTRADICTING = 0.25, 0.45, 0.6
# What is then left of it.
_PARAPHRASE, _OTHER_NUMBERS, _SAME_TELLTALE = 1e-3, 0.5, 0.3
# A number that more of the posts have is a name, as of a flight or a road.
_NAME_SHARE = 0.05


@dataclass(frozen=True)
class Likeness:
    """Each matrix has a row for each post."""

    tfidf: csr_array
    numbers: csr_array
    telltales: csr_array
    """Numbers so particular that two posts with the same one report the same thing."""
    denied: csr_array
    """The terms that come next after a negation."""
    affirmed: csr_array

    @classmethod
    def of(cls, corpus: Corpus) -> "Likeness":
        presence, denied = corpus.terms.presence, _denied(corpus)
        # Without their units, which may or may not be joined on.
        numbers = _having(corpus, pl.col("term").str.extract(r"^(\d+(?:[.,:/-]\d+)*)"))
        return cls(corpus.tfidf, numbers, _telltales(corpus), denied, presence - denied)

    def to(self, row: int) -> tuple[Floats, Mask]:
        """What is left of each post's worth once `row` is shown, and which posts contradict it."""
        cosine = self.tfidf @ _dense(self.tfidf, row)
        shared = self.numbers @ _dense(self.numbers, row)
        counts = np.diff(self.numbers.indptr)
        other_numbers = (shared < counts) & (shared < counts[row])
        least = np.where(other_numbers, _OTHER_NUMBERS, _PARAPHRASE)
        left = np.clip((_ALIKE - cosine) / (_ALIKE - _DISTINCT), least, 1)
        left[(self.telltales @ _dense(self.telltales, row) > 0) | (shared >= 2)] *= _SAME_TELLTALE
        clashes = self.denied @ _dense(self.affirmed, row)
        if self.denied.indptr[row] < self.denied.indptr[row + 1]:
            clashes += self.affirmed @ _dense(self.denied, row)
        contradicts = (cosine >= _CONTRADICTING) & (clashes > 0)
        left[contradicts] = 1
        return left, contradicts


def _telltales(corpus: Corpus) -> csr_array:
    """Which posts have each number of three digits or more, years and times aside.

    Phone numbers are grouped in many ways, so a long number goes by its last five digits.
    """
    term, digits = pl.col("term"), pl.col("term").str.replace_all("[^0-9]", "")
    long = digits.str.len_bytes() >= 7
    telling = (
        pl.lit(pl.Series(corpus.terms.distinct <= max(_NAME_SHARE * corpus.total_distinct, 10)))
        & term.str.contains("^[0-9][0-9./-]{2,}$")
        & ~term.str.contains("(?:^|[./-])(?:19|20)[0-9]{2}(?:$|[./-])")
    )
    key = pl.when(long).then(digits.str.tail(5)).when(~term.str.contains("[./-]")).then(term)
    return _having(corpus, pl.when(telling).then(key))


def _having(corpus: Corpus, key: pl.Expr) -> csr_array:
    """A column for each value that `key` gives a `term`, marking the posts with such a term."""
    terms = corpus.stems.vocabulary.to_frame("term").with_row_index("place")
    keys = terms.select("place", key=key.rank("dense")).drop_nulls()
    cells = np.ones(len(keys)), (keys["place"].to_numpy(), keys["key"].to_numpy())
    return (corpus.terms.presence @ csr_array(cells, shape=(len(terms), len(keys) + 1))).sign()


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
