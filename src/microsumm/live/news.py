"""Which of the posts since the last update are news to someone who has read the updates."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np
from scipy.sparse import csr_array

from microsumm.corpus import Corpus
from microsumm.digest.evidence import Evidence
from microsumm.digest.method import Digest
from microsumm.findings import Findings
from microsumm.pipeline.request import Request
from microsumm.pipeline.select import Selector
from microsumm.types import Ints, Mask, Selection

_ALIKE = 0.35
_CONTRADICTING = 0.5
# In a disaster it is worse to hold back a warning than to show a weak post.
_INFORMATIVE, _INFORMATIVE_ELSEWHERE = 0.3, 0.6
_FEWEST_TERMS = 2
_SURGE = 4
_RECENTLY_SHOWN = 40
# Clock times and dates differ between tellings of one story.
_COUNT = r"^\d[\d.,-]*$"


def news(findings: Findings, request: Request, digest: Sequence[int], shown: Ints) -> Selection:
    """`digest` is the summary of everything so far, and `shown` what the reader has had."""
    corpus = findings.corpus
    evidence = Digest().given(findings).evidence(corpus)
    gained = corpus.posts["gained"].to_numpy()
    new = gained == corpus.support
    # A post that was passed over gets another chance only if it takes off.
    surging = gained >= _SURGE * np.maximum(corpus.support - gained, 1)
    leading = np.isin(np.arange(len(corpus)), digest) & (new | surging)
    if evidence.disaster:
        worthy = evidence.informative >= _INFORMATIVE
    else:
        # What informs was learned from disasters; elsewhere, the digest's choice counts too.
        worthy = (evidence.informative >= _INFORMATIVE_ELSEWHERE) | leading & (evidence.merit > 0.5)
    worthy &= np.diff(corpus.terms.matrix.indptr) >= _FEWEST_TERMS
    worthy[shown] = False
    rows = np.flatnonzero(worthy & (new | surging))
    rows = rows[~_retold(evidence, rows, shown)]
    # Nor is it news to say again what was passed over, unless the story has become a main one.
    passed_over = np.flatnonzero(~new & ~surging)
    rows = rows[leading[rows] | ~_retold(evidence, rows, passed_over)]
    rows = np.union1d(rows, _still_needed(evidence, shown)).astype(np.int64)
    if not len(rows):
        return Selection([])
    selection = Selector(findings, request).news(rows, shown[-_RECENTLY_SHOWN:].tolist())
    return replace(selection, rows=_without_repeats(evidence, np.array(selection.rows, dtype=int)))


def _still_needed(evidence: Evidence, shown: Ints) -> list[int]:
    """A first hotline or evacuation order that found no room in an update waits for the next."""
    unmet = (need for need in evidence.needs if not need.is_met_by(shown))
    return [int(np.argmax(need.fit * evidence.form)) for need in unmet]


def _retold(evidence: Evidence, rows: Ints, known: Ints) -> Mask:
    """Rows that are much like `known` posts, which they do not deny and add no number to."""
    if not (len(rows) and len(known)):
        return np.zeros(len(rows), dtype=bool)
    alike, numbers = _alike(evidence, rows, known), _numbers(evidence.corpus)
    new_number = ((numbers[rows] > 0) > (alike @ numbers[known] > 0)).sum(axis=1) > 0
    return (alike.sum(axis=1) > 0) & ~new_number


def _without_repeats(evidence: Evidence, rows: Ints) -> list[int]:
    """A method fills its budget, with repeats if it must."""
    alike = _alike(evidence, rows, rows).toarray()
    numbers = [set(own) for own in _numbers(evidence.corpus)[rows].tolil().rows]
    kept: list[int] = []
    for place in range(len(rows)):
        twins = [numbers[other] for other in kept if alike[place, other]]
        if not twins or numbers[place].difference(*twins):
            kept.append(place)
    return rows[kept].tolist()


def _alike(evidence: Evidence, rows: Ints, others: Ints) -> csr_array:
    likeness = evidence.likeness

    def product(left: csr_array, right: csr_array) -> csr_array:
        return left[rows] @ right[others].T

    cosine = product(likeness.tfidf, likeness.tfidf)
    clashes = product(likeness.denied, likeness.affirmed)
    clashes += product(likeness.affirmed, likeness.denied)
    return (cosine >= _ALIKE) > (cosine >= _CONTRADICTING).multiply(clashes > 0)


def _numbers(corpus: Corpus) -> csr_array:
    columns = corpus.stems.vocabulary.str.contains(_COUNT).arg_true().to_numpy()
    return corpus.terms.presence[:, columns]
