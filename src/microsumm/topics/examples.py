"""The posts that say a theme best."""

import numpy as np

from microsumm.corpus import Corpus
from microsumm.text.clean import HASHTAG, MENTION
from microsumm.topics.find import Grouping
from microsumm.topics.terms import subject_terms
from microsumm.types import Floats, Ints

MOST_EXAMPLES = 3
POSTS_PER_EXAMPLE = 5
"""So that a theme of a few posts is not simply quoted whole."""
CANDIDATES = 1_000
USUAL_WORDS = 12
"""Added to each post's length, so that neither one word nor a whole page wins by its length."""
SAID_FACTOR = 0.4
"""What a term is still worth once an example has it."""
SAME_OVERLAP = 0.6
"""Of its terms: a post that shares more with an example says the same."""
# A post is quoted to be read. Many tags, a reply's lost context or a cut end all hinder that.
_TAG_FACTOR, _FREE_TAGS, _CUT_OFF_FACTOR, _OTHER_LANGUAGE_FACTOR = 0.85, 1, 0.6, 0.7
_SUPPORT_EXPONENT = 0.05
"""Copies tip the balance, but what goes viral is often a joke."""


def examples(grouping: Grouping, theme: int) -> list[int]:
    """Rows that between them have most of what the theme's posts commonly say."""
    corpus, members = grouping.corpus, grouping.rows(theme)
    typical = members[grouping.typicality[members] >= np.median(grouping.typicality[members]) / 2]
    rows = typical if len(typical) else members
    rows = rows[:: 1 + len(rows) // CANDIDATES]
    terms = subject_terms(corpus, rows)
    worth = np.sqrt(np.maximum(terms.sum(axis=0) - 1, 0)) * corpus.idf
    readability = _readability(corpus, rows)
    chosen: list[int] = []
    for _ in range(min(MOST_EXAMPLES, 1 + len(members) // POSTS_PER_EXAMPLE)):
        if not readability.any():
            break
        best = int(np.argmax((terms @ worth + 1) * readability))
        chosen.append(int(rows[best]))
        said = terms[[best]].toarray()[0]
        worth[said > 0] *= SAID_FACTOR
        readability[terms @ said >= SAME_OVERLAP * terms.sum(axis=1)] = 0
    return chosen


def _readability(corpus: Corpus, rows: Ints) -> Floats:
    tags = corpus.texts.gather(rows).str.count_matches(f"{HASHTAG}|{MENTION}").to_numpy()
    languages = corpus.languages.gather(rows)
    return (
        _TAG_FACTOR ** np.maximum(tags.astype(int) - _FREE_TAGS, 0)
        * np.where(corpus.posts["cut_off"].gather(rows), _CUT_OFF_FACTOR, 1)
        * np.where(languages == languages.mode().min(), 1, _OTHER_LANGUAGE_FACTOR)
        * corpus.support[rows] ** _SUPPORT_EXPONENT
        / (USUAL_WORDS + corpus.words.lengths[rows])
    )
