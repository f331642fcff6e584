"""The path against brute force, its gradient against differences, and the trees against theirs."""

from itertools import product

import numpy as np
import pytest
from scipy.optimize import approx_fprime

from benchmarks.figure_path_fit import log_loss
from benchmarks.figure_stories import stories
from microsumm.figures import find_claims
from microsumm.figures.evidence import evidence_of
from microsumm.figures.model import Model, shipped_model
from microsumm.figures.path import COEFFICIENTS, factors, forward, path_chances, trellis_of
from microsumm.figures.settle import open_questions
from microsumm.figures.tally import Tally


@pytest.fixture(scope="module")
def tallies():
    cases = (case for case in stories(1) if case.event.startswith(("ris", "rum", "rev")))
    asked = (open_questions(find_claims(case.posts), case.posts["text"]) for case in cases)
    return [Tally.of(question) for questions in asked for question in questions]


@pytest.fixture(scope="module")
def trellises(tallies):
    found = [trellis_of(tally) for tally in tallies if tally.stated.sum() > 1]
    return [one for one in found if len(one.targets) < 11]


def test_forward_sums_over_every_path(trellises):
    assert len(trellises) > 2
    for one in trellises:
        _, staying, moving = factors(one, shipped_model().path)
        totals = np.zeros(staying.shape[1])
        for moves in product([False, True], repeat=len(one.targets)):
            state, score = 0, 0.0
            for turn, moved in enumerate(moves):
                if moved:
                    state, score = one.targets[turn], score + moving[turn, state]
                score += staying[turn, state]
            totals[state] += np.exp(score)
        assert forward(one, shipped_model().path)[-1] == pytest.approx(totals / totals.sum())


def test_gradient(trellises):
    rng = np.random.default_rng(0)
    for one in trellises:
        point, merits = rng.normal(0, 0.5, len(COEFFICIENTS)), rng.random(one.moves.shape[1])
        differences = approx_fprime(
            point, lambda at, *given: log_loss(*given, at)[0], 1e-7, one, merits
        )
        assert log_loss(one, merits, point)[1] == pytest.approx(differences, abs=1e-4)


def test_exported_trees_give_what_scikit_learn_gives():
    pytest.importorskip("sklearn")
    from benchmarks.figure_fit import boosted, exported

    rng = np.random.default_rng(0)
    table = np.column_stack([rng.normal(size=300), np.log1p(rng.poisson(2, 300))])
    booster = boosted([1, 0]).set_params(max_iter=20, max_features=1.0)
    booster.fit(table, table[:, 0] * table[:, 1] > rng.normal(size=300))
    trees = Model.from_json({"path": {}, "names": ["a", "b"], **exported(booster)}).trees
    chances = trees.chances(dict(zip("ab", table.T, strict=True)))
    assert chances == pytest.approx(booster.predict_proba(table)[:, 1], abs=0.005)


def test_the_shipped_model_was_fitted_to_this_evidence(tallies):
    model = shipped_model()
    evidence = evidence_of(tallies[0], path_chances(tallies[0], model.path))
    assert (list(evidence), tuple(model.path)) == (model.trees.names, COEFFICIENTS)
