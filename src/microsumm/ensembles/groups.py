"""EnGraphSumm's ways to group candidates whose similarity reaches a threshold."""

import numpy as np
from scipy.sparse import csr_array

from microsumm.errors import require
from microsumm.types import Floats, Ints


def largest_first(grouping: str, alike: Floats, threshold: float, seed: int) -> list[Ints]:
    """The groups of two or more. Among equally large ones, the earliest comes first."""
    edges = csr_array(np.triu(alike >= threshold, 1))
    if grouping == "community":
        labels = _communities(edges, seed)
    elif grouping == "cluster":
        labels = _clusters(alike, threshold)
    else:
        from scipy.sparse.csgraph import connected_components

        _, labels = connected_components(edges, directed=False)
    groups = (np.flatnonzero(labels == label) for label in np.flatnonzero(np.bincount(labels) > 1))
    return sorted(groups, key=lambda group: (-len(group), group[0]))


def _communities(edges: csr_array, seed: int) -> Ints:
    networkx = require("networkx", "ensembles")
    graph = networkx.Graph()
    graph.add_edges_from(np.transpose(edges.nonzero()).tolist())
    labels = np.arange(edges.shape[0])
    for members in networkx.community.louvain_communities(graph, seed=seed):
        labels[list(members)] = min(members)
    return labels


def _clusters(alike: Floats, threshold: float) -> Ints:
    """Clusters join while their mean similarity reaches the threshold, so none is a mere chain."""
    from scipy.cluster.hierarchy import fcluster, linkage
    from scipy.spatial.distance import squareform

    most = float(alike.max())
    distances = most - squareform(alike, checks=False).astype(float)
    return fcluster(linkage(distances, "average"), most - threshold, "distance")
