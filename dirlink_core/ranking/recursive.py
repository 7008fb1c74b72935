"""The ranking of Guo, Yang & Zhou, *Predicting link directions via a recursive subgraph-based ranking*."""

from dataclasses import dataclass

import numpy as np

from ..checks import proper_fraction
from ..compute import kernel
from ..network import Network
from .base import shuffled


@dataclass(frozen=True)
class Recursive:
    """Sorts by in-degree minus out-degree, splits off the leaders, and ranks both parts in the same way.

    Degrees count only the arcs within the current part. Ties keep the order of the level above,
    starting from a seeded shuffle.

    Args:
        alpha: The leaders' share of each part, rounded down but at least one node.

    >>> chain = Network.from_positions(range(4), [(0, 1), (1, 2), (2, 3)])
    >>> Recursive().order(chain, seed=0)
    array([3, 2, 1, 0])
    """

    alpha: float = 0.6

    def __post_init__(self) -> None:
        proper_fraction("alpha", self.alpha)

    def order(self, net: Network, seed: int = 0) -> np.ndarray:
        """Positions from rank 1 down."""
        return _split(
            shuffled(net.n_nodes, seed), net.arcs.astype(np.uint32), float(self.alpha)
        )


@kernel
def _split(order: np.ndarray, arcs: np.ndarray, alpha: float) -> np.ndarray:
    """A part is a stretch of ``order`` with the stretch of ``arcs`` inside it; both are rearranged in place."""
    n = len(order)
    balance, leads = np.zeros(n, np.int64), np.zeros(n, np.bool_)
    parts = [(0, n, 0, len(arcs))]
    while parts:
        start, stop, first, last = parts.pop()
        if first == last:  # no arcs, so all ties
            continue
        for k in range(first, last):
            balance[arcs[k, 0]] -= 1
            balance[arcs[k, 1]] += 1
        _sort_descending(order[start:stop], balance)
        # The 1e-9 keeps a product such as 0.29 × 100 from rounding down to 28.
        middle = min(start + max(1, int(alpha * (stop - start) + 1e-9)), stop - 1)
        for k in range(start, stop):
            balance[order[k]], leads[order[k]] = 0, k < middle
        # The leaders' arcs go first and the followers' next; arcs between the two drop out.
        leaders_end = followers_end = first
        for k in range(first, last):
            source, target = arcs[k, 0], arcs[k, 1]
            if leads[source] == leads[target]:
                slot = leaders_end if leads[source] else followers_end
                arcs[followers_end, 0], arcs[followers_end, 1] = (
                    arcs[slot, 0],
                    arcs[slot, 1],
                )
                arcs[slot, 0], arcs[slot, 1] = source, target
                leaders_end += leads[source]
                followers_end += 1
        parts.append((start, middle, first, leaders_end))
        parts.append((middle, stop, leaders_end, followers_end))
    return order


@kernel
def _sort_descending(nodes: np.ndarray, balance: np.ndarray) -> None:
    """A counting sort, which is stable and takes linear time."""
    high = low = 0
    for node in nodes:
        high, low = max(high, balance[node]), min(low, balance[node])
    slots = np.zeros(high - low + 2, np.int64)
    for node in nodes:
        slots[high - balance[node] + 1] += 1
    for k in range(1, len(slots)):
        slots[k] += slots[k - 1]
    for node in nodes.copy():
        nodes[slots[high - balance[node]]] = node
        slots[high - balance[node]] += 1
