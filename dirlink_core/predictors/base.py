"""What a predictor is, and what the search and the metrics may ask of a fitted one."""

from collections.abc import Callable, Iterator
from functools import wraps
from threading import Lock
from typing import Any, Protocol, runtime_checkable

import numpy as np

from ..checks import position_pairs
from ..network import Network

Scored = tuple[np.ndarray, np.ndarray]  # (m, 2) positions and their m scores

BLOCK = 1 << 18  # pairs scored at a time


@runtime_checkable
class Predictor(Protocol):
    """Anything with this ``fit`` can be a ``method`` of the tasks and of ``evaluate``."""

    def fit(self, net: Network, seed: int) -> Any:
        """Return an object whose ``score(pairs)`` maps (m, 2) positions to m numbers, higher if likelier."""


def _checking_pairs(score: Callable) -> Callable:
    """Wrap a ``score`` method, so that it sees only pairs of valid positions."""

    @wraps(score)
    def checked_score(self: "Scorer", pairs: Any) -> np.ndarray:
        pairs = position_pairs(pairs, self.net.n_nodes)
        return score(self, pairs) if len(pairs) else np.empty(0)

    return checked_score


class Scorer:
    """A predictor fitted to a network. Only ``score`` is required; the rest are shortcuts."""

    horizon: str | None = None

    def __init__(self, net: Network) -> None:
        self.net = net

    def __init_subclass__(cls) -> None:
        # Kernels read wherever a position points, so no subclass may skip the check.
        if "score" in vars(cls):
            cls.score = _checking_pairs(cls.score)  # type: ignore[method-assign]

    def score(self, pairs: np.ndarray) -> np.ndarray:
        """The scores of (m, 2) positions, arcs or not."""
        raise NotImplementedError

    def scan(
        self, rows: np.ndarray, allowed: np.ndarray, floor: float, most: int
    ) -> Iterator[Scored]:
        """Yield the non-arcs from ``rows`` to the ``allowed`` nodes, whole rows at a time and in order.

        A subclass may leave out pairs that score zero, are below ``floor``, or are not among the
        ``most`` best of their row.
        """
        targets = np.flatnonzero(allowed).astype(np.int32)
        step = max(1, BLOCK // max(1, len(targets)))
        for start in range(0, len(rows), step):
            block = rows[start : start + step]
            free = (self.net.taken[block].toarray()[:, targets] == 0) & (
                block[:, None] != targets
            )
            row, column = np.nonzero(free)
            if len(row):
                pairs = np.column_stack([block[row], targets[column]])
                yield pairs, self.score(pairs)

    def bounds(self, rows: np.ndarray) -> np.ndarray:
        """For each row, a score that none of its non-arcs exceeds."""
        return np.full(len(rows), np.inf)

    def candidate_generators(self, n_pairs: int) -> list["Scorer"]:
        """Cheap scorers whose best pairs are searched in place of this many pairs."""
        return self.scouts(n_pairs)

    def scouts(self, n_pairs: int) -> list["Scorer"]:
        """The former name of ``candidate_generators``."""
        return []

    def work(self, rows: np.ndarray, n_targets: int) -> float:
        """Roughly how many steps, of about a nanosecond, it takes to scan these rows."""
        return 500.0 * len(rows) * n_targets

    def census(
        self, rows: np.ndarray
    ) -> Iterator[tuple[np.ndarray, np.ndarray | None]]:
        """The scores of these rows' non-arcs, with how often each occurs (None: once). Zeros may be left out."""
        for _, scores in self.scan(
            rows, np.ones(self.net.n_nodes, bool), -np.inf, self.net.n_nodes
        ):
            yield scores, None


class _Guest(Scorer):
    """A user's fitted predictor, with its answers checked."""

    def __init__(self, net: Network, fitted: Any) -> None:
        super().__init__(net)
        if not hasattr(fitted, "score"):
            raise ValueError(
                "A predictor's fit(net, seed) must return an object with a score(pairs) method."
            )
        self.fitted, self.lock = fitted, Lock()  # it need not be safe on threads

    def score(self, pairs: np.ndarray) -> np.ndarray:
        with self.lock:
            # Wide integers, so that arithmetic such as i * n + j cannot overflow.
            scores = np.asarray(self.fitted.score(pairs.astype(np.int64)), float)
        if scores.shape != (len(pairs),) or np.isnan(scores).any():
            raise ValueError(
                f"score(pairs) must return one number, not NaN, for each of the {len(pairs):,} pairs."
            )
        return scores


def fit(predictor: Predictor, net: Network, seed: int) -> Scorer:
    """Fit any predictor, ours or a user's."""
    fitted = predictor.fit(net, seed)
    return fitted if isinstance(fitted, Scorer) else _Guest(net, fitted)
