"""A random walk over the orders of a network, which favours those that cut little.

An order *cuts* the arcs that point down it. In a sweep, each node in turn jumps to one
of the gaps between its neighbours, with a chance proportional to exp(−cut / T). At a
high temperature T it jumps anywhere, and at a low one only to the best gaps.
"""

# In a kernel, np.random is numba's own generator, of which each thread has one.
# ruff: noqa: NPY002

from collections.abc import Iterable, Iterator
from typing import NamedTuple

import numpy as np

from ..compute import inner_kernel, kernel
from ..network import Network
from .base import has_weights, places
from .recursive import Recursive

# Each jump narrows a gap, so after this many sweeps the nodes are spread out afresh.
ROUND = 4
LINKS_PER_CALL = 4_000_000  # few enough that Ctrl-C is soon heard

MOST_EXTRA_ARCS = 24  # a gap that cuts this many more than the best is never drawn
NEGLIGIBLE = 30  # nor, with weights, is one that cuts this many times T more


class _Links(NamedTuple):
    """Each node's arcs, in and out, which the sweeps keep sorted by height.

    Attributes:
        starts: Node i's links are those from ``starts[i]`` up to ``starts[i + 1]``.
        codes: Twice the neighbour's position, plus 1 if the arc comes from it.
    """

    starts: np.ndarray
    codes: np.ndarray


def wander(
    net: Network, temperatures: Iterable[float], seed: int
) -> Iterator[np.ndarray]:
    """Sweep once at each temperature, starting from the recursive ranking.

    Args:
        net: The network. Of a mutual pair, only the difference in weight counts.
        temperatures: Positive numbers, in units of weight if the arcs have weights.
        seed: Fixes the walk.

    Yields:
        Each node's place, from 0 at the top, after every fourth sweep and the last.

    Examples:
        >>> import dirlink_core as dl
        >>> from dirlink_core.ranking.acyclic import wander
        >>> chain = dl.read([("a", "b"), ("b", "c")], format="edges")
        >>> [place.tolist() for place in wander(chain, [0.02] * 8, seed=0)]
        [[2, 1, 0], [2, 1, 0]]
    """
    temperatures = np.fromiter(temperatures, float)
    if not (temperatures > 0).all():
        raise ValueError("Temperatures must be positive; 0.02 is as good as frozen.")
    place = places(Recursive().order(net, seed))
    seeds = np.random.SeedSequence(seed).generate_state(len(temperatures)).tolist()

    margins = net.weighted - net.weighted.T
    codes = 2 * margins.indices.astype(np.uint32) + (margins.data < 0)
    links = _Links(margins.indptr.astype(np.int64), codes)
    weights = np.abs(margins.data) if has_weights(net) else None
    del margins

    step = ROUND if ROUND * len(codes) <= LINKS_PER_CALL else 1
    for first in range(0, len(temperatures), ROUND):
        depth = place.astype(float)
        for sweep in range(first, min(first + ROUND, len(temperatures)), step):
            new_seed = seeds[first] if sweep == first else -1
            _sweeps(links, weights, depth, temperatures[sweep : sweep + step], new_seed)
        place = places(depth.argsort(kind="stable"))
        yield place


@kernel
def _sweeps(
    links: _Links,
    weights: np.ndarray | None,
    depth: np.ndarray,
    temperatures: np.ndarray,
    seed: int,
) -> None:
    """Move the nodes, whose depths below the top are any numbers that sort them.

    A seed of −1 carries on with the random numbers of the last call.
    """
    if seed >= 0:
        np.random.seed(seed)
    n = len(depth)
    walls = np.empty(n + 2)  # gap g lies between walls g and g + 1
    running = np.empty(n + 1)  # the chances of the gaps, added up so far
    chance_of_extra = np.empty(MOST_EXTRA_ARCS)
    for temperature in temperatures:
        for extra in range(MOST_EXTRA_ARCS):
            chance_of_extra[extra] = np.exp(-extra / temperature)
        for node in range(n):
            start, stop = links.starts[node], links.starts[node + 1]
            codes = links.codes[start:stop]
            degree = len(codes)
            if degree == 0:
                continue

            for k in range(degree):
                walls[k + 1] = depth[codes[k] >> 1]
            if weights is None:
                _sort_together(walls[1 : degree + 1], codes, None)
                _chances_by_count(codes, chance_of_extra, running)
            else:
                _sort_together(walls[1 : degree + 1], codes, weights[start:stop])
                _chances_by_weight(codes, weights[start:stop], temperature, running)
            walls[0] = min(0.0, walls[1] - 1)
            walls[degree + 1] = max(float(n), walls[degree] + 1)

            point = np.random.random() * running[degree]
            gap = 0
            while gap < degree and running[gap] <= point:
                gap += 1
            width = walls[gap + 1] - walls[gap]
            depth[node] = walls[gap] + np.random.random() * width


@inner_kernel
def _chances_by_count(
    codes: np.ndarray, chance_of_extra: np.ndarray, running: np.ndarray
) -> None:
    """Add up the chances of a node's gaps, by the number of arcs that each cuts."""
    # On the way down, passing a predecessor cuts an arc, and a successor mends one.
    cut = least = 0
    for code in codes:
        cut += 2 * (code & 1) - 1
        least = min(least, cut)
    extra = -least
    total = 0.0
    for gap in range(len(codes) + 1):
        total += chance_of_extra[extra] if extra < MOST_EXTRA_ARCS else 0.0
        running[gap] = total
        extra += 2 * (codes[min(gap, len(codes) - 1)] & 1) - 1


@inner_kernel
def _chances_by_weight(
    codes: np.ndarray, weights: np.ndarray, temperature: float, running: np.ndarray
) -> None:
    """Add up the chances of a node's gaps, by the weight that each cuts."""
    # A gap cuts the arcs to nodes below it and those from nodes above it. The two are
    # summed apart, since subtracting a heavy arc would wipe out the light ones.
    degree = len(codes)
    cut = running  # until the last loop
    cut[degree] = 0.0
    for k in range(degree - 1, -1, -1):
        cut[k] = cut[k + 1] + weights[k] * (1 - (codes[k] & 1))
    least = cut[0]
    from_above = 0.0
    for k in range(degree):
        from_above += weights[k] * (codes[k] & 1)
        cut[k + 1] += from_above
        least = min(least, cut[k + 1])

    total = 0.0
    for gap in range(degree + 1):
        extra = cut[gap] - least
        if extra < NEGLIGIBLE * temperature:
            total += np.exp(-extra / temperature)
        running[gap] = total


@inner_kernel
def _sort_together(
    keys: np.ndarray, codes: np.ndarray, weights: np.ndarray | None
) -> None:
    """Shell sort: in place, and quick on a list that the last sweep nearly sorted."""
    step = 1
    while 9 * step < len(keys):  # Knuth's steps: 1, 4, 13, 40, ...
        step = 3 * step + 1
    while step:
        for k in range(step, len(keys)):
            key, code = keys[k], codes[k]
            slot = k
            while slot >= step and keys[slot - step] > key:
                above = slot - step
                keys[slot], codes[slot] = keys[above], codes[above]
                if weights is not None:
                    weights[slot], weights[above] = weights[above], weights[slot]
                slot = above
            keys[slot], codes[slot] = key, code
        step //= 3
