"""Adjacency matrices: in memory, and among tables, where one must first be told from an edge list."""

from __future__ import annotations

from itertools import zip_longest
from typing import Any

import numpy as np
import pandas as pd
import scipy.sparse as sp

from dirlink_core.io.cells import is_number
from dirlink_core.io.links import WEIGHTS, Links, Options, numbered

WORDS = {"": 0.0, "false": 0.0, "true": 1.0, "inf": np.inf}
EITHER = (
    "it could be an edge list or a matrix{}; say which with format='edges' or format='matrix' (arcs from rows to "
    "columns)."
)


def read_matrix(matrix: Any, rows: Any = None, columns: Any = None) -> Links:
    """An arc for each entry that is not zero. With labels, rows and columns are matched by them."""
    matrix = matrix if sp.issparse(matrix) else np.asarray(matrix)
    if matrix.ndim != 2 or (rows is None and matrix.shape[0] != matrix.shape[1]):
        raise ValueError(
            f"a matrix must be square, not of shape {matrix.shape}; for pairs, pass format='edges'."
        )
    if matrix.dtype.kind not in "biuf":
        raise ValueError(
            f"a matrix must hold real numbers, not {matrix.dtype}; for pairs, pass format='edges'."
        )
    if sp.issparse(matrix):
        entries = sp.csr_array(matrix, copy=True)
        entries.sum_duplicates()
        entries.eliminate_zeros()
        pairs, values = np.column_stack(entries.tocoo().coords), entries.data
    else:
        pairs, values = np.argwhere(matrix), matrix[matrix != 0]
    labels: Any = range(matrix.shape[0])
    if rows is not None and columns is not None:
        for side in map(pd.Series, (rows, columns)):
            for label in side[side.duplicated() | (side == "")].tolist():
                raise ValueError(
                    f"the matrix has the label {label!r} twice, or empty; give each node its own."
                )
        codes, labels = pd.factorize(
            pd.Series([*rows, *columns]), use_na_sentinel=False
        )
        pairs = codes[pairs + np.array([0, len(rows)])]
    for i, j in pairs[np.isnan(values)]:
        raise ValueError(
            f"the matrix has NaN or text from {labels[i]} to {labels[j]}; write 0 for no arc."
        )
    return Links(labels, pairs, notes=[WEIGHTS] * bool((values != 1).any()))


def read_grid(rows: list[list[str]], options: Options) -> Links | None:
    """A table of text as a matrix, or None if it is an edge list."""
    forced = options.format == "matrix"
    grid = np.array(list(zip_longest(*rows, fillvalue="")), object).T
    filled = np.flatnonzero((grid != "").any(axis=0))
    headed = options.header is not False and len(grid) > 1
    grid = grid[:, filled[0] : filled[-1] + 1] if len(filled) else grid
    if headed and grid[0, 0] and not grid[0, -1] and grid.shape[1] > 2:
        grid[0] = np.roll(grid[0], 1)  # R leaves out the corner.
    codes, distinct = pd.factorize(grid.ravel())
    values = np.array([_value(cell) for cell in distinct])[codes].reshape(grid.shape)
    (height, width), corner, top, side = (
        grid.shape,
        grid[0, 0],
        grid[0, 1:],
        grid[1:, 0],
    )
    numeric = (
        values[1:, 1:].size > 0 and np.isnan(values[1:, 1:]).mean() <= 0.5 and width > 2
    )
    if len(spelled := {label.casefold(): label for label in side}) == len(side) and set(
        top
    ) != set(side):
        top = np.array([spelled.get(label.casefold(), label) for label in top], object)
    named_rows = np.isnan(values[1:, 0]).all() and height > 1

    if (
        headed
        and numeric
        and set(top) == set(side)
        and (not is_number(corner) or width > 4)
    ):
        body, labels = values[1:, 1:], (side, top)
    elif (
        len({len(row) for row in rows[1:]}) > 1
        and width < 6
        and not forced
        and is_number(grid[-1, 0])
    ):
        return None  # Arcs, of which only some have a weight.
    elif (
        width == 2
        and not forced
        and is_number(corner)
        and not np.isin(values[1:], (0, 1)).all()
    ):
        return None  # Arcs between numbered nodes.
    elif (
        headed
        and height == width + 1
        and len(set(grid[0])) == width
        and is_matrix(values[1:], forced, True)
    ):
        body, labels = values[1:], (grid[0], grid[0])
    elif width == height + 1 and named_rows and is_matrix(values[:, 1:], forced):
        body, labels = values[:, 1:], (grid[:, 0], grid[:, 0])
    elif (
        height == width and corner and not options.header and is_matrix(values, forced)
    ):
        body, labels = values, (np.array(numbered(width, first=0)),) * 2
    elif (
        forced
        and headed
        and numeric
        and (named_rows or not is_number(corner))
        and len(set(side)) == len(side)
    ):
        body, labels = values[1:, 1:], (side, top)
    elif forced:
        raise ValueError(
            f"its {height} rows and {width} columns are no square of numbers; it may be cut off."
        )
    else:
        inner = values[1:, 1:]
        if numeric and not options.has_columns:
            zeros = width > 3 and (inner == 0).mean() > 0.25
            begun = (
                height > 2
                and not is_number(corner)
                and list(side) == list(top[: len(side)])
            )
            labelled = named_rows and (
                not corner or zeros or (width > 3 and set(top) & set(side))
            )
            mostly_zeros = zeros and (
                np.isin(inner, (0, 1)).all()
                or (height == width and not corner)
                or width > 20
            )
            cornered = zeros and not corner and np.isnan(values[1:, 0]).any()
            if (
                begun
                or cornered
                or ((labelled or mostly_zeros) and not np.isnan(inner[:, 0]).any())
            ):
                raise ValueError(
                    EITHER.format(
                        " that is cut off, or whose rows and columns have different labels"
                    )
                )
        return None
    options.refuse_columns("a matrix, unless you pass format='edges'")
    if len(rows[-1]) < min(map(len, rows[1:-1]), default=0):
        raise ValueError("the last row of the matrix is short; it may be cut off.")
    # The diagonal is often struck out, with NA or a dash.
    return read_matrix(
        np.where(np.isnan(body) & np.equal.outer(*labels), 0, body), *labels
    )


def is_matrix(square: np.ndarray, forced: bool = False, headed: bool = False) -> bool:
    """Whether a square of numbers is a matrix, rather than as many arcs as there happen to be columns."""
    n, loops = len(square), np.nan_to_num(square.diagonal()).any()
    if np.isnan(square[~np.eye(n, dtype=bool)]).any():
        return False
    if forced or n > 5 or (n > 2 and (not loops or np.isin(square, (0, 1)).all())):
        return True
    if (
        (square[:, 2:] == 0).any()
        or (n > 2 and (square[:, :2] % 1 > 0).any())
        or (headed and n == 2 and not loops)
    ):
        raise ValueError(EITHER.format(""))
    return False


def _value(cell: str) -> float:
    # Only zero or not matters, so a comma may be a decimal mark or separate thousands.
    if not is_number(cell):
        return WORDS.get(cell.casefold(), np.nan)
    whole, _, rest = cell.replace("−", "-").replace(",", ".").partition(".")
    return float(f"{whole}.{rest.replace('.', '')}" if rest else whole)
