"""Learning which way links point: make a fold of one-way arcs unoriented, and learn to correct SpringRank on them."""

from collections.abc import Callable

import numpy as np
from scipy.optimize import minimize_scalar

from ..compute import in_blocks, in_threads, plain_blas
from ..network import Network
from ..ranking.baselines import SpringRank
from .committee import Committee, each_fold, folds
from .signals import evidence

FEWEST_ARCS = 40  # one-way arcs; with fewer, SpringRank answers alone
USUAL_SLOPE = 2.0  # log odds per unit of SpringRank, before any evidence
STRICTNESS = (
    2_500,
    8_000,
    25_000,
)  # weight decay × examples; held-out arcs choose among these


def log_odds(
    net: Network, pairs: np.ndarray, signals: list[str], seed: int
) -> np.ndarray:
    """The log odds that each pair points from its first end to its second."""
    one_way = net.arcs[net.one_way]
    if len(one_way) < FEWEST_ARCS:
        return USUAL_SLOPE * _climbs(net, pairs)
    rng = np.random.default_rng([seed, net.n_arcs])
    fold, lessons = folds(net, len(one_way), rng)

    def examples(lesson: np.ndarray) -> tuple[np.ndarray, ...]:
        seen, arcs = net.unorient(one_way[fold == fold[lesson[0]]]), one_way[lesson]
        return (
            _both_orders(evidence(seen, signals, seed), arcs),
            _climbs(seen, arcs),
            fold[lesson],
        )

    def train(
        strictness: float, rng: np.random.Generator
    ) -> tuple[float, float, Committee]:
        steps = int(np.clip(8 * len(climbs) ** 0.5, 200, 2500))
        decay = 0.05 + strictness / len(climbs)
        committee = Committee(
            features, np.ones(len(climbs)), slope * climbs, taught_in, decay, steps, rng
        )
        return *_calibrate(
            slope * climbs + committee.log_odds(features, taught_in), 1
        ), committee

    with plain_blas():
        features, climbs, taught_in = (
            np.concatenate(p)
            for p in zip(*each_fold(net, examples, lessons), strict=True)
        )
        # Half of the slope that SpringRank would get alone, which leaves room for the other signals.
        slope = _calibrate(climbs, USUAL_SLOPE)[1] / 2
        trials = in_threads(
            lambda job: train(*job),
            zip(STRICTNESS, rng.spawn(len(STRICTNESS)), strict=True),
        )
        _, scale, committee = min(trials, key=lambda trial: trial[0])
        describe = evidence(net, signals, seed)
        correction = in_blocks(
            lambda part: committee.log_odds(_both_orders(describe, part)), pairs
        )
    return (scale * (slope * _climbs(net, pairs) + correction)).round(7)


def _climbs(net: Network, pairs: np.ndarray) -> np.ndarray:
    height = SpringRank().values(net).round(7)
    return height[pairs[:, 1]] - height[pairs[:, 0]]


def _both_orders(
    describe: Callable[[np.ndarray], np.ndarray], pairs: np.ndarray
) -> np.ndarray:
    return np.stack(np.split(describe(np.r_[pairs, pairs[:, ::-1]]), 2), axis=1)


def _calibrate(leans: np.ndarray, usual: float) -> tuple[float, float]:
    """The best factor for turning the leans of true arcs into log odds, under a weak prior: (its loss, the factor)."""

    def loss(factor: float) -> float:
        return np.logaddexp(0, -factor * leans).sum() + (factor / usual - 1) ** 2 / 2

    best = minimize_scalar(loss, bounds=(0.01, 10 * usual))
    return best.fun, round(best.x, 3)
