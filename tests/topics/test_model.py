from datetime import UTC, datetime, timedelta

import numpy as np
import polars as pl
import pytest
from scipy.sparse import csr_array
from scipy.stats import binomtest

from microsumm.topics import contrast
from microsumm.topics.model import NO_GROUP, PRIOR_WORDS, Features, Mixture, rarity


@pytest.mark.parametrize("seed", range(5))
def test_a_post_is_scored_as_if_it_were_in_no_group(seed):
    rng = np.random.default_rng(seed)
    terms = (rng.random((30, 12)) < 0.4).astype(np.float32)
    groups = np.r_[np.arange(27) % 3, [NO_GROUP] * 3]
    posts = Features.of(csr_array(terms), rarity(csr_array(terms)))
    mixture, keywords = Mixture(posts, groups), posts.keywords.toarray()
    evidence, (cosines,) = mixture.evidence(posts, groups), mixture.closeness(posts, groups)
    background = terms.sum(axis=0) / terms.sum()
    for post in range(30):
        for group in range(3):
            others = (groups == group) & (np.arange(30) != post)
            counts = terms[others].sum(axis=0) + PRIOR_WORDS * background
            expected = terms[post] @ np.log(counts / counts.sum() / background)
            assert evidence[post, group] == pytest.approx(expected, abs=1e-4)
            centre = keywords[others].sum(axis=0)
            cosine = keywords[post] @ centre / np.linalg.norm(centre)
            assert cosines[post, group] == pytest.approx(cosine, abs=1e-4)


def test_excess_agrees_with_the_binomial_test():
    for inside in range(1, 25):
        for outside in range(25):
            p = binomtest(inside, inside + outside, 0.3, alternative="greater").pvalue
            found = contrast.exceeds(np.array(inside), np.array(outside), 0.3, 1)
            assert found == (p < contrast.SIGNIFICANCE)


def direction(days):
    times = pl.Series([datetime(2026, 1, 1, tzinfo=UTC) + timedelta(days=day) for day in days])
    span = contrast.Span.of(times)
    recent, since_before = (times >= span.recent).sum(), (times >= span.before).sum()
    counts = np.array([[recent], [since_before - recent], [len(times) - recent]])
    return contrast.directions(*counts, span)[0]


@pytest.mark.parametrize("length", range(2, 12))
def test_the_same_number_each_day_is_steady(length):
    assert direction(list(range(length)) * 500) == "steady"


def test_one_post_with_a_wrong_date_changes_no_trend():
    assert direction([-20_000, *np.linspace(0, 9, 300)]) == "steady"
    assert direction([*(9 * np.linspace(0, 1, 300) ** 0.4), 4_000]) == "rising"


def test_a_theme_that_came_and_went_is_falling():
    assert direction([*np.linspace(0, 9, 300), *np.linspace(4, 5, 90)]) == "falling"
