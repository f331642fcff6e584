"""Logistic regressions on named features, as the brief's models hold them."""

from collections import Counter
from collections.abc import Iterable, Sequence

import numpy as np
import polars as pl
from scipy.sparse import csr_array, vstack
from sklearn.linear_model import LogisticRegression

from microsumm.briefing.model import Features, Linear

_LEAST_EVENTS, _C = 2, 3
# By the first word of a feature's name. Its form tells less of a statement than its words do.
_SCALES, _OTHER_SCALE = {"term": 2.5, "first": 1.5, "word": 1.0, "on": 1.0}, 0.5


def used_names(features: Features, least: int = 1) -> pl.Series:
    """Of the features that so many rows have."""
    matrix, names = features
    return names.filter(np.bincount(matrix.indices, minlength=len(names)) >= least)


def common_names(groups: Iterable[Iterable[str]], least: int) -> pl.Series:
    """Those that are in so many of the groups."""
    uses = Counter(name for group in groups for name in set(group))
    return pl.Series(sorted(name for name, count in uses.items() if count >= least))


def stacked(parts: Sequence[Features], names: pl.Series) -> csr_array:
    """The rows of all parts, with a column for each of `names`."""
    matrices = []
    for matrix, own in parts:
        places = own.replace_strict(names, range(len(names)), default=-1).to_numpy()
        known = np.flatnonzero(places >= 0)
        cells = np.ones(len(known)), (known, places[known])
        matrices.append(matrix @ csr_array(cells, (len(places), len(names))))
    return vstack(matrices, format="csr")


def coefficients(fitted: LogisticRegression) -> np.ndarray:
    """The bias and then the weights, in a column for each class or for the true one."""
    return np.vstack([fitted.intercept_, fitted.coef_.T])


def linear(names: pl.Series | list[str], *columns: np.ndarray) -> Linear:
    """The first row of each column is its bias."""
    return Linear(pl.Series(["bias", *names]), np.hstack(columns).astype(np.float32))


def word_classifier(events: Sequence[Features], truth: pl.Series, classes: Sequence[str]) -> Linear:
    names = common_names(map(used_names, events), _LEAST_EVENTS)
    scales = np.array([_SCALES.get(name.split()[0], _OTHER_SCALE) for name in names])
    fitted = LogisticRegression(C=_C, max_iter=300, tol=1e-3)
    fitted.fit(stacked(events, names).multiply(scales), truth.cast(pl.Enum(classes)).to_physical())
    # Most weights are next to nothing, and as zeros they take no room.
    return linear(names, np.vstack([fitted.intercept_, (fitted.coef_ * scales).T]).round(1))
