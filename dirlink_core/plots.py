"""The book's figures. Each function draws on ``ax``, or on a new figure, and returns the Axes."""

from typing import Any

import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.collections import PolyCollection
from matplotlib.colors import to_rgb
from matplotlib.patches import FancyArrowPatch

from .io import as_network, parse
from .network import Network

BLUE, ORANGE, RED, TEAL, GREY, PALE = (
    "#0077BB",
    "#EE7733",
    "#CC3311",
    "#009988",
    "#777777",
    "#DCEAF5",
)

# Paul Tol's colour-blind-safe palettes. Dashes and markers differ too, so colour is never the only cue.
_STYLES = {
    "common_neighbors": ("#332288", "-", "o", "Common neighbours"),
    "jaccard": ("#88CCEE", "--", "s", "Jaccard"),
    "hub_promoted": ("#44AA99", "-.", "^", "Hub promoted"),
    "hub_depressed": ("#999933", ":", "v", "Hub depressed"),
    "salton": ("#DDCC77", "-", "D", "Salton"),
    "leicht_holme_newman": ("#882255", "--", "x", "Leicht–Holme–Newman"),
    "sorensen": ("#AA4499", ":", "+", "Sørensen"),
    "adamic_adar": ("#CC6677", "--", "<", "Adamic–Adar"),
    "resource_allocation": ("#117733", "-.", ">", "Resource allocation"),
    "preferential_attachment": (GREY, "-", "p", "Preferential attachment"),
    "common_successors": (TEAL, "--", "1", "Common successors"),
    "common_predecessors": ("#EE3377", "-.", "2", "Common predecessors"),
    "feedback": (RED, ":", "d", "Feedback"),
    "bifan": (ORANGE, "-", "X", "Bi-fan"),
    "block_model": (BLUE, "-", "P", "Block model"),
    "auto": ("#000000", "-", "*", "Auto"),
    "recursive": (RED, "-", "o", "Recursive"),
    "degree_difference": ("#332288", "--", "s", "Degree difference"),
    "in_degree": ("#33BBEE", ":", "^", "In-degree"),
    "out_degree": ("#999933", ":", "v", "Out-degree"),
    "pagerank": ("#AA4499", "-.", "D", "PageRank"),
    "springrank": (TEAL, "--", "p", "SpringRank"),
    "acyclic": (BLUE, "-", "h", "Acyclic"),
}


def use_style() -> None:
    """Give later figures the book's look. They are opaque white, so they read on a dark page too."""
    plt.rc(
        "figure",
        figsize=(6.4, 3.8),
        dpi=110,
        facecolor="white",
        **{"constrained_layout.use": True},
    )
    plt.rc("axes", facecolor="white", edgecolor="#555555", titlesize=11, axisbelow=True)
    plt.rc(
        "axes",
        prop_cycle=plt.cycler(
            color=[BLUE, ORANGE, TEAL, RED, "#33BBEE", "#EE3377", GREY]
        ),
    )
    plt.rc("axes.spines", top=False, right=False)
    plt.rc("grid", color="#E6E6E6")
    plt.rc("lines", markersize=5)
    plt.rc("legend", frameon=False, fontsize=9, handlelength=2.8)


def style(method: str) -> dict[str, Any]:
    """A method's one look throughout the book: ``color``, ``linestyle``, ``marker`` and ``label``, for ``plot``."""
    pick = sum(str(method).encode())
    other = (
        ("#663333", "#225555", "#666633")[pick % 3],
        (0, (5, 1, 1, 1, 1, 1)),
        "osD^v"[pick % 5],
        _text(method),
    )
    return dict(
        zip(
            ("color", "linestyle", "marker", "label"),
            _STYLES.get(method, other),
            strict=True,
        )
    )


def network(
    net: Any,
    pos: Any = None,
    highlight: Any = (),
    dashed: Any = (),
    node_color: Any = PALE,
    labels: bool = True,
    ax: Axes | None = None,
) -> Axes:
    """Draw a small network. Arcs curve, so that a mutual pair shows as two; unoriented links have no head.

    ``pos`` maps labels to (x, y). ``highlight`` (arcs to draw in orange) and ``dashed`` (predicted arcs to add)
    are pairs of labels, or tables with ``source`` and ``target``. ``node_color`` is one colour, or maps some
    labels to colours. Without ``labels``, nodes are dots.
    """
    import networkx as nx

    net, ax = as_network(net), ax or plt.subplots()[1]
    if pos is None:
        pos = dict(
            zip(
                net.labels,
                nx.spring_layout(nx.Graph(net.taken), iterations=200, seed=0).values(),
                strict=True,
            )
        )
    xy = np.array([pos[label] for label in net.labels], float)
    colors = [
        node_color.get(label, PALE) if hasattr(node_color, "get") else node_color
        for label in net.labels
    ]
    boxes = []
    if labels:
        shape, size = (
            ("circle", 11)
            if max(len(str(label)) for label in net.labels) <= 2
            else ("round", 8)
        )
        for label, (x, y), color in zip(net.labels, xy, colors, strict=True):
            box = {
                "boxstyle": f"{shape},pad=0.35",
                "facecolor": color,
                "edgecolor": "#555555",
            }
            ink = "black" if np.dot(to_rgb(color), (0.3, 0.6, 0.1)) > 0.5 else "white"
            boxes.append(
                ax.text(
                    x,
                    y,
                    _text(label),
                    ha="center",
                    va="center",
                    size=size,
                    color=ink,
                    bbox=box,
                )
            )
    else:
        ax.scatter(
            xy[:, 0],
            xy[:, 1],
            s=36,
            color=colors,
            edgecolors="#555555",
            linewidths=0.5,
            zorder=3,
        )
    thin = {"color": GREY, "linewidth": 1.1 if net.n_arcs < 80 else 0.4}
    looks: dict[tuple, dict] = {(i, j): thin for i, j in net.arcs}
    looks |= {
        (i, j): thin | {"arrowstyle": "-", "connectionstyle": "arc3"}
        for i, j in net.unoriented
    }
    for i, j in _positions(net, highlight):
        key = (j, i) if "arrowstyle" in looks.get((j, i), ()) else (i, j)
        looks[key] = looks.get(key, {}) | {
            "color": ORANGE,
            "linewidth": 2.2,
            "zorder": 2,
        }
    looks |= {
        (i, j): {"color": RED, "linewidth": 1.8, "ls": "--", "zorder": 2}
        for i, j in _positions(net, dashed)
    }
    for (i, j), look in looks.items():
        ax.add_artist(
            _Arrow(xy[i], xy[j], [boxes[i], boxes[j]] if labels else [], **look)
        )
    ax.update_datalim(xy)
    ax.set(xmargin=0.12, ymargin=0.12)
    ax.autoscale_view()
    ax.set_axis_off()
    return ax


def adjacency(
    net: Any, order: Any = None, groups: Any = None, ax: Axes | None = None
) -> Axes:
    """Draw the matrix in an ``order`` of all labels. ``groups`` (by label or position) are gathered and ruled off."""
    net, ax = as_network(net), ax or plt.subplots(figsize=(4.4, 4.4))[1]
    n, rows = (
        net.n_nodes,
        np.arange(net.n_nodes) if order is None else net.positions(order),
    )
    if not np.array_equal(np.sort(rows), np.arange(n)):
        raise ValueError("The order must list every node of the network once.")
    if groups is not None:
        group = np.array(
            [groups[label] for label in net.labels]
            if hasattr(groups, "keys")
            else groups
        )
        rows = rows[np.argsort(group[rows], kind="stable")]
        edges = np.flatnonzero(group[rows][1:] != group[rows][:-1]) + 0.5
        for rule in (ax.hlines, ax.vlines):
            rule(edges, -0.5, n - 0.5, color=ORANGE, linewidth=0.6, zorder=0)
    y, x = np.argsort(rows)[net.arcs].T
    # Cells are sized in data units, and an outline keeps them visible when they are smaller than a pixel.
    cells = np.c_[x, y][:, None] + 0.45 * np.array([(-1, -1), (-1, 1), (1, 1), (1, -1)])
    ax.add_collection(
        PolyCollection(list(cells), color="#223355", linewidth=0.3, snap=False)
    )
    ticks, names = (
        (range(n), [_text(label) for label in net.labels[rows]])
        if n <= 30
        else ((), [])
    )
    ax.set_xticks(
        ticks, names, rotation=90 if max(map(len, names), default=0) > 2 else 0
    )
    ax.set_yticks(ticks, names)
    ax.set(
        xlim=(-0.5, n - 0.5),
        ylim=(n - 0.5, -0.5),
        xlabel="target",
        ylabel="source",
        aspect="equal",
    )
    ax.spines[:].set_visible(True)
    return ax


def curves(
    table: pd.DataFrame,
    x: str,
    y: str,
    band: Any = None,
    chance: float | None = 0.5,
    ax: Axes | None = None,
) -> Axes:
    """Draw column ``y`` against column ``x``, a line for each ``method``.

    ``band`` names a column of half-widths, or a (low, high) pair of columns, to shade. ``chance`` is
    the height of a dotted line, or None. A new figure gets a legend; on your own ``ax``, add one.
    """
    new, ax = ax is None, ax or plt.subplots(figsize=(7.2, 3.8))[1]
    for method, rows in table.groupby("method", sort=False):
        rows, look = rows.sort_values(x), style(method)
        ax.plot(rows[x], rows[y], markevery=max(1, len(rows) // 10), **look)
        if band is not None:
            ends = (
                (rows[y] - rows[band], rows[y] + rows[band])
                if isinstance(band, str)
                else rows[[*band]].T.values
            )
            ax.fill_between(
                rows[x], ends[0], ends[1], color=look["color"], alpha=0.15, linewidth=0
            )
    if chance is not None:
        ax.axhline(chance, color=GREY, linewidth=0.8, linestyle=":", zorder=1)
    ax.set(xlabel=_text(x), ylabel="AUC" if y == "auc" else _text(y))
    if new:
        ax.legend(loc="center left", bbox_to_anchor=(1, 0.5))
    return ax


def evaluation(results: pd.DataFrame, ax: Axes | None = None) -> Axes:
    """Draw the means of ``evaluate``'s table with 95% intervals: a row a method, or curves for several fractions."""
    from .evaluation.experiments import summarize

    table, measures = (
        summarize(results),
        ["auc", "precision"] if "auc" in results else ["conformity"],
    )
    if table["fraction"].nunique() > 1:
        return curves(
            table,
            "fraction",
            measures[0],
            (f"{measures[0]}_low", f"{measures[0]}_high"),
            ax=ax,
        )
    ax = ax or plt.subplots(figsize=(6.4, 1.2 + 0.26 * len(table)))[1]
    for name, color, marker in zip(measures, (BLUE, ORANGE), "os", strict=False):
        ax.hlines(table.index, table[f"{name}_low"], table[f"{name}_high"], color=color)
        ax.plot(
            table[name],
            table.index,
            marker,
            color=color,
            label="AUC" if name == "auc" else name,
            clip_on=False,
        )
    ax.set_yticks(table.index, [style(method)["label"] for method in table["method"]])
    ax.set(
        xlim=(0, 1), ylim=(len(table) - 0.5, -0.5), xlabel="mean, with its 95% interval"
    )
    ax.grid()
    ax.legend(loc="lower center", bbox_to_anchor=(0.5, 1), ncols=2)
    return ax


def explanation(table: pd.DataFrame, ax: Axes | None = None) -> Axes:
    """Draw ``explain``'s table: the pair dashed, its paths in orange, and the bi-fans of its busiest nodes."""
    if table.empty:
        raise ValueError(
            "No path, bi-fan or reverse arc joins this pair, so there is nothing to draw."
        )
    (source, target), kinds = table[["source", "target"]].iloc[0], table["kind"]
    paths, fans = (
        table["via"][kinds == "transit"].head(3).tolist(),
        table[kinds == "bifan"],
    )
    for role in ("via", "peer"):
        fans = fans[fans[role].isin(fans[role].value_counts().index[:4])]
    pos = {source: (-0.2, 0.0), target: (3.2, 0.0)} | {
        via: (1.5, 0.3 + 0.8 * k) for k, via in enumerate(paths, 1)
    }
    for side, role in (
        (-1, "via"),
        (1, "peer"),
    ):  # fanned out, so that no arc passes behind a label
        nodes = [node for node in fans[role].unique() if node not in pos]
        pos |= {
            node: (1.5 + side * (0.5 + 0.25 * k), -1.5 - k)
            for k, node in enumerate(nodes)
        }
    bold = [arc for via in paths for arc in ((source, via), (via, target))]
    arcs = [
        arc
        for v, p in zip(fans["via"], fans["peer"], strict=True)
        for arc in ((source, v), (p, v), (p, target))
    ]
    net = pd.DataFrame(
        bold + arcs + [(target, source)] * sum(kinds == "reverse"),
        columns=["source", "target"],
    )
    ax = network(
        parse(net),
        pos,
        bold,
        [(source, target)],
        dict.fromkeys((source, target), "#FBE3B5"),
        ax=ax,
    )
    counts = (
        (len(paths), sum(kinds == "transit"), "paths"),
        (len(fans), sum(kinds == "bifan"), "bi-fans"),
    )
    ax.set_title(
        ", ".join(
            f"{drawn} of {total:,} {noun}" for drawn, total, noun in counts if total
        )
    )
    return ax


class _Arrow(FancyArrowPatch):
    """An arrow that stops at its ends' label boxes, whose size is known only while drawing."""

    def __init__(self, start: Any, end: Any, boxes: Any, **look: Any) -> None:
        look = {
            "arrowstyle": "-|>,head_width=0.17",
            "connectionstyle": "arc3,rad=0.13",
            "shrinkB": 3,
            **look,
        }
        super().__init__(
            start,
            end,
            mutation_scale=min(16, 4 + 8 * look["linewidth"]),
            shrinkA=3,
            **look,
        )
        self.boxes, patches = (
            boxes,
            [box.get_bbox_patch() for box in boxes] or [self.patchA, self.patchB],
        )
        self.patchA, self.patchB = patches
        self.set(clip_on=False, in_layout=False)

    def draw(self, renderer: Any) -> None:
        for box in self.boxes:
            box.update_bbox_position_size(renderer)
        super().draw(renderer)


def _positions(net: Network, pairs: Any) -> np.ndarray:
    pairs = (
        pairs[["source", "target"]].to_numpy()
        if isinstance(pairs, pd.DataFrame)
        else pairs
    )
    return net.positions(label for pair in pairs for label in pair).reshape(-1, 2)


def _text(label: Any) -> str:
    return str(label).replace("$", r"\$")
