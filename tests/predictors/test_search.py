from itertools import permutations

import numpy as np
import pandas as pd
import pytest
import scipy.sparse as sp

import dirlink_core as dl
from dirlink_core.predictors.local import ALTERNATIVES, INDICES


class Signed:
    """A user's predictor with negative, zero and tied scores."""

    def fit(self, net, seed):
        return self

    def score(self, pairs):
        return (pairs[:, 0] * 7 + pairs[:, 1] * 3) % 5 - 3


def everything_sorted(net, method):
    linked = {
        *map(tuple, net.arcs),
        *map(tuple, net.unoriented),
        *map(tuple, net.unoriented[:, ::-1]),
    }
    pairs = np.array(
        [pair for pair in permutations(range(net.n_nodes), 2) if pair not in linked]
    )
    table = pd.DataFrame(
        {
            "source": pairs[:, 0],
            "target": pairs[:, 1],
            "score": dl.score(net, pairs, method),
        }
    )
    return table.sort_values("score", ascending=False, kind="stable")


def assert_same(found, expected):
    np.testing.assert_array_equal(found.to_numpy(), expected.to_numpy())


@pytest.mark.parametrize("method", [*INDICES, *ALTERNATIVES, "block_model", Signed()])
@pytest.mark.parametrize("seed", [0, 1])
def test_lists_equal_sorting_every_pair(random_network, method, seed):
    net = random_network(seed, n=20, density=0.1 + 0.2 * seed, unoriented=6)
    expected = everything_sorted(net, method)
    for top in (1, 7, 200, None):
        assert_same(dl.missing_links(net, method, top), expected[:top])
        each = (
            expected.groupby("source")
            .head(top or 99)
            .sort_values("source", kind="stable")
        )
        assert_same(dl.missing_links(net, method, top, per_source=True), each)
    sources, targets = [9, 2, 5, 11], [5, 0, 3, 17, 8]
    within = expected[
        expected["source"].isin(sources) & expected["target"].isin(targets)
    ]
    assert_same(
        dl.missing_links(net, method, 12, sources=sources, targets=targets), within[:12]
    )


@pytest.mark.parametrize(
    "method",
    ["common_neighbors", "adamic_adar", "bifan", "jaccard", "preferential_attachment"],
)
def test_skipping_rows_by_their_bounds_loses_nothing(method):
    rng = np.random.default_rng(0)
    net = dl.Network.from_positions(
        range(700), (700 * rng.random((9000, 2)) ** 3).astype(int)
    )
    pairs = np.argwhere((net.adjacency.toarray() == 0) & ~np.eye(700, dtype=bool))
    scores = dl.score(net, pairs, method)
    best = np.argsort(-scores, kind="stable")[:300]
    assert_same(
        dl.missing_links(net, method, 300), net.table(pairs[best], score=scores[best])
    )


def test_impossible_lists_are_refused():
    ring = sp.eye_array(100_000, k=1)
    with pytest.raises(ValueError, match=r"rows.*lower top="):
        dl.missing_links(ring, top=None)
    with pytest.raises(ValueError, match="minutes or more"):
        dl.missing_links(ring, Signed())
    with pytest.raises(ValueError, match="at most 20,000 nodes"):
        dl.missing_links(ring, "block_model")


def test_bounds_hold_beside_a_hub():
    arcs = np.r_[
        np.random.default_rng(0).integers(1200, size=(4000, 2)),
        [(0, j) for j in range(1100)],
    ]
    net = dl.Network.from_positions(range(1200), arcs)
    dense = net.adjacency.toarray()
    most = (dense @ dense.T @ dense * (1 - dense)).max(axis=1)
    assert (INDICES["bifan"].fit(net, 0).bounds(np.arange(1200)) >= most).all()
