import os
import time

import joblib
import numpy as np
import pandas as pd
import pytest

import dirlink_core as dl

MEASURES = ["auc", "precision", "average_precision", "mrr", "matched_auc"]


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
    assert list(table) == ["method", "fraction", "repeat", *MEASURES]
    assert table["auc"].tolist() == [0.5] * 4
    assert set(table["matched_auc"].dropna()) == {0.5}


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


class Forgetful:
    """Stores its fit in itself, as most users' predictors do."""

    def fit(self, net, seed):
        self.net = net
        time.sleep(0.02)  # long enough for another thread to fit it too
        return self

    def score(self, pairs):
        return self.net.in_degree[pairs[:, 1]]


@pytest.mark.parametrize("backend", ["threading", "multiprocessing"])
def test_other_backends_give_the_same_numbers(random_network, backend):
    net = random_network(0, n=40)
    methods = ["bifan", Forgetful()] if backend == "threading" else "bifan"
    with joblib.parallel_config(backend=backend):
        together = dl.evaluate(net, methods=methods, repeats=4, n_jobs=2)
    alone = dl.evaluate(net, methods=methods, repeats=4, n_jobs=1)
    pd.testing.assert_frame_equal(together, alone)


def test_each_network_of_a_dict_gets_the_rows_it_would_get_alone(random_network):
    nets = {"z": random_network(0, n=30), "a": random_network(1, n=20)}
    sources = {"z": range(20), "a": None}
    options = {"methods": ["jaccard", "bifan"], "repeats": 2, "n_jobs": 1}
    alone = {
        name: dl.evaluate(net, sources=sources[name], **options)
        for name, net in nets.items()
    }
    expected = pd.concat(alone, names=["network"]).reset_index(level=0)
    pd.testing.assert_frame_equal(
        dl.evaluate(nets, sources=sources, **options), expected.reset_index(drop=True)
    )


@pytest.fixture
def messages():
    """A timed and weighted network, to which nodes keep arriving."""
    rng = np.random.default_rng(0)
    times = np.arange(900)
    ends = rng.integers(5 + times[:, None] // 20, size=(900, 2))
    weights = rng.exponential(size=900)
    return dl.Network.from_positions(range(50), ends, weights=weights, times=times)


def test_a_forecast_sees_nothing_of_the_future_and_is_one_split(messages, caplog):
    spy = Constant()
    results = dl.evaluate(messages, methods=spy, fractions=0.2)
    (seen,) = spy.seen
    events = messages.events
    past = events.time <= seen.events.time.max()
    assert seen.n_arcs == pytest.approx(0.8 * messages.n_arcs, abs=1)
    assert set(seen.labels) == set(messages.arcs[events.arc[past]].ravel())
    assert seen.weights.sum() == pytest.approx(events.weight[past].sum())
    assert results["repeat"].tolist() == [0]
    assert dl.summarize(results).filter(like="_low").isna().all(axis=None)
    assert "one split" in caplog.text
    assert len(dl.evaluate(messages, methods=spy, hide="arcs", n_jobs=1)) == 10


class Snoop:
    """Judges an arc only by what is written on it."""

    def __init__(self, clue):
        self.clue = clue

    def fit(self, net, seed):
        self.net = net
        return self

    def score(self, pairs):
        return self.clue(self.net)[self.net.arc_numbers(pairs)]


@pytest.mark.parametrize("sources", [None, range(40)])
def test_a_false_arcs_weight_and_times_do_not_give_it_away(messages, sources):
    clues = {
        "weight": lambda net: net.weights,
        "first time": lambda net: net.first_times,
        "events": lambda net: np.bincount(net.events.arc),
    }
    methods = {name: Snoop(clue) for name, clue in clues.items()}
    results = dl.evaluate(messages, "spurious", methods, 0.3, n_jobs=1, sources=sources)
    means = results.groupby("method")["auc"].mean()
    assert means.tolist() == pytest.approx([0.5] * 3, abs=0.03)


def test_a_release_is_one_split_and_numbers_match_their_text():
    old = dl.Network.from_positions(range(4), [(0, 1), (1, 2), (2, 3)])
    labels = ["0", "1", "2", "3", "x"]
    later = dl.Network.from_positions(labels, [(0, 1), (1, 2), (0, 2), (4, 0)])
    results = dl.evaluate(old, methods="common_neighbors", against=later)
    # Of nine candidates, the added 0 → 2 ties only with 1 → 3 for the first place.
    assert results[["repeat", "auc", "precision"]].values.tolist() == [
        [0, 15 / 16, 0.5]
    ]
    assert dl.summarize(results)["auc"].tolist() == [15 / 16]


def test_every_split_hides_an_arc_of_a_lone_source(random_network):
    net = random_network(0, n=40)
    source = net.arcs[0, 0]
    results = dl.evaluate(net, "missing", "bifan", 0.02, n_jobs=1, sources=source)
    assert len(results) == 10 and results["auc"].notna().all()


def test_an_error_names_its_network(random_network):
    nets = {"big": random_network(0, n=40), "tiny": np.eye(3, k=1)}
    with pytest.raises(ValueError, match=r"Network 'tiny'.*hides none"):
        dl.evaluate(nets, methods="bifan", n_jobs=1)
    with pytest.raises(ValueError, match="as a dict"):
        dl.evaluate(nets, methods="bifan", against=nets["big"])
    with pytest.raises(ValueError, match=r"'tiny'.*no entry"):
        dl.evaluate(nets, methods="bifan", against={"big": nets["big"]})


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
        ({"hide": "edges"}, "choose from arcs, pairs"),
        ({"hide": "latest"}, "no times"),
        ({"hide": "nodes", "task": "spurious"}, "leave it out"),
        ({"hide": "arcs", "against": np.ones((8, 8))}, "not both"),
        ({"task": "direction", "against": np.ones((8, 8))}, "not directions"),
        ({"against": np.eye(8, k=2)}, "added no arc"),
        ({"task": "spurious", "against": np.ones((8, 8))}, "withdrew no arc"),
        ({"task": "spurious", "against": np.eye(8, k=1)}, "no true arcs"),
        ({"against": pd.DataFrame([("a", "b")])}, "share no pair"),
        ({"sources": [0], "targets": [1]}, "No arc runs"),
        ({"sources": [7]}, "no non-arcs"),
        ({"sources": ["nobody"]}, "no node"),
    ],
)
def test_bad_requests_are_named(options, message):
    with pytest.raises(ValueError, match=message):
        dl.evaluate(1 - np.eye(8, k=1), **{"methods": "bifan", "n_jobs": 1} | options)
