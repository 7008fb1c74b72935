"""A Markov chain over the partitions of a directed network.

A partition has posterior weight exp(−H), where H sums ln(r + 1) + ln C(r, l) over the ordered pairs
of groups, with l arcs out of r possible. Each sweep makes two kinds of Gibbs move, and both leave
that distribution unchanged:

- *Given Q.* Draw the link probabilities Q, then each node's group. This is cheap, but cannot open or
  close a group.
- *Collapsed.* With Q integrated out, a few random nodes choose among the groups and a new one.
"""

# ruff: noqa: NPY002  (in compiled code, np.random is numba's own generator, one for each thread)

import math

import numpy as np

from ..compute import kernel
from ..network import Lists

MOST_GROUPS = 128

_LOG_FACTORIAL = np.array([math.lgamma(k + 1) for k in range(1 << 14)])


@kernel
def _log_factorial(k: int) -> float:
    if k < len(_LOG_FACTORIAL):
        return _LOG_FACTORIAL[k]
    return (
        (k + 0.5) * np.log(k) - k + 0.5 * np.log(2 * np.pi) + 1 / (12 * k)
    )  # Stirling, exact to rounding here


@kernel
def _term(possible: int, arcs: int) -> float:
    """One pair of groups' share of H."""
    return (
        _log_factorial(possible + 1)
        - _log_factorial(arcs)
        - _log_factorial(possible - arcs)
    )


@kernel
def _draw(log_weights: np.ndarray) -> int:
    """An index, with probability proportional to exp(log_weights), which is overwritten."""
    top, total = -np.inf, 0.0
    for weight in log_weights:
        top = max(top, weight)
    for k, weight in enumerate(log_weights):
        if weight > top - 25:
            total += np.exp(weight - top)
        log_weights[k] = total
    point, k = np.random.random() * total, 0
    while log_weights[k] <= point:
        k += 1
    return k


@kernel
def _count(state: tuple, node: int, change: int) -> None:
    """Add a node and its arcs to the counts of its group, or take them out."""
    (out_starts, successors), (in_starts, predecessors), groups, sizes, arcs = state
    group = groups[node]
    sizes[group] += change
    for other in successors[out_starts[node] : out_starts[node + 1]]:
        arcs[group, groups[other]] += change
    for other in predecessors[in_starts[node] : in_starts[node + 1]]:
        arcs[groups[other], group] += change


@kernel
def _sweep_given_q(state: tuple, n_groups: int) -> None:
    (out_starts, successors), (in_starts, predecessors), groups, sizes, arcs = state
    # Rows are a neighbour's group and columns the candidate groups, so that the inner loops vectorise.
    odds_to, odds_from = np.empty((n_groups, n_groups)), np.empty((n_groups, n_groups))
    unlinked, alone, weights = (
        np.zeros((n_groups, n_groups)),
        np.zeros(n_groups),
        np.empty(n_groups),
    )
    for a in range(n_groups):
        for b in range(n_groups):
            yes = np.random.standard_gamma(arcs[a, b] + 1.0)
            no = np.random.standard_gamma(
                sizes[a] * (sizes[b] - (a == b)) - arcs[a, b] + 1.0
            )
            odds_to[b, a] = odds_from[a, b] = np.log(yes / no)
            absent = np.log(no / (yes + no))
            unlinked[a, b] += absent
            unlinked[b, a] += absent
            alone[a] += sizes[b] * absent
            alone[b] += sizes[a] * absent
    for node in range(len(groups)):
        old = groups[node]
        if sizes[old] == 1:
            continue
        for a in range(n_groups):
            weights[a] = alone[a] - unlinked[old, a]
        for other in successors[out_starts[node] : out_starts[node + 1]]:
            b = groups[other]
            for a in range(n_groups):
                weights[a] += odds_to[b, a]
        for other in predecessors[in_starts[node] : in_starts[node + 1]]:
            b = groups[other]
            for a in range(n_groups):
                weights[a] += odds_from[b, a]
        new = _draw(weights)
        if new != old:
            _count(state, node, np.int64(-1))
            groups[node] = new
            _count(state, node, np.int64(1))
            for a in range(n_groups):
                alone[a] += unlinked[new, a] - unlinked[old, a]


@kernel
def _move_collapsed(state: tuple, n_groups: int, node: int) -> int:
    """Draw one node's group with Q integrated out; return the new number of groups."""
    (out_starts, successors), (in_starts, predecessors), groups, sizes, arcs = state
    _count(state, node, np.int64(-1))
    old = groups[node]
    if sizes[old] == 0:  # the last group takes the empty one's number
        n_groups -= 1
        for other in range(len(groups)):
            if groups[other] == n_groups:
                groups[other] = old
        sizes[old], sizes[n_groups] = sizes[n_groups], 0
        for b in range(n_groups + 1):
            arcs[old, b], arcs[n_groups, b] = arcs[n_groups, b], 0
        for b in range(n_groups + 1):
            arcs[b, old], arcs[b, n_groups] = arcs[b, n_groups], 0
    sent, received = np.zeros(n_groups + 1, np.int64), np.zeros(n_groups + 1, np.int64)
    for other in successors[out_starts[node] : out_starts[node + 1]]:
        sent[groups[other]] += 1
    for other in predecessors[in_starts[node] : in_starts[node + 1]]:
        received[groups[other]] += 1
    weights = np.zeros(min(n_groups + 1, MOST_GROUPS))
    for a in range(len(weights)):
        inside, gain = sizes[a] * (sizes[a] - 1), 0.0
        for b in range(n_groups):
            before, after = sizes[a] * sizes[b], (sizes[a] + 1) * sizes[b]
            if a == b:
                gain += _term(inside, arcs[a, a]) - _term(
                    after, arcs[a, a] + sent[a] + received[a]
                )
            else:
                gain += _term(before, arcs[a, b]) - _term(after, arcs[a, b] + sent[b])
                gain += _term(before, arcs[b, a]) - _term(
                    after, arcs[b, a] + received[b]
                )
        weights[a] = gain
    groups[node] = _draw(weights)
    _count(state, node, np.int64(1))
    return n_groups + (groups[node] == n_groups)


@kernel
def _first_partition(
    successors: Lists, predecessors: Lists, n_groups: int
) -> np.ndarray:
    """Group the nodes around founders, each chosen to be unlike the ones before (as in k-means++).

    From a random partition, a chain tends to merge true groups, and moves of one node cannot split them.
    """
    n = len(successors[0]) - 1
    groups, likeness, degree, weights = (
        np.zeros(n, np.int64),
        np.zeros(n),
        np.zeros(n),
        np.zeros(n),
    )
    for node in range(n):
        degree[node] = (
            successors[0][node + 1]
            - successors[0][node]
            + predecessors[0][node + 1]
            - predecessors[0][node]
        )
    for group in range(n_groups):
        for node in range(n):
            weights[node] = np.log(degree[node] + 0.1) - 10 * likeness[node]
        founder, shared = _draw(weights), np.zeros(n)
        for (starts, neighbors), (back_starts, back) in (
            (successors, predecessors),
            (predecessors, successors),
        ):
            for via in neighbors[starts[founder] : starts[founder + 1]]:
                for node in back[back_starts[via] : back_starts[via + 1]]:
                    shared[node] += 1
        for node in range(n):
            cosine = (
                np.inf
                if node == founder
                else shared[node] / np.sqrt(max(1.0, degree[node] * degree[founder]))
            )
            if cosine > likeness[node]:
                groups[node], likeness[node] = group, cosine
    return groups


@kernel
def run_chain(
    successors: Lists, predecessors: Lists, keep: np.ndarray, seed: int
) -> tuple:
    """Sweep once for each of ``keep``; return the partitions that it marks, and H and the group count throughout."""
    np.random.seed(seed)
    n = len(successors[0]) - 1
    # Groups close far more readily than they open, so start with more than will be needed.
    n_groups = max(1, min(n, MOST_GROUPS, int(1.5 * len(successors[1]) ** (1 / 3))))
    groups, sizes = np.zeros(n, np.uint8), np.zeros(MOST_GROUPS, np.int64)
    arcs = np.zeros((MOST_GROUPS, MOST_GROUPS), np.int64)
    sizes[0], arcs[0, 0] = n, len(successors[1])
    state = successors, predecessors, groups, sizes, arcs
    for node, group in enumerate(_first_partition(successors, predecessors, n_groups)):
        _count(state, node, np.int64(-1))
        groups[node] = group
        _count(state, node, np.int64(1))
    partitions, kept = np.empty((np.count_nonzero(keep), n), np.uint8), 0
    energy, counts = np.zeros(len(keep)), np.empty(len(keep), np.int64)
    for sweep in range(len(keep)):
        _sweep_given_q(state, n_groups)
        for _ in range(4 + n // 32):
            n_groups = _move_collapsed(state, n_groups, np.random.randint(0, n))
        counts[sweep] = n_groups
        for a in range(n_groups):
            for b in range(n_groups):
                energy[sweep] += _term(sizes[a] * (sizes[b] - (a == b)), arcs[a, b])
        if keep[sweep]:
            for node in range(n):
                partitions[kept, node] = groups[node]
            kept += 1
    return partitions, energy, counts
