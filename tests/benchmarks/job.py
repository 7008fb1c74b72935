"""One measurement, in a process of its own. A peer's process never imports dirlink.

usage: python job.py call|command '[FUNCTION, OPTIONS, NETWORK]' OUT

``call`` times a function on a network that is already in memory, and pickles its best
time and its answer. ``command`` is a peer's whole script, from CSV file to CSV file.
"""

import json
import pickle
import sys
import time
from functools import partial
from pathlib import Path

import baselines
import numpy as np
import pandas as pd
import scipy.sparse as sp

ENOUGH = 1.0  # seconds; anything slower runs once
WARM_UP = "groups_3000"


def prepare(function, options, stem):
    """The call to time. Each has a new network, so that nothing is remembered."""
    options, ours = dict(options), not hasattr(baselines, function)
    if ours:
        import dirlink_core as dl
    if function.endswith("read"):
        given = f"{stem}.csv"
    elif function.endswith("summarize"):
        auc = np.random.default_rng(0).uniform(0.6, 0.9, 10_000)
        given = pd.DataFrame(
            {
                "method": np.arange(10_000) % 10,
                "fraction": np.arange(10_000) // 1000,
                "auc": auc,
            }
        )
    else:
        given = sp.load_npz(f"{stem}.npz")
        if "sources" in options:  # a number of them, drawn at random
            shuffled = np.random.default_rng(0).permutation(given.shape[0])
            options["sources"] = np.sort(shuffled[: options["sources"]])
        if ours:
            given = dl.Network(
                pd.RangeIndex(given.shape[0]), given, np.empty((0, 2), np.int32)
            )
    if "pairs" in options:
        options["pairs"] = np.load(f"{stem}.pairs.npy")
    if "source" in options:
        options["source"], options["target"] = np.load(f"{stem}.pairs.npy")[0].tolist()
    if (sweeps := options.pop("sweeps", None)) and ours:
        options["method"] = dl.Acyclic(sweeps=sweeps)
    return partial(getattr(dl if ours else baselines, function), given, **options)


def call(function, options, stem, out):
    # Imports and compiling are not timed.
    prepare(function, options, Path(stem).with_name(WARM_UP))()
    times = []
    while sum(times) < ENOUGH and len(times) < 5:
        run = prepare(function, options, stem)
        start = time.perf_counter()
        answer = run()
        times.append(time.perf_counter() - start)
    if function.endswith("read"):
        matrix = answer[0] if isinstance(answer, tuple) else answer.adjacency
        answer = np.sort(np.diff(matrix.indptr))
    Path(out).write_bytes(pickle.dumps((min(times), answer)))


def command(function, options, stem, out):
    matrix, labels = baselines.pandas_read(f"{stem}.csv", sort=True)
    if "pairs" in options:
        asked = pd.read_csv(f"{stem}.pairs.csv", dtype=str)
        options["pairs"] = np.column_stack(
            [labels.get_indexer(asked[end]) for end in asked]
        )
    if "source" in options:
        options["source"], options["target"] = np.load(f"{stem}.pairs.npy")[0].tolist()
    options.pop("sweeps", None)
    answer = getattr(baselines, function)(matrix, **options)
    table = (
        answer if isinstance(answer, pd.DataFrame) else pd.DataFrame({"value": answer})
    )
    for column in table.columns.intersection(["source", "target", "node"]):
        table[column] = labels[table[column]]
    table.to_csv(out, index=False)


if __name__ == "__main__":
    {"call": call, "command": command}[sys.argv[1]](
        *json.loads(sys.argv[2]), sys.argv[3]
    )
