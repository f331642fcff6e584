"""The terms that can tell what a post is about."""

import numpy as np
from scipy.sparse import csr_array

from microsumm.corpus import Corpus, Tokens
from microsumm.corpus.bag import count_matrix, with_values
from microsumm.corpus.tokens import STOP
from microsumm.types import Ints

# No grammar words, and yet posts that share only these have nothing in common. The stop words of
# other languages include theirs.
FILLERS = frozenset(
    """
    get gets got getting gotten go goes going gone went gonna wanna gotta come comes came coming
    make makes made making take takes took taken taking give gives gave given put keep keeps let
    lets say says said saying tell tells told know knows knew think thinks thought want wants
    wanted see sees saw seen look looks looking looked seem seems feel feels felt find found try
    trying tried done use used using like likes liked mean means guess happen happened happens
    one ones two three thing things stuff something anything nothing everything someone anyone
    everyone somebody anybody nobody everybody people ppl guy guys man way ways lot lots bit kind
    time times day days today tonight tomorrow yesterday week year years ago pm last next first
    really actually always never maybe probably pretty quite rather almost already enough
    especially definitely however else soon back away well right sure less least far
    good great nice better best bad big little new real whole wonderful excellent amazing awesome
    fantastic perfect terrible horrible awful love loved hate need needs work place overall
    lol lmao haha omg oh ok okay yes yeah ya yo hey wow please pls plz bc shit fuck fucking damn
    """.split()
)


def subject_terms(corpus: Corpus, rows: Ints) -> csr_array:
    """Ones for the terms of these posts. "Right" is left out and "rights" is not."""
    words, stems = corpus.words.take(rows), corpus.stems.take(rows)
    filler = words.vocabulary.is_in(list(FILLERS)).to_numpy()[words.ids]
    terms = Tokens(stems.vocabulary, np.where(filler, STOP, stems.ids), stems.offsets)
    terms = terms.without_stop_words()
    counts = count_matrix(terms.ids, terms.offsets, len(terms.vocabulary))
    return with_values(counts, np.ones(counts.nnz, dtype=np.float32))
