"""From 0 to 1, how good a line each post makes for a reader, whatever else is shown."""

from collections.abc import Sequence

import numpy as np
import polars as pl

from microsumm.corpus import Corpus
from microsumm.digest.appeal import brevity
from microsumm.digest.tolls import Toll
from microsumm.text.language import post_languages
from microsumm.types import Floats

_FLAWS = {"cut_off": 0.55, "reply": 0.7, "banter": 0.5}
_SYMPATHY, _SUPERSEDED = 0.6, 0.5
_MOST_TAGS = 4
# Above these, a post loses nothing.
_ON_TOPIC, _INFORMATIVE = 0.6, 0.75


def centrality(corpus: Corpus, weights: Floats) -> Floats:
    """How close each post is to the weighted mean of all; 1 for the median post."""
    closeness = corpus.tfidf @ (corpus.tfidf.T @ weights) + 1e-9
    return closeness / np.median(closeness)


def language_shares(corpus: Corpus) -> Floats:
    """How common each post's language is, against the commonest."""
    languages = post_languages(corpus.posts, each=True).to_frame("language")
    posts = languages.select(pl.len().over("language")).to_series().to_numpy()
    return posts / posts.max()


def general_merit(corpus: Corpus, cues: pl.DataFrame, central: Floats, shares: Floats) -> Floats:
    tags = np.expm1(cues["hashtags"].to_numpy()) + np.expm1(cues["mentions"].to_numpy())
    return (
        np.prod([factor ** cues[flaw].to_numpy() for flaw, factor in _FLAWS.items()], axis=0)
        * (_MOST_TAGS / np.maximum(tags, _MOST_TAGS))
        * brevity(corpus)
        * np.minimum(central / _ON_TOPIC, 1)
        # In a language that few posts are in, an old report seems all new words.
        * shares**0.3
    )


def disaster_merit(cues: pl.DataFrame, informative: Floats, tolls: Sequence[Toll]) -> Floats:
    merit = (
        np.minimum(informative / _INFORMATIVE, 1) ** 2 * _SYMPATHY ** cues["sympathy"].to_numpy()
    )
    for toll in tolls:
        merit *= _SUPERSEDED**toll.superseded
    return merit
