"""Files, graphs, tables and matrices to ``Network``."""

from __future__ import annotations

import logging
import os
import re
from pathlib import Path
from typing import Any

import numpy as np

from dirlink_core.io.files import FORMATS, read_file
from dirlink_core.io.links import Column, Options, ReadError
from dirlink_core.io.objects import read_object
from dirlink_core.network import Network


def read(
    path: Any,
    source: Column = None,
    target: Column = None,
    *,
    header: bool | None = None,
    encoding: str = "utf-8",
    mutual: bool = False,
    format: str | None = None,
    sheet: str | int | None = None,
    weight: Any = None,
    time: Any = None,
    nodes: Any = None,
    reverse: bool = False,
) -> Network:
    """Read a network. For a file, one line on stderr (the logger ``dirlink``) accounts for its rows.

    Args:
        path: A file, plain or compressed; or a networkx graph, a DataFrame or a square matrix.
        source: The column that arcs leave, by name or by position from 0. Usual names are found unasked.
        target: The column that arcs enter.
        header: Whether the first row names the columns. Needed only where it could be an arc too.
        encoding: The encoding of a text file.
        mutual: Read undirected links as two arcs each, instead of leaving them unoriented.
        format: Overrides the guess: edges, matrix, pajek, gml, graphml, gexf, mtx or sif.
        sheet: The sheet of a workbook, file of a zip or network of a file, by name or by position from 0.

    Raises:
        ValueError: If the input is damaged or could be read in two ways. The message names the remedy.

    >>> import pandas as pd
    >>> read(pd.DataFrame({"to": ["hare", "fox"], "from": ["grass", "hare"]}))
    <Network: 3 nodes, 2 arcs (such as grass → hare); 0 loops dropped; 0 repeats merged; columns from → to>
    """
    from dirlink_core import datasets

    if isinstance(path, str) and path in datasets.names() and not os.path.isfile(path):
        return datasets.load(path)
    if weight is not None or time is not None or nodes is not None or reverse:
        net = _with_records(path, Options(source, target), weight, time, nodes)
        return net.reversed() if reverse else net
    net = parse(
        path,
        source,
        target,
        header=header,
        encoding=encoding,
        mutual=mutual,
        format=format,
        sheet=sheet,
    )
    if isinstance(path, str | os.PathLike):
        logging.getLogger("dirlink").warning("%s: %s", Path(path).name, net.summary())
    return net


def _with_records(
    frame: Any, options: Options, weight: Any, time: Any, nodes: Any
) -> Network:
    """A DataFrame of arcs, with its weights, times and table of nodes."""
    links = read_object(frame, options)
    labels, traits = links.labels, None
    if nodes is not None:
        nodes = nodes if nodes.index.name else nodes.set_index(nodes.columns[0])
        labels = labels.append(nodes.index.difference(labels))
        traits = nodes.reindex(labels) if nodes.shape[1] else None
    weights = None if weight is None else frame[weight]
    times = None if time is None else frame[time]
    return Network.from_positions(
        labels, links.pairs, weights=weights, times=times, traits=traits
    )


def parse(
    path: Any,
    source: Column = None,
    target: Column = None,
    *,
    mutual: bool = False,
    **options: Any,
) -> Network:
    """``read`` without the line on stderr."""
    given = Options(source, target, **options)
    if given.format not in (None, *FORMATS):
        raise ValueError(
            f"There is no format {given.format!r}; choose from {', '.join(FORMATS)}."
        )
    reader = read_file if isinstance(path, str | os.PathLike) else read_object
    try:
        return reader(path, given).network(mutual)
    except ValueError as error:
        used = [name for name in vars(given) if re.search(rf"\b{name}=", str(error))]
        raise ReadError(str(error), *used) from None


def as_network(x: Any) -> Network:
    """A ``Network`` as it is, and anything else through ``read``."""
    return x if isinstance(x, Network) else read(x)


def read_pairs(
    path: Any,
    source: Column = None,
    target: Column = None,
    *,
    header: bool | None = None,
    encoding: str = "utf-8",
) -> np.ndarray:
    """The rows of an edge list as (m, 2) labels, in file order, with loops and repeats kept."""
    links = read_file(path, Options(source, target, header, encoding, format="edges"))
    return np.asarray(links.labels, object)[links.pairs]
