"""HOPE: source and target embeddings, from a sparse SVD of Katz's matrix."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import partial

import numpy as np

from ..checks import proper_fraction, whole_number
from ..compute import plain_blas
from ..network import Network
from .base import ROUNDING_MARGIN, WORK_PER_ENTRY, Scored, Scorer, best_in_rows, blocks
from .series import MOST_ENTRIES, Katz, steps_to_converge, sum_of_powers

MOST_DIMENSIONS = 64  # by default; the solver holds twice as many numbers for each node
TOLERANCE = 1e-2  # the solver squares it, and ends far closer unless values nearly tie
GRID_BITS = 26  # half of a double's digits, so that a product of two is exact


@dataclass(frozen=True)
class Hope:
    r"""The best approximation of low rank to the matrix S of ``Katz`` scores.

    .. math:: s_{ij} = \sum_{k=1}^{K} \sigma_k u_{ik} v_{jk}, \qquad
        S = \sum_{l \ge 1} \beta^l A^l = U \Sigma V^T

    So each node has one vector as a source and another as a target. A low rank cannot
    fit an arc that follows no pattern, so such an arc scores little. Weights are
    ignored, and scores may be negative.

    Args:
        dimensions: The rank K, which is always less than the number of nodes n. By
            default it is half the square root of n, and at most 64.
        beta: The factor β, with the same default as in ``Katz``.

    Examples:
        >>> import dirlink_core as dl
        >>> arcs = [("grass", "hare"), ("grass", "vole"), ("clover", "hare")]
        >>> web = dl.read(arcs, format="edges")
        >>> dl.score(web, [("clover", "vole")], dl.Hope(1, beta=0.5)).round(3)
        array([0.224])

    References:
        Ou, Cui, Pei, Zhang & Zhu (2016), Asymmetric transitivity preserving graph
        embedding, KDD 2016, 1105–1114.
    """

    dimensions: int | None = None
    beta: float | None = None

    def __post_init__(self) -> None:
        if self.dimensions is not None:
            whole_number("dimensions", self.dimensions, 1)
        if self.beta is not None:
            proper_fraction("beta", self.beta)

    def fit(self, net: Network, seed: int = 0) -> "Embedding":
        """Embed this network. The result does not depend on the seed."""
        from scipy.sparse.linalg import LinearOperator, svds

        n = net.n_nodes
        if not net.n_arcs:
            return Embedding(net, np.zeros((n, 1)), np.zeros((n, 1)))
        rank = self.dimensions or min(int(np.ceil(n**0.5 / 2)), MOST_DIMENSIONS)
        step = Katz(self.beta).step(net)
        steps = steps_to_converge(step, "beta")
        forwards = partial(sum_of_powers, step, steps)
        backwards = partial(sum_of_powers, step.T, steps)
        katz = LinearOperator((n, n), forwards, backwards, forwards, dtype=float)
        with plain_blas():
            u, sigma, vt = svds(katz, min(rank, n - 1), tol=TOLERANCE, rng=0)
        return Embedding(net, u * sigma**0.5, vt.T * sigma**0.5)


class Embedding(Scorer):
    """Scores a pair by the dot product of its source's and its target's vectors.

    Attributes:
        as_source: A vector for each position.
        as_target: Another, of the same length.
    """

    def __init__(
        self, net: Network, as_source: np.ndarray, as_target: np.ndarray
    ) -> None:
        super().__init__(net)
        self.as_source, self.as_target = _on_grid(as_source), _on_grid(as_target)

    def score(self, pairs: np.ndarray) -> np.ndarray:
        scores = []
        for block in blocks(pairs, MOST_ENTRIES // self.as_source.shape[1]):
            sources, targets = block.T
            scores.append(np.vecdot(self.as_source[sources], self.as_target[targets]))
        return np.concatenate(scores)

    def scan(
        self, rows: np.ndarray, allowed: np.ndarray, floor: float, most: int
    ) -> Iterator[Scored]:
        targets = np.flatnonzero(allowed).astype(np.int32)
        vectors = self.as_target[targets].T
        for block in blocks(rows, MOST_ENTRIES // max(1, len(targets))):
            with plain_blas():
                scores = self.as_source[block] @ vectors
            yield best_in_rows(self.net, block, targets, scores, floor, most)

    def bounds(self, rows: np.ndarray) -> np.ndarray:
        # A dot product is at most the product of the lengths.
        longest = np.linalg.norm(self.as_target, axis=1).max()
        lengths = np.linalg.norm(self.as_source[rows], axis=1)
        return lengths * longest * ROUNDING_MARGIN

    def work(self, rows: np.ndarray, n_targets: int) -> float:
        return WORK_PER_ENTRY * len(rows) * n_targets

    def reversed(self) -> Scorer:
        return Embedding(self.net.reversed(), self.as_target, self.as_source)


def _on_grid(vectors: np.ndarray) -> np.ndarray:
    """Round to multiples of a power of two, so that dot products are exact.

    Then a score is the same however its terms are added, and the solver's noise does
    not break ties.
    """
    _, exponent = np.frexp(np.linalg.norm(vectors, axis=1).max())
    spacing = 2.0 ** (exponent - GRID_BITS)
    return np.ascontiguousarray(np.round(vectors / spacing) * spacing)
