"""The ranking that the fewest arcs contradict, or the least weight."""

import heapq
from dataclasses import dataclass, replace

import numpy as np

from ..checks import whole_number
from ..compute import in_threads, kernel
from ..network import Network
from ..pairs import Lists
from ..progress import progress_bar
from .annealing import ROUND, wander
from .base import ROUNDING, has_weights, places
from .recursive import Recursive

# Temperatures, in arcs. A jump that cuts one arc more is taken a twentieth as often
# when hot, hardly ever when cold, and never in the last two sweeps, which are frozen.
HOT = 0.35
COLD = 0.06
FROZEN = [0.02, 0.02]

# The default effort. All the runs together make as many sweeps as both of these allow.
BUDGET = 60_000_000  # sweeps × arcs
BUDGET_PER_NODE = 150  # sweeps
WEIGHTED_BUDGET_PER_NODE = 1_200  # since uneven weights trap a run more often
# Slow cooling pays on a large network, and a fresh start on a small one. So a run is
# as long as the longer of these, and what is left of the budget goes on restarts.
USUAL_SWEEPS = 500
SWEEPS_PER_NODE = 3
FEWEST_SWEEPS = 20  # whatever the budget
MOST_RESTARTS = 48


@dataclass(frozen=True)
class Acyclic:
    r"""Looks for the order whose feedback arcs are fewest, or weigh least.

    Feedback arcs point down the order, and without them no cycle is left. The aim is
    the ranking :math:`R` that minimises

    .. math:: \sum_{ij} A_{ij} \, [R(i) < R(j)]

    That problem is NP-hard, so the answer is not always the best possible. Every order
    cuts one arc of a mutual pair, so only their difference in weight counts, and none
    need cut an arc between strong components. The other arcs are annealed: ``wander``
    starts from the recursive ranking, and its temperature slowly falls.

    Args:
        sweeps: Passes over the nodes while cooling. By default from 20 to a few
            thousand, by the network's size.
        restarts: Independent runs, of which each strong component keeps its best. By
            default one if ``sweeps`` is given, and otherwise up to 48, as the
            network's size allows.

    Examples:
        >>> import dirlink_core as dl
        >>> cycle = [(0, 1), (1, 2), (2, 0)]
        >>> net = dl.Network.from_positions(list("abc"), cycle, weights=[5, 1, 3])
        >>> dl.feedback_arcs(net, dl.Acyclic())[["source", "target"]]
          source target
        0      b      c

    References:
        Guo, Yang and Zhou (2012) pose this problem, as the maximum acyclic subgraph.
    """

    sweeps: int | None = None
    restarts: int | None = None

    def __post_init__(self) -> None:
        for name, value in vars(self).items():
            if value is not None:
                whole_number(name, value, 1)

    def order(self, net: Network, seed: int = 0) -> np.ndarray:
        """Rank a network's nodes.

        Args:
            net: The network.
            seed: Fixes the annealing, and the shuffle that breaks ties.

        Returns:
            Positions from rank 1 down. Where the arcs that are kept leave a choice,
            the recursive ranking makes it.
        """
        from scipy.sparse.csgraph import connected_components

        net = _margins(net)
        priority = places(Recursive().order(net, seed)).astype(np.int64)
        _, component = connected_components(net.adjacency, connection="strong")
        sources, targets = net.arcs.T
        on_cycle = component[sources] == component[targets]

        kept = ~on_cycle
        if on_cycle.any():
            has_company = np.bincount(component)[component] > 1
            core = net.keep(on_cycle).subgraph(has_company)
            _, core_component = np.unique(component[has_company], return_inverse=True)
            kept[on_cycle] = ~self._cut(core, core_component, seed)
        acyclic = net.keep(kept)
        return _topological(acyclic.predecessors, acyclic.out_degree.copy(), priority)

    def _cut(self, core: Network, component: np.ndarray, seed: int) -> np.ndarray:
        """Which arcs to cut, in a network whose every arc is on a cycle."""
        sweeps, restarts = self._effort(core)
        temperatures = _cooling(core, sweeps)
        sources, targets = core.arcs.T

        def anneal(seed: int) -> np.ndarray:
            for place in wander(core, temperatures, seed):  # noqa: B007
                advance(1)
            return place[sources] < place[targets]

        seeds = np.random.SeedSequence(seed).generate_state(restarts).tolist()
        rounds = len(temperatures[::ROUND])
        with progress_bar(restarts * rounds, "round") as advance:
            cuts = np.array(in_threads(anneal, seeds))

        part = component[sources]
        costs = [np.bincount(part, cut * core.weighted.data) for cut in cuts]
        best_run = np.argmin(costs, axis=0)
        return cuts[best_run[part], np.arange(core.n_arcs)]

    def _effort(self, core: Network) -> tuple[int, int]:
        """The sweeps of a run, and the number of runs."""
        if self.sweeps:
            return self.sweeps, self.restarts or 1
        per_node = BUDGET_PER_NODE if core.weights is None else WEIGHTED_BUDGET_PER_NODE
        affordable = min(BUDGET // core.n_arcs, per_node * core.n_nodes)
        wanted = max(USUAL_SWEEPS, SWEEPS_PER_NODE * core.n_nodes)
        sweeps = max(FEWEST_SWEEPS, min(wanted, affordable))
        restarts = max(1, min(affordable // sweeps, MOST_RESTARTS))
        return sweeps, self.restarts or restarts


def _margins(net: Network) -> Network:
    """The one-way arcs, and the heavier of each mutual pair less the lighter."""
    if net.weights is None or not has_weights(net):
        return Network(net.labels, net.adjacency, net.unoriented).keep(net.one_way)
    reverse = net.arc_numbers(net.arcs[:, ::-1])
    one_way = reverse < 0
    margin = net.weights - np.where(one_way, 0, net.weights[reverse])
    is_heavier = margin > ROUNDING * net.weights
    return replace(net, weights=margin, events=None).keep(one_way | is_heavier)


def _cooling(core: Network, sweeps: int) -> np.ndarray:
    """The temperature of each sweep."""
    in_arcs = np.r_[np.geomspace(COLD, HOT, sweeps)[::-1], FROZEN]
    if core.weights is None or not core.weights.any():
        return in_arcs
    # Weights may range widely, so the unit falls from the heaviest to the lightest.
    # Heavy arcs settle first, and each size of weight gets its share of the sweeps.
    shares = np.r_[np.linspace(1, 0, sweeps), np.zeros_like(FROZEN)]
    units = np.quantile(core.weights[core.weights > 0], shares)
    return np.maximum(in_arcs * units, np.finfo(float).tiny)


@kernel
def _topological(
    predecessors: Lists, n_successors: np.ndarray, priority: np.ndarray
) -> np.ndarray:
    """Each node after all its successors, and otherwise by priority.

    The network has no cycle. ``n_successors`` is counted down to zero.
    """
    starts, neighbors = predecessors
    n = len(priority)
    node_with = np.empty(n, np.int64)  # the heap holds priorities alone
    for node in range(n):
        node_with[priority[node]] = node
    # A sorted list is a heap.
    ready = [k for k in range(n) if n_successors[node_with[k]] == 0]

    order = np.empty(n, np.int64)
    for place in range(n):
        node = order[place] = node_with[heapq.heappop(ready)]
        for other in neighbors[starts[node] : starts[node + 1]]:
            n_successors[other] -= 1
            if n_successors[other] == 0:
                heapq.heappush(ready, priority[other])
    return order
