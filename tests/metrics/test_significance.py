import numpy as np
import pytest
from scipy.stats import ttest_ind

from microsumm.metrics.significance import holm, interval, paired_p, ratio_units, welch_p


def test_holm_steps_down_and_never_falls():
    assert holm([0.01, 0.04, 0.03, 0.6]) == pytest.approx([0.04, 0.09, 0.09, 0.6])
    assert holm([]) == []


def test_equal_scores_are_no_difference():
    assert paired_p(np.zeros(4)) == 1


def test_welch_is_scipys():
    first, second = np.array([1, 2, 4.0]), np.array([3, 9, 5, 8.0])
    expected = ttest_ind(first, second, equal_var=False).pvalue
    assert welch_p(first, second) == pytest.approx(expected)
    assert welch_p(np.ones(3), np.ones(3)) == 1


def test_the_interval_of_a_ratio_holds_the_truth_19_times_in_20():
    rng = np.random.default_rng(0)
    sizes = rng.integers(3, 20, size=(1000, 100))
    hits = rng.binomial(sizes, rng.beta(1, 4, size=sizes.shape))
    intervals = [interval(ratio_units(*sample)) for sample in zip(hits, sizes, strict=True)]
    assert np.mean([low < 0.2 < high for low, high in intervals]) == pytest.approx(0.95, abs=0.02)
