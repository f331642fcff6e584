"""Posts that only repeat a better one.

A mean over hundreds of pairs barely notices one pair of near copies, and repair ranks the two side
by side, so the paper's summaries hold both (its section VI-F).
"""

import numpy as np

from microsumm.corpus import Corpus
from microsumm.corpus.repeats import REPEATED_SHARE, adds_nothing
from microsumm.types import Ints, Mask

# Repair favours the top of a ranking, so posts far down it seldom meet in a summary.
_MOST_COMPARED = 1_000


def echoes(corpus: Corpus, best_first: Ints) -> Mask:
    """Posts that mostly say what one ranked above them does, with no new number or negation."""
    rows = best_first[:_MOST_COMPARED]
    terms = corpus.terms.presence[rows]
    weighted = terms.multiply(corpus.idf).tocsr()
    shared = (weighted @ terms.T).tocoo()
    enough = REPEATED_SHARE * weighted.sum(axis=1)
    alike = (shared.col < shared.row) & (shared.data >= enough[shared.row])
    later, earlier = rows[shared.row[alike]], rows[shared.col[alike]]
    found = np.zeros(len(corpus), dtype=bool)
    found[later[adds_nothing(corpus, later, earlier)]] = True
    return found
