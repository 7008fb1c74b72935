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


def test_users_methods_differ_in_colour_and_in_marker_and_keep_their_looks():
    names = ["GCN", "VGAE", "GAT", "TAG", "DiGAE", "MagNet", "SEAL", 7, "ab", "ba"]
    looks = pd.DataFrame(map(plots.style, names))
    assert looks["color"].is_unique and looks["marker"].is_unique
    assert plots.style("GCN") == looks.iloc[0].to_dict()
    assert not {method.color for method in methods.METHODS.values()} & {
        *plots.looks.GUEST_COLORS
    }


def two_networks(fractions):
    rows = [
        (network, method, fraction, repeat, level + gain + repeat / 50)
        for network, level in (("$web$", 0.5), ("worm", 0.7))
        for method, gain in (("GCN", 0.1), ("bifan", 0.0))
        for fraction in fractions
        for repeat in range(2)
    ]
    columns = ["network", "method", "fraction", "repeat", "matched_auc"]
    return pd.DataFrame(rows, columns=columns)


@pytest.mark.parametrize("fractions", [[0.1], [np.nan], [0.1, 0.2]])
def test_each_network_has_its_own_panel(fractions):
    ax = plots.evaluation(two_networks(fractions))
    across = len(fractions) == 1
    best = [
        panel.lines[0].get_data()[0 if across else 1][0] for panel in ax.figure.axes
    ]
    assert best == pytest.approx([0.61, 0.81])
    assert ">$web$</text>" in svg(ax)
    with pytest.raises(ValueError, match="2 panels"):
        plots.evaluation(two_networks(fractions), ax)


def test_figures_save_as_pdf_with_fonts_that_journals_take(tmp_path):
    plots.use_style()
    for ax in (plots.evaluation(two_networks([0.1])), plots.network(TOY)):
        ax.figure.savefig(tmp_path / "figure.pdf")
        content = (tmp_path / "figure.pdf").read_bytes()
        assert content.startswith(b"%PDF") and b"/FontFile2" in content
        assert b"/Type3" not in content


def test_explanation_counts_the_rows_that_it_cannot_draw():
    why = dl.explain(TOY, "a", "c")
    more = why.iloc[[0, 0, 0]].assign(kind=["trait", "event", "event"], via=None)
    ax = plots.explanation(pd.concat([why, more]))
    assert ax.get_title() == "2 of 2 paths, 1 trait not drawn, 2 events not drawn"
    assert sorted(text.get_text() for text in ax.texts) == list("abcd")
    assert len(plots.explanation(more).patches) == 1
