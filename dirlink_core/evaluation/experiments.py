"""Repeated experiments: spoil a network, and measure how well each method repairs it."""

import logging
from collections.abc import Mapping
from contextlib import nullcontext
from dataclasses import is_dataclass
from typing import Any

import numpy as np
import pandas as pd

from .. import methods as named
from .. import splits
from ..checks import proper_fraction, whole_number
from ..compute import one_thread
from ..inputs import usable_network
from ..network import Network
from ..predictors.base import fit
from ..predictors.block_model import BlockModel
from . import metrics

SPLITS = {
    "missing": splits.hide_arcs,
    "spurious": splits.add_arcs,
    "direction": splits.hide_directions,
}


def evaluate(
    net: Any,
    task: str = "missing",
    methods: Any = None,
    fractions: Any = 0.1,
    repeats: int = 10,
    seed: int = 0,
    n_jobs: int = -1,
) -> pd.DataFrame:
    """Measure methods on this network. All see the same splits, and none sees what was hidden.

    Args:
        net: The network.
        task: ``"missing"`` hides arcs, ``"spurious"`` adds false ones, and ``"direction"`` makes
            one-way arcs unoriented.
        methods: A method, a list of them, or a dict from names to methods. By default, the built-in
            methods that suit the task and the network's size.
        fractions: The share of arcs to hide or add, or a list of shares.
        repeats: Random splits for each fraction. A split depends only on the seed, fraction and repeat.
        seed: Fixes the splits and the methods' random choices.
        n_jobs: Workers, as in joblib; -1 uses every core. The numbers do not depend on it.

    Returns:
        A row for each method, fraction and repeat, with ``auc`` and ``precision`` (among as many top
        candidates as were hidden or added), or ``conformity``. Where all pairs are too many to score,
        the AUC is sampled and a column ``auc_se`` gives its standard error.
    """
    from joblib import Parallel, delayed
    from tqdm import tqdm

    if task not in SPLITS:
        raise ValueError(f"{task!r} is not a task; choose from {', '.join(SPLITS)}.")
    net, fractions = usable_network(net), np.ravel(fractions).tolist()
    chosen = _by_name(_default_methods(net, task) if methods is None else methods, task)
    for fraction in fractions or [None]:
        proper_fraction("A fraction", fraction)
    whole_number("repeats", repeats, 1)
    whole_number("seed", seed, 0)
    if n_jobs == 0:
        raise ValueError(
            "n_jobs cannot be 0; give a number of workers, or -1 for one on each core."
        )
    runs = [
        (fraction, repeat)
        for fraction in dict.fromkeys(fractions)
        for repeat in range(repeats)
    ]
    workers = n_jobs if len(runs) > 1 else 1
    jobs = (
        delayed(_run)(net, task, chosen, *run, seed, alone=workers == n_jobs)
        for run in runs
    )
    results = Parallel(workers, return_as="generator")(jobs)
    # disable=None draws the bar on a terminal only.
    by_run = list(
        tqdm(results, total=len(runs), unit="split", leave=False, disable=None)
    )
    table = pd.DataFrame(
        [row for by_method in zip(*by_run, strict=True) for row in by_method]
    )
    if "auc_se" in table:
        table["auc_se"] = table["auc_se"].fillna(0.0)
        note = f"Where auc_se is above 0, the AUC is sampled from {metrics.SAMPLE:,} non-arcs"
        if net.n_nodes > metrics.MOST_SOURCES:
            note += (
                f", and the precision from {metrics.SAMPLED_SOURCES:,} random sources"
            )
        logging.getLogger("dirlink").warning(f"{note}.")
    return table


def summarize(results: pd.DataFrame) -> pd.DataFrame:
    """The means of ``evaluate``'s table for each method and fraction, best first, with 95% intervals.

    An interval (``auc_low`` to ``auc_high``, and so on) is Student's, for the mean over random splits.
    """
    from scipy.special import stdtrit

    measures = [name for name in ("auc", "precision", "conformity") if name in results]
    groups = results.groupby(["method", "fraction"], sort=False)
    table = groups.size().to_frame("repeats")
    for name in measures:
        mean, margin = (
            groups[name].mean(),
            groups[name].sem() * stdtrit(table["repeats"] - 1, 0.975),
        )
        table[name], table[f"{name}_low"], table[f"{name}_high"] = (
            mean,
            mean - margin,
            mean + margin,
        )
        table[[f"{name}_low", f"{name}_high"]] = table[
            [f"{name}_low", f"{name}_high"]
        ].clip(0, 1)
    table = table.reset_index().sort_values(
        ["fraction", measures[0]], ascending=[True, False]
    )
    return table.reset_index(drop=True)


def _default_methods(net: Network, task: str) -> list[str]:
    if task == "direction":
        return [*named.RANKINGS, "auto"]
    return [*named.INDICES, *(["block_model"] if BlockModel.suits(net) else []), "auto"]


def _by_name(methods: Any, task: str) -> dict[str, Any]:
    find = named.orienter if task == "direction" else named.predictor
    if not isinstance(methods, Mapping):
        given, methods = (
            [methods]
            if isinstance(methods, str) or not np.iterable(methods)
            else methods,
            {},
        )
        for method in given:
            name = (
                str(method)
                if isinstance(method, str) or is_dataclass(method)
                else type(method).__name__
            )
            if methods.setdefault(name, method) != method:
                raise ValueError(
                    f"Two methods are called {name}; pass a dict from names to methods."
                )
    if not methods:
        raise ValueError(
            "There are no methods to evaluate; name at least one, or leave methods out."
        )
    return {name: find(method) for name, method in methods.items()}


def _run(
    net: Network,
    task: str,
    methods: dict[str, Any],
    fraction: float,
    repeat: int,
    seed: int,
    alone: bool,
) -> list[dict[str, Any]]:
    """One split, with a row for each method."""
    rng = np.random.default_rng([seed, round(fraction * 10**9), repeat])
    seen, changed = SPLITS[task](net, fraction, rng)
    seed = int(rng.integers(2**31))

    def measure(method: Any) -> dict[str, float]:
        if task == "direction":
            return {"conformity": metrics.conformity(method, seen, changed, seed)}
        if task == "spurious":
            return metrics.spurious_metrics(fit(method, seen, seed), changed)
        return metrics.missing_metrics(fit(method, seen, seed), changed, net, seed + 1)

    with one_thread() if alone else nullcontext():
        return [
            {
                "method": name,
                "fraction": fraction,
                "repeat": repeat,
                **measure(methods[name]),
            }
            for name in methods
        ]
