"""The questions that users ask: labels in, tables out.

Everywhere, ``net`` is a ``Network``, a path, a networkx graph, a DataFrame of arcs or a square matrix,
and ``method`` is a name or an object. The same network and ``seed`` always give the same answer.
"""

from typing import Any

import numpy as np
import pandas as pd

from . import methods
from .checks import whole_number
from .inputs import node_mask, pair_positions, usable_network
from .predictors.base import fit
from .predictors.search import quotas, top_pairs
from .ranking.base import order_of, places, point


def missing_links(
    net: Any,
    method: Any = "auto",
    top: int | None = 20,
    per_source: bool = False,
    sources: Any = None,
    targets: Any = None,
    seed: int = 0,
) -> pd.DataFrame:
    """The non-arcs most likely to be missing arcs. Unoriented links are never offered.

    Args:
        net: The network.
        method: A predictor.
        top: How many to list; None lists all. Ties go by the order of the labels.
        per_source: List the ``top`` best of each source, one source after another.
        sources: Labels that the arcs may start from; all by default.
        targets: Labels that the arcs may end at; all by default.
        seed: Fixes the method's random choices.

    Returns:
        Columns ``source``, ``target`` and ``score``, best first.

    >>> web = pd.DataFrame([("grass", "hare"), ("grass", "vole"), ("clover", "hare")])
    >>> missing_links(web, "bifan", top=1)
       source target  score
    0  clover   vole    1.0
    """
    predictor, net = methods.predictor(method), usable_network(net)
    _check(seed, top)
    rows, allowed = (
        np.flatnonzero(node_mask(net, sources)).astype(np.int32),
        node_mask(net, targets),
    )
    quotas(
        net, top, rows, allowed, per_source
    )  # refuse an impossible list before the work of fitting
    pairs, scores = top_pairs(fit(predictor, net, seed), top, rows, allowed, per_source)
    return net.table(pairs, score=scores)


def spurious_links(
    net: Any, method: Any = "auto", top: int | None = 20, seed: int = 0
) -> pd.DataFrame:
    """The ``top`` arcs (None for all) that a predictor believes least.

    Returns:
        Columns ``source``, ``target`` and ``score``, lowest first; ties go by the order of the labels.
    """
    predictor, net = methods.predictor(method), usable_network(net)
    _check(seed, top)
    scores = fit(predictor, net, seed).score(net.arcs)
    lowest = np.argsort(scores, kind="stable")[:top]
    return net.table(net.arcs[lowest], score=scores[lowest])


def score(net: Any, pairs: Any, method: Any = "auto", seed: int = 0) -> np.ndarray:
    """A predictor's score for each of ``pairs``: labels shaped (m, 2), arcs or not."""
    predictor, net = methods.predictor(method), usable_network(net)
    _check(seed)
    pairs = pair_positions(net, pairs)
    return fit(predictor, net, seed).score(pairs) if len(pairs) else np.empty(0)


def orient(
    net: Any, pairs: Any = None, method: Any = "auto", seed: int = 0
) -> pd.DataFrame:
    """Which way each link points.

    Args:
        net: The network.
        pairs: Labels shaped (m, 2), with the ends in either order. They first become unoriented links,
            replacing any arcs between them. By default, the network's own unoriented links.
        method: Any ranking or predictor, or ``"auto"``.
        seed: Fixes the method's random choices, and the shuffle that breaks ties.

    Returns:
        Columns ``source``, ``target`` and ``confidence``, a row for each pair, in order. The confidence
        is the probability that the direction is right, or NaN if the method has none to give.
    """
    orienter, net = methods.orienter(method), usable_network(net)
    _check(seed)
    if pairs is not None:
        pairs = pair_positions(net, pairs)
        net = net.unorient(pairs)
        if not net.n_arcs:
            raise ValueError(
                "These pairs cover every arc, which leaves no direction to go by; ask about fewer."
            )
    elif net.n_unoriented:
        pairs = net.unoriented
    else:
        raise ValueError(
            "The network has no unoriented links; name the links to orient with pairs= (--pairs FILE)."
        )
    arcs, confidence = (
        point(orienter, net, pairs, seed) if len(pairs) else (pairs, np.empty(0))
    )
    return net.table(arcs, confidence=confidence)


def rank(net: Any, method: Any = "recursive", seed: int = 0) -> pd.DataFrame:
    """The nodes in an order that most arcs climb: columns ``node`` and ``rank``, from rank 1 down."""
    ranking, net = methods.ranking(method), usable_network(net)
    _check(seed)
    return pd.DataFrame(
        {
            "node": net.labels.take(order_of(ranking, net, seed)),
            "rank": np.arange(net.n_nodes) + 1,
        }
    )


def feedback_arcs(net: Any, method: Any = "acyclic", seed: int = 0) -> pd.DataFrame:
    """The arcs that point down a ranking, as ``source`` and ``target``. Without them no cycle is left."""
    ranking, net = methods.ranking(method), usable_network(net)
    _check(seed)
    place = places(order_of(ranking, net, seed))
    return net.table(net.arcs[place[net.arcs[:, 0]] < place[net.arcs[:, 1]]])


def explain(net: Any, source: Any, target: Any) -> pd.DataFrame:
    """The local evidence for source → target, a row for each piece.

    Returns:
        Columns ``kind``, ``source``, ``via``, ``peer`` and ``target``. The kinds are ``reverse``
        (target → source), ``transit`` (source → via → target) and ``bifan``
        (source → via ← peer → target).

    >>> web = pd.DataFrame([("grass", "hare"), ("grass", "vole"), ("clover", "hare")])
    >>> explain(web, "clover", "vole")
        kind  source   via   peer target
    0  bifan  clover  hare  grass   vole
    """
    net = usable_network(net)
    pair = pair_positions(net, [(source, target)])
    i, j = pair[0]
    vias, peers = (
        np.setdiff1d(net.adjacency[[i]].indices, j),
        np.setdiff1d(net.adjacency[:, [j]].nonzero()[0], i),
    )
    peer, via = net.adjacency[peers][:, vias].nonzero()
    transit, reverse = np.intersect1d(vias, peers), int(net.has_arc(pair[:, ::-1])[0])
    labels = np.r_[
        net.labels.to_numpy(object), [None]
    ]  # so that position -1 is "no node"
    table = net.table(np.repeat(pair, reverse + len(transit) + len(via), axis=0))
    table.insert(
        0,
        "kind",
        np.repeat(["reverse", "transit", "bifan"], [reverse, len(transit), len(via)]),
    )
    table.insert(2, "via", labels[np.r_[np.full(reverse, -1), transit, vias[via]]])
    table.insert(
        3, "peer", labels[np.r_[np.full(reverse + len(transit), -1), peers[peer]]]
    )
    return table


def _check(seed: int, top: int | None = None) -> None:
    whole_number("seed", seed, 0)
    if top is not None:
        whole_number("top", top, 1)
