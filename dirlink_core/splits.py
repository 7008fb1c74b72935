"""Hiding arcs, adding false ones, and forgetting directions. Everything is in positions."""

import numpy as np

from .network import Network


def hide_arcs(
    net: Network, fraction: float, rng: np.random.Generator
) -> tuple[Network, np.ndarray]:
    """The network without a random fraction of its arcs, and those arcs. Every node stays."""
    hidden = _choose(net.n_arcs, fraction, "arcs", rng)
    return net.with_arcs(net.arcs[~hidden]), net.arcs[hidden]


def add_arcs(
    net: Network, fraction: float, rng: np.random.Generator
) -> tuple[Network, np.ndarray]:
    """The network with random non-arcs added, as many as that fraction of its arcs, and the added ones."""
    count = round(fraction * net.n_arcs)
    if count == 0:
        raise ValueError(
            f"A fraction of {fraction} of {net.n_arcs:,} arcs adds none; use a larger fraction."
        )
    if count > net.n_non_arcs:
        raise ValueError(
            f"The network has only {net.n_non_arcs:,} non-arcs, too few to add {count:,}; use a smaller fraction."
        )
    added = non_arcs(net, count, rng)
    return net.with_arcs(np.r_[net.arcs, added]), added


def hide_directions(
    net: Network, fraction: float, rng: np.random.Generator
) -> tuple[Network, np.ndarray]:
    """The network with a random fraction of its one-way arcs made unoriented, and those arcs."""
    one_way = net.arcs[net.one_way]
    hidden = one_way[_choose(len(one_way), fraction, "one-way arcs", rng)]
    return net.unorient(hidden), hidden


def non_arcs(net: Network, count: int, rng: np.random.Generator) -> np.ndarray:
    """A uniform sample of distinct non-arcs, in random order; all of them if there are fewer."""
    n = net.n_nodes
    # Enough of all n² cells that, with near certainty, ``count`` of them are non-arcs.
    cells = min(n * n, int((1.1 * count + 200) * n * n / max(net.n_non_arcs, 1)))
    pairs = np.column_stack(
        np.divmod(rng.choice(n * n, cells, replace=False), n)
    ).astype(np.int32)
    return pairs[net.is_non_arc(pairs)][:count]


def _choose(
    total: int, fraction: float, what: str, rng: np.random.Generator
) -> np.ndarray:
    count = round(fraction * total)
    if not 0 < count < total:
        raise ValueError(
            f"A fraction of {fraction} of {total:,} {what} hides {'all' if count else 'none'} of them; "
            f"use another fraction, or a network with more {what}."
        )
    return rng.permutation(total) < count
