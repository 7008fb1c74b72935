from itertools import permutations
from math import comb, lgamma, log

import numpy as np
import pytest
from sklearn.metrics import adjusted_rand_score, homogeneity_score

import dirlink_core as dl
from dirlink_core import compute
from dirlink_core.predictors import block_model, gibbs

EXAMPLE = dl.Network.from_positions(
    range(6), [(0, 2), (0, 3), (0, 4), (1, 2), (1, 3), (2, 5), (3, 5), (4, 5)]
)


def partitions(n):
    if n == 0:
        return [[]]
    return [
        [*start, group]
        for start in partitions(n - 1)
        for group in range(max(start, default=-1) + 2)
    ]


def energy_and_chances(net, groups):
    member = np.eye(max(groups) + 1, dtype=int)[groups]
    arcs = member.T @ net.adjacency.toarray().astype(int) @ member
    possible = member.T @ (1 - np.eye(net.n_nodes, dtype=int)) @ member
    energy = sum(
        log(r + 1) + log(comb(r, k))
        for r, k in zip(possible.ravel(), arcs.ravel(), strict=True)
    )
    return energy, ((arcs + 1) / (possible + 2))[np.ix_(groups, groups)]


def enumerated(net):
    energies, chances = zip(
        *(energy_and_chances(net, groups) for groups in partitions(net.n_nodes)),
        strict=True,
    )
    return np.average(chances, axis=0, weights=np.exp(-np.array(energies)))


def test_the_enumeration_gives_the_known_value():
    assert len(partitions(6)) == 203
    assert enumerated(EXAMPLE)[1, 4] == pytest.approx(0.608243, abs=1e-6)


@pytest.mark.parametrize("seed", [None, 0, 1, 2])
def test_the_sampler_agrees_with_enumeration(random_network, seed):
    net = (
        EXAMPLE if seed is None else random_network(seed, n=7, density=0.2 + 0.3 * seed)
    )
    pairs = np.array(list(permutations(range(net.n_nodes), 2)))
    exact = enumerated(net)[tuple(pairs.T)]
    np.testing.assert_allclose(dl.score(net, pairs, "block_model"), exact, atol=0.01)
    np.testing.assert_allclose(
        dl.score(net, pairs, dl.BlockModel(sweeps=20_000, samples=10_000)),
        exact,
        atol=0.004,
    )


def test_the_traced_energy_is_that_of_the_partition():
    net = dl.datasets.load("celegans")
    fitted = dl.BlockModel(chains=2).fit(net, seed=1)
    for chain in range(2):
        expected, _ = energy_and_chances(net, fitted.partitions[chain, -1].astype(int))
        assert fitted.energy[chain, -1] == pytest.approx(expected)


def test_log_factorials_are_right_beyond_the_table():
    for k in (0, 5, 16_383, 16_384, 10**8):
        assert gibbs._log_factorial(k) == pytest.approx(lgamma(k + 1), rel=1e-14)


def test_planted_groups_are_kept_apart_and_the_chains_agree():
    group = np.arange(90) % 3
    linked = np.random.default_rng(0).random((90, 90)) < np.where(
        (group[:, None] + 1) % 3 == group, 0.7, 0.03
    )
    fitted = dl.BlockModel(sweeps=400).fit(dl.read(linked))
    # A uniform prior over partitions may split a true group, but must not mix two.
    assert homogeneity_score(group, fitted.groups()) == pytest.approx(1)
    assert (fitted.diagnostics()["agreement"] > 0.99).all()


@pytest.mark.parametrize("setting", [{"chains": 0}, {"sweeps": 2.5}, {"samples": -1}])
def test_bad_settings_are_named(setting):
    with pytest.raises(ValueError, match=next(iter(setting))):
        dl.BlockModel(**setting)


def test_many_small_groups_are_not_merged():
    group = np.arange(400) // 20
    linked = np.random.default_rng(0).random((400, 400)) < np.where(
        group[:, None] == group, 0.8, 0.002
    )
    found = dl.BlockModel().fit(dl.read(linked)).groups()
    assert adjusted_rand_score(group, found) > 0.95


@pytest.mark.parametrize("pairs", [[(90_210_000, 1)], [(6, 1)], [(-1, 1)], [(0.5, 1)]])
def test_positions_outside_the_network_are_refused(pairs):
    with pytest.raises(ValueError, match="from 0 to 5"):
        dl.BlockModel(sweeps=2).fit(EXAMPLE).score(pairs)


def test_networks_without_arcs_or_nodes():
    two, none = (dl.Network.from_positions(range(n), []) for n in (2, 0))
    chance = dl.BlockModel().fit(two).score([(0, 1)])
    assert chance == pytest.approx(enumerated(two)[0, 1], abs=0.01)
    with pytest.raises(ValueError, match="no nodes"):
        dl.BlockModel().fit(none)


def test_shorter_calls_and_threads_give_the_same_posterior(random_network, monkeypatch):
    net = random_network(0, n=40)
    with compute.one_thread():
        expected = dl.BlockModel(sweeps=30).fit(net)
    scores = expected.score(net.arcs)
    monkeypatch.setattr(gibbs, "UPDATES_PER_CALL", 1)
    monkeypatch.setattr(block_model, "LOOKUPS_PER_CALL", 1000)
    monkeypatch.setattr(compute, "thread_count", lambda: 3)
    found = dl.BlockModel(sweeps=30).fit(net)
    assert np.array_equal(found.energy, expected.energy)
    assert np.array_equal(found.score(net.arcs), scores)
