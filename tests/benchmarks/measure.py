"""Turns a case into a row of the table, with a fresh process for each measurement."""

import json
import os
import pickle
import shutil
import subprocess
import sys
from pathlib import Path

import networks
import numpy as np
import pandas as pd
import peers
import scipy.sparse as sp
from job import ENOUGH, WARM_UP

HERE = Path(__file__).resolve().parent
DIRLINK = str(Path(sys.executable).with_name("dirlink"))
_done = {}  # warm-ups, and the peers' measurements, which several rows may share


class Failed(Exception):
    """A process ended otherwise than it should."""


def launch(command, folder, threads, status=0):
    """A process's seconds and peak memory."""
    report = folder / "report.json"
    limits = "NUMBA_NUM_THREADS", "OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS"
    environment = (
        os.environ
        | dict.fromkeys(limits, str(threads))
        | {"DIRLINK_CHECKPOINTS": str(folder / "points")}
    )
    shutil.rmtree(folder / "points", ignore_errors=True)
    whole = [sys.executable, HERE / "launch.py", report, *command]
    ended = subprocess.run(
        whole, env=environment, cwd=folder, capture_output=True, text=True, check=True
    )
    result = json.loads(report.read_text())
    if result["status"] != status:
        outcome = f"status {result['status']} after {result['seconds']:.0f} s"
        raise Failed(f"{outcome}: {ended.stderr[-500:]}")
    return result


def call(function, case, folder):
    job = json.dumps([function, case.options, str(folder / case.network)])
    result = launch(
        [sys.executable, HERE / "job.py", "call", job, folder / "answer"],
        folder,
        case.threads,
    )
    result["seconds"], result["answer"] = pickle.loads((folder / "answer").read_bytes())
    return result


def arguments(case, network, folder):
    """Our command line for a case."""
    words = [DIRLINK, *case.command.split()]
    if not network:
        return words
    words += [f"{network}.csv", "-o", "answer.csv"]
    for name, value in case.options.items():
        if name in ("source", "target"):
            source, target = np.load(folder / f"{network}.pairs.npy")[0]
            words.append(f"n{source if name == 'source' else target:07}")
        elif name == "pairs":
            words += ["--pairs", f"{network}.pairs.csv"]
        else:
            words += [
                f"--{name.replace('_', '-')}",
                *([] if value is True else map(str, np.ravel(value))),
            ]
    return words


def command(words, case, folder):
    """The quicker of two runs, or one run if it is slow."""
    result = launch(words, folder, case.threads, 2 * case.refused)
    if result["seconds"] < 2 * ENOUGH and (case.peers or case.most_seconds):
        result = min(
            result, launch(words, folder, case.threads), key=lambda run: run["seconds"]
        )
    if case.peers:
        result["answer"] = table = pd.read_csv(folder / "answer.csv")
        for column in table.columns.intersection(["source", "target", "node"]):
            table[column] = table[column].astype(str).str[1:].astype(int)
    return result


def ours(case, folder):
    if not case.command:
        return call(case.function, case, folder)
    key = case.command, json.dumps(case.options)
    if key not in _done and not case.refused:
        warm_up = arguments(case, case.network and WARM_UP, folder)
        _done[key] = launch(warm_up, folder, case.threads)  # compiles
    return command(arguments(case, case.network, folder), case, folder)


def theirs(peer, case, folder):
    job = json.dumps([peer, case.options, str(folder / case.network)])
    # scipy's products use one thread, so the slowest of the peers need not run again
    # for a one-thread row.
    if (key := (case.command, job)) not in _done:
        script = [sys.executable, HERE / "job.py", "command", job, "answer.csv"]
        _done[key] = (
            command(script, case, folder) if case.command else call(peer, case, folder)
        )
    return _done[key] | {"peer": peer.partition("_")[0]}


def row(case, folder):
    """Measure a case. The row's ``note`` says what could not be done."""
    row = {"work": case.work, "network": case.network, "threads": case.threads}
    networks.write(WARM_UP, folder)
    if case.network:
        if not (size := networks.write(case.network, folder)):
            reason = "the network is in neither DIRLINK_DATA nor DIRLINK_TEST_DATA"
            return row | {"note": f"skipped: {reason}"}
        row["nodes"], row["arcs"] = size
    reasons = {peer: peers.absent(peer.partition("_")[0]) for peer in case.peers}
    row["note"] = "; ".join(filter(None, reasons.values()))
    try:
        mine = ours(case, folder)
        others = [
            theirs(peer, case, folder) for peer in case.peers if not reasons[peer]
        ]
    except Failed as failure:
        print(failure, file=sys.stderr)
        return row | {"note": f"failed: {str(failure).partition(':')[0]}"}
    row |= {"seconds": mine["seconds"], "peak_mib": mine["peak_mib"]}
    bars = {}
    if others:
        best = min(others, key=lambda other: other["seconds"])
        matrix = sp.load_npz(folder / f"{case.network}.npz")
        row |= {
            "peer": best["peer"],
            "peer_seconds": best["seconds"],
            "peer_peak_mib": best["peak_mib"],
        }
        row["speedup"] = best["seconds"] / mine["seconds"]
        row["agree"] = all(
            case.agree(mine["answer"], other["answer"], matrix) for other in others
        )
        if case.function == "feedback_arcs":
            row["note"] = (
                f"{len(mine['answer']):,} arcs cut against {len(best['answer']):,}"
            )
        if case.speedup:
            bars[f"{case.speedup}×"] = row["agree"] and row["speedup"] >= case.speedup
        if case.memory_share:
            bars[f"{case.memory_share:.0%} of the memory"] = (
                mine["peak_mib"] <= case.memory_share * best["peak_mib"]
            )
    if case.most_seconds:
        bars[f"{case.most_seconds} s"] = mine["seconds"] <= case.most_seconds
    if case.most_mib:
        bars[f"{case.most_mib} MiB"] = mine["peak_mib"] <= case.most_mib
    return row | ({"bar": ", ".join(bars), "met": all(bars.values())} if bars else {})
