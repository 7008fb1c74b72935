"""One measurement, in a process of its own. A peer's process never imports dirlink.

usage: python job.py call|command JOB

JOB holds the fields of ``Job`` as JSON, and files are in the current folder. ``call``
times a function on a network that is already in memory, and pickles its best time and
its answer. ``command`` is a peer's whole script, from a file to a CSV file.
"""

import json
import pickle
import sys
import time
from contextlib import nullcontext
from functools import partial
from pathlib import Path
from typing import NamedTuple

import baselines
import numpy as np
import pandas as pd
import scipy.sparse as sp

ENOUGH = 0.3  # seconds; anything slower runs once
MOST_CALLS = 5
WARM_UP = "events_600"


class Job(NamedTuple):
    """The part of a ``Case`` that one side needs."""

    function: str
    options: dict
    network: str
    suffix: str
    reading: dict
    cpu: bool

    @property
    def ours(self):
        return not hasattr(baselines, self.function)

    @property
    def file(self):
        return f"{self.network}.{self.suffix}"

    def reading_options(self):
        if "nodes" in self.reading:
            return self.reading | {"nodes": f"{self.network}.nodes.csv"}
        return self.reading

    def call_options(self):
        """The options, with the network's own pairs and sources filled in."""
        options = dict(self.options)
        for name in options.keys() & {"pairs", "sources"}:
            options[name] = np.load(f"{self.network}.{name}.npy")
        if "source" in options:
            first = np.load(f"{self.network}.pairs.npy")[0]
            options["source"], options["target"] = first.tolist()
        options.pop("sweeps", None)
        return options


def results():
    """A table like that of ``evaluate``, with 10,000 rows."""
    fraction, repeat, method = np.indices((10, 100, 10)).reshape(3, -1)
    auc = np.random.default_rng(0).uniform(0.6, 0.9, len(method))
    columns = {"method": method, "fraction": fraction, "repeat": repeat, "auc": auc}
    return pd.DataFrame(columns)


def prepare(job):
    """The call to time. Each has a new network, so that nothing is remembered."""
    if job.ours:
        import dirlink_core as dl
    options = job.call_options()
    if job.function.endswith("read"):
        given, options = job.file, job.reading_options()
    elif not job.network:
        given = results()
    elif job.ours and job.reading:
        given = dl.read(job.file, **job.reading_options())
    else:
        given = sp.load_npz(f"{job.network}.npz")
        if not job.reading:
            given.data[:] = 1
        if job.ours:
            labels = pd.RangeIndex(given.shape[0])
            given = dl.Network(labels, given, np.empty((0, 2), np.int32))
    if job.ours and "sweeps" in job.options:
        options["method"] = dl.Acyclic(sweeps=job.options["sweeps"])
    if job.function == "ask":
        replies = options["pairs"][:, ::-1]
        return partial(dl.fit(given).score, replies)
    function = getattr(dl if job.ours else baselines, job.function)
    return partial(function, given, **options)


def timed(job):
    """A call's seconds and its answer.

    A large network may need kernels that the warm-up did not, and the time that numba
    takes to compile or load them must not count. On one thread it is taken off. With
    more, other work may have gone on meanwhile, so the call is made again.
    """
    run, compiling, watch = prepare(job), [], nullcontext()
    if "numba" in sys.modules:
        from numba.core.event import install_timer

        watch = install_timer("numba:compiler_lock", compiling.append)
    clock = time.process_time if job.cpu else time.perf_counter
    with watch:
        start = clock()
        answer = run()
        seconds = clock() - start
    if compiling and not job.cpu:
        return timed(job)
    return seconds - sum(compiling), answer


def digest(data):
    """What was read, as numbers that do not depend on the order of the nodes."""
    matrix = data.matrix if isinstance(data, baselines.Data) else data.weighted
    parts = [matrix.sum(axis=1)]
    if data.events is not None:
        parts.append(np.asarray(data.events.time, "datetime64[s]").astype(float))
    if data.traits is not None:
        parts.append(data.traits["size"].round(2))
    return np.concatenate([np.sort(part) for part in parts])


def call(job):
    prepare(job._replace(network=job.network and WARM_UP))()  # imports are not timed
    once = job.cpu or job.function == "ask"
    times = []
    while sum(times) < ENOUGH and len(times) < (1 if once else MOST_CALLS):
        seconds, answer = timed(job)
        times.append(seconds)
    if job.function.endswith("read"):
        answer = digest(answer)
    elif job.function == "fit":
        answer = None
    Path("answer").write_bytes(pickle.dumps((min(times), answer)))


def command(job):
    data = baselines.reader(job.file)(job.file, sort=True, **job.reading_options())
    options = job.call_options()
    if "pairs" in options:
        asked = pd.read_csv(f"{job.network}.pairs.csv", dtype=str)
        ends = [data.labels.get_indexer(asked[end]) for end in asked]
        options["pairs"] = np.column_stack(ends)
    table = getattr(baselines, job.function)(data.matrix, **options)
    if not isinstance(table, pd.DataFrame):
        table = pd.DataFrame({"value": table})
    for column in table.columns.intersection(["source", "target", "node"]):
        table[column] = data.labels[table[column]]
    table.to_csv("answer.csv", index=False)


if __name__ == "__main__":
    {"call": call, "command": command}[sys.argv[1]](Job(*json.loads(sys.argv[2])))
