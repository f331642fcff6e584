"""From 0 to 1, how good a line each post makes for a reader, whatever else is shown."""

from collections.abc import Sequence

import numpy as np
import polars as pl

from microsumm.corpus import Corpus
from microsumm.digest.appeal import brevity
from microsumm.digest.tolls import Toll
from microsumm.text.language import post_languages
from microsumm.types import Floats

FIT_TO_SHOW = 0.1
CUT_OFF = 0.55
_FLAWS = {"cut_off": CUT_OFF, "reply": 0.7, "banter": 0.5}
_SYMPATHY, _RARE_LANGUAGE = 0.6, 0.45
# An early count that has since risen misleads less than one that was too high.
_SUPERSEDED, _OVERSTATED = 0.8, 0.4
_MOST_TAGS = 4
# Above these, a post loses nothing.
_ON_TOPIC, _INFORMATIVE = 0.6, 0.9


def language_shares(corpus: Corpus) -> Floats:
    """How common each post's language is, against the commonest."""
    languages = corpus.languages
    if languages.n_unique() == 1:
        # It may have been told from a sample. A post in another one has none of its stop words.
        words, content = corpus.words.lengths, corpus.content.lengths
        doubtful = np.flatnonzero(words - content <= 1 + words // 12)
        detected = post_languages(corpus.posts[doubtful], each=True)
        languages = languages.clone().scatter(doubtful, detected)
    posts = languages.to_frame("language").select(pl.len().over("language")).to_series().to_numpy()
    return posts / posts.max()


def form_merit(corpus: Corpus, cues: pl.DataFrame, shares: Floats) -> Floats:
    tags = np.expm1(cues["hashtags"].to_numpy()) + np.expm1(cues["mentions"].to_numpy())
    return (
        np.prod([factor ** cues[flaw].to_numpy() for flaw, factor in _FLAWS.items()], axis=0)
        * (_MOST_TAGS / np.maximum(tags, _MOST_TAGS))
        * brevity(corpus)
        # In a language that few posts are in, an old report seems all new words.
        * np.maximum(shares**0.3, _RARE_LANGUAGE)
    )


def general_merit(centrality: Floats) -> Floats:
    return np.minimum(centrality / _ON_TOPIC, 1)


def disaster_merit(cues: pl.DataFrame, informative: Floats, tolls: Sequence[Toll]) -> Floats:
    merit = np.minimum(informative / _INFORMATIVE, 1) ** 2
    merit *= _SYMPATHY ** cues["sympathy"].to_numpy()
    for toll in tolls:
        merit *= np.where(toll.overstated, _OVERSTATED, _SUPERSEDED**toll.superseded)
    return merit
