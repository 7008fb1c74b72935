"""Katz's index and personalised PageRank, which both sum walks of every length.

If a step from i to j is worth W[i, j], the walks of length l are worth W to the power
l. The powers are found for a few sources at a time, so no n × n array is made.
"""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
import scipy.sparse as sp

from ..checks import proper_fraction, whole_number
from ..compute import check_interrupt, in_threads
from ..network import Network
from .base import (
    ROUNDING_MARGIN,
    WORK_PER_ENTRY,
    Scored,
    Scorer,
    best_in_rows,
    blocks,
    refuse_long_work,
)

NEGLIGIBLE = 1e-10  # walks are summed until all those from a node are worth less
MOST_STEPS = 3000  # enough for that, if each step loses a hundredth of the worth

# By default, nodes × arcs × steps stays within this, which takes some ten seconds.
AFFORDABLE = 2 * 10**10
FEWEST_STEPS = 4  # but this many are always taken; the first three are sparse and cheap

# What is held at once: rows of a power, and numbers in all (16 MB).
MOST_SOURCES = 64
MOST_ENTRIES = 1 << 21
MOST_COUNTS = 1 << 22  # pairs × lengths; each batch of arcs walks from most nodes again
DENSE_SHARE = 0.05  # fuller than this, a dense array multiplies faster


@dataclass(frozen=True)
class Katz:
    r"""The walks from source to target, with each step worth a factor β.

    .. math:: s_{ij} = \sum_{l \ge 1} \beta^l (A^l)_{ij}

    An arc is scored by the walks that do not use it. Weights are ignored.

    Args:
        beta: The factor β. The sum converges if it is below 1/λ, where λ is A's
            largest eigenvalue. The default is :math:`0.5 / \sqrt{\max_i (A A^T 1)_i}`,
            which is at most 0.5/λ, and is finite even if there are no cycles.
        steps: The longest walks to count. By default, all that matter; but if nodes ×
            arcs × steps would exceed 2 × 10¹⁰, as many as fit, and at least four.

    Examples:
        >>> import dirlink_core as dl
        >>> chain = dl.read([("a", "b"), ("b", "c"), ("c", "d")], format="edges")
        >>> dl.score(chain, [("a", "c"), ("a", "d")], dl.Katz(beta=0.5))
        array([0.25 , 0.125])

    References:
        Katz (1953), A new status index derived from sociometric analysis,
        Psychometrika 18, 39–43.
    """

    beta: float | None = None
    steps: int | None = None

    def __post_init__(self) -> None:
        if self.beta is not None:
            proper_fraction("beta", self.beta)
        if self.steps is not None:
            whole_number("steps", self.steps, 2)

    def step(self, net: Network) -> sp.csr_array:
        """The worth of each step, which is βA."""
        # No eigenvalue of A Aᵀ exceeds its largest row sum, and λ² is smaller still.
        safe = 0.5 / np.sqrt(np.max(net.adjacency @ net.in_degree, initial=1))
        return float(self.beta or safe) * net.adjacency

    def fit(self, net: Network, seed: int = 0) -> Scorer:
        """The index on this network. It makes no random choices."""
        step = self.step(net)
        steps = self.steps or _affordable(net, steps_to_converge(step, "beta"))
        ones = np.ones(net.n_nodes)
        return Series(net, step, steps, ones, ones)


@dataclass(frozen=True)
class PersonalizedPageRank:
    r"""The share of its time that a walker who restarts at the source is at the target.

    .. math:: s_{ij} = G_{ij} / \sum_k G_{ik}, \qquad
        G = \sum_{l \ge 0} (d P)^l, \qquad P_{ij} = A_{ij} / k^{out}_i

    An arc is scored by the visits of the walks that do not use it. Weights are ignored.

    Args:
        damping: The chance d of following a random arc. Otherwise, and at a node with
            no successors, the walker restarts.
        steps: It also restarts after this many steps. The default is as in ``Katz``.

    Examples:
        >>> import dirlink_core as dl
        >>> chain = dl.read([("a", "b"), ("b", "c")], format="edges")
        >>> dl.score(chain, [("a", "c")], dl.PersonalizedPageRank(0.5)).round(3)
        array([0.143])

    References:
        Page, Brin, Motwani & Winograd (1999), The PageRank citation ranking: bringing
        order to the web, Stanford InfoLab.
    """

    damping: float = 0.85
    steps: int | None = None

    def __post_init__(self) -> None:
        proper_fraction("damping", self.damping)
        if self.steps is not None:
            whole_number("steps", self.steps, 2)

    def fit(self, net: Network, seed: int = 0) -> Scorer:
        """The index on this network. It makes no random choices."""
        chance = float(self.damping) / np.maximum(net.out_degree, 1)
        step = sp.csr_array(net.adjacency * chance[:, None])
        steps = self.steps or _affordable(net, steps_to_converge(step, "damping"))
        ones = np.ones(net.n_nodes)
        visits = ones + sum_of_powers(step, steps, ones)
        return Series(net, step, steps, 1 / visits, ones)


def steps_to_converge(step: sp.sparray, setting: str) -> int:
    """The length at which walks become negligible, unless ``setting`` is too high."""
    worth = np.ones(step.shape[0])
    for length in range(1, MOST_STEPS + 1):
        check_interrupt()
        worth = step @ worth
        if worth.max() < NEGLIGIBLE:
            return max(length, 2)
        if worth.max() > 1 / NEGLIGIBLE:
            break
    raise ValueError(
        f"With this {setting}, long walks outweigh short ones or fade too slowly to "
        f"be summed; lower {setting}, or leave it at its default."
    )


def _affordable(net: Network, steps: int) -> int:
    most = AFFORDABLE // max(1, net.n_nodes * net.n_arcs)
    return min(steps, max(most, FEWEST_STEPS))


def sum_of_powers(step: sp.sparray, steps: int, values: np.ndarray) -> np.ndarray:
    """(W + W² + … + W to the power ``steps``) times a vector or a matrix."""
    total = np.zeros_like(values)
    for _ in range(steps):
        check_interrupt()
        total = step @ (values + total)
    return total


class Series(Scorer):
    """Scores a pair by its walks of up to some length, times a factor for each end.

    Args:
        net: The network.
        step: The worth of each arc as a step.
        steps: The length of the longest walks.
        source_factor: A factor for each node as a source.
        target_factor: A factor for each node as a target.
    """

    def __init__(
        self,
        net: Network,
        step: sp.csr_array,
        steps: int,
        source_factor: np.ndarray,
        target_factor: np.ndarray,
    ) -> None:
        super().__init__(net)
        self.step, self.steps = step, steps
        self.source_factor, self.target_factor = source_factor, target_factor
        self.block_size = int(np.clip(MOST_ENTRIES // net.n_nodes, 1, MOST_SOURCES))

    @cached_property
    def _step_back(self) -> sp.csr_array:
        return self.step.T.tocsr()

    def _powers(self, sources: np.ndarray, targets: np.ndarray) -> Iterator[Any]:
        """The walks from each source to each target, for lengths of 1 and upwards.

        The targets are distinct and in order.
        """
        # Picking columns copies them, which costs about as much as a step.
        columns = slice(None) if len(targets) == self.net.n_nodes else targets
        walks = self.step[sources]
        yield walks[:, columns]
        for _ in range(2, self.steps):
            check_interrupt()
            if sp.issparse(walks):
                walks = walks @ self.step
                if walks.nnz > DENSE_SHARE * np.prod(walks.shape):
                    walks = walks.toarray(order="F")
            else:  # the same product, but scipy is quicker this way round
                walks = (self._step_back @ walks.T).T
            yield walks[:, columns]
        yield walks @ self._step_back[targets].T  # the costliest step, cut to size

    def _by_length(self, pairs: np.ndarray) -> np.ndarray:
        """The walks of each pair, with a row for each length from 0."""
        walks = np.empty((self.steps + 1, len(pairs)))
        walks[0] = pairs[:, 0] == pairs[:, 1]

        def fill(share: np.ndarray) -> None:
            sources, row = np.unique(pairs[share, 0], return_inverse=True)
            targets, column = np.unique(pairs[share, 1], return_inverse=True)
            for length, power in enumerate(self._powers(sources, targets), start=1):
                walks[length, share] = _dense(power)[row, column]

        order = np.argsort(pairs[:, 0])
        _, source_starts = np.unique(pairs[order, 0], return_index=True)
        cuts = source_starts[self.block_size :: self.block_size]
        in_threads(fill, np.split(order, cuts))
        return walks

    def _avoiding(self, arcs: np.ndarray) -> np.ndarray:
        """The same for arcs i → j, without the walks that use the arc.

        Such a walk goes from i to i without the arc, takes it, and goes on from j.
        """
        i, j = arcs.T
        needed = np.r_[arcs, np.c_[i, i], np.c_[j, i], np.c_[j, j]]
        i_to_j, i_to_i, j_to_i, j_to_j = np.hsplit(self._by_length(needed), 4)
        noise, worth = NEGLIGIBLE * i_to_j, self.step[i, j]
        for length in range(1, self.steps + 1):
            check_interrupt()
            before = i_to_i[length - 1 :: -1]
            i_to_j[length] -= worth * np.einsum("la,la->a", before, j_to_j[:length])
            i_to_i[length] -= worth * np.einsum("la,la->a", before, j_to_i[:length])
        return np.where(i_to_j > noise, i_to_j, 0)

    def score(self, pairs: np.ndarray) -> np.ndarray:
        refuse_long_work(
            self.work(np.unique(pairs[:, 0]), 0),
            task=f"Scoring {len(pairs):,} pairs",
            remedy="ask about fewer sources",
        )
        walks, is_arc = np.empty(len(pairs)), self.net.has_arc(pairs)
        order = np.argsort(pairs[:, 0])
        for count, chosen in ((self._by_length, ~is_arc), (self._avoiding, is_arc)):
            for batch in blocks(order[chosen[order]], MOST_COUNTS // self.steps):
                walks[batch] = count(pairs[batch]).sum(axis=0)
        factors = self.source_factor[pairs[:, 0]] * self.target_factor[pairs[:, 1]]
        return _rounded(factors * walks)

    def scan(
        self, rows: np.ndarray, allowed: np.ndarray, floor: float, most: int
    ) -> Iterator[Scored]:
        targets = np.flatnonzero(allowed).astype(np.int32)
        floor = max(floor, np.nextafter(0, 1))  # which leaves out the zeros
        for block in blocks(rows[self.net.out_degree[rows] > 0], self.block_size):
            walks = np.zeros((len(block), len(targets)), order="F")
            for power in self._powers(block, targets):
                walks += _dense(power)
            factors = np.outer(self.source_factor[block], self.target_factor[targets])
            scores = _rounded(factors * walks)
            yield best_in_rows(self.net, block, targets, scores, floor, most)

    def bounds(self, rows: np.ndarray) -> np.ndarray:
        # No target gets more than if every walk took its best last step to it.
        best_step = self.step.max(axis=1).toarray().ravel()
        walks = sum_of_powers(self.step, self.steps - 1, best_step)
        most = self.source_factor * walks * self.target_factor.max()
        return most[rows] * ROUNDING_MARGIN

    def work(self, rows: np.ndarray, n_targets: int) -> float:
        # The first two steps are sparse, and the others may take every arc.
        dense_steps = max(1, self.steps - 2)
        per_row = dense_steps * self.net.n_arcs / 2 + WORK_PER_ENTRY * n_targets
        return len(rows) * per_row

    def reversed(self) -> Scorer:
        factors = self.target_factor, self.source_factor
        return Series(self.net.reversed(), self._step_back, self.steps, *factors)


def _dense(matrix: Any) -> np.ndarray:
    return matrix.toarray() if sp.issparse(matrix) else matrix


def _rounded(scores: np.ndarray) -> np.ndarray:
    """Single precision hides the order of a sum's terms, so that equal scores tie."""
    return scores.astype(np.float32).astype(float)
