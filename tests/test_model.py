import pickle
from types import SimpleNamespace

import numpy as np
import pandas as pd
import pytest

import dirlink_core as dl
from dirlink_core import methods

PAIRS = [(0, 5), (7, 2), (4, 9)]


class Closure:
    """A user's predictor as the book writes one. It counts its fits."""

    def __init__(self, horizon=None):
        self.horizon, self.fits = horizon, 0

    def fit(self, net, seed):
        self.fits += 1
        return SimpleNamespace(
            score=lambda pairs: net.in_degree[pairs[:, 1]], horizon=self.horizon
        )


def answers(model):
    return [
        model.missing_links(),
        model.missing_links(2, per_target=True, replies=False),
        model.spurious_links(),
        pd.DataFrame(model.score(PAIRS)),
    ]


@pytest.mark.parametrize("method", [*methods.PREDICTORS, Closure()])
def test_a_model_pickles_before_and_after_use(random_network, method):
    model = dl.fit(random_network(0, n=20), method, seed=3)
    unused = pickle.dumps(model)
    expected = answers(model)
    for saved in (unused, pickle.dumps(model)):
        for found, table in zip(answers(pickle.loads(saved)), expected, strict=True):
            pd.testing.assert_frame_equal(found, table, check_exact=True)


@pytest.mark.parametrize("method", ["auto", "block_model", "salton"])
def test_the_functions_give_the_models_answers(random_network, method):
    net = random_network(0, n=20)
    found = [
        dl.missing_links(net, method, 20, False, None, None, 3),
        dl.missing_links(net, method, 2, seed=3, per_target=True, replies=False),
        dl.spurious_links(net, method, 20, 3),
        pd.DataFrame(dl.score(net, PAIRS, method, 3)),
    ]
    for table, expected in zip(found, answers(dl.fit(net, method, 3)), strict=True):
        pd.testing.assert_frame_equal(table, expected, check_exact=True)


def test_a_model_is_fitted_once_and_at_once(random_network):
    method = Closure()
    model = dl.fit(random_network(0), method)
    assert method.fits == 1
    answers(model)
    assert method.fits == 1


def test_a_bad_question_is_refused_before_fitting(random_network):
    method = Closure()
    with pytest.raises(ValueError, match="no node"):
        dl.missing_links(random_network(0), method, targets="wolf")
    assert method.fits == 0


def test_a_list_states_its_horizon(random_network, caplog):
    net = random_network(0)
    assert not dl.missing_links(net, "bifan").attrs and not caplog.messages
    model = dl.fit(net, Closure("the next 12 new arcs"))
    assert model.missing_links().attrs["horizon"] == "the next 12 new arcs"
    assert caplog.messages == ["The scores are a forecast for the next 12 new arcs."]


@pytest.mark.parametrize("method", ["preferential_attachment", "salton", "katz"])
def test_weights_are_shown_and_do_not_change_an_index(random_network, method):
    plain = random_network(0)
    weights = plain.arcs @ np.array([100, 1])
    net = dl.Network.from_positions(plain.labels, plain.arcs, weights=weights)
    table = dl.spurious_links(net, method)
    assert table.pop("weight").eq(100 * table["source"] + table["target"]).all()
    assert table.equals(dl.spurious_links(plain, method))
