"""The units of information: terms, and pairs of neighbouring terms."""

from dataclasses import dataclass

import numpy as np
import polars as pl
from scipy.sparse import csr_array, hstack

from microsumm.corpus import Corpus
from microsumm.corpus.bag import pair_matrix
from microsumm.corpus.tokens import STOP, Tokens
from microsumm.metrics.yardsticks import smart_stop_words
from microsumm.text.clean import LINK, MENTION
from microsumm.types import Floats, Mask

# Against a pair's 1. A search for the best ROUGE gives this whichever event is left out.
_TERM_WEIGHT = 0.3
# Opinions are full of words such as "get" and "really", as reports are not. It adds 0.007 ROUGE.
_WEAK_WEIGHT = 0.3
# A third link or source tells no more.
_MOST_OF_A_KIND = 2


@dataclass(frozen=True)
class Grams:
    """The columns are those of `corpus.terms`, then those of `corpus.pairs`."""

    presence: csr_array
    weights: Floats
    held: Floats
    """How many of the corpus's own posts have it."""
    elsewhere: Floats
    """How many distinct posts of the whole input have it and are not in this corpus."""
    left_out: int
    """How many distinct posts of the whole input are not in this corpus."""
    extras: Floats
    """For each post, what it has that no term counts: links, sources, the parts of numbers."""

    @classmethod
    def of(cls, corpus: Corpus, *, disaster: bool) -> "Grams":
        terms, pairs = corpus.terms, corpus.pairs
        presence = hstack([terms.presence, pairs.presence], format="csr")
        held = presence.sum(axis=0)
        is_term = np.arange(len(held)) < terms.matrix.shape[1]
        weights = np.where(is_term, _TERM_WEIGHT, 1)
        return cls(
            presence,
            weights if disaster else weights * _WEAK_WEIGHT ** _weak_grams(corpus),
            held=held,
            elsewhere=np.r_[terms.distinct, pairs.distinct] - held,
            left_out=corpus.total_distinct - len(corpus),
            extras=extras(corpus),
        )


def extras(corpus: Corpus) -> Floats:
    text = pl.col("text")
    links = text.str.count_matches(LINK).clip(upper_bound=_MOST_OF_A_KIND)
    sources = text.str.count_matches(MENTION).clip(upper_bound=_MOST_OF_A_KIND)
    number_parts = text.str.count_matches("[0-9][-,][0-9]").clip(upper_bound=2 * _MOST_OF_A_KIND)
    extras = 2 * links + sources + number_parts + pl.col("repost")
    return corpus.posts.select(extras.cast(pl.Float64)).to_series().to_numpy()


def weak_terms(corpus: Corpus) -> Mask:
    """Those that say little, though they are no stop words: "get", "really", "various"."""
    words, stems = corpus.words, corpus.stems
    listed = words.vocabulary.is_in(list(smart_stop_words())).to_numpy()[words.ids]
    english = np.repeat((corpus.languages == "en").to_numpy(), words.lengths)
    weak = np.zeros(len(stems.vocabulary), dtype=bool)
    weak[stems.ids[listed & english & (stems.ids != STOP)]] = True
    return weak


def _weak_grams(corpus: Corpus) -> Mask:
    """The weak terms, and the pairs that are gone once those are blanked out."""
    content, weak = corpus.content, weak_terms(corpus)
    blanked = content.vocabulary.clone().scatter(np.flatnonzero(weak), "")
    _, strong = pair_matrix(Tokens(blanked, content.ids, content.offsets))
    return np.r_[weak, ~corpus.pairs.counts["key"].is_in(strong.implode())]
