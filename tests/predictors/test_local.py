from itertools import permutations
from math import log, sqrt

import networkx as nx
import numpy as np
import pytest

import dirlink_core as dl
from dirlink_core.predictors.local import ALTERNATIVES, INDICES


def by_formula(graph, i, j):
    out, into = set(graph.successors(i)), set(graph.predecessors(j))
    common, a, b = out & into, len(out), len(into)

    def over(denominator):
        return len(common) / denominator if denominator else 0

    return {
        "common_neighbors": len(common),
        "jaccard": over(len(out | into)),
        "hub_promoted": over(min(a, b)),
        "hub_depressed": over(max(a, b)),
        "salton": over(sqrt(a * b)),
        "leicht_holme_newman": over(a * b),
        "sorensen": over((a + b) / 2),
        "adamic_adar": sum(1 / log(max(graph.out_degree(z), 2)) for z in common),
        "resource_allocation": sum(1 / graph.out_degree(z) for z in common),
        "preferential_attachment": a * b,
        "bifan": sum(
            graph.has_edge(peer, via) for via in out - {j} for peer in into - {i}
        ),
        "common_successors": len(out & set(graph.successors(j))),
        "common_predecessors": len(set(graph.predecessors(i)) & into),
        "feedback": len(set(graph.predecessors(i)) & set(graph.successors(j))),
    }


@pytest.mark.parametrize(
    ("seed", "n", "density"), [(0, 14, 0.25), (1, 14, 0.6), (2, 9, 0.1), (3, 150, 0.01)]
)
def test_every_index_equals_its_formula_on_arcs_and_non_arcs(
    random_network, seed, n, density
):
    net = random_network(seed, n, density)
    graph, pairs = (
        net.to_networkx(),
        np.random.default_rng(seed).permutation(list(permutations(range(n), 2))),
    )
    expected = [by_formula(graph, i, j) for i, j in pairs]
    for name in INDICES | ALTERNATIVES:
        np.testing.assert_allclose(
            dl.score(net, pairs, name),
            [row[name] for row in expected],
            rtol=1e-12,
            err_msg=name,
        )


@pytest.mark.parametrize(
    ("name", "original"),
    [
        ("jaccard", nx.jaccard_coefficient),
        ("adamic_adar", nx.adamic_adar_index),
        ("resource_allocation", nx.resource_allocation_index),
        ("preferential_attachment", nx.preferential_attachment),
        (
            "common_neighbors",
            lambda g, pairs: [
                (i, j, len(nx.common_neighbors(g, i, j))) for i, j in pairs
            ],
        ),
    ],
)
def test_a_symmetric_network_gives_the_undirected_index(name, original):
    graph = nx.karate_club_graph()
    pairs = list(permutations(graph, 2))
    expected = [value for _, _, value in original(graph, pairs)]
    np.testing.assert_allclose(dl.score(graph.to_directed(), pairs, name), expected)
