"""The best non-arcs of a fitted predictor, found without an n × n array."""

from collections.abc import Iterator
from threading import Lock
from typing import NamedTuple

import numpy as np
import scipy.sparse as sp

from ..checks import positions
from ..compute import in_threads
from ..network import Network
from ..pairs import holds, lists
from .base import NOTHING, Scored, Scorer, joined, refuse_long_work
from .slots import Slots, fill_with_zeros, keep_best

MOST_ROWS = 30_000_000  # the longest list that is made
BYTES_PER_ROW = 64

# The least that each candidate generator offers: for an overall list, and summed
# over all the nodes for a list by source.
SHORTLIST = 10_000
SHORTLISTS_PER_SOURCE = 2_000_000
OFFERS_AT_ONCE = 500_000  # from each generator, which limits the memory

# An overall search takes the rows in growing shares, so that the floor rises early.
FIRST_SHARE = 64
N_SHARES = 40
FEW_ROWS = 500  # up to this many, the second share takes all the rest
SPARE = 1.5  # the pairs that are held before sorting, over those that are wanted

# A search by source gives a second thread this many rows, and each further share more.
ROWS_FOR_A_THREAD = 1000
ROWS_PER_SHARE = 20_000


class Request(NamedTuple):
    """What to list. ``top_pairs`` describes the fields."""

    top: int | None
    rows: np.ndarray
    allowed: np.ndarray
    per_source: bool
    replies: bool

    def barred(self, net: Network) -> sp.csr_array:
        """The pairs that may not be listed."""
        return net.taken if self.replies else net.undirected.adjacency


def top_pairs(
    scorer: Scorer,
    top: int | None,
    rows: np.ndarray,
    allowed: np.ndarray,
    per_source: bool,
    replies: bool = True,
) -> Scored:
    """Find the non-arcs that score highest. Ties go by position.

    Args:
        scorer: A fitted predictor.
        top: How many to list; None lists all.
        rows: The positions of the sources, ascending.
        allowed: For each node, whether it may be a target.
        per_source: List the ``top`` best of each row, one row after another.
        replies: Whether to list the reverse of a one-way arc.

    Returns:
        Positions shaped (m, 2) and their scores, best first.
    """
    net = scorer.net
    rows, allowed = positions(rows, net.n_nodes), np.asarray(allowed, bool)
    if np.any(np.diff(rows) <= 0):
        raise ValueError("The rows to search must ascend; pass np.unique(rows).")
    request = Request(top, rows, allowed, per_source, replies)
    quota, length = quotas(request.barred(net), request)
    if length == 0:
        return NOTHING

    n_targets = int(allowed.sum())
    n_pairs = len(rows) * n_targets
    if generators := scorer.candidate_generators(n_pairs):
        top = int(quota.max()) if per_source else length
        return _best_of_shortlist(scorer, generators, top, request)

    bounds = np.full(len(rows), np.inf) if per_source else scorer.bounds(rows)
    refuse_long_work(
        scorer.work(rows[np.isinf(bounds)], n_targets),
        task=f"Searching {n_pairs:,} pairs",
        remedy="restrict sources= or targets=",
    )
    if per_source:
        return _best_of_each_row(scorer, quota, request)
    best = _best_overall(scorer, length, bounds, request)
    if _size([best]) == length:
        return best
    # The scan left out the zeros, and the first rows have enough of them.
    enough = np.searchsorted(np.cumsum(quota), length) + 1
    first_rows = request._replace(rows=rows[:enough])
    pairs, scores = _best_of_each_row(scorer, quota[:enough], first_rows)
    is_zero = scores == 0
    return _best(length, [best, (pairs[is_zero], scores[is_zero])])


def quotas(barred: sp.sparray, request: Request) -> tuple[np.ndarray, int]:
    """The most places that each row can take in a list, and the list's length.

    Raises:
        ValueError: If the list would be too long.
    """
    rows, allowed = request.rows, request.allowed
    n_barred = (barred[rows] @ allowed).astype(np.int64)
    room = allowed.sum() - allowed[rows] - n_barred
    top = int(room.sum())
    if request.top is not None:
        top = min(top, request.top)
    quota = np.minimum(room, top)
    length = int(quota.sum()) if request.per_source else top
    if length > MOST_ROWS:
        raise ValueError(
            f"That list would have {length:,} rows and take about "
            f"{length * BYTES_PER_ROW / 2**30:,.0f} GiB (the limit is {MOST_ROWS:,} "
            "rows); lower top=, or restrict sources= or targets=."
        )
    return quota, length


def _best_of_shortlist(
    scorer: Scorer, generators: list[Scorer], top: int, request: Request
) -> Scored:
    """Score only the pairs that the candidate generators offer."""

    def shortlist(rows: np.ndarray, size: int) -> Scored:
        offers = []
        count = max(top, size)  # so that the first alone could fill the list
        for generator in generators:
            offers.append(top_pairs(generator, *request._replace(top=count, rows=rows)))
            count = size
        pairs, _ = joined(offers)
        # A generator may know only a part of the network, such as its recent arcs.
        pairs = pairs[~holds(request.barred(scorer.net), pairs)]
        _, distinct = np.unique(scorer.net.keys(pairs), return_index=True)
        return pairs[distinct], scorer.score(pairs[distinct])

    rows = request.rows
    if not request.per_source:
        return _best(top, [shortlist(rows, max(top, SHORTLIST))])

    size = max(top // 2, SHORTLISTS_PER_SOURCE // scorer.net.n_nodes, 1)
    n_shares = min(len(rows), 1 + len(rows) * size // OFFERS_AT_ONCE)
    parts = []
    for share in np.array_split(rows, n_shares):
        pairs, scores = shortlist(share, size)
        sources = pairs[:, 0]
        place_in_row = np.arange(len(sources)) - np.searchsorted(sources, sources)
        kept = np.lexsort((-scores, sources))[place_in_row < top]
        parts.append((pairs[kept], scores[kept]))
    return joined(parts)


def _best_overall(
    scorer: Scorer, top: int, bounds: np.ndarray, request: Request
) -> Scored:
    """Scan the promising rows first, so that the floor rises and rules out others."""
    parts: list[Scored] = []
    floor, lock = -np.inf, Lock()

    def search(share: np.ndarray) -> None:
        nonlocal parts, floor
        hopeful = request.rows[share[bounds[share] >= floor]]
        for pairs, scores in _scan(scorer, hopeful, floor, top, request):
            kept = scores >= floor
            if not request.replies:
                kept[kept] = ~scorer.net.has_arc(pairs[kept, ::-1])
            with lock:
                parts.append((pairs[kept], scores[kept]))
                if _size(parts) >= SPARE * top:
                    pairs, scores = _best(top, parts)
                    parts, floor = [(pairs, scores)], float(scores[-1])

    cuts = np.array([FIRST_SHARE])
    if len(bounds) > FEW_ROWS:
        cuts = np.unique(np.geomspace(FIRST_SHARE, len(bounds), N_SHARES).astype(int))
    in_threads(search, np.split(np.argsort(-bounds, kind="stable"), cuts))
    return _best(top, parts)


def _best_of_each_row(scorer: Scorer, quota: np.ndarray, request: Request) -> Scored:
    """The best ``quota`` non-arcs of each row, by row and then best first."""
    n, rows = scorer.net.n_nodes, request.rows
    slots = Slots.empty(n, rows, quota)
    barred, most = lists(request.barred(scorer.net)), int(quota.max())

    def search(share: np.ndarray) -> None:
        barred_for = np.full(n, -1, np.int32)
        for pairs, scores in _scan(scorer, share, -np.inf, most, request):
            pairs = np.require(positions(pairs, n), requirements=["W"])
            scores = np.require(scores, float, ["C", "W"]).reshape(len(pairs))
            keep_best(pairs, scores, barred, barred_for, slots)

    n_shares = min(1 + len(rows) // ROWS_FOR_A_THREAD, 2 + len(rows) // ROWS_PER_SHARE)
    in_threads(search, np.array_split(rows, n_shares))
    if np.any(slots.pairs[:, 1] < 0):
        targets = np.flatnonzero(request.allowed)
        fill_with_zeros(targets, barred, np.full(n, -1, np.int32), slots)
    return slots.pairs, slots.scores


def _scan(
    scorer: Scorer, rows: np.ndarray, floor: float, most: int, request: Request
) -> Iterator[Scored]:
    """Scan so that each row still has its ``most`` best once replies are dropped."""
    if request.replies:
        yield from scorer.scan(rows, request.allowed, floor, most)
        return
    # A row has no more replies than predecessors. Rows are grouped by that number,
    # rounded up to a power of four, so that a hub does not lengthen every list.
    n_predecessors = np.maximum(scorer.net.in_degree[rows], 1)
    extras = 4 ** np.ceil(np.log2(n_predecessors) / 2).astype(np.int64)
    for extra in np.unique(extras).tolist():
        alike = rows[extras == extra]
        yield from scorer.scan(alike, request.allowed, floor, most + extra)


def _size(parts: list[Scored]) -> int:
    return sum(len(scores) for _, scores in parts)


def _best(top: int, parts: list[Scored]) -> Scored:
    """The ``top`` best of some scored pairs, best first and then by position."""
    pairs, scores = joined(parts)
    if len(scores) > top:
        kept = scores >= np.partition(scores, -top)[-top]
        pairs, scores = pairs[kept], scores[kept]
    by_position = np.argsort(Network.keys(pairs))
    order = by_position[np.argsort(-scores[by_position], kind="stable")[:top]]
    return pairs[order], scores[order]
