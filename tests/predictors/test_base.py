import numpy as np
import pytest

from dirlink_core import methods
from dirlink_core.predictors.base import Scorer, fit
from dirlink_core.predictors.paths import Paths

N = 30


class Subclass(Scorer):
    def fit(self, net, seed):
        return Subclass(net)

    def score(self, pairs):
        return np.zeros(len(pairs))


@pytest.fixture(scope="module", params=[*methods.PREDICTORS, Subclass(None)])
def scorer(request, random_network):
    return fit(methods.predictor(request.param), random_network(0, N), seed=0)


def test_bad_positions_are_refused(scorer):
    for position in (N, -1, 90_210_000, 2**32, 2**63, 10**30, 0.5, 1.0, np.nan, "1"):
        for pair in ((position, 1), (1, position)):
            with pytest.raises(ValueError, match=f"from 0 to {N - 1}"):
                scorer.score([pair])
    for misshapen in (3, [0, 1], [(0, 1, 2)], [[(0, 1)]], np.zeros((2, 0), int), None):
        with pytest.raises(ValueError, match="shaped"):
            scorer.score(misshapen)


def test_any_integers_will_do(scorer):
    pairs = np.array([(0, 5), (7, 2), (N - 1, 3)])
    expected = scorer.score(pairs)
    for same in (pairs.tolist(), pairs.astype(np.uint8), np.asfortranarray(pairs)):
        np.testing.assert_array_equal(scorer.score(same), expected)
    assert scorer.score([]).shape == (0,)


def test_bad_rows_are_not_scanned(scorer):
    for rows, size in (([N], N), ([-1], N), ([[0]], N), ([0], N - 1)):
        with pytest.raises(ValueError, match=r"[Pp]ositions"):
            list(scorer.scan(rows, np.ones(size, bool), -np.inf, N))


def test_paths_refuses_bad_steps_and_weights(random_network):
    net = random_network(0, N)
    with pytest.raises(ValueError, match="two or three"):
        Paths(net, ">>>>")
    with pytest.raises(ValueError, match="a weight for each"):
        Paths(net, ">>", (np.ones(N - 1),))
