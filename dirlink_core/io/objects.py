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
    edges = list(graph.edges(data=True))
    for source, target in graph.graph.get("unoriented", ()):
        if source in graph and target in graph:  # A subgraph inherits the whole list.
            edges.append((source, target, {"direction": "undirected"}))
    frame = pd.DataFrame(edges, columns=["source", "target", "about"], dtype=object)
    abouts = frame.pop("about").tolist()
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
    grid, index = frame.head(TOP), frame.index
    if frame.columns.name is not None and not options.format:  # from crosstab or pivot
        options = options._replace(format="matrix")
    has_labels = index.nlevels == 1 and (
        index.inferred_type == "string"
        or set(map(str, grid.index)) == set(map(str, frame.columns))
        or (options.format == "matrix" and not index.equals(pd.RangeIndex(len(index))))
    )
    has_labels &= not index.equals(pd.RangeIndex(frame.shape[1])) or not index.equals(
        frame.columns
    )
    grid = frame.reset_index(names="", allow_duplicates=True) if has_labels else frame
    if could_be_matrix(grid.head(TOP), options) and (links := read_grid(grid, options)):
        return links
    levels = [name for name in index.names if name is not None]
    is_asked = options.names & {str(name).casefold() for name in levels}
    are_ends = levels[1:] or any(is_named(name, HEADING) for name in levels)
    if is_asked or (
        are_ends and not options.has_ends and not usual_ends(frame.columns)
    ):
        frame = frame.reset_index(allow_duplicates=True)  # as after groupby
    return read_frame(frame, options)
