"""The evidence that ``auto`` weighs. A signal looks at a network once, and can then describe any pairs."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass

import numpy as np
import scipy.sparse as sp
from scipy.linalg import inv

from ..network import Network
from ..predictors.block_model import BlockModel
from ..ranking.acyclic import wander
from ..ranking.baselines import SpringRank
from .walks import Walk

# From the sources and targets of m pairs to columns of m numbers.
Columns = Callable[[np.ndarray, np.ndarray], list[np.ndarray]]


def degrees(net: Network, seed: int) -> Columns:
    """Both ends' degrees, and the shares of their arcs that are returned."""
    k_out, k_in, mutual = net.out_degree, net.in_degree, net.mutual_degree + 0.5
    return _of_ends(
        np.log1p(k_out),
        np.log1p(k_in),
        mutual / (k_out + 1),
        mutual / (k_in + 1),
        k_out == 0,
        k_in == 0,
    )


def neighbors(net: Network, seed: int) -> Columns:
    """How well connected both ends' neighbours are."""
    views = net.adjacency, net.adjacency.T, net.undirected.adjacency
    return _of_ends(*(_mean_over(view, np.log1p(view.sum(axis=0))) for view in views))


def clustering(net: Network, seed: int) -> Columns:
    """How many of each end's neighbours are linked to one another."""
    both, degree = net.undirected, net.undirected.out_degree
    closed = np.bincount(
        both.arcs[:, 0], Walk(both, ">>", split=False).score(both.arcs), net.n_nodes
    )
    return _of_ends(np.sqrt(closed / np.maximum(degree * (degree - 1), 1)))


def reverse_arc(net: Network, seed: int) -> Columns:
    """Whether the target already points at the source."""
    return lambda i, j: [net.has_arc(np.c_[j, i])]


def two_steps(net: Network, seed: int) -> Columns:
    """Walks through one node, in the four patterns of direction and regardless of it."""
    return _of_walks(
        0.01,
        *(Walk(net, steps) for steps in (">>", "><", "<>", "<<")),
        Walk(net.undirected, ">>"),
    )


def bifans(net: Network, seed: int) -> Columns:
    """The bi-fans that the arc would complete, weighted as walks."""
    return _of_walks(0.001, Walk(net, "><>"))


def three_steps(net: Network, seed: int) -> Columns:
    """The plain count of bi-fans; reversed bi-fans; and chains forwards, backwards and regardless of direction."""
    walks = [Walk(net, steps) for steps in ("<><", ">>>", "<<<")]
    walking, counting = (
        _of_walks(0.001, *walks, Walk(net.undirected, ">>>")),
        _of_walks(1, Walk(net, "><>", False)),
    )
    return lambda i, j: walking(i, j) + counting(i, j)


def diffusion(net: Network, seed: int) -> Columns:
    """How alike the ends become when random values spread along the links, after 2, 5 and 12 steps."""
    spread, steady = _spreading(net), np.sqrt(net.undirected.out_degree + 1.0)[:, None]
    values = np.random.default_rng(seed).standard_normal((net.n_nodes, 64))
    values -= (
        steady * (steady * values).sum(axis=0) / (steady**2).sum()
    )  # or all nodes would end up alike
    values, stages = values.astype(spread.dtype), []
    for step in range(1, 13):
        values = spread @ values
        if step in (2, 5, 12):
            stages.append(
                values / (np.linalg.norm(values, axis=1, keepdims=True) + 1e-6)
            )
    return lambda i, j: [np.einsum("pk,pk->p", stage[i], stage[j]) for stage in stages]


def restart_walk(net: Network, seed: int) -> Columns:
    """A long walk that ignores direction and restarts one time in ten."""
    visits = _inverse(-0.9 * _spreading(net).toarray(), 1)
    return lambda i, j: [np.log(1e-6 + np.abs(visits[i, j]))]


def votes(net: Network, seed: int) -> Columns:
    """Whether the nodes most like the source point at the target, and likewise for the target."""
    shares = []
    for arcs in (_floats(net), _floats(net).T):
        likeness = _cosines(arcs @ arcs.T)
        np.fill_diagonal(likeness, 0)
        likeness = np.square(likeness * likeness * likeness)
        shares.append(arcs.T @ (likeness / (likeness.sum(axis=0) + 1e-12)))
    return lambda i, j: [np.sqrt(shares[0][j, i]), np.sqrt(shares[1][i, j])]


def regression(net: Network, seed: int) -> Columns:
    """Each entry of A predicted from the other rows, the other columns, and both, by kernel ridge regression.

    One kernel compares nodes by their arcs, and one by their links regardless of direction.
    """
    arcs = _floats(net)
    links = _floats(net.undirected) + sp.eye_array(net.n_nodes, dtype=arcs.dtype)
    by_arcs, by_links = _cosines(arcs @ arcs.T + arcs.T @ arcs), _cosines(links @ links)
    first = _left_out(
        net, _inverse(np.square(np.square(by_arcs)) + 0.3 * by_arcs + 0.1, 0.2)
    )
    second = _left_out(net, _inverse(np.square(by_links) + 0.1, 0.5))
    return lambda i, j: first(i, j) + second(i, j)


def block_model(net: Network, seed: int) -> Columns:
    """The log odds from a few short chains."""
    posterior = BlockModel(chains=3, sweeps=20, samples=4).fit(net, seed)
    return lambda i, j: [-np.log(1 / posterior.score(np.c_[i, j]) - 1)]


def heights(net: Network, seed: int) -> Columns:
    """The climb in SpringRank, and the heights of both ends and of their neighbours."""
    height = SpringRank().values(net)
    views = net.adjacency, net.adjacency.T, net.undirected.adjacency
    around = _of_ends(*(_mean_over(view, height) for view in views))
    return lambda i, j: [height[j] - height[i], height[i] + height[j], *around(i, j)]


def annealing(net: Network, seed: int) -> Columns:
    """Where the ends stand among the orders that few one-way arcs contradict."""
    one_way, sweeps = (
        net.with_arcs(net.arcs[net.one_way]),
        128 if net.n_arcs < 20_000 else 64,
    )
    orders = np.column_stack(
        list(wander(one_way, np.full(sweeps, 0.35), seed))[sweeps // 16 :]
    )
    mean, spread = orders.mean(axis=1) / net.n_nodes, orders.std(axis=1) / net.n_nodes

    def columns(i: np.ndarray, j: np.ndarray) -> list[np.ndarray]:
        climb, above = mean[i] - mean[j], (orders[i] > orders[j]).sum(axis=1)
        sureness = np.arcsinh(climb / (0.001 + np.hypot(spread[i], spread[j])))
        odds = (above + 0.5) / (orders.shape[1] - above + 0.5)
        return [climb, sureness, np.log(odds), mean[i] + mean[j], spread[i], spread[j]]

    return columns


def open_links(net: Network, seed: int) -> Columns:
    """Both ends' one-way, mutual and unoriented degrees, and whether one more arc would make a usual degree."""
    unknown, mutual = (
        np.bincount(net.unoriented.ravel(), minlength=net.n_nodes),
        net.mutual_degree,
    )
    values = [np.log1p(unknown), np.log1p(mutual)]
    for known in (net.out_degree, net.in_degree):
        most = known + unknown
        usual = np.log1p(np.bincount(known[unknown == 0], minlength=most.max() + 2))
        values += [
            np.log1p(known - mutual),
            np.log1p(most),
            usual[known + 1] - usual[known],
        ]
        values += [usual[most] - usual[np.maximum(most - 1, known)]]
    return _of_ends(*values)


@dataclass(frozen=True)
class Signal:
    """A source of evidence, the questions that it helps with, and the size above which it is left out."""

    look: Callable[[Network, int], Columns]
    existence: bool = True
    direction: bool = True
    most_nodes: float = np.inf
    most_arcs: float = np.inf


SIGNALS = {
    signal.look.__name__: signal
    for signal in (
        Signal(heights, existence=False),
        Signal(annealing, existence=False, most_arcs=2_000_000),
        Signal(open_links, existence=False),
        Signal(degrees),
        Signal(neighbors, direction=False),
        Signal(clustering, direction=False, most_arcs=1_000_000),
        Signal(reverse_arc, direction=False),
        Signal(two_steps),
        Signal(bifans),
        Signal(three_steps, most_arcs=2_000_000),
        Signal(diffusion, direction=False, most_nodes=200_000, most_arcs=2_000_000),
        Signal(restart_walk, direction=False, most_nodes=4_000),
        Signal(votes, most_nodes=2_000),
        Signal(regression, most_nodes=2_000),
        Signal(block_model, direction=False, most_nodes=2_000, most_arcs=100_000),
    )
}


def affordable(net: Network, question: str, wanted: Iterable[str] | None) -> list[str]:
    """The wanted signals that bear on ``"existence"`` or ``"direction"`` and suit this network's size."""
    for name in set(wanted or ()) - set(SIGNALS):
        raise ValueError(f"{name!r} is not a signal; choose from {', '.join(SIGNALS)}.")
    names = [
        name
        for name, signal in SIGNALS.items()
        if getattr(signal, question)
        and net.n_nodes <= signal.most_nodes
        and net.n_arcs <= signal.most_arcs
        if wanted is None or name in wanted
    ]
    if not names:
        raise ValueError(
            f"None of these signals bears on {question} in a network of this size; add 'degrees'."
        )
    return names


def evidence(
    net: Network, names: list[str], seed: int
) -> Callable[[np.ndarray], np.ndarray]:
    """A function from (m, 2) pairs to their features, a row for each."""
    signals = [SIGNALS[name].look(net, seed) for name in names]
    return lambda pairs: (
        np.array(
            [column for columns in signals for column in columns(*pairs.T)], np.float32
        ).T
    )


def _of_ends(*values: np.ndarray) -> Columns:
    return lambda i, j: [value[end] for value in values for end in (i, j)]


def _of_walks(least: float, *walks: Walk) -> Columns:
    return lambda i, j: [np.log(least + walk.score(np.c_[i, j])) for walk in walks]


def _mean_over(matrix: sp.sparray, values: np.ndarray) -> np.ndarray:
    return matrix @ values / np.maximum(matrix.sum(axis=1), 1)


def _floats(net: Network) -> sp.csr_array:
    # Single precision halves the time; double keeps small results the same on every processor.
    return net.adjacency.astype(np.float32 if net.n_nodes > 500 else float)


def _spreading(net: Network) -> sp.csr_array:
    """The links, with a loop at each node, divided by the square roots of both ends' degrees."""
    links = _floats(net.undirected)
    scale = sp.diags_array((net.undirected.out_degree + 1) ** -0.5, dtype=links.dtype)
    return (scale @ links @ scale + scale @ scale).tocsr()


def _cosines(overlaps: sp.sparray) -> np.ndarray:
    scale = np.maximum(overlaps.diagonal(), 1) ** -0.5
    return overlaps.toarray() * scale * scale[:, None]


def _inverse(matrix: np.ndarray, ridge: float) -> np.ndarray:
    matrix[np.diag_indices_from(matrix)] += ridge
    return inv(matrix, overwrite_a=True, check_finite=False, assume_a="pos")


def _left_out(net: Network, precision: np.ndarray) -> Columns:
    """Leave-one-out predictions in closed form, and how well they explain each end's known arcs."""
    arcs, own = _floats(net), precision.diagonal().copy()
    # Residuals: of A when row i is left out, when column j is, and when both are.
    by_row, by_column = (arcs.T @ precision).T / own[:, None], arcs @ precision / own
    by_both = by_row @ precision / own
    sources, targets = net.arcs.T
    misfits = [by_row[sources, targets] - 1, by_column[sources, targets] - 1]
    as_source = [
        np.log(own),
        *(np.bincount(sources, m, net.n_nodes) / (net.out_degree + 1) for m in misfits),
    ]
    as_target = [
        np.log(own),
        *(np.bincount(targets, m, net.n_nodes) / (net.in_degree + 1) for m in misfits),
    ]
    return lambda i, j: [
        *(residual[i, j] for residual in (by_row, by_column, by_both)),
        *(value[i] for value in as_source),
        *(value[j] for value in as_target),
    ]
