"""Which way links point: unorient a fold of arcs, and learn to correct SpringRank."""

import numpy as np

from ..compute import in_blocks, plain_blas
from ..network import Network
from . import practice
from .calibration import calibrate
from .ensemble import Ensemble, Examples, judges_of
from .signals import Evidence, evidence
from .signals.dense import precision_for

# An arc is one example here, where it brings ten non-arcs with it to the question of
# existence. So more arcs are needed, and weights are held in more firmly.
ENOUGH, STRICTNESS = 30_000, 5
CLEAR_LEAD = 2  # an arc shows a direction if it is this many times its reverse
LEAST_SLOPE = 0.01  # so that SpringRank settles a link that nothing else does
# The ensemble starts from this much of the slope that SpringRank would get alone,
# which leaves room for the other signals.
HEAD_START = 0.5
LUCKY_GAIN = 1.5  # in log likelihood; two useless terms gain that one time in ten
# Among few arcs, a member meets a held-out arc in its neighbours' features, and so
# seems wiser than it is. With this many, half of its correction is believed.
FEW_ARCS = 100
DECIMALS = 7  # turns rounding noise into the ties that it stands for


def log_odds(
    net: Network, pairs: np.ndarray, signals: list[str], seed: int
) -> np.ndarray:
    """The log odds that each pair points from its first end to its second.

    Args:
        net: The network, with only its useful traits.
        pairs: Positions shaped (m, 2).
        signals: The evidence to weigh. The first must be ``heights``.
        seed: Fixes every random choice.
    """
    rng = np.random.default_rng([seed, net.n_arcs])
    strength = net.weighted.data
    reverse = net.weighted[net.arcs[:, 1], net.arcs[:, 0]]
    arcs = net.arcs[(strength > 0) & (strength >= CLEAR_LEAD * reverse)]
    with plain_blas():
        parts = _practise(net, arcs, signals, seed, rng) if len(arcs) else []
        describe = evidence(net, signals, seed)
        if not parts:
            return _climbs(_both_orders(describe, pairs)).round(DECIMALS)

        examples = Examples.joined(parts)
        repeats = max(1, len(examples.labels) / len(arcs))
        climbs = _climbs(examples.features)
        (slope,), _ = calibrate(climbs[:, None], examples, [LEAST_SLOPE], repeats)
        head_start = examples._replace(offsets=HEAD_START * slope * climbs)
        ensemble = Ensemble(precision_for(net), STRICTNESS).fit(head_start, rng)

        # Arcs that a member has not seen decide how much correction to allow.
        corrections = ensemble.log_odds(examples.features, examples.judges)
        terms = np.column_stack([climbs, corrections])
        factors, gain = calibrate(terms, examples, [LEAST_SLOPE, 0], repeats)
        factors[1] *= len(arcs) / (len(arcs) + FEW_ARCS)
        # As in the James–Stein estimator, believe only what luck would not explain.
        factors *= max(LEAST_SLOPE, 1 - LUCKY_GAIN / max(gain, LUCKY_GAIN))

        def of_block(block: np.ndarray) -> np.ndarray:
            features = _both_orders(describe, block)
            return np.c_[_climbs(features), ensemble.log_odds(features)] @ factors

        return in_blocks(of_block, pairs).round(DECIMALS)


def _practise(
    net: Network,
    arcs: np.ndarray,
    signals: list[str],
    seed: int,
    rng: np.random.Generator,
) -> list[Examples]:
    """Some of these arcs, each as it looks when its fold is unoriented."""

    def examples(chosen: np.ndarray) -> Examples | None:
        seen = net.unorient(arcs[chosen])
        if not seen.n_arcs:
            return None
        shown = arcs[chosen][:: 1 + chosen.sum() // (2 * ENOUGH)]
        return Examples(
            features=_both_orders(evidence(seen, signals, seed), shown),
            labels=np.ones(len(shown), bool),
            offsets=np.zeros(len(shown)),
            judges=judges_of(shown),
        )

    count = len(arcs)
    folds = practice.folds(
        lambda: practice.deal(count, practice.FOLDS, rng), count, ENOUGH
    )
    return [part for part in practice.each_gap(net, examples, folds) if part]


def _both_orders(describe: Evidence, pairs: np.ndarray) -> np.ndarray:
    """Features shaped (pairs, 2, features): as given, and turned round."""
    forwards, backwards = np.split(describe(np.r_[pairs, pairs[:, ::-1]]), 2)
    return np.stack([forwards, backwards], axis=1)


def _climbs(features: np.ndarray) -> np.ndarray:
    """The rise in SpringRank, which is the first feature of the given order."""
    return features[:, 0, 0].astype(float)
