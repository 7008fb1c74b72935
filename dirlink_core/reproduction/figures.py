"""Both papers' Figures 4 and 5, drawn from the tables."""

from collections.abc import Sequence
from pathlib import Path

import matplotlib.pyplot as plt
import pandas as pd
from matplotlib.figure import Figure
from scipy.special import stdtrit

from .. import plots
from .grids import PAPER_1, PAPER_2, PREDICTORS, RANKINGS

LOCAL = [name for name in PREDICTORS if name not in ("bifan", "block_model")]
FOUR = ["preferential_attachment", "common_neighbors", "block_model", "bifan"]
FIVE = [name for name in RANKINGS if name != "springrank"]

_FIGURES = {
    "paper1_figure4_missing": ("paper1_missing", LOCAL),
    "paper1_figure4_spurious": ("paper1_spurious", LOCAL),
    "paper1_figure5_missing": ("paper1_missing", FOUR),
    "paper1_figure5_spurious": ("paper1_spurious", FOUR),
    "paper2_figure4": ("paper2_alpha", ["recursive"]),
    "paper2_figure5": ("paper2_direction", FIVE),
}


def panels(
    table: pd.DataFrame, methods: Sequence[str], measure: str | None = None
) -> Figure:
    """Draw a recorded table: a panel for each network, and each method's mean with its 95% interval.

    The ``measure`` is AUC or conformity by default. Both have a dotted line at chance.
    """
    x, y = (
        "alpha" if "alpha" in table else "fraction",
        measure or ("auc" if "auc" in table else "conformity"),
    )
    table = table.assign(
        band=table[f"{y}_std"]
        / table["repeats"] ** 0.5
        * stdtrit(table["repeats"] - 1, 0.975)
    )
    order = PAPER_1 if "auc" in table else PAPER_2
    names = [name for name in order if name in table["network"].values]
    columns = 3 if len(names) > 4 else min(2, len(names))
    rows = -(-len(names) // columns)
    figure, axes = plt.subplots(
        rows, columns, figsize=(8, 0.8 + 2.7 * rows), sharey=True, squeeze=False
    )
    for name, ax in zip(names, axes.flat, strict=False):
        part = (
            table[table["network"] == name]
            .set_index("method")
            .loc[list(methods)]
            .reset_index()
        )
        plots.curves(
            part, x, y, "band", chance=None if y == "precision" else 0.5, ax=ax
        )
        ax.set(
            title=f"{name} ({part['repeats'].max()} repeats)",
            xlabel="α" if x == "alpha" else "fraction f",
        )
        ax.grid(axis="y")
    for ax in axes[:, 1:].flat:
        ax.set_ylabel("")
    for ax in axes.flat[len(names) :]:
        ax.set_axis_off()
    legend = axes[0, 0].get_legend_handles_labels()
    if len(names) < axes.size:
        axes[-1, -1].legend(*legend, loc="center")
    elif len(methods) > 1:
        figure.legend(*legend, loc="outside lower center", ncols=3)
    return figure


def save(tables: dict[str, pd.DataFrame], out: Path) -> list[Path]:
    """Write the figures that these tables give, and return their paths."""
    paths = []
    with plt.rc_context():
        plots.use_style()
        for name, (table, methods) in _FIGURES.items():
            if table in tables:
                paths.append(out / f"{name}.png")
                figure = panels(tables[table], methods)
                figure.savefig(paths[-1], dpi=150)
                plt.close(figure)
    return paths
