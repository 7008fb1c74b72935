"""The compiled loops that count paths. Only ``Paths`` calls them, with checked input.

Python hears Ctrl-C only between calls, so each of the three entry points stops after
``STEPS_PER_CALL`` steps and says how far it got.
"""

import math
from enum import IntEnum
from typing import Any, NamedTuple

import numba
import numpy as np

from ..compute import kernel
from ..pairs import Lists

STEPS_PER_CALL = 30_000_000  # half a second, even if every step misses the cache

# Costs, in units of reading one neighbour's value.
LOOKUP_COST = 32  # a binary search in a list of neighbours
SPREAD_COST = 3  # adding to a neighbour's total, and clearing it afterwards
ESTIMATE_COST = 8  # finding out what it would cost to spread from one node

# For the parts that only kernels call, and Python must not. They compile sooner
# without the code that would unpack Python's objects.
_inner: Any = numba.njit(  # type: ignore[call-overload]
    error_model="numpy", no_cpython_wrapper=True, no_cfunc_wrapper=True
)


class Divisor(IntEnum):
    """What a count of paths i → j is divided by.

    All but the first are functions of i's out-degree and j's in-degree.
    """

    ONE = 0
    UNION = 1  # their sum, less the paths
    SMALLER = 2
    LARGER = 3
    GEOMETRIC_MEAN = 4
    PRODUCT = 5
    MEAN = 6


class Route(NamedTuple):
    """The kind of path to count. With two steps, the second is the last."""

    first: Lists
    second: Lists
    last: Lists
    first_weight: np.ndarray
    last_weight: np.ndarray
    has_three_steps: bool
    divisor: int
    out_degree: np.ndarray
    in_degree: np.ndarray


class Workspace(NamedTuple):
    """One thread's scratch arrays. The counts are zero again after each source."""

    at_transit: np.ndarray  # the paths to each node by all steps but the last
    at_target: np.ndarray  # the whole paths to each node
    transit: np.ndarray  # room to list the nodes that have the former
    reached: np.ndarray  # and those that have the latter

    @classmethod
    def empty(cls, n: int) -> "Workspace":
        transit, reached = np.empty((2, n + 1), np.uint32)
        return cls(np.zeros(n), np.zeros(n), transit, reached)


@kernel
def score_pairs(
    route: Route, back: Lists, pairs: np.ndarray, scores: np.ndarray, space: Workspace
) -> int:
    """Fill in the scores of pairs that are grouped by source; return how many.

    A source's last step is spread forwards, or gathered by each of its targets from
    the nodes ``back`` of it, whichever is cheaper.
    """
    at_transit, at_target = space.at_transit, space.at_target
    last_starts, _ = route.last
    back_starts, back_nodes = back
    stop = steps = 0
    while stop < len(pairs) and steps < STEPS_PER_CALL:
        start, source = stop, np.int64(pairs[stop, 0])
        transit, taken_steps = _all_but_last_step(route, source, space)

        gathering = spreading = 0
        while stop < len(pairs) and pairs[stop, 0] == source:
            target = pairs[stop, 1]
            n_behind = back_starts[target + 1] - back_starts[target]
            gathering += min(n_behind, LOOKUP_COST * len(transit))
            stop += 1
        if gathering > ESTIMATE_COST * len(transit):
            for node in transit:
                n_ahead = last_starts[node + 1] - last_starts[node]
                spreading += SPREAD_COST * n_ahead * (at_transit[node] > 0)
        n_reached = 0
        if 0 < spreading < gathering:
            n_reached, _ = _spread(
                route.last, transit, at_transit, at_target, space.reached
            )
        steps += taken_steps + gathering

        for k in range(start, stop):
            target = pairs[k, 1]
            if n_reached:
                paths = at_target[target]
            else:
                behind = back_nodes[back_starts[target] : back_starts[target + 1]]
                paths = _gather(behind, transit, at_transit)
            k_out, k_in = route.out_degree[source], route.in_degree[target]
            scores[k] = _divide(paths, route.divisor, k_out, k_in)

        for node in space.reached[:n_reached]:
            at_target[node] = 0
        for node in transit:
            at_transit[node] = 0
    return stop


@kernel
def scan_rows(
    route: Route,
    taken: Lists,
    rows: np.ndarray,
    allowed: np.ndarray,
    floor: float,
    pairs: np.ndarray,
    scores: np.ndarray,
    space: Workspace,
) -> tuple[int, int]:
    """Store the non-arcs that score above zero, until another row might not fit.

    Returns:
        The number of rows done, and of pairs stored.
    """
    at_target, in_degree, divisor = space.at_target, route.in_degree, route.divisor
    taken_starts, taken_nodes = taken
    room = len(scores) - len(allowed)
    done = found = steps = 0
    while done < len(rows) and found < room and steps < STEPS_PER_CALL:
        source = np.int64(rows[done])
        reached, taken_steps = _all_steps(route, source, space)
        for target in taken_nodes[taken_starts[source] : taken_starts[source + 1]]:
            at_target[target] = 0
        k_out = route.out_degree[source]
        for target in reached:
            score = _divide(at_target[target], divisor, k_out, in_degree[target])
            at_target[target] = 0
            if score >= floor and score > 0 and allowed[target]:
                pairs[found, 0] = source
                pairs[found, 1] = target
                scores[found] = score
                found += 1
        steps += taken_steps
        done += 1
    return done, found


@kernel
def row_maxima(
    route: Route, rows: np.ndarray, maxima: np.ndarray, space: Workspace
) -> int:
    """Fill in each row's most paths to one other node; return how many rows."""
    at_target = space.at_target
    done = steps = 0
    while done < len(rows) and steps < STEPS_PER_CALL:
        reached, taken_steps = _all_steps(route, np.int64(rows[done]), space)
        most = 0.0
        for target in reached:
            most = max(most, at_target[target])
            at_target[target] = 0
        maxima[done] = most
        steps += taken_steps
        done += 1
    return done


@_inner
def _all_steps(route: Route, source: int, space: Workspace) -> tuple[np.ndarray, int]:
    """Count the paths to other nodes in ``at_target``, which the caller clears.

    Returns:
        The nodes reached, and the number of steps taken.
    """
    transit, early_steps = _all_but_last_step(route, source, space)
    n_reached, last_steps = _spread(
        route.last, transit, space.at_transit, space.at_target, space.reached
    )
    space.at_target[source] = 0
    for node in transit:
        space.at_transit[node] = 0
    return space.reached[:n_reached], early_steps + last_steps


@_inner
def _all_but_last_step(
    route: Route, source: int, space: Workspace
) -> tuple[np.ndarray, int]:
    """Likewise for ``at_transit`` and the last transit nodes, with their weights."""
    at_transit, transit, spare = space.at_transit, space.transit, space.reached
    starts, neighbors = route.first
    first = neighbors[starts[source] : starts[source + 1]]
    count, steps = len(first), 0
    for k in range(count):
        spare[k] = transit[k] = first[k]
    if route.has_three_steps:
        count, steps = _spread(
            route.second, spare[:count], route.first_weight, at_transit, transit
        )
    for node in transit[:count]:
        paths = at_transit[node] if route.has_three_steps else 1.0
        at_transit[node] = route.last_weight[node] * paths
    return transit[:count], len(first) + steps


@_inner
def _spread(
    hop: Lists,
    nodes: np.ndarray,
    values: np.ndarray,
    totals: np.ndarray,
    reached: np.ndarray,
) -> tuple[int, int]:
    """Add each node's value to its neighbours' totals, and list them in ``reached``.

    Returns:
        The length of that list, and the number of steps taken.
    """
    starts, neighbors = hop
    count = steps = 0
    for node in nodes:
        value = values[node]
        if value > 0:
            steps += starts[node + 1] - starts[node]
            for neighbor in neighbors[starts[node] : starts[node + 1]]:
                # Always stored, but counted only if new: a branch here would be
                # mispredicted half the time.
                reached[count] = neighbor
                count += totals[neighbor] == 0
                totals[neighbor] += value
    return count, steps


@_inner
def _gather(behind: np.ndarray, transit: np.ndarray, at_transit: np.ndarray) -> float:
    """The sum of the paths to the nodes that are one step behind a target."""
    paths = 0.0
    if len(behind) <= LOOKUP_COST * len(transit):
        for node in behind:
            paths += at_transit[node]
        return paths
    # The target is a hub, so look the few transit nodes up in its sorted list.
    for node in transit:
        low, high = 0, len(behind) - 1
        while low < high:
            middle = (low + high) // 2
            if behind[middle] < node:
                low = middle + 1
            else:
                high = middle
        paths += at_transit[node] * (behind[low] == node)
    return paths


@_inner
def _divide(paths: float, divisor: int, k_out: int, k_in: int) -> float:
    """A count of paths over its ``Divisor``, where 0/0 is 0."""
    if divisor == Divisor.ONE or paths == 0:
        return paths
    if divisor == Divisor.UNION:
        return paths / (k_out + k_in - paths)
    if divisor == Divisor.SMALLER:
        return paths / min(k_out, k_in)
    if divisor == Divisor.LARGER:
        return paths / max(k_out, k_in)
    if divisor == Divisor.GEOMETRIC_MEAN:
        # Squared first, so that equal ratios tie exactly.
        return math.sqrt(paths * paths / (k_out * k_in))
    if divisor == Divisor.PRODUCT:
        return paths / (k_out * k_in)
    return 2 * paths / (k_out + k_in)
