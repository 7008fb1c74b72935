"""Candidate generation: cheap scorers that shortlist the pairs of a large network."""

from collections.abc import Iterator

import numpy as np
import scipy.sparse as sp

from ..network import Network
from ..predictors.base import Scored, Scorer
from ..predictors.local import PreferentialAttachment
from .walks import Walk

NEWCOMER_PAIRS = 200_000  # shared among the newcomers, for each direction
SOME_RECIPROCITY = 0.1  # mutual pairs, credited to a node that has none


def nearby(net: Network) -> list[Scorer]:
    """Scorers that favour short walks, busy ends, and replies."""
    return [
        Walk(net, "><>"),
        Walk(net.undirected, ">>"),
        Walk(net, "><>", split=False),
        Walk(net, ">>"),
        PreferentialAttachment(net),
        _replies(net),
    ]


def for_newcomers(scorer: Scorer, is_new: np.ndarray) -> Scorer:
    """Each newcomer with as many of the busiest nodes as can be afforded."""
    net, new = scorer.net, np.flatnonzero(is_new)
    count = max(1, NEWCOMER_PAIRS // len(new))
    senders = np.argsort(-net.out_degree, kind="stable")[:count]
    receivers = np.argsort(-net.in_degree, kind="stable")[:count]
    pairs = np.r_[
        _all_pairs(new, receivers), _all_pairs(senders[~is_new[senders]], new)
    ]
    pairs = pairs[net.is_non_arc(pairs)]
    return Listed(net, pairs, scorer.score(pairs))


def _replies(net: Network) -> Scorer:
    """The reverse of each one-way arc, best where both ends tend to return arcs."""
    pairs = net.arcs[net.one_way, ::-1]
    mutual = net.mutual_degree + SOME_RECIPROCITY
    returning = mutual / (net.in_degree + 1)
    returned = mutual / (net.out_degree + 1)
    return Listed(net, pairs, returning[pairs[:, 0]] * returned[pairs[:, 1]])


def _all_pairs(sources: np.ndarray, targets: np.ndarray) -> np.ndarray:
    return np.c_[np.repeat(sources, len(targets)), np.tile(targets, len(sources))]


class Listed(Scorer):
    """Offers some distinct non-arcs, whose scores are known."""

    def __init__(self, net: Network, pairs: np.ndarray, scores: np.ndarray) -> None:
        super().__init__(net)
        self.table = sp.csr_array((scores, pairs.T), shape=net.adjacency.shape)

    def work(self, rows: np.ndarray, n_targets: int) -> float:
        return self.table.nnz

    def scan(
        self, rows: np.ndarray, allowed: np.ndarray, floor: float, most: int
    ) -> Iterator[Scored]:
        found = self.table[rows].tocoo()
        pairs = np.column_stack([rows[found.row], found.col]).astype(np.int32)
        yield pairs[allowed[found.col]], found.data[allowed[found.col]]
