"""The block model's AUC against CPU time: ours, and graph-tool's flat Bernoulli one."""

import time

import pandas as pd
import peers

import dirlink_core as dl

OURS = [
    (1, 2),
    (1, 4),
    (1, 10),
    (2, 10),
    (2, 20),
    (4, 20),
    (6, 40),
    (6, 100),
]  # chains, sweeps
THEIRS = [
    (1, 0.02),
    (1, 0.06),
    (2, 0.1),
    (3, 0.25),
    (4, 0.6),
]  # chains, CPU seconds each for 2,000 arcs
SPLITS, SPEEDUP, SHORTFALL = 2, 5, 0.002


def curve(network):
    """A row for each side and effort, with means over the same splits.

    Only our time includes computing the AUC.
    """
    net, rows = dl.datasets.load(network), []
    dl.evaluate(net, methods=dl.BlockModel(1, 1), repeats=1, n_jobs=1)  # compiles
    stretch = max(1, net.n_arcs / 2000) ** 0.75
    methods = [("dirlink", dl.BlockModel(*effort)) for effort in OURS]
    for chains, seconds in THEIRS:
        methods.append(
            ("graph-tool", peers.GraphTool("bernoulli", chains, seconds * stretch))
        )
    for side, method in methods:
        start = time.process_time()
        auc = dl.evaluate(net, methods=method, repeats=SPLITS, n_jobs=1)["auc"].mean()
        seconds = getattr(method, "cpu_seconds", time.process_time() - start) / SPLITS
        rows.append(
            {
                "network": network,
                "side": side,
                "chains": method.chains,
                "cpu_seconds": seconds,
                "auc": auc,
            }
        )
    return pd.DataFrame(rows)


def row(points):
    """Each side's time to come within ``SHORTFALL`` of the best AUC that both reach."""
    target = points.groupby("side")["auc"].max().min() - SHORTFALL
    seconds = points[points["auc"] >= target].groupby("side")["cpu_seconds"].min()
    speedup = seconds["graph-tool"] / seconds["dirlink"]
    times = {
        "seconds": seconds["dirlink"],
        "peer": "graph-tool",
        "peer_seconds": seconds["graph-tool"],
    }
    return times | {
        "speedup": speedup,
        "bar": f"{SPEEDUP}×",
        "met": speedup >= SPEEDUP,
        "note": f"AUC {target:.3f}",
    }
