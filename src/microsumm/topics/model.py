"""How well a post fits a group of posts.

Two views are added up. The likelihood under a Dirichlet multinomial mixture (Yin and Wang, KDD
2014) hears every word, and so finds broad topics. The cosine of spherical k-means hears mainly a
post's keywords, and so keeps narrow ones. With an encoder, its cosine is a third.
"""

from dataclasses import dataclass

import numpy as np
from scipy.sparse import csr_array, issparse

from microsumm.corpus.bag import unit_rows, with_values
from microsumm.types import Floats, Ints, Mask

NO_GROUP = -1

# Set on the development sets of benchmarks/themes.py, where half or twice of any costs little.
KEYWORD_WEIGHT = 20
"""What a cosine of 1 between keywords is worth in log-likelihood."""
MEANING_WEIGHT = 50
"""The same between sentence vectors."""
PRIOR_WORDS = 200
"""A group's word counts are smoothed with this many words of the whole input."""
SIZE_WEIGHT = 1.5
"""Of the log of a group's size: a post in doubt goes to the larger group."""
_LEAST_TOPICALITY = 0.01


@dataclass(frozen=True)
class Features:
    """Some posts, a row each."""

    terms: csr_array
    """Ones where a post has a term."""
    keywords: csr_array
    """`terms` weighted, in rows of length one."""
    meaning: Floats | None = None

    @classmethod
    def of(cls, terms: csr_array, weights: Floats, meaning: Floats | None = None) -> "Features":
        keywords = with_values(terms, weights[terms.indices].astype(np.float32))
        return cls(terms, unit_rows(keywords), meaning)

    def __len__(self) -> int:
        return self.terms.shape[0]

    @property
    def usable(self) -> Mask:
        """Posts of which anything is known."""
        has_terms = np.diff(self.terms.indptr) > 0
        return has_terms if self.meaning is None else has_terms | self.meaning.any(axis=1)

    def views(self) -> list[tuple[float, csr_array | Floats]]:
        """Each set of vectors, after its weight."""
        views: list[tuple[float, csr_array | Floats]] = [(KEYWORD_WEIGHT, self.keywords)]
        return views if self.meaning is None else [*views, (MEANING_WEIGHT, self.meaning)]

    def cosines(self, members: csr_array) -> Floats:
        """Between the centres of groups, given a row of `members` for each."""
        views = self.views()
        total = np.zeros((members.shape[0],) * 2, dtype=np.float32)
        for weight, vectors in views:
            sums = members @ vectors
            centres = unit_rows(sums) if issparse(sums) else sums / _lengths(sums)[:, None]
            total += weight * _dense(centres @ centres.T)
        return total / sum(weight for weight, _ in views)


def membership(groups: Ints) -> csr_array:
    """A row for each group, with ones for its posts."""
    posts = np.flatnonzero(groups != NO_GROUP)
    shape = (groups.max(initial=NO_GROUP) + 1, len(groups))
    return csr_array((np.ones(len(posts), dtype=np.float32), (groups[posts], posts)), shape=shape)


def rarity(terms: csr_array) -> Floats:
    """Inverse document frequency, damped for terms that too few posts have to be relied on."""
    posts = terms.sum(axis=0)
    return np.log((1 + terms.shape[0]) / (0.5 + posts)) * (posts - 1) / (posts + 2)


def keyword_weights(terms: csr_array, groups: Ints) -> Floats:
    """Rarity, raised for a term by how many of the posts around it have it too.

    "Battery" comes with "battery" and "really" comes anywhere, though both are as common.
    """
    members = membership(groups)
    counts = (members @ terms).tocoo()
    company = counts.data * (counts.data - 1) / (members.sum(axis=1)[counts.row] + 1)
    topicality = np.bincount(counts.col, company, terms.shape[1]) / (terms.sum(axis=0) + 1)
    return rarity(terms) * np.sqrt(topicality + _LEAST_TOPICALITY)


class Mixture:
    """The groups of a sample, against which any post can be scored.

    `own` gives the group in which each post is counted already. It is scored as if it were not,
    or its rare words would hold it wherever it began.
    """

    def __init__(self, sample: Features, groups: Ints) -> None:
        members = membership(groups)
        self._sizes = members.sum(axis=1)
        self._counts = _dense(members @ sample.terms)
        self._totals = self._counts.sum(axis=1)
        self._prior = PRIOR_WORDS * sample.terms.sum(axis=0) / max(sample.terms.nnz, 1)
        self._log_lift = np.ascontiguousarray(np.log1p(self._counts / self._prior).T)
        self._sums = [_dense(members @ vectors) for _, vectors in sample.views()]

    def evidence(self, posts: Features, own: Ints) -> Floats:
        """The log of how much likelier each post's words are in each group than in the input."""
        terms, counted = posts.terms, np.flatnonzero(own != NO_GROUP)
        lengths = terms.sum(axis=1)
        evidence = terms @ self._log_lift - np.outer(lengths, np.log1p(self._totals / PRIOR_WORDS))
        rows = np.repeat(np.arange(len(posts)), np.diff(terms.indptr))
        others = np.maximum(self._counts[own[rows], terms.indices] - 1, 0)
        lift = np.bincount(rows, np.log1p(others / self._prior[terms.indices]), len(posts))
        lengths, groups = lengths[counted], own[counted]
        others_total = self._totals[groups] - lengths
        evidence[counted, groups] = lift[counted] - lengths * np.log1p(others_total / PRIOR_WORDS)
        return evidence

    def closeness(self, posts: Features, own: Ints) -> list[Floats]:
        """For each view, the cosine of each post and each group's centre."""
        counted = np.flatnonzero(own != NO_GROUP)
        groups, cosines = own[counted], []
        for (_, vectors), sums in zip(posts.views(), self._sums, strict=False):
            products, lengths = vectors @ sums.T, _lengths(sums)
            itself, with_own = _lengths(vectors)[counted] ** 2, products[counted, groups]
            rest = np.sqrt(np.maximum(lengths[groups] ** 2 - 2 * with_own + itself, 0.01))
            products /= lengths
            products[counted, groups] = (with_own - itself) / rest
            cosines.append(products)
        return cosines

    def place(self, posts: Features, own: Ints) -> "Placement":
        """The group that suits each post best."""
        fits, cosines = self.evidence(posts, own), self.closeness(posts, own)
        for (weight, _), view in zip(posts.views(), cosines, strict=True):
            fits += weight * view
        best = (fits + SIZE_WEIGHT * np.log(self._sizes)).argmax(axis=1)
        chosen = np.arange(len(posts)), best
        return Placement(best, fits[chosen], np.max([view[chosen] for view in cosines], axis=0))


@dataclass(frozen=True)
class Placement:
    groups: Ints
    fits: Floats
    """Evidence and weighted cosines, added up. A post that fits any group as well has about 0."""
    cosines: Floats
    """To the group's centre, in the view where the post is nearest to it."""


def _dense(matrix: csr_array | Floats) -> Floats:
    return matrix.toarray() if isinstance(matrix, csr_array) else matrix


def _lengths(vectors: csr_array | Floats) -> Floats:
    """Never zero, so that an empty row can be divided by its length."""
    return np.maximum(np.sqrt((vectors * vectors).sum(axis=1)), 1e-9)
