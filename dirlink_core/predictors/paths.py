"""The kernel behind every local index: weighted counts of two- and three-step paths."""

from collections.abc import Iterator
from functools import cached_property

import numpy as np

from ..compute import in_blocks, in_threads, kernel
from ..network import Lists, Network, lists
from .base import BLOCK, Scored, Scorer

PLAIN, UNION, SMALLER, LARGER, GEOMETRIC_MEAN, PRODUCT, MEAN = range(7)
LOOKUP = 32  # a binary search costs about as much as reading this many neighbours


@kernel
def _normalise(by: int, paths: float, k_out: int, k_in: int) -> float:
    """Divide the paths i → j by a function of i's out-degree and j's in-degree; 0/0 is 0."""
    if by == PLAIN or paths == 0:
        return paths
    if by == UNION:
        return paths / (k_out + k_in - paths)
    if by == SMALLER:
        return paths / min(k_out, k_in)
    if by == LARGER:
        return paths / max(k_out, k_in)
    if by == GEOMETRIC_MEAN:
        # Squared first, so that equal ratios tie exactly.
        return np.sqrt(paths * paths / (k_out * k_in))
    if by == PRODUCT:
        return paths / (k_out * k_in)
    return 2 * paths / (k_out + k_in)


class Paths(Scorer):
    """Counts the paths from source to target that take the given steps.

    Args:
        steps: Two or three of ``>`` (along an arc) and ``<`` (against one).
        weights: For each transit node of a path, an array of node weights; all ones by default.
        by: The normaliser.
    """

    def __init__(
        self,
        net: Network,
        steps: str,
        weights: tuple[np.ndarray, ...] = (),
        by: int = PLAIN,
    ) -> None:
        super().__init__(net)
        along = {">": net.successors, "<": net.predecessors}
        self.steps, self.by, self.three = steps, by, len(steps) == 3
        self.hops = along[steps[0]], along[steps[1]], along[steps[-1]]
        self.back = along["<" if steps[-1] == ">" else ">"]
        weights = weights or (np.ones(net.n_nodes),)
        self.weights = weights[0], weights[-1]
        self.walk = (
            self.hops,
            self.weights,
            self.three,
            by,
            net.out_degree,
            net.in_degree,
        )

    def score(self, pairs: np.ndarray) -> np.ndarray:
        # Each source is walked from once, however many of the pairs it starts.
        order = np.argsort(pairs[:, 0], kind="stable")
        scores = np.empty(len(pairs))

        def part(share: np.ndarray) -> None:
            scores[share] = _score_pairs(
                self.walk, self.back, pairs[share].astype(np.int32, copy=False)
            )

        in_threads(part, np.array_split(order, 1 + len(order) // 50_000))
        return scores

    def scan(
        self, rows: np.ndarray, allowed: np.ndarray, floor: float, most: int
    ) -> Iterator[Scored]:
        size, taken = BLOCK + 2 * self.net.n_nodes, lists(self.net.taken)
        while len(rows):
            pairs, scores = np.empty((size, 2), np.int32), np.empty(size)
            done, found = _scan_rows(
                self.walk, taken, rows, allowed, floor, pairs, scores
            )
            yield pairs[:found], scores[:found]
            rows = rows[done:]

    def _total(self, step: str, values: np.ndarray) -> np.ndarray:
        return (self.net.adjacency if step == ">" else self.net.adjacency.T) @ values

    def bounds(self, rows: np.ndarray) -> np.ndarray:
        n = self.net.n_nodes
        if self.by != PLAIN or (self.three and 200 * len(rows) < n):
            return np.full(len(rows), np.inf)
        # A row scores no more than if each first transit node led to its own best target.
        best = self.weights[0]
        if self.three:
            # Hubs are not walked through, but assumed to reach that target.
            hubs = self.weights[1] * (np.diff(self.hops[2][0]) > 1000)
            others = self.weights[1] - hubs
            rest = (
                (self.hops[1], self.hops[2], self.hops[2]),
                (others, others),
                False,
                *self.walk[3:],
            )
            maxima = in_blocks(
                lambda share: _row_maxima(rest, share),
                np.arange(n, dtype=np.int32),
                1 + n // 16,
            )
            best = best * (maxima + self._total(self.steps[1], hubs))
        return self._total(self.steps[0], best)[rows] * (1 + 1e-9)

    @cached_property
    def _paths_from(self) -> np.ndarray:
        paths = np.ones(self.net.n_nodes)
        for step, weight in reversed(
            list(zip(self.steps[1:], self.weights, strict=False))
        ):
            paths = self._total(step, paths) * (weight > 0)
        return self._total(self.steps[0], paths)

    def work(self, rows: np.ndarray, n_targets: int) -> float:
        # A step for each path, and a few for each pair that is found.
        return (
            self._paths_from[rows] + 5 * np.minimum(self._paths_from[rows], n_targets)
        ).sum()


@kernel
def _step(
    hop: Lists,
    nodes: np.ndarray,
    values: np.ndarray,
    totals: np.ndarray,
    reached: np.ndarray,
) -> int:
    """Add each node's value to its neighbours' totals, and list the neighbours reached."""
    starts, neighbors = hop
    count = 0
    for node in nodes:
        value = values[node]
        if value > 0:
            for neighbor in neighbors[starts[node] : starts[node + 1]]:
                # Always stored, counted only if new: a branch here would be mispredicted half the time.
                reached[count] = neighbor
                count += totals[neighbor] == 0
                totals[neighbor] += value
    return count


@kernel
def _last_transit(
    walk: tuple, source: int, values: np.ndarray, spare: np.ndarray, nodes: np.ndarray
) -> int:
    """Take all steps but the last. List the nodes reached, with their weighted path counts in ``values``."""
    (starts, neighbors), middle, _ = walk[0]
    first_weight, last_weight = walk[1]
    first = neighbors[starts[source] : starts[source + 1]]
    count = len(first)
    for k in range(count):
        spare[k] = nodes[k] = first[k]
    if walk[2]:
        count = _step(middle, spare[:count], first_weight, values, nodes)
    for node in nodes[:count]:
        values[node] = last_weight[node] * (values[node] if walk[2] else 1.0)
    return count


@kernel
def _workspace(n: int) -> tuple:
    return np.zeros(n), np.empty(n + 1, np.uint32), np.empty(n + 1, np.uint32)


@kernel
def _row(walk: tuple, source: int, workspace: tuple, totals: np.ndarray) -> np.ndarray:
    """Add up the paths from one source in ``totals``, which the caller clears; return the nodes reached."""
    values, reached, nodes = workspace
    transit = nodes[: _last_transit(walk, source, values, reached, nodes)]
    count = _step(walk[0][2], transit, values, totals, reached)
    for node in transit:
        values[node] = 0
    return reached[:count]


@kernel
def _row_maxima(walk: tuple, rows: np.ndarray) -> np.ndarray:
    """For each row, the most paths to one other node."""
    workspace, totals, maxima = (
        _workspace(len(walk[4])),
        np.zeros(len(walk[4])),
        np.zeros(len(rows)),
    )
    for k, source in enumerate(rows):
        reached = _row(walk, np.int64(source), workspace, totals)
        totals[source] = best = 0.0
        for target in reached:
            best = max(best, totals[target])
            totals[target] = 0
        maxima[k] = best
    return maxima


@kernel
def _scan_rows(
    walk: tuple,
    taken: Lists,
    rows: np.ndarray,
    allowed: np.ndarray,
    floor: float,
    pairs: np.ndarray,
    scores: np.ndarray,
) -> tuple[int, int]:
    """Store positive-scoring non-arcs until the next row might not fit; return the rows done and pairs stored."""
    by, k_out, k_in = walk[3:]
    workspace, totals, found = _workspace(len(k_in)), np.zeros(len(k_in)), 0
    for done, source in enumerate(rows):
        if found + len(k_in) >= len(scores):
            return done, found
        reached = _row(walk, np.int64(source), workspace, totals)
        totals[source] = 0
        for target in taken[1][taken[0][source] : taken[0][source + 1]]:
            totals[target] = 0
        for target in reached:
            score = _normalise(by, totals[target], k_out[source], k_in[target])
            totals[target] = 0
            if score >= floor and score > 0 and allowed[target]:
                pairs[found, 0], pairs[found, 1], scores[found] = source, target, score
                found += 1
    return len(rows), found


@kernel
def _score_pairs(walk: tuple, back: Lists, pairs: np.ndarray) -> np.ndarray:
    """Score pairs that are grouped by source. The last step goes forwards or backwards, whichever is shorter."""
    last, (by, k_out, k_in) = walk[0][2], walk[3:]
    values, reached, nodes = _workspace(len(k_in))
    scores, totals, stop = np.empty(len(pairs)), np.zeros(len(k_in)), 0
    while stop < len(pairs):
        start, source, forwards, backwards = stop, pairs[stop, 0], 0, 0
        transit = nodes[: _last_transit(walk, np.int64(source), values, reached, nodes)]
        while stop < len(pairs) and pairs[stop, 0] == source:
            backwards += min(
                back[0][pairs[stop, 1] + 1] - back[0][pairs[stop, 1]],
                LOOKUP * len(transit),
            )
            stop += 1
        if backwards > 8 * len(transit):
            for node in transit:
                forwards += 3 * (last[0][node + 1] - last[0][node]) * (values[node] > 0)
        count = (
            _step(last, transit, values, totals, reached)
            if 0 < forwards < backwards
            else 0
        )
        for k in range(start, stop):
            target = pairs[k, 1]
            paths = (
                totals[target]
                if count
                else _gather(
                    back[1][back[0][target] : back[0][target + 1]], transit, values
                )
            )
            scores[k] = _normalise(by, paths, k_out[source], k_in[target])
        for node in reached[:count]:
            totals[node] = 0
        for node in transit:
            values[node] = 0
    return scores


@kernel
def _gather(behind: np.ndarray, transit: np.ndarray, values: np.ndarray) -> float:
    """The sum of the values of the nodes one step behind a target."""
    paths = 0.0
    if len(behind) <= LOOKUP * len(transit):
        for node in behind:
            paths += values[node]
        return paths
    for node in transit:  # behind a hub: look the few transit nodes up in its list
        low, high = 0, len(behind) - 1
        while low < high:
            middle = (low + high) // 2
            low, high = (middle + 1, high) if behind[middle] < node else (low, middle)
        paths += values[node] * (behind[low] == node)
    return paths
