"""The best non-arcs of a fitted predictor, overall or for each source, without an n × n array."""

import heapq
from threading import Lock

import numpy as np

from ..compute import in_threads, kernel
from ..network import NO_PAIRS, Lists, Network, lists
from .base import Scored, Scorer

MOST_ROWS = 30_000_000  # the longest list that is made
MOST_WORK = 10**12  # the longest search that is begun
SHORTLIST, SHORTLISTS_PER_SOURCE = (
    30_000,
    2_000_000,
)  # the least that a scout offers, overall and over all sources


def quotas(
    net: Network,
    top: int | None,
    rows: np.ndarray,
    allowed: np.ndarray,
    per_source: bool,
) -> tuple[np.ndarray, int]:
    """The most places that each row can take in a list, and the list's length. Refuses one that is too long."""
    room = allowed.sum() - allowed[rows] - (net.taken[rows] @ allowed).astype(np.int64)
    top = min(top or net.n_nodes**2, int(room.sum()))
    quota = np.minimum(room, top)
    length = int(quota.sum()) if per_source else top
    if length > MOST_ROWS:
        raise ValueError(
            f"That list would have {length:,} rows and take about {length * 64 / 2**30:,.0f} GiB (the limit is "
            f"{MOST_ROWS:,} rows); lower top=, or restrict sources= or targets=."
        )
    return quota, length


def top_pairs(
    scorer: Scorer,
    top: int | None,
    rows: np.ndarray,
    allowed: np.ndarray,
    per_source: bool,
) -> Scored:
    """The ``top`` best non-arcs from ``rows`` (ascending) to the ``allowed`` nodes; ties go by position."""
    quota, length = quotas(scorer.net, top, rows, allowed, per_source)
    if length == 0:
        return NO_PAIRS, np.empty(0)
    n_targets = int(allowed.sum())
    if scouts := scorer.candidate_generators(len(rows) * n_targets):
        return _shortlisted(
            scorer,
            scouts,
            int(quota.max()) if per_source else length,
            rows,
            allowed,
            per_source,
        )
    bounds = np.full(len(rows), np.inf) if per_source else scorer.bounds(rows)
    if (work := scorer.work(rows[np.isinf(bounds)], n_targets)) > MOST_WORK:
        raise ValueError(
            f"Searching {len(rows) * n_targets:,} pairs with this method would take some {work / 6e10:,.0f} minutes "
            "or more; restrict sources= or targets=, or use 'auto' or 'resource_allocation'."
        )
    if per_source:
        return _each_row(scorer, rows, quota, allowed)
    best = _overall(scorer, length, rows, bounds, allowed)
    if len(best[1]) < length:
        # The scan left out the zeros; the first rows have enough of them.
        enough = np.searchsorted(np.cumsum(quota), length) + 1
        pairs, scores = _each_row(scorer, rows[:enough], quota[:enough], allowed)
        best = _best(length, [best, (pairs[scores == 0], scores[scores == 0])])
    return best


def _shortlisted(
    scorer: Scorer,
    scouts: list[Scorer],
    top: int,
    rows: np.ndarray,
    allowed: np.ndarray,
    per_source: bool,
) -> Scored:
    """Score only what the scouts offer."""
    wanted = (
        max(top // 2, SHORTLISTS_PER_SOURCE // scorer.net.n_nodes, 1)
        if per_source
        else max(top, SHORTLIST)
    )
    # The first scout alone could fill the list.
    asks = list(
        zip(scouts, [max(top, wanted), *[wanted] * (len(scouts) - 1)], strict=True)
    )
    parts = []
    for share in np.array_split(
        rows, min(len(rows), 1 + len(rows) * wanted // 500_000) if per_source else 1
    ):
        offers = np.concatenate(
            [
                top_pairs(scout, count, share, allowed, per_source)[0]
                for scout, count in asks
            ]
        )
        pairs = offers[np.unique(scorer.net.keys(offers), return_index=True)[1]]
        scores = scorer.score(pairs)
        if not per_source:
            return _best(top, [(pairs, scores)])
        order = np.lexsort((-scores, pairs[:, 0]))
        order = order[
            np.arange(len(order)) - np.searchsorted(pairs[:, 0], pairs[:, 0]) < top
        ]
        parts.append((pairs[order], scores[order]))
    return _joined(parts)


def _joined(parts: list[Scored]) -> Scored:
    return np.concatenate([pairs for pairs, _ in parts]), np.concatenate(
        [scores for _, scores in parts]
    )


def _best(top: int, parts: list[Scored]) -> Scored:
    pairs, scores = _joined(parts)
    if len(scores) > top:
        keep = scores >= np.partition(scores, -top)[-top]
        pairs, scores = pairs[keep], scores[keep]
    order = np.lexsort((pairs[:, 1], pairs[:, 0], -scores))[:top]
    return pairs[order], scores[order]


def _overall(
    scorer: Scorer, top: int, rows: np.ndarray, bounds: np.ndarray, allowed: np.ndarray
) -> Scored:
    """Scan the promising rows first, so that the floor rises early and rules out the others."""
    parts: list[Scored] = [(NO_PAIRS, np.empty(0))]
    floor, lock = -np.inf, Lock()

    def search(share: np.ndarray) -> None:
        nonlocal parts, floor
        for pairs, scores in scorer.scan(
            rows[share[bounds[share] >= floor]], allowed, floor, top
        ):
            with lock:
                parts.append((pairs[scores >= floor], scores[scores >= floor]))
                if sum(len(scores) for _, scores in parts) >= 1.5 * top:
                    parts = [_best(top, parts)]
                    floor = float(parts[0][1][-1])

    cuts = np.unique(np.geomspace(64, max(len(rows), 64), 40).astype(int))
    in_threads(
        search,
        np.split(
            np.argsort(-bounds, kind="stable"), cuts if len(rows) > 500 else cuts[:1]
        ),
    )
    return _best(top, parts)


def _each_row(
    scorer: Scorer, rows: np.ndarray, quota: np.ndarray, allowed: np.ndarray
) -> Scored:
    """The best ``quota`` non-arcs of each row, by row and then best first."""
    starts = np.zeros(scorer.net.n_nodes + 1, np.int64)
    starts[rows + 1] = quota
    starts = np.cumsum(starts)
    pairs, scores = np.full((starts[-1], 2), -1, np.int32), np.zeros(starts[-1])
    pairs[:, 0] = np.repeat(rows, quota)

    def search(share: np.ndarray) -> None:
        for found in scorer.scan(share, allowed, -np.inf, int(quota.max())):
            _keep_best(*found, starts, pairs, scores)

    in_threads(
        search,
        np.array_split(rows, min(1 + len(rows) // 1000, 2 + len(rows) // 20_000)),
    )
    _fill_with_zeros(
        rows, np.flatnonzero(allowed), lists(scorer.net.taken), starts, pairs
    )
    return pairs, scores


@kernel
def _keep_best(
    found: np.ndarray,
    values: np.ndarray,
    starts: np.ndarray,
    pairs: np.ndarray,
    scores: np.ndarray,
) -> None:
    """Write each row's best targets into its slots."""
    heap = [(0.0, np.int64(0)) for _ in range(0)]
    for k in range(len(values)):
        row, entry = found[k, 0], (values[k], -np.int64(found[k, 1]))
        if len(heap) < starts[row + 1] - starts[row]:
            heapq.heappush(heap, entry)
        elif entry > heap[0]:
            heapq.heapreplace(heap, entry)
        if k + 1 == len(values) or found[k + 1, 0] != row:
            while heap:
                value, target = heapq.heappop(heap)
                scores[starts[row] + len(heap)], pairs[starts[row] + len(heap), 1] = (
                    value,
                    -target,
                )


@kernel
def _fill_with_zeros(
    rows: np.ndarray,
    targets: np.ndarray,
    taken: Lists,
    starts: np.ndarray,
    pairs: np.ndarray,
) -> None:
    """Give the slots that are still empty to each row's first unlisted non-arcs."""
    used_by = np.full(len(starts), -1)
    for row in rows:
        used_by[row] = row
        for target in taken[1][taken[0][row] : taken[0][row + 1]]:
            used_by[target] = row
        place = 0
        for slot in range(starts[row], starts[row + 1]):
            if pairs[slot, 1] < 0:
                while used_by[targets[place]] == row:
                    place += 1
                pairs[slot, 1] = targets[place]
            used_by[pairs[slot, 1]] = row
