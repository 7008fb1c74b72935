"""Adjacency matrices, and how to tell one from an edge list."""

import re
from typing import Any

import numpy as np
import pandas as pd
import scipy.sparse as sp

from .columns import NO_END, TOP, has_header, is_named, read_frame, usual_ends
from .options import Links, Options, ReadError
from .values import TOTAL, has_text, to_numbers

MOST_DECLARED_NODES = 20_000_000
WIDEST_EDGE_LIST = 5  # A wider square of bare numbers is a matrix.


def numbered(n: int, first: int = 1) -> range:
    """Labels for nodes that a file only counts."""
    if n > MOST_DECLARED_NODES:
        raise ValueError(
            f"it declares {n:,} nodes, past the limit of {MOST_DECLARED_NODES:,}; "
            "use an edge list."
        )
    return range(first, first + n)


def read_matrix(matrix: Any, options: Options, axes: Any = None) -> Links:
    """An arc from row to column for each entry that is not zero.

    ``axes`` labels the rows and the columns. Without it, the matrix must be square.
    """
    axes = axes or [numbered(n, first=0) for n in set(matrix.shape)] * matrix.ndim
    if len(axes) != 2 or matrix.dtype.kind not in "biuf":
        raise ReadError(
            f"a matrix must be a square of real numbers, not {matrix.dtype} of shape "
            f"{matrix.shape}; for pairs or an edge_index, pass format='edges'.",
            "format",
        )
    rows, columns = map(pd.Index, axes)
    entries = sp.coo_array(matrix).tocsr().tocoo()  # which adds up any repeats
    arcs = pd.DataFrame({"source": rows[entries.row], "target": columns[entries.col]})
    if (entries.data != 1).any():
        arcs["weight"] = entries.data.astype(float)
        # The diagonal is often struck out, with NA or a dash.
        for source, target, _ in arcs[arcs["weight"].isna()].to_numpy(object):
            if source != target:
                raise ValueError(
                    f"the matrix has NaN or text from {source} to {target}; "
                    "write 0 for no arc."
                )
    return read_frame(arcs.fillna(1), options, pd.DataFrame(index=rows.append(columns)))


def could_be_matrix(top: pd.DataFrame, options: Options) -> bool:
    """Whether the top of a table is numbers, but for a first column of labels."""
    if options.format or options.has_ends or top.empty:
        return options.format == "matrix"
    top = _without_margins(top)
    first, *others = top.astype(str).fillna("").to_numpy(object).T
    # Prey and predator may be the nodes of a matrix, but then they head rows too.
    if usual_ends(top.columns) and not set(top.columns[1:]) <= set(first):
        return False
    is_long_list = len(top) == TOP and len(others) < 50 and not has_text(first)
    return not is_long_list and not has_text(set(np.ravel(others)))


def read_grid(frame: pd.DataFrame, options: Options) -> Links | None:
    """A table of numbers as a matrix, or None if it is an edge list after all."""
    frame = _without_margins(frame)
    first = frame.iloc[:, 0].astype(str).fillna("")
    is_headed = has_header(frame)
    n, width = frame.shape
    is_square = n == width and frame.columns[0] != "" and not has_text(first)
    if is_square and not (is_headed and _rises(first)):
        values, axes = _numbers(frame, options), [frame.columns] * 2
        is_matrix = _is_plain(values)
    else:
        values = _numbers(frame.iloc[:, 1:], options)
        rows = pd.Index(frame.iloc[:, 0].to_numpy())
        if is_headed:
            axes = [rows, _as_rows(frame.columns[1:], rows)]
            is_matrix = _heads_matrix(axes[1], rows, values)
        else:  # The columns are in the order of the rows.
            axes = [rows, rows]
            is_matrix = has_text(first) and _is_plain(values)

    fits = values.shape == tuple(map(len, axes))
    if fits and (is_matrix or options.format):
        return _read_labelled(values, axes, options)
    is_sparse = width > 2 and np.mean(values == 0) > 0.3
    if options.format or is_sparse or (n == 2 and width > 3 and not is_headed):
        remedy = "pass format='matrix'" if fits else "it is cut off or needs labels"
        raise ReadError(
            f"it could be a matrix; if it is, {remedy}. "
            "For rows of arcs or an edge_index, pass format='edges'.",
            "format",
        )
    return None


def _without_margins(frame: pd.DataFrame) -> pd.DataFrame:
    """Without the columns that have neither a name nor a cell."""
    has_name = [isinstance(name, str) and name != "" for name in frame.columns]
    return frame.loc[:, frame.ne("").any().to_numpy(bool) | has_name]


def _rises(cells: pd.Series) -> bool:
    """Whether a column holds rising positive numbers, as ids do."""
    numbers = pd.to_numeric(cells, errors="coerce")
    return bool(np.all(np.diff(numbers, prepend=0) >= 1))


def _is_plain(square: np.ndarray) -> bool:
    """Whether a square is too wide, or too like a matrix, to be a list of arcs."""
    has_loops = np.nan_to_num(square.diagonal()).any()
    is_like = len(square) > 2 and (not has_loops or _is_binary(square))
    return is_like or len(square) > WIDEST_EDGE_LIST


def _heads_matrix(headings: pd.Index, rows: pd.Index, values: np.ndarray) -> bool:
    """Whether headings are nodes, rather than the names of an edge list's columns."""
    if headings.isin(rows).sum() >= max(len(headings) - 1, 2):  # One may be "Total".
        return True
    n_known = sum(is_named(heading, NO_END) for heading in headings)
    if len(headings) < 2 or 2 * n_known >= len(headings) or not rows.is_unique:
        return False
    return has_text(map(str, rows)) or (len(rows) > 2 and _is_binary(values))


def _read_labelled(values: np.ndarray, axes: list, options: Options) -> Links:
    """A matrix with these labels for its rows and columns, without any totals."""
    if any(axis.has_duplicates or "" in axis or axis.hasnans for axis in axes):
        raise ValueError("the matrix has a label twice, or a blank one; mend it.")
    kept = [~axis.astype(str).str.fullmatch(TOTAL) for axis in axes]
    for mask, lines in zip(kept, (values, values.T), strict=True):
        mask[-1] &= not _ends_with_sums(np.nan_to_num(lines))
    rows, columns = (axis[mask] for axis, mask in zip(axes, kept, strict=True))
    is_cut = len(rows) < len(columns) and columns[: len(rows)].equals(rows)
    if is_cut and not options.format:
        raise ReadError(
            "its matrix seems cut off; if it is whole, pass format='matrix'.", "format"
        )
    links = read_matrix(values[np.ix_(*kept)], options, [rows, columns])
    links.notes.append(f"a matrix from {len(rows)} rows to {len(columns)} columns")
    return links


def _ends_with_sums(rows: np.ndarray) -> bool:
    """Whether the last row adds up the others, whatever it is called."""
    above, last = rows[:-1], rows[-1]
    exceeds = last > above.max(axis=0, initial=0)
    return exceeds.sum() > 1 and np.allclose(above.sum(axis=0), last, atol=0)


def _is_binary(values: np.ndarray) -> bool:
    return bool(np.isin(values, (0, 1)).all())


def _as_rows(headings: pd.Index, rows: pd.Index) -> pd.Index:
    """Each heading as the row that it stands for, where R or a typist has changed it.

    R heads the rows "red fox", "101" and any third with red.fox, X101 and V3.
    """
    spellings = {
        f"v{i}": x for i, x in enumerate(rows, 1) if len(rows) == len(headings)
    }
    for row in rows:
        plain = str(row).casefold()
        dotted = re.sub(r"\W", ".", plain)
        spellings |= dict.fromkeys(["x" + dotted, dotted, plain], row)
    return headings.map(
        lambda x: x if x in rows else spellings.get(str(x).casefold(), x)
    )


def _numbers(cells: pd.DataFrame, options: Options) -> np.ndarray:
    """The entries as floats. A blank is 0, and any other text is NaN."""
    entries = cells.to_numpy()
    if entries.dtype != object:
        return entries.astype(float)
    codes, distinct = pd.factorize(entries.ravel(), use_na_sentinel=False)
    text = pd.Series(distinct).replace("", "0").astype(str)
    if options.weight is None:  # Only zero matters, so a comma may mean either thing.
        text = text.str.replace(",", "")
    return to_numbers(text).to_numpy()[codes].reshape(cells.shape)
