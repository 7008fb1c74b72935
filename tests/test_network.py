import pickle

import numpy as np
import pytest

from dirlink_core import Network, splits


def test_labels_are_sorted_and_every_row_is_counted():
    net = Network.from_positions(
        ["c", "a", "b"], [(0, 1), (0, 1), (2, 2)], [(2, 0), (0, 2), (1, 0)]
    )
    assert net.labels.tolist() == ["a", "b", "c"]
    assert net.to_pandas().to_numpy().tolist() == [["c", "a"]]
    assert net.unoriented.tolist() == [[1, 2]]
    assert (
        net.summary()
        == "3 nodes, 1 arc (such as c → a), 1 unoriented link; 1 loop dropped; 3 repeats merged"
    )


def test_labels_of_mixed_types_have_one_order():
    orders = [
        Network.from_positions(labels, [(0, 1)]).labels.tolist()
        for labels in ([7, "7", (1, 2)], [(1, 2), "7", 7])
    ]
    assert orders[0] == orders[1]


def test_a_number_finds_its_text_but_not_a_padded_one():
    net = Network.from_positions(["007", "7", "hare"], [(0, 1)])
    assert net.positions([7, "007"]).tolist() == [1, 0]
    with pytest.raises(ValueError, match="no node 'hair'; did you mean 'hare'"):
        net.positions(["hair"])


def test_a_network_stays_immutable_through_pickling(random_network):
    net = pickle.loads(pickle.dumps(random_network(0)))
    for array in (net.adjacency.data, net.arcs, net.out_degree):
        with pytest.raises(ValueError, match="read-only"):
            array[0] = 5


def test_unorienting_forgets_both_arcs_of_a_pair():
    net = Network.from_positions(range(3), [(0, 1), (1, 0), (1, 2)]).unorient(
        np.array([(1, 0), (2, 0)])
    )
    assert (net.arcs.tolist(), net.unoriented.tolist()) == ([[1, 2]], [[0, 1], [0, 2]])


def test_non_arcs_are_distinct_and_uniform(random_network):
    net, counts = random_network(0, n=8, unoriented=3), np.zeros((8, 8))
    for seed in range(1500):
        counts[tuple(splits.non_arcs(net, 10, np.random.default_rng(seed)).T)] += 1
    free = (net.taken.toarray() == 0) & ~np.eye(8, dtype=bool)
    assert counts[free].sum() == 15_000
    np.testing.assert_allclose(counts[free], 15_000 / free.sum(), rtol=0.2)
