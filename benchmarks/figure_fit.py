"""Fit `microsumm.figures.model` to labelled figures."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from sklearn.ensemble import HistGradientBoostingClassifier

from benchmarks.figure_labels import Case, Truth, truth_for
from benchmarks.figure_path_fit import fit_path
from benchmarks.figure_steps import thinned
from microsumm.figures import find_claims
from microsumm.figures.evidence import evidence_of
from microsumm.figures.path import path_chances, trellis_of
from microsumm.figures.questions import Question
from microsumm.figures.settle import open_questions
from microsumm.figures.tally import Tally

_DEPTH = 6
# The weights of a labelled cut-off, and of a sample of an event and a plot, which are many more.
_CUT_OFF, _SAMPLE, _PLOT = 2, 0.4, 0.8
# What showing a right figure gains. It is less if few posts give it, and more where a plot leaves
# no doubt.
_WEAKLY_SUPPORTED, _BEYOND_DOUBT = 0.3, 4
# The path has so few coefficients that one in so many examples is enough.
_PATH_EXAMPLES = 3
_CANDIDATES = 4  # A figure with more has no more say in proportion.
# These can only speak for a value, and those only against it. Any other feature may do both.
_FOR = (
    *("path", "path, nearly", "path, roughly", "path, within a step", "near", "a step away"),
    *("voices", "plain voices", "official voices", "rising voices", "revised voices"),
    *("most credence", "credence", "share of voices", "share grounded", "share with_own"),
    *(f"{what} the last {n}" for what in ("share of", "lead in") for n in (2, 6, 20)),
)
_AGAINST = (
    *("no disaster", "in passing", "path, higher", "path, lower", "claims since", "hours since"),
    *("share opinion", "share partial", "share ungrounded", "share local", "share guessed"),
    *("share denied", "share part", "share foreign", "share set aside"),
    *("higher since", "higher after", "lower since", "lower after", "new and lower"),
    *("officially lower since", "officially higher before", "risen to less", "risen to more"),
    *("revised since", "feared higher", "successors", "clear successors", "official successors"),
    *(
        "successors after",
        "credence of successors",
        "credence of the last word",
        "successors set aside",
    ),
    *("others above", "others above after", "others a step above after"),
)


@dataclass(frozen=True)
class Example:
    tally: Tally
    right: np.ndarray
    """For each of the tally's values."""
    weight: float
    gain: float
    """How much more a right value weighs than a wrong one."""


def tallies_of(case: Case) -> list[Tally]:
    return list(map(Tally.of, open_questions(find_claims(case.posts), case.posts["text"])))


def asked(question: Question) -> tuple[str, str, str]:
    return question.kind, question.place or "", question.unit or ""


def _example(tally: Tally, truth: Truth | None, weight: float, gain: float = 1) -> Example:
    right = np.array([bool(truth and truth.accepts(value)) for value in tally.values])
    gain = gain if truth and truth.well_supported else _WEAKLY_SUPPORTED
    return Example(tally, right, weight, gain)


def event_examples(cases: Sequence[Case]) -> Iterator[Example]:
    """From one event's cut-offs, and from samples of its posts."""
    for case in cases:
        for tally in tallies_of(case):
            yield _example(tally, truth_for(case, *asked(tally.question)), _CUT_OFF)
    for question, truth in thinned(cases):
        yield _example(Tally.of(question), truth, _SAMPLE)


def plot_examples(cases: Iterable[Case]) -> Iterator[Example]:
    for case in cases:
        for tally in tallies_of(case):
            yield _example(tally, truth_for(case, *asked(tally.question)), _PLOT, _BEYOND_DOUBT)


def fit(examples: Iterable[Example]) -> dict[str, Any]:
    """The model, as its file holds it."""
    examples = [example for example in examples if example.tally.candidates().any()]
    few = examples[::_PATH_EXAMPLES]
    trellises = [trellis_of(example.tally) for example in few]
    path = fit_path(trellises, [e.right[e.tally.stated] for e in few], [e.weight for e in few])
    return {"path": path, **fit_trees(examples, path)}


def fit_trees(examples: Sequence[Example], path: dict[str, float]) -> dict[str, Any]:
    rows, right, weights = [], [], []
    for example in examples:
        tally, shown = example.tally, example.tally.candidates()
        evidence = evidence_of(tally, path_chances(tally, path))
        rows.append(np.column_stack(list(evidence.values()))[shown])
        right.append(example.right[shown])
        weight = example.weight / np.sqrt(max(1, shown.sum() / _CANDIDATES))
        weights.append(weight * np.where(right[-1], example.gain, 1))
    names = list(evidence)
    signs = {names.index(name): 1 if name in _FOR else -1 for name in (*_FOR, *_AGAINST)}
    booster = boosted([signs.get(n, 0) for n in range(len(names))])
    booster.fit(np.vstack(rows), np.concatenate(right), np.concatenate(weights))
    return {"names": names, **exported(booster)}


def boosted(signs: Sequence[int]) -> HistGradientBoostingClassifier:
    return HistGradientBoostingClassifier(
        learning_rate=0.1,
        max_iter=300,
        max_depth=_DEPTH,
        max_leaf_nodes=None,
        min_samples_leaf=10,
        l2_regularization=3,
        max_features=0.3,
        monotonic_cst=signs,
        early_stopping=False,
        random_state=0,
    )


def exported(booster: HistGradientBoostingClassifier) -> dict[str, Any]:
    """The arrays of `Trees`. scikit-learn has no public way to read these trees."""
    inner = 2**_DEPTH - 1
    trees = []
    for (predictor,) in booster._predictors:
        # A leaf above the last level is its own two children.
        full = [predictor.nodes[0]]
        for n in range(inner):
            node = full[n]
            sides = (node["left"], node["right"])
            full += [node if node["is_leaf"] else predictor.nodes[side] for side in sides]
        trees.append(full)
    nodes = np.array(trees)
    leaves = nodes["value"][:, inner:].copy()
    leaves[0] += booster._baseline_prediction.item()
    return {
        "features": nodes["feature_idx"][:, :inner].tolist(),
        # Rounded up, since a limit may be the very value that many examples have.
        "limits": (np.ceil(nodes["num_threshold"][:, :inner] * 1e6) / 1e6).tolist(),
        "leaves": leaves.round(3).tolist(),
    }
