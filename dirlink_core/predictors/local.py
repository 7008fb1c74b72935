"""The local indices of *Identifying Missing and Spurious Interactions in Directed Networks*.

>>> net = Network.from_positions(range(4), [(0, 1), (0, 2), (1, 3), (2, 3), (1, 2)])
>>> INDICES["resource_allocation"].fit(net, seed=0).score(np.array([(0, 3)]))  # 1/2 by node 1, 1 by node 2
array([1.5])
"""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from ..network import Network
from . import paths
from .base import BLOCK, Scored, Scorer
from .paths import Paths


class Bifan(Paths):
    """The number of bi-fans that a pair completes: (A Aᵀ A)ᵢⱼ, less the walks through the arc itself."""

    def __init__(self, net: Network) -> None:
        super().__init__(net, "><>")

    def score(self, pairs: np.ndarray) -> np.ndarray:
        through_itself = (
            self.net.out_degree[pairs[:, 0]] + self.net.in_degree[pairs[:, 1]] - 1
        )
        return super().score(pairs) - self.net.has_arc(pairs) * through_itself


class PreferentialAttachment(Scorer):
    """The source's out-degree times the target's in-degree."""

    def score(self, pairs: np.ndarray) -> np.ndarray:
        return self.net.out_degree[pairs[:, 0]] * self.net.in_degree[
            pairs[:, 1]
        ].astype(float)

    @cached_property
    def _most_popular(self) -> np.ndarray:
        return np.argsort(-self.net.in_degree, kind="stable").astype(np.int32)

    def scan(
        self, rows: np.ndarray, allowed: np.ndarray, floor: float, most: int
    ) -> Iterator[Scored]:
        # Every row prefers the same targets, so it needs only the first that it is not yet linked to.
        targets = self._most_popular[allowed[self._most_popular]]
        rows = rows[self.net.out_degree[rows] > 0]
        linked = self.net.taken.indptr[rows + 1] - self.net.taken.indptr[rows]
        popular_enough = np.searchsorted(
            -self.net.in_degree[targets],
            -max(floor, 1) // self.net.out_degree[rows],
            "right",
        )
        needed = np.minimum(linked.astype(np.int64) + most + 1, popular_enough)
        cuts = np.flatnonzero(np.diff(np.cumsum(needed) // BLOCK)) + 1
        for block, counts in zip(
            np.split(rows, cuts), np.split(needed, cuts), strict=True
        ):
            places = np.arange(counts.sum()) - np.repeat(
                np.cumsum(counts) - counts, counts
            )
            pairs = np.column_stack([np.repeat(block, counts), targets[places]])
            pairs = pairs[self.net.is_non_arc(pairs)]
            yield pairs, self.score(pairs)

    def bounds(self, rows: np.ndarray) -> np.ndarray:
        return self.net.out_degree[rows] * float(self.net.in_degree.max())

    def work(self, rows: np.ndarray, n_targets: int) -> float:
        return len(rows)

    def census(
        self, rows: np.ndarray
    ) -> Iterator[tuple[np.ndarray, np.ndarray | None]]:
        # All pairs, counted by their degrees; then the loops and the linked pairs are taken back.
        k_out, n_out = np.unique(self.net.out_degree[rows], return_counts=True)
        k_in, n_in = np.unique(self.net.in_degree, return_counts=True)
        yield np.outer(k_out, k_in).ravel(), np.outer(n_out, n_in).ravel()
        row, column = self.net.taken[rows].nonzero()
        scores, counts = np.unique(
            self.score(np.c_[np.r_[rows, rows[row]], np.r_[rows, column]]),
            return_counts=True,
        )
        yield scores, -counts


@dataclass(frozen=True)
class Index:
    """A predictor that needs no seed and no settings."""

    on: Callable[[Network], Scorer]

    def fit(self, net: Network, seed: int) -> Scorer:
        return self.on(net)


INDICES = {
    "common_neighbors": Index(lambda net: Paths(net, ">>")),
    "jaccard": Index(lambda net: Paths(net, ">>", by=paths.UNION)),
    "hub_promoted": Index(lambda net: Paths(net, ">>", by=paths.SMALLER)),
    "hub_depressed": Index(lambda net: Paths(net, ">>", by=paths.LARGER)),
    "salton": Index(lambda net: Paths(net, ">>", by=paths.GEOMETRIC_MEAN)),
    "leicht_holme_newman": Index(lambda net: Paths(net, ">>", by=paths.PRODUCT)),
    "sorensen": Index(lambda net: Paths(net, ">>", by=paths.MEAN)),
    # The paper's formula would divide by ln 1 at a transit node with one successor.
    "adamic_adar": Index(
        lambda net: Paths(net, ">>", (1 / np.log(np.maximum(net.out_degree, 2)),))
    ),
    "resource_allocation": Index(
        lambda net: Paths(net, ">>", (1 / np.maximum(net.out_degree, 1),))
    ),
    "preferential_attachment": Index(PreferentialAttachment),
    "bifan": Index(Bifan),
}

# The three other readings of "common neighbours", which the paper sets aside.
ALTERNATIVES = {
    "common_successors": Index(lambda net: Paths(net, "><")),
    "common_predecessors": Index(lambda net: Paths(net, "<>")),
    "feedback": Index(lambda net: Paths(net, "<<")),
}
