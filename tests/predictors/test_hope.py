import networkx as nx
import numpy as np
import pytest

import dirlink_core as dl


@pytest.mark.parametrize(("n", "dimensions"), [(14, 3), (14, 99), (120, 8)])
def test_scores_equal_a_dense_svd_of_katzs_matrix(random_network, n, dimensions):
    net = random_network(0, n, density=3 / n)
    katz = np.linalg.inv(np.eye(n) - 0.1 * net.adjacency.toarray()) - np.eye(n)
    u, sigma, vt = np.linalg.svd(katz)
    expected = (u * sigma)[:, :dimensions] @ vt[:dimensions]
    pairs = np.argwhere(~np.eye(n, dtype=bool))
    scores = dl.score(net, pairs, dl.Hope(dimensions, beta=0.1))
    np.testing.assert_allclose(scores, expected[tuple(pairs.T)], atol=1e-6)


def test_an_arc_between_two_groups_is_believed_least():
    arcs = np.kron(np.eye(2), np.ones((8, 8)))
    arcs[2, 12] = 1
    assert dl.spurious_links(arcs, "hope", 1).iloc[0, :2].tolist() == [2, 12]


@pytest.mark.parametrize(
    "graph",
    [
        nx.DiGraph([(0, 1)]),
        nx.DiGraph([(2 * k, 2 * k + 1) for k in range(40)]),
        nx.cycle_graph(50, nx.DiGraph),
        nx.DiGraph([(0, k) for k in range(1, 60)]),
        nx.complete_bipartite_graph(20, 20).to_directed(),
    ],
)
def test_repeated_singular_values_give_a_repeatable_answer(graph):
    first, second = (dl.missing_links(graph, "hope", None, seed=s) for s in (0, 1))
    assert np.isfinite(first["score"]).all()
    assert first.equals(second)
