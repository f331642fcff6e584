"""Fit the coefficients of `microsumm.figures.evidence` to labelled cases."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

import numpy as np
from scipy import optimize

from benchmarks.figure_labels import WRONG_COSTS, Case, Shown, Truth, Verdict, truth_for, verdicts
from microsumm.figures import find_claims
from microsumm.figures.evidence import (
    CUES,
    MATCHES,
    MOVES,
    Evidence,
    Model,
    evidence_of,
    factors,
    forward,
    likeliest,
)
from microsumm.figures.questions import Question, consistent
from microsumm.figures.settle import open_questions

_COSTS = tuple(dict.fromkeys(cost for costs in MOVES.values() for cost in costs))
_COSTS_OF_MOVES = np.array([[cost in costs for cost in _COSTS] for costs in MOVES.values()])
NAMES = (*CUES, *MATCHES, *_COSTS, "crowd")
"""The coefficients, in the order of a point."""
# Of a normal prior on each coefficient. Those of cues are exponents, so theirs is narrow.
_VARIANCES = np.array([1 if name in CUES else 25 for name in NAMES])
# Official or announcing words can only help, and other cues and a leap can only harm.
_LIMITS = dict.fromkeys(CUES, (-5, 0)) | {
    "official": (0, 1),
    "announced": (0, 15),
    "leap": (-15, 0),
}
# Nor does a lower count support a value, or does any count move for nothing.
_LIMITS |= dict.fromkeys(("is below it", "fluctuation", "lapse"), (-15, 0))
_BOUNDS = [_LIMITS.get(name, (-15, 15)) for name in NAMES]
# Leaving out a right figure that few posts give costs this much of a well-supported one.
_WEAKLY_SUPPORTED = 0.5
# In setting the threshold, a wrong death toll is as bad as this many other wrong figures.
_WRONG_TOLL = 3
_THRESHOLDS = np.arange(0.5, 0.96, 0.05).round(2).tolist()


@dataclass(frozen=True)
class Prepared:
    """A case, with all that does not depend on the coefficients."""

    case: Case
    questions: list[tuple[Question, Evidence]]


def prepare(case: Case) -> Prepared:
    asked = open_questions(find_claims(case.posts), case.posts["text"])
    return Prepared(case, [(q, evidence_of(q.kind, q.reports)) for q in asked])


def _asked(question: Question) -> tuple[str, str, str]:
    return question.kind, question.place or "", question.unit or ""


def judged(prepared: Prepared, model: Model) -> Iterator[Verdict]:
    answers = ((question, *likeliest(evidence, model)) for question, evidence in prepared.questions)
    sure = [(question, value) for question, value, chance in answers if chance >= model.threshold]
    return verdicts(prepared.case, [Shown(*_asked(q), value) for q, value in consistent(sure)])


def fit(cases: Sequence[Prepared]) -> Model:
    """Makes cheap answers probable, then sets the threshold that costs least."""
    model = _coefficients(cases)

    def cost(threshold: float) -> float:
        return sum(
            {"wrong": WRONG_COSTS, "absent": prepared.case.absent_costs}.get(verdict, 0)
            * (_WRONG_TOLL if (verdict, figure.kind) == ("wrong", "dead") else 1)
            * prepared.case.weight
            for prepared in cases
            for verdict, figure in judged(prepared, replace(model, threshold=threshold))
        )

    return replace(model, threshold=min(_THRESHOLDS, key=cost))


def model_at(point: np.ndarray) -> Model:
    value = dict(zip(NAMES, point.tolist(), strict=True))
    groups = ({name: value[name] for name in group} for group in (CUES, MATCHES, _COSTS))
    return Model(*groups, crowd=value["crowd"], threshold=0)


def _coefficients(cases: Sequence[Prepared]) -> Model:
    problems = [
        (evidence, _merits(evidence, prepared.case, truth_for(prepared.case, *_asked(question))))
        for prepared in cases
        for question, evidence in prepared.questions
        if len(evidence.values)
    ]

    weights = np.array([p.case.weight for p in cases for _, e in p.questions if len(e.values)])

    def loss(point: np.ndarray) -> tuple[float, np.ndarray]:
        model = model_at(point)
        losses, gradients = zip(*(log_loss(*problem, model) for problem in problems), strict=True)
        pull = point / _VARIANCES
        return weights @ losses + point @ pull / 2, weights @ gradients + pull

    # From a model in which a report counts for its value, and a move costs something.
    start = np.array([(name == "gives it") - 2.0 * (name in MOVES) for name in NAMES])
    return model_at(optimize.minimize(loss, start, jac=True, bounds=_BOUNDS, tol=1e-6).x.round(2))


def _merits(evidence: Evidence, case: Case, truth: Truth | None) -> np.ndarray:
    """exp(-cost) of ending in each state. The first state leaves the figure absent."""
    right = np.array([bool(truth and truth.accepts(value)) for value in evidence.values])
    absent = case.absent_costs if truth and truth.well_supported else _WEAKLY_SUPPORTED
    return np.exp(-np.append(absent * right.any(), np.where(right, 0, WRONG_COSTS)))


def log_loss(evidence: Evidence, merits: np.ndarray, model: Model) -> tuple[float, np.ndarray]:
    """Of the expected merit of the last state, with its gradient by a backward pass."""
    weights, staying, moving = factors(evidence, model)
    beliefs = forward(evidence, model)
    expected = beliefs[-1] @ merits
    # How much more of all paths than of the good ones is in each state, and makes each move.
    by_staying, by_moving = np.zeros_like(staying), beliefs[:-1] * np.exp(moving)
    excess = beliefs[-1] * (1 - merits / expected)
    for turn in reversed(range(len(staying))):
        target, moved = evidence.targets[turn], by_moving[turn]
        by_staying[turn] = excess
        moved *= excess[target] / max(beliefs[turn, target] + moved.sum(), np.finfo(float).tiny)
        excess += moved
        excess[target] -= moved.sum()

    def totals(codes: np.ndarray, amounts: np.ndarray, names: Sequence[str]) -> np.ndarray:
        return np.bincount(codes.ravel() + 1, amounts.ravel(), len(names) + 1)[1:]

    return -np.log(expected), np.concatenate(
        [
            (by_staying * staying).sum(axis=1) @ evidence.cues,
            totals(evidence.matches, by_staying * weights[:, None], MATCHES),
            totals(evidence.moves, by_moving, list(MOVES)) @ _COSTS_OF_MOVES,
            [by_moving[:, 0].sum() * evidence.crowd],
        ]
    )
