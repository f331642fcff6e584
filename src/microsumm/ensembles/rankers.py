"""Learn2Summ's three learning-to-rank algorithms.

Each takes a feature matrix and the goodness of its rows for every training event.
"""

from collections.abc import Sequence

import numpy as np

from microsumm.ensembles.trees import Split, Tree, from_scikit, rounded
from microsumm.errors import require
from microsumm.types import Floats

_ROUNDS = 300
_THRESHOLDS = 10


def rankboost(features: Sequence[Floats], goodness: Sequence[Floats], seed: int) -> list[Tree]:
    """Freund et al. 2003: add the threshold test that best orders the pairs weighing most."""
    stacked = np.vstack(features)
    cuts = np.linspace(stacked.min(axis=0), stacked.max(axis=0), _THRESHOLDS + 1)[:-1]
    tests = sorted({(f, rounded(cut + 1e-3)) for row in cuts for f, cut in enumerate(row)})
    passes = np.column_stack([stacked[:, f] > cut for f, cut in tests]).astype(float)
    levels = [np.unique(values.round(9), return_inverse=True)[1] for values in goodness]
    starts = np.cumsum([len(values) for values in goodness[:-1]], dtype=int)
    weights = np.zeros(len(tests))
    for _ in range(_ROUNDS):
        by_event = map(_pair_weights, np.split(passes @ weights, starts), levels)
        as_better, as_worse = np.hstack(list(by_event))
        if not as_better.any():
            break
        agreement = (as_better - as_worse) @ passes / as_better.sum()
        best = np.argmax(np.abs(agreement).round(12))
        weights[best] += np.arctanh(np.clip(agreement[best], -0.999, 0.999))
        if abs(agreement[best]) > 0.999:
            break
    used = zip(tests, weights, strict=True)
    return [Split(feature, cut, 0.0, rounded(weight)) for (feature, cut), weight in used if weight]


def _pair_weights(scores: Floats, levels: np.ndarray) -> Floats:
    """Each post's weight as the better, and as the worse, of its pairs.

    A pair weighs exp(worse score - better score). That is a product, so no pair is ever listed.
    """
    up = np.exp(scores - scores.mean())
    ups, downs = np.bincount(levels, up), np.bincount(levels, 1 / up)
    below, above = np.r_[0, np.cumsum(ups)[:-1]], np.r_[np.cumsum(downs[::-1])[::-1][1:], 0]
    return np.array([below[levels] / up, above[levels] * up])


def forest(features: Sequence[Floats], goodness: Sequence[Floats], seed: int) -> list[Tree]:
    model = require("sklearn.ensemble", "ensembles").RandomForestRegressor(
        n_estimators=100, max_leaf_nodes=20, max_features=0.3, random_state=seed
    )
    model.fit(np.vstack(features), np.concatenate(goodness))
    return [from_scikit(tree, 1 / len(model.estimators_)) for tree in model.estimators_]


def mart(features: Sequence[Floats], goodness: Sequence[Floats], seed: int) -> list[Tree]:
    """Friedman 2001: gradient-boosted regression trees."""
    model = require("sklearn.ensemble", "ensembles").GradientBoostingRegressor(
        n_estimators=100, max_leaf_nodes=10, max_depth=None, init="zero", random_state=seed
    )
    model.fit(np.vstack(features), np.concatenate(goodness))
    return [from_scikit(tree, model.learning_rate) for (tree,) in model.estimators_]


RANKERS = {"rankboost": rankboost, "forest": forest, "mart": mart}
