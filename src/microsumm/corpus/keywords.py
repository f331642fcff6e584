"""The words that best tell what a post is about."""

import numpy as np

from microsumm.corpus.corpus import Corpus
from microsumm.types import Ints

# As many as fit in one line of explanation.
_KEYWORDS = 4


def keywords(corpus: Corpus, row: int, terms: Ints) -> list[str]:
    """Of these terms of a post, those that recur without being everywhere, as it spells them."""
    weights = np.log1p(corpus.terms.distinct[terms]) * corpus.idf[terms]
    best = set(terms[np.argsort(-weights, kind="stable")[:_KEYWORDS]].tolist())
    spellings = dict(zip(corpus.stems.of(row).tolist(), corpus.words.of(row).tolist(), strict=True))
    return [corpus.words.vocabulary[word] for term, word in spellings.items() if term in best]
