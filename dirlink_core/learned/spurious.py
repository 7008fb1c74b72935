"""Judging the arcs that exist: how much would we believe each, were it missing?"""

import numpy as np
import pandas as pd
from scipy.special import ndtri

from ..network import Network
from . import practice
from .learner import Learner

ROUGH_FOLDS = 4  # for a first opinion, which has only to pick out the worst arcs
FINE = 10
DOUBTED = 0.08  # the share of the arcs that the second opinion does without
FIRST_SAY = 0.25  # the first opinion's part in the answer
MOST_ARCS_FOR_TWO_OPINIONS = 150_000  # beyond that, one pass is slow enough

# A learner that practised on fewer split pairs than this knows nothing of replies.
LEAST_SHARE_APART = 0.02

# The weights get an equal say with the structure if the two correlate this well.
FULL_AGREEMENT = 0.2
CHANCE_AGREEMENT = 3  # standard errors of a correlation, which count for nothing


def judge_arcs(net: Network, learner: Learner, rng: np.random.Generator) -> np.ndarray:
    """Log odds for each arc, from a network and a member that have not seen it.

    Args:
        net: The network.
        learner: One that has practised on its random gaps.
        rng: Deals the folds.

    Returns:
        A number for each of ``net.arcs``.
    """
    everything = np.ones(net.n_arcs, bool)
    if net.n_arcs > MOST_ARCS_FOR_TWO_OPINIONS:
        log_odds = _opinion(net, learner, practice.FOLDS, everything, rng)
    else:
        first = _opinion(net, learner, ROUGH_FOLDS, everything, rng)
        # False arcs vouch for one another, so look again without the likeliest.
        trusted = first >= np.quantile(first, DOUBTED, method="lower")
        cleaner = net.keep(trusted)
        gaps = practice.random_gaps(cleaner, rng)
        learner = Learner(learner.signals, learner.seed).fit(cleaner, gaps, rng)
        second = _opinion(net, learner, FINE, trusted, rng)
        log_odds = FIRST_SAY * first + (1 - FIRST_SAY) * second
    if net.weights is None:
        return log_odds
    return log_odds + _by_weight(net.weights, log_odds)


def _opinion(
    net: Network,
    learner: Learner,
    n_folds: int,
    trusted: np.ndarray,
    rng: np.random.Generator,
) -> np.ndarray:
    """Hide each fold in turn, and score its arcs from the trusted arcs that remain."""
    # Mutual pairs are all split or all hidden whole, so that none is judged by luck.
    apart = practice.share_apart(net) >= LEAST_SHARE_APART
    fold = practice.deal_arcs(net, n_folds, apart, rng)
    log_odds = np.empty(net.n_arcs)

    def judge(hidden: np.ndarray) -> None:
        seen = net.keep(trusted & ~hidden)
        if not seen.n_arcs:
            log_odds[hidden] = learner.intercept
            return
        describe = learner.look_at(seen)
        log_odds[hidden] = learner.log_odds(describe, net.arcs[hidden], held_out=True)

    practice.each_gap(net, judge, (fold == k for k in np.unique(fold)))
    return log_odds


def _by_weight(weights: np.ndarray, log_odds: np.ndarray) -> np.ndarray:
    """What an arc's own weight adds to its log odds.

    A light arc is likelier to be wrong, but no network says which of its arcs are, so
    that cannot be practised. Instead, weights count for as much as they agree with
    the structure. Weights that mean nothing then change nothing.
    """
    ranks = pd.Series(weights).rank().to_numpy()
    heaviness = ndtri(ranks / (len(ranks) + 1))
    if not heaviness.std() or not log_odds.std():
        return np.zeros(len(weights))
    agreement = np.corrcoef(heaviness, log_odds)[0, 1]
    agreement -= CHANCE_AGREEMENT / len(weights) ** 0.5
    say = np.clip(agreement / FULL_AGREEMENT, 0, 1)
    return say * log_odds.std() * (heaviness - heaviness.mean()) / heaviness.std()
