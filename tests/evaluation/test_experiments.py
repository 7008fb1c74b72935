import os

import joblib
import numpy as np
import pandas as pd
import pytest
from scipy import stats

import dirlink_core as dl


class Constant:
    def __init__(self, value=3.0):
        self.value, self.seen = value, []

    def fit(self, net, seed):
        self.seen.append(net)
        return self

    def score(self, pairs):
        return np.full(len(pairs), self.value)


@pytest.mark.parametrize("task", ["missing", "spurious"])
@pytest.mark.parametrize("value", [0.0, 3.0])
def test_a_constant_predictor_gets_exactly_one_half(random_network, task, value):
    table = dl.evaluate(
        random_network(0), task, Constant(value), [0.1, 0.5], repeats=2, n_jobs=1
    )
    assert list(table) == ["method", "fraction", "repeat", "auc", "precision"]
    assert table["auc"].tolist() == [0.5] * 4


@pytest.mark.parametrize(
    ("task", "arcs", "unoriented"),
    [("missing", -117, 0), ("spurious", 117, 0), ("direction", -98, 98)],
)
def test_methods_see_the_same_split_and_nothing_else(task, arcs, unoriented):
    net, first, second = dl.datasets.load("celegans"), Constant(), Constant()
    dl.evaluate(net, task, {"first": first, "second": second}, 0.05, repeats=1)
    (seen,) = first.seen
    assert second.seen == [seen]
    assert (seen.n_nodes, seen.n_arcs, seen.n_unoriented) == (
        297,
        2345 + arcs,
        unoriented,
    )


def test_label_order_gives_no_direction_away():
    table = dl.evaluate(
        np.triu(np.ones((80, 80)), 1), "direction", Constant(), 0.5, n_jobs=1
    )
    assert table["conformity"].mean() == pytest.approx(0.5, abs=0.06)


def test_known_accuracies_on_celegans():
    expected = {
        "common_neighbors": 0.784,
        "preferential_attachment": 0.782,
        "bifan": 0.864,
        "block_model": 0.91,
    }
    table = dl.evaluate(
        dl.datasets.load("celegans"), methods=list(expected), repeats=30, n_jobs=1
    )
    assert table.groupby("method")["auc"].mean().to_dict() == pytest.approx(
        expected, abs=0.007
    )


def test_the_numbers_depend_on_neither_workers_nor_other_fractions(random_network):
    net, methods = random_network(0, n=40), ["bifan", dl.BlockModel(chains=2)]
    alone = dl.evaluate(net, methods=methods, fractions=0.2, repeats=3, n_jobs=1)
    together = dl.evaluate(
        net, methods=methods, fractions=[0.1, 0.2], repeats=3, n_jobs=2
    )
    pd.testing.assert_frame_equal(
        together[together["fraction"] == 0.2].reset_index(drop=True), alone
    )


def test_a_dask_cluster_does_the_work_and_gives_the_same_numbers(random_network):
    from dask.distributed import Client, LocalCluster

    class OnWorkers:  # local, so that it travels by value
        def fit(self, net, seed):
            assert os.getpid() in workers
            return self

        def score(self, pairs):
            return np.zeros(len(pairs))

    net = random_network(0, n=40)
    cluster = LocalCluster(
        n_workers=2,
        threads_per_worker=1,
        host="127.0.0.1",
        dashboard_address="127.0.0.1:0",
    )
    with cluster, Client(cluster) as client, joblib.parallel_config(backend="dask"):
        workers = set(client.run(os.getpid).values())
        remote = dl.evaluate(
            net, methods={"b": "block_model", "c": OnWorkers()}, repeats=6
        )
    assert os.getpid() not in workers
    pd.testing.assert_frame_equal(
        remote,
        dl.evaluate(
            net, methods={"b": "block_model", "c": Constant()}, repeats=6, n_jobs=1
        ),
    )


def test_the_summary_has_students_interval(random_network):
    table = dl.evaluate(random_network(0, n=40), methods="bifan", repeats=5, n_jobs=1)
    expected = stats.ttest_1samp(table["auc"], 0).confidence_interval()
    assert dl.summarize(table).loc[
        0, ["auc_low", "auc_high"]
    ].tolist() == pytest.approx(list(expected))


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"fractions": 1}, "between 0 and 1"),
        ({"fractions": [0.1, -0.2]}, "between 0 and 1"),
        ({"fractions": 0.001}, "hides none"),
        ({"task": "lost"}, "not a task"),
        ({"methods": ["recursive"]}, "not a predictor"),
        ({"methods": [Constant(), Constant()]}, "dict from names"),
        ({"repeats": 0}, "repeats"),
        ({"n_jobs": 0}, "number of workers"),
        ({"task": "spurious", "fractions": 0.9}, "too few to add"),
    ],
)
def test_bad_requests_are_named(options, message):
    with pytest.raises(ValueError, match=message):
        dl.evaluate(1 - np.eye(8, k=1), **{"methods": "bifan", "n_jobs": 1} | options)
