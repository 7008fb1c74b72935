"""Paper 2's ranking: sort by degree difference, split the list, and do it again."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from ..checks import proper_fraction
from ..compute import inner_kernel, kernel
from ..network import Network
from .base import ROUNDING, has_weights, shuffled

NUDGE = 1e-9  # keeps a product such as 0.29 × 100 from rounding down to 28
STEPS_PER_CALL = 3_000_000  # nodes and arcs visited: few enough that Ctrl-C is heard


@dataclass(frozen=True)
class Recursive:
    r"""Sorts by degree difference, splits off the leaders, and ranks both parts alike.

    The nodes of a part :math:`V` are sorted by the arcs within that part alone:

    .. math:: \Delta_i = \sum_{j \in V} (A_{ji} - A_{ij})

    The first :math:`\alpha |V|` are its leaders, and stay above the rest. Ties keep
    the order of the level above, starting from a seeded shuffle. With weights,
    :math:`A` holds the weights.

    Args:
        alpha: The leaders' share of each part, rounded down but at least one node.

    Examples:
        >>> import dirlink_core as dl
        >>> chain = dl.read([("a", "b"), ("b", "c"), ("c", "d")], format="edges")
        >>> dl.rank(chain, dl.Recursive(alpha=0.5))["node"].tolist()
        ['d', 'c', 'b', 'a']

    References:
        Guo, Yang and Zhou (2012), *Predicting link directions via a recursive
        subgraph-based ranking*, arXiv:1206.2199.
    """

    alpha: float = 0.6

    def __post_init__(self) -> None:
        proper_fraction("alpha", self.alpha)

    def order(self, net: Network, seed: int = 0) -> np.ndarray:
        """Rank a network's nodes.

        Args:
            net: The network.
            seed: Fixes the shuffle that breaks ties.

        Returns:
            Positions from rank 1 down.
        """
        n = net.n_nodes
        work = _Workspace(
            order=shuffled(n, seed),
            arcs=net.arcs.astype(np.uint32),
            score=np.zeros(n, np.int64),
            leads=np.zeros(n, bool),
            stack=np.empty((n + 1, 4), np.int64),
        )
        weights = np.array(net.weights) if has_weights(net) else None
        sums = None if weights is None else np.zeros((2, n))
        work.stack[0] = 0, n, 0, net.n_arcs
        waiting = 1
        while waiting:
            waiting = _split_parts(
                work, weights, sums, waiting, float(self.alpha), STEPS_PER_CALL
            )
        return work.order


class _Workspace(NamedTuple):
    """The recursion, unrolled so that it needs no memory beyond these arrays.

    A part is a stretch of ``order`` and the stretch of ``arcs`` that lie within it.

    Attributes:
        order: The nodes, rearranged until they are ranked.
        arcs: The arcs, rearranged to follow them.
        score: For each node, the whole number that its part is sorted by.
        leads: For each node, whether it is among its part's leaders.
        stack: The parts that wait: where their nodes, then their arcs, start and stop.
    """

    order: np.ndarray
    arcs: np.ndarray
    score: np.ndarray
    leads: np.ndarray
    stack: np.ndarray


@kernel
def _split_parts(
    work: _Workspace,
    weights: np.ndarray | None,
    sums: np.ndarray | None,
    waiting: int,
    alpha: float,
    steps: int,
) -> int:
    """Sort and split parts for so many steps, and return how many are then waiting."""
    order, arcs, score, leads, stack = work
    while waiting and steps > 0:
        waiting -= 1
        start, stop, first_arc, stop_arc = stack[waiting]
        if stop - start < 2 or first_arc == stop_arc:  # nothing to sort by
            continue
        steps -= (stop - start) + (stop_arc - first_arc)

        nodes = order[start:stop]
        if weights is None:
            for k in range(first_arc, stop_arc):
                score[arcs[k, 0]] -= 1
                score[arcs[k, 1]] += 1
        else:
            inside = slice(first_arc, stop_arc)
            _score_by_weight(nodes, arcs[inside], weights[inside], sums, score)
        _sort_descending(nodes, score)

        n_leaders = int(alpha * len(nodes) + NUDGE)
        n_leaders = min(max(n_leaders, 1), len(nodes) - 1)
        for place, node in enumerate(nodes):
            leads[node] = place < n_leaders
            score[node] = 0

        middle = start + n_leaders
        middle_arc, stop_arc = _share_arcs(arcs, weights, leads, first_arc, stop_arc)
        for column, value in enumerate((start, middle, first_arc, middle_arc)):
            stack[waiting, column] = value
        for column, value in enumerate((middle, stop, middle_arc, stop_arc)):
            stack[waiting + 1, column] = value
        waiting += 2
    return waiting


@inner_kernel
def _share_arcs(
    arcs: np.ndarray,
    weights: np.ndarray | None,
    leads: np.ndarray,
    start: int,
    stop: int,
) -> tuple[int, int]:
    """Put the leaders' arcs first and the followers' next, and say where each end.

    The arcs between a leader and a follower drop out.
    """
    leaders_end = followers_end = start
    for k in range(start, stop):
        source, target = arcs[k, 0], arcs[k, 1]
        if leads[source] != leads[target]:
            continue
        # A leader's arc displaces the first follower's, which goes to the end.
        slot = leaders_end if leads[source] else followers_end
        arcs[followers_end, 0], arcs[slot, 0] = arcs[slot, 0], source
        arcs[followers_end, 1], arcs[slot, 1] = arcs[slot, 1], target
        if weights is not None:
            weights[followers_end], weights[slot] = weights[slot], weights[k]
        leaders_end += leads[source]
        followers_end += 1
    return leaders_end, followers_end


@inner_kernel
def _sort_descending(nodes: np.ndarray, score: np.ndarray) -> None:
    """A counting sort, which is stable and takes linear time."""
    high = low = 0
    for node in nodes:
        high = max(high, score[node])
        low = min(low, score[node])
    slots = np.zeros(high - low + 2, np.int64)
    for node in nodes:
        slots[high - score[node] + 1] += 1
    for k in range(1, len(slots)):
        slots[k] += slots[k - 1]
    for node in nodes.copy():
        below_top = high - score[node]
        nodes[slots[below_top]] = node
        slots[below_top] += 1


@inner_kernel
def _score_by_weight(
    nodes: np.ndarray,
    arcs: np.ndarray,
    weights: np.ndarray,
    sums: np.ndarray,
    score: np.ndarray,
) -> None:
    """Give the nodes whole numbers that sort as their weight in minus weight out."""
    received, sent = sums[0], sums[1]
    for k in range(len(arcs)):
        sent[arcs[k, 0]] += weights[k]
        received[arcs[k, 1]] += weights[k]
    balance = np.empty(len(nodes))
    error = np.empty(len(nodes))
    for k, node in enumerate(nodes):
        balance[k] = received[node] - sent[node]
        error[k] = ROUNDING * (received[node] + sent[node])
        received[node] = sent[node] = 0.0
    for k, tier in enumerate(tiers(balance, error)):
        score[nodes[k]] = tier


@kernel
def tiers(values: np.ndarray, errors: np.ndarray) -> np.ndarray:
    """Whole numbers that sort as the values do, and tie those that may be equal.

    Args:
        values: Numbers with rounding errors.
        errors: How far each may be from the truth.

    Returns:
        Each value's tier, from 0 for the lowest. Some number is within the error of
        every value in a tier, so one vague value cannot join two distinct ones.

    Examples:
        >>> tiers(np.array([0.1 + 0.2, 0.3, 0.2]), np.full(3, 1e-12))
        array([1, 1, 0])
    """
    if len(errors) != len(values):
        raise ValueError("Give an error for each value.")
    tier = np.zeros(len(values), np.int64)
    current, ceiling = 0, np.inf
    for k in np.argsort(values, kind="mergesort"):
        if values[k] - errors[k] > ceiling:
            current, ceiling = current + 1, np.inf
        ceiling = min(ceiling, values[k] + errors[k])
        tier[k] = current
    return tier
