"""From what users pass in to networks and positions."""

from collections.abc import Mapping, Set, Sized
from typing import Any

import numpy as np
import pandas as pd

from .io import as_network
from .io.columns import usual_ends
from .network import Network, counted


def usable_network(net: Any) -> Network:
    """Anything that stands for a network, as a ``Network`` that has arcs to go by."""
    net = as_network(net)
    if net.n_arcs:
        return net
    if net.n_unoriented:
        links = counted(net.n_unoriented, "unoriented link")
        raise ValueError(
            f"The network has no arcs, only {links}; to read each as a pair of mutual "
            "arcs, pass mutual=True to read (--mutual on the command line)."
        )
    raise ValueError(
        "The network has no arcs; "
        "give one with at least one arc between two different nodes."
    )


def pair_positions(net: Network, pairs: Any) -> np.ndarray:
    """Pairs of labels as (m, 2) positions.

    A table's usual column names say which end is which, as they do in ``read``.
    """
    if isinstance(pairs, pd.DataFrame):
        if ends := usual_ends(pairs.columns):
            pairs = pairs.iloc[:, list(ends)]
        # A common type for unlike columns could be float, which rounds long ids.
        are_unlike = pairs.dtypes.nunique() > 1
        pairs = pairs.to_numpy(object if are_unlike else None)
    found = net.positions(_labels_in(pairs)).reshape(-1, 2)
    is_loop = found[:, 0] == found[:, 1]
    if is_loop.any():
        label = net.labels[found[is_loop.argmax(), 0]]
        raise ValueError(
            f"A pair has {label} at both ends; "
            "leave it out, since networks here have no loops."
        )
    return found


def _labels_in(pairs: Any) -> np.ndarray | list:
    """The two ends of the first pair, then those of the second, and so on."""
    if isinstance(pairs, np.ndarray) and pairs.shape[1:] == (2,):
        return np.asarray(pairs).ravel()
    labels: list = []
    for pair in pairs if _is_collection(pairs) else [pairs]:
        is_ordered = _is_collection(pair) and not isinstance(pair, Set | Mapping)
        if not (is_ordered and isinstance(pair, Sized) and len(pair) == 2):
            raise ValueError(
                "pairs must be shaped (m, 2), such as [('a', 'b')], "
                f"but it holds {pair!r}."
            )
        labels.extend(pair)  # type: ignore[arg-type]
    return labels


def node_mask(net: Network, labels: Any) -> np.ndarray:
    """Which nodes are among some labels. A single label will do, and None means all."""
    if labels is None:
        return np.ones(net.n_nodes, bool)
    is_tuple_label = isinstance(labels, tuple) and labels in net.labels.tolist()
    if is_tuple_label or not _is_collection(labels):
        labels = [labels]
    mask = np.zeros(net.n_nodes, bool)
    mask[net.positions(labels)] = True
    return mask


def _is_collection(value: Any) -> bool:
    return np.iterable(value) and not isinstance(value, str)
