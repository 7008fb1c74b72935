"""Counting where the negatives stand among the positives, without keeping them.

A network has far more non-arcs than memory could hold scores for. But the measures
need only know whether a negative falls below, on or between the positives' scores.
"""

from threading import Lock

import numpy as np

from ..compute import in_threads, kernel
from ..pairs import Lists, lists, pairs_of
from ..predictors.base import Scorer
from ..predictors.local import PreferentialAttachment
from . import formulas
from .exams import Block, Exam

BELOW, LEVEL, ABOVE = range(3)
SHARE_ROWS = 200  # fewer rows than this are not worth a thread
MOST_SHARES = 8
HASH_BITS = 12  # a table of this many bits fits the processor's fastest cache
SCRAMBLE = np.uint64(0x9E3779B97F4A7C15)  # 2⁶⁴ over the golden ratio, which hashes well


class Tally:
    """Counts of negatives, by how they compare with the positives.

    The distinct scores of the positives cut the line into *slots*. Slot 2k + 1 is the
    k-th of those scores, and the even slots lie between them. A slot's number orders
    pairs just as their scores do, so the formulas take it in place of a score.

    Attributes:
        overall: The negatives in each slot.
        crossed: The same, each weighted by the positives that share its two ends.
        by_source: A source's negatives below, level with and above its best positive.
    """

    def __init__(self, n_nodes: int, pairs: np.ndarray, scores: np.ndarray) -> None:
        self.pairs, self.scores = pairs, scores
        self.levels = np.unique(scores)
        self.best = np.full(n_nodes, -np.inf)
        np.maximum.at(self.best, pairs[:, 0], scores)
        self.overall = np.zeros(2 * len(self.levels) + 1)
        self.crossed = np.zeros_like(self.overall)
        self.by_source = np.zeros((n_nodes, 3))
        self.cross(pairs)
        self._lock = Lock()

    def cross(self, pairs: np.ndarray) -> None:
        """Weight the negatives that are added next by the ends of these positives."""
        self.leaving = np.bincount(pairs[:, 0], minlength=len(self.best))
        self.entering = np.bincount(pairs[:, 1], minlength=len(self.best))

    def add(self, pairs: np.ndarray, scores: np.ndarray, weights: np.ndarray) -> None:
        """Count some negatives. Threads may do so at once, for different sources."""
        overall, crossed = _count(
            np.ascontiguousarray(pairs, np.int32),
            np.ascontiguousarray(scores, float),
            weights,
            (self.levels, self.best),
            (self.leaving, self.entering),
            self.by_source,
        )
        with self._lock:
            self.overall += overall
            self.crossed += crossed

    def slots(self, scores: np.ndarray) -> np.ndarray:
        """The slot of each score."""
        below = np.searchsorted(self.levels, scores)
        return below + np.searchsorted(self.levels, scores, "right")

    def in_slots(self, scores: np.ndarray, weights: np.ndarray) -> np.ndarray:
        """The total weight of these scores in each slot."""
        slots = self.slots(np.ravel(scores))
        return np.bincount(slots, np.ravel(weights), len(self.overall))

    def measures(self) -> dict[str, float]:
        """Every measure, from the negatives that have been counted."""
        positive = self.slots(np.sort(self.scores))
        slots = np.arange(len(self.overall))
        sources = self.pairs[:, 0]
        leaders = np.bincount(sources[self.scores == self.best[sources]])
        asked = np.flatnonzero(leaders)
        above, level = self.by_source[asked, ABOVE], self.by_source[asked, LEVEL]
        ranked = positive, slots, self.overall
        return {
            "auc": formulas.auc(*ranked),
            "precision": formulas.precision(*ranked),
            "average_precision": formulas.average_precision(*ranked),
            "mrr": formulas.mrr(above, level, leaders[asked]),
            "matched_auc": formulas.matched_auc(positive, slots, self.crossed),
        }


def tally_non_arcs(scorer: Scorer, exam: Exam) -> Tally:
    """Count every rival of an exam's hidden arcs."""
    hidden = exam.changed
    tally = Tally(exam.seen.n_nodes, hidden, scorer.score(hidden))
    crossed = np.zeros_like(tally.crossed)
    for block in exam.blocks:
        inside = hidden[block.holds(hidden)]
        tally.cross(inside)
        if isinstance(scorer, PreferentialAttachment):
            _add_by_degrees(tally, scorer, exam, block)
        else:
            _add_by_scan(tally, scorer, exam, block)
        # A block's crossed pairs grow as the square of its hidden arcs, but should
        # weigh as much as those arcs do.
        crossed += tally.crossed * (len(hidden) / max(len(inside), 1))
        tally.crossed[:] = 0
    tally.crossed = crossed
    return tally


def _add_by_scan(tally: Tally, scorer: Scorer, exam: Exam, block: Block) -> None:
    """Count the pairs that the scorer yields, and then the zeros that it left out."""
    n, rows = exam.seen.n_nodes, block.rows
    taken = lists(exam.known.taken)
    counted_before = tally.by_source.sum(axis=1)

    def scan(share: np.ndarray) -> None:
        for pairs, scores in scorer.scan(share, block.targets, -np.inf, n):
            pairs = np.ascontiguousarray(pairs, np.int32)
            tally.add(pairs, scores, _is_free(pairs, taken))

    if block.n_pairs:
        shares = min(1 + len(rows) // SHARE_ROWS, MOST_SHARES)
        in_threads(scan, np.array_split(rows, shares))

    counted = tally.by_source.sum(axis=1) - counted_before
    zeros = exam.sum_over_non_arcs(*block) - counted
    crossed = exam.sum_over_non_arcs(tally.leaving, tally.entering).sum()
    slot = tally.slots(np.zeros(1))
    tally.overall[slot] += zeros.sum()
    tally.crossed[slot] += crossed - tally.crossed.sum()
    side = LEVEL - np.sign(tally.best).astype(int)
    tally.by_source[np.arange(n), side] += zeros


def _add_by_degrees(tally: Tally, scorer: Scorer, exam: Exam, block: Block) -> None:
    """Count products of degrees. Hardly any is zero, so a scan would take n² steps."""
    out_degree, in_degree = scorer.net.out_degree, scorer.net.in_degree

    def by_products(of_source: np.ndarray, of_target: np.ndarray) -> np.ndarray:
        sources = np.bincount(out_degree, of_source)
        targets = np.bincount(in_degree, of_target)
        k_out, k_in = np.flatnonzero(sources), np.flatnonzero(targets)
        weights = np.outer(sources[k_out], targets[k_in])
        return tally.in_slots(np.outer(k_out, k_in), weights)

    tally.overall += by_products(*block)
    tally.crossed += by_products(tally.leaving, tally.entering)

    # A source ranks its targets by in-degree, unless it sends nothing and all tie.
    senders = np.flatnonzero(block.sources & (out_degree > 0))
    needed = tally.best[senders] / out_degree[senders]
    targets = formulas.standing(needed, in_degree[block.targets])
    tally.by_source[senders, ABOVE] += targets.above
    tally.by_source[senders, LEVEL] += targets.level
    tally.by_source[block.sources & (out_degree == 0), LEVEL] += block.targets.sum()

    # That was every pair of the block, so take back the linked ones and the loops.
    loops = np.column_stack([block.rows, block.rows])
    for pairs in (pairs_of(exam.known.taken), loops):
        products = out_degree[pairs[:, 0]] * in_degree[pairs[:, 1]]
        tally.add(pairs, products, -block.holds(pairs).astype(np.int8))


@kernel
def _is_free(pairs: np.ndarray, taken: Lists) -> np.ndarray:
    """For pairs that are grouped by source: 0 for a taken pair, and 1 for another."""
    starts, neighbors = taken
    taken_by = np.full(len(starts), -1, np.int32)
    free = np.empty(len(pairs), np.int8)
    for k in range(len(pairs)):
        source, target = pairs[k, 0], np.uint32(pairs[k, 1])
        if k == 0 or source != pairs[k - 1, 0]:
            for neighbor in neighbors[starts[source] : starts[source + 1]]:
                taken_by[neighbor] = source
        free[k] = taken_by[target] != source
    return free


@kernel
def _count(
    pairs: np.ndarray,
    scores: np.ndarray,
    weights: np.ndarray,
    positives: tuple[np.ndarray, np.ndarray],
    ends: tuple[np.ndarray, np.ndarray],
    by_source: np.ndarray,
) -> tuple[np.ndarray, np.ndarray]:
    """Add to ``by_source``, and return the overall and crossed counts of each slot."""
    levels, best = positives
    leaving, entering = ends
    overall = np.zeros(2 * len(levels) + 1)
    crossed = np.zeros(2 * len(levels) + 1)
    # Scores repeat a great deal, so a hash table remembers the slots of recent ones.
    recent_score = np.full(1 << HASH_BITS, np.nan)
    recent_slot = np.zeros(1 << HASH_BITS, np.uint32)
    bits = scores.view(np.uint64)
    for k in range(len(pairs)):
        source, target = np.uint32(pairs[k, 0]), np.uint32(pairs[k, 1])
        score, weight = scores[k], weights[k]
        entry = (bits[k] * SCRAMBLE) >> np.uint64(64 - HASH_BITS)
        if recent_score[entry] != score:
            below = np.searchsorted(levels, score)
            is_level = below < len(levels) and levels[below] == score
            recent_score[entry], recent_slot[entry] = score, 2 * below + is_level
        slot = recent_slot[entry]
        overall[slot] += weight
        crossed[slot] += weight * (leaving[source] * entering[target])
        side = np.uint32(int(score >= best[source]) + int(score > best[source]))
        by_source[source, side] += weight
    return overall, crossed
