"""Rankings that sort the nodes by one number: degrees, PageRank and SpringRank."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from ..checks import proper_fraction
from ..compute import in_threads, plain_blas
from ..network import Network
from .base import descending


@dataclass(frozen=True)
class ByDegree:
    """Sorts by a function of the degrees, highest first."""

    values: Callable[[Network], np.ndarray]

    def order(self, net: Network, seed: int = 0) -> np.ndarray:
        return descending(self.values(net), seed)


DEGREE_RANKINGS = {
    "degree_difference": ByDegree(lambda net: net.in_degree - net.out_degree),
    "in_degree": ByDegree(lambda net: net.in_degree),
    "out_degree": ByDegree(lambda net: -net.out_degree),
}


@dataclass(frozen=True)
class PageRank:
    """Sorts by how often a random walker visits each node.

    Args:
        damping: The chance of following an arc. Otherwise, and at a sink, the walker jumps anywhere.
    """

    damping: float = 0.85

    def __post_init__(self) -> None:
        proper_fraction("damping", self.damping)

    def values(self, net: Network) -> np.ndarray:
        """The stationary distribution."""
        incoming, share = net.adjacency.T, self.damping / np.maximum(net.out_degree, 1)
        visits, change = np.full(net.n_nodes, 1 / net.n_nodes), 1.0
        while change > 1e-10:
            following = incoming @ (share * visits)
            following += (1 - following.sum()) / net.n_nodes
            visits, change = following, np.abs(following - visits).sum()
        return visits

    def order(self, net: Network, seed: int = 0) -> np.ndarray:
        """Positions from rank 1 down."""
        # Single precision turns rounding noise into the ties that it stands for.
        return descending(self.values(net).astype(np.float32), seed)


@dataclass(frozen=True)
class SpringRank:
    """Sorts by the heights s that minimise Σ (s_j − s_i − 1)² over the arcs i → j, plus α Σ s².

    This is the ranking of De Bacco, Larremore & Moore with its sign reversed, so that arcs point up.

    Args:
        alpha: The pull of every node towards height zero.
    """

    alpha: float = 1.0

    def __post_init__(self) -> None:
        if not 0 < self.alpha < np.inf:
            raise ValueError(f"alpha must be a positive number, not {self.alpha!r}.")

    def values(self, net: Network) -> np.ndarray:
        """The heights."""
        from scipy.sparse.linalg import LinearOperator, cg

        forward, backward = net.adjacency, net.adjacency.T
        stiffness = self.alpha + net.in_degree + net.out_degree

        def forces(s: np.ndarray) -> np.ndarray:
            above, below = (in_threads if net.n_arcs > 300_000 else map)(
                lambda arcs: arcs @ s, (forward, backward)
            )
            return stiffness * s - above - below

        springs = LinearOperator(forward.shape, forces, dtype=float)
        scaling = LinearOperator(forward.shape, lambda s: s / stiffness, dtype=float)
        with plain_blas():
            return cg(
                springs,
                (net.in_degree - net.out_degree).astype(float),
                rtol=1e-9,
                M=scaling,
            )[0]

    def order(self, net: Network, seed: int = 0) -> np.ndarray:
        """Positions from rank 1 down."""
        # Rounding turns the solver's noise into the ties that it stands for.
        return descending(self.values(net).round(7), seed)
