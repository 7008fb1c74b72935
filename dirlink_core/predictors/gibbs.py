"""A Markov chain over the partitions of a directed network.

A partition has posterior weight exp(−H). The *energy* H sums ln(r + 1) + ln C(r, l)
over the ordered pairs of groups, with l arcs out of r possible. Each sweep makes two
kinds of Gibbs move, and both leave that distribution unchanged:

- *Given Q.* Draw the link probabilities Q, then each node's group. This is cheap, but
  cannot open or close a group.
- *Collapsed.* With Q integrated out, a few random nodes choose among the groups and a
  new one.
"""

# In a kernel, np.random is numba's own generator, of which each thread has one.
# ruff: noqa: NPY002

import math
from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from ..compute import inner_kernel, kernel
from ..network import Network
from ..pairs import Lists

MOST_GROUPS = 128  # a sweep costs the square of their number; a group fits in a byte
START_GROUPS = 1.5  # times ∛arcs: too many, since groups close more readily than open
FOUNDER_REPULSION = 10  # the log odds that a founder's twin loses of being the next
LEAST_DEGREE = 0.1  # added to each degree, so that an isolated node can be a founder

# A collapsed move is costly, so a sweep makes a few, and one more for so many nodes.
FEWEST_COLLAPSED = 4
NODES_PER_COLLAPSED = 32

NEGLIGIBLE = 25  # a choice this far below the best in log weight is never drawn
UPDATES_PER_CALL = 2_000  # of nodes: few enough that Ctrl-C is soon heard

LOG_FACTORIALS = np.array([math.lgamma(k + 1) for k in range(2**14)])


class State(NamedTuple):
    """A network's partition, with the counts that its energy depends on.

    The groups in use are numbered from 0, and the rest of the counts are zero.

    Attributes:
        successors: Each node's successors.
        predecessors: Each node's predecessors.
        groups: Each node's group.
        sizes: Each group's number of nodes.
        arcs: Entry (a, b) is the number of arcs from group a to group b.
    """

    successors: Lists
    predecessors: Lists
    groups: np.ndarray
    sizes: np.ndarray
    arcs: np.ndarray


class Trace(NamedTuple):
    """What a chain recorded.

    Attributes:
        partitions: Each node's group, with a row for each sweep that was kept.
        energy: H after every sweep.
        n_groups: The number of groups after every sweep.
    """

    partitions: np.ndarray
    energy: np.ndarray
    n_groups: np.ndarray


def run_chain(
    net: Network, keep: np.ndarray, seed: int, advance: Callable[[int], None]
) -> Trace:
    """Run one chain, all on the calling thread, whose generator it seeds.

    Args:
        net: A network with at least one node.
        keep: For each sweep to make, whether to keep its partition.
        seed: Fixes the chain.
        advance: Told of the sweeps as they are made.

    Returns:
        The kept partitions, and the course of the energy and the number of groups.
    """
    n_groups = int(START_GROUPS * net.n_arcs ** (1 / 3))
    n_groups = max(1, min(n_groups, net.n_nodes, MOST_GROUPS))
    state = _first_state(net, n_groups, seed)

    rows = np.where(keep, np.cumsum(keep) - 1, -1)
    trace = Trace(
        partitions=np.empty((np.count_nonzero(keep), net.n_nodes), np.uint8),
        energy=np.empty(len(keep)),
        n_groups=np.empty(len(keep), np.int64),
    )
    step = max(1, UPDATES_PER_CALL // net.n_nodes)
    for start in range(0, len(keep), step):
        stop = min(start + step, len(keep))
        n_groups = _sweeps(state, n_groups, start, stop, rows, trace)
        advance(stop - start)
    return trace


def _first_state(net: Network, n_groups: int, seed: int) -> State:
    state = State(
        net.successors,
        net.predecessors,
        groups=np.zeros(net.n_nodes, np.uint8),
        sizes=np.zeros(MOST_GROUPS, np.int64),
        arcs=np.zeros((MOST_GROUPS, MOST_GROUPS), np.int64),
    )
    _gather_round_founders(state, net.in_degree + net.out_degree, n_groups, seed)
    state.sizes[:] = np.bincount(state.groups, minlength=MOST_GROUPS)
    source_group, target_group = state.groups[net.arcs].T
    np.add.at(state.arcs, (source_group, target_group), 1)
    return state


@kernel
def _gather_round_founders(
    state: State, degree: np.ndarray, n_groups: int, seed: int
) -> None:
    """Group the nodes round founders, each unlike the ones before, as in k-means++.

    From a random partition a chain tends to merge true groups, and moves of one node
    cannot split them again.
    """
    np.random.seed(seed)
    n = len(degree)
    likeness = np.zeros(n)  # the cosine between each node and its founder
    log_weights = np.zeros(n)
    for group in range(n_groups):
        for node in range(n):
            log_weights[node] = np.log(degree[node] + LEAST_DEGREE)
            log_weights[node] -= FOUNDER_REPULSION * likeness[node]
        founder = _draw(log_weights)

        shared = np.zeros(n)
        for via in _neighbors(state.successors, founder):
            for node in _neighbors(state.predecessors, via):
                shared[node] += 1
        for via in _neighbors(state.predecessors, founder):
            for node in _neighbors(state.successors, via):
                shared[node] += 1
        shared[founder] = np.inf  # so that it never leaves its group

        for node in range(n):
            if shared[node]:
                cosine = shared[node] / np.sqrt(degree[node] * degree[founder])
                if cosine > likeness[node]:
                    state.groups[node] = group
                    likeness[node] = cosine


@kernel
def _sweeps(
    state: State, n_groups: int, start: int, stop: int, rows: np.ndarray, trace: Trace
) -> int:
    """Make and record some of a chain's sweeps, and return the number of groups.

    ``rows`` holds each sweep's row of ``trace.partitions``, or −1 if it is not kept.
    """
    n = len(state.groups)
    for sweep in range(start, stop):
        _sweep_given_q(state, n_groups)
        for _ in range(FEWEST_COLLAPSED + n // NODES_PER_COLLAPSED):
            n_groups = _move_collapsed(state, n_groups, np.random.randint(0, n))

        energy = 0.0
        for a in range(n_groups):
            for b in range(n_groups):
                energy += _energy(_possible(state.sizes, a, b), state.arcs[a, b])
        trace.energy[sweep] = energy
        trace.n_groups[sweep] = n_groups
        if rows[sweep] >= 0:
            for node in range(n):
                trace.partitions[rows[sweep], node] = state.groups[node]
    return n_groups


@inner_kernel
def _sweep_given_q(state: State, n_groups: int) -> None:
    """Draw the link probabilities Q, and then each node's group."""
    successors, predecessors, groups, sizes, arcs = state
    # All are logarithms. Rows are another node's group and columns are the groups
    # that a node may join, so that the inner loops run along rows.
    odds_to = np.empty((n_groups, n_groups))  # of an arc to the other node
    odds_from = np.empty((n_groups, n_groups))  # of an arc from it
    unlinked = np.zeros((n_groups, n_groups))  # the chance of neither
    isolated = np.zeros(n_groups)  # the chance of no arc to or from any node
    for a in range(n_groups):
        for b in range(n_groups):
            # Q = yes / (yes + no) follows the posterior, Beta(l + 1, r − l + 1).
            non_arcs = _possible(sizes, a, b) - arcs[a, b]
            yes = np.random.gamma(arcs[a, b] + 1.0, 1.0)
            no = np.random.gamma(non_arcs + 1.0, 1.0)
            odds_to[b, a] = odds_from[a, b] = np.log(yes / no)
            absent = np.log(no / (yes + no))
            unlinked[a, b] += absent
            unlinked[b, a] += absent
            isolated[a] += sizes[b] * absent
            isolated[b] += sizes[a] * absent

    log_weights = np.zeros(n_groups)
    for node in range(len(groups)):
        old = groups[node]
        if sizes[old] == 1:  # moving would close its group
            continue
        for a in range(n_groups):
            log_weights[a] = isolated[a] - unlinked[old, a]
        for other in _neighbors(successors, node):
            b = groups[other]
            for a in range(n_groups):
                log_weights[a] += odds_to[b, a]
        for other in _neighbors(predecessors, node):
            b = groups[other]
            for a in range(n_groups):
                log_weights[a] += odds_from[b, a]
        new = _draw(log_weights)
        if new != old:
            _count(state, node, -1)
            groups[node] = new
            _count(state, node, 1)
            for a in range(n_groups):
                isolated[a] += unlinked[new, a] - unlinked[old, a]


@inner_kernel
def _move_collapsed(state: State, n_groups: int, node: int) -> int:
    """Draw one node's group with Q integrated out, and return the number of groups."""
    successors, predecessors, groups, sizes, arcs = state
    _count(state, node, -1)
    if sizes[groups[node]] == 0:
        n_groups -= 1
        _renumber(state, n_groups, groups[node])

    # The node's arcs to and from each group.
    sent = np.zeros(n_groups + 1, np.int64)
    received = np.zeros(n_groups + 1, np.int64)
    for other in _neighbors(successors, node):
        sent[groups[other]] += 1
    for other in _neighbors(predecessors, node):
        received[groups[other]] += 1

    # The fall in energy if the node joins each group. The last choice is a new one.
    falls = np.zeros(n_groups + (n_groups < MOST_GROUPS))
    for a in range(len(falls)):
        fall = 0.0
        for b in range(n_groups):
            before = _possible(sizes, a, b)
            after = (sizes[a] + 1) * sizes[b]
            if a == b:
                fall += _fall(before, after, arcs[a, a], sent[a] + received[a])
            else:
                fall += _fall(before, after, arcs[a, b], sent[b])
                fall += _fall(before, after, arcs[b, a], received[b])
        falls[a] = fall
    groups[node] = _draw(falls)
    _count(state, node, 1)
    return n_groups + (groups[node] == n_groups)


@inner_kernel
def _renumber(state: State, last: int, empty: int) -> None:
    """Give the last group the number of one that has just closed."""
    _, _, groups, sizes, arcs = state
    for node in range(len(groups)):
        if groups[node] == last:
            groups[node] = empty
    sizes[empty], sizes[last] = sizes[last], 0
    for b in range(last + 1):
        arcs[empty, b], arcs[last, b] = arcs[last, b], 0
    for b in range(last + 1):
        arcs[b, empty], arcs[b, last] = arcs[b, last], 0


@inner_kernel
def _count(state: State, node: int, change: int) -> None:
    """Add a node and its arcs to its group's counts (1), or take them out (−1)."""
    successors, predecessors, groups, sizes, arcs = state
    group = groups[node]
    sizes[group] += change
    for other in _neighbors(successors, node):
        arcs[group, groups[other]] += change
    for other in _neighbors(predecessors, node):
        arcs[groups[other], group] += change


@inner_kernel
def _draw(log_weights: np.ndarray) -> int:
    """An index, with chance proportional to exp(log_weights), which is overwritten."""
    top = -np.inf
    for weight in log_weights:
        top = max(top, weight)
    total = 0.0
    for k, weight in enumerate(log_weights):
        if weight > top - NEGLIGIBLE:
            total += np.exp(weight - top)
        log_weights[k] = total
    point = np.random.random() * total
    k = 0
    while log_weights[k] <= point:
        k += 1
    return k


@inner_kernel
def _neighbors(lists: Lists, node: int) -> np.ndarray:
    starts, nodes = lists
    return nodes[starts[node] : starts[node + 1]]


@inner_kernel
def _possible(sizes: np.ndarray, a: int, b: int) -> int:
    """The number r of ordered pairs of different nodes, from group a to group b."""
    return sizes[a] * (sizes[b] - (a == b))


@inner_kernel
def _fall(before: int, after: int, arcs: int, new_arcs: int) -> float:
    """The fall in energy when a pair of groups gains possible arcs and real ones."""
    return _energy(before, arcs) - _energy(after, arcs + new_arcs)


@inner_kernel
def _energy(possible: int, arcs: int) -> float:
    """One pair of groups' share of H, which is ln[(r + 1)! / (l! (r − l)!)]."""
    return (
        _log_factorial(possible + 1)
        - _log_factorial(arcs)
        - _log_factorial(possible - arcs)
    )


@inner_kernel
def _log_factorial(k: int) -> float:
    if k < len(LOG_FACTORIALS):
        return LOG_FACTORIALS[k]
    # Stirling's series, which is exact to rounding this far out.
    return (k + 0.5) * np.log(k) - k + 0.5 * np.log(2 * np.pi) + 1 / (12 * k)
