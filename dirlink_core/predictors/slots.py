"""The compiled loops that fill a list of each source's best targets, for the search."""

import heapq
from typing import NamedTuple

import numpy as np

from ..compute import kernel
from ..pairs import Lists

EMPTY = -1  # the target of a slot that has not been filled


class Slots(NamedTuple):
    """A list in which node i has the places from ``starts[i]`` to ``starts[i + 1]``."""

    starts: np.ndarray
    pairs: np.ndarray
    scores: np.ndarray

    @classmethod
    def empty(cls, n: int, rows: np.ndarray, quota: np.ndarray) -> "Slots":
        """A list with ``quota`` places for each of some ascending rows."""
        sizes = np.zeros(n + 1, np.int64)
        sizes[rows + 1] = quota
        pairs = np.full((quota.sum(), 2), EMPTY, np.int32)
        pairs[:, 0] = np.repeat(rows, quota)
        return cls(np.cumsum(sizes), pairs, np.zeros(len(pairs)))


@kernel
def keep_best(
    pairs: np.ndarray,
    scores: np.ndarray,
    barred: Lists,
    barred_for: np.ndarray,
    slots: Slots,
) -> None:
    """Write the best of some whole rows of pairs into their slots, best first."""
    best = [(0.0, np.int64(0)) for _ in range(0)]  # a heap, with the worst on top
    k = 0
    while k < len(pairs):
        row = np.int64(pairs[k, 0])
        _bar(row, barred, barred_for)
        first = slots.starts[row]
        room = slots.starts[row + 1] - first
        while k < len(pairs) and pairs[k, 0] == row:
            target = pairs[k, 1]
            entry = scores[k], -np.int64(target)  # of a tie, the later target is worse
            if len(best) < room:
                if barred_for[target] != row:
                    heapq.heappush(best, entry)
            elif room and entry > best[0] and barred_for[target] != row:
                heapq.heapreplace(best, entry)
            k += 1
        while best:
            score, minus_target = heapq.heappop(best)
            slots.scores[first + len(best)] = score
            slots.pairs[first + len(best), 1] = -minus_target


@kernel
def fill_with_zeros(
    targets: np.ndarray, barred: Lists, barred_for: np.ndarray, slots: Slots
) -> None:
    """Give the slots that are still empty to each row's first unlisted targets."""
    for row in range(len(barred_for)):
        _bar(row, barred, barred_for)
        place = 0
        for slot in range(slots.starts[row], slots.starts[row + 1]):
            if slots.pairs[slot, 1] == EMPTY:
                while barred_for[targets[place]] == row:
                    place += 1
                slots.pairs[slot, 1] = targets[place]
            barred_for[slots.pairs[slot, 1]] = row


@kernel
def _bar(row: int, barred: Lists, barred_for: np.ndarray) -> None:
    """Mark the targets that a row may not list, by writing its number there."""
    starts, targets = barred
    barred_for[row] = row
    for target in targets[starts[row] : starts[row + 1]]:
        barred_for[target] = row
