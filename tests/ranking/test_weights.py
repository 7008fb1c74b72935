"""Every ranking with weights, against exact arithmetic, brute force or a package."""

from dataclasses import replace
from fractions import Fraction
from itertools import permutations

import networkx as nx
import numpy as np
import pytest
import scipy.sparse as sp

import dirlink_core as dl
from dirlink_core.methods import RANKINGS
from dirlink_core.ranking import baselines
from dirlink_core.ranking.base import places, shuffled

KINDS = {
    "counts": lambda rng, m: rng.geometric(0.3, m),
    "fractions": lambda rng, m: rng.random(m),
    "with zeros": lambda rng, m: rng.integers(3, size=m),
    "wide": lambda rng, m: 10 ** rng.uniform(-5, 5, m),
}
every_kind = pytest.mark.parametrize("kind", KINDS)
every_ranking = pytest.mark.parametrize("method", RANKINGS)


def weighted(kind, n, arcs_per_node, seed=0):
    rng = np.random.default_rng(seed)
    arcs = rng.integers(n, size=(n * arcs_per_node, 2))
    weights = KINDS[kind](rng, len(arcs))
    return dl.Network.from_positions(range(n), arcs, weights=weights)


def contests(**weights):
    """A network from arguments such as ab=5, for an arc a → b of that weight."""
    labels = sorted(set("".join(weights)))
    arcs = [[labels.index(end) for end in arc] for arc in weights]
    return dl.Network.from_positions(labels, arcs, weights=list(weights.values()))


def ranked(net, method, seed=0):
    return "".join(dl.rank(net, method, seed)["node"])


def weight_cut(net, order):
    source, target = places(order)[net.arcs].T
    return net.weights[source < target].sum()


@pytest.mark.parametrize("method", sorted(set(RANKINGS) - {"pagerank"}))
@pytest.mark.parametrize("unit", [1, 0.1, 1e-30, 1e9, 1e30])
def test_five_wins_to_one_is_not_a_draw(method, unit):
    net = contests(ab=5 * unit, ba=unit)
    assert {ranked(net, method, seed) for seed in range(6)} == {"ba"}


@pytest.mark.parametrize("method", sorted(set(RANKINGS) - {"pagerank"}))
def test_a_light_contest_is_decided_beside_heavy_ones(method):
    net = contests(ab=1e9, bc=1e9, ca=1e9, xy=5e-9, yx=1e-9)
    orders = [ranked(net, method, seed) for seed in range(8)]
    assert all(order.index("y") < order.index("x") for order in orders)


@every_ranking
def test_weights_of_one_change_nothing(method):
    net = replace(weighted("counts", 30, 3), weights=None)
    ones = replace(net, weights=np.ones(net.n_arcs))
    assert dl.rank(ones, method).equals(dl.rank(net, method))


@every_ranking
def test_rounding_does_not_decide_a_draw(method):
    net = contests(ab=0.1 + 0.2, ba=0.3)
    assert {ranked(net, method, seed) for seed in range(8)} == {"ab", "ba"}


@pytest.mark.parametrize("method", sorted(set(RANKINGS) - {"springrank", "acyclic"}))
@pytest.mark.parametrize("unit", [0.1, 1 / 3, np.pi * 1e-20, 1e20 / 7])
def test_the_unit_of_weight_does_not_matter(method, unit):
    net = weighted("with zeros", 200, 3)
    scaled = replace(net, weights=net.weights * unit)
    assert dl.rank(scaled, method).equals(dl.rank(net, method))


@every_ranking
def test_weights_that_are_all_zero_still_give_an_order(method):
    assert sorted(ranked(contests(ab=0, bc=0, ca=0, cd=0), method)) == list("abcd")


@every_kind
@pytest.mark.parametrize("alpha", [0.3, 0.6])
def test_the_recursion_equals_one_in_exact_arithmetic(kind, alpha):
    net = weighted(kind, 60, 4)
    dense = np.vectorize(Fraction)(net.weighted.toarray())

    def by_recursion(nodes):
        if len(nodes) == 1:
            return list(nodes)
        inside = dense[np.ix_(nodes, nodes)]
        nodes = nodes[np.argsort((inside - inside.T).sum(axis=1), kind="stable")]
        leaders = max(1, int(Fraction(str(alpha)) * len(nodes)))
        return by_recursion(nodes[:leaders]) + by_recursion(nodes[leaders:])

    assert dl.Recursive(alpha).order(net).tolist() == by_recursion(shuffled(60, 0))


@every_kind
def test_degree_rankings_sort_by_strength(kind):
    net = weighted(kind, 60, 4)
    dense = np.vectorize(Fraction)(net.weighted.toarray())
    received, sent = dense.sum(axis=0), dense.sum(axis=1)
    truths = {
        "in_degree": received,
        "out_degree": -sent,
        "degree_difference": received - sent,
    }
    for name, truth in truths.items():
        expected = sorted(shuffled(60, 0), key=(-truth).__getitem__)
        assert RANKINGS[name].order(net, 0).tolist() == expected
        np.testing.assert_allclose(RANKINGS[name].values(net), truth.astype(float))


@every_kind
def test_pagerank_equals_networkx(kind):
    net = weighted(kind, 60, 2)
    expected = nx.pagerank(net.to_networkx(), tol=1e-13, max_iter=1000)
    np.testing.assert_allclose(
        dl.PageRank().values(net), list(expected.values()), atol=1e-9
    )


@every_kind
@pytest.mark.parametrize("alpha", [0.01, 1])
def test_springrank_solves_its_equation(kind, alpha):
    net = weighted(kind, 60, 2)
    dense = net.weighted.toarray()
    both = dense + dense.T
    springs = np.diag(alpha + both.sum(axis=1)) - both
    expected = np.linalg.solve(springs, (dense.T - dense).sum(axis=1))
    np.testing.assert_allclose(dl.SpringRank(alpha).values(net), expected, atol=1e-7)


@pytest.mark.parametrize("kind", ["counts", "fractions", "with zeros"])
def test_springrank_equals_its_makers_package(kind):
    springrank = pytest.importorskip("springrank")
    net = weighted(kind, 300, 5)
    theirs = springrank.SpringRank(alpha=1, rtol=1e-12).fit(sp.csr_matrix(net.weighted))
    np.testing.assert_allclose(dl.SpringRank().values(net), -theirs.ranks, atol=1e-8)


def test_springs_that_do_not_settle_are_reported(monkeypatch):
    monkeypatch.setattr(baselines, "MOST_STEPS", 3)
    with pytest.raises(ValueError, match="larger alpha"):
        dl.SpringRank().values(weighted("wide", 60, 2))


def test_acyclic_cuts_two_light_arcs_to_spare_a_heavy_one():
    net = contests(ab=10, bc=3, ca=9, bd=9, da=4, xy=2, yx=7)
    cut = dl.feedback_arcs(net)
    assert (cut["source"] + cut["target"]).tolist() == ["bc", "da", "xy"]


def test_acyclic_spares_a_weightless_arc_that_is_on_no_cycle():
    assert dl.feedback_arcs(contests(ab=0, bc=2, cd=0, ad=0)).empty


@every_kind
@pytest.mark.parametrize("seed", range(3))
def test_acyclic_cuts_the_least_weight_of_all_orders(kind, seed):
    net = weighted(kind, 7, 5, seed)
    place = np.array(list(permutations(range(7))))
    cuts = place[:, net.arcs[:, 0]] < place[:, net.arcs[:, 1]]
    least = (cuts @ net.weights).min()
    assert weight_cut(net, dl.Acyclic().order(net)) == pytest.approx(least, rel=1e-12)


def weight_cut_by_igraph(net, method):
    igraph = pytest.importorskip("igraph")
    graph = igraph.Graph(net.n_nodes, net.arcs.tolist(), directed=True)
    return net.weights[graph.feedback_arc_set(net.weights.tolist(), method)].sum()


@every_kind
def test_acyclic_equals_igraphs_exact_solver(kind):
    net = weighted(kind, 20, 4)
    least = weight_cut_by_igraph(net, "ip")
    assert weight_cut(net, dl.Acyclic().order(net)) == pytest.approx(least)


@every_kind
def test_acyclic_cuts_less_than_igraphs_heuristic(kind):
    net = weighted(kind, 1000, 5)
    theirs = weight_cut_by_igraph(net, "eades")
    assert weight_cut(net, dl.Acyclic(sweeps=20).order(net)) < theirs


def test_describe_ignores_weights():
    net = weighted("with zeros", 60, 4)
    assert dl.describe(net).equals(dl.describe(replace(net, weights=None)))
