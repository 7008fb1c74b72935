"""What is already in memory: networkx graphs, DataFrames and matrices."""

from __future__ import annotations

from typing import Any

import numpy as np
import pandas as pd
import scipy.sparse as sp

from dirlink_core.io import columns
from dirlink_core.io.links import ARC, UNDIRECTED, WEIGHTS, Links, Options
from dirlink_core.io.matrices import EITHER, is_matrix, read_matrix
from dirlink_core.network import Network


def read_object(x: Any, options: Options) -> Links:
    """The links of anything but a file. The object is left as it was."""
    try:
        if isinstance(x, pd.DataFrame):
            return _frame_matrix(x, options) or _frame_arcs(x, options)
        if isinstance(x, np.ndarray | list | tuple) and options.format == "edges":
            return _frame_arcs(pd.DataFrame(x), options)
        options.refuse_columns("not one")
        if isinstance(x, np.ndarray) or sp.issparse(x):
            return read_matrix(x)
        if isinstance(x, Network):
            kinds = np.repeat([ARC, UNDIRECTED], [x.n_arcs, x.n_unoriented])
            return Links(x.labels, np.r_[x.arcs, x.unoriented], kinds)
        if hasattr(x, "is_multigraph"):
            return _graph(x)
        raise ValueError(
            "give a path, networkx graph, DataFrame or square matrix; for pairs, pass format='edges'."
        )
    except ValueError as error:
        raise ValueError(f"Cannot read this {type(x).__name__}: {error}") from None


def _graph(graph: Any) -> Links:
    place = {node: i for i, node in enumerate(graph)}
    edges = list(graph.edges(data="weight"))
    # A subgraph inherits the whole list, with links to nodes that it no longer has.
    listed = [
        pair
        for pair in graph.graph.get("unoriented", ())
        if all(node in place for node in pair)
    ]
    pairs = np.array(
        [place[node] for link in edges + listed for node in link[:2]], np.int32
    ).reshape(-1, 2)
    kinds = np.repeat(
        [ARC if graph.is_directed() else UNDIRECTED, UNDIRECTED],
        [len(edges), len(listed)],
    )
    return Links(
        list(place),
        pairs,
        kinds,
        [WEIGHTS] * any(weight is not None for *_, weight in edges),
    )


def _frame_matrix(frame: pd.DataFrame, options: Options) -> Links | None:
    """The frame as an adjacency matrix, or None if it lists arcs."""
    forced = options.format == "matrix"
    named = columns.usual_ends(frame.columns) and not frame.index.equals(frame.columns)
    if not forced and (options.format or options.has_columns or named or frame.empty):
        return None
    if len(frame) + 1 == frame.shape[1] and set(map(str, frame.iloc[:, 0])) == set(
        map(str, frame.columns[1:])
    ):
        frame = frame.set_index(frame.columns[0])
    if not all(map(pd.api.types.is_numeric_dtype, frame.dtypes)):
        if forced:
            raise ValueError(
                "a matrix must hold numbers alone; put the row labels in its index."
            )
        return None
    rows, names, square = (
        frame.index.tolist(),
        frame.columns.tolist(),
        frame.shape[0] == frame.shape[1],
    )
    if isinstance(frame.index, pd.RangeIndex) and not (
        square and names != rows and set(names) == set(rows)
    ):
        values = frame.to_numpy(float, na_value=np.nan) if square else None
        if values is not None and is_matrix(np.nan_to_num(values), forced, headed=True):
            return read_matrix(values, names, names)
    elif square and set(by_text := {str(row): row for row in rows}) == set(
        map(str, names)
    ):
        # read_csv turns row labels into numbers, and leaves column labels as text.
        return read_matrix(
            frame.to_numpy(float, na_value=np.nan),
            rows,
            [by_text[str(name)] for name in names],
        )
    elif not forced and (
        pd.api.types.is_string_dtype(frame.index) or frame.columns.name is not None
    ):
        raise ValueError(EITHER.format(" whose rows and columns have different labels"))
    return (
        read_matrix(frame.to_numpy(float, na_value=np.nan), rows, names)
        if forced
        else None
    )


def _frame_arcs(frame: pd.DataFrame, options: Options) -> Links:
    levels = {str(name).casefold() for name in frame.index.names if name is not None}
    unasked = not options.has_columns and not columns.usual_ends(frame.columns)
    if levels & options.names or (
        unasked and (len(levels) > 1 or any(map(columns.is_usual, levels)))
    ):
        frame = frame.reset_index(
            allow_duplicates=True
        )  # groupby leaves the ends in the index.
    names = frame.columns.tolist()
    top = [list(map(str, column.tolist())) for _, column in frame.head(1000).items()]
    source, target, notes = columns.find_ends(names, top, options)
    ends = [frame.iloc[:, source], frame.iloc[:, target]]
    for numbers, text in (
        ends,
        ends[::-1],
    ):  # read_csv gives each column a type of its own.
        if numbers.dtype.kind in "iu" and pd.api.types.is_string_dtype(text):
            for label in text[text.isin(numbers.drop_duplicates().astype(str))]:
                raise ValueError(
                    f"{label} is a number in one column and text in the other; convert with astype(str)."
                )
    if (
        ends[0].dtype != ends[1].dtype
    ):  # Joining whole numbers to floats would round them.
        ends = [end.astype(object) for end in ends]
    try:
        codes, distinct = pd.factorize(pd.concat(ends))
    except TypeError:
        raise ValueError(
            "its labels are lists or the like; give each row one source and one target."
        ) from None
    labels = pd.Index(np.asarray(distinct), tupleize_cols=False)
    labels = (
        labels
        if labels.inferred_type == "mixed-integer-float"
        else labels.infer_objects()
    )
    pairs = codes.reshape(2, -1).T
    for row in frame.index[
        ((pairs < 0) | np.isin(pairs, np.flatnonzero(labels == ""))).any(axis=1)
    ]:
        raise ValueError(
            f"row {row!r} lacks its source or its target; complete that row or remove it."
        )
    kinds = np.zeros(len(frame), np.int8)
    for j in columns.kind_column(names):
        codes, values = pd.factorize(frame.iloc[:, j], use_na_sentinel=False)
        kinds |= columns.kinds(names[j], values)[codes]
    return Links(labels, pairs, kinds, notes)
