"""How the posts of a corpus relate to a query, or to a few of its own posts."""

from collections.abc import Sequence

import numpy as np
import polars as pl
from scipy.sparse import csr_array

from microsumm.corpus.corpus import Corpus
from microsumm.corpus.tokens import STOP, stem, tokenize
from microsumm.text.clean import fold
from microsumm.types import Floats, Ints, Mask

REPEATED_SHARE = 0.7
NEGATION = r"^(?:not?|never|cannot|.+n't|nicht|kein\w*|não|nunca|non|pas|не|нет)$"
_BLOCK_CELLS = 5_000_000
_TELLING_WORDS = 4


def query_match(corpus: Corpus, query: str) -> Floats:
    """The share of the query's terms, weighted by their rarity, that each post has."""
    languages = corpus.languages.unique().sort()
    terms = stem(tokenize(pl.Series([query] * len(languages))), languages)
    asked = terms.vocabulary.gather(terms.ids[terms.ids != STOP])
    if asked.is_empty():
        # A mention, a link, an emoji or a stop word is no term, and is looked for as written.
        wanted = fold(pl.Series([query.strip()]))[0]
        by_them = corpus.posts["author"].str.to_lowercase().eq_missing(wanted.removeprefix("@"))
        return (fold(corpus.texts).str.contains(wanted, literal=True) | by_them).to_numpy() * 1.0
    vocabulary = _without_accents(corpus.stems.vocabulary)
    has, weights = [], []
    for term in _without_accents(asked).unique().sort():
        spellings = (vocabulary == term).to_numpy()
        if spellings.any():
            has.append(corpus.terms.matrix @ spellings > 0)
            weights.append(corpus.idf[spellings].min())
    return np.average(has, axis=0, weights=weights) if has else np.zeros(len(corpus))


def _without_accents(terms: pl.Series) -> pl.Series:
    return terms.str.normalize("NFD").str.replace_all(r"(\p{Latin})\p{Mn}+", "$1")


def nearest(vectors: csr_array, targets: csr_array) -> tuple[Ints, Floats]:
    """For each vector, the target with the largest product, and that product."""
    step = max(1, _BLOCK_CELLS // targets.shape[0])
    transposed = targets.T.tocsr()
    found, products = [], []
    for start in range(0, vectors.shape[0], step):
        block = (vectors[start : start + step] @ transposed).toarray()
        found.append(block.argmax(axis=1))
        products.append(block.max(axis=1))
    return np.concatenate(found), np.concatenate(products)


def telling_words(corpus: Corpus, row: int, terms: Ints) -> list[str]:
    """Of these terms of a post, those that recur without being everywhere, as it spells them."""
    weights = np.log1p(corpus.terms.distinct[terms]) * corpus.idf[terms]
    telling = set(terms[np.argsort(-weights, kind="stable")[:_TELLING_WORDS]].tolist())
    spellings = dict(zip(corpus.stems.of(row).tolist(), corpus.words.of(row).tolist(), strict=True))
    return [corpus.words.vocabulary[word] for term, word in spellings.items() if term in telling]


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
