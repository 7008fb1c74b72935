"""From practice gaps to log odds: make the examples, train on them, and calibrate."""

from collections.abc import Iterable

import numpy as np

from ..compute import in_blocks
from ..network import Network
from ..pairs import NO_PAIRS, holds, matrix_of
from . import sampling
from .calibration import calibrate
from .ensemble import Ensemble, Examples, judges_of
from .practice import ENOUGH, MISSING_PER_ARC, Gap, each_gap
from .signals import Evidence, evidence
from .signals.dense import precision_for

LEAST_TRUST = 0.05  # in the ensemble, so that pairs keep an order however unsure it is


class Learner:
    """Learns to tell the hidden arcs of some gaps from the pairs that are no arcs.

    Args:
        signals: The names of the evidence to weigh.
        seed: Fixes every random choice.

    Attributes:
        practised: The hidden arcs that it learned from.
        verdicts: Their log odds, each from the member that did not.
    """

    def __init__(self, signals: list[str], seed: int) -> None:
        self.signals = signals
        self.seed = seed
        self.ensemble: Ensemble | None = None
        self.practised, self.verdicts = NO_PAIRS, np.empty(0)

    def fit(
        self, net: Network, gaps: Iterable[Gap], rng: np.random.Generator
    ) -> "Learner":
        """Practise on gaps that were made in a network."""
        jobs = ((gap, *rng.spawn(1)) for gap in gaps if len(gap.hidden))
        lessons = each_gap(net, lambda job: self._lesson(*job), jobs)
        if all(part.labels.all() for _, part in lessons):
            # A network of one arc, or with no non-arc, teaches only its density.
            n_missing = MISSING_PER_ARC * net.n_arcs
            self.intercept = np.log(n_missing / max(net.n_non_arcs, 1))
            return self

        self.practised = np.concatenate([true for true, _ in lessons])
        examples = Examples.joined([part for _, part in lessons])
        del lessons
        # The ensemble starts near zero, so move the offsets there too.
        typical = np.median(examples.offsets)
        examples = examples._replace(offsets=examples.offsets - typical)
        self.ensemble = Ensemble(precision_for(net)).fit(examples, rng)

        held_out = self.ensemble.log_odds(examples.features, examples.judges)
        terms = np.column_stack([held_out, np.ones(len(held_out))])
        repeats = max(1, examples.labels.sum() / net.n_arcs)
        calibration = calibrate(terms, examples, [LEAST_TRUST, None], repeats)
        self.trust, bias = calibration.factors
        self.intercept = bias - typical
        self.verdicts = self.intercept + self.trust * held_out[examples.labels]
        return self

    def look_at(self, net: Network) -> Evidence:
        """What the signals can say of any pairs in a network."""
        return evidence(net, self.signals, self.seed)

    def log_odds(
        self, describe: Evidence, pairs: np.ndarray, held_out: bool = False
    ) -> np.ndarray:
        """The log odds that each pair is a hidden arc.

        Args:
            describe: From ``look_at``.
            pairs: Positions shaped (m, 2).
            held_out: Ask only the member that has never met the pair.
        """
        ensemble = self.ensemble
        if ensemble is None or not len(pairs):
            return np.full(len(pairs), self.intercept)

        def of_block(block: np.ndarray) -> np.ndarray:
            judges = judges_of(block) if held_out else None
            return ensemble.log_odds(describe(block)[:, None], judges)

        by_source = np.argsort(pairs[:, 0], kind="stable")
        said = np.empty(len(pairs))
        said[by_source] = in_blocks(of_block, pairs[by_source])
        return self.intercept + self.trust * said

    def _lesson(
        self, gap: Gap, rng: np.random.Generator
    ) -> tuple[np.ndarray, Examples]:
        """A gap's arcs; and as examples, those and several times as many non-arcs."""
        true = rng.permutation(gap.hidden)[:ENOUGH]
        drawn = sampling.draw(gap.rivals, len(true), rng)
        is_hidden = holds(matrix_of(gap.seen.n_nodes, gap.hidden), drawn)
        pairs = np.r_[true, drawn[gap.seen.is_non_arc(drawn) & ~is_hidden]]

        # Among the examples, a pair's odds are too high by the share of the expected
        # arcs that is shown, and too low by the number of times that it is drawn.
        draws = sampling.expected_draws(gap.rivals, len(true), pairs)
        return true, Examples(
            features=self.look_at(gap.seen)(pairs)[:, None],
            labels=np.arange(len(pairs)) < len(true),
            offsets=np.log(len(true) / gap.expected / draws),
            judges=judges_of(pairs),
        )
