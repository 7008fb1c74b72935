"""The parts that learn: samplers, folds, the ensemble and its calibration."""

import numpy as np
import pytest
from scipy.special import expit

from dirlink_core.learned import practice, sampling, walks
from dirlink_core.learned.calibration import PRIOR_SPREAD, calibrate
from dirlink_core.learned.ensemble import MEMBERS, Ensemble, Examples, judges_of

N = 14
EVERY_PAIR = np.argwhere(np.ones((N, N)))


def assert_drawn_as_expected(pairs, expected):
    counts = np.bincount(pairs[:, 0] * N + pairs[:, 1], minlength=N * N)
    assert expected.any()
    assert (abs(counts - expected) <= 5 * np.sqrt(expected)).all()


SAMPLERS = {
    "ends": lambda net: sampling.Ends(net.out_degree, net.in_degree),
    "replies": sampling.Replies,
    "two steps": lambda net: walks.Walk(net, "<>"),
    "bi-fans": lambda net: walks.Walk(net, "><>"),
    "undirected": lambda net: walks.Walk(net.undirected, ">>"),
}


@pytest.mark.parametrize("hub", [walks.HUB, 4])
@pytest.mark.parametrize("name", SAMPLERS)
def test_a_sampler_draws_with_its_stated_chances(
    random_network, monkeypatch, name, hub
):
    monkeypatch.setattr(walks, "HUB", hub)
    sampler = SAMPLERS[name](random_network(0, N, unoriented=3))
    pairs = sampler.draw(200_000, np.random.default_rng(0))
    assert_drawn_as_expected(pairs, 200_000 * sampler.chance(EVERY_PAIR))


def test_a_mixture_draws_each_pair_as_often_as_it_states(random_network):
    net, everyone = random_network(0, N), np.ones(N, bool)
    mixture = sampling.uniform(everyone) + sampling.plausible(net)
    mixture += sampling.with_newcomers(net, net.degree == 0, everyone)
    pairs = sampling.draw(mixture, 20_000, np.random.default_rng(0))
    expected = sampling.expected_draws(mixture, 20_000, EVERY_PAIR)
    assert_drawn_as_expected(pairs, expected)


@pytest.mark.parametrize("apart", [0, 1])
def test_mutual_pairs_are_dealt_all_together_or_all_apart(random_network, apart):
    net = random_network(0, 40, 0.5)
    fold = practice.deal_arcs(net, 4, apart, np.random.default_rng(0))
    reverse = net.arc_numbers(net.arcs[:, ::-1])
    assert set((fold != fold[reverse])[~net.one_way]) == {apart}


def test_a_gap_never_shows_the_arcs_that_it_hides(random_network):
    net, rng = random_network(0, 30), np.random.default_rng(0)
    gaps = [*practice.random_gaps(net, rng), *practice.node_gaps(net, rng)]
    assert len(gaps) > practice.FOLDS
    for gap in gaps:
        assert net.has_arc(gap.hidden).all()
        assert not gap.seen.has_arc(gap.hidden).any()
        assert gap.seen.n_arcs + len(gap.hidden) == net.n_arcs


def examples_of(features, log_odds, rng):
    """Labels drawn from these log odds plus a random offset."""
    count = len(features)
    offsets = rng.normal(size=count)
    labels = rng.logistic(size=count) < log_odds + offsets
    return Examples(features, labels, offsets, np.arange(count) % MEMBERS)


@pytest.mark.parametrize("sides", [1, 2])
def test_the_gradient_equals_finite_differences(sides):
    rng = np.random.default_rng(0)
    examples = examples_of(rng.normal(size=(40, sides, 3)), 0, rng)
    ensemble = Ensemble().fit(examples, rng)
    batch = examples._replace(features=ensemble._inputs(examples.features))
    signs = np.where(batch.labels, 1, -1)[:, None]
    learns = batch.judges[:, None] != np.arange(MEMBERS)

    def loss():
        _, log_odds = ensemble._forward(batch.features)
        losses = np.logaddexp(0, -signs * (log_odds + batch.offsets[:, None]))
        return (losses * learns).sum() / len(losses)

    # Training has shrunk the weights, and a small step could then switch a unit off.
    for weights in ensemble.weights:
        weights[:] = rng.normal(0, 0.5, weights.shape) * (weights != 0)
    for weights, slope in zip(ensemble.weights, ensemble._slopes(batch), strict=True):
        step = 1e-7 * rng.normal(size=weights.shape) * (weights != 0)
        weights += step
        above = loss()
        weights -= 2 * step
        assert (above - loss()) / 2 == pytest.approx((slope * step).sum(), rel=1e-4)


def test_the_ensemble_recovers_known_log_odds_beside_an_offset():
    rng = np.random.default_rng(0)
    features = rng.normal(size=(30_000, 1, 2))
    straight, bent = features[:, 0].T
    truth = straight + np.abs(bent) - 1
    examples = examples_of(features, truth, rng)
    # An offset that follows a feature would be learned twice, were it overlooked.
    offsets = examples.offsets - straight
    labels = rng.logistic(size=len(truth)) < truth + offsets
    examples = examples._replace(labels=labels, offsets=offsets)
    learned = Ensemble().fit(examples, rng).log_odds(features)
    assert np.abs(learned - truth).mean() < 0.2


def test_turning_a_pair_round_negates_its_log_odds():
    rng = np.random.default_rng(0)
    features = rng.normal(size=(500, 2, 3))
    truth = 3 * (features[:, 0, 0] - features[:, 1, 0])
    ensemble = Ensemble().fit(examples_of(features, truth, rng), rng)
    learned = ensemble.log_odds(features)
    assert np.corrcoef(learned, truth)[0, 1] > 0.9
    np.testing.assert_allclose(ensemble.log_odds(features[:, ::-1]), -learned)


def test_a_judge_never_learns_from_its_own_pairs():
    rng = np.random.default_rng(0)
    examples = examples_of(rng.normal(size=(500, 1, 3)), 0, rng)
    own = examples.judges == 2
    # The number of true examples sets the length of training, so keep it the same.
    shuffled = examples.labels.copy()
    shuffled[own] = rng.permutation(shuffled[own])

    def verdicts(labels):
        given = examples._replace(labels=labels)
        ensemble = Ensemble().fit(given, np.random.default_rng(1))
        return ensemble.log_odds(examples.features, examples.judges)

    first, second = verdicts(examples.labels), verdicts(shuffled)
    np.testing.assert_array_equal(first[own], second[own])
    assert (first[~own] != second[~own]).all()


def test_a_pair_has_one_judge_in_either_order_and_judges_share_the_work():
    pairs = np.argwhere(np.ones((60, 60)))
    judges = judges_of(pairs)
    np.testing.assert_array_equal(judges, judges_of(pairs[:, ::-1]))
    np.testing.assert_allclose(np.bincount(judges) / len(pairs), 1 / MEMBERS, rtol=0.2)


def test_calibration_recovers_known_factors():
    rng = np.random.default_rng(0)
    terms, factors = rng.normal(size=(30_000, 3)), [0.4, -2, 0]
    examples = examples_of(terms, terms @ factors, rng)
    found = calibrate(terms, examples, [0, None, None], 1).factors
    np.testing.assert_allclose(found, factors, atol=0.08)
    assert calibrate(terms, examples, [0, 0.1, None], 1).factors[1] == 0.1


def test_calibration_finds_the_most_probable_factor_and_counts_repeats_once():
    rng = np.random.default_rng(0)
    terms = rng.normal(size=(12, 1))
    examples = examples_of(terms, 0, rng)
    grid = np.linspace(-3, 3, 6001)
    chances = expit(terms * grid + examples.offsets[:, None])
    likelihood = np.where(examples.labels[:, None], chances, 1 - chances).prod(axis=0)
    posterior = likelihood * np.exp(-((grid / PRIOR_SPREAD) ** 2) / 2)
    gain = np.log(posterior.max() / posterior[len(grid) // 2])

    for repeats in (1, 3):
        given = Examples(*(np.repeat(part, repeats, axis=0) for part in examples))
        found = calibrate(given.features, given, [None], repeats)
        assert found.factors == pytest.approx(grid[posterior.argmax()], abs=1e-3)
        assert found.gain == pytest.approx(gain, abs=1e-3)
