import networkx as nx
import numpy as np
import pytest

import dirlink_core as dl
from dirlink_core.methods import RANKINGS


@pytest.mark.parametrize("damping", [0.5, 0.85])
def test_pagerank_equals_networkx(random_network, damping):
    net = random_network(0, n=40, density=0.1)
    expected = nx.pagerank(net.to_networkx(), damping, tol=1e-13)
    np.testing.assert_allclose(
        dl.PageRank(damping).values(net), list(expected.values()), atol=1e-9
    )


def test_springrank_is_the_least_squares_solution(random_network):
    net = random_network(0, n=40, density=0.1)
    stretch = np.eye(40)[net.arcs[:, 1]] - np.eye(40)[net.arcs[:, 0]]
    expected = np.linalg.lstsq(
        np.r_[stretch, np.eye(40)], np.r_[np.ones(net.n_arcs), np.zeros(40)]
    )[0]
    np.testing.assert_allclose(dl.SpringRank().values(net), expected, atol=1e-7)


@pytest.mark.parametrize("method", RANKINGS)
def test_arcs_point_towards_rank_one(method):
    table = dl.rank(np.triu(np.ones((6, 6)), 1), method)
    assert table.to_numpy().tolist() == [[5, 1], [4, 2], [3, 3], [2, 4], [1, 5], [0, 6]]


@pytest.mark.parametrize("method", RANKINGS)
def test_ties_go_by_the_seed_and_not_by_the_labels(method):
    star = np.zeros((30, 30))
    star[1:, 0] = 1
    first, again, other = (
        dl.rank(star, method, seed)["node"].tolist() for seed in (0, 0, 1)
    )
    assert first == again != other
    assert first != sorted(first)
