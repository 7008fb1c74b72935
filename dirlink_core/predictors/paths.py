"""The scorer behind every local index: weighted counts of two- and three-step paths."""

import re
from collections.abc import Iterator
from functools import cached_property

import numpy as np

from ..checks import positions
from ..compute import in_blocks, in_threads
from ..network import Network
from ..pairs import Lists, lists
from .base import BLOCK, ROUNDING_MARGIN, Scored, Scorer
from .counting import Divisor, Route, Workspace, row_maxima, scan_rows, score_pairs

PAIRS_PER_THREAD = 50_000  # enough to repay a workspace of the network's size
WORK_PER_FIND = 5  # storing a pair costs as much as walking this many paths

# Bounds for three steps take a two-step walk from every node. That pays only if
# this share of the rows is to be searched, and if the walks avoid the hubs.
LEAST_SHARE_TO_BOUND = 1 / 200
HUB_DEGREE = 1000
BOUNDING_BLOCKS = 16  # several for each thread, since rows differ in cost


class Paths(Scorer):
    """Counts the paths from source to target that take the given steps.

    Args:
        net: The network.
        steps: Two or three of ``>`` (along an arc) and ``<`` (against one).
        weights: For each transit node of a path, an array with every node's weight.
            A path counts as the product of its weights, which are one by default.
        divide_by: What the count is divided by.

    Attributes:
        hops: The neighbour lists of the first, the second and the last step.
        weights: The weights of the first and the last transit node.

    Examples:
        >>> import dirlink_core as dl
        >>> from dirlink_core.predictors.paths import Paths
        >>> chain = dl.read([("a", "b"), ("b", "c")], format="edges")
        >>> Paths(chain, "<<").score([(0, 2), (2, 0)])
        array([0., 1.])
    """

    def __init__(
        self,
        net: Network,
        steps: str,
        weights: tuple[np.ndarray, ...] = (),
        divide_by: Divisor = Divisor.ONE,
    ) -> None:
        super().__init__(net)
        if not re.fullmatch("[<>]{2,3}", steps):
            raise ValueError(f"steps must be two or three of > and <, not {steps!r}.")
        weights = weights or (np.ones(net.n_nodes),)
        if any(np.shape(weight) != (net.n_nodes,) for weight in weights):
            raise ValueError(f"Give a weight for each of the {net.n_nodes:,} nodes.")
        self.steps = steps
        self.weights = weights[0], weights[-1]
        self.divide_by = divide_by

    def _neighbors(self, step: str) -> Lists:
        return self.net.successors if step == ">" else self.net.predecessors

    @cached_property
    def hops(self) -> tuple[Lists, ...]:
        return tuple(self._neighbors(self.steps[k]) for k in (0, 1, -1))

    @cached_property
    def _route(self) -> Route:
        first, second, last = self.hops
        # Always one type of array, so that each kernel is compiled once.
        first_weight, last_weight = (
            np.require(w, float, ["C", "W"]) for w in self.weights
        )
        return Route(
            first,
            second,
            last,
            first_weight,
            last_weight,
            has_three_steps=len(self.steps) == 3,
            divisor=int(self.divide_by),
            out_degree=self.net.out_degree,
            in_degree=self.net.in_degree,
        )

    def score(self, pairs: np.ndarray) -> np.ndarray:
        route = self._route
        back = self._neighbors("<" if self.steps[-1] == ">" else ">")
        scores = np.empty(len(pairs))

        def score_share(share: np.ndarray) -> None:
            space = Workspace.empty(self.net.n_nodes)
            asked, found = pairs[share], np.empty(len(share))
            done = 0
            while done < len(share):
                done += score_pairs(route, back, asked[done:], found[done:], space)
            scores[share] = found

        # Each source is walked from once, however many of the pairs it starts.
        order = np.argsort(pairs[:, 0], kind="stable")
        n_shares = 1 + len(pairs) // PAIRS_PER_THREAD
        in_threads(score_share, np.array_split(order, n_shares))
        return scores

    def scan(
        self, rows: np.ndarray, allowed: np.ndarray, floor: float, most: int
    ) -> Iterator[Scored]:
        n = self.net.n_nodes
        taken, space = lists(self.net.taken), Workspace.empty(n)
        size = BLOCK + 2 * n  # so that a whole row always fits
        rows = rows.copy()  # a read-only array would be compiled for again
        while len(rows):
            pairs, scores = np.empty((size, 2), np.int32), np.empty(size)
            done, found = scan_rows(
                self._route, taken, rows, allowed, floor, pairs, scores, space
            )
            yield pairs[:found], scores[:found]
            rows = rows[done:]

    def reversed(self) -> Scorer:
        # Every divisor treats its two degrees alike.
        net = self.net.reversed()
        return Paths(net, self.steps[::-1], self.weights[::-1], self.divide_by)

    def bounds(self, rows: np.ndarray) -> np.ndarray:
        rows = positions(rows, self.net.n_nodes)
        has_three_steps = len(self.steps) == 3
        are_few = len(rows) < LEAST_SHARE_TO_BOUND * self.net.n_nodes
        if self.divide_by != Divisor.ONE or (has_three_steps and are_few):
            return super().bounds(rows)
        # No row beats one whose first transit nodes all share their best target.
        best, _ = self.weights
        if has_three_steps:
            best = best * self._most_onward_paths()
        return self._sum_over(self.steps[0], best)[rows] * ROUNDING_MARGIN

    def _most_onward_paths(self) -> np.ndarray:
        """For each node, a bound on its paths to any one target by the last steps."""
        n, route = self.net.n_nodes, self._route
        # Hubs are not walked through, but are assumed to reach that target.
        starts, _ = route.last
        hubs = route.last_weight * (np.diff(starts) > HUB_DEGREE)
        onward = Paths(self.net, self.steps[1:], (route.last_weight - hubs,))._route

        def maxima_of(rows: np.ndarray) -> np.ndarray:
            space, maxima = Workspace.empty(n), np.empty(len(rows))
            done = 0
            while done < len(rows):
                done += row_maxima(onward, rows[done:], maxima[done:], space)
            return maxima

        everyone = np.arange(n, dtype=np.int32)
        maxima = in_blocks(maxima_of, everyone, 1 + n // BOUNDING_BLOCKS)
        return maxima + self._sum_over(self.steps[1], hubs)

    def work(self, rows: np.ndarray, n_targets: int) -> float:
        paths = self._paths_from[rows]
        return (paths + WORK_PER_FIND * np.minimum(paths, n_targets)).sum()

    @cached_property
    def _paths_from(self) -> np.ndarray:
        """The number of paths that leave each node."""
        paths = np.ones(self.net.n_nodes)
        later_steps = list(zip(self.steps[1:], self.weights, strict=False))
        for step, weight in reversed(later_steps):
            paths = self._sum_over(step, paths) * (weight > 0)
        return self._sum_over(self.steps[0], paths)

    def _sum_over(self, step: str, values: np.ndarray) -> np.ndarray:
        """For each node, the sum of the values that lie one step on."""
        matrix = self.net.adjacency if step == ">" else self.net.adjacency.T
        return matrix @ values
