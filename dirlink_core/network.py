"""The one data structure: labelled nodes, arcs, and links whose direction is unknown."""

from __future__ import annotations

import difflib
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property
from typing import TYPE_CHECKING, Any

import numpy as np
import pandas as pd
import scipy.sparse as sp

if TYPE_CHECKING:
    import networkx as nx

# Neighbour lists as compiled code takes them: node i's are nodes[starts[i]:starts[i + 1]], ascending.
Lists = tuple[np.ndarray, np.ndarray]

NO_PAIRS = np.empty((0, 2), np.int32)


@dataclass(frozen=True, eq=False, repr=False)
class Network:
    """An immutable directed network without loops or repeated arcs. Get one from ``read``.

    Attributes:
        labels: The node labels, sorted. A node's *position* is its place here.
        adjacency: A sparse matrix of ones; entry (i, j) is the arc i → j.
        unoriented: Positions (i, j), i < j, of the links that exist but have no known direction.
        notes: What happened to the rows of the input, such as ``"2 loops dropped"``.

    >>> net = Network.from_positions(["fox", "grass", "hare"], [(1, 2), (2, 0), (2, 0)])
    >>> net
    <Network: 3 nodes, 2 arcs (such as grass → hare); 0 loops dropped; 1 repeat merged>
    """

    labels: pd.Index
    adjacency: sp.csr_array
    unoriented: np.ndarray
    notes: tuple[str, ...] = ()

    def __post_init__(self) -> None:
        for array in (
            self.adjacency.data,
            self.adjacency.indices,
            self.adjacency.indptr,
            self.unoriented,
        ):
            array.flags.writeable = False

    def __reduce__(self) -> tuple:
        # Workers get the fields alone, without the cached views.
        return Network, (self.labels, self.adjacency, self.unoriented, self.notes)

    @classmethod
    def from_positions(
        cls,
        labels: Any,
        arcs: Any,
        unoriented: Any = NO_PAIRS,
        notes: Iterable[str] = (),
    ) -> Network:
        """Build a network from distinct labels in any order, and (m, 2) positions in those labels.

        Loops are dropped and repeats merged, and the notes count both. An unoriented link beside
        an arc between the same nodes is a repeat, since its direction is known.
        """
        labels = pd.Index(labels, tupleize_cols=False)
        try:
            order = labels.argsort()
        except TypeError:
            order = np.argsort([f"{type(label).__name__} {label}" for label in labels])
        position = np.empty(len(labels), np.int32)
        position[order] = np.arange(len(labels))
        arcs, links = (
            position[np.reshape(pairs, (-1, 2))] if len(pairs) else NO_PAIRS
            for pairs in (arcs, unoriented)
        )
        loops = sum(
            int(np.count_nonzero(pairs[:, 0] == pairs[:, 1])) for pairs in (arcs, links)
        )
        adjacency, kept = _clean(len(labels), arcs, links)
        repeats = len(arcs) + len(links) - loops - adjacency.nnz - len(kept)
        account = (
            f"{counted(loops, 'loop')} dropped",
            f"{counted(repeats, 'repeat')} merged",
        )
        return cls(labels[order], adjacency, kept, (*account, *notes))

    def with_arcs(
        self, arcs: np.ndarray, unoriented: np.ndarray | None = None
    ) -> Network:
        """The same nodes with other arcs and, if given, other unoriented links; both as positions."""
        return Network(
            self.labels,
            *_clean(
                self.n_nodes,
                arcs,
                self.unoriented if unoriented is None else unoriented,
            ),
        )

    def unorient(self, pairs: np.ndarray) -> Network:
        """A copy in which these pairs of positions are linked, and their direction is unknown."""
        asked = _matrix(self.n_nodes, np.r_[pairs, pairs[:, ::-1]])
        return self.with_arcs(
            self.arcs[~_holds(asked, self.arcs)], np.r_[self.unoriented, pairs]
        )

    @property
    def n_nodes(self) -> int:
        """The number of nodes, isolated ones included."""
        return len(self.labels)

    @property
    def n_arcs(self) -> int:
        """The number of arcs; a mutual pair counts as two."""
        return self.adjacency.nnz

    @property
    def n_unoriented(self) -> int:
        """The number of links whose direction is unknown."""
        return len(self.unoriented)

    @property
    def n_non_arcs(self) -> int:
        """The number of ordered pairs that could be a missing arc."""
        return self.n_nodes * (self.n_nodes - 1) - self.n_arcs - 2 * self.n_unoriented

    @cached_property
    def arcs(self) -> np.ndarray:
        """The arcs as (m, 2) positions, sorted."""
        return _frozen(_pairs(self.adjacency))

    @cached_property
    def one_way(self) -> np.ndarray:
        """For each of ``arcs``, whether its reverse is absent."""
        mutual = self.adjacency + self.adjacency.multiply(self.adjacency.T)
        return _frozen(mutual.data == 1)

    @cached_property
    def out_degree(self) -> np.ndarray:
        """Each node's number of successors."""
        return _frozen(np.diff(self.adjacency.indptr).astype(np.int64))

    @cached_property
    def in_degree(self) -> np.ndarray:
        """Each node's number of predecessors."""
        return _frozen(np.bincount(self.adjacency.indices, minlength=self.n_nodes))

    @cached_property
    def mutual_degree(self) -> np.ndarray:
        """Each node's number of mutual pairs."""
        return _frozen(np.bincount(self.arcs[~self.one_way, 0], minlength=self.n_nodes))

    @cached_property
    def successors(self) -> Lists:
        """Each node's successors, as compiled code takes them."""
        return lists(self.adjacency)

    @cached_property
    def predecessors(self) -> Lists:
        """Each node's predecessors, likewise."""
        return lists(self.adjacency.T.tocsr())

    @cached_property
    def taken(self) -> sp.csr_array:
        """The pairs that cannot be missing, which are the arcs and the unoriented links both ways."""
        if not self.n_unoriented:
            return self.adjacency
        return _matrix(
            self.n_nodes, np.r_[self.arcs, self.unoriented, self.unoriented[:, ::-1]]
        )

    @cached_property
    def undirected(self) -> Network:
        """The same nodes, with a pair of mutual arcs for every arc and unoriented link."""
        both = self.taken + self.taken.T
        both.data[:] = 1
        net = Network(self.labels, both, NO_PAIRS)
        vars(net)["predecessors"] = (
            net.successors
        )  # they are the same, so spare the transpose
        return net

    @staticmethod
    def keys(pairs: np.ndarray) -> np.ndarray:
        """One integer for each of (m, 2) positions, which sorts as the pairs do."""
        keys = pairs[:, 0].astype(np.int64)
        keys <<= 32
        keys |= pairs[:, 1]
        return keys

    def has_arc(self, pairs: np.ndarray) -> np.ndarray:
        """For each of (m, 2) positions, whether it is an arc."""
        return _holds(self.adjacency, pairs)

    def is_non_arc(self, pairs: np.ndarray) -> np.ndarray:
        """For each of (m, 2) positions, whether it could be a missing arc."""
        return (pairs[:, 0] != pairs[:, 1]) & ~_holds(self.taken, pairs)

    def positions(self, labels: Iterable) -> np.ndarray:
        """The positions of these labels. The number 7 also finds the label ``"7"``, and the reverse."""
        asked = pd.Index(
            labels if isinstance(labels, np.ndarray) else list(labels),
            tupleize_cols=False,
        )
        found = self.labels.get_indexer(asked)
        if (found < 0).any():
            as_text = self.labels.map(str)
            if as_text.is_unique:
                found[found < 0] = as_text.get_indexer(asked[found < 0].map(str))
            for label in asked[found < 0][:1].tolist():
                close = difflib.get_close_matches(str(label), as_text[:100_000], n=1)
                hint = (
                    f"did you mean {close[0]!r}?"
                    if close
                    else f"its labels look like {self.labels[:3].tolist()}."
                )
                raise ValueError(f"The network has no node {label!r}; {hint}")
        return found.astype(np.int32)

    def table(self, pairs: np.ndarray, **columns: np.ndarray) -> pd.DataFrame:
        """Pairs of positions as a table of labels, with any further columns."""
        ends = {
            "source": self.labels.take(pairs[:, 0]),
            "target": self.labels.take(pairs[:, 1]),
        }
        return pd.DataFrame(ends | columns, copy=False)

    def to_pandas(self) -> pd.DataFrame:
        """The arcs, as columns ``source`` and ``target``."""
        return self.table(self.arcs)

    def to_networkx(self) -> nx.DiGraph:
        """The nodes and arcs as a DiGraph; unoriented links are listed in ``graph["unoriented"]``."""
        import networkx as nx

        graph = nx.DiGraph()
        graph.add_nodes_from(self.labels)
        graph.add_edges_from(self.to_pandas().itertuples(index=False, name=None))
        if self.n_unoriented:
            graph.graph["unoriented"] = list(
                self.table(self.unoriented).itertuples(index=False, name=None)
            )
        return graph

    def summary(self) -> str:
        """One line that accounts for every row of the input, with an arc to check the direction by."""
        text = f"{counted(self.n_nodes, 'node')}, {counted(self.n_arcs, 'arc')}"
        if self.n_arcs:
            source, target = np.argmax(self.out_degree > 0), self.adjacency.indices[0]
            text += f" (such as {self.labels[source]} → {self.labels[target]})"
        if self.n_unoriented:
            text += f", {counted(self.n_unoriented, 'unoriented link')}"
        return "; ".join([text, *self.notes])

    def __repr__(self) -> str:
        return f"<Network: {self.summary()}>"


def counted(count: int, noun: str) -> str:
    """A count with its noun, such as ``1 arc`` or ``2,345 arcs``."""
    return f"{count:,} {noun}{'' if count == 1 else 's'}"


def lists(matrix: sp.csr_array) -> Lists:
    """A matrix's rows as neighbour lists, always of one type so that each kernel compiles once."""
    # Unsigned nodes spare numba its check for negative indices.
    return _frozen(np.asarray(matrix.indptr, np.int32)), _frozen(
        np.asarray(matrix.indices, np.int32).view(np.uint32)
    )


def _frozen(array: np.ndarray) -> np.ndarray:
    array.flags.writeable = False
    return array


def _matrix(n: int, pairs: np.ndarray) -> sp.csr_array:
    """A matrix with a one for each distinct pair that is not a loop."""
    # One sort of packed keys is several times quicker than scipy's conversion from coordinates.
    keys = Network.keys(pairs)[pairs[:, 0] != pairs[:, 1]]
    keys.sort()
    keys = keys[np.r_[True, keys[1:] != keys[:-1]][: len(keys)]]
    starts = np.searchsorted(keys, np.arange(n + 1, dtype=np.int64) << 32).astype(
        np.int32
    )
    return sp.csr_array(
        (np.ones(len(keys)), keys.astype(np.int32), starts), shape=(n, n)
    )


def _pairs(matrix: sp.csr_array) -> np.ndarray:
    return np.column_stack(matrix.tocoo(copy=False).coords).astype(np.int32, copy=False)


def _holds(matrix: sp.csr_array, pairs: np.ndarray) -> np.ndarray:
    return matrix[pairs[:, 0], pairs[:, 1]] > 0 if len(pairs) else np.zeros(0, bool)


def _clean(
    n: int, arcs: np.ndarray, links: np.ndarray
) -> tuple[sp.csr_array, np.ndarray]:
    adjacency = _matrix(n, arcs)
    if not len(links):
        return adjacency, NO_PAIRS
    links = _pairs(_matrix(n, np.sort(links, axis=1)))
    return adjacency, links[
        ~_holds(adjacency, links) & ~_holds(adjacency, links[:, ::-1])
    ]
