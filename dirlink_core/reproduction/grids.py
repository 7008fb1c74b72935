"""The experiments. Each fills one table, a cell at a time: one network at one setting."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from itertools import product
from typing import Any

import numpy as np
import pandas as pd
from joblib import Parallel, delayed

from ..evaluation.experiments import evaluate
from ..evaluation.metrics import global_conformity
from ..methods import ORIENTERS
from ..network import Network
from ..predictors.block_model import BlockModel
from ..predictors.local import ALTERNATIVES, INDICES
from ..ranking.baselines import DEGREE_RANKINGS, PageRank, SpringRank
from ..ranking.recursive import Recursive
from ..structure import describe

FOOD_WEBS = ("everglades", "mangrove", "florida_bay")
PAPER_1 = (*FOOD_WEBS, "celegans", "polblogs")
PAPER_2 = ("gnutella", "facebook_sample", "slashdot", "celegans", "facebook")
OPT_IN = ("facebook",)
REPEATS, FEWER_REPEATS = 100, {"polblogs": 50, "slashdot": 20}
BOOKKEEPING = ("Input", "Output", "Respiration")

STEPS = [step / 20 for step in range(1, 20)]
PREDICTORS = {name: ORIENTERS[name] for name in (*INDICES, "block_model")}
RANKINGS = {
    name: ORIENTERS[name]
    for name in ("recursive", *DEGREE_RANKINGS, "pagerank", "springrank")
}


@dataclass(frozen=True)
class Experiment:
    """``run(net, repeats, n_jobs, **setting)`` gives a cell's rows; ``axes`` lists each setting's values."""

    networks: tuple[str, ...]
    run: Callable[..., pd.DataFrame]
    axes: dict[str, list]

    @property
    def settings(self) -> list[dict[str, Any]]:
        return [
            dict(zip(self.axes, values, strict=True))
            for values in product(*self.axes.values())
        ]


def _summary(
    results: pd.DataFrame, methods: dict[str, Any], repeats: int
) -> pd.DataFrame:
    """Each method's mean and standard deviation, with what is needed to compute them again."""
    measures = results.columns.intersection(["auc", "precision", "conformity"])
    table = results.groupby("method", sort=False)[measures].agg(["mean", "std"])
    table.columns = [
        name if statistic == "mean" else f"{name}_std"
        for name, statistic in table.columns
    ]
    adjustable = (BlockModel, Recursive, PageRank, SpringRank)
    settings = [
        repr(method) if isinstance(method, adjustable) else ""
        for method in methods.values()
    ]
    return table.reset_index().assign(repeats=repeats, seed=0, settings=settings)


def _held_out(
    net: Network, repeats: int, n_jobs: int, task: str, fraction: float, methods: dict
) -> pd.DataFrame:
    return _summary(
        evaluate(net, task, methods, fraction, repeats, seed=0, n_jobs=n_jobs),
        methods,
        repeats,
    )


def _in_sample(net: Network, repeats: int, n_jobs: int, methods: dict) -> pd.DataFrame:
    """Global conformity. Nothing is hidden, so the repeats differ only in how ties are broken."""
    runs = pd.DataFrame(product(methods, range(repeats)), columns=["method", "seed"])
    values = Parallel(n_jobs)(
        delayed(global_conformity)(net, methods[name], seed)
        for name, seed in runs.to_numpy()
    )
    return _summary(runs.assign(conformity=values), methods, repeats)


def _alpha(net: Network, repeats: int, n_jobs: int, alpha: float) -> pd.DataFrame:
    return _in_sample(net, repeats, n_jobs, {"recursive": Recursive(alpha)})


def _damping(
    net: Network, repeats: int, n_jobs: int, fraction: float, damping: float
) -> pd.DataFrame:
    return _held_out(
        net, repeats, n_jobs, "direction", fraction, {"pagerank": PageRank(damping)}
    )


def _no_bookkeeping(
    net: Network, repeats: int, n_jobs: int, task: str, fraction: float
) -> pd.DataFrame:
    kept = ~net.labels.isin(BOOKKEEPING)
    web = Network.from_positions(
        net.labels[kept], np.transpose(net.adjacency[kept][:, kept].nonzero())
    )
    return _held_out(web, repeats, n_jobs, task, fraction, PREDICTORS).assign(
        nodes=web.n_nodes, arcs=web.n_arcs
    )


def _statistics(net: Network, repeats: int, n_jobs: int) -> pd.DataFrame:
    return pd.DataFrame([describe(net).to_dict()])


def _sizes(net: Network, repeats: int, n_jobs: int) -> pd.DataFrame:
    return pd.DataFrame(
        [{"nodes": net.n_nodes, "arcs": net.n_arcs, "one_way_arcs": net.one_way.sum()}]
    )


_pointing = partial(_held_out, task="direction")
_POINTERS = {**PREDICTORS, **ALTERNATIVES, **RANKINGS}

# The cheap tables come first.
EXPERIMENTS = {
    "paper1_networks": Experiment(PAPER_1, _statistics, {}),
    "paper2_networks": Experiment(PAPER_2, _sizes, {}),
    "paper2_alpha": Experiment(PAPER_2, _alpha, {"alpha": STEPS}),
    "paper2_in_sample": Experiment(PAPER_2, partial(_in_sample, methods=RANKINGS), {}),
    "paper2_damping": Experiment(
        PAPER_2, _damping, {"fraction": [0.1, 0.5], "damping": [0.5, 0.7, 0.85, 0.95]}
    ),
    "paper2_direction": Experiment(
        PAPER_2, partial(_pointing, methods=RANKINGS), {"fraction": STEPS[:10]}
    ),
    "paper1_direction": Experiment(
        PAPER_1, partial(_pointing, methods=_POINTERS), {"fraction": [0.1]}
    ),
    "paper1_no_bookkeeping": Experiment(
        FOOD_WEBS, _no_bookkeeping, {"task": ["missing", "spurious"], "fraction": [0.1]}
    ),
    "paper1_missing": Experiment(
        PAPER_1,
        partial(_held_out, task="missing", methods=PREDICTORS),
        {"fraction": STEPS},
    ),
    "paper1_spurious": Experiment(
        PAPER_1,
        partial(_held_out, task="spurious", methods=PREDICTORS),
        {"fraction": STEPS},
    ),
}


def cell(
    table: str,
    name: str,
    net: Network,
    setting: dict[str, Any],
    repeats: int,
    n_jobs: int,
) -> pd.DataFrame:
    """The rows of one table for one network and setting, as they are recorded."""
    rows = EXPERIMENTS[table].run(net, repeats, n_jobs, **setting)
    return pd.DataFrame({"network": name, **setting, **rows.round(6)})
