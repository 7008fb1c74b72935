"""The benchmarks' networks, each written once as a CSV file and as a matrix.

Node 7's label is ``n0000007``.
"""

import os
from functools import cache
from pathlib import Path

import numpy as np
import pandas as pd
import scipy.sparse as sp

import dirlink_core as dl

MOST_PAIRS = 100_000


def with_hubs(m, rng):
    """About ten arcs a node, with heavy-tailed degrees.

    One node is linked to a tenth of the others, half each way.
    """
    n = m // 10
    weight = (np.arange(n) + 10.0) ** -0.65
    ends = [
        rng.permutation(n)[rng.choice(n, m + m // 20, p=weight / weight.sum())]
        for _ in range(2)
    ]
    hub = np.column_stack(
        [np.zeros(n // 10, int), 1 + rng.permutation(n - 1)[: n // 10]]
    )
    hub[::2] = hub[::2, ::-1].copy()
    return _first_distinct(np.r_[hub, np.column_stack(ends)], m)


def in_groups(m, rng):
    """Ten arcs a node, most of them within groups of fifty, and no hubs."""
    n = m // 10
    source = rng.integers(n, size=2 * m)
    near = (source // 50 * 50 + rng.integers(50, size=2 * m)) % n
    target = np.where(rng.random(2 * m) < 0.8, near, rng.integers(n, size=2 * m))
    return _first_distinct(rng.permutation(n)[np.column_stack([source, target])], m)


def _first_distinct(arcs, m):
    arcs = arcs[arcs[:, 0] != arcs[:, 1]]
    return arcs[~pd.Index(dl.Network.keys(arcs)).duplicated()][:m]


def arcs_of(name):
    """A dataset, a test network or a generated one; None if it is not here.

    ``hubs_1000`` is generated, and has 1,000 arcs.
    """
    kind, _, size = name.partition("_")
    if kind in ("hubs", "groups"):
        return (with_hubs if kind == "hubs" else in_groups)(
            int(size), np.random.default_rng(0)
        )
    if name in dl.datasets.names() and dl.datasets.is_local(name):
        return dl.datasets.load(name).arcs
    file = Path(os.environ.get("DIRLINK_TEST_DATA", ""), "networks", f"{name}.txt.gz")
    return np.loadtxt(file, dtype=np.int64) if file.is_file() else None


@cache
def write(name, folder):
    """Write NAME.csv and NAME.npz, and some one-way arcs to ask about.

    Those go in NAME.pairs.csv and NAME.pairs.npy. Returns the numbers of nodes and
    arcs, or None if the network is not here.
    """
    if (arcs := arcs_of(name)) is None:
        return None
    rng, stem = np.random.default_rng(0), Path(folder, name)
    used = np.bincount(arcs.ravel()) > 0
    net = dl.Network.from_positions(range(used.sum()), (np.cumsum(used) - 1)[arcs])
    pairs = rng.permutation(net.arcs[net.one_way])[
        : min(net.one_way.sum() // 10, MOST_PAIRS)
    ]
    pairs = pairs[
        np.argsort(-net.out_degree[pairs[:, 0]] * net.in_degree[pairs[:, 1]])
    ]  # explain takes the first
    sp.save_npz(f"{stem}.npz", net.adjacency, compressed=False)
    np.save(f"{stem}.pairs.npy", pairs)
    labels = (
        np.array([b"n%07d" % node for node in range(net.n_nodes)])
        .view(np.uint8)
        .reshape(-1, 8)
    )
    for suffix, rows in {"csv": rng.permutation(net.arcs), "pairs.csv": pairs}.items():
        comma, newline = (np.full(len(rows), ord(mark), np.uint8) for mark in ",\n")
        text = np.column_stack([labels[rows[:, 0]], comma, labels[rows[:, 1]], newline])
        Path(f"{stem}.{suffix}").write_bytes(b"source,target\n" + text.tobytes())
    return net.n_nodes, net.n_arcs
