"""Confidence intervals and tests over units, such as events or reference posts."""

from collections.abc import Sequence

import numpy as np
from scipy.special import stdtr, stdtrit

from microsumm.types import Floats


def ratio_units(numerators: Floats, denominators: Floats) -> Floats:
    """Values with the mean and, to first order, the variance of a ratio of two sums."""
    if not denominators.any():
        return np.zeros(len(denominators))
    ratio = numerators.sum() / denominators.sum()
    return ratio + (numerators - ratio * denominators) / denominators.mean()


def _standard_error(units: Floats) -> float:
    return float(units.std(ddof=1) / np.sqrt(len(units)))


def interval(units: Floats) -> tuple[float, float]:
    """Student's 95% interval of the mean of two or more units."""
    margin = stdtrit(len(units) - 1, 0.975) * _standard_error(units)
    return float(units.mean() - margin), float(units.mean() + margin)


def paired_p(differences: Floats) -> float:
    """Student's two-sided test of whether the mean difference is zero."""
    mean, error = abs(differences.mean()), _standard_error(differences)
    if error < 1e-12:
        return float(mean < 1e-12)
    return float(2 * stdtr(len(differences) - 1, -mean / error))


def welch_p(first: Floats, second: Floats) -> float:
    """Welch's two-sided test of unpaired samples, whose variances may differ."""
    from scipy.stats import ttest_ind_from_stats

    ours, theirs = ((side.mean(), side.std(ddof=1), len(side)) for side in (first, second))
    if max(ours[1], theirs[1]) < 1e-12:
        return float(abs(ours[0] - theirs[0]) < 1e-12)
    return float(ttest_ind_from_stats(*ours, *theirs, equal_var=False).pvalue)


def holm(p_values: Sequence[float]) -> list[float]:
    """Holm's correction: among many tests, some would pass by chance."""
    order = np.argsort(p_values)
    corrected = np.empty(len(order))
    corrected[order] = np.maximum.accumulate(np.sort(p_values) * np.arange(len(order), 0, -1))
    return np.minimum(corrected, 1).tolist()
