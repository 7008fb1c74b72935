from fractions import Fraction
from itertools import permutations
from math import comb

import numpy as np
import pytest
from sklearn.metrics import average_precision_score, roc_auc_score

from dirlink_core.evaluation import formulas


@pytest.mark.parametrize("seed", range(10))
def test_auc_and_average_precision_equal_scikit_learn(seed):
    rng = np.random.default_rng(seed)
    positive, negative = rng.integers(-2, 6, 9), rng.integers(-3, 4, 30)
    weights = rng.integers(1, 5, 30)
    truth, scores = np.arange(39) < 9, np.r_[positive, negative]
    for ours, theirs in (
        (formulas.auc, roc_auc_score),
        (formulas.matched_auc, roc_auc_score),
        (formulas.average_precision, average_precision_score),
    ):
        assert ours(positive, negative, np.ones(30)) == pytest.approx(
            theirs(truth, scores)
        )
        assert ours(positive, negative, weights) == pytest.approx(
            theirs(truth, scores, sample_weight=np.r_[np.ones(9), weights])
        )


@pytest.mark.parametrize("seed", range(10))
def test_precision_and_mrr_are_means_over_every_order_of_the_ties(seed):
    scores = np.random.default_rng(seed).integers(3, size=6)
    positive, negative = scores[:2], scores[2:]
    lists = np.array(
        [sorted(order, key=lambda k: -scores[k]) for order in permutations(range(6))]
    )
    is_hit, best = lists < 2, positive.max()
    assert formulas.precision(positive, negative) == pytest.approx(is_hit[:, :2].mean())
    counts = [sum(negative > best)], [sum(negative == best)], [sum(positive == best)]
    assert formulas.mrr(*counts) == pytest.approx(np.mean(1 / (is_hit.argmax(1) + 1)))


@pytest.mark.parametrize("above", [0, 3, 50, 10**6])
@pytest.mark.parametrize("level", [0, 7, 400])
@pytest.mark.parametrize("leaders", [1, 2, 7, 300])
def test_mrr_equals_exact_fractions_in_long_ties(above, level, leaders):
    tied = level + leaders
    exact = sum(
        Fraction(comb(tied - place, leaders - 1), above + place)
        for place in range(1, level + 2)
    ) / comb(tied, leaders)
    found = formulas.mrr([above], [level], [leaders])
    assert found == pytest.approx(float(exact), rel=1e-9)


def test_grouped_auc_equals_every_contest_within_groups():
    rng = np.random.default_rng(0)
    values = [-np.inf, -1.0, 0.0, 2.5, np.inf]
    positive, negative = rng.choice(values, 20), rng.choice(values, 40)
    own, theirs = rng.integers(8, size=20), rng.integers(6, size=40)
    shares = [
        np.mean((score > rivals) + (score == rivals) / 2)
        for score, group in zip(positive, own, strict=True)
        if len(rivals := negative[theirs == group])
    ]
    found = formulas.grouped_auc(positive, negative, own, theirs)
    assert found == pytest.approx(np.mean(shares))
    assert np.isnan(formulas.grouped_auc([1], [0], [5], [6]))
