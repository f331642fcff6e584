"""The path model against brute force, and its gradient against differences."""

from itertools import product

import numpy as np
import pytest
from scipy.optimize import approx_fprime

from benchmarks.figure_fit import NAMES, log_loss, model_at, prepare
from benchmarks.figure_stories import stories
from microsumm.figures.evidence import factors, forward, shipped_model


@pytest.fixture(scope="module")
def evidence():
    cases = (case for case in stories(1) if case.event.startswith(("ris", "rum", "rev")))
    found = (evidence for case in cases for _, evidence in prepare(case).questions)
    return [one for one in found if len(one.values) > 1 and len(one.targets) < 11]


def test_forward_sums_over_every_path(evidence):
    assert len(evidence) > 2
    for one in evidence:
        _, staying, moving = factors(one, shipped_model())
        totals = np.zeros(len(one.values) + 1)
        for moves in product([False, True], repeat=len(one.targets)):
            state, score = 0, 0.0
            for turn, moved in enumerate(moves):
                if moved:
                    state, score = one.targets[turn], score + moving[turn, state]
                score += staying[turn, state]
            totals[state] += np.exp(score)
        assert forward(one, shipped_model())[-1] == pytest.approx(totals / totals.sum())


def test_gradient(evidence):
    rng = np.random.default_rng(0)
    for one in evidence:
        point, merits = rng.normal(0, 0.5, len(NAMES)), rng.random(len(one.values) + 1)

        def loss(at, one=one, merits=merits):
            return log_loss(one, merits, model_at(at))

        differences = approx_fprime(point, lambda at, loss=loss: loss(at)[0])
        assert loss(point)[1] == pytest.approx(differences, abs=1e-4)
