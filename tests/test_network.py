import pickle

import numpy as np
import pandas as pd
import pytest

from dirlink_core import Network, splits


def test_labels_are_sorted_and_every_row_is_counted():
    net = Network.from_positions(
        ["c", "a", "b"], [(0, 1), (0, 1), (2, 2)], [(2, 0), (0, 2), (1, 0)]
    )
    assert net.labels.tolist() == ["a", "b", "c"]
    assert net.to_pandas().to_numpy().tolist() == [["c", "a"]]
    assert net.unoriented.tolist() == [[1, 2]]
    assert net.summary() == (
        "3 nodes, 1 arc (such as c → a), 1 unoriented link; "
        "1 loop dropped; 3 repeats merged"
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


def recorded(seed, n=9, rows=60):
    """A table of events with repeats, loops and tied times, and its network."""
    rng = np.random.default_rng(seed)
    table = pd.DataFrame(rng.integers(n, size=(rows, 2)), columns=["source", "target"])
    table["weight"] = rng.integers(1, 9, rows) / 8
    table["time"] = rng.integers(20, size=rows)
    net = Network.from_positions(
        range(n),
        table[["source", "target"]].to_numpy(),
        weights=table["weight"],
        times=table["time"],
        traits=pd.DataFrame({"size": range(n), "kind": list("xyz" * n)[:n]}),
    )
    return table[table["source"] != table["target"]], net


def assert_holds(net, table):
    def rows(frame):
        return sorted(frame[["source", "target", "weight", "time"]].to_numpy().tolist())

    assert rows(net.to_pandas()) == rows(table)
    assert net.to_pandas()["time"].is_monotonic_increasing
    by_arc = table.groupby(["source", "target"])
    assert net.weights.tolist() == by_arc["weight"].sum().tolist()
    assert net.first_times.tolist() == by_arc["time"].min().tolist()
    assert net.traits["size"].tolist() == net.labels.tolist()


@pytest.mark.parametrize("seed", range(5))
def test_weights_times_and_traits_follow_every_change(seed):
    table, net = recorded(seed)
    assert_holds(net, table)
    assert_holds(pickle.loads(pickle.dumps(net)), table)
    assert_holds(net.before(9), table[table["time"] < 9])
    turned = table.rename(columns={"source": "target", "target": "source"})
    assert_holds(net.reversed(), turned)
    odd = (table[["source", "target"]] % 2).all(axis=1)
    assert_holds(net.subgraph(np.arange(9) % 2 == 1), table[odd])


@pytest.mark.parametrize("kind", ["arcs", "pairs", "nodes", "directions"])
@pytest.mark.parametrize("seed", range(3))
def test_a_split_takes_only_the_hidden_arcs_events(kind, seed):
    table, net = recorded(seed)
    seen, hidden = getattr(splits, f"hide_{kind}")(net, 0.3, np.random.default_rng(0))
    gone = table.set_index(["source", "target"]).index.isin(list(map(tuple, hidden)))
    assert gone.any()
    assert_holds(seen, table[~gone])


@pytest.mark.parametrize("seed", range(3))
def test_the_latest_split_keeps_nothing_from_its_cut_off_on(seed):
    table, net = recorded(seed)
    seen, hidden = splits.hide_latest(net, 0.25)
    cut_off = net.first_times[net.arc_numbers(hidden)].min()
    assert_holds(seen, table[table["time"] < cut_off])
    assert seen.n_arcs + len(hidden) == net.n_arcs
    assert len(hidden) == pytest.approx(0.25 * net.n_arcs, abs=3)


def test_a_false_arc_copies_the_record_of_a_true_one():
    _, net = recorded(0)
    seen, added = splits.add_arcs(net, 0.5, np.random.default_rng(0))
    true = [edge for *_, edge in net.to_networkx().edges(data=True)]
    graph = seen.to_networkx()
    assert all(graph.edges[i, j] in true for i, j in added)
    assert len({graph.edges[i, j]["weight"] for i, j in added}) > 3


def test_networkx_gets_weights_times_and_traits():
    traits = pd.DataFrame({"mass": [4, None]})
    net = Network.from_positions(
        list("ba"), [(0, 1), (0, 1)], weights=[2, 3], times=[8, 6], traits=traits
    )
    graph = net.to_networkx()
    assert graph.edges["b", "a"] == {"weight": 5, "time": 6, "times": [6, 8]}
    assert dict(graph.nodes) == {"a": {}, "b": {"mass": 4}}


@pytest.mark.parametrize(
    ("given", "message"),
    [
        ({"weights": [-1]}, "cannot be -1"),
        ({"weights": [np.nan]}, "cannot be nan"),
        ({"weights": [1, 2]}, "one weight or time for each row"),
        ({"times": [np.nan]}, "number or a date"),
        ({"times": ["soon"]}, "number or a date"),
        ({"unoriented": [(0, 2)]}, "from 0 to 1"),
        ({"unoriented": [(0, -1)]}, "from 0 to 1"),
    ],
)
def test_impossible_records_are_refused(given, message):
    with pytest.raises(ValueError, match=message):
        Network.from_positions(range(2), [(0, 1)], **given)


def test_no_network_can_hold_a_position_beyond_its_nodes(random_network):
    for change in (random_network(0).with_arcs, random_network(0).unorient):
        with pytest.raises(ValueError, match="from 0 to 13"):
            change(np.array([(0, 90210000)]))
