"""Posts that only repeat a better one.

A mean over hundreds of pairs barely notices one pair of near copies, and repair ranks the two side
by side, so the paper's summaries hold both (its section VI-F).
"""

import numpy as np

from microsumm.corpus import Corpus
from microsumm.corpus.relate import negated
from microsumm.types import Ints, Mask

_SHARE = 0.7
# Repair favours the top of a ranking, so posts far down it seldom meet in a summary.
_MOST_COMPARED = 1_000


def echoes(corpus: Corpus, best_first: Ints) -> Mask:
    """Posts that mostly say what one ranked above them does, with no new number or negation."""
    rows = best_first[:_MOST_COMPARED]
    terms = corpus.terms.presence[rows]
    weighted = terms.multiply(corpus.idf).tocsr()
    shared = (weighted @ terms.T).tocoo()
    alike = (shared.col < shared.row) & (shared.data >= _SHARE * weighted.sum(axis=1)[shared.row])
    later, earlier = shared.row[alike], shared.col[alike]
    numbers = terms[:, corpus.stems.vocabulary.str.contains(r"^\d").to_numpy()]
    same_numbers = (numbers @ numbers.T).toarray()[later, earlier] == numbers.sum(axis=1)[later]
    denies = negated(corpus)[rows]
    found = np.zeros(len(corpus), dtype=bool)
    found[rows[later[same_numbers & (denies[later] == denies[earlier])]]] = True
    return found
