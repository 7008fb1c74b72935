"""What a predictor is, and what the search and the metrics may ask of a fitted one."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator
from functools import cached_property, wraps
from threading import Lock
from typing import Any, Protocol, runtime_checkable

import numpy as np

from ..checks import position_pairs, positions
from ..compute import check_interrupt
from ..network import Network
from ..pairs import NO_PAIRS

Scored = tuple[np.ndarray, np.ndarray]  # (m, 2) positions and their m scores

NOTHING: Scored = NO_PAIRS, np.empty(0)
BLOCK = 1 << 18  # pairs handled at a time: a few megabytes, and a fraction of a second
ROUNDING_MARGIN = 1 + 1e-6  # lifts a bound above a score that is rounded otherwise

WORK_PER_PAIR = 500.0  # assumed of a scorer that says nothing of its speed
WORK_PER_ENTRY = 10.0  # of one that fills dense rows, and picks the best of them
MOST_WORK = 10**12  # the most that is begun: about a quarter of an hour
WORK_PER_MINUTE = 6e10


@runtime_checkable
class Predictor(Protocol):
    """Anything with this ``fit`` can be a ``method`` of the tasks and ``evaluate``."""

    def fit(self, net: Network, seed: int) -> Any:
        """Return an object whose ``score(pairs)`` maps (m, 2) positions to m numbers.

        A higher number means a likelier arc.
        """


def _checking_pairs(score: Callable) -> Callable:
    """Wrap a ``score`` method, so that it sees only pairs of valid positions."""

    @wraps(score)
    def checked_score(self: Scorer, pairs: Any, *more: Any, **named: Any) -> np.ndarray:
        pairs = position_pairs(pairs, self.net.n_nodes)
        return score(self, pairs, *more, **named) if len(pairs) else np.empty(0)

    return checked_score


def _checking_rows(scan: Callable) -> Callable:
    """Wrap a ``scan`` method likewise, and let Ctrl-C stop it between blocks."""

    @wraps(scan)
    def checked_scan(
        self: Scorer, rows: Any, allowed: Any, floor: float, most: int
    ) -> Iterator[Scored]:
        n = self.net.n_nodes
        rows, allowed = positions(rows, n), np.array(allowed, bool)
        if rows.ndim != 1 or allowed.shape != (n,):
            raise ValueError(f"Give scan a list of positions and a mask of {n} nodes.")
        for found in scan(self, rows, allowed, float(floor), most):
            check_interrupt()
            yield found

    return checked_scan


class Scorer:
    """A predictor fitted to a network.

    A subclass needs only ``score``. The other methods are shortcuts for large
    networks. Its ``score`` and ``scan`` are given only valid positions, as 32-bit
    integers; anything else is refused with a ValueError before they are called.

    Args:
        net: The network that it was fitted to.

    Attributes:
        horizon: The stretch of the future that the scores forecast, in words, or None.

    Examples:
        >>> import dirlink_core as dl
        >>> from dirlink_core.predictors.base import Scorer
        >>> class Popularity(Scorer):
        ...     def score(self, pairs):
        ...         return self.net.in_degree[pairs[:, 1]]
        >>> chain = dl.read([("a", "b"), ("b", "c")], format="edges")
        >>> Popularity(chain).score([(0, 2), (2, 0)])
        array([1, 0])
    """

    horizon: str | None = None

    def __init__(self, net: Network) -> None:
        self.net = net

    def __init_subclass__(cls) -> None:
        # Kernels read wherever a position points, so no subclass may skip the checks.
        for name, checking in (("score", _checking_pairs), ("scan", _checking_rows)):
            if name in vars(cls):
                setattr(cls, name, checking(getattr(cls, name)))

    def __getstate__(self) -> dict[str, Any]:
        # A cached property may be large or hold a closure, and can be computed again.
        return {
            name: value
            for name, value in vars(self).items()
            if not isinstance(getattr(type(self), name, None), cached_property)
        }

    def score(self, pairs: np.ndarray) -> np.ndarray:
        """The scores of (m, 2) positions, arcs or not."""
        raise NotImplementedError

    @_checking_rows
    def scan(
        self, rows: np.ndarray, allowed: np.ndarray, floor: float, most: int
    ) -> Iterator[Scored]:
        """Find and score the non-arcs that leave some nodes.

        Args:
            rows: The sources' positions.
            allowed: For each node, whether it may be a target.
            floor: Pairs that score less may be left out.
            most: Pairs that are not among this many best of their row may be too.

        Yields:
            Pairs and their scores, whole rows at a time and in order. A scorer that
            has no negative scores may also leave out those that are zero.
        """
        targets = np.flatnonzero(allowed).astype(np.int32)
        for block in blocks(rows, BLOCK // max(1, len(targets))):
            row, column = np.nonzero(_is_free(self.net, block, targets))
            pairs = np.column_stack([block[row], targets[column]])
            yield pairs, self.score(pairs)

    def bounds(self, rows: np.ndarray) -> np.ndarray:
        """For each row, a score that none of its non-arcs exceeds."""
        return np.full(len(rows), np.inf)

    def work(self, rows: np.ndarray, n_targets: int) -> float:
        """Roughly how many steps, of about a nanosecond, it takes to scan some rows."""
        return WORK_PER_PAIR * len(rows) * n_targets

    def candidate_generators(self, n_pairs: int) -> list[Scorer]:
        """Cheap scorers whose best pairs are scored, in place of all ``n_pairs``.

        With none, every pair is searched. The first must be of the same network.
        """
        return []

    def reversed(self) -> Scorer:
        """A scorer of the reversed network, whose non-arc j → i scores as our i → j.

        A search for each of its sources is a search for each of our targets.
        """
        return _Reversed(self)


class _Reversed(Scorer):
    """Any scorer turned round. It scans its rows as the original's targets."""

    def __init__(self, original: Scorer) -> None:
        super().__init__(original.net.reversed())
        self.original = original

    def score(self, pairs: np.ndarray) -> np.ndarray:
        return self.original.score(pairs[:, ::-1])

    def scan(
        self, rows: np.ndarray, allowed: np.ndarray, floor: float, most: int
    ) -> Iterator[Scored]:
        n = self.net.n_nodes
        sources = np.flatnonzero(allowed).astype(np.int32)
        # Whatever a block finds is held at once, and the work limits how much that is.
        n_blocks = self.original.work(sources, len(rows)) / (BLOCK * WORK_PER_PAIR)
        for block in blocks(rows, int(len(rows) / max(1, n_blocks))):
            place = np.full(n, -1)
            place[block] = np.arange(len(block))
            pairs, scores = joined(self.original.scan(sources, place >= 0, floor, n))
            order = np.argsort(place[pairs[:, 1]], kind="stable")
            yield pairs[order, ::-1], scores[order]

    def work(self, rows: np.ndarray, n_targets: int) -> float:
        # Which nodes are allowed is not known here, so take some that are spread out.
        sources = np.linspace(0, self.net.n_nodes - 1, n_targets, dtype=np.int32)
        return self.original.work(sources, len(rows))

    def candidate_generators(self, n_pairs: int) -> list[Scorer]:
        generators = self.original.candidate_generators(n_pairs)
        return [generator.reversed() for generator in generators]


class _Guest(Scorer):
    """A user's fitted predictor, with its answers checked."""

    def __init__(self, net: Network, fitted: Any) -> None:
        super().__init__(net)
        if not hasattr(fitted, "score"):
            raise ValueError(
                "A predictor's fit(net, seed) must return an object with a "
                "score(pairs) method."
            )
        self.fitted = fitted
        self.horizon = getattr(fitted, "horizon", None)
        self.lock = Lock()  # it need not be safe on threads

    def __reduce__(self) -> tuple:
        from joblib import wrap_non_picklable_objects

        # Its score is often a closure, which pickle alone refuses.
        fitted = wrap_non_picklable_objects(self.fitted, keep_wrapper=False)
        return _Guest, (self.net, fitted)

    def score(self, pairs: np.ndarray) -> np.ndarray:
        with self.lock:
            check_interrupt()
            # Wide integers, so that arithmetic such as i * n + j cannot overflow.
            scores = np.asarray(self.fitted.score(pairs.astype(np.int64)), float)
        if scores.shape != (len(pairs),) or np.isnan(scores).any():
            raise ValueError(
                "score(pairs) must return one number, not NaN, "
                f"for each of the {len(pairs):,} pairs."
            )
        return scores


def fit(predictor: Predictor, net: Network, seed: int) -> Scorer:
    """Fit any predictor, ours or a user's, and give the result as a ``Scorer``."""
    fitted = predictor.fit(net, seed)
    return fitted if isinstance(fitted, Scorer) else _Guest(net, fitted)


def blocks(items: np.ndarray, size: int) -> list[np.ndarray]:
    """An array cut into pieces of ``size`` rows, or of one if that is zero."""
    size = max(1, size)
    return [items[start : start + size] for start in range(0, len(items), size)]


def joined(parts: Iterable[Scored]) -> Scored:
    """Several lists of scored pairs as one."""
    pairs, scores = zip(NOTHING, *parts, strict=True)
    return np.concatenate(pairs), np.concatenate(scores)


def _is_free(net: Network, rows: np.ndarray, targets: np.ndarray) -> np.ndarray:
    """Which pairs are non-arcs, as a dense array of rows by targets."""
    is_free = rows[:, None] != targets
    is_free[net.taken[rows][:, targets].nonzero()] = False
    return is_free


def best_in_rows(
    net: Network,
    rows: np.ndarray,
    targets: np.ndarray,
    scores: np.ndarray,
    floor: float,
    most: int,
) -> Scored:
    """What a ``scan`` must yield from a dense array of scores, rows by targets."""
    kept = _is_free(net, rows, targets) & (scores >= floor)
    crowded = np.flatnonzero(kept.sum(axis=1) > most)
    if len(crowded):
        rivals = np.where(kept[crowded], scores[crowded], -np.inf)
        kept[crowded] = rivals >= np.partition(rivals, -most)[:, [-most]]
    row, column = np.nonzero(kept)
    return np.column_stack([rows[row], targets[column]]), scores[row, column]


def refuse_long_work(work: float, task: str, remedy: str) -> None:
    """Raise a ValueError, with an estimate, if some work is too long to begin."""
    if work > MOST_WORK:
        raise ValueError(
            f"{task} with this method would take some {work / WORK_PER_MINUTE:,.0f} "
            f"minutes or more; {remedy}, or use 'auto' or 'resource_allocation'."
        )
