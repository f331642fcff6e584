"""The units of information: terms, and pairs of neighbouring terms."""

from dataclasses import dataclass

import numpy as np
import polars as pl
from scipy.sparse import csr_array, hstack

from microsumm.corpus import Corpus
from microsumm.text.clean import LINK, MENTION
from microsumm.types import Floats, Ints, Mask

_MOST_OF_A_KIND = 2


@dataclass(frozen=True)
class Grams:
    """The columns are those of `corpus.terms`, then those of `corpus.pairs`."""

    presence: csr_array
    is_term: Mask
    held: Floats
    """How many of the corpus's own posts have it."""
    elsewhere: Floats
    """How many distinct posts of the whole input have it and are not in this corpus."""
    left_out: int
    """How many distinct posts of the whole input are not in this corpus."""
    extras: Floats
    """For each post, what it has that no term counts: links, sources, the parts of numbers."""

    @classmethod
    def of(cls, corpus: Corpus) -> "Grams":
        terms, pairs = corpus.terms, corpus.pairs
        presence = hstack([terms.presence, pairs.presence], format="csr")
        held = presence.sum(axis=0)
        return cls(
            presence,
            is_term=np.arange(presence.shape[1]) < terms.matrix.shape[1],
            held=held,
            elsewhere=np.r_[terms.distinct, pairs.distinct] - held,
            left_out=corpus.total_distinct - len(corpus),
            extras=_extras(corpus),
        )

    def of_post(self, row: int) -> Ints:
        return self.presence.indices[self.presence.indptr[row] : self.presence.indptr[row + 1]]


def _extras(corpus: Corpus) -> Floats:
    text = pl.col("text")
    links = text.str.count_matches(LINK).clip(upper_bound=_MOST_OF_A_KIND)
    sources = text.str.count_matches(MENTION).clip(upper_bound=_MOST_OF_A_KIND)
    number_parts = text.str.count_matches("[0-9][-,][0-9]").clip(upper_bound=2 * _MOST_OF_A_KIND)
    extras = 2 * links + sources + number_parts + pl.col("repost")
    return corpus.posts.select(extras.cast(pl.Float64)).to_series().to_numpy()
