"""Short random walks, which ``auto`` uses as evidence, to find candidates, and to draw hard non-arcs."""

import numpy as np

from ..network import Network
from ..predictors.paths import Paths

HUB = 1000  # a walk stops at a node with more ways on than this: they cost much and say little


class Walk(Paths):
    """Sends a walker along every possible first step, and scores a pair by how many should arrive.

    With ``split=False`` a walker takes every way on instead of a random one, which counts paths.
    """

    def __init__(self, net: Network, steps: str, split: bool = True) -> None:
        ways = [net.out_degree if step == ">" else net.in_degree for step in steps[1:]]
        hub = HUB if len(steps) == 2 or net.n_arcs < 2_000_000 else HUB // 10
        super().__init__(
            net, steps, tuple((k <= hub) / np.maximum(k * split, 1) for k in ways)
        )

    def draw(self, count: int, rng: np.random.Generator) -> np.ndarray:
        """The ends of ``count`` walks, less those that stopped. A pair's chance is its score over the arc count."""
        starts, neighbors = self.hops[0]
        first = rng.integers(self.net.n_arcs, size=count)
        pairs = np.column_stack(
            [np.searchsorted(starts, first, "right") - 1, neighbors[first]]
        )
        for (starts, neighbors), weight in zip(
            self.hops[1 : len(self.steps)], self.weights, strict=False
        ):
            pairs = pairs[
                (weight[pairs[:, 1]] > 0)
                & (starts[pairs[:, 1] + 1] > starts[pairs[:, 1]])
            ]
            pairs[:, 1] = neighbors[
                rng.integers(starts[pairs[:, 1]], starts[pairs[:, 1] + 1])
            ]
        return pairs
