"""The learner: five logistic regressions, each with a small hidden layer beside it, trained side by side.

It is written here because ``auto`` needs what scikit-learn's networks lack: a known offset in each
example's log odds, and scores that are differences between two orders of a pair.
"""

from collections.abc import Callable, Iterable
from typing import Any

import numpy as np

from ..compute import in_threads
from ..network import Network

MEMBERS, HIDDEN, BATCH, RATE = 5, 48, 128, 0.01
MOST_PER_FOLD, ENOUGH = 30_000, 120_000  # arcs to learn from


def folds(
    net: Network, count: int, rng: np.random.Generator
) -> tuple[np.ndarray, list[np.ndarray]]:
    """Deal ``count`` arcs into folds; return each arc's fold, and the arcs to learn from in the first few folds."""
    # The smaller a fold, the more the network without it is like the whole; but each costs a look at the network.
    n_folds = min(count, 40 if net.n_nodes <= 150 else 20 if net.n_nodes <= 500 else 10)
    dealt = rng.permutation(count)
    fold = np.empty(count, np.uint8)
    fold[dealt] = np.arange(count) % n_folds
    lessons = [dealt[k::n_folds][:MOST_PER_FOLD] for k in range(n_folds)]
    return fold, lessons[: -(-ENOUGH // len(lessons[0]))]


def each_fold(net: Network, function: Callable[[Any], Any], items: Iterable) -> list:
    """Map over folds. Each makes a copy of the network, so a large one's take turns."""
    return (
        in_threads(function, items)
        if net.n_arcs <= 3_000_000
        else [function(item) for item in items]
    )


class Committee:
    """Learns log odds from features. Member k never sees the folds whose number is k modulo five.

    Args:
        features: Shape (examples, sides, features). With two sides, the log odds are the first side's
            score less the second's.
        labels: Whether each example is true.
        offsets: What is already known of each example's log odds.
        fold: Each example's fold.
        decay: How strongly the weights shrink towards zero.
    """

    def __init__(
        self,
        features: np.ndarray,
        labels: np.ndarray,
        offsets: np.ndarray,
        fold: np.ndarray,
        decay: float,
        steps: int,
        rng: np.random.Generator,
    ) -> None:
        sample = features[:: 1 + len(features) // 100_000].astype(float)
        self.center, self.scale = (
            sample.mean(axis=(0, 1)),
            sample.std(axis=(0, 1)) + 0.001,
        )
        self.signs = np.array([1.0, -1.0])[: features.shape[1]]
        width = features.shape[2] + 1
        # Unit 0 is the logistic regression: it is not clipped, starts at zero and has weight one.
        self.floor, hidden_units = (
            np.r_[-np.inf, np.zeros(HIDDEN)],
            np.arange(HIDDEN + 1) > 0,
        )
        self.inner = (
            rng.normal(0, 0.5 / width**0.5, (MEMBERS, width, HIDDEN + 1)) * hidden_units
        )
        self.outer = np.where(
            hidden_units, rng.normal(0, 0.5 / HIDDEN**0.5, (MEMBERS, 1, HIDDEN + 1)), 1
        )
        weights = self.inner, self.outer
        decays = decay * (np.arange(width) < width - 1)[:, None], decay * hidden_units
        moments = [(np.zeros_like(weight), np.zeros_like(weight)) for weight in weights]
        batches = [
            rng.choice(np.flatnonzero(fold % MEMBERS != k), (steps, BATCH))
            for k in range(MEMBERS)
        ]

        for step, batch in enumerate(np.stack(batches, axis=1), 1):
            inputs = self._inputs(features[batch]).reshape(MEMBERS, -1, width)
            units, log_odds = self._forward(inputs)
            error = (1 + np.tanh((log_odds + offsets[batch]) / 2)) / 2 - labels[batch]
            error = (error[..., None] * self.signs / BATCH).reshape(MEMBERS, -1, 1)
            inner_slope = inputs.mT @ (error * (units > self.floor)) * self.outer
            slopes = inner_slope, error.mT @ units * hidden_units
            # Adam, with a short warm-up and then a rate that falls to zero.
            rate = RATE * min(1, step / 20) * (1 - step / (steps + 1))
            for weight, slope, (mean, square), shrink in zip(
                weights, slopes, moments, decays, strict=True
            ):
                mean += 0.1 * (slope - mean)
                square += 0.01 * (slope * slope - square)
                weight -= (
                    rate
                    * (1 - 0.99**step) ** 0.5
                    / (1 - 0.9**step)
                    * mean
                    / (np.sqrt(square) + 1e-6)
                )
                weight /= 1 + rate * shrink

    def _inputs(self, features: np.ndarray) -> np.ndarray:
        inputs = np.ones((*features.shape[:-1], features.shape[-1] + 1))
        inputs[..., :-1] = (features - self.center) / self.scale
        return inputs

    def _forward(self, inputs: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        units = np.maximum(inputs @ self.inner, self.floor)
        return units, (units @ self.outer.mT).reshape(
            MEMBERS, -1, len(self.signs)
        ) @ self.signs

    def log_odds(
        self, features: np.ndarray, fold: np.ndarray | None = None
    ) -> np.ndarray:
        """The members' mean; or, given each example's fold, the view of the member that never saw it."""
        parts = (
            self._inputs(part)
            for part in np.split(features, np.arange(512, len(features), 512))
        )
        views = np.hstack(
            [self._forward(part.reshape(-1, part.shape[-1]))[1] for part in parts]
        )
        return (
            views.mean(axis=0)
            if fold is None
            else views[fold % MEMBERS, np.arange(len(fold))]
        )
