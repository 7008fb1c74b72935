from itertools import permutations

import networkx as nx
import numpy as np
import pytest

import dirlink_core as dl
from dirlink_core.methods import RANKINGS


@pytest.mark.parametrize("seed", range(8))
def test_the_cut_is_the_smallest_of_all_orders(seed):
    net = dl.read(np.random.default_rng(seed).random((8, 8)) < 0.4)
    place = np.array(list(permutations(range(8))))
    assert (
        len(dl.feedback_arcs(net))
        == (place[:, net.arcs[:, 0]] < place[:, net.arcs[:, 1]]).sum(axis=1).min()
    )


@pytest.mark.parametrize("method", [*RANKINGS, dl.Acyclic(sweeps=1)])
def test_no_cycle_is_left(random_network, method):
    graph = random_network(0, n=60, density=0.06).to_networkx()
    graph.remove_edges_from(dl.feedback_arcs(graph, method).to_numpy())
    assert nx.is_directed_acyclic_graph(graph)


def test_nothing_is_cut_from_an_acyclic_network():
    assert dl.feedback_arcs(
        np.triu(np.random.default_rng(0).random((60, 60)) < 0.1, 1)
    ).empty


@pytest.mark.parametrize(
    ("name", "optimum"),
    [("everglades", 1), ("mangrove", 18), ("florida_bay", 6), ("celegans", 70)],
)
def test_known_optima(dataset, name, optimum):
    net = dataset(name)
    assert len(dl.feedback_arcs(net)) - dl.describe(net)["mutual_pairs"] == optimum
