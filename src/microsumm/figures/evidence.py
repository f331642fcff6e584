"""How likely each reported value of a figure is to be its current one.

The true value follows a path: it is unknown at first, and may move to each value as that is
reported. A move has a cost, by its direction and size. Each report then adds to the score of the
paths that explain it, most where it gives their value, and less where it could be stale news.
Summing over all paths gives the probability of each last value, as in a conditional random field.
`python -m benchmarks.figures fit` sets every coefficient.
"""

import json
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Any

import numpy as np
import polars as pl

from microsumm.types import Floats, Ints, Mask

MODEL_FILE = Path(__file__).parents[1] / "data" / "figures-model.json"
NEAR = 1.1
"""Values within this ratio of each other agree, as 233 and "over 230" do."""
LEAP = 3
"""A count that changes by more than this ratio leaps."""
# A count that rises by less than this ratio bears out the one before it.
_STEP = 1.5
FLUCTUATING = ("missing", "stranded", "sheltered", "without power", "category", "wind")
"""Counts that fall in the ordinary course of an event. All others but a magnitude grow."""
# Bounds the work for one figure: the latest reports, and an even sample of as many earlier ones.
_LATEST = 200
_ROUND = 50  # A multiple of this is likely to have been rounded.
_ECHO = 3  # Two alike may be one person's double post.
_RECENT = 5  # Reports.
# Two posts never outweigh fifteen, unless they announce a step or a revision.
_FEW, _MANY = 2, 15
# Claims are a crowd from more than a small file has, up to the most in a fitted event.
_CROWD = (15, 400)

_STATED = pl.col("stance") == "stated"
_RISEN_TO = pl.col("value").mul(_STATED & pl.col("rising")).cum_max()
CUES = {
    "official": pl.col("official"),
    "ungrounded": ~pl.col("clear") | (~pl.col("grounded") & ~pl.col("with_own")),
    "opinion": pl.col("opinion"),
    "overtaken": (_RISEN_TO / pl.col("value")).is_between(NEAR, LEAP) & ~pl.col("revised"),
    "partial": pl.col("partial") & (pl.len().over("value") <= _FEW),
    "no disaster": pl.col("in_passing") | (pl.col("no_disaster") & ~pl.col("grounded")),
}
"""What makes a report weigh more or less."""
MATCHES = ("gives it", "agrees with it", "is below it", "contradicts it", "denies it")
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
    "revision": ("revision",),
    "correction": ("correction",),
    "lapse": ("lapse",),
}
"""Each kind of move, and the costs that it adds up. A leap or a plunge is by more than `LEAP`.
A step stays `NEAR`. "The toll jumps to" announces a rise. A correction is a small change of a
magnitude. A value lapses, and is unknown again, at a report of another that nobody bears out."""
NO_MATCH = -1


@dataclass(frozen=True)
class Model:
    cues: dict[str, float]
    matches: dict[str, float]
    moves: dict[str, float]
    crowd: float
    """Added to the first move for each tenfold of all claims, since many hold strays."""
    threshold: float
    """The least probability at which a figure is shown."""


@dataclass(frozen=True)
class Evidence:
    """Matrices have a row for each report. Those of states start with the unknown value."""

    values: Floats
    closeness: float
    """Doubt between values within this ratio is no reason to show neither."""
    outgrown: Mask
    """The values that are not shown, however likely, because the posts have moved on."""
    crowd: float
    cues: Floats
    matches: Ints
    """The number in `MATCHES` for each state, or `NO_MATCH`."""
    targets: Ints
    """The state that each report gives."""
    moves: Ints
    """The number in `MOVES` of the move from each state to the target, or `NO_MATCH`."""


@cache
def shipped_model() -> Model:
    return Model(**json.loads(MODEL_FILE.read_text("utf-8")))


def evidence_of(kind: str, reports: pl.DataFrame) -> Evidence:
    """`reports` are condensed and in order."""
    # An account that repeats itself is one voice.
    voices = reports.filter(
        pl.col("author").is_null() | pl.struct("value", "stance", "author").is_first_distinct()
    )
    stance = pl.col("stance")
    told = stance.is_in(["stated", "guessed"]) & ~(stance == "denied").any().over("value")
    affirmed = voices.filter(told)["value"].to_numpy()
    # Those who post the same words as their own are a second voice, however many they are.
    echoed = (voices["originals"] >= _ECHO) & voices["many_authors"]
    voices = voices[np.repeat(np.arange(len(voices)), 1 + echoed.to_numpy())]
    cues = voices.select(**CUES).cast(pl.Float64).to_numpy()
    counted = np.flatnonzero(voices["stance"].is_in(["stated", "denied"]))
    earlier, latest = counted[:-_LATEST], counted[-_LATEST:]
    counted = np.append(earlier[:: len(earlier) // _LATEST + 1], latest)
    voices = voices[counted].with_columns(stated=_STATED)
    given, stated, rough, revised, rising = (
        voices[name].to_numpy()[:, None]
        for name in ("value", "stated", "rough", "revised", "rising")
    )
    is_fixed, grows = kind == "magnitude", kind not in (*FLUCTUATING, "magnitude")
    values = (
        _agreed(given[stated], revised[stated]) if is_fixed else _corroborated(given[stated], kind)
    )
    value = np.append(np.nan, values)
    same, lower = given == value, given < value
    near = (given < NEAR * value) & (value < NEAR * given)
    leaps = (given > LEAP * value) | (value > LEAP * given)
    # "Over 200" says nothing against an earlier 232, nor "1,100" against 1,127.
    so_far = np.cumsum(same & stated, axis=0)
    reach = np.where(rough, _STEP, np.where(given % _ROUND == 0, NEAR, 1))
    rounds = (so_far > 0) & lower & (value <= reach * given)
    same &= ~(grows & ~revised & rounds.any(axis=1, keepdims=True))
    few = (same * so_far[-1:]).sum(axis=1, keepdims=True) <= _FEW
    outweighed = few & (so_far >= _MANY) & ~near & ~revised & (leaps | ~rising)
    # A quake has one magnitude, which is only ever corrected a little.
    another_quake = is_fixed & ~near & ~revised & ~np.isnan(value)
    alone = ~same.any(axis=1, keepdims=True)
    outdates = ~np.isnan(value) & ~near & ~(grows & (lower | leaps))
    # One post never takes a figure away.
    outdates &= (outdates & stated & (so_far > 0)).sum(axis=0) > 1
    # In both tables the first case that holds is taken. Under None, nothing applies.
    matches = {
        "denies it": same & ~stated,
        "gives it": same,
        None: ~stated | np.isnan(value) | is_fixed,
        "agrees with it": near | (rough & lower & ~leaps),
        "is below it": grows & lower,
        "contradicts it": True,
    }
    moves = {
        None: same | ~stated | outweighed | another_quake | (alone & ~outdates),
        "lapse": alone,
        "first": np.isnan(value),
        "revision": revised,
        "correction": is_fixed,
        "fluctuation": (not grows) & ~leaps,
        "plunge": lower & leaps & grows,
        "fall": lower & grows,
        "announced leap": leaps & (rising | (not grows)),
        "leap": leaps,
        "announced step": near & rising,
        "step": near,
        "announced rise": rising,
        "rise": True,
    }
    return Evidence(
        values=values,
        closeness=_STEP if grows else NEAR,
        outgrown=np.array([grows and _is_outgrown(value, affirmed) for value in values], bool),
        crowd=float(
            np.log10(reports["all_claims"].to_numpy().max(initial=1).clip(*_CROWD) / _CROWD[0])
        ),
        cues=cues[counted],
        matches=_first_of(matches, MATCHES),
        targets=same.argmax(axis=1),
        moves=_first_of(moves, tuple(MOVES)),
    )


def _agreed(given: Floats, revised: Mask) -> Floats:
    """The magnitudes that may be shown. Agencies differ, and so do aftershocks, so the last word
    is no better than the first: a value has to hold its own in the later reports, or be a revision.
    """
    values, counts = np.unique(given, return_counts=True)
    lately = (given[len(given) // 2 :, None] == values).sum(axis=0)
    revisions = (given[revised, None] == values).sum(axis=0)
    return values[(counts > 1) & ((2 * lately >= lately.max(initial=0)) | (revisions > 0))]


def _corroborated(given: Floats, kind: str) -> Floats:
    """The values that a second voice bears out. No other is ever shown."""
    values, first, counts = np.unique(given, return_index=True, return_counts=True)
    other, turn = given[:, None], np.arange(len(given))[:, None]
    near = (other <= NEAR * values) & (values <= NEAR * other)
    if kind in FLUCTUATING:
        # A close value must be reported next to it: the count may have been anywhere in between.
        return values[(counts > 1) | ((near & (abs(turn - first) == 1)).any(axis=0))]
    # A climbing count is borne out by its next step, or by a single report of the step before.
    step = (other <= _STEP * values) & (values <= _STEP * other)
    lone = counts[np.searchsorted(values, other)] == 1
    climbs = np.where(other > values, turn > first, lone & (turn < first))
    # An old report of a close value says nothing for it, once others have taken over.
    near &= turn >= first - _RECENT
    return values[(near | (step & climbs & (turn >= first - _RECENT))).sum(axis=0) > 1]


def _is_outgrown(value: float, affirmed: Floats) -> bool:
    """Whether far more posts than gave a count have since told or feared a higher one. A count that
    only one post gave is outgrown by its next step."""
    given = np.flatnonzero(affirmed == value)
    if not len(given):
        return False
    higher = affirmed > NEAR * value
    lately = affirmed[given[-1] :][higher[given[-1] :]]
    if len(given) == 1 and (lately <= _STEP * value).any():
        return True
    # Stragglers do not bring it back while higher counts still follow them.
    outnumbering = higher[given[0] :].sum() if len(lately) > 1 else 0
    return bool(outnumbering > max(_RECENT, 2 * len(given)))


def _first_of(cases: dict[str | None, Any], names: tuple[str, ...]) -> Ints:
    codes = [names.index(name) if name else NO_MATCH for name in cases]
    return np.select(list(map(np.asarray, cases.values())), codes, NO_MATCH)


def factors(evidence: Evidence, model: Model) -> tuple[Floats, Floats, Floats]:
    """Each report's weight, and its scores for being in each state and for moving from it."""
    weights = np.exp(evidence.cues @ [model.cues[name] for name in CUES])
    matches = np.array([*(model.matches[name] for name in MATCHES), 0])
    moves = np.array(
        [*(sum(map(model.moves.__getitem__, costs)) for costs in MOVES.values()), -np.inf]
    )
    moves[0] += model.crowd * evidence.crowd
    return weights, weights[:, None] * matches[evidence.matches], moves[evidence.moves]


def forward(evidence: Evidence, model: Model) -> Floats:
    """The probability of each state, before any report and after each."""
    _, staying, moving = factors(evidence, model)
    beliefs = np.zeros((len(staying) + 1, len(evidence.values) + 1))
    beliefs[0, 0] = 1
    steps = zip(evidence.targets, np.exp(staying), np.exp(moving), strict=True)
    for turn, (target, match, move) in enumerate(steps):
        belief = beliefs[turn].copy()
        belief[target] += belief @ move
        belief *= match
        beliefs[turn + 1] = belief / belief.sum()
    return beliefs


def likeliest(evidence: Evidence, model: Model) -> tuple[float, float]:
    """The most probable value, and the probability that it or one close to it is current."""
    if not len(evidence.values):
        return 0, 0
    chances, values = forward(evidence, model)[-1, 1:], evidence.values
    best = float(values[np.argmax(chances)])
    close = (values <= evidence.closeness * best) & (best <= evidence.closeness * values)
    # A count that is outgrown gives way to its next step, if that is borne out.
    last = np.flatnonzero(evidence.targets == 1 + np.argmax(chances)).max(initial=0)
    since = np.isin(1 + np.arange(len(values)), evidence.targets[last:]) | (values == best)
    steps = np.flatnonzero(close & since & (values >= best) & ~evidence.outgrown)
    if not len(steps):
        return best, 0
    return float(values[steps[np.argmax(chances[steps])]]), float(chances[close].sum())
