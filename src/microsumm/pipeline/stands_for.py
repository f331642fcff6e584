"""Which posts each line of a summary stands for: those on the same subject."""

from collections.abc import Sequence

import numpy as np

from microsumm.corpus.bag import nearest
from microsumm.digest.topic import is_disaster
from microsumm.findings import Findings
from microsumm.topics.find import CHATTER
from microsumm.types import Floats, Ints

NO_LINE = -1
SIMILAR_COSINE = 0.35
"""Below this cosine of tf-idf vectors, posts share a word or two rather than a statement."""
TYPICAL_COSINE = 0.3
"""A post that is further from the centre of its theme only touches on it."""


def nearest_lines(findings: Findings, rows: Sequence[int]) -> tuple[Ints, Floats]:
    """For each post, the place among `rows` of the line that stands for it, and their cosine.

    A post counts for one line at most: the nearest in its theme, or else one worded like it.
    """
    corpus, lines = findings.corpus, np.asarray(rows)
    owners, cosines = nearest(corpus.tfidf, corpus.tfidf[lines])
    owners[cosines < SIMILAR_COSINE] = NO_LINE
    # A line on a disaster is one report, and cannot speak for all the others on its theme.
    if not corpus.derived(is_disaster):
        found = findings.themes
        themes = np.where(found.typicality >= TYPICAL_COSINE, found.themes, CHATTER)
        for theme in np.setdiff1d(themes[lines], CHATTER):
            places, members = (
                np.flatnonzero(themes[lines] == theme),
                np.flatnonzero(themes == theme),
            )
            closest, cosines[members] = nearest(corpus.tfidf[members], corpus.tfidf[lines[places]])
            owners[members] = places[closest]
    owners[lines] = NO_LINE
    return owners, cosines
