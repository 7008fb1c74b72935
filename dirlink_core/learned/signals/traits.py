"""Evidence from what is known of the nodes themselves.

The traits come from ``with_useful_traits``, so each quantity is standardised. A blank
quantity counts as the mean.
"""

import numpy as np
import pandas as pd
import scipy.sparse as sp

from ...network import Network
from ..traits import codes_of, is_category, membership
from .columns import Columns, joined, product
from .dense import anchors_of, for_algebra, precision_for, vote_weights
from .likeness import CONSTANT, cosines, regress

PRIOR_ARCS = 1  # a density starts from this many arcs at the broader density
PRIOR_NEIGHBORS = 0.5  # a niche starts from this many neighbours, spread widely
CLOSE = 0.05  # a difference in standard deviations that is as good as none

CATEGORY_AXES = 8  # enough to keep any number of categories about equally far apart
VOTERS = 40  # the nearest in traits; any more would have next to no say
REACHES = (0.15, 0.7)  # the distances in traits over which a voter's say falls by e
LEAST_VOTE = 0.01  # added before taking the logarithm
RIDGE = 1.0  # large, since nodes with the same traits still differ


def categories(net: Network, seed: int) -> Columns:
    """How often each end, and its whole category, links to the other's category."""
    columns = [column for column in _columns(net) if is_category(column)]
    return joined(*(_by_category(net, column) for column in columns))


def quantities(net: Network, seed: int) -> Columns:
    """How far apart the ends' quantities are, and how well each suits the other."""
    columns = [column for column in _columns(net) if not is_category(column)]
    values = [column.fillna(0).to_numpy() for column in columns]
    parts = [_by_quantity(net, value) for value in values]
    if len(values) > 1:  # together they may be a place, such as latitude and longitude
        place = np.column_stack(values)
        parts.append(lambda i, j: [_log_distance(place[i] - place[j])])
    return joined(*parts)


def trait_votes(net: Network, seed: int) -> Columns:
    """Whether the nodes most like one end in their traits link to the other."""
    from scipy.spatial import KDTree

    n, place = net.n_nodes, coordinates(net)
    voters = np.flatnonzero(net.degree)
    count = min(VOTERS, len(voters))
    distance, nearest = KDTree(place[voters]).query(place, range(1, count + 1))
    nearest = voters[nearest]
    distance[nearest == np.arange(n)[:, None]] = np.inf
    distance -= distance.min(axis=1, keepdims=True)

    parts = []
    for reach in REACHES:
        say = np.exp(-distance / reach)
        say /= say.sum(axis=1, keepdims=True)
        entries = say.ravel(), nearest.ravel(), count * np.arange(n + 1)
        parts.append(_by_vote(net, sp.csr_array(entries, shape=(n, n))))
    return joined(*parts)


def trait_regression(net: Network, seed: int) -> Columns:
    """Each entry predicted from nodes with like traits, by kernel ridge regression."""
    anchors, arcs = anchors_of(net), for_algebra(net.adjacency)
    kernel = np.exp(-_distances_to(net, anchors)) + CONSTANT
    columns, _ = regress(net, arcs, anchors, kernel, RIDGE)
    return columns


def trait_twins(net: Network, seed: int) -> Columns:
    """Whether nodes like one end in traits link to nodes like the other in arcs."""
    anchors, arcs = anchors_of(net), for_algebra(net.adjacency)
    by_arcs = np.square(np.square(cosines(arcs, anchors)))
    by_arcs /= np.maximum(by_arcs.sum(axis=1, keepdims=True), 1)
    among = arcs[anchors][:, anchors]
    to_twins, from_twins = among @ by_arcs.T, by_arcs @ among
    distance = _distances_to(net, anchors)
    tables = []
    for reach in REACHES:
        by_traits = vote_weights(-distance / reach, anchors)
        tables.append(by_traits @ to_twins + from_twins @ by_traits.T)
    return lambda i, j: [np.log(LEAST_VOTE + table[i, j]) for table in tables]


def coordinates(net: Network) -> np.ndarray:
    """A point for each node, such that nodes with like traits lie close together."""
    rng = np.random.default_rng(0)
    axes = []
    for column in _columns(net):
        if not is_category(column):
            axes.append(column.fillna(0).to_numpy())
            continue
        codes = codes_of(column)
        count = codes.max() + 1
        if count <= CATEGORY_AXES:
            corners = np.eye(count)
        else:
            corners = rng.normal(0, CATEGORY_AXES**-0.5, (count, CATEGORY_AXES))
        axes.append(corners[codes])
    return np.column_stack(axes) / len(axes) ** 0.5


def _columns(net: Network) -> list[pd.Series]:
    assert net.traits is not None
    return [column for _, column in net.traits.items()]


def _distances_to(net: Network, anchors: np.ndarray) -> np.ndarray:
    from scipy.spatial.distance import cdist

    place = coordinates(net)
    return cdist(place, place[anchors]).astype(precision_for(net))


def _log_distance(differences: np.ndarray) -> np.ndarray:
    return np.log(CLOSE**2 + np.vecdot(differences, differences))


def _by_category(net: Network, column: pd.Series) -> Columns:
    kind, is_known = codes_of(column), column.notna().to_numpy()
    members = membership(kind)
    size = members.T @ (net.degree > 0)
    sent = net.adjacency @ members
    received = (net.adjacency.T @ members).tocsr()
    between = (members.T @ sent).tocsr()
    overall = net.n_arcs / size.sum() ** 2

    def density(arcs: np.ndarray, pairs: np.ndarray, broader: np.ndarray) -> np.ndarray:
        return (arcs + PRIOR_ARCS) / (pairs + PRIOR_ARCS / broader)

    def columns(i: np.ndarray, j: np.ndarray) -> list[np.ndarray]:
        a, b = kind[i], kind[j]
        of_kinds = density(between[a, b], size[a] * size[b], overall)
        return [
            (a == b) & is_known[i],
            np.log(of_kinds),
            np.log(density(sent[i, b], size[b], of_kinds)),
            np.log(density(received[j, a], size[a], of_kinds)),
        ]

    return columns


def _by_quantity(net: Network, value: np.ndarray) -> Columns:
    def misfit(neighbors: sp.sparray) -> Columns:
        """How far a value lies outside a node's niche, as a log of Student's t."""
        count = neighbors.sum(axis=1) + PRIOR_NEIGHBORS
        mean = neighbors @ value / count
        variance = (neighbors @ value**2 + 1) / count - mean**2
        return lambda node, other: [
            np.log1p((value[other] - mean[node]) ** 2 / variance[node])
            + np.log(variance[node]) / 3
        ]

    as_target, as_source = misfit(net.adjacency), misfit(net.adjacency.T)

    def columns(i: np.ndarray, j: np.ndarray) -> list[np.ndarray]:
        rise = value[j] - value[i]
        return [
            value[i],
            value[j],
            np.arcsinh(rise / CLOSE),
            _log_distance(rise[:, None]),
            *as_target(i, j),
            *as_source(j, i),
        ]

    return columns


def _by_vote(net: Network, say: sp.csr_array) -> Columns:
    for_source = product(say, net.adjacency.T)
    for_target = product(net.adjacency, say)
    return lambda i, j: [np.log(LEAST_VOTE + for_source(i, j) + for_target(i, j))]
