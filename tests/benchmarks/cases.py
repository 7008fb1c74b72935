"""What is measured, beside which peers, against which bar, and when answers agree."""

from collections.abc import Callable
from dataclasses import dataclass, field, replace

import numpy as np
import scipy.sparse as sp
from scipy.sparse.csgraph import connected_components

from dirlink_core.predictors.local import INDICES


@dataclass(frozen=True)
class Case:
    """A job for our ``function``, or for the ``command`` that mirrors it.

    ``agree`` takes our answer, the peer's and the matrix. The bars are a ``speedup``
    over the fastest peer, a ``memory_share`` of the peer's, and ``most_seconds`` and
    ``most_mib``.
    """

    work: str
    network: str
    function: str
    options: dict = field(default_factory=dict)
    peers: tuple[str, ...] = ()
    agree: Callable | None = None
    command: str = ""
    threads: int = 2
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
    columns = theirs.columns.intersection(["auc", "auc_low", "auc_high"])
    return np.allclose(
        *(table.sort_values(["method", "auc"])[columns] for table in (ours, theirs)),
        atol=1e-4,
    )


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


def no_more_cut(ours, theirs, matrix):
    """Neither answer leaves a cycle, and ours cuts no more; both may be optimal."""
    for cut in (ours, theirs):
        left = matrix > sp.csr_array(
            (np.ones(len(cut)), (cut["source"], cut["target"])), shape=matrix.shape
        )
        if connected_components(left, connection="strong")[0] < matrix.shape[0]:
            return False
    return len(ours) <= len(theirs)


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
READ = job(
    "read a CSV file",
    "read",
    "pandas_read",
    lambda ours, theirs, matrix: np.array_equal(ours, theirs),
)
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
FIT = job(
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


def bars():
    for case in (TOP, TOP_BIFAN):
        yield from on(case, "slashdot", "hep_th", speedup=4)
        yield from on(case, "slashdot", "hep_th", speedup=2, threads=1)
    yield from on(AUC, "polblogs", speedup=20)
    yield from on(RECURSIVE, "slashdot", speedup=5)
    yield from on(SPRINGS, "slashdot", speedup=1)
    yield from on(CUT, "slashdot", "gnutella31", speedup=1)
    yield from on(READ, "hubs_10000000", speedup=2, memory_share=0.5)
    yield Case("dirlink --help", "", "", command="--help", most_seconds=0.3)
    yield Case(
        "dirlink missing, bi-fan",
        "",
        "",
        command="missing celegans --method bifan",
        most_seconds=1.5,
    )


def functions():
    for case in (
        READ,
        TOP,
        EACH,
        SPURIOUS,
        SCORE,
        EXPLAIN,
        SPRINGS,
        PAGERANK,
        ORIENT,
        FIT,
        CUT_ONE_WAY,
    ):
        yield from on(case, "everglades", "wiki_vote", "groups_1000000")
    yield from on(DESCRIBE, "everglades", "wiki_vote", "groups_30000")
    yield from on(AUC, "everglades", "email_eu")
    yield from on(SUMMARIZE, "everglades")
    yield from baselines()


def baselines():
    """The peers would take too long over every source, so they race on a sample."""
    for title, method, peer in (
        ("Katz", "katz", "scipy_walks"),
        ("personalised PageRank", "personalized_pagerank", "scipy_walks"),
        ("HOPE", "hope", "scipy_hope"),
    ):
        options = {"method": method, "top": 100}
        work = f"{title}, top 100 from 1,000 sources"
        race = job(work, "missing_links", peer, close_scores, sources=1000, **options)
        yield from on(race, "celegans", "slashdot")
        yield from on(job(f"{title}, top 100", "missing_links", **options), "slashdot")
        evaluation = job(f"{title}, evaluate", "evaluate", methods=[method], repeats=1)
        yield from on(evaluation, "slashdot")


def commands():
    for case in (TOP, SPURIOUS, SCORE, EXPLAIN, ORIENT, SPRINGS, CUT):
        yield from on(typed(case), "celegans", "slashdot")
    yield from on(typed(DESCRIBE), "celegans", "wiki_vote")
    yield from on(typed(AUC), "celegans", "polblogs")
    yield Case(
        "dirlink reproduce",
        "",
        "",
        command="reproduce --paper 2 --network celegans --repeats 10",
    )


SIZES = [f"hubs_{10**power}" for power in (4, 5, 6, 7)]


def scale():
    for case in (
        job("missing, common neighbours", "missing_links", method=CN, top=1000),
        job("missing, bi-fan", "missing_links", method="bifan", top=1000),
        job(
            "missing per source, common neighbours",
            "missing_links",
            method=CN,
            top=5,
            per_source=True,
        ),
        job("spurious, common neighbours", "spurious_links", method=CN, top=1000),
        job("orient, recursive", "orient", method="recursive", pairs=True),
        job("rank, recursive", "rank", method="recursive"),
        job("rank, SpringRank", "rank", method="springrank"),
    ):
        yield from on(typed(case), *SIZES, most_mib=2048)
    yield from on(typed(job("describe", "describe")), *SIZES)
    yield from on(
        typed(job("evaluate, common neighbours", "evaluate", methods=[CN], repeats=1)),
        *SIZES,
    )
    yield from on(
        typed(job("refuse the block model", "missing_links", method="block_model")),
        SIZES[-1],
        refused=True,
    )
    yield from on(
        typed(job("refuse every pair", "missing_links", method=CN, top="all")),
        SIZES[-1],
        refused=True,
    )


def auto():
    """The costly section, so only ``missing`` is run at every size."""
    yield from on(typed(job("missing, auto", "missing_links", top=1000)), *SIZES)
    for case in (
        job("missing per source, auto", "missing_links", top=1, per_source=True),
        job("spurious, auto", "spurious_links", top=1000),
        job("orient, auto", "orient", pairs=True),
        job("evaluate, auto", "evaluate", methods=["auto"], repeats=1),
    ):
        yield from on(typed(case), SIZES[0], SIZES[-1])
