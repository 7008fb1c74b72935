import numpy as np
import pytest
from sklearn.metrics import roc_auc_score

from dirlink_core import methods, splits
from dirlink_core.evaluation import metrics
from dirlink_core.predictors.base import fit

NAMES = [name for name in methods.PREDICTORS if name != "auto"]


def shared_precision(truth, scores):
    length = truth.sum()
    cut = np.sort(scores)[-length]
    return (
        truth[scores > cut].sum()
        + (length - (scores > cut).sum()) * truth[scores == cut].mean()
    ) / length


@pytest.mark.parametrize("name", NAMES)
@pytest.mark.parametrize("fraction", [0.2, 0.9])
def test_missing_metrics_equal_scoring_every_pair(random_network, name, fraction):
    net = random_network(1, n=30, density=0.15, unoriented=5)
    train, hidden = splits.hide_arcs(net, fraction, np.random.default_rng(0))
    scorer = fit(methods.predictor(name), train, 0)
    pairs = np.argwhere((train.taken.toarray() == 0) & ~np.eye(30, dtype=bool))
    truth, scores = net.has_arc(pairs), scorer.score(pairs)
    expected = {
        "auc": roc_auc_score(truth, scores),
        "precision": shared_precision(truth, scores),
    }
    assert metrics.missing_metrics(scorer, hidden, net, 0) == pytest.approx(
        expected, abs=1e-12
    )


@pytest.mark.parametrize("name", NAMES)
def test_spurious_metrics_equal_scikit_learn(random_network, name):
    net = random_network(2, n=30, density=0.15)
    seen, added = splits.add_arcs(net, 0.3, np.random.default_rng(0))
    scorer = fit(methods.predictor(name), seen, 0)
    false, doubt = ~net.has_arc(seen.arcs), -scorer.score(seen.arcs)
    expected = {
        "auc": roc_auc_score(false, doubt),
        "precision": shared_precision(false, doubt),
    }
    assert metrics.spurious_metrics(scorer, added) == pytest.approx(expected, abs=1e-12)


def test_a_sampled_auc_has_the_standard_error_that_it_states(
    random_network, monkeypatch
):
    net = random_network(3, n=120, density=0.1)
    train, hidden = splits.hide_arcs(net, 0.3, np.random.default_rng(0))
    scorer = fit(methods.predictor("bifan"), train, 0)
    exact = metrics.missing_metrics(scorer, hidden, net, 0)["auc"]
    monkeypatch.setattr(metrics, "SAMPLE", 200)
    monkeypatch.setattr(metrics, "EXACT_WORK", 0)
    estimates = [
        metrics.missing_metrics(scorer, hidden, net, seed) for seed in range(150)
    ]
    errors = np.array(
        [(estimate["auc"] - exact) / estimate["auc_se"] for estimate in estimates]
    )
    assert abs(errors.mean()) < 0.3
    assert errors.std() == pytest.approx(1, abs=0.2)
