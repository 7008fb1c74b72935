"""What a signal gives, and the arithmetic that several signals share."""

from collections.abc import Callable

import numpy as np
import scipy.sparse as sp

from ...compute import kernel
from ...pairs import lists

# From the sources i and targets j of m pairs to columns of m numbers.
Columns = Callable[[np.ndarray, np.ndarray], list[np.ndarray]]

LOOKUP = 16  # a binary search costs about as much as reading this many neighbours


def of_ends(*values: np.ndarray) -> Columns:
    """For each array of values of nodes, the source's and then the target's."""
    return lambda i, j: [value[end] for value in values for end in (i, j)]


def joined(*parts: Columns) -> Columns:
    """The columns of several parts, side by side."""
    return lambda i, j: [column for part in parts for column in part(i, j)]


def mean_over(matrix: sp.sparray, values: np.ndarray) -> np.ndarray:
    """Each node's mean of its neighbours' values; zero if it has none."""
    return matrix @ values / np.maximum(matrix.sum(axis=1), 1)


def product(
    left: sp.sparray, right: sp.sparray, via: np.ndarray | None = None
) -> Callable[[np.ndarray, np.ndarray], np.ndarray]:
    """A function that gives Σₖ left[i, k] via[k] right[j, k], for any i and j.

    These are entries of a product of sparse matrices, which is too large to form.
    """
    rows, columns = _weighted_lists(left), _weighted_lists(right)
    factors = np.ones(left.shape[1]) if via is None else via

    def entries(i: np.ndarray, j: np.ndarray) -> np.ndarray:
        return _dot_products(rows, columns, factors, np.c_[i, j].astype(np.int32))

    return entries


def _weighted_lists(matrix: sp.sparray) -> tuple:
    matrix = sp.csr_array(matrix)
    if not matrix.has_sorted_indices:
        matrix = matrix.sorted_indices()
    return *lists(matrix), np.require(matrix.data, float, "W")


@kernel
def _dot_products(
    rows: tuple, columns: tuple, via: np.ndarray, pairs: np.ndarray
) -> np.ndarray:
    """Quickest when pairs are grouped by source, whose row is then spread out once."""
    row_starts, row_places, row_values = rows
    starts, places, values = columns
    totals = np.zeros(len(pairs))
    spread = np.zeros(len(via))
    own = row_places[:0]
    for k in range(len(pairs)):
        i, j = pairs[k, 0], pairs[k, 1]
        if k == 0 or i != pairs[k - 1, 0]:
            for place in own:
                spread[place] = 0
            own = row_places[row_starts[i] : row_starts[i + 1]]
            for entry in range(row_starts[i], row_starts[i + 1]):
                place = row_places[entry]
                spread[place] = row_values[entry] * via[place]
        total = 0.0
        if starts[j + 1] - starts[j] <= LOOKUP * len(own):
            for entry in range(starts[j], starts[j + 1]):
                total += spread[places[entry]] * values[entry]
        else:  # a hub's column: look the row's few places up in it
            for place in own:
                others = places[starts[j] : starts[j + 1] - 1]
                entry = starts[j] + np.searchsorted(others, place)
                total += spread[place] * values[entry] * (places[entry] == place)
        totals[k] = total
    return totals
