"""The gaps that ``auto`` practises on: random arcs, the latest arcs, whole nodes."""

import math
from collections.abc import Callable, Iterable, Iterator
from itertools import islice
from typing import NamedTuple, TypeVar

import numpy as np

from .. import splits
from ..compute import in_threads, thread_count
from ..network import Network
from ..progress import progress
from . import sampling

T = TypeVar("T")

FOLDS = 10
# Nobody can know how much is missing. Scores suppose one fold: a tenth of the truth.
MISSING_PER_ARC = 1 / (FOLDS - 1)

ENOUGH = 10_000  # true examples; more add little
FEW = 800  # a network with fewer arcs is dealt again, to see them in other company
MOST_DEALS = 3

CUT_OFFS = 6  # each a tenth of the arcs further back, which reaches about half-way
FEWEST_FORECASTS = 10  # new arcs to practise on; with fewer, arcs are hidden at random
RECENT = 0.1  # the share of the arcs whose appearance marks out the recent past

# Where mutual pairs are hardly ever split, replies get the square root of the chance
# that their scarcity allows them; see ``share_apart``.
REPLY_POWER = 1.5

MOST_ARCS_AT_ONCE = 3_000_000  # each gap is a copy, so a larger network's take turns


class Gap(NamedTuple):
    """One exercise: a network, and the arcs that should be found from it.

    Attributes:
        seen: What the signals may look at.
        hidden: The arcs to find.
        expected: How many arcs the hidden ones stand for in the real question.
        rivals: Draws the pairs that they should be told apart from.
    """

    seen: Network
    hidden: np.ndarray
    expected: float
    rivals: sampling.Mixture


def random_gaps(
    net: Network,
    rng: np.random.Generator,
    n_folds: int = FOLDS,
    apart: float | None = None,
) -> Iterator[Gap]:
    """Deal the arcs into folds as ``deal_arcs`` does, and hide each fold in turn."""
    everyone = np.ones(net.n_nodes, bool)
    share = share_apart(net) if apart is None else apart
    for chosen in folds(lambda: deal_arcs(net, n_folds, share, rng), net.n_arcs):
        seen, hidden = splits.hide(net, chosen)
        if seen.n_arcs:
            rivals = sampling.uniform(everyone) + sampling.plausible(seen)
            yield Gap(seen, hidden, MISSING_PER_ARC * net.n_arcs, rivals)


def earlier_gaps(net: Network) -> Iterator[Gap]:
    """Step back in time, and hide what came next among the nodes known by then."""
    n_examples = 0
    for _ in range(CUT_OFFS):
        if net.first_times.min() == net.first_times.max() or n_examples > 2 * ENOUGH:
            return
        net, later = splits.hide_latest(net, 1 / FOLDS)
        known = net.degree > 0
        hidden = later[known[later].all(axis=1)]
        # Releases come in any size, so scale each to the horizon of a tenth.
        expected = MISSING_PER_ARC * net.n_arcs * len(hidden) / len(later)
        rivals = sampling.uniform(known) + sampling.plausible(net)
        yield Gap(net, hidden, expected, rivals + sampling.plausible(recent(net)))
        n_examples += min(len(hidden), ENOUGH)


def node_gaps(net: Network, rng: np.random.Generator) -> Iterator[Gap]:
    """Deal the nodes into folds, and let each fold in turn lose all its arcs."""
    known = net.degree > 0
    for chosen in folds(lambda: deal(net.n_nodes, FOLDS, rng), 2 * net.n_arcs):
        new = chosen & known
        seen, hidden = splits.hide(net, new[net.arcs].any(axis=1))
        if seen.n_arcs and len(hidden):
            rivals = sampling.with_newcomers(seen, new, known)
            yield Gap(seen, hidden, len(hidden), rivals)


def can_forecast(net: Network) -> bool:
    """Whether the network has a past in which known nodes gained arcs."""
    if net.events is None:
        return False
    n_examples = 0
    for gap in earlier_gaps(net):
        n_examples += len(gap.hidden)
        if n_examples >= FEWEST_FORECASTS:
            return True
    return False


def recent(net: Network) -> Network:
    """The arcs that have had an event lately."""
    assert net.events is not None
    since = np.sort(net.first_times)[int((1 - RECENT) * net.n_arcs)]
    lately = net.events.arc[net.events.time >= since]
    return net.keep(np.bincount(lately, minlength=net.n_arcs) > 0)


def folds(
    dealer: Callable[[], np.ndarray], per_deal: int, enough: int = ENOUGH
) -> Iterator[np.ndarray]:
    """A mask for each fold, from as many deals and folds as give enough examples.

    Args:
        dealer: Deals things into folds at random.
        per_deal: The number of true examples in all the folds of one deal.
        enough: The number after which the other folds are left out.
    """
    deals = min(MOST_DEALS, math.ceil(FEW / per_deal))
    for _ in range(deals):
        fold = dealer()
        numbers = np.unique(fold)
        needed = math.ceil(len(numbers) * enough / per_deal)
        yield from (fold == k for k in numbers[:needed])


def deal(count: int, n_folds: int, rng: np.random.Generator) -> np.ndarray:
    """A fold for each of so many things, in equal shares."""
    return rng.permutation(count) % n_folds


def deal_arcs(
    net: Network, n_folds: int, apart: float, rng: np.random.Generator
) -> np.ndarray:
    """A fold for each arc, with a share ``apart`` of the mutual pairs split up."""
    fold = deal(net.n_arcs, n_folds, rng)
    reverse = net.arc_numbers(net.arcs[:, ::-1])
    first = np.flatnonzero(reverse > np.arange(net.n_arcs))
    shift = rng.integers(1, n_folds, len(first)) * (rng.random(len(first)) < apart)
    fold[first] = (fold[reverse[first]] + shift) % n_folds
    return fold


def share_apart(net: Network) -> float:
    """The share of mutual pairs that may have lost one arc without the other.

    Gaps that fall on single arcs leave one-way arcs behind. Where there are too few
    of those, the gaps must take whole pairs, and practice should too. Even the few
    that there are will not all be gaps, so the share falls faster than they do.
    """
    n_one_way = int(net.one_way.sum())
    left_by_gaps = MISSING_PER_ARC * (net.n_arcs - n_one_way)
    if n_one_way >= left_by_gaps:
        return 1.0
    return (n_one_way / left_by_gaps) ** REPLY_POWER


def each_gap(net: Network, work: Callable[..., T], jobs: Iterable) -> list[T]:
    """Do some work for each job, on threads, without holding many copies at once."""
    at_once = thread_count() if net.n_arcs <= MOST_ARCS_AT_ONCE else 1
    jobs = iter(jobs)
    rounds = iter(lambda: list(islice(jobs, at_once)), [])
    results = []
    for some in progress(rounds, unit="round"):
        results += in_threads(work, some)
        some.clear()
    return results
