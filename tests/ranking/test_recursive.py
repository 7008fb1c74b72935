from fractions import Fraction

import numpy as np
import pytest

import dirlink_core as dl
from dirlink_core.ranking.base import shuffled


def by_recursion(dense, nodes, alpha):
    if len(nodes) == 1:
        return list(nodes)
    inside = dense[np.ix_(nodes, nodes)]
    nodes = nodes[np.argsort(inside.sum(axis=1) - inside.sum(axis=0), kind="stable")]
    leaders = max(1, int(Fraction(str(alpha)) * len(nodes)))
    return by_recursion(dense, nodes[:leaders], alpha) + by_recursion(
        dense, nodes[leaders:], alpha
    )


@pytest.mark.parametrize("alpha", [0.05, 0.29, 0.5, 0.6, 0.95])
@pytest.mark.parametrize("seed", range(3))
def test_the_order_equals_the_plain_recursion(random_network, alpha, seed):
    net = random_network(seed, n=100, density=0.03 + 0.1 * seed)
    expected = by_recursion(net.adjacency.toarray(), shuffled(100, seed), alpha)
    assert dl.rank(net, dl.Recursive(alpha), seed)["node"].tolist() == expected


@pytest.mark.parametrize(
    ("name", "expected"),
    [("celegans", 0.925), ("gnutella", 0.952), ("slashdot", 0.971)],
)
def test_global_conformity(dataset, name, expected):
    assert dl.global_conformity(dataset(name)) == pytest.approx(expected, abs=0.005)
