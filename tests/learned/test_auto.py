"""What auto's answers are worth on a network that has only arcs."""

import pickle

import networkx as nx
import numpy as np
import pandas as pd
import pytest

import dirlink_core as dl
from dirlink_core import compute, splits
from dirlink_core.learned import learner, practice


def structureless(seed, n, n_arcs):
    pairs = np.argwhere(1 - np.eye(n))
    arcs = np.random.default_rng(seed).permutation(pairs)[:n_arcs]
    return dl.Network.from_positions(range(n), arcs)


def karate():
    return dl.read(nx.karate_club_graph(), mutual=True)


@pytest.mark.parametrize("task", ["missing", "spurious", "direction"])
def test_nothing_leaks_on_a_network_without_structure(task):
    net = structureless(0, 90, 2_500)
    table = dl.evaluate(net, task, "auto", 0.4, repeats=1, n_jobs=1)
    # About 1,000 judged arcs, so chance is 0.5 ± 0.016.
    assert table.iloc[0, 3] == pytest.approx(0.5, abs=0.05)


@pytest.mark.parametrize(
    ("task", "rival"),
    [("missing", "bifan"), ("spurious", "bifan"), ("direction", "springrank")],
)
def test_auto_beats_a_good_single_method(celegans, task, rival):
    runs = dl.evaluate(celegans, task, ["auto", rival], 0.2, repeats=1, n_jobs=1)
    assert dl.summarize(runs)["method"][0] == "auto"


def test_confidence_is_calibrated_and_indifferent_to_the_order_of_ends(celegans):
    tables = []
    for seed in range(2):
        _, hidden = splits.hide_directions(celegans, 0.2, np.random.default_rng(seed))
        truth = celegans.table(hidden)
        table = dl.orient(celegans, truth)
        tables.append(table.assign(right=table["source"] == truth["source"]))
    pd.testing.assert_frame_equal(dl.orient(celegans, truth.to_numpy()[:, ::-1]), table)

    table = pd.concat(tables, ignore_index=True)
    errors = table["right"] - table["confidence"]
    by_tenth = errors.groupby(table["confidence"] // 0.1).sum()
    assert by_tenth.abs().sum() / len(table) < 0.06


def test_scores_are_probabilities_when_a_tenth_is_missing(celegans):
    seen, hidden = splits.hide_arcs(celegans, 0.1, np.random.default_rng(0))
    table = dl.missing_links(seen, top=None)
    hits = table[:200].merge(celegans.to_pandas())
    assert table["score"].sum() == pytest.approx(len(hidden), rel=0.25)
    assert table["score"][:200].sum() == pytest.approx(len(hits), rel=0.25)


def test_scores_hold_when_practice_shows_only_some_arcs(guilds, monkeypatch):
    net = dl.Network.from_positions(range(80), guilds(0).arcs)
    monkeypatch.setattr(learner, "ENOUGH", 30)
    monkeypatch.setattr(practice, "ENOUGH", 400)
    promised = dl.missing_links(net, top=None)["score"].sum()
    assert promised == pytest.approx(net.n_arcs / 9, rel=0.25)


# Mutual pairs


def test_no_mutual_pair_of_a_symmetric_network_is_doubted_by_luck():
    net = karate()
    scores = np.array([dl.score(net, net.to_pandas(), seed=seed) for seed in range(2)])
    assert np.ptp(scores, axis=0).max() < 0.8
    assert np.corrcoef(np.log(scores)).min() > 0.6


def test_no_mutual_pair_among_one_way_arcs_is_doubted_by_luck():
    one_way = structureless(0, 100, 260).arcs
    net = dl.Network.from_positions(range(100), np.r_[one_way, one_way[:200, ::-1]])
    for seed in range(2):
        scores = dl.score(net, net.arcs, seed=seed)
        assert scores[~net.one_way].min() > scores[net.one_way].max()


def test_replies_in_a_nearly_symmetric_network_are_likely_not_certain(guilds, auc):
    whole = guilds(0, n=60).undirected
    seen, lost = splits.hide_arcs(whole, 0.02, np.random.default_rng(0))
    replies = lost[seen.has_arc(lost[:, ::-1])]
    model = dl.fit(seen)
    others = model.missing_links(top=None, replies=False)["score"]
    assert model.score(replies).max() < 0.9
    assert auc(model.score(replies), others) > 0.9


def test_a_symmetric_network_gives_no_direction(celegans):
    assert dl.orient(celegans.undirected, [("1", "2")])["confidence"].tolist() == [0.5]


# Small networks


@pytest.mark.parametrize("n_arcs", [20, 40])
def test_a_small_random_network_gives_little_confidence(n_arcs):
    confidences = []
    for seed in range(6):
        net = structureless(seed, 15, n_arcs)
        confidences += list(dl.orient(net, net.arcs[::6])["confidence"])
    assert np.mean(confidences) < 0.62


def test_a_small_network_s_scores_add_up_to_a_ninth_of_its_arcs():
    means = []
    for n_arcs in (39, 40):
        nets = [structureless(seed, 15, n_arcs) for seed in range(3)]
        means.append(
            np.mean([dl.missing_links(net, top=None)["score"] for net in nets])
        )
        assert means[-1] == pytest.approx(n_arcs / 9 / nets[0].n_non_arcs, rel=0.35)
    assert means[0] == pytest.approx(means[1], rel=0.25)


# The same question gets the same answer


@pytest.fixture(scope="module")
def rows(stream):
    """Events with weights and tied times, among nodes with a trait; one is new."""
    rng = np.random.default_rng(0)
    arcs = stream(0, n=30, count=200) + 1
    arcs = arcs[arcs.sum(axis=1) % 2 == 0]
    times = np.arange(len(arcs)) // 3
    return arcs, rng.exponential(size=len(arcs)), times


def built(rows, seed):
    """The same network, from rows and labels in an order that the seed picks."""
    rng = np.random.default_rng(seed)
    arcs, weights, times = rows
    labels, order = rng.permutation(31), rng.permutation(len(arcs))
    return dl.Network.from_positions(
        labels,
        np.argsort(labels)[arcs[order]],
        weights=weights[order],
        times=times[order],
        traits=pd.DataFrame({"is_odd": labels % 2 == 1}),
    )


def answers(model):
    lists = model.missing_links(top=None), model.spurious_links(top=None)
    return pd.concat(lists, ignore_index=True)


@pytest.fixture(scope="module")
def model(rows):
    return dl.fit(built(rows, 0))


def test_a_used_model_pickles(model):
    expected = answers(model)
    copy = pickle.loads(pickle.dumps(model))
    pd.testing.assert_frame_equal(answers(copy), expected, check_exact=True)
    assert copy.horizon == model.horizon is not None


def test_a_pair_scores_the_same_in_a_list_and_alone(model):
    table = answers(model)[::40]
    alone = [model.score([pair])[0] for pair in table[["source", "target"]].values]
    np.testing.assert_allclose(alone, table["score"], rtol=1e-7)


def test_neither_threads_nor_the_order_of_rows_change_an_answer(rows, model):
    pairs = [(1, 2), (3, 7), (0, 4)]
    with compute.one_thread():
        net = built(rows, 1)
        found = answers(dl.fit(net)), dl.orient(net, pairs)
    expected = answers(model), dl.orient(model.net, pairs)
    for one, other in zip(found, expected, strict=True):
        pd.testing.assert_frame_equal(one, other, check_exact=True)


def test_a_signal_with_nothing_to_say_scores_every_pair_alike(rows):
    net = built(rows, 0)  # whose only trait is a category
    known = net.subgraph(net.degree > 0)
    scores = dl.missing_links(known, dl.Auto(("quantities",)), top=None)["score"]
    assert 0 < scores.min() == scores.max() < 1


def test_unknown_signals_are_named(celegans):
    with pytest.raises(ValueError, match="'luck' is not a signal"):
        dl.missing_links(celegans, dl.Auto(("luck",)))
