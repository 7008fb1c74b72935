import numpy as np
import pandas as pd
import pytest

import dirlink_core as dl
from dirlink_core import compute, splits
from dirlink_core.learned import committee, existence, signals
from dirlink_core.learned.committee import Committee
from dirlink_core.learned.walks import Walk


def structureless(seed, n=150, density=0.08):
    return dl.read(np.random.default_rng(seed).random((n, n)) < density)


@pytest.fixture(scope="module")
def celegans():
    return dl.datasets.load("celegans")


@pytest.mark.parametrize("task", ["missing", "spurious", "direction"])
def test_nothing_leaks_on_a_network_without_structure(task):
    runs = [
        dl.evaluate(structureless(seed), task, "auto", 0.3, repeats=1, seed=seed)
        for seed in range(3)
    ]
    # About 1,500 judged arcs in all, so chance is 0.5 ± 0.013.
    assert pd.concat(runs).iloc[:, 3].mean() == pytest.approx(0.5, abs=0.035)


@pytest.mark.parametrize(
    ("task", "rival"),
    [
        ("missing", "block_model"),
        ("spurious", "block_model"),
        ("direction", "springrank"),
    ],
)
def test_auto_beats_the_best_single_method(celegans, task, rival):
    table = dl.summarize(
        dl.evaluate(celegans, task, ["auto", rival], 0.2, repeats=2, n_jobs=1)
    )
    assert table["method"][0] == "auto"


def test_confidence_is_calibrated_and_indifferent_to_the_order_of_ends(celegans):
    tables = []
    for seed in range(3):
        _, hidden = splits.hide_directions(celegans, 0.2, np.random.default_rng(seed))
        truth = celegans.table(hidden)
        table = dl.orient(celegans, truth)
        tables.append(table.assign(right=table["source"] == truth["source"]))
    pd.testing.assert_frame_equal(dl.orient(celegans, truth.to_numpy()[:, ::-1]), table)
    table = pd.concat(tables)
    gaps = (
        (table["right"] - table["confidence"])
        .groupby((table["confidence"] * 10).astype(int).to_numpy())
        .sum()
    )
    assert table["confidence"].between(0.5, 1).all()
    assert gaps.abs().sum() / len(table) < 0.05


def test_scores_are_probabilities_when_a_tenth_is_missing(celegans):
    train, hidden = splits.hide_arcs(celegans, 0.1, np.random.default_rng(0))
    table = dl.missing_links(train, top=None)
    assert table["score"].sum() == pytest.approx(len(hidden), rel=0.25)
    assert table["score"][:200].sum() == pytest.approx(
        len(table[:200].merge(celegans.to_pandas())), rel=0.25
    )


def test_the_tasks_agree_with_one_another_on_any_number_of_threads(random_network):
    net = random_network(0, n=40, density=0.15, unoriented=5)
    table = pd.concat([dl.missing_links(net, top=30), dl.spurious_links(net, top=30)])
    with compute.one_thread():
        np.testing.assert_allclose(dl.score(net, table), table["score"], rtol=1e-8)


def test_a_shortlist_finds_nearly_the_same_best_pairs(celegans, monkeypatch):
    exact = [
        dl.missing_links(celegans, top=100),
        dl.missing_links(celegans, top=3, per_source=True),
    ]
    monkeypatch.setattr(existence, "ALL_PAIRS", 0)
    monkeypatch.setattr("dirlink_core.predictors.search.SHORTLIST", 1000)
    monkeypatch.setattr("dirlink_core.predictors.search.SHORTLISTS_PER_SOURCE", 3000)
    short = [
        dl.missing_links(celegans, top=100),
        dl.missing_links(celegans, top=3, per_source=True),
    ]
    for whole, part in zip(exact, short, strict=True):
        assert len(part) == len(whole)
        assert len(whole.merge(part, on=["source", "target"])) > 0.8 * len(whole)
    assert short[1].groupby("source")["score"].is_monotonic_decreasing.all()


def test_arcs_beyond_the_training_sample_get_their_held_out_scores(
    celegans, monkeypatch
):
    whole = dl.score(celegans, celegans.to_pandas())
    monkeypatch.setattr(committee, "MOST_PER_FOLD", 90)
    monkeypatch.setattr(committee, "ENOUGH", 1200)
    assert (
        pd.Series(whole).corr(
            pd.Series(dl.score(celegans, celegans.to_pandas())), method="spearman"
        )
        > 0.95
    )


@pytest.mark.parametrize("arcs", [1, 3, 39, 40, 41, 60])
def test_the_smallest_networks_get_answers(arcs):
    net = dl.read(np.eye(arcs + 2, k=1))
    for table in (dl.missing_links(net), dl.spurious_links(net)):
        assert table["score"].between(0, 1).all()
    assert dl.orient(net, [(0, 2)])["confidence"].between(0.5, 1).all()


def test_a_symmetric_network_gives_no_direction(celegans):
    assert dl.orient(celegans.undirected, [("1", "2")])["confidence"].tolist() == [0.5]


def test_unknown_signals_are_named(celegans):
    with pytest.raises(ValueError, match="'luck' is not a signal"):
        dl.missing_links(celegans, dl.Auto(("luck",)))


@pytest.mark.parametrize("steps", [">>", "<>", "><>", "<<<"])
def test_walks_are_drawn_with_the_chances_that_they_score(random_network, steps):
    net, counts = random_network(0), np.zeros((14, 14))
    walk = Walk(net, steps)
    np.add.at(counts, tuple(walk.draw(200_000, np.random.default_rng(0)).T), 1)
    chances = walk.score(np.argwhere(counts >= 0)) / net.n_arcs
    np.testing.assert_allclose(counts.ravel() / 200_000, chances, atol=0.002)


def test_the_closed_form_equals_leaving_a_row_or_column_out(random_network):
    net = random_network(0)
    dense = net.adjacency.toarray()
    kernel = dense @ dense.T + np.eye(14)
    i, j = 6, 9

    def weights(node):
        rest = np.arange(14) != node
        return np.insert(
            -np.linalg.solve(kernel[rest][:, rest], kernel[rest, node]), node, 1
        )

    found = signals._left_out(net, np.linalg.inv(kernel))(np.array([i]), np.array([j]))[
        :3
    ]
    expected = [
        weights(i) @ dense[:, j],
        dense[i] @ weights(j),
        weights(i) @ dense @ weights(j),
    ]
    np.testing.assert_allclose(np.ravel(found), expected, atol=1e-10)


def test_the_committee_recovers_known_log_odds_beside_an_offset():
    rng = np.random.default_rng(0)
    features, offsets = rng.normal(size=(30_000, 1, 2)), rng.normal(size=30_000)
    truth = features[:, 0, 0] + np.abs(features[:, 0, 1]) - 1
    labels = rng.logistic(size=30_000) < truth + offsets
    learned = Committee(
        features, labels, offsets, np.arange(30_000) % 10, 0.05, 600, rng
    ).log_odds(features)
    assert np.abs(learned - truth).mean() < 0.1


def test_a_member_never_learns_from_its_own_folds():
    features, fold = (
        np.random.default_rng(0).normal(size=(500, 1, 3)),
        np.arange(500) % 10,
    )
    labels, own = features[:, 0, 0] > 0, fold % 5 == 2
    first, second = (
        Committee(
            features, given, np.zeros(500), fold, 0.1, 50, np.random.default_rng(0)
        ).log_odds(features, fold)
        for given in (labels, labels ^ own)
    )
    np.testing.assert_array_equal(first[own], second[own])
    assert (first[~own] != second[~own]).all()
