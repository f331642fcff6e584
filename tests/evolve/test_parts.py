"""Each operator and objective against the paper's equation, brute force or scikit-learn."""

import math
from itertools import combinations

import numpy as np
import pytest
from scipy.spatial.distance import cdist
from sklearn.feature_extraction.text import TfidfVectorizer

from microsumm.corpus import Corpus
from microsumm.evolve import objectives, pareto
from microsumm.evolve.mating import MapMating
from microsumm.evolve.operators import Repair, bit_chances, cross, mutate
from microsumm.methods import Budget

POINTS = np.random.default_rng(0).normal(size=(300, 2))
APART = cdist(POINTS, POINTS)


def measure(first, second):
    return APART[first, second]


@pytest.fixture
def rng():
    return np.random.default_rng(0)


def test_mutation_follows_equation_9(rng):
    parents = rng.random((3, 60)) < 0.5
    expected = [
        1 / (1 + math.exp(-2 * 6 * (a + 0.8 * (b - c) - 0.5) / (1 + 2 * 0.8)))
        for a, b, c in parents.T.astype(int)
    ]
    assert bit_chances(parents, 0.8, 6) == pytest.approx(expected)
    assert mutate(np.full(20_000, 0.3), rng).mean() == pytest.approx(0.3, abs=0.02)


def test_crossover_takes_the_mutants_bits_at_its_rate(rng):
    current = np.zeros(20_000, dtype=bool)
    assert cross(current, ~current, 0.8, rng).mean() == pytest.approx(0.8, abs=0.02)


def test_repair_keeps_the_best_of_the_trial_or_now_and_then_of_the_event(rng):
    corpus, rows = Corpus.from_texts([f"w{i}" for i in range(20)]), np.arange(20)
    repair = Repair(corpus, Budget(4), 2, rows >= 0, [-rows * 1.0])
    made = [np.flatnonzero(repair(rows % 2 == 1, rows, rng)).tolist() for _ in range(500)]
    assert {len(solution) for solution in made} == {2, 3, 4}
    assert all(s in ([1, 3, 5, 7][: len(s)], [0, 1, 2, 3][: len(s)]) for s in made)
    assert np.mean([solution[0] == 0 for solution in made]) == pytest.approx(0.2, abs=0.06)


@pytest.mark.parametrize("width", [1, 2, 3])
def test_fronts_are_those_of_brute_force(rng, width):
    values = rng.integers(5, size=(40, width))
    ranks = pareto.front_ranks(values)
    for own, rank in zip(values, ranks, strict=True):
        above = [r for v, r in zip(values, ranks, strict=True) if all(v >= own) and any(v > own)]
        assert rank == max(above, default=-1) + 1


def test_survival_prefers_the_first_front_then_room():
    values = np.array([[0, 0], [1, 9], [0, 10], [10, 0], [2, 8]], dtype=float)
    assert pareto.crowding(values[1:]) == pytest.approx([0.4, np.inf, np.inf, 1.8])
    assert pareto.best_first(values).tolist() == [2, 3, 4, 1, 0]


def test_ubest_weighs_normalized_values():
    scores = pareto.weighted_scores(np.array([[1, 100], [2, 50]]), [0.3, 0.7])
    assert scores == pytest.approx([0.85, 0.65])


def test_the_map_mates_like_with_like(rng):
    population = np.repeat(np.eye(2, dtype=bool), 8, axis=0).repeat(30, axis=1)
    population ^= rng.random(population.shape) < 0.05
    near, anywhere = (MapMating(population, 5, chance, rng) for chance in (1, 0))
    for mating in (near, anywhere):
        mating.learn(population, population)
    assert len(near.pool(0, rng)) == 5
    assert set(near.pool(0, rng)) <= set(range(1, 8))
    assert anywhere.pool(0, rng).tolist() == list(range(1, 16))


def test_tfidf_is_scikit_learns():
    texts = ["flood flood road", "road shut", "school shut flood rain", "rain"]
    expected = TfidfVectorizer().fit_transform(texts).toarray().sum(axis=1)
    assert objectives.tfidf_sums(Corpus.from_texts(texts)) == pytest.approx(expected)


def test_anti_redundancy_is_the_mean_pairwise_distance():
    rows = np.array([3, 9, 4, 20])
    expected = np.mean([APART[pair] for pair in combinations(rows, 2)])
    assert objectives.anti_redundancy(measure, ())([rows, rows[:1]]) == pytest.approx([expected, 0])
    with_known = objectives.anti_redundancy(measure, (1, 2))([rows[:1]])
    assert with_known == pytest.approx([APART[3, 1:3].mean()])


def test_anti_redundancy_of_a_long_summary_is_estimated_closely():
    estimate = objectives.anti_redundancy(measure, ())([np.arange(300)])
    assert estimate == pytest.approx([APART.sum() / (300 * 299)], rel=0.03)


def test_the_representative_is_that_of_equation_13(monkeypatch):
    totals, rows = APART.sum(axis=1), np.arange(300)
    assert objectives.representative(measure, rows) == totals.argmin()
    monkeypatch.setattr(objectives, "MOST_PAIRS_FOR_REPRESENTATIVE", 20_000)
    assert totals[objectives.representative(measure, rows)] < 1.02 * totals.min()
