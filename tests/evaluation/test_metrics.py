"""Every measure of every exam, against scoring each pair."""

from math import comb

import numpy as np
import pandas as pd
import pytest
from sklearn.metrics import average_precision_score, roc_auc_score

import dirlink_core as dl
from dirlink_core import methods, splits
from dirlink_core.evaluation import estimates, metrics
from dirlink_core.predictors.base import fit

NAMES = [name for name in methods.PREDICTORS if name != "auto"]


class Table:
    """Gives each pair of labels a fixed score, with many ties and some below zero."""

    SCORES = np.random.default_rng(0).integers(-2, 4, (200, 200))

    def fit(self, net, seed):
        self.labels = net.labels.to_numpy(int)
        return self

    def score(self, pairs):
        return self.SCORES[*self.labels[pairs].T]


class Spy:
    """Keeps the network that a method was shown, and the fitted method."""

    def __init__(self, name):
        self.method = Table() if name == "table" else methods.predictor(name)

    def fit(self, net, seed):
        self.seen, self.scorer = net, fit(self.method, net, seed)
        return self.scorer


def shared_precision(truth, scores):
    length = truth.sum()
    cut = np.sort(scores)[-length]
    places_left = length - (scores > cut).sum()
    hits = truth[scores > cut].sum() + places_left * truth[scores == cut].mean()
    return hits / length


def reciprocal_rank(truth, scores):
    best = scores[truth].max()
    above, tied = sum(scores > best), sum(scores == best)
    hits = sum(truth & (scores == best))
    return sum(
        comb(tied - place, hits - 1) / comb(tied, hits) / (above + place)
        for place in range(1, tied + 1)
    )


def plain_measures(pairs, truth, scores):
    lists = [pairs[:, 0] == source for source in set(pairs[truth, 0])]
    return {
        "auc": roc_auc_score(truth, scores),
        "precision": shared_precision(truth, scores),
        "average_precision": average_precision_score(truth, scores),
        "mrr": np.mean([reciprocal_rank(truth[own], scores[own]) for own in lists]),
    }


def missing_by_hand(scorer, is_candidate, is_hidden, kind=None):
    """The measures from two n × n masks. Arcs are crossed only within their kind."""
    pairs = np.argwhere(is_candidate)
    truth, scores = is_hidden[is_candidate], scorer.score(pairs)
    kind = np.zeros(is_hidden.shape) if kind is None else kind
    crossings = np.zeros(is_hidden.shape)
    for source, own_target in pairs[truth]:
        others = pairs[truth & (kind[is_candidate] == kind[source, own_target])]
        np.add.at(crossings[source], others[:, 1], 1 / len(others))
    weights = np.where(truth, 1, crossings[is_candidate])
    matched = roc_auc_score(truth, scores, sample_weight=weights)
    return plain_measures(pairs, truth, scores) | {"matched_auc": matched}


def spurious_by_hand(scorer, arcs, false):
    doubt, net = -scorer.score(arcs), scorer.net
    busy = net.out_degree[arcs[:, 0]] * net.in_degree[arcs[:, 1]]
    shares = [
        np.mean((doubt[k] > rivals) + (doubt[k] == rivals) / 2)
        for k in np.flatnonzero(false)
        if len(rivals := doubt[~false & (busy == busy[k])])
    ]
    return plain_measures(arcs, false, doubt) | {"matched_auc": np.mean(shares)}


def dense(net):
    return net.adjacency.toarray() > 0


def free(net):
    return (net.taken.toarray() == 0) & ~np.eye(net.n_nodes, dtype=bool)


def one_split(net, spy, task="missing", fraction=0.25, **options):
    table = dl.evaluate(net, task, spy, fraction, repeats=1, n_jobs=1, **options)
    return table.drop(columns=["method", "fraction", "repeat"]).iloc[0].to_dict()


@pytest.mark.parametrize("name", NAMES)
@pytest.mark.parametrize("fraction", [0.2, 0.9])
def test_missing_metrics_equal_scoring_every_pair(random_network, name, fraction):
    net = random_network(1, n=30, density=0.15, unoriented=5)
    seen, hidden = splits.hide_arcs(net, fraction, np.random.default_rng(0))
    scorer = fit(methods.predictor(name), seen, 0)
    expected = missing_by_hand(scorer, free(seen), dense(net))
    found = metrics.missing_metrics(scorer, hidden, net, 0)
    assert found == pytest.approx(expected, abs=1e-12)


@pytest.mark.parametrize("name", NAMES)
def test_spurious_metrics_equal_scoring_every_arc(random_network, name):
    net = random_network(2, n=30, density=0.15)
    seen, added = splits.add_arcs(net, 0.3, np.random.default_rng(0))
    scorer = fit(methods.predictor(name), seen, 0)
    expected = spurious_by_hand(scorer, seen.arcs, ~net.has_arc(seen.arcs))
    assert metrics.spurious_metrics(scorer, added) == pytest.approx(expected, abs=1e-12)


KINDS = ["table", "bifan", "preferential_attachment"]  # each is counted in its own way
LIMITS = [{}, {"sources": range(5, 30), "targets": range(24)}]


def allowed(labels, limits):
    sources, targets = (limits.get(end, labels) for end in ("sources", "targets"))
    return np.outer(labels.isin(sources), labels.isin(targets))


@pytest.mark.parametrize("sampled", [False, True])
@pytest.mark.parametrize("limits", LIMITS)
@pytest.mark.parametrize("name", KINDS)
@pytest.mark.parametrize("hide", ["arcs", "pairs", "nodes", "latest"])
def test_each_gap_has_its_own_candidates(
    random_network, monkeypatch, hide, name, limits, sampled
):
    net, spy = random_network(4, n=32, density=0.2, unoriented=6), Spy(name)
    if hide == "latest":
        times = np.random.default_rng(0).permutation(net.n_arcs)
        times[(net.arcs == net.arcs[0, 0]).any(axis=1)] = net.n_arcs  # a late arrival
        net = dl.Network.from_positions(
            net.labels, net.arcs, net.unoriented, times=times
        )
    if sampled:
        monkeypatch.setattr(metrics, "EXACT_WORK", -1)
    found = one_split(net, spy, hide=hide, **limits)

    seen, kind = spy.seen, None
    net = net.subgraph(net.labels.isin(seen.labels))
    is_hidden = dense(net) & ~dense(seen)
    is_candidate = (free(net) | is_hidden) & allowed(net.labels, limits)
    if hide == "pairs":
        is_candidate &= ~dense(seen).T
    if hide == "nodes":
        had, has = ((dense(x) | dense(x).T).any(axis=1) for x in (net, seen))
        kind = np.add.outer(2 * (had & ~has), had & ~has)
        is_candidate &= kind > 0
    expected = missing_by_hand(spy.scorer, is_candidate, is_hidden, kind)
    if sampled:
        # These samples hold every non-arc, but crossed pairs are drawn, and the
        # precision is that of a list whose ties go by position.
        assert found.pop("auc_se") == 0
        for measure, error in (("matched_auc", 0.01), ("precision", 0.1)):
            assert found.pop(measure) == pytest.approx(expected.pop(measure), abs=error)
    assert found == pytest.approx(expected, abs=1e-12)


@pytest.mark.parametrize("name", KINDS)
def test_false_arcs_are_added_between_the_sources_and_targets(random_network, name):
    net, spy = random_network(4, n=32, density=0.2), Spy(name)
    found = one_split(net, spy, "spurious", **LIMITS[1])
    inside = allowed(net.labels, LIMITS[1])
    added = dense(spy.seen) & ~dense(net)
    assert added.sum() == added[inside].sum() == round(dense(net)[inside].sum() / 4)
    arcs = np.argwhere(dense(spy.seen) & inside)
    assert found == pytest.approx(spurious_by_hand(spy.scorer, arcs, added[*arcs.T]))


@pytest.mark.parametrize("limits", LIMITS)
@pytest.mark.parametrize("name", KINDS)
def test_a_later_release_counts_only_shared_nodes(random_network, name, limits):
    old, spy = random_network(5, n=32, density=0.2, unoriented=6), Spy(name)
    arcs = np.r_[old.arcs[::2], random_network(6, n=40, density=0.1).arcs]
    links = np.random.default_rng(0).integers(40, size=(40, 2))
    every = dl.Network.from_positions(range(40), arcs, links)
    later = every.subgraph(every.labels >= 3)
    every = every.subgraph(every.labels < 32)
    inside = allowed(old.labels, limits) & np.outer(*[old.labels >= 3] * 2)

    found = one_split(old, spy, against=later, **limits)
    assert spy.seen is old
    is_candidate = free(old) & (free(every) | dense(every)) & inside
    assert found == pytest.approx(
        missing_by_hand(spy.scorer, is_candidate, dense(every))
    )

    found = one_split(old, spy, "spurious", against=later, **limits)
    arcs = np.argwhere(dense(old) & inside)
    assert found == pytest.approx(
        spurious_by_hand(spy.scorer, arcs, free(every)[*arcs.T])
    )


@pytest.mark.parametrize("task", ["missing", "spurious"])
@pytest.mark.parametrize(
    ("regulators", "targets", "n_arcs", "error"),
    # In the first, nearly half of the crossed pairs are arcs, which leaves some bias.
    [(12, 28, 150, 0.1), (120, 280, 1500, 0.02)],
)
def test_knowing_who_is_busy_wins_the_auc_but_not_the_matched_auc(
    task, regulators, targets, n_arcs, error
):
    cells = np.random.default_rng(0).choice(regulators * targets, n_arcs, replace=False)
    arcs = np.column_stack([cells // targets, regulators + cells % targets])
    genes = dl.Network.from_positions(range(regulators + targets), arcs)
    results = dl.evaluate(genes, task, "preferential_attachment", repeats=40, n_jobs=1)
    assert results["auc"].mean() > 0.85
    assert results["matched_auc"].mean() == pytest.approx(0.5, abs=error)


def test_a_score_that_varies_between_calls_is_still_measured(random_network):
    class Noise:
        def fit(self, net, seed):
            self.rng = np.random.default_rng(seed)
            return self

        def score(self, pairs):
            return self.rng.normal(size=len(pairs))

    results = dl.evaluate(random_network(0, n=60), methods=Noise(), n_jobs=1)
    chance = results[["auc", "matched_auc"]].mean()
    assert chance.tolist() == pytest.approx([0.5, 0.5], abs=0.04)
    assert results[["precision", "average_precision"]].max(axis=None) < 0.15


def test_a_sampled_auc_has_the_standard_error_that_it_states(
    random_network, monkeypatch
):
    net = random_network(3, n=120, density=0.1)
    seen, hidden = splits.hide_arcs(net, 0.3, np.random.default_rng(0))
    scorer = fit(methods.predictor("bifan"), seen, 0)
    exact = metrics.missing_metrics(scorer, hidden, net, 0)
    monkeypatch.setattr(metrics, "EXACT_WORK", 0)
    small = {"SAMPLE": 200, "SMALL_SAMPLE": 1000, "SHORTLIST": 1}
    for name, size in (small | {"RANKED_SOURCES": 50, "RANKED_DEPTH": 10}).items():
        monkeypatch.setattr(estimates, name, size)
    runs = pd.DataFrame(
        metrics.missing_metrics(scorer, hidden, net, seed) for seed in range(150)
    )
    errors = (runs["auc"] - exact["auc"]) / runs["auc_se"]
    assert abs(errors.mean()) < 0.3
    assert errors.std() == pytest.approx(1, abs=0.2)
    assert runs[list(exact)].mean().to_dict() == pytest.approx(exact, rel=0.05)
