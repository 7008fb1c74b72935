"""Other people's tools, as predictors and rankings that ``evaluate`` can judge."""

import importlib.util
import os
import subprocess
import sys
import tempfile
from dataclasses import dataclass
from functools import cache
from pathlib import Path

import numpy as np
import scipy.sparse as sp

GRAPH_TOOL_PYTHON = os.environ.get("GRAPH_TOOL_PYTHON", sys.executable)


@cache
def absent(package):
    """Why a peer cannot run, or an empty string if it can."""
    if package != "graph_tool":
        return (
            ""
            if importlib.util.find_spec(package)
            else f"{package} is not installed (pip install {package})"
        )
    if Path(GRAPH_TOOL_PYTHON).is_file():
        trial = subprocess.run(
            [GRAPH_TOOL_PYTHON, "-c", "import graph_tool"], capture_output=True
        )
        if trial.returncode == 0:
            return ""
    return (
        "GRAPH_TOOL_PYTHON does not name a Python that has graph-tool "
        "(conda-forge's graph-tool-base)"
    )


@dataclass
class GraphTool:
    """A block model (nested, nested_dc or bernoulli), with CPU ``seconds`` a chain."""

    model: str
    chains: int
    seconds: float
    cpu_seconds: float = 0.0  # spent in the other process, apart from starting it
    package = "graph_tool"

    def fit(self, net, seed):
        with tempfile.TemporaryDirectory() as folder:
            job, answer = Path(folder, "job.npz"), Path(folder, "answer.npz")
            settings = {
                "model": self.model,
                "chains": self.chains,
                "seconds": self.seconds,
            }
            np.savez(job, n=net.n_nodes, arcs=net.arcs, seed=seed, **settings)
            worker = Path(__file__).with_name("graph_tool_worker.py")
            subprocess.run(
                [GRAPH_TOOL_PYTHON, "-W", "ignore", worker, job, answer], check=True
            )
            with np.load(answer) as result:
                self.scores = result["scores"]
                self.cpu_seconds += float(result["cpu_seconds"])
        return self

    def score(self, pairs):
        return self.scores[pairs[:, 0], pairs[:, 1]]


@dataclass(frozen=True)
class DirGNN:
    """The graph neural network of ``neural.py``, which only then imports PyTorch."""

    package = "torch_geometric"

    def fit(self, net, seed):
        import neural

        return neural.fit(net, seed)


@dataclass(frozen=True)
class SpringRank:
    """The springrank package, with the same pull towards zero as ours."""

    one_way: bool = False
    package = "springrank"

    def order(self, net, seed):
        import springrank

        arcs = net.arcs[net.one_way] if self.one_way else net.arcs
        matrix = sp.csr_matrix((np.ones(len(arcs)), arcs.T), shape=net.adjacency.shape)
        heights = springrank.SpringRank(alpha=1).fit(matrix).ranks
        return np.lexsort(
            (np.random.default_rng(seed).random(net.n_nodes), heights)
        )  # its arcs point down


@dataclass(frozen=True)
class Eades:
    """The order left when igraph's heuristic of Eades, Lin and Smyth has cut arcs."""

    one_way: bool = False
    package = "igraph"

    def order(self, net, seed):
        import igraph

        graph = igraph.Graph(
            net.n_nodes,
            net.arcs[net.one_way] if self.one_way else net.arcs,
            directed=True,
        )
        graph.delete_edges(graph.feedback_arc_set(method="eades"))
        return np.array(graph.topological_sorting(mode="in"))
