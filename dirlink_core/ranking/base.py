"""What a ranking is, and how any method comes to point a link."""

from typing import Any, NamedTuple, Protocol, runtime_checkable

import numpy as np

from ..checks import position_pairs, whole_number
from ..network import Network
from ..predictors.base import Predictor, fit

# Sums of weights that agree to twelve digits are equal: 0.1 + 0.2 ties with 0.3.
ROUNDING = 1e-12


@runtime_checkable
class Ranking(Protocol):
    """Anything with this ``order`` method.

    It can be the ``method`` of ``rank``, ``feedback_arcs``, ``orient`` and
    ``evaluate``.

    Examples:
        >>> import dirlink_core as dl
        >>> class Backwards:
        ...     def order(self, net, seed):
        ...         return list(reversed(range(net.n_nodes)))
        >>> chain = dl.read([("a", "b"), ("b", "c")], format="edges")
        >>> dl.rank(chain, Backwards())["node"].tolist()
        ['c', 'b', 'a']
    """

    def order(self, net: Network, seed: int) -> np.ndarray:
        """Return every position once, from rank 1 down. Arcs point towards rank 1."""


@runtime_checkable
class Orienter(Protocol):
    """A method that judges directions itself, and says how sure it is."""

    def log_odds(self, net: Network, pairs: np.ndarray, seed: int) -> np.ndarray:
        """For each of (m, 2) positions (i, j), the log odds of i → j against j → i."""


class Directions(NamedTuple):
    """How a method points some links.

    Attributes:
        arcs: The links as (m, 2) positions, each from its source to its target.
        confidence: The probability that each is right; NaN if the method gives none.
    """

    arcs: np.ndarray
    confidence: np.ndarray


def has_weights(net: Network) -> bool:
    """Whether any arc has a weight other than 1."""
    return net.weights is not None and bool((net.weights != 1).any())


def shuffled(n: int, seed: int) -> np.ndarray:
    """The order that breaks ties, since that of the labels can give directions away."""
    whole_number("seed", seed, 0)
    return np.random.default_rng(seed).permutation(n)


def descending(values: np.ndarray, seed: int) -> np.ndarray:
    """Positions from the highest value to the lowest, with ties in shuffled order.

    Examples:
        >>> descending(np.array([0.2, 0.9, 0.5]), seed=0)
        array([1, 2, 0])
    """
    n = len(values)
    start = shuffled(n, seed)
    # Two quick sorts take less than half the time of one stable sort.
    _, tier = np.unique(-values[start], return_inverse=True)
    return start[np.sort(tier * n + np.arange(n)) % n]


def places(order: np.ndarray) -> np.ndarray:
    """Each node's place in an order, from 0 at the top.

    Examples:
        >>> places(np.array([1, 2, 0])).tolist()
        [2, 0, 1]
    """
    place = np.empty(len(order), np.int32)
    place[order] = np.arange(len(order))
    return place


def order_of(ranking: Ranking, net: Network, seed: int) -> np.ndarray:
    """Run any ranking, ours or a user's, and check that its answer is an order."""
    order = np.asarray(ranking.order(net, seed))
    is_integer_list = order.dtype.kind in "iu" and order.ndim == 1
    if not (is_integer_list and np.array_equal(np.sort(order), np.arange(net.n_nodes))):
        raise ValueError(
            "A ranking's order(net, seed) must return each position "
            f"from 0 to {net.n_nodes - 1} once."
        )
    return order


def point(method: Any, net: Network, pairs: np.ndarray, seed: int) -> Directions:
    """Point links by any method.

    A ranking points a link at its higher end, and a predictor the way that scores
    more. A seeded shuffle of the nodes settles a tie.

    Args:
        method: An orienter, a predictor or a ranking.
        net: The network that the method may see.
        pairs: Positions shaped (m, 2), with the ends in either order.
        seed: Fixes the method's random choices, and the shuffle.

    Returns:
        The pairs turned the way that the method points them, and its confidence.

    Examples:
        >>> import dirlink_core as dl
        >>> chain = dl.read([("a", "b"), ("b", "c")], format="edges")
        >>> point(dl.Recursive(), chain, [(2, 0)], seed=0).arcs.tolist()
        [[0, 2]]
    """
    # The lower position goes first, so that no method can learn from the order given.
    ends = position_pairs(pairs, net.n_nodes).T
    first, second = np.minimum(*ends), np.maximum(*ends)
    forwards = np.column_stack([first, second])
    backwards = np.column_stack([second, first])
    confidence = np.full(len(forwards), np.nan)
    if not len(forwards):
        return Directions(forwards, confidence)

    # The lean is positive for first → second.
    if isinstance(method, Orienter):
        lean = _log_odds_of(method, net, forwards, seed)
        confidence = 1 / (1 + np.exp(-np.abs(lean)))
    elif isinstance(method, Predictor):
        scores = fit(method, net, seed).score(np.r_[forwards, backwards])
        there, back = np.split(scores, 2)
        lean = (there > back).astype(int) - (there < back)
    else:
        place = places(order_of(method, net, seed))
        lean = place[first] - place[second]

    if not lean.all():
        lot = shuffled(net.n_nodes, seed)
        lean = np.where(lean == 0, lot[first] - lot[second], lean)
    return Directions(np.where(lean[:, None] > 0, forwards, backwards), confidence)


def _log_odds_of(
    orienter: Orienter, net: Network, pairs: np.ndarray, seed: int
) -> np.ndarray:
    log_odds = np.asarray(orienter.log_odds(net, pairs, seed))
    if log_odds.shape != (len(pairs),) or np.isnan(log_odds).any():
        raise ValueError(
            "log_odds(net, pairs, seed) must return one number, not NaN, "
            f"for each of the {len(pairs):,} pairs."
        )
    return log_odds
