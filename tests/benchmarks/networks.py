"""The benchmarks' networks, each written once as a CSV file and as a matrix.

Node 7's label is ``n0000007``.
"""

import json
import os
from dataclasses import dataclass, field
from functools import cache
from pathlib import Path

import networkx as nx
import numpy as np
import pandas as pd
import pyarrow as pa
import scipy.sparse as sp
from pyarrow import csv

import dirlink_core as dl

MOST_PAIRS = 100_000
MOST_SOURCES = 1000


@dataclass(frozen=True)
class Source:
    """Arcs, with any columns for them and for the nodes.

    Nodes without arcs are dropped, unless ``n_nodes`` is given.
    """

    arcs: np.ndarray
    events: dict = field(default_factory=dict)
    traits: dict = field(default_factory=dict)
    n_nodes: int = 0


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


def with_history(m, rng):
    """Events on a tenth as many nodes, with weights, dates and three traits.

    Activity is heavy-tailed, half of the events stay in a group of fifty, and each
    source is busy for a season of its own. So times and traits both say something.
    """
    n = m // 10
    activity = rng.permutation((np.arange(n) + 10.0) ** -0.65)
    source, far = rng.choice(n, (2, m), p=activity / activity.sum())
    near = (source // 50 * 50 + rng.integers(50, size=m)) % n
    target = np.where(rng.random(m) < 0.5, near, far)
    target = np.where(target == source, (target + 1) % n, target)
    days = rng.uniform(0, 1000, n)[source] + rng.exponential(100, m)
    seconds = (days % 1000 * 86400).astype("timedelta64[s]")
    events = {
        "weight": rng.geometric(0.3, m),
        "time": np.datetime64("2020-01-01") + seconds,
    }
    traits = {
        "region": np.array(list("abcdefghijklmnopqrst"))[np.arange(n) // 50 % 20],
        "kind": rng.choice(["x", "y", "z", ""], n),
        "size": (activity / activity.min() * rng.lognormal(size=n)).round(2),
    }
    return Source(np.column_stack([source, target]), events, traits)


def _first_distinct(arcs, m):
    arcs = arcs[arcs[:, 0] != arcs[:, 1]]
    return arcs[~pd.Index(dl.Network.keys(arcs)).duplicated()][:m]


def source_of(name):
    """A dataset, a test network or a generated one; None if it is not here.

    ``hubs_1000`` is generated with 1,000 arcs, and ``sparse_1000`` with 1,000 nodes.
    """
    kind, _, size = name.partition("_")
    rng = np.random.default_rng(0)
    if kind == "events":
        return with_history(int(size), rng)
    if kind in ("hubs", "groups"):
        return Source((with_hubs if kind == "hubs" else in_groups)(int(size), rng))
    if kind == "sparse":
        return Source(np.array([[0, 1], [1, 2]]), n_nodes=int(size))
    if name in dl.datasets.names() and dl.datasets.is_local(name):
        return Source(dl.datasets.load(name).arcs)
    file = Path(os.environ.get("DIRLINK_TEST_DATA", ""), "networks", f"{name}.txt.gz")
    return Source(np.loadtxt(file, dtype=np.int64)) if file.is_file() else None


@cache
def write(name, folder):
    """Write NAME.csv and NAME.npz, any NAME.nodes.csv, and things to ask about.

    Some one-way arcs go in NAME.pairs.csv and NAME.pairs.npy, and some nodes in
    NAME.sources.txt and NAME.sources.npy. Returns the numbers of nodes and arcs, or
    None if the network is not here.
    """
    if (source := source_of(name)) is None:
        return None
    rng, stem = np.random.default_rng(0), Path(folder, name)
    used = np.bincount(source.arcs.ravel()) > 0
    arcs = (np.cumsum(used) - 1)[source.arcs]
    n = source.n_nodes or used.sum()
    net = dl.Network.from_positions(range(n), arcs, weights=source.events.get("weight"))
    sp.save_npz(f"{stem}.npz", net.weighted, compressed=False)

    labels = pa.array([f"n{node:07}" for node in range(n)])
    events = pa.table(_ends(labels, arcs) | source.events)
    _write_csv(events.take(rng.permutation(len(arcs))), f"{stem}.csv")
    if source.traits:
        traits = {trait: values[used] for trait, values in source.traits.items()}
        _write_csv(pa.table({"node": labels} | traits), f"{stem}.nodes.csv")

    n_pairs = min(net.one_way.sum() // 10, MOST_PAIRS)
    pairs = rng.permutation(net.arcs[net.one_way])[:n_pairs]
    paths = net.out_degree[pairs[:, 0]] * net.in_degree[pairs[:, 1]]
    pairs = pairs[np.argsort(-paths)]  # explain takes the first
    np.save(f"{stem}.pairs.npy", pairs)
    _write_csv(pa.table(_ends(labels, pairs)), f"{stem}.pairs.csv")

    sources = np.sort(rng.permutation(n)[:MOST_SOURCES])
    np.save(f"{stem}.sources.npy", sources)
    np.savetxt(f"{stem}.sources.txt", sources, "n%07d")
    return net.n_nodes, net.n_arcs


def _ends(labels, arcs):
    return {"source": labels.take(arcs[:, 0]), "target": labels.take(arcs[:, 1])}


def _write_csv(table, path):
    with open(path, "wb") as file:
        file.write(",".join(table.column_names).encode() + b"\n")
        options = csv.WriteOptions(include_header=False, quoting_style="none")
        csv.write_csv(table, file, options)


def convert(file):
    """Write a network's CSV file again, in the format that this name ends in."""
    if file.exists():
        return
    table = pd.read_csv(file.with_suffix(".csv"))
    if file.suffix == ".parquet":
        table.to_parquet(file)
    elif file.suffix == ".ods":
        table.to_excel(file, index=False)
    else:
        graph = nx.from_pandas_edgelist(table, create_using=nx.DiGraph)
        if file.suffix == ".json":
            file.write_text(json.dumps(nx.node_link_data(graph, edges="edges")))
        else:
            file.write_text("\n".join(nx.generate_adjlist(graph)) + "\n")
