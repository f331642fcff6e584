"""What a query or a place asks for, and the other posts that may put that out of date.

"All orders are lifted" names no town, and "The bridge has reopened" does not match "closed".
"""

from dataclasses import replace

import numpy as np
import polars as pl

from microsumm.briefing.candidates import Candidates
from microsumm.corpus import Corpus
from microsumm.corpus.lexicon import classes_in, spaced_words
from microsumm.corpus.wording import STATES
from microsumm.types import Ints, Mask

# With more, the few posts that were asked for would be judged as strictly as many are.
_MOST = 40
_TURNS = {
    "wording.toml": [*STATES, *STATES.values(), "denial"],
    "brief-wording.toml": ["correction", "all_clear", "turned"],
}


def context_of(corpus: Corpus, asked: Mask, usable: Mask) -> Ints:
    """Of the other `usable` posts that tell of a change, those most like the `asked` ones."""
    if not (others := usable & ~asked).any():
        return np.zeros(0, dtype=int)
    rows = np.flatnonzero(others & corpus.derived(_tell_of_change))
    terms = corpus.tfidf[np.flatnonzero(asked)].max(axis=0).toarray().ravel()
    return rows[np.argsort(-(corpus.tfidf[rows] @ terms), kind="stable")[:_MOST]]


def about_place(candidates: Candidates, place: str) -> Candidates:
    """Of a post that names the place, what only names another gets no line."""
    name = f"(?i){pl.escape_regex(place.partition(',')[0].strip())}"
    own, in_post = (
        texts.str.contains(name).to_numpy()
        for texts in (candidates.statements.texts, candidates.quoted["text"][candidates.posts])
    )
    other = in_post & ~own & candidates.placed & ~candidates.pinned
    return replace(candidates, asked=candidates.asked & ~other) if other.any() else candidates


def _tell_of_change(corpus: Corpus) -> Mask:
    spaced, found = spaced_words(corpus.posts["key"]), np.zeros(len(corpus), dtype=bool)
    for file, names in _TURNS.items():
        found[classes_in(spaced, file, names)["row"].to_numpy()] = True
    return found
