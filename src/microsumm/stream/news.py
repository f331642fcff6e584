"""Which of the posts since the last update are news to someone who has read the updates."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np
from scipy.sparse import csr_array

from microsumm.api.choose import choose_new
from microsumm.api.request import Request
from microsumm.corpus import Corpus
from microsumm.digest.evidence import Evidence, evidence_for
from microsumm.digest.kinds import is_disaster
from microsumm.digest.model import bundled_model
from microsumm.types import Ints, Mask, Selection

_ALIKE = 0.35
_CONTRADICTING = 0.5
_INFORMATIVE = 0.6
_FEWEST_TERMS = 3
_SURGE = 4
_RECENTLY_SHOWN = 40
# Clock times and dates differ between tellings of one story.
_COUNT = r"^\d[\d.,-]*$"


def news(corpus: Corpus, request: Request, digest: Sequence[int], shown: Ints) -> Selection:
    """`digest` is the summary of everything so far, and `shown` what the reader has had."""
    evidence = evidence_for(corpus, bundled_model(), is_disaster(corpus))
    gained = corpus.posts["gained"].to_numpy()
    new = gained == corpus.support
    # A post that was passed over gets another chance only if it takes off.
    surging = gained >= _SURGE * np.maximum(corpus.support - gained, 1)
    leading = np.isin(np.arange(len(corpus)), digest) & (new | surging)
    worthy = evidence.informative >= _INFORMATIVE
    if not evidence.disaster:
        # What informs was learned from disasters; elsewhere, the digest's choice counts too.
        worthy |= leading & (evidence.merit > 0.5)
    worthy &= np.diff(corpus.terms.matrix.indptr) >= _FEWEST_TERMS
    worthy[shown] = False
    rows = np.flatnonzero(worthy & (new | surging))
    rows = rows[~_retold(evidence, rows, shown)]
    # Nor is it news to say again what was passed over, unless the story has become a main one.
    passed_over = np.flatnonzero(~new & ~surging)
    rows = rows[leading[rows] | ~_retold(evidence, rows, passed_over)]
    if not len(rows):
        return Selection([])
    selection = choose_new(corpus, request, rows, shown[-_RECENTLY_SHOWN:].tolist())
    # A method fills its budget, with repeats if it must.
    kept: list[int] = []
    for row in selection.rows:
        if not _retold(evidence, np.array([row]), np.array(kept, dtype=int))[0]:
            kept.append(row)
    return replace(selection, rows=kept)


def _retold(evidence: Evidence, rows: Ints, known: Ints) -> Mask:
    """Rows that are much like `known` posts, which they do not deny and add no number to."""
    if not (len(rows) and len(known)):
        return np.zeros(len(rows), dtype=bool)
    corpus, likeness = evidence.corpus, evidence.likeness

    def product(left: csr_array, right: csr_array) -> csr_array:
        return left[rows] @ right[known].T

    cosine = product(likeness.tfidf, likeness.tfidf)
    clashes = product(likeness.denied, likeness.affirmed)
    clashes += product(likeness.affirmed, likeness.denied)
    alike = (cosine >= _ALIKE) > (cosine >= _CONTRADICTING).multiply(clashes > 0)
    counts = corpus.stems.vocabulary.str.contains(_COUNT).arg_true().to_numpy()
    numbers = corpus.terms.presence[:, counts]
    new_number = ((numbers[rows] > 0) > (alike @ numbers[known] > 0)).sum(axis=1) > 0
    return (alike.sum(axis=1) > 0) & ~new_number
