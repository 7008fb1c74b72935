"""The questions that users ask, each in one call: labels in, tables out.

Everywhere, ``net`` is a ``Network``, a dataset's name or anything that ``read`` takes,
and ``method`` is a name or an object. The same network and ``seed`` always give the
same answer.
"""

from typing import Any

import numpy as np
import pandas as pd

from . import methods
from .checks import whole_number
from .inputs import pair_positions, usable_network
from .model import Model
from .network import Events, Network
from .ranking.base import order_of, places, point

RECENT_EVENTS = 5  # how many ``explain`` gives for each end of a pair


def missing_links(
    net: Any,
    method: Any = "auto",
    top: int | None = 20,
    per_source: bool = False,
    sources: Any = None,
    targets: Any = None,
    seed: int = 0,
    *,
    per_target: bool = False,
    replies: bool = True,
) -> pd.DataFrame:
    """The non-arcs that are most likely to be missing arcs.

    A higher score means a likelier arc. What else it means depends on the method:

    - ``auto`` learns from the network itself. Its score is the probability that the
      pair is a missing arc, if a tenth of the true arcs are missing at random. If the
      network has times, it is the probability that the arc appears within a horizon,
      which is stated on stderr and kept in the table's ``attrs["horizon"]``.
    - ``block_model`` gives the probability of an arc between nodes of the pair's
      groups, averaged over the likely groupings.
    - The other scores are not probabilities, and only their order matters.
      ``common_neighbors`` counts the two-step paths. ``jaccard``, ``salton``,
      ``sorensen``, ``hub_promoted``, ``hub_depressed`` and ``leicht_holme_newman``
      divide that count by the ends' degrees, and ``adamic_adar`` and
      ``resource_allocation`` discount the paths through busy nodes.
      ``common_successors``, ``common_predecessors`` and ``feedback`` count two steps
      in the other directions, and ``bifan`` counts three.
      ``preferential_attachment`` multiplies the degrees. ``katz`` and
      ``personalized_pagerank`` sum walks of every length, and ``hope`` is a low-rank
      version of ``katz``.

    Args:
        net: A ``Network``, a dataset's name, or anything that ``read`` takes.
        method: One of the names above, or an object with ``fit(net, seed)``.
        top: How many to list; None lists all. Ties go by the order of the labels.
        per_source: List the ``top`` best of each source, one after another.
        sources: The labels that the arcs may start from; all by default.
        targets: The labels that the arcs may end at; all by default.
        seed: Fixes the method's random choices.
        per_target: List the ``top`` best of each target, such as each consumer's
            foods in a food web.
        replies: Whether to list the reverse of a one-way arc.

    Returns:
        Columns ``source``, ``target`` and ``score``, best first. Unoriented links are
        never listed. To ask more than once, use ``fit``.

    Examples:
        >>> import dirlink_core as dl
        >>> arcs = [("grass", "hare"), ("grass", "vole"), ("clover", "hare")]
        >>> dl.missing_links(dl.read(arcs, format="edges"), "bifan", top=1)
           source target  score
        0  clover   vole    1.0
    """
    model = Model(net, method, seed)
    return model.missing_links(top, per_source, per_target, sources, targets, replies)


def spurious_links(
    net: Any, method: Any = "auto", top: int | None = 20, seed: int = 0
) -> pd.DataFrame:
    """The arcs that a predictor believes least.

    Args:
        net: A ``Network``, a dataset's name, or anything that ``read`` takes.
        method: A predictor or its name; ``missing_links`` lists them.
        top: How many to list; None lists all. Ties go by the order of the labels.
        seed: Fixes the method's random choices.

    Returns:
        Columns ``source``, ``target`` and ``score``, lowest first, and ``weight`` if
        the network has weights.

    Examples:
        >>> import dirlink_core as dl
        >>> arcs = [("grass", "hare"), ("grass", "vole"), ("hare", "fox")]
        >>> web = dl.read(arcs, format="edges")
        >>> dl.spurious_links(web, "preferential_attachment", top=1)
          source target  score
        0   hare    fox    1.0
    """
    return Model(net, method, seed).spurious_links(top)


def score(net: Any, pairs: Any, method: Any = "auto", seed: int = 0) -> np.ndarray:
    """A predictor's scores for any pairs, arcs or not.

    Args:
        net: A ``Network``, a dataset's name, or anything that ``read`` takes.
        pairs: Labels shaped (m, 2), or a table of sources and targets.
        method: A predictor or its name; ``missing_links`` lists them.
        seed: Fixes the method's random choices.

    Returns:
        A score for each pair, in order.

    Examples:
        >>> import dirlink_core as dl
        >>> chain = dl.read([("a", "b"), ("b", "c")], format="edges")
        >>> dl.score(chain, [("a", "c"), ("c", "a")], "common_neighbors")
        array([1., 0.])
    """
    return Model(net, method, seed).score(pairs)


def orient(
    net: Any, pairs: Any = None, method: Any = "auto", seed: int = 0
) -> pd.DataFrame:
    """Which way each link points.

    Args:
        net: A ``Network``, a dataset's name, or anything that ``read`` takes.
        pairs: Labels shaped (m, 2), with the ends in either order. They first become
            unoriented links, in place of any arcs between them. By default, the
            network's own unoriented links.
        method: ``"auto"``, or any other predictor or ranking.
        seed: Fixes the method's random choices, and the shuffle that breaks ties.

    Returns:
        Columns ``source``, ``target`` and ``confidence``, with a row for each pair, in
        order. The confidence is the probability that the direction is right, or NaN
        if the method has none to give.

    Examples:
        >>> import dirlink_core as dl
        >>> chain = dl.read([("a", "b"), ("b", "c")], format="edges")
        >>> dl.orient(chain, [("c", "a")], "springrank")
          source target  confidence
        0      a      c         NaN
    """
    orienter = methods.orienter(method)
    whole_number("seed", seed, 0)
    net = usable_network(net)
    if pairs is not None:
        pairs = pair_positions(net, pairs)
        net = net.unorient(pairs)
        if not net.n_arcs:
            raise ValueError(
                "These pairs cover every arc, which leaves no direction to go by; "
                "ask about fewer."
            )
    elif net.n_unoriented:
        pairs = net.unoriented
    else:
        raise ValueError(
            "The network has no unoriented links; name the links to orient with "
            "pairs= (--pairs FILE)."
        )
    if not len(pairs):
        return net.table(pairs, confidence=np.empty(0))
    arcs, confidence = point(orienter, net, pairs, seed)
    return net.table(arcs, confidence=confidence)


def rank(net: Any, method: Any = "recursive", seed: int = 0) -> pd.DataFrame:
    """The nodes, in an order that most arcs climb.

    Args:
        net: A ``Network``, a dataset's name, or anything that ``read`` takes.
        method: ``recursive``, ``acyclic``, ``springrank``, ``pagerank``,
            ``degree_difference``, ``in_degree``, ``out_degree``, or an object with
            ``order(net, seed)``.
        seed: Fixes the method's random choices, and the shuffle that breaks ties.

    Returns:
        Columns ``node`` and ``rank``, from rank 1 down. Arcs point towards rank 1.

    Examples:
        >>> import dirlink_core as dl
        >>> dl.rank(dl.read([("grass", "hare"), ("hare", "fox")], format="edges"))
            node  rank
        0    fox     1
        1   hare     2
        2  grass     3
    """
    net, order = _ranked(net, method, seed)
    ranks = np.arange(net.n_nodes) + 1
    return pd.DataFrame({"node": net.labels.take(order), "rank": ranks})


def feedback_arcs(net: Any, method: Any = "acyclic", seed: int = 0) -> pd.DataFrame:
    """The arcs that point down a ranking. Without them, no cycle is left.

    Args:
        net: A ``Network``, a dataset's name, or anything that ``read`` takes.
        method: A ranking or its name; ``rank`` lists them.
        seed: Fixes the method's random choices, and the shuffle that breaks ties.

    Returns:
        Columns ``source`` and ``target``.

    Examples:
        >>> import dirlink_core as dl
        >>> arcs = [("a", "b"), ("b", "d"), ("a", "c"), ("c", "d"), ("d", "a")]
        >>> dl.feedback_arcs(dl.read(arcs, format="edges"))
          source target
        0      d      a
    """
    net, order = _ranked(net, method, seed)
    source_place, target_place = places(order)[net.arcs.T]
    return net.table(net.arcs[source_place < target_place])


def _ranked(net: Any, method: Any, seed: int) -> tuple[Network, np.ndarray]:
    """The network, and its positions from rank 1 down."""
    ranking = methods.ranking(method)
    whole_number("seed", seed, 0)
    net = usable_network(net)
    return net, order_of(ranking, net, seed)


def explain(net: Any, source: Any, target: Any) -> pd.DataFrame:
    """The local evidence for the arc source → target, with a row for each piece.

    Args:
        net: A ``Network``, a dataset's name, or anything that ``read`` takes.
        source: The label that the arc would start from.
        target: The label that it would end at.

    Returns:
        Columns ``kind``, ``source``, ``via``, ``peer`` and ``target``. The kinds are:

        - ``reverse``: target → source.
        - ``transit``: source → via → target.
        - ``bifan``: source → via ← peer → target.
        - ``trait``, if the network has traits: the further columns ``trait``,
          ``source_value`` and ``target_value`` give one of them at both ends.
        - ``event``, if it has times: ``event_source`` → ``event_target`` was seen at
          ``time``, with any ``weight``. They are the latest five between the two
          ends, and each end's latest five with other nodes, newest first.

    Examples:
        >>> import dirlink_core as dl
        >>> arcs = [("grass", "hare"), ("grass", "vole"), ("clover", "hare")]
        >>> dl.explain(dl.read(arcs, format="edges"), "clover", "vole")
            kind  source   via   peer target
        0  bifan  clover  hare  grass   vole
    """
    net = usable_network(net)
    pair = pair_positions(net, [(source, target)])
    i, j = pair[0]
    parts = [_paths_between(net, i, j)]
    if net.traits is not None:
        parts.append(_traits_of(net.traits, i, j))
    if net.events is not None:
        parts.append(_recent_events(net, net.events, i, j))
    table = pd.concat(parts, ignore_index=True)
    ends = net.table(np.repeat(pair, len(table), axis=0))
    table.insert(1, "source", ends["source"])
    table.insert(4, "target", ends["target"])
    return table


def _paths_between(net: Network, i: int, j: int) -> pd.DataFrame:
    """The reverse arc, the transit nodes and the bi-fans of i → j."""
    vias = np.setdiff1d(net.adjacency[[i]].indices, j)
    predecessors, _ = net.adjacency[:, [j]].nonzero()
    peers = np.setdiff1d(predecessors, i)
    transit = np.intersect1d(vias, peers)
    peer, via = net.adjacency[peers][:, vias].nonzero()
    n_reverse = int(net.adjacency[j, i])

    counts = [n_reverse, len(transit), len(via)]
    labels = np.append(net.labels.to_numpy(object), [None])  # so that -1 is no node
    via = np.r_[np.full(n_reverse, -1), transit, vias[via]]
    peer = np.r_[np.full(n_reverse + len(transit), -1), peers[peer]]
    kinds = np.repeat(["reverse", "transit", "bifan"], counts)
    return pd.DataFrame({"kind": kinds, "via": labels[via], "peer": labels[peer]})


def _traits_of(traits: pd.DataFrame, i: int, j: int) -> pd.DataFrame:
    """Every trait, with its value at both ends."""
    of_source, of_target = traits.iloc[[i, j]].to_numpy(object)
    values = {"source_value": of_source, "target_value": of_target}
    return pd.DataFrame({"kind": "trait", "trait": traits.columns, **values})


def _recent_events(net: Network, events: Events, i: int, j: int) -> pd.DataFrame:
    """The latest events between two nodes, and of each with others, newest first."""
    touches_i = (net.arcs == i).any(axis=1)[events.arc]
    touches_j = (net.arcs == j).any(axis=1)[events.arc]
    groups = touches_i & touches_j, touches_i & ~touches_j, touches_j & ~touches_i
    latest = [np.flatnonzero(group)[-RECENT_EVENTS:] for group in groups]
    recent = events.select(np.sort(np.concatenate(latest))[::-1])

    # As objects, since the blanks in other rows would turn integers into floats.
    table = net.table(net.arcs[recent.arc]).astype(object)
    table = table.add_prefix("event_")
    are_whole = recent.time.dtype.kind in "iu"
    table["time"] = pd.array(recent.time) if are_whole else recent.time
    if recent.weight is not None:
        table["weight"] = recent.weight
    return table.assign(kind="event")
