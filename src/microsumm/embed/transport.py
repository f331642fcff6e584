"""Exact optimal transport between many pairs of small bags of words, compiled by numba.

This is the transportation simplex. The words of one bag (rows) and of the other (columns) are
the nodes of a spanning tree, rows first, and each node holds the flow on the edge to its parent.
At a dozen words a bag, a general solver spends most of its time setting up, so here the work
arrays are made once for a whole batch. No state is shared, and the GIL is released.
"""

from collections.abc import Callable
from contextlib import suppress

import numpy as np

from microsumm.errors import require

_njit = require("numba", "evolve").njit
# Sums may be reordered, so that products of vectors use SIMD.
_FAST = {"reassoc", "contract", "nsz"}
_inlined = _njit(inline="always")

_TOLERANCE = 1e-10
_PRICING_BLOCK = 40
Array = np.ndarray
# numba checks a signed index for being negative at every use, which also prevents SIMD.
_at = np.uint64


def _compiled(function: Callable[..., Array]) -> Callable[..., Array]:
    kernel = _njit(nogil=True, error_model="numpy", fastmath=_FAST)(function)
    # With no writable folder, beside the package or in the user's home, each process compiles.
    with suppress(RuntimeError):
        kernel.enable_caching()
    return kernel


@_compiled
def transport_costs(
    offsets: Array, words: Array, counts: Array, vectors: Array, squares: Array, pairs: Array
) -> Array:
    """The cost of moving one bag onto the other, for each row of `pairs`.

    Bags are the rows of a CSR matrix of whole counts, with sorted columns and none empty. Two
    different words are `sqrt(squares[u] + squares[v] - 2 * vectors[u] @ vectors[v])` apart.
    """
    longest = 1
    for bag in pairs.ravel():
        longest = max(longest, offsets[bag + 1] - offsets[bag])
    size = 2 * longest
    cost, potential = np.empty(longest * longest), np.empty(size)
    word, mass = np.empty(size, np.uint64), np.empty(size, np.int64)
    left, flow = np.empty(size, np.int64), np.empty(size, np.int64)
    parent, order = np.empty(size, np.uint64), np.empty(size, np.uint64)
    moved, mark = np.empty(size + 1, np.uint64), np.empty(size, np.int64)
    result = np.zeros(len(pairs))
    for pair in range(len(pairs)):
        first, second = pairs[pair, 0], pairs[pair, 1]
        m, total = _surplus(offsets, words, counts, first, second, word, mass, 0)
        if m == 0:
            continue
        nodes, _ = _surplus(offsets, words, counts, second, first, word, mass, m)
        n = nodes - m
        tolerance = _TOLERANCE * _ground_costs(vectors, squares, word, m, n, cost)
        _first_tree(cost, mass, m, n, left, parent, flow, order, potential)
        mark[:nodes] = 0
        row = stamp = 0
        while True:
            row, column, gain = _entering(cost, potential, m, n, row, tolerance)
            if gain <= tolerance:
                break
            stamp += 2
            _pivot(row, m + column, gain, m, n, parent, flow, order, potential, moved, mark, stamp)
            row = row + 1 if row + 1 < m else 0
        # At the optimum the dual's value is the cost, and it is free of the perturbation.
        value = 0.0
        for node in range(nodes):
            value += mass[_at(node)] * potential[_at(node)] * (1 if node < m else -1)
        result[pair] = max(value / total, 0.0)
    return result


@_inlined
def _surplus(
    offsets: Array, words: Array, counts: Array, bag: int, other: int, word: Array, mass: Array,
    node: int,
) -> tuple[int, int]:  # fmt: skip
    """Make nodes of the words that `bag` has more of; under a metric, shared mass stays put.

    Each bag's counts are multiplied by the other's total, so that all flows are whole numbers.
    """
    own_total = other_total = 0
    for place in range(offsets[bag], offsets[bag + 1]):
        own_total += counts[_at(place)]
    for place in range(offsets[other], offsets[other + 1]):
        other_total += counts[_at(place)]
    twin, last = offsets[other], offsets[other + 1] - 1
    for place in range(offsets[bag], offsets[bag + 1]):
        while twin < last and words[_at(twin)] < words[_at(place)]:
            twin += 1
        surplus = counts[_at(place)] * other_total
        if words[_at(twin)] == words[_at(place)]:
            surplus -= counts[_at(twin)] * own_total
        if surplus > 0:
            word[_at(node)], mass[_at(node)] = words[_at(place)], surplus
            node += 1
    return node, own_total * other_total


@_inlined
def _ground_costs(
    vectors: Array, squares: Array, word: Array, m: int, n: int, cost: Array
) -> float:
    """Fill in the distances between the words, and return the largest."""
    largest = 0.0
    # Two rows by two columns at a time halves the loads; an odd last one is done twice.
    for i in range(0, m, 2):
        k = min(i + 1, m - 1)
        a, b = word[_at(i)], word[_at(k)]
        for j in range(0, n, 2):
            h = min(j + 1, n - 1)
            c, d = word[_at(m + j)], word[_at(m + h)]
            ac = ad = bc = bd = 0.0
            for x in range(vectors.shape[1]):
                ac += vectors[a, x] * vectors[c, x]
                ad += vectors[a, x] * vectors[d, x]
                bc += vectors[b, x] * vectors[c, x]
                bd += vectors[b, x] * vectors[d, x]
            cost[_at(i * n + j)] = squares[a] + squares[c] - 2 * ac
            cost[_at(i * n + h)] = squares[a] + squares[d] - 2 * ad
            cost[_at(k * n + j)] = squares[b] + squares[c] - 2 * bc
            cost[_at(k * n + h)] = squares[b] + squares[d] - 2 * bd
    for cell in range(m * n):
        cost[cell] = np.sqrt(max(cost[cell], 0.0))
    for cell in range(m * n):
        largest = max(largest, cost[cell])
    return largest


@_inlined
def _first_tree(
    cost: Array, mass: Array, m: int, n: int, left: Array, parent: Array, flow: Array,
    order: Array, potential: Array,
) -> None:  # fmt: skip
    """Send each row to its cheapest open columns. `order` lists parents before their children.

    Every row gets one crumb more, and the last column takes the crumbs. Then no flow in any tree
    is zero, so each pivot lowers the cost and the simplex cannot cycle.
    """
    for node in range(m + n):
        left[node] = mass[node] * (m + 1) + (node < m)
    left[m + n - 1] += m
    # A column's price is its least cost: rows then leave it to the row that it suits best.
    for j in range(n):
        potential[_at(m + j)] = cost[j]
    for i in range(1, m):
        for j in range(n):
            potential[_at(m + j)] = min(potential[_at(m + j)], cost[_at(i * n + j)])
    row = 0
    for place in range(m + n - 1, 0, -1):
        column, least = m, np.inf
        for j in range(n):
            price = cost[_at(row * n + j)] - potential[_at(m + j)]
            if price < least:
                column, least = m + j, price
        if left[_at(row)] < left[_at(column)]:
            child, above = row, column
            row += 1
        else:
            child, above = column, row
            potential[_at(column)] = -np.inf
        order[_at(place)], parent[_at(child)], flow[_at(child)] = child, above, left[_at(child)]
        left[_at(above)] -= left[_at(child)]
    order[0] = parent[row] = row
    potential[row] = 0.0
    for place in range(1, m + n):
        lower = np.int64(order[_at(place)])
        upper = np.int64(parent[_at(lower)])
        edge = cost[_at(min(lower, upper) * n + max(lower, upper) - m)]
        potential[_at(lower)] = potential[_at(upper)] + (edge if lower < m else -edge)


@_inlined
def _entering(
    cost: Array, potential: Array, m: int, n: int, row: int, tolerance: float
) -> tuple[int, int, float]:
    """The edge that saves most per unit, among the first few rows from `row` on that have one."""
    best_row, best_column, best, seen = 0, 0, 0.0, 0
    for _ in range(m):
        column, least = 0, np.inf
        for j in range(n):
            price = cost[_at(row * n + j)] + potential[_at(m + j)]
            if price < least:
                column, least = j, price
        if potential[_at(row)] - least > best:
            best_row, best_column, best = row, column, potential[_at(row)] - least
        seen += n
        if seen >= _PRICING_BLOCK and best > tolerance:
            break
        row = row + 1 if row + 1 < m else 0
    return best_row, best_column, best


@_inlined
def _pivot(
    row: int, column: int, gain: float, m: int, n: int, parent: Array, flow: Array, order: Array,
    potential: Array, moved: Array, mark: Array, stamp: int,
) -> None:  # fmt: skip
    """Add the edge to the tree, push flow round the cycle, and drop the edge that runs dry."""
    node = _at(row)
    while mark[node] != stamp:
        mark[node] = stamp
        node = parent[node]
    # Flow falls on the edges above columns on the column's side, and above rows on the row's.
    amount, leaving, inner, outer, shift = 1 << 62, _at(0), _at(column), _at(row), gain
    apex = _at(column)
    while mark[apex] != stamp:
        if (apex >= _at(m)) & (flow[apex] < amount):
            amount, leaving = flow[apex], apex
        apex = parent[apex]
    node = _at(row)
    while node != apex:
        if (node < _at(m)) & (flow[node] < amount):
            amount, leaving, inner, outer, shift = flow[node], node, _at(row), _at(column), -gain
        node = parent[node]
    for node, change in ((_at(row), amount), (_at(column), -amount)):
        while node != apex:
            flow[node] += change
            flow[node] -= 2 * change * (node < _at(m))
            node = parent[node]
    # The subtree that was cut off hangs from the new edge, so the path up to the cut turns over.
    count, node = 0, inner
    while outer != leaving or count == 0:
        above, carried = parent[node], flow[node]
        parent[node], flow[node], mark[node] = outer, amount, stamp + 1
        moved[_at(count)] = node
        count += 1
        outer, node, amount = node, above, carried
    kept = 0
    for place in range(m + n):
        node = order[place]
        on_path = mark[node] == stamp + 1
        below = (mark[parent[node]] == stamp + 1) & (not on_path)
        mark[node] = stamp + (below | on_path)
        order[_at(kept)] = node
        kept += not (below | on_path)
        moved[_at(count)] = node
        count += below
    for place in range(count):
        order[_at(kept + place)] = moved[place]
        potential[moved[place]] += shift
