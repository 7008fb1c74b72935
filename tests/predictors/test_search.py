from itertools import permutations

import numpy as np
import pandas as pd
import pytest
import scipy.sparse as sp

import dirlink_core as dl
from dirlink_core import methods
from dirlink_core.predictors import base, counting, paths, search
from dirlink_core.predictors.local import INDICES

QUICK = [name for name in methods.PREDICTORS if name != "auto"]


class Signed:
    """A user's predictor with negative, zero and tied scores."""

    def fit(self, net, seed):
        return self

    def score(self, pairs):
        return (pairs[:, 0] * 7 + pairs[:, 1] * 3) % 5 - 3


class Thrifty(base.Scorer):
    """A user's scorer that favours replies, and scans no more than it must."""

    def fit(self, net, seed):
        return type(self)(net)

    def score(self, pairs):
        return 2.0 * self.net.has_arc(pairs[:, ::-1]) + np.sin(pairs @ [1.0, 0.37])

    def scan(self, rows, allowed, floor, most):
        for row in rows:
            for pairs, scores in super().scan([row], allowed, floor, most):
                best = np.argsort(-scores)[:most]
                yield pairs[best], scores[best]


class Shortlisted(Thrifty):
    def candidate_generators(self, n_pairs):
        return [Thrifty(self.net), paths.Paths(self.net.undirected, ">>")]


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


def expected_list(everything, top, by):
    if by is None:
        return everything[:top]
    each = everything.groupby(by).head(top or len(everything))
    return each.sort_values(by, kind="stable")


def without_replies(net, table):
    return table[~net.has_arc(table[["target", "source"]].to_numpy())]


@pytest.mark.parametrize("method", [*QUICK, Signed(), Thrifty(None)])
@pytest.mark.parametrize("replies", [True, False])
@pytest.mark.parametrize("seed", [0, 1])
def test_lists_equal_sorting_every_pair(random_network, method, replies, seed):
    net = random_network(seed, n=20, density=0.1 + 0.2 * seed, unoriented=6)
    model = dl.fit(net, method)
    everything = everything_sorted(net, method)
    if not replies:
        everything = without_replies(net, everything)
    sources, targets = [9, 2, 5, 11], [5, 0, 3, 17, 8]
    within = everything.query("source in @sources and target in @targets")
    for by in (None, "source", "target"):
        options = {"replies": replies} | ({f"per_{by}": True} if by else {})
        for top in (1, 7, 200, None):
            found = model.missing_links(top, **options)
            assert_same(found, expected_list(everything, top, by))
        found = model.missing_links(3, sources=sources, targets=targets, **options)
        assert_same(found, expected_list(within, 3, by))


@pytest.mark.parametrize("by", [None, "source", "target"])
def test_a_shortlist_holds_enough_pairs_that_are_not_replies(
    random_network, monkeypatch, by
):
    monkeypatch.setattr(search, "SHORTLIST", 1)
    monkeypatch.setattr(search, "SHORTLISTS_PER_SOURCE", 1)
    monkeypatch.setattr(search, "OFFERS_AT_ONCE", 10)
    net = random_network(0, n=40, unoriented=6)
    everything = without_replies(net, everything_sorted(net, Thrifty(None)))
    options = {f"per_{by}": True} if by else {}
    found = dl.missing_links(net, Shortlisted(None), 3, replies=False, **options)
    assert_same(found, expected_list(everything, 3, by))


@pytest.mark.parametrize("method", ["bifan", "katz", Signed(), Thrifty(None)])
def test_small_blocks_change_nothing(random_network, monkeypatch, method):
    net = random_network(0, n=40)
    options = {"top": 30, "per_target": True, "replies": False}
    expected = dl.missing_links(net, method, **options)
    for module in (base, paths):
        monkeypatch.setattr(module, "BLOCK", 100)
    assert_same(dl.missing_links(net, method, **options), expected)


@pytest.mark.parametrize("method", ["salton", "preferential_attachment"])
def test_a_list_by_target_needs_no_square_array(method):
    chain = sp.eye_array(200_000, k=1)
    table = dl.missing_links(chain, method, 1, per_target=True, replies=False)
    assert table["target"].tolist() == list(range(200_000))
    if method == "salton":
        assert (table["target"] - table["source"])[2:].eq(2).all()


def test_one_target_of_a_large_network_needs_no_square_array():
    table = dl.missing_links(sp.eye_array(200_000, k=1), Signed(), 2, targets=5)
    assert table.to_numpy().tolist() == [[2, 5, 1], [7, 5, 1]]


def test_kernels_that_stop_early_are_resumed():
    rng = np.random.default_rng(0)
    arcs = (rng.random((500, 500)) < 0.6) & ~np.eye(500, dtype=bool)
    dense = arcs.astype(float)
    assert (dense @ dense).sum() > counting.STEPS_PER_CALL
    expected = dense @ dense.T @ dense
    scorer = paths.Paths(dl.read(arcs), "><>")
    pairs = np.argwhere(~arcs & ~np.eye(500, dtype=bool))
    np.testing.assert_array_equal(scorer.score(pairs), expected[tuple(pairs.T)])
    blocks = list(scorer.scan(np.arange(500), np.ones(500, bool), -np.inf, 500))
    found, scores = base.joined(blocks)
    assert len(blocks) > 1 and len(found) == len(pairs)
    np.testing.assert_array_equal(scores, expected[tuple(found.T)])


@pytest.mark.parametrize(
    "method",
    [
        "common_neighbors",
        "adamic_adar",
        "bifan",
        "jaccard",
        "preferential_attachment",
        "katz",
        dl.PersonalizedPageRank(steps=6),
        "hope",
    ],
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
    with pytest.raises(ValueError, match=r"rows.*lower top="):
        dl.missing_links(ring, top=1000, per_target=True)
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
