import networkx as nx
import numpy as np
import pytest

import dirlink_core as dl
from dirlink_core import structure


@pytest.mark.parametrize(("seed", "n", "density"), [(0, 14, 0.3), (1, 150, 0.02)])
def test_describe_equals_networkx(random_network, seed, n, density):
    graph = random_network(seed, n, density).to_networkx()
    distances = [
        d
        for _, row in nx.all_pairs_shortest_path_length(graph)
        for d in row.values()
        if d
    ]
    assert dl.describe(graph).to_dict() == pytest.approx(
        {
            "nodes": n,
            "arcs": graph.size(),
            "mutual_pairs": graph.to_undirected(reciprocal=True).size(),
            "max_in_degree": max(dict(graph.in_degree).values()),
            "max_out_degree": max(dict(graph.out_degree).values()),
            "mean_degree": graph.size() / n,
            "clustering": nx.average_clustering(graph),
            "mean_distance": np.mean(distances),
        }
    )


# As printed in the paper, but for Everglades' mean degree and clustering and
# Florida Bay's out-degree.
@pytest.mark.parametrize(
    ("name", "expected"),
    [
        ("everglades", [69, 911, 63, 44, 13.203, 0.303, 2.168]),
        ("mangrove", [97, 1492, 90, 46, 15.381, 0.261, 2.185]),
        ("florida_bay", [128, 2106, 110, 62, 16.453, 0.177, 2.412]),
        ("celegans", [297, 2345, 134, 39, 7.896, 0.174, 3.992]),
        ("polblogs", [1222, 19021, 337, 256, 15.565, 0.219, 3.39]),
    ],
)
def test_table_2(dataset, name, expected):
    assert dl.describe(dataset(name)).drop("mutual_pairs").tolist() == pytest.approx(
        expected, abs=0.0015
    )


def test_sampling_is_close_and_announced(monkeypatch, caplog):
    net = dl.datasets.load("polblogs")
    exact = dl.describe(net).to_dict()
    for name, value in {
        "EXACT_CLUSTERING_ARCS": 0,
        "EXACT_DISTANCE_WORK": 0,
        "SAMPLED_NODES": 800,
    }.items():
        monkeypatch.setattr(structure, name, value)
    assert dl.describe(net).to_dict() == pytest.approx(exact, rel=0.05)
    assert "clustering is estimated" in caplog.text
    assert "mean_distance is estimated" in caplog.text
