"""Graphs, DataFrames and matrices in memory."""

import networkx as nx
import numpy as np
import pandas as pd
import pytest
import scipy.sparse as sp

from dirlink_core.io import as_network, read

CHAIN = np.array([[0, 2, 0], [0, 0, -1], [0, 0, 0]])
BIG = 123456789012345678


def arcs(net):
    return set(net.to_pandas().itertuples(index=False, name=None))


@pytest.mark.parametrize("kind", [nx.Graph, nx.DiGraph, nx.MultiGraph, nx.MultiDiGraph])
def test_networkx_classes(kind):
    graph = kind([((0, 1), "b"), ((0, 1), "b"), ("b", 3)])
    graph.add_node("lone")
    net = as_network(graph)
    assert set(net.labels) == set(graph)
    assert arcs(net) == (set(graph.edges()) if graph.is_directed() else set())
    assert net.n_arcs + net.n_unoriented == 2
    assert read(graph, mutual=True).n_arcs == (2 if graph.is_directed() else 4)


def test_unoriented_links_survive_networkx():
    net = as_network(CHAIN).unorient(np.array([[0, 1]]))
    back = as_network(net.to_networkx())
    assert (arcs(back), back.unoriented.tolist()) == ({(1, 2)}, [[0, 1]])
    assert as_network(net) is net
    assert arcs(read(net, mutual=True)) == {(0, 1), (1, 0), (1, 2)}


@pytest.mark.parametrize(
    ("frame", "expected"),
    [
        (pd.DataFrame({"w": [1.5, 2], "To": [2, 3], "From": [1, 2]}), {(1, 2), (2, 3)}),
        (pd.DataFrame([[0, 1], [1, 2]]), {(0, 1), (1, 2)}),
        (pd.DataFrame({"u": [0, 1], "v": [1, 2]}, index=[5, 9]), {(0, 1), (1, 2)}),
        (
            pd.DataFrame({"u": ["7", "a"], "v": pd.Categorical([7, 8])}),
            {("a", 8)},
        ),
        (pd.DataFrame({"u": [BIG], "v": [0.5]}), {(BIG, 0.5)}),
        (pd.DataFrame({"u": [(0, 0)], "v": [(0, 1)]}), {((0, 0), (0, 1))}),
        (pd.DataFrame({"Unnamed: 0": [0], "u": ["a"], "v": ["b"]}), {("a", "b")}),
        (
            pd.DataFrame(
                {
                    "source": ["a", "b"],
                    "target": ["b", "c"],
                    "Type": ["Directed", "Undirected"],
                }
            ),
            {("a", "b")},
        ),
        (pd.DataFrame({"source": [], "target": []}), set()),
        (
            pd.DataFrame({"u": ["a"], "v": ["b"], "w": [1], "n": [2]})
            .groupby(["u", "v"])
            .sum(),
            {("a", "b")},
        ),
        (
            pd.DataFrame({"source": ["a"], "target": ["b"], "w": [1]}).set_index(
                "source"
            ),
            {("a", "b")},
        ),
        (pd.DataFrame({"u": ["a", None], "v": ["b", "c"]}), {("a", "b")}),
        (pd.DataFrame({"u": [1, 2], "v": ["2", "x"]}), {(1, 2), (2, "x")}),
        (
            pd.DataFrame({"u": ["a b", "c"], "v": ["c", "a\xa0b"]}),
            {("a b", "c"), ("c", "a b")},
        ),
        (
            pd.crosstab(pd.Series([1, 2], name="u"), pd.Series([2, 3], name="v")),
            {(1, 2), (2, 3)},
        ),
        (
            pd.DataFrame({"bee": [1, 0], "fly": [2, 3]}, ["rose", "iris"]),
            {("rose", "bee"), ("rose", "fly"), ("iris", "fly")},
        ),
        (pd.DataFrame(CHAIN), {(0, 1), (1, 2)}),
        (pd.DataFrame(CHAIN, columns=[*"abc"]), {("a", "b"), ("b", "c")}),
        (pd.DataFrame(CHAIN, [*"abc"], [*"abc"])[[*"cab"]], {("a", "b"), ("b", "c")}),
        (
            pd.DataFrame(CHAIN, [*"abc"], [*"abc"]).reset_index(),
            {("a", "b"), ("b", "c")},
        ),
        (pd.DataFrame(CHAIN, [7, 8, 9], [*"789"]), {(7, 8), (8, 9)}),
        (pd.DataFrame(CHAIN, [1, 2, 3], [1, 2, 3])[[3, 1, 2]], {(1, 2), (2, 3)}),
        (pd.DataFrame(CHAIN, range(1, 4), [3, 2, 1]), {(1, 2), (2, 1)}),
        (
            pd.DataFrame([[0, 1], [0, 0]], *[["prey", "predator"]] * 2),
            {("prey", "predator")},
        ),
    ],
)
def test_dataframes(frame, expected):
    assert arcs(as_network(frame)) == expected


@pytest.mark.parametrize(
    "kind",
    [np.array, sp.csr_array, sp.csc_matrix, sp.coo_array, sp.lil_array, sp.dok_array],
)
def test_matrices(kind):
    assert arcs(as_network(kind(CHAIN))) == {(0, 1), (1, 2)}


def test_stored_zeros_are_no_arcs_and_stay_stored():
    matrix = sp.csr_array(([0.0, 1, -1, 5], [1, 2, 2, 0], [0, 3, 4, 4]), shape=(3, 3))
    assert arcs(as_network(matrix)) == {(1, 0)}
    assert matrix.data.tolist() == [0, 1, -1, 5]
    assert matrix.data.flags.writeable


def test_pairs_on_request():
    assert arcs(read([("a", "b")], format="edges")) == {("a", "b")}
    edge_index = np.array([[0, 0, 1], [1, 2, 2]])
    assert arcs(read(edge_index, format="edges")) == {(0, 1), (0, 2), (1, 2)}
    assert arcs(
        read(np.array([[0, 1], [1, 2]]), source=1, target=0, format="edges")
    ) == {(1, 0), (2, 1)}


@pytest.mark.parametrize(
    ("x", "cause"),
    [
        (np.ones((3, 2)), "square"),
        (np.array([[0, np.nan], [0, 0]]), "NaN"),
        (sp.csr_array([[0, np.nan], [0, 0]]), "NaN"),
        (np.array([["a", "b"], ["b", "c"]]), "real numbers"),
        (pd.DataFrame({"u": ["a"]}), "one column"),
        (pd.DataFrame(), "column"),
        (None, "give a path"),
    ],
)
def test_refusals_name_the_cause(x, cause):
    with pytest.raises(ValueError, match=cause):
        as_network(x)
