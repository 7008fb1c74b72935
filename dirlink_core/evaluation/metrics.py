"""How well a fitted method does in an exam. ``formulas.py`` defines each measure."""

from typing import Any

import numpy as np

from .. import methods
from ..checks import whole_number
from ..inputs import usable_network
from ..network import Network
from ..predictors.base import Scorer
from ..predictors.local import PreferentialAttachment
from ..ranking.base import point
from .estimates import estimate
from .exams import Block, Exam
from .formulas import auc as auc
from .formulas import average_precision as average_precision
from .formulas import grouped_auc
from .formulas import matched_auc as matched_auc
from .formulas import mrr as mrr
from .formulas import precision as precision
from .tally import Tally, tally_non_arcs

EXACT_WORK = 2 * 10**10  # steps of about a nanosecond; past this, pairs are sampled


def missing_metrics(
    scorer: Scorer, hidden: np.ndarray, whole: Network, seed: int
) -> dict[str, float]:
    """How well a predictor puts hidden arcs above all the non-arcs.

    Args:
        scorer: A predictor that was fitted to ``whole`` without the hidden arcs.
        hidden: Those arcs, as (m, 2) positions.
        whole: The network with them.
        seed: Fixes the samples, if the pairs are too many to score.

    Returns:
        The five measures by name, and ``auc_se`` if they come from samples.

    Examples:
        >>> import numpy as np
        >>> import dirlink_core as dl
        >>> from dirlink_core import methods, splits
        >>> from dirlink_core.evaluation.metrics import missing_metrics
        >>> web = dl.datasets.load("serengeti")
        >>> seen, hidden = splits.hide_arcs(web, 0.1, np.random.default_rng(0))
        >>> scorer = methods.predictor("bifan").fit(seen, seed=0)
        >>> round(missing_metrics(scorer, hidden, web, seed=0)["auc"], 2)
        0.96
    """
    exam = Exam(scorer.net, hidden, whole, (Block.everything(whole),))
    return mark_missing(scorer, exam, seed)


def spurious_metrics(scorer: Scorer, added: np.ndarray) -> dict[str, float]:
    """How well a predictor puts false arcs below all the true ones.

    Args:
        scorer: A predictor that was fitted to a network with false arcs.
        added: Those arcs, as (m, 2) positions.

    Returns:
        The five measures by name.

    Examples:
        Four arcs make a bi-fan, and the fifth is false.

        >>> import dirlink_core as dl
        >>> from dirlink_core.evaluation.metrics import spurious_metrics
        >>> from dirlink_core.methods import predictor
        >>> arcs = [(0, 2), (0, 3), (1, 2), (1, 3), (3, 0)]
        >>> net = dl.Network.from_positions(range(4), arcs)
        >>> spurious_metrics(predictor("bifan").fit(net, 0), net.arcs[-1:])["auc"]
        1.0
    """
    net = scorer.net
    return mark_spurious(scorer, Exam(net, added, net, (Block.everything(net),)))


def conformity(method: Any, net: Network, arcs: np.ndarray, seed: int) -> float:
    r"""The share of some arcs that a method points the right way.

    .. math:: C = (\text{arcs pointed rightly}) / (\text{arcs asked about})

    Args:
        method: A ranking or a predictor, as an object.
        net: The network that the method is given.
        arcs: The true arcs, as (m, 2) positions. The method gets only their ends.
        seed: Fixes the method's random choices, and the shuffle that breaks ties.

    Returns:
        A number from 0 to 1. Guessing gets one half.

    Examples:
        >>> import dirlink_core as dl
        >>> from dirlink_core.evaluation.metrics import conformity
        >>> chain = dl.Network.from_positions(range(3), [(0, 1), (1, 2)])
        >>> conformity(dl.SpringRank(), chain, chain.arcs, seed=0)
        1.0

    References:
        Guo, Yang & Zhou (2012).
    """
    pointed, _ = point(method, net, arcs, seed)
    return float(np.mean(pointed[:, 0] == arcs[:, 0]))


def global_conformity(net: Any, method: Any = "recursive", seed: int = 0) -> float:
    """The share of one-way arcs that point up a ranking of the whole network.

    The ranking has seen these arcs, so this measures fit. ``evaluate`` measures
    prediction.

    Args:
        net: The network.
        method: A ranking.
        seed: Fixes the method's random choices, and the shuffle that breaks ties.

    Returns:
        A number from 0 to 1.

    Examples:
        >>> import dirlink_core as dl
        >>> dl.global_conformity(dl.datasets.load("serengeti"), "acyclic")
        1.0

    References:
        Guo, Yang & Zhou (2012).
    """
    ranking, net = methods.ranking(method), usable_network(net)
    whole_number("seed", seed, 0)
    if not net.one_way.any():
        raise ValueError(
            "Every arc is part of a mutual pair; "
            "conformity needs a network with one-way arcs."
        )
    return conformity(ranking, net, net.arcs[net.one_way], seed)


def mark_missing(scorer: Scorer, exam: Exam, seed: int) -> dict[str, float]:
    """The measures for any exam of hidden arcs: exact if that is affordable."""
    if not exam.n_non_arcs:
        raise ValueError(
            "There are no non-arcs to compare hidden arcs with; use a network that "
            "is not complete, and allow enough sources and targets."
        )
    n_pairs = sum(block.n_pairs for block in exam.blocks)
    work = sum(scorer.work(block.rows, block.targets.sum()) for block in exam.blocks)
    if scorer.candidate_generators(n_pairs) or work > EXACT_WORK:
        return estimate(scorer, exam, seed)
    return tally_non_arcs(scorer, exam).measures()


def mark_spurious(scorer: Scorer, exam: Exam) -> dict[str, float]:
    """The measures for any exam of false arcs, which should score lowest."""
    net = exam.seen
    arcs = net.arcs[exam.covers(net.arcs)]
    is_false = exam.is_changed(arcs)
    if is_false.all():
        raise ValueError(
            "There are no true arcs to compare false ones with; check that both "
            "releases run the same way, and allow enough sources and targets."
        )
    false, true = arcs[is_false], arcs[~is_false]
    doubt = -scorer.score(arcs)
    del arcs  # at ten million arcs, every copy counts
    positive, negative = doubt[is_false], doubt[~is_false]
    tally = Tally(net.n_nodes, false, positive)
    tally.add(true, negative, np.ones(len(true), np.int8))

    # True arcs cannot be made by crossing, so a false arc meets the true ones whose
    # ends are just as busy.
    busy = PreferentialAttachment(net).score
    matched = grouped_auc(positive, negative, busy(false), busy(true))
    return tally.measures() | {"matched_auc": matched}
