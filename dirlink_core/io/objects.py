"""What is already in memory: networkx graphs, DataFrames and matrices."""

from itertools import chain
from typing import Any

import numpy as np
import pandas as pd
import scipy.sparse as sp

from dirlink_core.network import Network

from .columns import HEADING, TOP, is_named, read_frame, usual_ends
from .matrices import could_be_matrix, read_grid, read_matrix
from .options import Links, Options, ReadError


def read_object(x: Any, options: Options) -> Links:
    """The links of anything but a file. The object is left as it was."""
    if isinstance(x, np.ndarray | list | tuple) and options.format == "edges":
        has_columns = options.has_ends or (options.weight, options.time) != (None, None)
        if isinstance(x, np.ndarray) and len(x) == 2 < x.shape[-1] and not has_columns:
            x = x.T  # an edge_index
        x = pd.DataFrame(x)
    if isinstance(x, pd.DataFrame):
        return _read_dataframe(x, options)
    if isinstance(x, np.ndarray) or sp.issparse(x):
        return read_matrix(x, options)
    if isinstance(x, Network):
        x = x.to_networkx()
    if hasattr(x, "is_multigraph"):
        return _read_networkx(x, options)
    raise ReadError(
        "give a path, a networkx graph, a DataFrame or a square matrix; "
        "for pairs, pass format='edges'.",
        "format",
    )


def _read_networkx(graph: Any, options: Options) -> Links:
    # Three flat lists, since a tuple for each edge would keep the collector busy.
    sources, targets, abouts = [], [], []
    unoriented = [
        (source, target, {"direction": "undirected"})
        for source, target in graph.graph.get("unoriented", ())
        if source in graph and target in graph  # A subgraph inherits the whole list.
    ]
    for source, target, about in chain(graph.edges(data=True), unoriented):
        sources.append(source)
        targets.append(target)
        abouts.append(about)
    frame = pd.DataFrame({"source": sources, "target": targets}, dtype=object)
    for name in dict.fromkeys(chain.from_iterable(abouts)):
        if name not in ("source", "target", "label"):
            default = 1 if name == "weight" else None
            frame[name] = [about.get(name, default) for about in abouts]
    if not graph.is_directed():
        frame["direction"] = "undirected"
    labels = pd.Index(list(graph), tupleize_cols=False)
    nodes = pd.DataFrame(list(graph.nodes.values()), labels)
    return read_frame(frame, options, nodes)


def _read_dataframe(frame: pd.DataFrame, options: Options) -> Links:
    """A matrix or an edge list. Either may keep labels in its index."""
    is_pivoted = frame.columns.name  # as by crosstab or pivot
    if is_pivoted and not (options.format or options.has_ends):
        options = options._replace(format="matrix")
    grid = frame
    if _has_row_labels(frame, options):
        grid = frame.reset_index(names="", allow_duplicates=True)
    if could_be_matrix(grid.head(TOP), options) and (links := read_grid(grid, options)):
        return links

    levels = [str(name).casefold() for name in frame.index.names if name is not None]
    could_be_ends = len(levels) > 1 or any(is_named(name, HEADING) for name in levels)
    has_ends = options.has_ends or usual_ends(frame.columns)
    if options.names.intersection(levels) or (could_be_ends and not has_ends):
        frame = frame.reset_index(allow_duplicates=True)  # as after groupby
    return read_frame(frame, options)


def _has_row_labels(frame: pd.DataFrame, options: Options) -> bool:
    """Whether the index could label a matrix's rows, and does not just count them."""
    index = frame.index
    if index.nlevels > 1 or (
        isinstance(index, pd.RangeIndex) and index.equals(frame.columns)
    ):
        return False
    if options.format == "matrix" and not index.equals(pd.RangeIndex(len(index))):
        return True
    rows = set(map(str, index[: frame.shape[1] + 1]))
    return rows == set(map(str, frame.columns)) or index.inferred_type == "string"
