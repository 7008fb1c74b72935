"""The summary statistics of a network."""

import logging
from typing import Any

import numpy as np
import pandas as pd

from .compute import in_threads, kernel
from .io import as_network
from .network import Lists, Network
from .predictors.paths import Paths

EXACT_CLUSTERING_ARCS = 2_000_000
EXACT_DISTANCE_WORK = 2 * 10**10  # nodes × arcs
SAMPLED_NODES, SAMPLED_SOURCES = 50_000, 1_024


def describe(net: Any) -> pd.Series:
    """The network's size, degrees, clustering and distances. Unoriented links are left out.

    ``mean_degree`` is arcs per node, ``clustering`` is the mean of Fagiolo's directed coefficient, and
    ``mean_distance`` is over the ordered pairs that a path joins. Clustering is estimated from 50,000
    random nodes above two million arcs, and distance from 1,024 random sources where nodes × arcs
    exceeds 2 × 10¹⁰; a note on stderr then says so.

    >>> describe(np.array([[0, 1, 1], [0, 0, 1], [0, 0, 0]]))["clustering"]
    0.5
    """
    net = as_network(net)
    statistics = {
        "nodes": net.n_nodes,
        "arcs": net.n_arcs,
        "mutual_pairs": int(np.count_nonzero(~net.one_way)) // 2,
        "max_in_degree": int(net.in_degree.max(initial=0)),
        "max_out_degree": int(net.out_degree.max(initial=0)),
        "mean_degree": net.n_arcs / max(net.n_nodes, 1),
        "clustering": _clustering(net) if net.n_arcs else 0.0,
        "mean_distance": _mean_distance(net) if net.n_arcs else np.nan,
    }
    return pd.Series(
        statistics, dtype=object
    )  # object, so that the counts stay whole numbers


def _sample(net: Network, exact: bool, size: int, what: str) -> np.ndarray:
    if exact or size >= net.n_nodes:
        return np.arange(net.n_nodes)
    logging.getLogger("dirlink").warning(
        f"{what} is estimated from {size:,} random nodes."
    )
    return np.random.default_rng(0).choice(net.n_nodes, size, replace=False)


def _clustering(net: Network) -> float:
    nodes = _sample(
        net, net.n_arcs <= EXACT_CLUSTERING_ARCS, SAMPLED_NODES, "clustering"
    )
    arcs = net.arcs[np.isin(net.arcs, nodes, kind="table").any(axis=1)]
    # Each two-step path beside an arc, whatever its directions, closes a triangle at both of the arc's ends.
    closing = sum(Paths(net, steps).score(arcs) for steps in (">>", "><", "<>", "<<"))
    triangles = np.bincount(arcs.ravel(), np.repeat(closing, 2), net.n_nodes)
    degree, mutual = net.in_degree + net.out_degree, net.mutual_degree
    return float(
        np.mean(
            (triangles / np.maximum(2 * (degree * (degree - 1) - 2 * mutual), 1))[nodes]
        )
    )


def _mean_distance(net: Network) -> float:
    nodes = _sample(
        net,
        net.n_nodes * net.n_arcs <= EXACT_DISTANCE_WORK,
        SAMPLED_SOURCES,
        "mean_distance",
    )
    batches = np.split(nodes, np.arange(64, len(nodes), 64))
    total, pairs = np.sum(
        in_threads(lambda batch: _distances(net.successors, batch), batches),
        axis=0,
        dtype=float,
    )
    return float(total / pairs) if pairs else np.nan


@kernel
def _distances(successors: Lists, sources: np.ndarray) -> tuple[int, int]:
    """Search breadth first from up to 64 sources at once, a bit for each; return the distances' sum and count."""
    starts, neighbors = successors
    n, one = len(starts) - 1, np.uint64(1)
    seen, arrived, arriving = (
        np.zeros(n, np.uint64),
        np.zeros(n, np.uint64),
        np.zeros(n, np.uint64),
    )
    frontier, following = np.empty(n + 1, np.uint32), np.empty(n + 1, np.uint32)
    for bit, node in enumerate(sources):
        frontier[bit] = node
        seen[node] = arrived[node] = one << np.uint64(bit)
    size, distance, total, pairs = len(sources), 0, 0, 0
    while size:
        distance, count = distance + 1, 0
        for node in frontier[:size]:
            for neighbor in neighbors[starts[node] : starts[node + 1]]:
                new = arrived[node] & ~seen[neighbor]
                following[count] = neighbor
                count += (new != 0) & (arriving[neighbor] == 0)
                arriving[neighbor] |= new
        for node in following[:count]:
            bits = arrived[node] = arriving[node]
            seen[node] |= bits
            arriving[node] = 0
            while bits:
                bits, total, pairs = bits & (bits - one), total + distance, pairs + 1
        frontier, following, size = following, frontier, count
    return total, pairs
