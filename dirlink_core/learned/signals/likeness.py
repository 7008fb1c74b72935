"""Evidence from nodes that have behaved alike, and so may go on doing so.

A node's *profile* is its row and its column of the adjacency matrix, side by side.
"""

from typing import Any

import numpy as np
import scipy.sparse as sp
from scipy.special import logit

from ...network import Network
from .columns import Columns, joined
from .dense import SMALL, anchors_of, for_algebra, predict, ridge_weights, vote_weights

COPIED = 0.75  # the chance that a node has a given arc of its twin
TEMPERATURES = (2, 10)  # a few near twins have the say, or many rough ones
LEAST_VOTE = 0.02  # added before taking the logarithm

# The kernel is cosine⁴ + 0.3 cosine + 0.1: mostly near twins, a little of any
# overlap, and a constant that carries plain popularity.
OVERLAP, CONSTANT = 0.3, 0.1
RIDGE = 0.2
CIRCLE_RIDGE = 0.5  # a circle says less about one arc than a profile does


def votes(net: Network, seed: int) -> Columns:
    """Whether each end's likeliest twins have the arc."""
    anchors = anchors_of(net)
    arcs = net.adjacency.toarray()
    profiles = np.hstack([arcs, arcs.T])
    # The log likelihood of each profile, were it a rough copy of each anchor's.
    popularity = (profiles.sum(axis=0) + 0.5) / (net.n_nodes + 1)
    by_chance = (1 - COPIED) * popularity
    if_copied = COPIED + by_chance
    gain = logit(if_copied) - logit(by_chance)
    loss = np.log((1 - by_chance) / (1 - if_copied))
    likelihood = (profiles * gain - loss) @ profiles[anchors].T

    tables: list[np.ndarray] = []
    for temperature in TEMPERATURES:
        weights = vote_weights(likelihood / temperature, anchors)
        tables += predict(arcs, anchors, weights)
    return lambda i, j: [np.log(LEAST_VOTE + table[i, j]) for table in tables]


def regression(net: Network, seed: int) -> Columns:
    """Each entry predicted from nodes with like arcs, by kernel ridge regression."""
    anchors, arcs = anchors_of(net), for_algebra(net.adjacency)
    columns, estimate = regress(net, arcs, anchors, _kernel(arcs, anchors), RIDGE)
    if net.n_nodes > SMALL:
        return columns
    # A small network can afford a second round, in which the first one's guesses
    # fill the gaps that made twins look unlike.
    filled = np.maximum(net.adjacency.toarray(), estimate.clip(0, 1))
    np.fill_diagonal(filled, 0)
    again, _ = regress(net, filled, anchors, _kernel(filled, anchors), RIDGE)
    return joined(columns, again)


def circles(net: Network, seed: int) -> Columns:
    """Each entry predicted from nodes in the same circle, whatever the directions."""
    anchors, arcs = anchors_of(net), for_algebra(net.adjacency)
    circle = for_algebra(net.undirected.adjacency + sp.eye_array(net.n_nodes))
    kernel = np.square(cosines(circle, anchors)) + CONSTANT
    columns, _ = regress(net, arcs, anchors, kernel, CIRCLE_RIDGE)
    return columns


def regress(
    net: Network, arcs: Any, anchors: np.ndarray, kernel: np.ndarray, ridge: float
) -> tuple[Columns, np.ndarray]:
    """Predictions of a matrix, and how well they explain each end's known arcs.

    Args:
        net: The network.
        arcs: The matrix to predict.
        anchors: The nodes to predict it from.
        kernel: How alike each node is to each anchor.
        ridge: The regression's penalty.

    Returns:
        The columns, and the best estimate of the whole matrix.
    """
    weights = ridge_weights(kernel, anchors, ridge)
    by_row, by_column, by_both = predict(arcs, anchors, weights)
    estimate = by_row + by_column - by_both
    unexplained = kernel.max() - np.vecdot(weights, kernel)
    oddness = np.log(ridge + np.maximum(unexplained, 0))

    sources, targets = net.arcs.T
    as_source, as_target = [oddness], [oddness]
    for table in (by_row, by_column):
        fit = table[sources, targets]
        as_source.append(np.bincount(sources, fit, net.n_nodes) / (net.out_degree + 1))
        as_target.append(np.bincount(targets, fit, net.n_nodes) / (net.in_degree + 1))

    def columns(i: np.ndarray, j: np.ndarray) -> list[np.ndarray]:
        return [
            *(table[i, j] for table in (by_row, by_column, estimate)),
            *(values[i] for values in as_source),
            *(values[j] for values in as_target),
        ]

    return columns, estimate


def cosines(arcs: Any, anchors: np.ndarray) -> np.ndarray:
    """The cosine of each node's profile with each anchor's."""
    rows, columns = arcs[anchors].T, arcs[:, anchors]
    if sp.issparse(arcs):
        rows, columns = rows.toarray(), columns.toarray()
    squares = arcs * arcs
    scale = np.maximum(squares.sum(axis=0) + squares.sum(axis=1), 1) ** -0.5
    return (arcs @ rows + arcs.T @ columns) * scale[:, None] * scale[anchors]


def _kernel(arcs: Any, anchors: np.ndarray) -> np.ndarray:
    cosine = cosines(arcs, anchors)
    return np.square(np.square(cosine)) + OVERLAP * cosine + CONSTANT
