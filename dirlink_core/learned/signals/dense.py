"""Dense linear algebra, for the signals that only smaller networks can afford.

These signals predict a node's arcs as a weighted sum of other nodes' arcs. The nodes
that may be drawn on are the *anchors*, and ``weights`` has a column for each.
"""

from typing import Any, NamedTuple

import numpy as np
import scipy.sparse as sp
from scipy.linalg import get_lapack_funcs

from ...network import Network

# Single precision halves the time. Up to this many nodes, double is cheap enough, and
# gives the same results on every processor.
SMALL = 500
TINY = 150  # nodes; up to here, a sparse matrix costs more to handle than it saves
MOST_WEIGHTS = 800_000  # nodes × anchors, so that time grows gently with size
UNHEARD = -15  # a log weight below this is no weight, and would slow the arithmetic


class Predictions(NamedTuple):
    """Every entry (i, j) of the adjacency matrix, predicted in three ways."""

    by_row: np.ndarray  # do nodes like i point at j?
    by_column: np.ndarray  # does i point at nodes like j?
    by_both: np.ndarray  # do nodes like i point at nodes like j?


def precision_for(net: Network) -> type:
    """The type of float that a network's size calls for."""
    return float if net.n_nodes <= SMALL else np.float32


def for_algebra(matrix: sp.sparray) -> Any:
    """A network's matrix, in the form and the precision that its size calls for."""
    n = matrix.shape[0]
    if n <= TINY:
        return matrix.toarray()
    return sp.csr_array(matrix, dtype=float if n <= SMALL else np.float32)


def anchors_of(net: Network) -> np.ndarray:
    """The nodes with arcs, or as many of the busiest as can be afforded."""
    count = min(np.count_nonzero(net.degree), MOST_WEIGHTS // net.n_nodes)
    return np.argsort(-net.degree, kind="stable")[:count]


def predict(arcs: Any, anchors: np.ndarray, weights: np.ndarray) -> Predictions:
    """Predict a matrix, sparse or dense, from its anchors' rows and columns."""
    by_row = weights @ arcs[anchors]
    by_column = arcs[:, anchors] @ weights.T
    return Predictions(by_row, by_column, by_row[:, anchors] @ weights.T)


def vote_weights(merit: np.ndarray, anchors: np.ndarray) -> np.ndarray:
    """Weights in proportion to exp(merit), with no node voting for itself."""
    own = anchors, np.arange(len(anchors))
    merit[own] = -np.inf
    say = np.exp(np.maximum(merit - merit.max(axis=1, keepdims=True), UNHEARD))
    say[own] = 0
    return say / say.sum(axis=1, keepdims=True)


def ridge_weights(kernel: np.ndarray, anchors: np.ndarray, ridge: float) -> np.ndarray:
    """The weights of kernel ridge regression, with each anchor left out of its own."""
    inverse = _inverse(kernel[anchors], ridge)
    others = np.delete(np.arange(len(kernel)), anchors)
    weights = np.empty_like(kernel)
    weights[others] = kernel[others] @ inverse
    # Leaving one out has a closed form, so a single inverse serves every anchor.
    weights[anchors] = -inverse / inverse.diagonal()[:, None]
    weights[anchors, np.arange(len(anchors))] = 0
    return weights


def _inverse(matrix: np.ndarray, ridge: float) -> np.ndarray:
    """(matrix + ridge × I)⁻¹, by Cholesky's method. Overwrites the matrix."""
    diagonal = np.diag_indices_from(matrix)
    matrix[diagonal] += ridge
    factorise, invert = get_lapack_funcs(("potrf", "potri"), (matrix,))
    factor, _ = factorise(matrix.T, overwrite_a=True)
    upper, _ = invert(factor, overwrite_c=True)
    whole = upper + upper.T
    whole[diagonal] /= 2
    return whole
