"""What kind of post each one on a disaster is."""

import numpy as np
import polars as pl

from microsumm.corpus import Corpus
from microsumm.corpus.corpus import FEW_POSTS
from microsumm.digest.cues import cue_features
from microsumm.digest.model import INFORMATIVE, KINDS, Classifier
from microsumm.network import softmax
from microsumm.types import Floats

# Neighbours put 5 more posts in 100 into the right section, on CrisisLexT26.
_NEIGHBOUR_WEIGHT = 0.5
# The probability of informing that the median post of a labelled event has.
_USUAL_MEDIAN = 0.75
# As if each term were in three more posts, so that one neighbour alone does not decide.
_PRIOR_POSTS = 3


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
