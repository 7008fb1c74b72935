"""The ways to make gaps. ``evaluate`` examines on them, and ``auto`` practises on them.

Each split takes a network, a fraction and a random generator. It returns the network
that a method may see, and the arcs that were changed, as (m, 2) positions. Every node
stays, with its traits, and the arcs that stay keep their weights and times.
"""

import numpy as np

from .network import Network

Split = tuple[Network, np.ndarray]


def hide_arcs(net: Network, fraction: float, rng: np.random.Generator) -> Split:
    """Hide arcs at random, as both papers do.

    Args:
        net: The whole network.
        fraction: The share of its arcs to hide.
        rng: The source of chance.

    Returns:
        The network without those arcs, and the arcs.

    Examples:
        >>> import numpy as np
        >>> import dirlink_core as dl
        >>> from dirlink_core import splits
        >>> web = dl.datasets.load("serengeti")
        >>> seen, hidden = splits.hide_arcs(web, 0.1, np.random.default_rng(0))
        >>> seen.n_arcs, len(hidden)
        (532, 59)
    """
    return hide(net, _choose(net.n_arcs, fraction, "arcs", rng))


def hide_pairs(net: Network, fraction: float, rng: np.random.Generator) -> Split:
    """Hide linked pairs at random, so that a mutual pair loses both its arcs.

    Args:
        net: The whole network.
        fraction: The share of its linked pairs to hide.
        rng: The source of chance.

    Returns:
        The network without those pairs' arcs, and the arcs.

    Examples:
        >>> import numpy as np
        >>> import dirlink_core as dl
        >>> from dirlink_core import splits
        >>> worm = dl.datasets.load("celegans")
        >>> seen, hidden = splits.hide_pairs(worm, 0.1, np.random.default_rng(0))
        >>> print(seen.has_arc(hidden[:, ::-1]).any())
        False
    """
    pairs, pair_of_arc = np.unique(net.keys(np.sort(net.arcs)), return_inverse=True)
    chosen = _choose(len(pairs), fraction, "linked pairs", rng)
    return hide(net, chosen[pair_of_arc])


def hide_nodes(net: Network, fraction: float, rng: np.random.Generator) -> Split:
    """Make newcomers: random nodes lose every arc and link, and keep their traits.

    Args:
        net: The whole network.
        fraction: The share to choose of the nodes that have arcs.
        rng: The source of chance.

    Returns:
        The network without those nodes' arcs, and the arcs.

    Examples:
        >>> import numpy as np
        >>> import dirlink_core as dl
        >>> from dirlink_core import splits
        >>> web = dl.datasets.load("serengeti")
        >>> seen, hidden = splits.hide_nodes(web, 0.1, np.random.default_rng(0))
        >>> seen.n_nodes, seen.n_arcs + len(hidden)
        (161, 591)
    """
    chosen = net.degree > 0
    chosen[chosen] = _choose(int(chosen.sum()), fraction, "nodes", rng)
    hidden = chosen[net.arcs].any(axis=1)
    if hidden.all():
        raise ValueError(
            f"Hiding a fraction of {fraction} of the nodes left no arcs; "
            "use a smaller fraction, or hide arcs."
        )
    links = net.unoriented[~chosen[net.unoriented].any(axis=1)]
    return net.with_arcs(net.arcs[~hidden], links), net.arcs[hidden]


def hide_latest(
    net: Network, fraction: float, rng: np.random.Generator | None = None
) -> Split:
    """Go back to the time before the latest arcs first appeared.

    Later events of older arcs go too, and so does their weight. Arcs that appeared
    together stay together, so the share hidden is the nearest that the times allow.

    Args:
        net: A network with times.
        fraction: The share of its arcs to hide.
        rng: Unused, since nothing is left to chance.

    Returns:
        The network as it was, and the arcs that appeared since. A node that had
        not yet appeared is there, without arcs.

    Examples:
        >>> import dirlink_core as dl
        >>> from dirlink_core import splits
        >>> arcs = [(0, 1), (1, 2), (0, 1), (2, 0)]
        >>> net = dl.Network.from_positions(range(3), arcs, times=[1, 2, 3, 3])
        >>> seen, hidden = splits.hide_latest(net, 0.3)
        >>> seen.events.time.tolist(), hidden.tolist()
        ([1, 2], [[2, 0]])
    """
    times, counts = np.unique(net.first_times, return_counts=True)
    if len(times) < 2:
        raise ValueError(
            "Every arc first appears at the same time, so none is the latest; "
            "hide arcs at random instead."
        )
    arcs_since = net.n_arcs - np.cumsum(counts)[:-1]
    cut_off = times[1:][np.argmin(np.abs(arcs_since - fraction * net.n_arcs))]
    return net.before(cut_off), net.arcs[net.first_times >= cut_off]


def add_arcs(net: Network, fraction: float, rng: np.random.Generator) -> Split:
    """Add false arcs at random. Each copies the weight and times of a true one.

    Args:
        net: The true network.
        fraction: How many to add, as a share of its arcs.
        rng: The source of chance.

    Returns:
        The network with the false arcs, and those arcs.

    Examples:
        >>> import numpy as np
        >>> import dirlink_core as dl
        >>> from dirlink_core import splits
        >>> web = dl.datasets.load("serengeti")
        >>> seen, added = splits.add_arcs(web, 0.1, np.random.default_rng(0))
        >>> seen.n_arcs, len(added)
        (650, 59)
    """
    count = round(fraction * net.n_arcs)
    if count == 0:
        raise ValueError(
            f"A fraction of {fraction} of {net.n_arcs:,} arcs adds none; "
            "use a larger fraction."
        )
    if count > net.n_non_arcs:
        raise ValueError(
            f"The network has only {net.n_non_arcs:,} non-arcs, too few to add "
            f"{count:,}; use a smaller fraction."
        )
    added = non_arcs(net, count, rng)
    return net.with_arcs(np.r_[net.arcs, added]), added


def hide_directions(net: Network, fraction: float, rng: np.random.Generator) -> Split:
    """Forget which way some one-way arcs point, and keep them as unoriented links.

    Args:
        net: The whole network.
        fraction: The share of its one-way arcs to choose.
        rng: The source of chance.

    Returns:
        The network with those links unoriented, and the arcs as they were.

    Examples:
        >>> import numpy as np
        >>> import dirlink_core as dl
        >>> from dirlink_core import splits
        >>> web = dl.datasets.load("serengeti")
        >>> rng = np.random.default_rng(0)
        >>> seen, hidden = splits.hide_directions(web, 0.1, rng)
        >>> seen.n_unoriented, len(hidden)
        (59, 59)
    """
    one_way = net.arcs[net.one_way]
    hidden = one_way[_choose(len(one_way), fraction, "one-way arcs", rng)]
    return net.unorient(hidden), hidden


def non_arcs(net: Network, count: int, rng: np.random.Generator) -> np.ndarray:
    """A uniform sample of distinct non-arcs, in random order.

    Args:
        net: The network.
        count: How many to draw. If there are fewer, all are returned.
        rng: The source of chance.

    Returns:
        Positions shaped (count, 2).

    Examples:
        >>> import numpy as np
        >>> import dirlink_core as dl
        >>> from dirlink_core import splits
        >>> pair = dl.Network.from_positions(["a", "b"], [(0, 1)])
        >>> splits.non_arcs(pair, 5, np.random.default_rng(0)).tolist()
        [[1, 0]]
    """
    n = net.n_nodes
    cells = draw_cells(n * n, net.n_non_arcs, count, rng)
    pairs = np.column_stack(np.divmod(cells, n)).astype(np.int32)
    return pairs[net.is_non_arc(pairs)][:count]


def draw_cells(
    n_cells: int, n_non_arcs: int, count: int, rng: np.random.Generator
) -> np.ndarray:
    """Enough distinct cells that, with near certainty, ``count`` are non-arcs."""
    enough = int((1.1 * count + 200) * n_cells / max(n_non_arcs, 1))
    return rng.choice(n_cells, min(n_cells, enough), replace=False)


def hide(net: Network, hidden: np.ndarray) -> Split:
    """The network without the arcs that a boolean mask marks, and those arcs."""
    return net.keep(~hidden), net.arcs[hidden]


def _choose(
    total: int, fraction: float, what: str, rng: np.random.Generator
) -> np.ndarray:
    """A mask that marks a random fraction of so many things."""
    count = round(fraction * total)
    if not 0 < count < total:
        raise ValueError(
            f"A fraction of {fraction} of {total:,} {what} hides "
            f"{'all' if count else 'none'} of them; "
            f"use another fraction, or a network with more {what}."
        )
    return rng.permutation(total) < count
