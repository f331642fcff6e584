"""Group a sample of posts: start from too many groups, then merge them and move posts by turns."""

from dataclasses import dataclass

import numpy as np
from scipy.sparse import csr_array, eye_array

from microsumm.topics.model import (
    NO_GROUP,
    Features,
    Mixture,
    Placement,
    keyword_weights,
    membership,
    rarity,
)
from microsumm.types import Floats, Ints

SEED_POSTS = 3_000
"""The only posts that are compared pair by pair."""
SPARE_GROUPS = 40
"""There are twice the groups wanted and this many more at first, so that small topics get one."""
KEPT_PER_ROUND = 0.7
"""Of the groups. Slower merging scores the same."""
KEPT_OF_UNLIKE = 0.85
"""Where none can merge. Slower, since a group that is dissolved cannot come back."""
EVIDENCE_OF_A_POST = 2
"""A group of most posts has no words that set it apart from the input, and counts all the same."""
PAIRS_AT_ONCE = 0.05
"""As a share of the groups: few, so that the cheapest merges still come first."""
SIZE_EXPONENTS = ((25, 75), (0.2, 0.1))
"""How much dearer large groups are to merge, by the number wanted. At 1 (Ward's method) large
topics stay split, and at 0 stray posts stay groups. Among many topics, more are truly small."""
MOVES_PER_ROUND = 3
"""Twice as many score the same."""
MOVED_SHARE = 0.8
"""Were all posts to move at once, two that belong together could change places for ever."""
ALIKE_COSINE = 0.3
"""Nine in ten known topics are further than this from their nearest."""
SUBJECT_SHARE = 0.7
"""How much of what all groups share is discounted. At 1, halves of one topic would be unlike."""
VAGUE_COSINE = 0.2
"""The mean cosine to its centre is about 0.1 in a group of everyday chatter, and 0.6 in a topic."""


@dataclass(frozen=True)
class Goal:
    """How many groups to make, and how well a post has to fit one."""

    fewest: int
    most: int
    min_fit: float
    min_cosine: float

    def accepted(self, placed: Placement) -> Ints:
        fitting = (placed.fits >= self.min_fit) & (placed.cosines >= self.min_cosine)
        return np.where(fitting, placed.groups, NO_GROUP)


def cluster(terms: csr_array, meaning: Floats | None, goal: Goal, rng: np.random.Generator) -> Ints:
    """The group of each post, or `NO_GROUP`."""
    posts = Features.of(terms, rarity(terms), meaning)
    groups = _move(posts, _seeds(posts, goal, rng), goal, rng)
    while count := _count(groups):
        posts = Features.of(terms, keyword_weights(terms, groups), meaning)
        groups = _move(posts, groups, goal, rng)
        groups = _dissolve_vague(posts, groups, goal)
        groups = _merge(posts, groups, goal, max(int(count * KEPT_PER_ROUND), goal.fewest))
        if _count(groups) == count > goal.most:
            groups = _dissolve_weakest(posts, groups, max(int(count * KEPT_OF_UNLIKE), goal.most))
        if _count(groups) == count:
            break
    return _move(posts, groups, goal, rng)


def _seeds(posts: Features, goal: Goal, rng: np.random.Generator) -> Ints:
    """Groups among a few of the posts, by average linkage."""
    from scipy.cluster.hierarchy import fcluster, linkage
    from scipy.spatial.distance import squareform

    groups = np.full(len(posts), NO_GROUP)
    rows = rng.permutation(np.flatnonzero(posts.usable))[:SEED_POSTS]
    if len(rows) < 2:
        return groups
    cosines = posts.cosines(eye_array(len(posts), format="csr", dtype=np.float32)[rows])
    tree = linkage(np.maximum(1 - squareform(cosines, checks=False), 0), "average")
    # A merge makes a group of two lone posts, adds one to a group, or makes one group of two.
    counts = np.cumsum(1 - (tree[:, :2] >= len(rows)).sum(axis=1))
    too_few = counts.max() < goal.fewest
    enough = counts >= min(2 * goal.most + SPARE_GROUPS, counts.max())
    last = len(rows) - goal.fewest - 1 if too_few else np.flatnonzero(enough)[-1]
    found = fcluster(tree, last, "monocrit", monocrit=np.arange(len(tree), dtype=float))
    groups[rows] = found if too_few else np.where(np.bincount(found)[found] > 1, found, NO_GROUP)
    return renumber(groups)


def _move(posts: Features, groups: Ints, goal: Goal, rng: np.random.Generator) -> Ints:
    """Each post goes to the group that it fits best, or to none. No group is left empty."""
    for _ in range(MOVES_PER_ROUND if _count(groups) else 0):
        best = goal.accepted(Mixture(posts, groups).place(posts, groups))
        moves = (groups == NO_GROUP) | (rng.random(len(posts)) < MOVED_SHARE)
        moved = np.where(moves, best, groups)
        while (deserted := (groups != NO_GROUP) & ~np.isin(groups, moved)).any():
            moved[deserted] = groups[deserted]
        groups = moved
    return groups


def _dissolve_vague(posts: Features, groups: Ints, goal: Goal) -> Ints:
    """Without the groups whose posts have little in common, as far as they can be spared."""
    members = membership(groups)
    cosines = Mixture(posts, groups).place(posts, groups).cosines
    cohesion = members @ cosines / members.sum(axis=1)
    spare = np.argsort(cohesion, kind="stable")[: max(len(cohesion) - goal.fewest, 0)]
    return without(groups, spare[cohesion[spare] < VAGUE_COSINE])


def _dissolve_weakest(posts: Features, groups: Ints, kept: int) -> Ints:
    """Without the groups that explain least, whose posts can then join others that they fit."""
    evidence = Mixture(posts, groups).evidence(posts, groups)[np.arange(len(posts)), groups]
    explained = membership(groups) @ (evidence + EVIDENCE_OF_A_POST)
    return without(groups, np.argsort(-explained, kind="stable")[kept:])


def _merge(posts: Features, groups: Ints, goal: Goal, target: int) -> Ints:
    """Join groups that are nearest to each other. Unless their number is set, only those alike."""
    while (count := _count(groups)) > max(target, 1):
        members = membership(groups)
        sizes, cosines = members.sum(axis=1), posts.cosines(members)
        smaller = np.outer(sizes, sizes) / np.add.outer(sizes, sizes)
        costs = (1 - cosines) * smaller ** np.interp(goal.most, *SIZE_EXPONENTS)
        if goal.fewest < goal.most:
            costs[_apart_from_subject(cosines, sizes) < ALIKE_COSINE] = np.inf
        # Rounding can differ between the two halves, and then no pair might be mutual.
        costs = np.maximum(costs, costs.T)
        np.fill_diagonal(costs, np.inf)
        nearest, least, into = costs.argmin(axis=1), costs.min(axis=1), np.arange(count)
        pairs = np.flatnonzero((nearest[nearest] == into) & (nearest > into) & (least < np.inf))
        if not len(pairs):
            break
        at_once = min(count - target, 1 + int(count * PAIRS_AT_ONCE))
        joined = pairs[np.argsort(least[pairs], kind="stable")[:at_once]]
        into[nearest[joined]] = joined
        groups = renumber(np.where(groups == NO_GROUP, NO_GROUP, into[groups]))
    return groups


def _apart_from_subject(cosines: Floats, sizes: Floats) -> Floats:
    """Cosines as partial correlations, so that the name of the event makes no two groups alike."""
    with_all = cosines @ sizes
    common = SUBJECT_SHARE * np.outer(with_all, with_all) / np.maximum(sizes @ with_all, 1e-9)
    own = np.sqrt(1 - common.diagonal())
    return (cosines - common) / np.outer(own, own)


def without(groups: Ints, dissolved: Ints) -> Ints:
    return renumber(np.where(np.isin(groups, dissolved), NO_GROUP, groups))


def _count(groups: Ints) -> int:
    return int(groups.max(initial=NO_GROUP)) + 1


def renumber(groups: Ints) -> Ints:
    """The same groups, numbered from 0 without gaps."""
    return np.unique(np.r_[NO_GROUP, groups], return_inverse=True)[1][1:] - 1
