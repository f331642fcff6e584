"""What makes a summary good. Every objective is to be maximized."""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import lru_cache
from numbers import Real

import numpy as np

from microsumm.corpus import Corpus
from microsumm.corpus.bag import unit_rows, with_values
from microsumm.embed.distances import Measure
from microsumm.errors import OptionError
from microsumm.types import Floats, Ints, Post, posts_from

Objective = Callable[[Sequence[Ints]], Floats]
"""Scores a whole generation, given each summary's rows, so that distances go in one batch."""

MOST_PAIRS_A_SUMMARY = 5_000
MOST_PAIRS_FOR_REPRESENTATIVE = 500_000


def tfidf_sums(corpus: Corpus) -> Floats:
    """Eq. 6, summed over each post's vector after scaling it to length one."""
    counts = corpus.terms.matrix
    idf = 1 + np.log((1 + corpus.total) / (1 + corpus.terms.posts))
    return unit_rows(with_values(counts, counts.data * idf[counts.indices])).sum(axis=1)


def mean_of(scores: Floats) -> Objective:
    return lambda summaries: np.array([scores[rows].mean() for rows in summaries])


def sum_of(scores: Floats) -> Objective:
    return lambda summaries: np.array([scores[rows].sum() for rows in summaries])


def anti_redundancy(distances: Measure, known: Sequence[int]) -> Objective:
    """Eq. 4: the mean distance between a summary's posts, and from them to those already read."""

    def objective(summaries: Sequence[Ints]) -> Floats:
        pairs = [
            np.r_[rows, known].astype(int)[_pairs(len(rows), len(known))] for rows in summaries
        ]
        sizes = np.array([pair.shape[1] for pair in pairs])
        owner = np.repeat(np.arange(len(pairs)), sizes)
        return np.bincount(owner, distances(*np.hstack(pairs)), len(pairs)) / np.maximum(sizes, 1)

    return objective


@lru_cache(maxsize=64)
def _pairs(size: int, known: int) -> Ints:
    """Each of `size` places with every later one, `known` more included; a sample if too many."""
    later = np.arange(size + known - 1, known - 1, -1)
    ends = np.cumsum(later)
    numbers = np.arange(min(ends[-1], MOST_PAIRS_A_SUMMARY))
    if ends[-1] > len(numbers):
        numbers = np.random.default_rng(0).choice(ends[-1], len(numbers), replace=False)
    first = np.searchsorted(ends, numbers, side="right")
    return np.array([first, size + known - (ends[first] - numbers)])


def representative(distances: Measure, rows: Ints) -> int:
    """Eq. 13: the post with the least mean distance to the others.

    Where that takes too many pairs, rounds against samples of the others thin the candidates.
    """
    candidates, rng = rows, np.random.default_rng(0)
    most = MOST_PAIRS_FOR_REPRESENTATIVE
    while len(candidates) > 1:
        if len(candidates) * len(rows) <= most:
            others, kept = rows, 1
        else:
            others = rng.choice(rows, max(most // 2 // len(candidates), 1), replace=False)
            kept = max(len(candidates) // 4, 1)
        apart = distances(np.repeat(candidates, len(others)), np.tile(others, len(candidates)))
        totals = apart.reshape(len(candidates), -1).sum(axis=1)
        candidates = candidates[np.argsort(totals, kind="stable")[:kept]]
    return int(candidates[0])


def closeness(corpus: Corpus, distances: Measure) -> Floats:
    """Each post's similarity to the representative one: 1 for that, 0 for the farthest."""
    rows = np.flatnonzero(corpus.content.lengths)
    apart = distances(rows, np.full(len(rows), representative(distances, rows)))
    similarity = np.zeros(len(corpus))
    similarity[rows] = 1 - apart / (apart.max() or 1)
    return similarity


@dataclass(frozen=True, eq=False)
class OwnObjective:
    """A user's function of a summary's posts. It hashes by identity, so any callable will do."""

    function: Callable[[list[Post]], float]

    def __str__(self) -> str:
        name = getattr(self.function, "__name__", type(self.function).__name__)
        return "own" if name == "<lambda>" else name

    def on(self, corpus: Corpus) -> Objective:
        return lambda summaries: np.array(
            [self._checked(posts_from(corpus.posts[rows])) for rows in summaries]
        )

    def _checked(self, posts: list[Post]) -> float:
        value = self.function(posts)
        if not isinstance(value, Real | np.bool_) or not math.isfinite(value):
            raise OptionError(f"The objective {self} must give a finite number, not {value!r}.")
        return float(value)
