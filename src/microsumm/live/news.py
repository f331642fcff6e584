"""Which of the posts since the last update are news to someone who has read the updates."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from microsumm.corpus.repeats import repeats, repeats_within
from microsumm.digest.evidence import Evidence
from microsumm.digest.method import Digest
from microsumm.findings import Findings
from microsumm.pipeline.request import Request
from microsumm.pipeline.select import Selector
from microsumm.types import Ints, Mask, Selection

# In a disaster it is worse to hold back a warning than to show a weak post.
_INFORMATIVE, _INFORMATIVE_ELSEWHERE = 0.3, 0.6
_FEWEST_TERMS = 2
_SURGE = 4
_RECENTLY_SHOWN = 40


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
        worthy = (evidence.informative >= _INFORMATIVE_ELSEWHERE) | leading & (
            evidence.scores > 0.5
        )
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
    rows = np.array(selection.rows, dtype=int)
    return replace(selection, rows=rows[~repeats_within(corpus, rows)].tolist())


def _still_needed(evidence: Evidence, shown: Ints) -> list[int]:
    """A first hotline or evacuation order that found no room in an update waits for the next."""
    unmet = (need for need in evidence.needs if not need.is_met_by(shown))
    return [int(np.argmax(need.scores * evidence.text_scores)) for need in unmet]


def _retold(evidence: Evidence, rows: Ints, known: Ints) -> Mask:
    corpus = evidence.corpus
    return repeats(corpus.take(np.r_[known, rows], whole=corpus), range(len(known)))[len(known) :]
