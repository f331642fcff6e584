"""Which posts match a query."""

import numpy as np
import polars as pl

from microsumm.corpus.corpus import Corpus
from microsumm.corpus.tokens import STOP, stem, tokenize
from microsumm.text.clean import fold
from microsumm.types import Floats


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
