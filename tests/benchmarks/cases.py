"""What is measured, beside which peers, against which bar, and when answers agree."""

from collections.abc import Callable
from dataclasses import dataclass, field, replace

import numpy as np
import scipy.sparse as sp
from scipy.sparse.csgraph import connected_components

from dirlink_core.predictors.local import INDICES

EARLIER = "41e8697"  # the commit that is the peer of auto


@dataclass(frozen=True)
class Case:
    """A job for our ``function``, or for the ``command`` that mirrors it.

    The network's file ends in ``suffix``, and is read with the options in ``reading``.
    ``agree`` takes our answer, the peer's and the matrix. With ``cpu``, the function is
    called once and its CPU time counts. With ``cold``, the command has to compile.
    The bars are a ``speedup`` over the fastest peer, a ``memory_share`` of the peer's,
    and ``most_seconds`` and ``most_mib``.
    """

    work: str
    network: str
    function: str
    options: dict = field(default_factory=dict)
    peers: tuple[str, ...] = ()
    agree: Callable | None = None
    command: str = ""
    suffix: str = "csv"
    reading: dict = field(default_factory=dict)
    threads: int = 2
    cpu: bool = False
    cold: bool = False
    refused: bool = False
    speedup: float | None = None
    memory_share: float | None = None
    most_seconds: float | None = None
    most_mib: float | None = None


def _last_column(answer):
    return np.asarray(answer.iloc[:, -1] if np.ndim(answer) == 2 else answer, float)


def same_values(ours, theirs, matrix):
    return np.allclose(_last_column(ours), _last_column(theirs), atol=1e-3)


def same_scores(ours, theirs, matrix):
    """Tied pairs may differ, and the peer lists no zeros."""
    return np.array_equal(
        *(np.sort(table["score"][table["score"] > 0]) for table in (ours, theirs))
    )


def close_scores(ours, theirs, matrix):
    """Ours are rounded, and the solvers stop at a tolerance."""
    return np.allclose(ours["score"], theirs["score"], rtol=1e-3, atol=0)


def same_evidence(ours, theirs, matrix):
    return (
        ours["kind"].value_counts().to_dict() == theirs["kind"].value_counts().to_dict()
    )


def same_auc(ours, theirs, matrix):
    """To four places, since the peer's rounding breaks some ties."""
    columns = theirs.columns.drop(["method", "fraction"], errors="ignore")
    return np.allclose(
        *(table.sort_values(["method", "auc"])[columns] for table in (ours, theirs)),
        atol=1e-4,
    )


def same_tests(ours, theirs, matrix):
    return np.allclose(*(np.sort(t[["low", "high", "p"]], 0) for t in (ours, theirs)))


def same_arrays(ours, theirs, matrix):
    return np.array_equal(ours, theirs)


def same_degrees(ours, theirs, matrix):
    """Tied nodes may come in any order."""
    degree = matrix.sum(axis=0)
    return np.array_equal(degree[ours["node"]], degree[theirs["node"]])


def same_order(ours, theirs, matrix):
    """Nearly every arc is pointed alike; ties and tolerances account for the rest."""
    places = (np.argsort(table["node"].to_numpy()) for table in (ours, theirs))
    return (
        np.mean(
            np.equal(*(np.less(*place[np.array(matrix.nonzero())]) for place in places))
        )
        > 0.99
    )


def as_conforming(ours, theirs, matrix):
    """Two rankings differ, but ours must point about as many one-way arcs up."""
    places = (np.argsort(table["node"].to_numpy()) for table in (ours, theirs))
    mine, other = (
        np.greater(*place[np.array((matrix > matrix.T).nonzero())]).mean()
        for place in places
    )
    return mine > other - 0.02


def same_directions(ours, theirs, matrix):
    return np.mean(ours["source"].to_numpy() == theirs["source"].to_numpy()) > 0.98


def weight_of(cut, matrix):
    """The weight of some arcs, which is their number in an unweighted network."""
    return int(matrix[cut["source"].to_numpy(), cut["target"].to_numpy()].sum())


def no_more_cut(ours, theirs, matrix):
    """Neither answer leaves a cycle, and ours cuts no more; both may be optimal."""
    for cut in (ours, theirs):
        left = matrix.sign() > sp.csr_array(
            (np.ones(len(cut)), (cut["source"], cut["target"])), shape=matrix.shape
        )
        if connected_components(left, connection="strong")[0] < matrix.shape[0]:
            return False
    return weight_of(ours, matrix) <= weight_of(theirs, matrix)


def fewer_cut(ours, theirs, matrix):
    return no_more_cut(ours, theirs, matrix) and len(ours) < len(theirs)


def job(work, function, peers=(), agree=None, **options):
    return Case(work, "", function, options, tuple(np.ravel(peers).tolist()), agree)


def on(case, *networks, **changes):
    return [replace(case, network=network, **changes) for network in networks]


CN, TEN = "common_neighbors", [name for name in INDICES if name != "bifan"]
TOP = job(
    "top 1,000, common neighbours",
    "missing_links",
    "scipy_missing",
    same_scores,
    method=CN,
    top=1000,
)
TOP_BIFAN = job(
    "top 1,000, bi-fan",
    "missing_links",
    "scipy_missing",
    same_scores,
    method="bifan",
    top=1000,
)
EACH = replace(
    TOP,
    work="top 5 per source, common neighbours",
    options={"method": CN, "top": 5, "per_source": True},
)
SPURIOUS = job(
    "spurious, common neighbours",
    "spurious_links",
    "scipy_spurious",
    same_scores,
    method=CN,
    top=10**6,
)
SCORE = job(
    "score, common neighbours",
    "score",
    "scipy_score",
    same_values,
    method=CN,
    pairs=True,
)
EXPLAIN = job(
    "explain", "explain", "scipy_explain", same_evidence, source=True, target=True
)
AUC = job(
    "exact AUC, ten indices",
    "evaluate",
    "sklearn_evaluate",
    same_auc,
    methods=TEN,
    repeats=1,
)
SUMMARIZE = job("summarize 10,000 rows", "summarize", "scipy_summarize", same_auc)
DESCRIBE = job("describe", "describe", "igraph_describe", same_values)
READ = job("read a CSV file", "read", "pandas_read", same_arrays)
RECURSIVE = job(
    "rank, recursive", "rank", "springrank_rank", as_conforming, method="recursive"
)
SPRINGS = job(
    "rank, SpringRank", "rank", "springrank_rank", same_order, method="springrank"
)
PAGERANK = job(
    "rank, PageRank",
    "rank",
    ("igraph_rank", "networkit_rank"),
    same_order,
    method="pagerank",
)
ORIENT = job(
    "orient, SpringRank",
    "orient",
    "springrank_orient",
    same_directions,
    method="springrank",
    pairs=True,
)
CONFORMITY = job(
    "global conformity",
    "global_conformity",
    "springrank_conformity",
    same_values,
    method="springrank",
)
CUT = job(
    "acyclic, one sweep",
    "feedback_arcs",
    "igraph_eades",
    fewer_cut,
    method="acyclic",
    sweeps=1,
)
CUT_ONE_WAY = replace(
    CUT,
    work="acyclic, beside one-way Eades",
    peers=("igraph_eades_one_way",),
    agree=no_more_cut,
)

COMMANDS = {
    "missing_links": "missing",
    "spurious_links": "spurious",
    "feedback_arcs": "acyclic",
}


def typed(case):
    """The same job from the command line, reading and writing included."""
    return replace(case, command=COMMANDS.get(case.function, case.function))


def both(case, *networks, **changes):
    """The job from Python, and then from the command line."""
    calls = on(case, *networks, **changes)
    return calls + [typed(call) for call in calls]


MISSING_AUTO = job("missing, auto", "missing_links", top=1000)
SPURIOUS_AUTO = job("spurious, auto", "spurious_links", top=1000)
ORIENT_AUTO = job("orient, auto", "orient", pairs=True)
WEIGHTS, TIMES, TRAITS = {"weight": "weight"}, {"time": "time"}, {"nodes": True}
LARGEST = "hubs_10000000"


def earlier():
    """``auto`` beside its earlier self, with the functions' default options."""
    side_by_side = {"peers": (EARLIER,), "threads": 1, "cpu": True}
    missing = job("missing_links", "missing_links")
    networks = "everglades", "celegans", "facebook_sample", "wiki_vote", "slashdot"
    for case in (
        missing,
        job("spurious_links", "spurious_links"),
        job("orient", "orient", pairs=True),
    ):
        yield from on(case, *networks, **side_by_side)
    two_arcs = replace(missing, work="missing_links, two arcs")
    yield from on(two_arcs, "sparse_19000", "sparse_30000", **side_by_side)
    yield Case(
        "first dirlink missing serengeti",
        "",
        "",
        command="missing serengeti",
        peers=(EARLIER,),
        cold=True,
        speedup=2,
    )


def auto():
    """The sizes are close together, so that a jump in the time would show."""
    sizes = [1000, 10_000, 19_000, 30_000, 100_000, 190_000, 300_000, 10**6]
    yield from on(typed(MISSING_AUTO), *(f"hubs_{size}" for size in sizes), LARGEST)
    forecast = replace(typed(MISSING_AUTO), work="missing, auto, times and traits")
    forecast = replace(forecast, reading=TIMES | TRAITS)
    yield from on(forecast, "events_100000")
    yield from on(forecast, "events_10000000", most_seconds=600, most_mib=4096)
    for case in (
        job("missing per source, auto", "missing_links", top=1, per_source=True),
        SPURIOUS_AUTO,
        ORIENT_AUTO,
        job("evaluate, auto", "evaluate", methods=["auto"], repeats=1),
    ):
        yield from on(typed(case), "hubs_10000", "hubs_1000000")


def bars():
    for case in (TOP, TOP_BIFAN):
        yield from on(case, "slashdot", "hep_th", speedup=4)
        yield from on(case, "slashdot", "hep_th", speedup=2, threads=1)
    yield from on(AUC, "polblogs", speedup=20)
    yield from on(RECURSIVE, "slashdot", speedup=5)
    yield from on(SPRINGS, "slashdot", speedup=1)
    yield from on(CUT, "slashdot", "gnutella31", speedup=1)
    yield from on(READ, LARGEST, speedup=2, memory_share=0.5)
    yield Case("dirlink --help", "", "", command="--help", most_seconds=0.3)
    yield Case(
        "dirlink missing, bi-fan",
        "",
        "",
        command="missing celegans --method bifan",
        most_seconds=1.5,
    )


def extras():
    """Weights, times and traits."""
    small, medium, large = "events_3000", "events_100000", "events_1000000"
    for work, reading in (
        ("read weights", WEIGHTS),
        ("read times", TIMES),
        ("read traits", TRAITS),
    ):
        yield from on(READ, small, large, work=work, reading=reading)
    yield from both(SPRINGS, small, large, work="weighted SpringRank", reading=WEIGHTS)
    pagerank = replace(PAGERANK, work="weighted PageRank", peers=("igraph_rank",))
    yield from on(pagerank, small, large, reading=WEIGHTS)
    cut = replace(CUT, work="weighted acyclic, one sweep", agree=no_more_cut)
    yield from on(cut, small, medium, reading=WEIGHTS)
    for case, work, reading in (
        (SPURIOUS_AUTO, "spurious, auto, weights", WEIGHTS),
        (MISSING_AUTO, "missing, auto, times", TIMES),
        (MISSING_AUTO, "missing, auto, traits", TRAITS),
    ):
        yield from on(case, small, work=work, reading=reading)
        yield from on(typed(case), medium, work=work, reading=reading)


def models():
    """``fit``, and the baselines. Their peers are too slow to take every source."""
    small, large = "hubs_3000", "hubs_100000"
    yield from on(job("fit auto", "fit"), small, large)
    yield from on(job("score with a fitted auto", "ask", pairs=True), small, large)
    for title, method, peer in (
        ("Katz", "katz", "scipy_walks"),
        ("personalised PageRank", "personalized_pagerank", "scipy_walks"),
        ("HOPE", "hope", "scipy_hope"),
    ):
        options = {"method": method, "top": 100, "sources": True}
        case = job(f"{title}, top 100", "missing_links", peer, close_scores, **options)
        yield from on(case, small, large)
        yield from on(typed(case), large)


def measures():
    """The peer needs dense scores, which limits the size of its network."""
    options = {"methods": [CN], "repeats": 1}
    case = job("five measures", "evaluate", "sklearn_measures", same_auc, **options)
    yield from both(case, "hubs_3000", "hubs_20000")
    for hide in ("pairs", "nodes", "latest"):
        case = job(f"evaluate, hide {hide}", "evaluate", hide=hide, **options)
        yield from on(case, "events_3000", "events_1000000", reading=TIMES)
    yield from on(SUMMARIZE, "")
    work = "compare 10,000 rows"
    yield job(work, "compare", "scipy_compare", same_tests, baseline=0)


def formats():
    """A command has to do something, so it ranks the nodes by in-degree."""
    rank = typed(job("", "rank", "scipy_rank", same_degrees, method="in_degree"))
    for title, suffix, peer, size in (
        ("Parquet", "parquet", "pandas_read", 10**6),
        ("scipy's npz", "npz", "scipy_read", 10**6),
        ("node-link JSON", "json", "networkx_read", 100_000),
        ("an adjacency list", "adjlist", "networkx_read", 100_000),
        ("OpenDocument", "ods", "pandas_read", 20_000),
    ):
        reading = {"format": "adjacency"} if suffix == "adjlist" else {}
        file = {"work": f"read {title}", "suffix": suffix, "reading": reading}
        yield from on(READ, "hubs_3000", f"hubs_{size}", peers=(peer,), **file)
        yield from on(rank, f"hubs_{size}", **file)
    yield job("save 10,000 rows as LaTeX", "save", "pandas_save", path="answer.tex")


def functions():
    small, large = "everglades", "groups_1000000"
    for case in (READ, TOP, EACH, SPURIOUS, SCORE, EXPLAIN):
        yield from on(case, small, large)
    for case in (SPRINGS, PAGERANK, ORIENT, CONFORMITY):
        yield from on(case, small, large)
    yield from on(CUT_ONE_WAY, small, "wiki_vote")
    yield from on(DESCRIBE, small, "wiki_vote")
    yield from on(AUC, small)


def commands():
    yield from on(typed(TOP), "celegans")
    for case in (TOP, SPURIOUS, SCORE, EXPLAIN, ORIENT, CUT):
        yield from on(typed(case), "slashdot")
    yield from on(typed(DESCRIBE), "wiki_vote")
    yield Case(
        "dirlink reproduce",
        "",
        "",
        command="reproduce --paper 2 --network celegans --repeats 10",
    )


def scale():
    sizes = "hubs_100000", "hubs_1000000", LARGEST
    each = {"method": CN, "top": 5, "per_source": True}
    for case in (
        job("missing, common neighbours", "missing_links", method=CN, top=1000),
        job("missing, bi-fan", "missing_links", method="bifan", top=1000),
        job("missing per source, common neighbours", "missing_links", **each),
        job("spurious, common neighbours", "spurious_links", method=CN, top=1000),
        job("orient, recursive", "orient", method="recursive", pairs=True),
        job("rank, SpringRank", "rank", method="springrank"),
    ):
        yield from on(typed(case), *sizes, most_mib=2048)
    yield from on(typed(job("describe", "describe")), *sizes[:-1])
    evaluate = job("evaluate, common neighbours", "evaluate", methods=[CN], repeats=1)
    yield from on(typed(evaluate), *sizes)
    for case in (
        job("refuse the block model", "missing_links", method="block_model"),
        job("refuse every pair", "missing_links", method=CN, top="all"),
    ):
        yield from on(typed(case), LARGEST, refused=True)


def block_model():
    """``curves.py`` measures these."""
    networks = "everglades", "mangrove", "florida_bay", "celegans", "polblogs"
    yield from on(job("block model, CPU time to an AUC", ""), *networks, threads=1)


SECTIONS = {
    section.__name__: section
    for section in (
        earlier,
        auto,
        bars,
        extras,
        models,
        measures,
        formats,
        scale,
        functions,
        commands,
        block_model,
    )
}
