"""Which value the order of a figure's reports points to.

The true value follows a path: it is unknown at first, and may move to each value as that is
reported. A move has a cost, by its direction and size. Each report then adds to the score of the
paths that explain it, most where it gives their value, and less where it could be stale news.
Summing over all paths gives the probability of each last value, as in a conditional random field.
"""

from dataclasses import dataclass
from typing import Any

import numpy as np

from microsumm.figures.tally import LEAP, NEAR, ROUND, STEP, Tally
from microsumm.types import Floats, Ints

CUES = ("official", "ungrounded", "opinion", "partial", "overtaken", "echoed")
"""What makes a report weigh more or less."""
MATCHES = (
    "gives it",
    "agrees with it",
    "led up to it",
    "is below it",
    "came before it",
    "contradicts it",
    "denies it",
)
"""How a report can bear on a value."""
MOVES = {
    "first": ("first",),
    "rise": ("rise",),
    "announced rise": ("rise", "announced"),
    "step": ("rise", "step"),
    "announced step": ("rise", "step", "announced"),
    "leap": ("rise", "leap"),
    "announced leap": ("rise", "leap", "announced"),
    "fall": ("fall",),
    "plunge": ("plunge",),
    "fluctuation": ("fluctuation",),
    "swing": ("fluctuation", "swing"),
    "return": ("return",),
    "revision": ("revision",),
    "correction": ("correction",),
}
"""Each kind of move, and the costs that it adds up. A leap, a plunge or a swing is by more than
`LEAP`. A step stays `NEAR`. "The toll jumps to" announces a rise. A fluctuating count returns to a
value that it had before. A correction is a small change of a magnitude."""
COSTS = tuple(dict.fromkeys(cost for costs in MOVES.values() for cost in costs))
COEFFICIENTS = (*CUES, *MATCHES, *COSTS)
NO_MATCH = -1


@dataclass(frozen=True)
class Trellis:
    """Matrices have a row for each report. Those of states start with the unknown value, and go on
    with the tally's stated values."""

    cues: Floats
    matches: Ints
    """The number in `MATCHES` for each state, or `NO_MATCH`."""
    targets: Ints
    """The state that each report gives."""
    moves: Ints
    """The number in `MOVES` of the move from each state to the target, or `NO_MATCH`."""


def trellis_of(tally: Tally) -> Trellis:
    reports, grows, is_fixed = tally.reports, tally.grows, tally.question.kind == "magnitude"
    counted = np.flatnonzero(reports["stated"] + reports["denied"])
    given = reports["value"][counted, None]
    stated, rough, revised, rising = (
        reports[name][counted, None] > 0 for name in ("stated", "rough", "revised", "rising")
    )
    value = np.append(np.nan, tally.values[tally.stated])
    onsets = np.append(-1, tally.span[0][tally.stated])
    older = tally.span[0][tally.gives.argmax(axis=0)][counted, None] < onsets
    same, lower = given == value, given < value
    near = (given < NEAR * value) & (value < NEAR * given)
    leaps = (given > LEAP * value) | (value > LEAP * given)
    # "Over 200" says nothing against an earlier 232, nor "1,100" against 1,127.
    reach = np.where(rough, STEP, np.where(given % ROUND == 0, NEAR, 1))
    rounds = (np.cumsum(same & stated, axis=0) > 0) & lower & (value <= reach * given)
    same &= ~(grows & ~revised & rounds.any(axis=1, keepdims=True))
    # A quake has one magnitude, which is only ever corrected a little.
    another_quake = is_fixed & ~near & ~revised & ~np.isnan(value)
    # In both tables the first case that holds is taken. Under None, nothing applies.
    matches = {
        "denies it": same & ~stated,
        "gives it": same,
        None: ~stated | np.isnan(value) | is_fixed,
        "agrees with it": near | (rough & lower & ~leaps),
        "led up to it": grows & lower & older,
        "is below it": grows & lower,
        "came before it": older,
        "contradicts it": True,
    }
    moves = {
        None: same | ~stated | another_quake | ~same.any(axis=1, keepdims=True),
        "first": np.isnan(value),
        "revision": revised,
        "correction": is_fixed,
        "return": (not grows) & older,
        "swing": (not grows) & leaps,
        "fluctuation": not grows,
        "plunge": lower & leaps,
        "fall": lower,
        "announced leap": leaps & rising,
        "leap": leaps,
        "announced step": near & rising,
        "step": near,
        "announced rise": rising,
        "rise": True,
    }
    return Trellis(
        cues=np.column_stack([reports[name][counted] for name in CUES]),
        matches=_first_of(matches, MATCHES),
        targets=same.argmax(axis=1),
        moves=_first_of(moves, tuple(MOVES)),
    )


def _first_of(cases: dict[str | None, Any], names: tuple[str, ...]) -> Ints:
    codes = [names.index(name) if name else NO_MATCH for name in cases]
    return np.select(list(map(np.asarray, cases.values())), codes, NO_MATCH)


def factors(trellis: Trellis, coefficients: dict[str, float]) -> tuple[Floats, Floats, Floats]:
    """Each report's weight, and its scores for being in each state and for moving from it."""
    weights = np.exp(trellis.cues @ [coefficients[name] for name in CUES])
    matches = np.array([*(coefficients[name] for name in MATCHES), 0])
    moves = np.array([*(sum(coefficients[c] for c in costs) for costs in MOVES.values()), -np.inf])
    return weights, weights[:, None] * matches[trellis.matches], moves[trellis.moves]


def forward(trellis: Trellis, coefficients: dict[str, float]) -> Floats:
    """The probability of each state, before any report and after each."""
    _, staying, moving = factors(trellis, coefficients)
    beliefs = np.zeros((len(staying) + 1, staying.shape[1]))
    beliefs[0, 0] = 1
    steps = zip(trellis.targets, np.exp(staying), np.exp(moving), strict=True)
    for turn, (target, match, move) in enumerate(steps):
        belief = beliefs[turn].copy()
        belief[target] += belief @ move
        belief *= match
        beliefs[turn + 1] = belief / belief.sum()
    return beliefs


def path_chances(tally: Tally, coefficients: dict[str, float]) -> Floats:
    """For each of the tally's values, the probability that the path ends there."""
    chances = np.zeros(len(tally.values))
    chances[tally.stated] = forward(trellis_of(tally), coefficients)[-1, 1:]
    return chances
