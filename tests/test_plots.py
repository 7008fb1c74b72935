import io

import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
import pytest
from matplotlib.patches import ArrowStyle

import dirlink_core as dl
from dirlink_core import methods, plots

TOY = dl.Network.from_positions(
    list("abcde"), [(0, 1), (1, 0), (1, 2), (0, 3), (3, 2)], [(2, 4)]
)


@pytest.fixture(autouse=True)
def close_figures():
    with plt.rc_context():
        yield
    plt.close("all")


def svg(ax):
    out = io.StringIO()
    with plt.rc_context({"svg.fonttype": "none"}):
        ax.figure.savefig(out, format="svg")
    return out.getvalue()


@pytest.mark.parametrize("family", [methods.PREDICTORS, methods.RANKINGS])
def test_methods_of_a_family_differ_in_colour_and_in_marker(family):
    looks = pd.DataFrame(map(plots.style, {*family, "auto"}))
    assert looks["color"].is_unique and looks["marker"].is_unique
    assert not looks["label"].isin(family).any()
    assert plots.style("mine")["label"] == "mine" and plots.style("mine")[
        "color"
    ] not in set(looks["color"])


def test_network_draws_each_kind_of_link():
    plots.use_style()
    ax = plots.network(
        TOY,
        highlight=[("a", "d"), ("e", "c")],
        dashed=pd.DataFrame({"source": ["a"], "target": ["c"]}),
    )
    arrows = {
        "".join(box.get_text() for box in arrow.boxes): arrow for arrow in ax.patches
    }
    assert sorted(arrows) == ["ab", "ac", "ad", "ba", "bc", "ce", "dc"]
    assert [
        ends
        for ends, arrow in arrows.items()
        if type(arrow.get_arrowstyle()) is ArrowStyle.Curve
    ] == ["ce"]
    assert [
        ends for ends, arrow in arrows.items() if arrow.get_linestyle() == "--"
    ] == ["ac"]
    assert [ends for ends, arrow in arrows.items() if arrow.get_linewidth() > 2] == [
        "ad",
        "ce",
    ]
    assert ">a</text>" in svg(ax)
    assert not plots.network(TOY, labels=False).texts


def test_adjacency_orders_rows_within_groups():
    ax = plots.adjacency(
        TOY,
        order=list("edcba"),
        groups=dict(zip("abcde", [0, 1, 0, 1, 1], strict=True)),
    )
    order = "".join(label.get_text() for label in ax.get_yticklabels())
    centres = [
        path.vertices[:4].mean(axis=0).round().astype(int)
        for path in ax.collections[-1].get_paths()
    ]
    assert order == "caedb"
    assert sorted(order[y] + order[x] for x, y in centres) == [
        "ab",
        "ad",
        "ba",
        "bc",
        "dc",
    ]
    with pytest.raises(ValueError, match="every node"):
        plots.adjacency(TOY, order=list("abc"))


@pytest.mark.parametrize("fractions", [[0.1], [0.2, 0.1]])
def test_evaluation_draws_the_means(fractions):
    rows = [("bifan", f, r, 0.9 - f + r / 50, 0.3) for f in fractions for r in range(2)]
    ax = plots.evaluation(
        pd.DataFrame(rows, columns=["method", "fraction", "repeat", "auc", "precision"])
    )
    means = ax.lines[0].get_xdata() if len(fractions) == 1 else ax.lines[0].get_ydata()
    np.testing.assert_allclose(means, [0.81, 0.71][: len(fractions)])


def test_labels_stay_text_in_plots_and_notebook_tables():
    net = dl.Network.from_positions(
        ["$x$", "<b>", r"$\bad$", "=1+1"], [(0, 1), (2, 1), (2, 3), (1, 3)]
    )
    curve = pd.DataFrame(
        {"method": "$x$", "f": [0.1, 0.2], "auc": [0.9, 0.8], "se": 0.01}
    )
    why = dl.explain(net, "$x$", "=1+1")
    for ax in (
        plots.network(net),
        plots.adjacency(net),
        plots.explanation(why),
        plots.curves(curve, "f", "auc", "se"),
    ):
        assert ">$x$</text>" in svg(ax)
    assert "<td>&lt;b&gt;</td>" in why._repr_html_()
    assert plots.explanation(why).get_title() == "1 of 1 paths, 1 of 1 bi-fans"


@pytest.mark.filterwarnings("error")
def test_layout_holds_for_positions_far_from_the_unit_square():
    plots.use_style()
    ax = plots.network(
        TOY, pos={label: (50 * i, i % 2) for i, label in enumerate("abcde")}
    )
    svg(ax)
    assert ax.get_position().width > 0.8
