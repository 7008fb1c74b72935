"""The peers of the speed benchmarks: each job as a careful person would do it alone.

A function takes the adjacency matrix and the options of ours, and answers in the same
shape.
"""

import json
from functools import partial
from pathlib import Path
from typing import NamedTuple

import numpy as np
import pandas as pd
import scipy.sparse as sp

CHUNK = 5_000_000  # paths in a block of rows
DENSE_ROWS = 32


class Data(NamedTuple):
    """What a peer has read. The matrix holds the weights, if there are any."""

    matrix: sp.csr_array
    labels: pd.Index
    events: pd.DataFrame | None = None
    traits: pd.DataFrame | None = None


def pandas_read(path, weight=None, time=None, nodes=None, sort=False):
    if path.endswith(".parquet"):
        table = pd.read_parquet(path)
    elif path.endswith(".ods"):
        table = pd.read_excel(path, engine="calamine")
    else:
        ends = {"source": str, "target": str}
        columns = [*ends, *filter(None, [weight, time])]
        table = pd.read_csv(path, usecols=columns, dtype=ends, na_filter=False)
    ends = pd.concat([table["source"], table["target"]], ignore_index=True)
    codes, labels = pd.factorize(ends, sort=sort)
    values = table[weight].to_numpy(float) if weight else np.ones(len(table))
    matrix = sp.csr_array((values, codes.reshape(2, -1)), shape=(len(labels),) * 2)
    if not weight:
        matrix.data[:] = 1  # repeats were added up
    events = traits = None
    if time:
        events = _table(*codes.reshape(2, -1), time=pd.to_datetime(table[time]))
        events = events.sort_values("time")
    if nodes:
        traits = pd.read_csv(nodes, index_col=0).reindex(labels)
    return Data(matrix, labels, events, traits)


def scipy_read(path, sort=False):
    matrix = sp.load_npz(path)
    return Data(matrix, pd.RangeIndex(matrix.shape[0]))


def networkx_read(path, format=None, sort=False):
    import networkx as nx

    if format == "adjacency":
        graph = nx.read_adjlist(path, create_using=nx.DiGraph)
    else:
        graph = nx.node_link_graph(json.loads(Path(path).read_text()), edges="edges")
    labels = sorted(graph) if sort else list(graph)
    return Data(nx.to_scipy_sparse_array(graph, labels), pd.Index(labels))


def reader(path):
    """The peer that reads a file of this name."""
    others = {".npz": scipy_read, ".json": networkx_read, ".adjlist": networkx_read}
    return others.get(Path(path).suffix, pandas_read)


def pandas_save(table, path):
    table.to_latex(path, index=False, escape=True, float_format="%.3f")


def _table(source, target, **columns):
    return pd.DataFrame({"source": source, "target": target, **columns})


def _blocks(a, method):
    """The non-arcs that score above zero, a block of rows at a time."""
    a = a.astype(np.float32)  # exact for counts below 2**24, and quicker
    factors, paths = [a.T.tocsr(), a] if method == "bifan" else [a], np.ones(a.shape[0])
    for factor in [a, *factors][::-1]:
        paths = factor @ paths
    cuts = (
        np.flatnonzero(np.diff(np.cumsum(np.minimum(paths, a.shape[0])) // CHUNK)) + 1
    )
    for start, stop in zip([0, *cuts], [*cuts, a.shape[0]], strict=True):
        block = a[start:stop]
        for factor in factors:
            block = block @ factor
        yield start, block


def _non_arcs(a, start, block, floor):
    kept = np.flatnonzero(block.data >= floor)
    source, target = (
        start + np.searchsorted(block.indptr, kept, "right") - 1,
        block.indices[kept],
    )
    free = (
        (source != target) & (a[source, target] == 0)
        if len(kept)
        else np.zeros(0, bool)
    )
    return source[free], target[free], block.data[kept][free]


def scipy_missing(a, method, top, per_source=False):
    """A chunked sparse product. Overall, it reads only what beats the best so far."""
    parts, floor = [], 1
    for start, block in _blocks(a, method):
        if per_source:
            source, target, score = _non_arcs(a, start, block, floor)
            order = np.argsort((source << 32) - score.astype(np.int64))
            order = order[np.arange(len(order)) - np.searchsorted(source, source) < top]
            parts.append(_table(source[order], target[order], score=score[order]))
            continue
        n_arcs = a.indptr[start + block.shape[0]] - a.indptr[start]
        enough = top + n_arcs + block.shape[0]  # arcs and loops will drop out
        if floor == 1 and block.nnz > enough:
            floor = np.partition(block.data, -enough)[-enough]
        source, target, score = _non_arcs(a, start, block, floor)
        parts = [
            pd.concat([*parts, _table(source, target, score=score)]).nlargest(
                top, "score"
            )
        ]
        floor = max(floor, parts[0]["score"].min()) if len(parts[0]) == top else floor
    return pd.concat(parts)


def scipy_score(a, pairs, method):
    """Common neighbours, as the overlap of a source's row with its target's column."""
    assert method == "common_neighbors"
    columns, blocks = a.T.tocsr(), np.array_split(pairs, 1 + len(pairs) // 20_000)
    return np.concatenate(
        [a[block[:, 0]].multiply(columns[block[:, 1]]).sum(axis=1) for block in blocks]
    )


def scipy_spurious(a, method, top):
    arcs = np.column_stack(a.nonzero())
    return _table(*arcs.T, score=scipy_score(a, arcs, method)).nsmallest(top, "score")


def scipy_explain(a, source, target):
    vias, peers = (
        set(a[[source]].indices) - {target},
        set(a[:, [target]].nonzero()[0]) - {source},
    )
    rows = [("reverse", None, None)] * int(a[target, source]) + [
        ("transit", via, None) for via in vias & peers
    ]
    for peer in peers:
        rows += [
            ("bifan", via, peer)
            for via in vias.intersection(a.indices[a.indptr[peer] : a.indptr[peer + 1]])
        ]
    return pd.DataFrame(rows, columns=["kind", "via", "peer"])


def _seen(a, repeats):
    """The arcs that are left in the first split of ``evaluate``."""
    assert repeats == 1
    arcs = np.column_stack(a.nonzero())
    places = np.random.default_rng([0, 10**8, 0]).permutation(len(arcs))
    kept = places >= round(0.1 * len(arcs))
    return sp.csr_array((np.ones(kept.sum()), arcs[kept].T), shape=a.shape)


def sklearn_measures(a, methods, repeats):
    """The three of our five measures that scikit-learn has, on dense scores."""
    from sklearn.metrics import average_precision_score, roc_auc_score

    assert methods == ["common_neighbors"]
    seen = _seen(a, repeats)
    gap = a - seen
    free = (seen.toarray() == 0) & ~np.eye(a.shape[0], dtype=bool)
    hidden, scores = a.toarray()[free] > 0, (seen @ seen).toarray()[free]
    crossings = np.outer(gap.sum(axis=1), gap.sum(axis=0))[free]
    weights = np.where(hidden, 1, crossings)
    measures = {
        "auc": roc_auc_score(hidden, scores),
        "average_precision": average_precision_score(hidden, scores),
        "matched_auc": roc_auc_score(hidden, scores, sample_weight=weights),
    }
    return pd.DataFrame({"method": methods} | measures)


def sklearn_evaluate(a, methods, repeats):
    """Each index as a dense matrix, by ``roc_auc_score``."""
    from sklearn.metrics import roc_auc_score

    seen = _seen(a, repeats)
    out, into, common = (
        seen.sum(axis=1)[:, None],
        seen.sum(axis=0),
        (seen @ seen).toarray(),
    )
    indices = {
        "common_neighbors": lambda: common,
        "jaccard": lambda: common / np.maximum(out + into - common, 1),
        "hub_promoted": lambda: common / np.maximum(np.minimum(out, into), 1),
        "hub_depressed": lambda: common / np.maximum(np.maximum(out, into), 1),
        "salton": lambda: common / np.sqrt(np.maximum(out * into, 1)),
        "leicht_holme_newman": lambda: common / np.maximum(out * into, 1),
        "sorensen": lambda: 2 * common / np.maximum(out + into, 1),
        "adamic_adar": lambda: (seen @ (seen / np.log(np.maximum(out, 2)))).toarray(),
        "resource_allocation": lambda: (seen @ (seen / np.maximum(out, 1))).toarray(),
        "preferential_attachment": lambda: out * into,
    }
    free = (seen.toarray() == 0) & ~np.eye(a.shape[0], dtype=bool)
    hidden = a.toarray()[free] > 0
    return pd.DataFrame(
        {
            "method": methods,
            "auc": [roc_auc_score(hidden, indices[name]()[free]) for name in methods],
        }
    )


def _katz_step(a):
    return 0.5 / np.sqrt((a @ a.sum(axis=0)).max()) * a


def _steps(step):
    """The length at which walks are worth less than 1e-10, as in ours."""
    worth, length = np.ones(step.shape[0]), 0
    while worth.max() >= 1e-10:
        worth, length = step @ worth, length + 1
    return length


def _sum_of_powers(step, steps, values):
    total = np.zeros_like(values)
    for _ in range(steps):
        total = step @ (values + total)
    return total


def _best_of_rows(a, rows_of, top, sources):
    """The best non-arcs, from dense rows of scores that are made a few at a time."""
    tables = []
    for block in np.array_split(sources, 1 + len(sources) // DENSE_ROWS):
        scores = rows_of(block)
        scores[a[block].nonzero()] = -np.inf
        scores[np.arange(len(block)), block] = -np.inf
        best = np.argpartition(-scores, top, axis=None)[:top]
        row, target = np.unravel_index(best, scores.shape)
        tables.append(_table(block[row], target, score=scores[row, target]))
    return pd.concat(tables).nlargest(top, "score")


def scipy_walks(a, method, top, sources):
    """Katz or personalised PageRank by power iteration, with as many steps as ours."""
    if method == "katz":
        step = _katz_step(a)
    else:
        step = sp.diags_array(0.85 / np.maximum(a.sum(axis=1), 1)) @ a
    steps = min(_steps(step), max(2 * 10**10 // (a.shape[0] * a.nnz), 4))
    back = step.T.tocsr()

    def rows_of(block):
        starts = np.zeros((a.shape[0], len(block)))
        starts[block, np.arange(len(block))] = 1
        walks = _sum_of_powers(back, steps, starts).T
        return walks if method == "katz" else walks / (1 + walks.sum(1, keepdims=True))

    return _best_of_rows(a, rows_of, top, sources)


def scipy_hope(a, method, top, sources):
    from scipy.sparse.linalg import LinearOperator, svds

    step = _katz_step(a)
    steps = _steps(step)
    forwards = partial(_sum_of_powers, step, steps)
    backwards = partial(_sum_of_powers, step.T, steps)
    katz = LinearOperator(a.shape, forwards, backwards, dtype=float)
    rank = min(int(np.ceil(a.shape[0] ** 0.5 / 2)), 64)
    u, sigma, vt = svds(katz, rank, tol=1e-3, rng=0)
    return _best_of_rows(a, lambda block: u[block] * sigma @ vt, top, sources)


def scipy_summarize(results):
    from scipy import stats

    groups = results.groupby(["method", "fraction"])["auc"].agg(["mean", "sem", "size"])
    low, high = stats.t.interval(
        0.95, groups["size"] - 1, groups["mean"], groups["sem"]
    )
    return pd.DataFrame(
        {"auc": groups["mean"], "auc_low": low, "auc_high": high}
    ).reset_index()


def scipy_compare(results, baseline):
    from scipy import stats

    tables = []
    for _, part in results.groupby("fraction"):
        wide = part.pivot(index="repeat", columns="method", values="auc")
        test = stats.ttest_rel(wide.drop(columns=baseline), wide[[baseline]])
        low, high = test.confidence_interval()
        tables.append(pd.DataFrame({"low": low, "high": high, "p": test.pvalue}))
    return pd.concat(tables)


def _weights(a):
    """A peer is spared the weights if they are all 1."""
    return None if a.data.max() == 1 else a.data.tolist()


def _igraph(a):
    import igraph

    return igraph.Graph(a.shape[0], np.column_stack(a.nonzero()), directed=True)


def igraph_describe(a):
    """igraph has no directed clustering, so scipy supplies it."""
    both, out, into, mutual = (
        a + a.T,
        a.sum(axis=1),
        a.sum(axis=0),
        a.multiply(a.T).sum(axis=1),
    )
    possible = 2 * ((out + into) * (out + into - 1) - 2 * mutual)
    clustering = np.mean(
        (both @ both).multiply(both).sum(axis=1) / np.maximum(possible, 1)
    )
    counts = [a.shape[0], a.nnz, mutual.sum() / 2, into.max(), out.max(), out.mean()]
    return pd.Series([*counts, clustering, _igraph(a).average_path_length()])


def _ranks(values):
    return pd.DataFrame(
        {"node": np.argsort(-np.asarray(values)), "rank": np.arange(len(values)) + 1}
    )


def scipy_rank(a, method):
    assert method == "in_degree"
    return _ranks(a.sum(axis=0))


def igraph_rank(a, method):
    return _ranks(_igraph(a).pagerank(weights=_weights(a)))


def networkit_rank(a, method):
    import networkit

    graph = networkit.Graph(a.shape[0], directed=True)
    graph.addEdges(tuple(end.astype(np.uint64) for end in a.nonzero()))
    return _ranks(networkit.centrality.PageRank(graph, tol=1e-10).run().scores())


def _heights(a):
    import springrank

    return -springrank.SpringRank(alpha=1).fit(sp.csr_matrix(a)).ranks


def springrank_rank(a, method):
    return _ranks(_heights(a))


def springrank_orient(a, pairs, method):
    heights = _heights(a - sp.csr_array((np.ones(len(pairs)), pairs.T), shape=a.shape))
    return _table(
        *np.where(
            heights[pairs[:, :1]] < heights[pairs[:, 1:]], pairs, pairs[:, ::-1]
        ).T
    )


def springrank_conformity(a, method):
    heights, (source, target) = _heights(a), (a > a.T).nonzero()
    return np.mean(heights[source] < heights[target])


def igraph_eades(a, method):
    cut = _igraph(a).feedback_arc_set(_weights(a), method="eades")
    return _table(*np.column_stack(a.nonzero())[cut].T)


def igraph_eades_one_way(a, method):
    """Eades on the one-way arcs, then an arc of each mutual pair, which cuts fewer."""
    graph, arcs = _igraph(a > a.T), np.column_stack(a.nonzero())
    graph.delete_edges(graph.feedback_arc_set(method="eades"))
    place = np.argsort(graph.topological_sorting())
    return _table(*arcs[place[arcs[:, 0]] > place[arcs[:, 1]]].T)
