"""Whether the posts are about a disaster, and then what kind of post each one is."""

import numpy as np
import polars as pl

from microsumm.corpus import Corpus
from microsumm.corpus.tokens import STOP
from microsumm.digest.cues import cue_tokens
from microsumm.digest.model import INFORMATIVE, KINDS, Classifier, Model
from microsumm.types import Floats

_CONSEQUENCES = ("casualties", "damage", "evacuation", "shelter")
_RESPONSES = ("warning", "health", "closure", "needs", "giving")
_OWN_WEIGHT, _NEIGHBOUR_WEIGHT = 0.7, 0.8


def is_disaster(corpus: Corpus) -> bool:
    """Hazard words alone will not do: apps crash, players shoot and singers are on fire."""

    def per_post(names: tuple[str, ...]) -> float:
        terms = np.unique(corpus.stems.ids[cue_tokens(corpus, names)])
        return corpus.terms.posts[terms[terms != STOP]].sum() / corpus.total

    hazards, consequences = per_post(("hazard",)), per_post(_CONSEQUENCES)
    effects = consequences + per_post(_RESPONSES)
    return bool((hazards >= 0.08 and effects >= 0.04) or (consequences >= 0.15 and effects >= 0.3))


def own_scores(corpus: Corpus, cues: pl.DataFrame, classifier: Classifier) -> Floats:
    """The logit of each kind, from the post alone. Cues that the table lacks count as zero."""
    zero = [0.0] * len(KINDS)
    cue_weights = np.array([classifier.cues.get(name, zero) for name in cues.columns], np.float32)
    scores = cues.cast(pl.Float32).to_numpy() @ cue_weights + np.array(classifier.bias, np.float32)
    vocabulary = corpus.stems.vocabulary
    known = vocabulary.is_in(list(classifier.terms)).arg_true().to_numpy()
    if len(known):
        weights = np.array([classifier.terms[term] for term in vocabulary.gather(known)])
        scores += corpus.terms.presence[:, known] @ weights
    return scores


def kind_scores(corpus: Corpus, cues: pl.DataFrame, model: Model) -> Floats:
    """Words that were learned in one language say nothing about a post in another."""
    scores = own_scores(corpus, cues, model.with_terms)
    foreign = ~corpus.languages.is_in(model.languages).to_numpy()
    if foreign.any():
        scores[foreign] = own_scores(corpus, cues, model.cues_alone)[foreign]
    return scores


def kind_probabilities(corpus: Corpus, cues: pl.DataFrame, model: Model) -> Floats:
    """Each post is also judged by the others that share its rarer terms, which teaches the model
    this event's own names and tags."""
    scores = kind_scores(corpus, cues, model)
    return softmax(_OWN_WEIGHT * scores + _NEIGHBOUR_WEIGHT * among_neighbours(corpus, scores))


def among_neighbours(corpus: Corpus, values: Floats) -> Floats:
    """For each post, the mean row of `values` over the others that share its terms."""
    presence = corpus.terms.presence
    holders = presence.sum(axis=0)
    rarity = 1 / (holders + 3)
    others = presence @ (rarity[:, None] * (presence.T @ values))
    others -= values * (presence @ rarity)[:, None]
    return (others + values.mean(axis=0)) / (presence @ (rarity * (holders - 1)) + 1)[:, None]


def informative(kinds: Floats) -> Floats:
    """Each post's chance of telling a reader something."""
    return kinds[:, INFORMATIVE].sum(axis=1) + 1e-12


def softmax(scores: Floats) -> Floats:
    # Importing scipy.special for this would add a tenth to the whole command.
    odds = np.exp(scores - scores.max(axis=-1, keepdims=True))
    return odds / odds.sum(axis=-1, keepdims=True)
