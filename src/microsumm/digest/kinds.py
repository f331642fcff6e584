"""Whether the posts are about a disaster, and then what kind of post each one is."""

import numpy as np
import polars as pl

from microsumm.corpus import Corpus
from microsumm.corpus.corpus import FEW_POSTS
from microsumm.corpus.lexicon import Lexicon
from microsumm.digest.cues import CUE_FILE, cue_features
from microsumm.digest.model import INFORMATIVE, KINDS, Classifier
from microsumm.network import softmax
from microsumm.types import Floats, Ints

_CONSEQUENCES = ("casualties", "damage", "evacuation", "shelter")
_RESPONSES = ("warning", "health", "closure", "needs", "giving")
# Cue words a post. These part 47 disasters from 57 sets of reviews, politics and everyday posts.
_MIN_HAZARDS, _MIN_EFFECTS, _MIN_PRODUCT = 0.08, 0.04, 0.02
_MIN_CONSEQUENCES_ALONE, _MIN_EFFECTS_ALONE = 0.15, 0.3
# Notices seldom name the hazard, but have effects of many kinds. No other set has four such kinds.
_MIN_KINDS, _MIN_OF_A_KIND, _MIN_EFFECTS_A_WORD = 4, 0.015, 0.017
# Neighbours put 5 more posts in 100 into the right section, on CrisisLexT26.
_NEIGHBOUR_WEIGHT = 0.5
# The probability of informing that the median post of a labelled event has.
_USUAL_MEDIAN = 0.75
# As if each term were in three more posts, so that one neighbour alone does not decide.
_PRIOR_POSTS = 3


def is_disaster(corpus: Corpus) -> bool:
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


def logits(corpus: Corpus, cues: pl.DataFrame, classifier: Classifier) -> Floats:
    """For each kind, from the post alone. Cues that the table lacks count as zero."""
    cue_weights = np.array([classifier.cues[name] for name in cues.columns], np.float32)
    scores = cue_features(cues) @ cue_weights + np.array(classifier.bias, np.float32)
    vocabulary = corpus.stems.vocabulary
    known = vocabulary.is_in(list(classifier.terms)).arg_true().to_numpy()
    weights = np.array([classifier.terms[term] for term in vocabulary.gather(known)])
    return scores + corpus.terms.presence[:, known] @ weights.reshape(-1, len(KINDS))


def kind_probabilities(corpus: Corpus, cues: pl.DataFrame, classifier: Classifier) -> Floats:
    """Each post is also judged by the others that share its rarer terms, which teaches the model
    this event's own names and tags."""
    scores = logits(corpus, cues, classifier)
    scores += _NEIGHBOUR_WEIGHT * among_neighbours(corpus, scores)
    # A post whose words the model does not know looks like chatter. Where most posts are such, or
    # all are few, only their order can be trusted, and the median is taken to be the usual.
    unfamiliar = ~corpus.languages.is_in(classifier.languages).to_numpy()
    if unfamiliar.any() and (2 * unfamiliar.sum() >= len(corpus) or len(corpus) < FEW_POSTS):
        median = np.median(informative(softmax(scores[unfamiliar]))).clip(max=_USUAL_MEDIAN)
        lift = np.log(_USUAL_MEDIAN / (1 - _USUAL_MEDIAN) * (1 - median) / median)
        scores[unfamiliar, INFORMATIVE] += lift
    return softmax(scores)


def among_neighbours(corpus: Corpus, values: Floats) -> Floats:
    """For each post, the mean row of `values` over the others that share its terms."""
    presence = corpus.terms.presence
    holders = presence.sum(axis=0)
    rarity = 1 / (holders + _PRIOR_POSTS)
    others = presence @ (rarity[:, None] * (presence.T @ values))
    others -= values * (presence @ rarity)[:, None]
    return (others + values.mean(axis=0)) / (presence @ (rarity * (holders - 1)) + 1)[:, None]


def informative(kinds: Floats) -> Floats:
    """Each post's probability of telling a reader something."""
    return kinds[:, INFORMATIVE].sum(axis=1) + 1e-12
