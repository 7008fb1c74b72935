import pickle

import numpy as np
import pytest

import dirlink_core as dl
from dirlink_core.methods import RANKINGS
from dirlink_core.ranking.base import descending, point, shuffled

CHAIN = dl.Network.from_positions(range(3), [(0, 1), (1, 2)])


@pytest.mark.parametrize("dtype", [int, float])
def test_descending_equals_a_stable_sort_of_the_shuffle(dtype):
    values = np.random.default_rng(0).integers(-9, 9, 500).astype(dtype)
    expected = sorted(shuffled(500, 3), key=lambda node: -values[node])
    assert descending(values, 3).tolist() == expected


@pytest.mark.parametrize("method", RANKINGS)
@pytest.mark.parametrize("n", [0, 1, 3])
@pytest.mark.parametrize("weights", [None, []])
def test_a_network_without_arcs_has_an_order(method, n, weights):
    net = dl.Network.from_positions(range(n), [], weights=weights)
    assert sorted(RANKINGS[method].order(net, 0)) == list(range(n))


@pytest.mark.parametrize("method", RANKINGS)
@pytest.mark.parametrize("seed", [-1, 0.5, None])
def test_a_bad_seed_is_named(method, seed):
    with pytest.raises(ValueError, match="seed"):
        RANKINGS[method].order(CHAIN, seed)


@pytest.mark.parametrize("method", RANKINGS)
def test_rankings_pickle(method):
    assert pickle.loads(pickle.dumps(RANKINGS[method])) == RANKINGS[method]


@pytest.mark.parametrize("method", [dl.Recursive(), dl.BlockModel()])
@pytest.mark.parametrize("pairs", [[(0, 3)], [(-1, 0)], [(0.5, 1)], [(0, 1, 2)]])
def test_pointing_refuses_bad_positions(method, pairs):
    with pytest.raises(ValueError, match=r"from 0 to 2|shaped"):
        point(method, CHAIN, pairs, 0)


def test_pointing_no_pairs_gives_no_arcs():
    assert point(dl.Recursive(), CHAIN, [], 0).arcs.shape == (0, 2)


@pytest.mark.parametrize("answer", [[1.0, 2.0], [np.nan], 1.0])
def test_an_orienters_bad_answer_is_refused(answer):
    class Careless:
        def log_odds(self, net, pairs, seed):
            return answer

    with pytest.raises(ValueError, match="one number"):
        point(Careless(), CHAIN, [(0, 2)], 0)


@pytest.mark.parametrize("answer", [[0, 1], [0, 1, 1], [[0, 1, 2]], [0.0, 1.0, 2.0]])
def test_a_rankings_bad_answer_is_refused(answer):
    class Careless:
        def order(self, net, seed):
            return answer

    with pytest.raises(ValueError, match="each position"):
        dl.rank(CHAIN, Careless())
