"""Scores every pair with one of graph-tool's block models, in its own environment.

usage: python graph_tool_worker.py JOB.npz ANSWER.npz

``peers.GraphTool`` writes the one and reads the other.
"""

# ruff: noqa: NPY002  (graph-tool draws from numpy's global generator too)

import sys
import time

import graph_tool.all as gt
import numpy as np

BERNOULLI = {"dense": True, "multigraph": False}


def compact(groups):
    return np.unique(groups, return_inverse=True)[1]


def between(groups, arcs):
    """The number of arcs from each group to each group."""
    width = groups.max() + 1
    return np.bincount(
        groups[arcs[:, 0]] * width + groups[arcs[:, 1]], minlength=width**2
    ).reshape(width, width)


def bernoulli_scores(state, arcs):
    """(l + 1)/(r + 2), as in paper 1."""
    groups = compact(state.b.a)
    sizes = np.bincount(groups)
    return (
        (between(groups, arcs) + 1) / (np.outer(sizes, sizes) - np.diag(sizes) + 2)
    )[groups][:, groups]


def nested_scores(state, arcs, corrected):
    """For each pair, P(network with that arc) / P(without it), scaled to sum to one.

    This is the change in ``state.entropy(degree_dl_kind="uniform")`` in closed form,
    since asking graph-tool for each pair in turn is too slow.
    """
    lowest, *upper = (np.asarray(level) for level in state.get_bs())
    groups = compact(lowest)
    sizes = np.bincount(groups)
    # Going up, a level's nodes are the groups of the level below.
    # ``own`` takes an existing arc out of the counts.
    own = np.array([0, 1])[:, None, None]
    ratio = between(groups, arcs) + 1.0 - own
    member, below = np.unique(groups, return_index=True)[1], lowest
    for level in upper:
        above = level[below]
        parents = compact(above)
        children = np.bincount(parents[np.unique(below, return_index=True)[1]])
        counts = between(parents, arcs) - own
        step = (counts + 1) / np.maximum(np.outer(children, children) + counts, 1)
        ratio, below = ratio * step[:, parents[member]][:, :, parents[member]], above

    def shares(ends, own):
        """Each node's chance of getting one more of its group's arc ends."""
        if not corrected:
            return 1 / sizes[groups]
        weight = np.bincount(ends, minlength=len(groups)) + 1.0
        return (weight - own) / np.maximum(np.bincount(groups, weight) - own, 1)[groups]

    source, target = arcs.T
    scores = ratio[0][groups][:, groups] * np.outer(
        shares(source, 0), shares(target, 0)
    )
    hidden = ratio[1][groups[source], groups[target]]
    scores[source, target] = (
        hidden * shares(source, 1)[source] * shares(target, 1)[target]
    )
    return scores / ratio[0].sum()


def nested_chain(graph, arcs, seconds, corrected):
    """The shortest description found, then merge-split moves for some CPU seconds."""
    state = gt.minimize_nested_blockmodel_dl(graph, state_args={"deg_corr": corrected})
    while seconds > 0:
        start = time.process_time()
        state.multiflip_mcmc_sweep(niter=10)
        seconds -= time.process_time() - start
        yield nested_scores(state, arcs, corrected)


def bernoulli_chain(graph, arcs, seconds):
    """One-node and merge-split moves from √n random groups.

    This scores well sooner than minimising first.
    """
    n = graph.num_vertices()
    groups = graph.new_vertex_property(
        "int", vals=np.random.permutation(n) % round(n**0.5)
    )
    state, start, spent = (
        gt.BlockState(graph, b=groups, deg_corr=False),
        time.process_time(),
        0,
    )
    while spent < seconds:
        state.mcmc_sweep(niter=5, entropy_args=BERNOULLI)
        state.multiflip_mcmc_sweep(niter=5, entropy_args=BERNOULLI)
        spent = time.process_time() - start
        if spent > seconds / 3:
            yield bernoulli_scores(state, arcs)


def chain_mean(graph, arcs, model, seconds):
    if model == "bernoulli":
        samples = bernoulli_chain(graph, arcs, seconds)
    else:
        samples = nested_chain(graph, arcs, seconds, corrected=model == "nested_dc")
    total, count = 0, 0
    for scores in samples:
        total, count = total + scores, count + 1
    return total / count


if __name__ == "__main__":
    job = np.load(sys.argv[1])
    gt.openmp_set_num_threads(1)
    gt.seed_rng(int(job["seed"]) + 1)  # zero would mean no seed
    np.random.seed(int(job["seed"]))
    arcs, graph = job["arcs"].astype(np.int64), gt.Graph(int(job["n"]), directed=True)
    graph.add_edge_list(arcs)
    start = time.process_time()
    scores = sum(
        chain_mean(graph, arcs, str(job["model"]), float(job["seconds"]))
        for _ in range(job["chains"])
    )
    np.savez(sys.argv[2], scores=scores, cpu_seconds=time.process_time() - start)
