"""The recorded comparison is that of today's methods.

If not: python tests/benchmarks/accuracy.py ours --again METHOD
"""

import pandas as pd
import pytest

import dirlink_core as dl

RECORDED = pd.read_csv(dl.datasets.DATA / "results" / "comparison.csv")


def first_split(task, network, method):
    return RECORDED.set_index(["task", "network", "method", "repeat"]).loc[
        task, network, method, 0
    ]


@pytest.mark.parametrize(
    ("task", "network", "measures"),
    [
        ("missing", "serengeti", ["auc", "precision"]),
        ("spurious", "serengeti", ["auc", "precision"]),
        ("direction", "celegans", ["conformity"]),
    ],
)
def test_auto_is_as_recorded(task, network, measures):
    today = dl.evaluate(
        dl.datasets.load(network), task, "auto", repeats=1, n_jobs=1
    ).loc[0, measures]
    assert today.tolist() == pytest.approx(
        first_split(task, network, "auto")[measures].tolist(), abs=1e-4
    )


@pytest.mark.parametrize("method", ["katz", "personalized_pagerank", "hope"])
def test_the_baselines_are_as_recorded(method):
    today = dl.evaluate(dl.datasets.load("celegans"), methods=method, repeats=1)
    recorded = first_split("missing", "celegans", method)
    assert today.loc[0, "auc"] == pytest.approx(recorded["auc"], abs=1e-4)


def test_acyclic_is_as_recorded():
    assert (
        len(dl.feedback_arcs(dl.datasets.load("polblogs")))
        == first_split("acyclic", "polblogs", "acyclic").arcs_cut
    )


def test_every_method_has_every_network_and_split_of_its_task():
    for _, rows in RECORDED.groupby("task"):
        assert (
            pd.crosstab([rows["network"], rows["repeat"]], rows["method"]) == 1
        ).all(axis=None)
