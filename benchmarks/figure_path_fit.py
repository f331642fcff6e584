"""Fit the coefficients of `microsumm.figures.path`, by the likelihood of the right last values."""

from collections.abc import Sequence

import numpy as np
from scipy import optimize

from microsumm.figures.path import (
    COEFFICIENTS,
    COSTS,
    CUES,
    MATCHES,
    MOVES,
    Trellis,
    factors,
    forward,
)

_COSTS_OF_MOVES = np.array([[cost in costs for cost in COSTS] for costs in MOVES.values()])
# Of a normal prior on each coefficient. Those of cues are exponents, so theirs is narrow.
_VARIANCES = np.array([1 if name in CUES else 25 for name in COEFFICIENTS])
# Official or announcing words can only help. Other cues, and a large move, can only harm.
_LIMITS = dict.fromkeys(CUES, (-5, 0)) | dict.fromkeys(("official", "echoed"), (0, 1))
_LIMITS |= {"announced": (0, 15), "leap": (-15, 0), "swing": (-15, 0)}
_BOUNDS = [_LIMITS.get(name, (-15, 15)) for name in COEFFICIENTS]
# The merit of a wrong state. At 0, a label that no path can reach would be all that counts.
_WRONG = 0.02


def fit_path(
    trellises: Sequence[Trellis], right: Sequence[np.ndarray], weights: Sequence[float]
) -> dict[str, float]:
    """`right` says of each trellis's stated values whether they are accepted."""
    merits = [np.where(np.append(not own.any(), own), 1, _WRONG) for own in right]

    def loss(point: np.ndarray) -> tuple[float, np.ndarray]:
        each = (log_loss(*problem, point) for problem in zip(trellises, merits, strict=True))
        losses, gradients = zip(*each, strict=True)
        pull = point / _VARIANCES
        return np.dot(weights, losses) + point @ pull / 2, np.dot(weights, gradients) + pull

    # From a model in which a report counts for its value, and a move costs something.
    start = np.array([(name == "gives it") - 2.0 * (name in MOVES) for name in COEFFICIENTS])
    return named(optimize.minimize(loss, start, jac=True, bounds=_BOUNDS, tol=1e-4).x.round(2))


def named(point: np.ndarray) -> dict[str, float]:
    return dict(zip(COEFFICIENTS, point.tolist(), strict=True))


def log_loss(trellis: Trellis, merits: np.ndarray, point: np.ndarray) -> tuple[float, np.ndarray]:
    """Of the expected merit of the last state, with its gradient by a backward pass."""
    weights, staying, moving = factors(trellis, named(point))
    beliefs = forward(trellis, named(point))
    expected = beliefs[-1] @ merits
    # How much more of all paths than of the good ones is in each state, and makes each move.
    by_staying, by_moving = np.zeros_like(staying), beliefs[:-1] * np.exp(moving)
    excess = beliefs[-1] * (1 - merits / expected)
    for turn in reversed(range(len(staying))):
        target, moved = trellis.targets[turn], by_moving[turn]
        by_staying[turn] = excess
        moved *= excess[target] / max(beliefs[turn, target] + moved.sum(), np.finfo(float).tiny)
        excess += moved
        excess[target] -= moved.sum()

    def totals(codes: np.ndarray, amounts: np.ndarray, names: Sequence[str]) -> np.ndarray:
        return np.bincount(codes.ravel() + 1, amounts.ravel(), len(names) + 1)[1:]

    return -np.log(expected), np.concatenate(
        [
            (by_staying * staying).sum(axis=1) @ trellis.cues,
            totals(trellis.matches, by_staying * weights[:, None], MATCHES),
            totals(trellis.moves, by_moving, list(MOVES)) @ _COSTS_OF_MOVES,
        ]
    )
