"""The terms that can tell what a post is about."""

import numpy as np
from scipy.sparse import csr_array

from microsumm.corpus import Corpus, Tokens
from microsumm.corpus.bag import count_matrix, with_values
from microsumm.corpus.tokens import STOP
from microsumm.text.clean import HASHTAG, fold
from microsumm.types import Ints

# A tag on a tenth of the posts is one that they were collected by. It would make the largest theme
# of those that say nothing else. Among a few posts, a theme's own tag can be as common.
_COLLECTION_SHARE, _COLLECTION_POSTS = 0.1, 50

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


def collection_tags(corpus: Corpus, rows: Ints) -> Ints:
    """The terms of the tags that so many of these posts have that they name the whole input."""
    tags = fold(corpus.texts.gather(rows)).str.extract_all(HASHTAG).list.unique().explode()
    uses = tags.drop_nulls().str.slice(1).value_counts(name="posts")
    common = uses.filter(uses["posts"] >= max(_COLLECTION_SHARE * len(rows), _COLLECTION_POSTS))
    words, stems = corpus.words.take(rows), corpus.stems.take(rows)
    is_tag = words.vocabulary.is_in(common.to_series().implode()).to_numpy()
    return np.unique(stems.ids[is_tag[words.ids]])
