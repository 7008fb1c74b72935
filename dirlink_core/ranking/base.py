"""What a ranking is, and how any method comes to point a link."""

from typing import Any, Protocol, runtime_checkable

import numpy as np

from ..network import Network
from ..predictors.base import Predictor, fit


@runtime_checkable
class Ranking(Protocol):
    """Anything with this ``order`` can be a ``method`` of ``rank``, ``feedback_arcs``, ``orient`` and ``evaluate``."""

    def order(self, net: Network, seed: int) -> np.ndarray:
        """Return every node's position once, from rank 1 down. Arcs should point towards rank 1."""


@runtime_checkable
class Orienter(Protocol):
    """A method that judges directions itself, and says how sure it is."""

    def log_odds(self, net: Network, pairs: np.ndarray, seed: int) -> np.ndarray:
        """For each of (m, 2) positions (i, j), the log odds of i → j against j → i."""


def shuffled(n: int, seed: int) -> np.ndarray:
    """The order that breaks ties, since the order of labels often gives directions away."""
    return np.random.default_rng(seed).permutation(n)


def descending(values: np.ndarray, seed: int) -> np.ndarray:
    """Positions from the highest value to the lowest, with ties in shuffled order."""
    start = shuffled(len(values), seed)
    return start[np.argsort(-values[start], kind="stable")]


def places(order: np.ndarray) -> np.ndarray:
    """Each node's place in an order, from 0 at the top."""
    place = np.empty(len(order), np.int32)
    place[order] = np.arange(len(order))
    return place


def order_of(ranking: Ranking, net: Network, seed: int) -> np.ndarray:
    """Run any ranking, ours or a user's, and check its answer."""
    order = np.asarray(ranking.order(net, seed))
    if order.dtype.kind not in "iu" or not np.array_equal(
        np.sort(order, axis=None), np.arange(net.n_nodes)
    ):
        raise ValueError(
            f"A ranking's order(net, seed) must return each position from 0 to {net.n_nodes - 1} once."
        )
    return order


def point(
    method: Any, net: Network, pairs: np.ndarray, seed: int
) -> tuple[np.ndarray, np.ndarray]:
    """The pairs turned the way that a method points them, and its confidence in each (NaN if it has none)."""
    pairs = np.column_stack([np.minimum(*pairs.T), np.maximum(*pairs.T)])
    confidence = np.full(len(pairs), np.nan)
    if isinstance(method, Orienter):
        lean = method.log_odds(net, pairs, seed)
        confidence = 1 / (1 + np.exp(-np.abs(lean)))
    elif isinstance(method, Predictor):
        forwards, backwards = np.split(
            fit(method, net, seed).score(np.r_[pairs, pairs[:, ::-1]]), 2
        )
        lean = 1.0 * (forwards > backwards) - (forwards < backwards)
    else:
        lean = np.subtract(*places(order_of(method, net, seed))[pairs.T])
    lean = np.where(lean == 0, np.subtract(*shuffled(net.n_nodes, seed)[pairs.T]), lean)
    return np.where(lean[:, None] > 0, pairs, pairs[:, ::-1]), confidence
