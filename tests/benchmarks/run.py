"""The speed benchmarks. Run them on an idle machine.

Each row replaces its like in data/results/benchmarks.csv. The exit status is 1 if a job
fails or two answers disagree. A missed bar is only reported.
"""

import argparse
import os
import platform
import re
import sys
import tempfile
from dataclasses import replace
from importlib.metadata import version
from pathlib import Path

import cases
import curves
import measure
import pandas as pd
import peers

import dirlink_core as dl

SECTIONS = ["bars", "block_model", "functions", "commands", "scale", "auto"]
KEY = ["section", "work", "network", "threads"]
COLUMNS = [
    *KEY,
    "nodes",
    "arcs",
    "seconds",
    "peak_mib",
    "peer",
    "peer_seconds",
    "peer_peak_mib",
    "speedup",
]
COLUMNS += ["agree", "bar", "met", "note", "machine"]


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


def record(rows, file, key):
    """Put these rows in a table, in place of any with the same key."""
    if file.exists():
        old = pd.read_csv(file, keep_default_na=False)
        rows = pd.concat(
            [old[~old.set_index(key).index.isin(rows.set_index(key).index)], rows]
        )
    rows.map(
        lambda value: float(f"{value:.5g}") if isinstance(value, float) else value
    ).to_csv(file, index=False)


def shrunk(case):
    """The same case on a small network."""
    if generated := re.fullmatch(r"(hubs|groups)_(\d+)", case.network):
        return replace(
            case, network=f"{generated[1]}_{round(int(generated[2]) ** 0.4) * 50}"
        )
    return replace(case, network=case.network and "celegans")


def section_rows(section, options, folder):
    if section != "block_model":
        chosen = [
            case
            for case in getattr(cases, section)()
            if re.search(options.only, f"{case.work} {case.network}")
        ]
        if options.quick:
            small = [shrunk(case) for case in chosen if not case.refused]
            chosen = {
                (case.work, case.network, case.threads): case for case in small
            }.values()
        yield from (measure.row(case, folder) for case in chosen)
        return
    for network in curves.NETWORKS[: 2 if options.quick else None]:
        row = {
            "work": "block model, CPU time to an AUC",
            "network": network,
            "threads": 1,
        }
        if not re.search(options.only, f"{row['work']} {network}"):
            continue
        if (
            reason := peers.absent("graph_tool")
            if dl.datasets.is_local(network)
            else "it is not in DIRLINK_DATA"
        ):
            yield row | {"note": f"skipped: {reason}"}
            continue
        points = curves.curve(network, options.quick)
        record(points, options.out / "benchmarks_block_model.csv", ["network"])
        yield row | curves.row(points)


def line(row):
    words = [f"{row['work']:38} {row['network']:15} {row['threads']}t"]
    if "seconds" in row:
        words.append(f"{row['seconds']:9.4f} s {row.get('peak_mib', '-'):>5} MiB")
    if "peer" in row:
        words.append(f"| {row['peer']:10} {row['peer_seconds']:8.4f} s")
        words.append(f"{row.get('peer_peak_mib', '-'):>5} MiB")
        words.append(
            f"{row['speedup']:7.2f}×"
            + ("" if row.get("agree", True) else " ANSWERS DISAGREE")
        )
    if "bar" in row:
        words.append(f"| {'meets' if row['met'] else 'MISSES'} {row['bar']}")
    return " ".join([*words, row.get("note", "")])


def main():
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
        "--quick",
        action="store_true",
        help="small networks, to try the benchmarks; needs --out",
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
    if options.quick and not options.out:
        parser.error("--quick needs --out, so that its figures stay out of the book")
    options.out = options.out or dl.datasets.DATA / "results"
    options.out.mkdir(parents=True, exist_ok=True)
    faults = 0
    with tempfile.TemporaryDirectory() as folder:
        for section in options.sections or SECTIONS:
            print(f"\n{section}")
            for row in section_rows(section, options, Path(folder)):
                print(line(row), flush=True)
                faults += not row.get("agree", True) or row.get("note", "").startswith(
                    "failed"
                )
                if not row.get("note", "").startswith("skipped"):
                    table = pd.DataFrame(
                        [row | {"section": section, "machine": machine()}],
                        columns=COLUMNS,
                    )
                    record(table.astype(object), options.out / "benchmarks.csv", KEY)
    return int(faults > 0)


if __name__ == "__main__":
    sys.exit(main())
