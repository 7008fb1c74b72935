"""Turns a case into a row of the table, with a fresh process for each measurement."""

import compileall
import json
import math
import os
import pickle
import shutil
import subprocess
import sys
import tempfile
import time
from functools import cached_property
from pathlib import Path

import networks
import numpy as np
import pandas as pd
import peers
import scipy.sparse as sp
from cases import EARLIER, weight_of
from job import WARM_UP, Job

HERE = Path(__file__).resolve().parent
DIRLINK = str(Path(sys.executable).with_name("dirlink"))
THREAD_LIMITS = "NUMBA_NUM_THREADS", "OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS"
PATIENCE = 900  # seconds, after which a process has failed
QUICK = 1.0  # seconds; a command that takes less is run twice, if it is in a race


class Failed(Exception):
    """A process ended otherwise than it should."""


class Bench:
    """Measures cases in a scratch folder, until a deadline on the monotonic clock."""

    def __init__(self, folder, deadline):
        self.folder = folder
        self.deadline = deadline
        self.peer_results = {}  # several rows may share one
        compileall.compile_dir(
            HERE.parents[1] / "dirlink_core", quiet=1
        )  # as pip would

    @cached_property
    def earlier(self):
        """The folder with the earlier commit's package, or None if git lacks it."""
        if not shutil.which("git"):
            return None
        export = ["git", "archive", EARLIER, "dirlink_core", "data"]
        archive = subprocess.run(export, cwd=HERE.parents[1], capture_output=True)
        if archive.returncode:
            return None
        code = self.folder / EARLIER
        code.mkdir()
        subprocess.run(["tar", "-x"], cwd=code, input=archive.stdout, check=True)
        compileall.compile_dir(code, quiet=1)
        return code

    def absent(self, peer):
        """Why a peer cannot run, or an empty string if it can."""
        if peer != EARLIER:
            return peers.absent(peer.partition("_")[0])
        return "" if self.earlier else f"git cannot export commit {EARLIER} here"

    def launch(self, command, case, code=None):
        """A process's seconds and peak memory. It imports dirlink from ``code``."""
        report = self.folder / "report.json"
        environment = os.environ | dict.fromkeys(THREAD_LIMITS, str(case.threads))
        environment["PYTHONPATH"] = str(code or HERE.parents[1])
        environment["DIRLINK_CHECKPOINTS"] = tempfile.mkdtemp(dir=self.folder)
        if case.cold:
            environment["NUMBA_CACHE_DIR"] = tempfile.mkdtemp(dir=self.folder)
        patience = math.ceil(np.clip(self.deadline - time.monotonic(), 1, PATIENCE))
        ended = subprocess.run(
            [sys.executable, HERE / "launch.py", report, str(patience), *command],
            env=environment,
            cwd=self.folder,
            capture_output=True,
            text=True,
            check=True,
        )
        result = json.loads(report.read_text())
        if result["status"] != 2 * case.refused:
            if time.monotonic() > self.deadline:
                raise TimeoutError
            outcome = f"status {result['status']} after {result['seconds']:.0f} s"
            raise Failed(f"{outcome}: {ended.stderr[-500:]}")
        return result | {"compiled": "Compiling for first use" in ended.stderr}

    def call(self, function, case, code=None):
        result = self.launch(script("call", function, case), case, code)
        seconds, answer = pickle.loads((self.folder / "answer").read_bytes())
        return result | {"seconds": seconds, "answer": numbered(answer)}

    def command(self, words, case, code=None):
        """A run that compiles counts only if the case is about that."""
        runs = [self.launch(words, case, code)]
        in_race = case.peers or case.most_seconds
        quick = in_race and runs[0]["seconds"] < QUICK
        if not case.cold and (runs[0]["compiled"] or quick):
            runs.append(self.launch(words, case, code))
        result = min(runs, key=lambda run: run["seconds"])
        if case.agree:
            result["answer"] = numbered(pd.read_csv(self.folder / "answer.csv"))
        return result

    def arguments(self, case):
        """Our command line for a case."""
        words = [DIRLINK, *case.command.split()]
        if not case.network:
            return words
        job = job_of(case.function, case)
        words += [job.file, "-o", "answer.csv"]
        for name, value in (case.options | job.reading_options()).items():
            if name in ("source", "target"):
                source, target = np.load(self.folder / f"{case.network}.pairs.npy")[0]
                words.append(f"n{source if name == 'source' else target:07}")
            elif name == "pairs":
                words += ["--pairs", f"{case.network}.pairs.csv"]
            elif name == "sources":
                words += ["--sources-file", f"{case.network}.sources.txt"]
            else:
                words.append(f"--{name.replace('_', '-')}")
                words += [] if value is True else map(str, np.ravel(value))
        return words

    def ours(self, case, code=None):
        if case.command:
            return self.command(self.arguments(case), case, code)
        return self.call(case.function, case, code)

    def theirs(self, peer, case):
        if peer == EARLIER:
            return self.ours(case, self.earlier) | {"peer": peer}
        # scipy's products use one thread, so the slowest of the peers need not run
        # again for a one-thread row.
        words = script("command" if case.command else "call", peer, case)
        if words not in self.peer_results:
            result = (
                self.command(words, case) if case.command else self.call(peer, case)
            )
            self.peer_results[words] = result | {"peer": peer.partition("_")[0]}
        return self.peer_results[words]

    def row(self, case):
        """Measure a case. The row's ``note`` says what could not be done."""
        row = {}
        if case.network:
            if not (size := networks.write(case.network, self.folder)):
                reason = "the network is in neither DIRLINK_DATA nor DIRLINK_TEST_DATA"
                return {"note": f"skipped: {reason}"}
            row["nodes"], row["arcs"] = size
            networks.write(WARM_UP, self.folder)
            for name in (case.network, WARM_UP):
                networks.convert(self.folder / f"{name}.{case.suffix}")
        if reason := "; ".join(filter(None, map(self.absent, case.peers))):
            return {"note": f"skipped: {reason}"}
        try:
            mine = self.ours(case)
            row |= {"seconds": mine["seconds"], "peak_mib": mine["peak_mib"]}
            if others := [self.theirs(peer, case) for peer in case.peers]:
                row |= self.race(case, mine, others)
        except (Failed, ValueError, LookupError) as failure:  # or a misshapen answer
            print(failure, file=sys.stderr)
            row["note"] = f"failed: {str(failure).partition(':')[0]}"
        return row | verdict(case, row)

    def race(self, case, mine, others):
        """The columns that set us beside the fastest peer."""
        best = min(others, key=lambda other: other["seconds"])
        row = {
            "peer": best["peer"],
            "peer_seconds": best["seconds"],
            "peer_peak_mib": best["peak_mib"],
            "speedup": best["seconds"] / mine["seconds"],
        }
        if case.agree:
            matrix = case.network and sp.load_npz(self.folder / f"{case.network}.npz")
            row["agree"] = all(
                case.agree(mine["answer"], other["answer"], matrix) for other in others
            )
        if case.function == "feedback_arcs":
            ours, theirs = (weight_of(side["answer"], matrix) for side in (mine, best))
            unit = "in weight" if case.reading else "arcs"
            row["note"] = f"{ours:,} {unit} cut against {theirs:,}"
        return row


def job_of(function, case):
    return Job(
        function, case.options, case.network, case.suffix, case.reading, case.cpu
    )


def script(mode, function, case):
    return sys.executable, HERE / "job.py", mode, json.dumps(job_of(function, case))


def numbered(answer):
    """An answer with 7 in place of the label ``n0000007``."""
    if isinstance(answer, pd.DataFrame):
        for column in answer.columns.intersection(["source", "target", "node"]):
            answer[column] = answer[column].astype(str).str.lstrip("n").astype(int)
    return answer


def verdict(case, row):
    """A case's bars, and whether the row meets them all. A failed run meets none."""
    seconds, mib = row.get("seconds", np.nan), row.get("peak_mib", np.nan)
    bars = {}
    if case.speedup:
        fast = row.get("speedup", 0) >= case.speedup
        bars[f"{case.speedup}×"] = fast and row.get("agree", True)
    if case.memory_share:
        most = case.memory_share * row.get("peer_peak_mib", 0)
        bars[f"{case.memory_share:.0%} of the memory"] = mib <= most
    if case.most_seconds:
        bars[f"{case.most_seconds} s"] = seconds <= case.most_seconds
    if case.most_mib:
        bars[f"{case.most_mib} MiB"] = mib <= case.most_mib
    return {"bar": ", ".join(bars), "met": all(bars.values())} if bars else {}
