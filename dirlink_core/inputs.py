"""From what users pass in to networks and positions."""

from collections.abc import Mapping, Set, Sized
from typing import Any

import numpy as np
import pandas as pd

from .io import as_network
from .io.columns import usual_ends
from .network import Network, counted


def usable_network(net: Any) -> Network:
    """Anything that stands for a network, as a Network that has arcs to go by."""
    net = as_network(net)
    if not net.n_arcs:
        if net.n_unoriented:
            raise ValueError(
                f"The network has no arcs, only {counted(net.n_unoriented, 'unoriented link')}; to read each as a "
                "pair of mutual arcs, pass mutual=True to read (--mutual on the command line)."
            )
        raise ValueError(
            "The network has no arcs; give one with at least one arc between two different nodes."
        )
    return net


def pair_positions(net: Network, pairs: Any) -> np.ndarray:
    """Anything shaped (m, 2) and holding labels, as positions. A table's usual column names count, as in ``read``."""
    if isinstance(pairs, pd.DataFrame):
        ends = usual_ends(pairs.columns)
        pairs = pairs.iloc[:, list(ends)] if ends else pairs
        pairs = pairs.to_numpy(
            object if pairs.dtypes.nunique() > 1 else None
        )  # Floats would round long ids.
    if isinstance(pairs, np.ndarray) and pairs.ndim == 2 and pairs.shape[1] == 2:
        labels = np.asarray(pairs).ravel()
    else:
        rows = (
            list(pairs)
            if np.iterable(pairs) and not isinstance(pairs, str)
            else [pairs]
        )
        for row in rows:
            if (
                isinstance(row, str | Set | Mapping)
                or not isinstance(row, Sized)
                or len(row) != 2
            ):
                raise ValueError(
                    f"pairs must be shaped (m, 2), such as [('a', 'b')], but it holds {row!r}."
                )
        labels = [label for row in rows for label in row]  # type: ignore[assignment]
    found = net.positions(labels).reshape(-1, 2)
    for node in found[found[:, 0] == found[:, 1], 0][:1]:
        raise ValueError(
            f"A pair has {net.labels[node]} at both ends; leave it out, since networks here have no loops."
        )
    return found


def node_mask(net: Network, labels: Any) -> np.ndarray:
    """Which nodes are among these labels; a single label will do, and None means all."""
    mask = np.full(net.n_nodes, labels is None)
    if labels is not None:
        single = isinstance(labels, str) or not np.iterable(labels)
        single = single or (isinstance(labels, tuple) and labels in net.labels.tolist())
        mask[net.positions([labels] if single else labels)] = True
    return mask
