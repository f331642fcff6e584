"""Learn what people pick from their summaries."""

from collections.abc import Sequence

import numpy as np
from scipy.optimize import minimize

from microsumm.bench.dataset import Event
from microsumm.corpus import Corpus
from microsumm.corpus.bag import nearest
from microsumm.digest.cues import cues_of
from microsumm.digest.kinds import informative, kind_probabilities
from microsumm.digest.model import Classifier
from microsumm.digest.salience import disaster_features
from microsumm.network import softmax
from microsumm.types import Floats, Ints

# References are not all verbatim: some are lower-cased, or have lost their tags.
_SAME_POST_COSINE = 0.7
# A ridge penalty on standardized features, since a few hundred picks are all there is.
_PENALTY = 10


def fit_weights(events: Sequence[Event], classifier: Classifier) -> dict[str, float]:
    """A conditional logit: which of its event's posts is each line of a reference?"""
    tables, picks = [], []
    for event in events:
        corpus = Corpus.from_posts(event.posts.frame)
        kinds = kind_probabilities(corpus, cues_of(corpus), classifier)
        features = disaster_features(corpus, informative(kinds))
        tables.append(np.column_stack(list(features.values())))
        picks.append(_picks(corpus, event))
    penalty = _PENALTY * np.mean([table.std(axis=0) for table in tables], axis=0) ** 2

    def loss_and_slope(weights: Floats) -> tuple[float, Floats]:
        loss, slope = penalty @ weights**2 / 2, penalty * weights
        for picked, table in zip(picks, tables, strict=True):
            probabilities = softmax(table @ weights)
            loss -= picked @ np.log(probabilities)
            slope -= table.T @ (picked - picked.sum() * probabilities)
        return loss, slope

    best = minimize(loss_and_slope, np.zeros(len(penalty)), jac=True, method="L-BFGS-B").x
    return dict(zip(features, best.round(2).tolist(), strict=True))


def _picks(corpus: Corpus, event: Event) -> Ints:
    """How many lines of the references are each post."""
    lines = [line for reference in event.references for line in reference]
    both = Corpus.from_texts([*corpus.texts, *lines], keep_copies=True).tfidf
    rows, cosines = nearest(both[len(corpus) :], both[: len(corpus)])
    return np.bincount(rows[cosines > _SAME_POST_COSINE], minlength=len(corpus))
