"""The summary statistics of a network."""

import logging
from typing import Any

import numpy as np
import pandas as pd

from .compute import in_threads, kernel
from .io import as_network
from .network import Network
from .pairs import Lists
from .predictors.paths import Paths

# Past these sizes an exact figure takes too long, and random nodes stand for all.
EXACT_CLUSTERING_ARCS = 2_000_000
EXACT_DISTANCE_WORK = 2 * 10**10  # nodes × arcs
SAMPLED_NODES = 50_000  # for the clustering
SAMPLED_SOURCES = 1_024  # for the distance

SOURCES_AT_ONCE = 64  # one for each bit of a machine word


def describe(net: Any) -> pd.Series:
    r"""The network's size, degrees, clustering and distances.

    Weights and unoriented links are left out. A node's clustering coefficient is the
    share of the directed triangles that its arcs could make which exist:

    .. math:: C_i = \frac{[(A + A^T)^3]_{ii}}{2 [k_i (k_i - 1) - 2 k^{mutual}_i]}

    Here :math:`k_i` counts its arcs, in and out. Above two million arcs the mean is
    estimated from 50,000 random nodes. Where nodes × arcs exceeds 2 × 10¹⁰, the mean
    distance is estimated from 1,024 random sources. A note on stderr then says so.

    Args:
        net: A network, or anything that ``read`` takes.

    Returns:
        The ``nodes``, ``arcs``, ``mutual_pairs``, ``max_in_degree`` and
        ``max_out_degree``; ``mean_degree``, which is arcs per node; the mean
        ``clustering``; and ``mean_distance``, over the ordered pairs that a path joins.

    Examples:
        >>> import dirlink_core as dl
        >>> triangle = dl.read([("a", "b"), ("b", "c"), ("a", "c")], format="edges")
        >>> dl.describe(triangle)["clustering"]
        0.5

    References:
        Fagiolo (2007), *Clustering in complex directed networks*, Physical Review E
        76, 026107.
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
    # As objects, so that the counts stay whole numbers.
    return pd.Series(statistics, dtype=object)


def _sample(net: Network, exact: bool, size: int, statistic: str) -> np.ndarray:
    """The nodes to take a mean over: all of them, or else a sample, with a note."""
    if exact or size >= net.n_nodes:
        return np.arange(net.n_nodes)
    note = f"{statistic} is estimated from {size:,} random nodes."
    logging.getLogger("dirlink").warning(note)
    return np.random.default_rng(0).choice(net.n_nodes, size, replace=False)


def _clustering(net: Network) -> float:
    exact = net.n_arcs <= EXACT_CLUSTERING_ARCS
    nodes = _sample(net, exact, SAMPLED_NODES, "clustering")
    touches_sample = np.isin(net.arcs, nodes, kind="table").any(axis=1)
    arcs = net.arcs[touches_sample]

    # Each two-step path beside an arc, whatever its directions, closes a triangle at
    # both of the arc's ends.
    closing = sum(Paths(net, steps).score(arcs) for steps in (">>", "><", "<>", "<<"))
    triangles = np.bincount(arcs.ravel(), np.repeat(closing, 2), net.n_nodes)

    degree = net.degree
    possible = 2 * (degree * (degree - 1) - 2 * net.mutual_degree)
    coefficients = triangles / np.maximum(possible, 1)
    return float(coefficients[nodes].mean())


def _mean_distance(net: Network) -> float:
    exact = net.n_nodes * net.n_arcs <= EXACT_DISTANCE_WORK
    sources = _sample(net, exact, SAMPLED_SOURCES, "mean_distance")
    batches = np.split(sources, range(SOURCES_AT_ONCE, len(sources), SOURCES_AT_ONCE))

    def search(batch: np.ndarray) -> tuple[int, int]:
        marks = np.zeros((3, net.n_nodes), np.uint64)
        queues = np.empty((2, net.n_nodes + 1), np.uint32)
        return _distances(net.successors, batch, marks, queues)

    total, n_pairs = np.sum(in_threads(search, batches), axis=0, dtype=float)
    return float(total / n_pairs) if n_pairs else np.nan


@kernel
def _distances(
    successors: Lists, sources: np.ndarray, marks: np.ndarray, queues: np.ndarray
) -> tuple[int, int]:
    """The sum and the number of the distances from up to 64 sources.

    The breadth-first searches run side by side, each marking nodes with its own bit.
    """
    starts, neighbors = successors
    seen = marks[0]  # the searches that have reached a node
    arrived = marks[1]  # those that did so in the last step
    arriving = marks[2]  # those that do so in this one
    frontier, following = queues[0], queues[1]
    one = np.uint64(1)
    for bit, node in enumerate(sources):
        frontier[bit] = node
        seen[node] = arrived[node] = one << np.uint64(bit)

    n_frontier = len(sources)
    distance = total = n_pairs = 0
    while n_frontier:
        distance += 1
        n_following = 0
        for node in frontier[:n_frontier]:
            for neighbor in neighbors[starts[node] : starts[node + 1]]:
                new = arrived[node] & ~seen[neighbor]
                # Always written, but kept only if new: that is quicker than an if.
                following[n_following] = neighbor
                n_following += (new != 0) & (arriving[neighbor] == 0)
                arriving[neighbor] |= new

        for node in following[:n_following]:
            bits = arrived[node] = arriving[node]
            seen[node] |= bits
            arriving[node] = 0
            while bits:
                bits &= bits - one  # clears the lowest
                total += distance
                n_pairs += 1
        frontier, following = following, frontier
        n_frontier = n_following
    return total, n_pairs
