"""The accuracy of our methods and the peers' on the same splits, recorded in data/results/comparison.csv.

A method that is already recorded for a task and network is not run again, so a stopped run resumes.
"""

import argparse
import os
import time
from pathlib import Path

os.environ.update(NUMBA_NUM_THREADS="1", OMP_NUM_THREADS="1", OPENBLAS_NUM_THREADS="1")

import pandas as pd
import peers

import dirlink_core as dl
from dirlink_core.predictors.local import INDICES

KEY = ["task", "network", "method"]
COLUMNS = [
    *KEY,
    "side",
    "repeat",
    "auc",
    "precision",
    "conformity",
    "arcs_cut",
    "mutual_pairs",
    "cpu_seconds",
]

# network: splits, and graph-tool's chains and CPU seconds of sampling in each
EXISTENCE = {
    "everglades": (5, 2, 1.3),
    "mangrove": (5, 2, 1.3),
    "florida_bay": (5, 2, 1.5),
    "serengeti": (5, 2, 1.0),
    "celegans": (5, 2, 2.5),
    "polblogs": (3, 1, 12.0),
}
# network: splits
DIRECTION = dict.fromkeys(
    ["everglades", "mangrove", "florida_bay", "serengeti", "celegans"], 20
)
DIRECTION |= {"polblogs": 5, "facebook_sample": 5, "gnutella": 5, "slashdot": 3}


def plan():
    """Every cell of the table: its task, network and splits, then our methods and the peers."""
    springs = {
        "springrank package": peers.SpringRank(),
        "springrank package, one-way": peers.SpringRank(True),
    }
    eades = {"igraph Eades": peers.Eades(), "igraph Eades, one-way": peers.Eades(True)}
    papers = ["recursive", "degree_difference", "in_degree", "out_degree", "pagerank"]
    for network, splits in DIRECTION.items():
        yield "direction", network, splits, [*papers, "auto"], springs | eades
        yield "acyclic", network, 1, [*papers, "acyclic"], springs | eades
    for network, (splits, *effort) in EXISTENCE.items():
        for task in ("missing", "spurious"):
            models = {
                f"graph-tool {model}": peers.GraphTool(model, *effort)
                for model in ("nested", "nested_dc")
            }
            yield task, network, splits, [*INDICES, "block_model", "auto"], models


def measure(task, net, method, splits):
    """A row for each split. ``cpu_seconds`` is the mean for a split, and includes judging the answer."""
    start = time.process_time()
    if task == "acyclic":
        cut = len(dl.feedback_arcs(net, method))
        rows = pd.DataFrame(
            {"repeat": [0], "arcs_cut": cut, "mutual_pairs": (~net.one_way).sum() // 2}
        )
    else:
        rows = dl.evaluate(net, task, [method], repeats=splits, n_jobs=1)
    seconds = time.process_time() - start + getattr(method, "cpu_seconds", 0)
    return rows.assign(cpu_seconds=round(seconds / splits, 3))


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument(
        "side",
        nargs="?",
        choices=["ours", "peers"],
        help="run only these (default: both)",
    )
    parser.add_argument(
        "--again",
        nargs="*",
        metavar="METHOD",
        help="replace these methods' rows, or the side's",
    )
    parser.add_argument(
        "--out", type=Path, default=dl.datasets.DATA / "results" / "comparison.csv"
    )
    options = parser.parse_args()
    table = (
        pd.read_csv(options.out)
        if options.out.exists()
        else pd.DataFrame(columns=COLUMNS)
    )
    warm = set()
    for task, network, splits, ours, others in plan():
        if not dl.datasets.is_local(network):
            print(
                f"Skipped {task} on {network}: fetch it first with 'dirlink describe {network}'."
            )
            continue
        net = dl.datasets.load(network)
        for name, method in ({name: name for name in ours} | others).items():
            side, cell = (
                "ours" if name in ours else "peers",
                (table[KEY] == [task, network, name]).all(axis=1),
            )
            again = options.again is not None and name in (options.again or [name])
            if options.side not in (None, side) or (cell.any() and not again):
                continue
            if side == "peers" and (reason := peers.absent(method.package)):
                print(f"Skipped {name} on {network}: {reason}.")
                continue
            if (task, name) not in warm and not isinstance(method, peers.GraphTool):
                measure(
                    task, dl.datasets.load("celegans"), method, 1
                )  # imports and compiling are not timed
                warm.add((task, name))
            rows = measure(task, net, method, splits).assign(
                task=task, network=network, method=name, side=side
            )
            table = pd.concat([table[~cell], rows], ignore_index=True)[
                COLUMNS
            ].infer_objects()
            draft = options.out.with_suffix(".draft")
            table.sort_values([*KEY, "repeat"]).to_csv(
                draft, index=False, float_format="%.7g"
            )
            draft.replace(options.out)
            print(
                f"{task} on {network}: {name}, {rows['cpu_seconds'].sum():.1f} s",
                flush=True,
            )


if __name__ == "__main__":
    main()
