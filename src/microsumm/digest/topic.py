"""Whether the posts are about a disaster. `python -m benchmarks.topic fit` rebuilds the weights."""

from functools import cache
from pathlib import Path

import numpy as np
import polars as pl
from scipy.sparse import csr_array, hstack

from microsumm.corpus import Corpus
from microsumm.corpus.corpus import FEW_POSTS
from microsumm.corpus.lexicon import Lexicon
from microsumm.digest.cues import CUE_FILE
from microsumm.types import Ints

WEIGHTS_FILE = Path(__file__).parents[1] / "data" / "digest-topic.parquet"
BIAS = "bias "
_CONSEQUENCES = ("casualties", "damage", "evacuation", "shelter")
_RESPONSES = ("warning", "health", "closure", "needs", "giving")
# Cue words a post. These part 47 disasters from 57 sets of reviews, politics and everyday posts.
_MIN_HAZARDS, _MIN_EFFECTS, _MIN_PRODUCT = 0.08, 0.04, 0.02
_MIN_CONSEQUENCES_ALONE, _MIN_EFFECTS_ALONE = 0.15, 0.3
# Notices seldom name the hazard, but have effects of many kinds. No other set has four such kinds.
_MIN_KINDS, _MIN_OF_A_KIND, _MIN_EFFECTS_A_WORD = 4, 0.015, 0.017
# The start of a word stands for its forms, in any language.
_STEM_LETTERS = 5
# The least mean log odds of a few posts, without enough cue words and with them.
_LEAST_ODDS = (0.65, -0.2)
_NAMING_HAZARD, _SURE_ODDS = 0.5, 1.5
# As if there were this many more posts at even odds, so that one or two decide little.
_PRIOR_POSTS = 3


def is_disaster(corpus: Corpus) -> bool:
    """A few posts have too few cue words to go by, so all their words have a say."""
    cued = has_cues(corpus)
    if len(corpus) >= FEW_POSTS:
        return cued or _is_mostly_sympathy(corpus)
    return mean_odds(corpus, _weights()) > _LEAST_ODDS[cued]


def _is_mostly_sympathy(corpus: Corpus) -> bool:
    """Such posts name the hazard, and none of its effects."""
    hazards = corpus.words.count(corpus.derived(Lexicon, CUE_FILE).tokens("hazard"))
    if np.average(hazards > 0, weights=corpus.weights) < _NAMING_HAZARD:
        return False
    sample = corpus.take(np.linspace(0, len(corpus) - 1, FEW_POSTS).astype(int))
    return mean_odds(sample, _weights()) > _SURE_ODDS


def has_cues(corpus: Corpus) -> bool:
    """Hazard words alone will not do: apps crash, players shoot and singers are on fire."""

    def per_post(counts: Ints) -> float:
        return float(np.average(counts, weights=corpus.weights))

    words, cues = corpus.words, corpus.derived(Lexicon, CUE_FILE)
    hazards = per_post(words.count(cues.tokens("hazard")))
    kinds = {name: per_post(words.count(cues.tokens(name))) for name in _CONSEQUENCES + _RESPONSES}
    consequences, effects = sum(kinds[name] for name in _CONSEQUENCES), sum(kinds.values())
    varied = sum(rate >= _MIN_OF_A_KIND for rate in kinds.values()) >= _MIN_KINDS
    return (
        (hazards >= _MIN_HAZARDS and effects >= max(_MIN_EFFECTS, _MIN_PRODUCT / hazards))
        or (consequences >= _MIN_CONSEQUENCES_ALONE and effects >= _MIN_EFFECTS_ALONE)
        or (varied and effects >= _MIN_EFFECTS_A_WORD * per_post(words.lengths))
    )


def mean_odds(corpus: Corpus, weights: pl.DataFrame) -> float:
    """Of the log odds that each post is from a disaster."""
    matrix, names = features_of(corpus)
    own = names.replace_strict(weights["name"], weights["weight"], default=0.0)
    return float(matrix.sum(axis=0) @ own.to_numpy()) / (len(corpus) + _PRIOR_POSTS)


def features_of(corpus: Corpus) -> tuple[csr_array, pl.Series]:
    """A row for each post, and a name for each column."""
    words, cues = corpus.words, corpus.derived(Lexicon, CUE_FILE)
    starts = words.vocabulary.str.replace_all(r"\d", "0").str.head(_STEM_LETTERS)
    distinct = starts.unique().sort()
    columns = distinct.search_sorted(starts).to_numpy()[words.ids]
    cued = [np.ones(len(corpus)), *(words.count(cues.tokens(name)) > 0 for name in cues.names)]
    parts = words.presence(columns >= 0, columns, len(distinct)), csr_array(np.column_stack(cued))
    names = pl.Series([BIAS, *(f"cue {name}" for name in cues.names)])
    return hstack(parts, format="csr"), pl.concat([distinct, names])


@cache
def _weights() -> pl.DataFrame:
    return pl.read_parquet(WEIGHTS_FILE)
