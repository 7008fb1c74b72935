"""A ranking that as few arcs as possible contradict, by simulated annealing."""

# ruff: noqa: NPY002  (in compiled code, np.random is numba's own generator, one for each thread)

import heapq
from collections import deque
from collections.abc import Iterable, Iterator
from dataclasses import dataclass

import numpy as np

from ..checks import whole_number
from ..compute import in_threads, kernel
from ..network import Lists, Network
from .base import places
from .recursive import Recursive

HOT, COLD, FROZEN = 0.35, 0.06, 0.02
BUDGET = 6 * 10**7  # sweeps × arcs, by default


@dataclass(frozen=True)
class Acyclic:
    """Looks for the order with the fewest feedback arcs.

    Every order cuts one arc of a mutual pair, and none need cut an arc between strong components. The
    other arcs are annealed, starting from the recursive ranking: each node in turn jumps to one of
    the gaps between its neighbours, with probability proportional to exp(−arcs cut / temperature).

    Args:
        sweeps: Passes over the nodes while cooling. By default from 20 to a few thousand, by the network's size.
        restarts: Independent runs, of which each strong component keeps its best. By default one if
            ``sweeps`` is given, and otherwise up to 48, as the network's size allows.
    """

    sweeps: int | None = None
    restarts: int | None = None

    def __post_init__(self) -> None:
        for name in ("sweeps", "restarts"):
            if getattr(self, name) is not None:
                whole_number(name, getattr(self, name), 1)

    def order(self, net: Network, seed: int = 0) -> np.ndarray:
        """Positions from rank 1 down."""
        from scipy.sparse.csgraph import connected_components

        net = net.with_arcs(net.arcs[net.one_way])
        start = places(Recursive().order(net, seed))
        component = connected_components(net.adjacency, connection="strong")[1]
        cyclic = component[net.arcs[:, 0]] == component[net.arcs[:, 1]]
        keep = ~cyclic
        if cyclic.any():
            nodes = np.flatnonzero(np.bincount(component)[component] > 1)
            core = Network.from_positions(
                nodes, np.searchsorted(nodes, net.arcs[cyclic])
            )
            keep[cyclic] = ~self._cuts(
                core, np.unique(component[nodes], return_inverse=True)[1], seed
            )
        dag = net.with_arcs(net.arcs[keep])
        return _topological(dag.predecessors, dag.out_degree.copy(), start)

    def _cuts(self, core: Network, component: np.ndarray, seed: int) -> np.ndarray:
        """Which arcs to cut, where every arc is on a cycle."""
        affordable = min(BUDGET // core.n_arcs, 150 * core.n_nodes)
        sweeps = self.sweeps or min(max(affordable, 20), max(500, 3 * core.n_nodes))
        restarts = self.restarts or (
            1 if self.sweeps else min(max(affordable // sweeps, 1), 48)
        )

        def run(seed: int) -> np.ndarray:
            (place,) = deque(
                wander(
                    core,
                    np.r_[np.geomspace(COLD, HOT, sweeps)[::-1], FROZEN, FROZEN],
                    seed,
                ),
                maxlen=1,
            )
            return place[core.arcs[:, 0]] < place[core.arcs[:, 1]]

        cuts = np.array(
            in_threads(
                run, np.random.SeedSequence(seed).generate_state(restarts).tolist()
            )
        )
        part = component[core.arcs[:, 0]]
        best = np.argmin([np.bincount(part, cut) for cut in cuts], axis=0)
        return cuts[best[part], np.arange(core.n_arcs)]


def wander(
    net: Network, temperatures: Iterable[float], seed: int
) -> Iterator[np.ndarray]:
    """Sweep once at each temperature, from the recursive ranking; yield the nodes' places every few sweeps.

    The network must have no mutual pairs.
    """
    # A link is twice the neighbour's position, plus one if the arc comes from the neighbour.
    both = (net.adjacency + 2 * net.adjacency.T).tocsr()
    starts, links = (
        both.indptr.astype(np.int64),
        (2 * both.indices + (both.data == 2)).astype(np.uint32),
    )
    place, temperatures = (
        places(Recursive().order(net, seed)),
        np.fromiter(temperatures, float),
    )
    seeds = np.random.SeedSequence(seed).generate_state(len(temperatures)).tolist()
    for first in range(0, len(temperatures), 4):
        # Spread the nodes evenly again, before the gaps between them shrink to nothing.
        height = place.astype(float)
        _sweeps(starts, links, height, temperatures[first : first + 4], seeds[first])
        place = places(np.argsort(height, kind="stable"))
        yield place


@kernel
def _sweeps(
    starts: np.ndarray,
    links: np.ndarray,
    place: np.ndarray,
    temperatures: np.ndarray,
    seed: int,
) -> None:
    np.random.seed(seed)
    n = len(place)
    edges, running, weights = np.empty(n + 2), np.empty(n + 1), np.empty(24)
    for temperature in temperatures:
        for extra in range(len(weights)):
            weights[extra] = np.exp(-extra / temperature)
        for node in range(n):
            own = links[starts[node] : starts[node + 1]]
            degree = len(own)
            if degree == 0:
                continue
            for k in range(degree):
                edges[k + 1] = place[own[k] >> 1]
            _sort_together(edges[1 : degree + 1], own)
            edges[0], edges[degree + 1] = (
                min(0.0, edges[1] - 1),
                max(n, edges[degree] + 1),
            )
            # Going down the order, passing a successor mends an arc and passing a predecessor cuts one.
            cut = least = 0
            for link in own:
                cut += 2 * (link & 1) - 1
                least = min(least, cut)
            cut, total = -least, 0.0
            for gap in range(degree + 1):
                total += weights[cut] if cut < len(weights) else 0.0
                running[gap] = total
                cut += 2 * (own[min(gap, degree - 1)] & 1) - 1
            point, gap = np.random.random() * total, 0
            while running[gap] <= point:
                gap += 1
            place[node] = edges[gap] + np.random.random() * (
                edges[gap + 1] - edges[gap]
            )


@kernel
def _sort_together(keys: np.ndarray, items: np.ndarray) -> None:
    """Shell sort: in place, and quick on lists that the last sweep left nearly sorted."""
    step = 1
    while 9 * step < len(keys):
        step = 3 * step + 1
    while step:
        for k in range(step, len(keys)):
            key, item, slot = keys[k], items[k], k
            while slot >= step and keys[slot - step] > key:
                keys[slot], items[slot] = keys[slot - step], items[slot - step]
                slot -= step
            keys[slot], items[slot] = key, item
        step //= 3


@kernel
def _topological(
    predecessors: Lists, waiting: np.ndarray, priority: np.ndarray
) -> np.ndarray:
    """Each node after all its successors, and otherwise by priority."""
    ready = [
        (np.int64(priority[node]), np.int64(node))
        for node in range(len(waiting))
        if waiting[node] == 0
    ]
    heapq.heapify(ready)
    order = np.empty(len(waiting), np.int64)
    for k in range(len(order)):
        order[k] = node = heapq.heappop(ready)[1]
        for other in predecessors[1][predecessors[0][node] : predecessors[0][node + 1]]:
            waiting[other] -= 1
            if waiting[other] == 0:
                heapq.heappush(ready, (np.int64(priority[other]), np.int64(other)))
    return order
