"""Running the experiments, with a checkpoint after every cell."""

import hashlib
import os
from collections.abc import Iterable
from importlib.metadata import version
from itertools import product
from pathlib import Path

import pandas as pd
from tqdm import tqdm

from .. import datasets
from ..checks import whole_number
from ..io.write import whole_file
from .grids import EXPERIMENTS, FEWER_REPEATS, OPT_IN, REPEATS, cell

PACKAGE = Path(__file__).parents[1]
# Code that no result depends on. The readers count through the arcs that they give.
_BYSTANDERS = {
    "cli",
    "cli.py",
    "datasets.py",
    "figures.py",
    "io",
    "plots.py",
    "tasks.py",
}


def reproduce(
    out: str | os.PathLike,
    paper: int | None = None,
    networks: str | Iterable[str] | None = None,
    repeats: int | None = None,
    figures: bool = False,
    n_jobs: int = -1,
) -> list[Path]:
    """Run the papers' experiments, and write their means and standard deviations as CSV tables.

    An interrupted run resumes from checkpoints, which are used only for the same arcs, settings and code.
    They are kept in the folder that ``DIRLINK_CHECKPOINTS`` names, or else in the user's cache.

    Args:
        out: The folder for the tables. Rows there for other networks, or another number of repeats, stay.
        paper: 1 (missing and spurious arcs) or 2 (directions); both by default.
        networks: Names of the papers' datasets. By default all of them, except the full ``facebook``.
        repeats: By default 100, but 50 for ``polblogs`` and 20 for ``slashdot``.
        figures: Also draw each paper's Figures 4 and 5 from the tables, as PNG files.
        n_jobs: Workers, as in joblib. The numbers do not depend on them, or on joblib's backend.

    Returns:
        The files written.
    """
    if repeats is not None:
        whole_number("repeats", repeats, 1)
    out, plan = Path(out), _plan(paper, networks)
    nets = {
        name: datasets.load(name) for _, name in plan
    }  # first, so that a failed download costs no waiting
    store, code = _checkpoints(), _code()
    for folder in (out, store):
        try:
            folder.mkdir(parents=True, exist_ok=True)
        except OSError as error:
            remedy = (
                "name another"
                if folder is out
                else "set DIRLINK_CHECKPOINTS to another"
            )
            raise ValueError(
                f"{folder} cannot be used as a folder ({error.strerror}); {remedy}."
            ) from error

    for table, name in tqdm(plan, unit="part", disable=None):
        net, count, files = (
            nets[name],
            int(repeats or FEWER_REPEATS.get(name, REPEATS)),
            [],
        )
        arcs = _digest(net.labels.tolist(), net.arcs.tobytes())
        for setting in EXPERIMENTS[table].settings:
            files.append(
                store / f"{table}-{name}-{_digest(setting, count, arcs, code)}.csv"
            )
            if not files[-1].exists():
                _write(cell(table, name, net, setting, count, n_jobs), files[-1])
        _merge(pd.concat(map(pd.read_csv, files)), out / f"{table}.csv")

    tables = list(dict.fromkeys(table for table, _ in plan))
    written = [out / f"{table}.csv" for table in tables]
    if figures:
        from .figures import save

        written += save({table: recorded(table, out) for table in tables}, out)
    return written


def recorded(
    table: str, folder: str | os.PathLike = datasets.DATA / "results"
) -> pd.DataFrame:
    """One of ``reproduce``'s tables, by default the book's, with each network at its largest number of repeats."""
    if table not in EXPERIMENTS:
        raise ValueError(
            f"There is no table {table!r}; choose from {', '.join(EXPERIMENTS)}."
        )
    rows = pd.read_csv(Path(folder, f"{table}.csv"))
    if "repeats" in rows:
        rows = rows[
            rows["repeats"] == rows.groupby("network")["repeats"].transform("max")
        ]
    return rows.reset_index(drop=True)


def _plan(
    paper: int | None, networks: str | Iterable[str] | None
) -> list[tuple[str, str]]:
    """The (table, network) pairs to run."""
    if paper not in (None, 1, 2):
        raise ValueError(f"paper must be 1 or 2, not {paper!r}; leave it out for both.")
    tables = [table for table in EXPERIMENTS if table.startswith(f"paper{paper or ''}")]
    known = list(
        dict.fromkeys(name for table in tables for name in EXPERIMENTS[table].networks)
    )
    if networks is None:
        networks = [name for name in known if name not in OPT_IN]
    asked = list(dict.fromkeys([networks] if isinstance(networks, str) else networks))
    for name in asked or [""]:
        if name not in known:
            papers = f"paper {paper}" if paper else "either paper"
            raise ValueError(
                f"{name!r} is not a network of {papers}; choose from {', '.join(known)}."
            )
    return [
        (table, name)
        for table, name in product(tables, asked)
        if name in EXPERIMENTS[table].networks
    ]


def _checkpoints() -> Path:
    import pooch

    return Path(
        os.environ.get("DIRLINK_CHECKPOINTS")
        or pooch.os_cache("dirlink") / "checkpoints"
    ).expanduser()


def _code() -> str:
    files = [
        file
        for file in sorted(PACKAGE.rglob("*.py"))
        if _BYSTANDERS.isdisjoint(file.relative_to(PACKAGE).parts)
    ]
    return _digest(
        *map(Path.read_bytes, files), *map(version, ("numba", "numpy", "scipy"))
    )


def _digest(*parts: object) -> str:
    return hashlib.sha256(repr(parts).encode()).hexdigest()[:20]


def _merge(rows: pd.DataFrame, path: Path) -> None:
    """Put one network's rows in a table, in place of those with the same network and repeats."""
    keys = list(rows.columns.intersection(["network", "repeats"]))
    if path.exists():
        if path.read_bytes().splitlines()[:1] != [",".join(rows.columns).encode()]:
            raise ValueError(
                f"{path} does not have this table's columns; move it, or write to another folder."
            )
        old = pd.read_csv(path)
        rows = pd.concat([old[(old[keys] != rows[keys].iloc[0]).any(axis=1)], rows])
    _write(rows.sort_values(keys, kind="stable"), path)


def _write(rows: pd.DataFrame, path: Path) -> None:
    with whole_file(path) as draft:
        rows.to_csv(draft, index=False, lineterminator="\n")
