"""AUC, precision and conformity. Ties are always shared evenly."""

from typing import Any

import numpy as np

from .. import methods
from ..checks import whole_number
from ..compute import in_threads
from ..inputs import usable_network
from ..network import Network
from ..predictors.base import Scorer
from ..predictors.search import top_pairs
from ..ranking.base import point
from ..splits import non_arcs

EXACT_WORK = 2 * 10**10
SAMPLE = 200_000  # of hidden arcs and of non-arcs, where all pairs are too many
MOST_SOURCES, SAMPLED_SOURCES = 100_000, 10_000


def auc(positive: np.ndarray, negative: np.ndarray) -> float:
    """The chance that a positive outscores a negative, with a tie counted half.

    >>> auc(np.array([3, 1]), np.array([1, 0]))
    0.875
    """
    return float(_shares_beaten(positive, negative).mean())


def spurious_metrics(scorer: Scorer, added: np.ndarray) -> dict[str, float]:
    """How well a predictor, fitted to a network with these arcs added, puts them last."""
    doubt = -scorer.score(scorer.net.arcs)
    false = np.sort(doubt[scorer.net.with_arcs(added).has_arc(scorer.net.arcs)])
    return _from_counts(false, _above_and_level(false, doubt), len(doubt))


def missing_metrics(
    scorer: Scorer, hidden: np.ndarray, whole: Network, seed: int
) -> dict[str, float]:
    """How well a predictor, fitted to ``whole`` without the ``hidden`` arcs, puts them first."""
    if not whole.n_non_arcs:
        raise ValueError(
            "The network has no non-arcs to compare hidden arcs with; use one that is not complete."
        )
    n, rows = whole.n_nodes, np.arange(whole.n_nodes, dtype=np.int32)
    if scorer.scouts(n * n) or scorer.work(rows, n) > EXACT_WORK:
        return _estimates(scorer, hidden, whole, np.random.default_rng(seed))
    net, positive = scorer.net, np.sort(scorer.score(hidden))
    values, which = np.unique(positive, return_inverse=True)

    def tally(rows: np.ndarray) -> tuple[np.ndarray, int]:
        counts, seen = np.zeros((2, len(values)), np.int64), 0
        for scores, weights in scorer.census(rows):
            counts += _above_and_level(values, scores, weights)
            seen += len(scores) if weights is None else int(weights.sum())
        return counts, seen

    counts, seen = zip(*in_threads(tally, np.array_split(rows, 2)), strict=True)
    zeros = _above_and_level(
        values, np.zeros(1), np.array([net.n_non_arcs - sum(seen)])
    )
    return _from_counts(positive, (sum(counts) + zeros)[:, which], net.n_non_arcs)


def conformity(method: Any, net: Network, arcs: np.ndarray, seed: int) -> float:
    """The share of these arcs that a method, given ``net``, points the right way."""
    return float(np.mean(point(method, net, arcs, seed)[0][:, 0] == arcs[:, 0]))


def global_conformity(net: Any, method: Any = "recursive", seed: int = 0) -> float:
    """The share of one-way arcs that point up a ranking of the whole network.

    The ranking has seen these arcs, so this measures fit. ``evaluate`` measures prediction.
    """
    ranking, net = methods.ranking(method), usable_network(net)
    whole_number("seed", seed, 0)
    if not net.one_way.any():
        raise ValueError(
            "Every arc is part of a mutual pair; conformity needs a network with one-way arcs."
        )
    return conformity(ranking, net, net.arcs[net.one_way], seed)


def _above_and_level(
    values: np.ndarray, scores: np.ndarray, weights: np.ndarray | None = None
) -> np.ndarray:
    """Two rows: how many of the scores exceed each value, and how many equal it."""
    ascending = np.sort(scores)
    below, up_to, total = (
        np.searchsorted(ascending, values),
        np.searchsorted(ascending, values, "right"),
        len(scores),
    )
    if weights is not None:
        running = np.r_[0, np.cumsum(weights[np.argsort(scores)])]
        below, up_to, total = running[below], running[up_to], running[-1]
    return np.array([total - up_to, up_to - below])


def _shares_beaten(positive: np.ndarray, negative: np.ndarray) -> np.ndarray:
    above, level = _above_and_level(positive, negative)
    return 1 - (above + level / 2) / len(negative)


def _from_counts(
    positive: np.ndarray, counts: np.ndarray, candidates: int
) -> dict[str, float]:
    """Both metrics, from where each positive stands among all the candidates, positives included."""
    (above, level), length = counts, len(positive)
    lost = (
        above + level / 2
    ).sum() - length**2 / 2  # less the positives' comparisons with one another
    in_top = np.clip((length - above) / level, 0, 1)
    return {
        "auc": float(1 - lost / (length * (candidates - length))),
        "precision": float(in_top.mean()),
    }


def _estimates(
    scorer: Scorer, hidden: np.ndarray, whole: Network, rng: np.random.Generator
) -> dict[str, float]:
    """AUC from a sample, and the precision of the list that ``missing_links`` would give."""
    positive, negative = (
        scorer.score(rng.permutation(hidden)[:SAMPLE]),
        scorer.score(non_arcs(whole, SAMPLE, rng)),
    )
    wins, losses = (
        _shares_beaten(positive, negative),
        _shares_beaten(negative, positive),
    )
    rows = np.arange(whole.n_nodes, dtype=np.int32)
    if len(rows) > MOST_SOURCES:
        rows = np.sort(rng.choice(rows, SAMPLED_SOURCES, replace=False))
    length = max(1, int(np.isin(hidden[:, 0], rows).sum()))
    best, _ = top_pairs(
        scorer, length, rows, np.ones(whole.n_nodes, bool), per_source=False
    )
    # Against the exact AUC of this split, so a side that was taken whole adds no error.
    variance = wins.var() * (1 / len(wins) - 1 / len(hidden)) + losses.var() * (
        1 / len(losses) - 1 / whole.n_non_arcs
    )
    return {
        "auc": float(wins.mean()),
        "precision": float(whole.has_arc(best).mean()),
        "auc_se": float(variance**0.5),
    }
