"""The speed benchmarks. Run them on an idle machine.

Each row replaces its like in data/results/benchmarks.csv as soon as it is measured. A
row that this machine has already measured with this code is kept, so a stopped run
resumes. The exit status is 1 if a job fails or two answers disagree. A missed bar is
only reported.
"""

import argparse
import hashlib
import math
import os
import platform
import re
import sys
import tempfile
import time
from dataclasses import replace
from datetime import date
from importlib.metadata import version
from pathlib import Path

import curves
import pandas as pd
import peers
from cases import SECTIONS
from measure import Bench

import dirlink_core as dl
from dirlink_core.io.write import whole_file

KEY = ["section", "work", "network", "interface", "threads"]
COLUMNS = [*KEY, "nodes", "arcs", "seconds", "peak_mib"]
COLUMNS += ["peer", "peer_seconds", "peer_peak_mib", "speedup", "agree"]
COLUMNS += ["bar", "met", "note", "date", "code", "machine"]
FEWEST_ARCS = 600  # of a generated network, whatever the scale


def machine():
    info = Path("/proc/cpuinfo")
    models = (
        re.findall(r"model name\s*: (.*)", info.read_text()) if info.exists() else []
    )
    memory = os.sysconf("SC_PAGE_SIZE") * os.sysconf("SC_PHYS_PAGES") / 2**30
    software = ", ".join(
        f"{name} {version(name)}" for name in ("numpy", "scipy", "numba", "pandas")
    )
    processor = models[0] if models else platform.machine()
    hardware = f"{processor}, {os.cpu_count()} cores, {memory:.0f} GiB"
    system = f"{platform.system()}, Python {platform.python_version()}"
    return f"{hardware}; {system}, {software}"


def fingerprint():
    """A short hash of the package's source, which need not have been committed."""
    files = sorted(Path(dl.__file__).parent.rglob("*.py"))
    return hashlib.sha256(b"".join(map(Path.read_bytes, files))).hexdigest()[:8]


def recorded(file, columns):
    """A table as text, so that the rows that stay are written back unchanged."""
    if not file.exists():
        return pd.DataFrame(columns=columns)
    return pd.read_csv(file, dtype=str, keep_default_na=False)


def as_text(value):
    if pd.isna(value):
        return ""
    return f"{value:.5g}" if isinstance(value, float) else str(value)


def record(rows, file, key):
    """Put these rows in a table, in place of any with the same key."""
    rows = rows.map(as_text)
    old = recorded(file, rows.columns)
    stays = ~old.set_index(key).index.isin(rows.set_index(key).index)
    table = pd.concat([old[stays], rows])
    # A row that is measured again keeps its place.
    places = pd.concat([old, rows]).set_index(key).index.unique()
    order = places.get_indexer(table.set_index(key).index).argsort(kind="stable")
    with whole_file(file) as draft:
        table.iloc[order].to_csv(draft, index=False)


def scaled(case, scale):
    """The same case on a smaller network."""
    if scale == 1 or not case.network:
        return case
    kind, _, size = case.network.partition("_")
    if not size.isdigit():
        return replace(case, network="celegans")
    return replace(case, network=f"{kind}_{max(int(int(size) * scale), FEWEST_ARCS)}")


def to_do(options, stamp):
    """The cases to measure, by their keys."""
    table = recorded(options.out / "benchmarks.csv", COLUMNS)
    same = (table["code"] == stamp["code"]) & (table["machine"] == stamp["machine"])
    faulty = table["note"].str.startswith("failed") | (table["agree"] == "False")
    fresh = table[same & ~faulty]
    done = set() if options.again else set(fresh[KEY].itertuples(index=False))
    cases = {}
    for section in options.sections or SECTIONS:
        for case in SECTIONS[section]():
            # A smaller network would not be refused.
            if case.refused and options.scale < 1:
                continue
            if re.search(options.only, f"{case.work} {case.network}"):
                case = scaled(case, options.scale)
                interface = "command" if case.command else "Python"
                key = section, case.work, case.network, interface, str(case.threads)
                cases[key] = case
    return {key: case for key, case in cases.items() if key not in done}


def curve_row(network, folder):
    """Record both block models' curves, and return the row that compares them."""
    if not dl.datasets.is_local(network):
        return {"note": "skipped: the network is not in DIRLINK_DATA"}
    if reason := peers.absent("graph_tool"):
        return {"note": f"skipped: {reason}"}
    points = curves.curve(network)
    record(points, folder / "benchmarks_block_model.csv", ["network"])
    return curves.row(points)


def line(row):
    words = ["{section:11} {work:38} {network:15} {interface:7} {threads}t"]
    if "seconds" in row:
        words.append("{seconds:9.4f} s")
    if "peak_mib" in row:
        words.append("{peak_mib:5} MiB")
    if "peer" in row:
        words.append("| {peer:10} {peer_seconds:8.4f} s {speedup:7.2f}×")
    if not row.get("agree", True):
        words.append("ANSWERS DISAGREE")
    if "bar" in row:
        words.append("| meets {bar}" if row["met"] else "| MISSES {bar}")
    return " ".join([*words, "{note}"]).format_map(row)


def parse_options():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument(
        "sections",
        nargs="*",
        metavar="SECTION",
        help=f"of {', '.join(SECTIONS)} (default: all)",
    )
    parser.add_argument(
        "--only",
        default="",
        metavar="REGEX",
        help="only rows whose work and network match this",
    )
    parser.add_argument(
        "--again", action="store_true", help="also measure rows that are up to date"
    )
    parser.add_argument(
        "--minutes", type=float, default=math.inf, help="stop after this long"
    )
    parser.add_argument(
        "--scale",
        type=float,
        default=1,
        help="a factor for the networks' sizes, to try the benchmarks; needs --out",
    )
    parser.add_argument(
        "--out",
        type=Path,
        metavar="FOLDER",
        help="for the tables (default: data/results)",
    )
    options = parser.parse_args()
    if set(options.sections) - set(SECTIONS):
        parser.error(f"the sections are {', '.join(SECTIONS)}")
    if options.scale != 1 and not options.out:
        parser.error("--scale needs --out, so that its figures stay out of the book")
    options.out = options.out or dl.datasets.DATA / "results"
    return options


def main():
    start = time.monotonic()
    options = parse_options()
    options.out.mkdir(parents=True, exist_ok=True)
    stamp = {"date": date.today(), "code": fingerprint(), "machine": machine()}
    cases = to_do(options, stamp)
    print(
        f"{len(cases)} rows to measure; --again also takes those that are up to date."
    )
    faults = 0
    with tempfile.TemporaryDirectory() as folder:
        bench = Bench(Path(folder), start + 60 * options.minutes)
        for number, (key, case) in enumerate(cases.items()):
            row = dict(zip(KEY, key, strict=True)) | stamp | {"note": ""}
            try:
                if time.monotonic() > bench.deadline:
                    raise TimeoutError
                if row["section"] == "block_model":
                    row |= curve_row(case.network, options.out)
                else:
                    row |= bench.row(case)
            except TimeoutError:
                print(f"Time is up. Run again for the last {len(cases) - number} rows.")
                break
            minutes = (time.monotonic() - start) / 60
            print(f"{minutes:4.1f} min {line(row)}", flush=True)
            faults += not row.get("agree", True) or row["note"].startswith("failed")
            if not row["note"].startswith("skipped"):
                table = pd.DataFrame([row], columns=COLUMNS, dtype=object)
                record(table, options.out / "benchmarks.csv", KEY)
    return int(faults > 0)


if __name__ == "__main__":
    sys.exit(main())
