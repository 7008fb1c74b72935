import networkx as nx
import numpy as np
import pytest

import dirlink_core as dl
from dirlink_core.predictors import series


def dense_step(net, method):
    arcs = net.adjacency.toarray()
    if isinstance(method, dl.Katz):
        return (method.beta or 0.5 / np.sqrt((arcs @ arcs.T).sum(axis=1).max())) * arcs
    return method.damping * arcs / np.maximum(arcs.sum(axis=1, keepdims=True), 1)


def dense_sum(step, steps):
    if steps is None:
        return np.linalg.inv(np.eye(len(step)) - step)
    return sum(np.linalg.matrix_power(step, length) for length in range(steps + 1))


@pytest.mark.parametrize(
    "method",
    [
        dl.Katz(),
        dl.Katz(beta=0.08),
        dl.Katz(beta=0.9, steps=5),
        dl.PersonalizedPageRank(),
        dl.PersonalizedPageRank(0.5, steps=2),
        dl.PersonalizedPageRank(steps=7),
    ],
)
@pytest.mark.parametrize(("n", "density"), [(14, 0.3), (90, 0.02)])
def test_scores_equal_the_dense_formula(random_network, method, n, density):
    net = random_network(0, n, density)
    step = dense_step(net, method)
    expected = dense_sum(step, method.steps)
    visits = 1 if isinstance(method, dl.Katz) else expected.sum(axis=1, keepdims=True)
    for i, j in net.arcs:
        without = step.copy()
        without[i, j] = 0
        expected[i, j] = dense_sum(without, method.steps)[i, j]
    pairs = np.argwhere(~np.eye(n, dtype=bool))
    np.testing.assert_allclose(
        dl.score(net, pairs, method),
        (expected / visits)[tuple(pairs.T)],
        rtol=1e-6,
        atol=1e-9,
    )


def test_personalized_pagerank_equals_networkx(random_network):
    net = random_network(1, n=20)
    graph, table = (
        net.to_networkx(),
        dl.missing_links(net, "personalized_pagerank", None),
    )
    for source, rows in table.groupby("source"):
        visits = nx.pagerank(
            graph, personalization={source: 1}, tol=1e-13, max_iter=999
        )
        expected = rows["target"].map(visits)
        np.testing.assert_allclose(rows["score"], expected, rtol=1e-6, atol=1e-9)


@pytest.mark.parametrize("method", ["katz", "personalized_pagerank"])
def test_an_arc_is_no_evidence_for_itself(method):
    tree = nx.balanced_tree(3, 3).to_directed()
    assert not dl.spurious_links(tree, method, None)["score"].any()


@pytest.mark.parametrize("order", [np.triu, np.asarray])
def test_the_default_factor_suits_dense_and_acyclic_networks(order):
    arcs = order(1 - np.eye(60))
    arcs[0, 59] = 0
    assert 0 < dl.score(arcs, [(0, 59)], "katz")[0] < 1


def test_a_factor_that_diverges_is_refused():
    with pytest.raises(ValueError, match="lower beta"):
        dl.fit(1 - np.eye(9), dl.Katz(beta=0.2))


def test_a_large_network_counts_fewer_steps(random_network, monkeypatch):
    net = random_network(0)
    monkeypatch.setattr(series, "AFFORDABLE", 6 * net.n_nodes * net.n_arcs)
    assert dl.missing_links(net, "katz").equals(dl.missing_links(net, dl.Katz(steps=6)))


def test_small_batches_change_nothing(random_network, monkeypatch):
    net = random_network(0, n=30, density=0.1)
    pairs = np.argwhere(~np.eye(30, dtype=bool))
    expected = dl.score(net, pairs, "katz")
    monkeypatch.setattr(series, "MOST_ENTRIES", 600)
    np.testing.assert_array_equal(dl.score(net, pairs, "katz"), expected)


def test_scoring_too_many_sources_is_refused():
    arcs = np.random.default_rng(0).integers(50_000, size=(100_000, 2))
    net = dl.Network.from_positions(range(50_000), arcs)
    with pytest.raises(ValueError, match="minutes or more"):
        dl.spurious_links(net, dl.Katz(steps=1000))
