"""Regression trees as plain data. All three rankers are sums of them."""

from collections.abc import Iterator, Sequence
from typing import Any

import msgspec
import numpy as np

from microsumm.types import Floats, Ints


class Split(msgspec.Struct, frozen=True, array_like=True, forbid_unknown_fields=True):
    feature: int
    threshold: float
    low: "Split | float"
    """For values up to and including the threshold."""
    high: "Split | float"


Tree = Split | float


def rounded(value: float) -> float:
    """Five digits rank as well as seventeen, in a third of the space."""
    return float(f"{value:.5g}")


def predict(trees: Sequence[Tree], features: Floats) -> Floats:
    scores = np.zeros(len(features))
    waiting: list[tuple[Tree, Ints]] = [(tree, np.arange(len(features))) for tree in trees]
    while waiting:
        tree, rows = waiting.pop()
        if not isinstance(tree, Split):
            scores[rows] += tree
        elif len(rows):
            low = features[rows, tree.feature] <= tree.threshold
            waiting += [(tree.low, rows[low]), (tree.high, rows[~low])]
    return scores


def features_used(trees: Sequence[Tree]) -> Iterator[int]:
    for tree in trees:
        if isinstance(tree, Split):
            yield tree.feature
            yield from features_used((tree.low, tree.high))


def from_scikit(fitted: Any, scale: float) -> Tree:
    """A scikit-learn regression tree, with its leaves multiplied by `scale`."""
    nodes = fitted.tree_

    def convert(node: int) -> Tree:
        low, high = nodes.children_left[node], nodes.children_right[node]
        if low < 0:
            return rounded(scale * nodes.value[node, 0, 0])
        threshold = rounded(nodes.threshold[node])
        return Split(int(nodes.feature[node]), threshold, convert(low), convert(high))

    return convert(0)
