from dataclasses import replace

import numpy as np
import pytest

import dirlink_core as dl
from dirlink_core import compute
from dirlink_core.ranking import annealing, recursive
from dirlink_core.ranking.acyclic import wander


def walk(net, temperature=0.35):
    return np.array(list(wander(net, np.full(10, temperature), seed=1)))


@pytest.mark.parametrize("weights", [(1, 1), (0.5, 2)])
def test_a_gap_is_drawn_with_its_boltzmann_chance(weights):
    # In a → b → c, the last to move is c: above b it cuts nothing, and below it b → c.
    chain = dl.Network.from_positions(range(3), [(0, 1), (1, 2)], weights=weights)
    place = np.array(list(wander(chain, np.full(12_000, 1.5), seed=0)))
    expected = 1 / (1 + np.exp(weights[1] / 1.5))
    assert np.mean(place[:, 2] > place[:, 1]) == pytest.approx(expected, abs=0.025)


def test_mutual_pairs_cancel(random_network):
    net = random_network(0, n=40)
    assert np.array_equal(walk(net), walk(net.keep(net.one_way)))


def test_equal_weights_only_change_the_unit_of_temperature(random_network):
    net = random_network(0, n=40)
    heavy = replace(net, weights=np.full(net.n_arcs, 8.0))
    assert np.array_equal(walk(net), walk(heavy, 8 * 0.35))


def test_shorter_calls_make_the_same_walk(random_network, monkeypatch):
    net = random_network(0, n=40)
    expected = walk(net)
    monkeypatch.setattr(annealing, "LINKS_PER_CALL", 1)
    monkeypatch.setattr(recursive, "STEPS_PER_CALL", 1)
    assert np.array_equal(walk(net), expected)


def test_threads_do_not_change_the_order(random_network, monkeypatch):
    net = random_network(0, n=60)
    method = dl.Acyclic(sweeps=5, restarts=6)
    with compute.one_thread():
        expected = method.order(net)
    monkeypatch.setattr(compute, "thread_count", lambda: 3)
    assert np.array_equal(method.order(net), expected)


@pytest.mark.parametrize("temperature", [0, -1, np.nan])
def test_bad_temperatures_are_refused(random_network, temperature):
    with pytest.raises(ValueError, match="positive"):
        walk(random_network(0), temperature)


@pytest.mark.parametrize("n", [0, 1])
def test_a_network_without_arcs_can_be_walked(n):
    assert walk(dl.Network.from_positions(range(n), [])).shape == (3, n)
