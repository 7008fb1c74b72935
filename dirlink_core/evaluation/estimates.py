"""The measures from samples, where a network has too many pairs to score them all.

A uniform sample says little about the top of a list, where most measures are decided.
So the top is searched for, as ``missing_links`` would, and only the rest is sampled.
"""

import numpy as np

from ..predictors.base import Scored, Scorer
from ..predictors.search import SHORTLIST, top_pairs
from . import formulas
from .exams import Exam
from .tally import Tally

SAMPLE = 200_000  # of hidden arcs and of non-arcs, for the AUC
SMALL_SAMPLE = 50_000  # of crossed pairs, and of the pairs below the sources' lists
MOST_SOURCES = 100_000  # above this, the list is that of a sample of the sources
SAMPLED_SOURCES = 10_000
RANKED_SOURCES = 2_000  # for the reciprocal rank; its standard error is under 0.012
RANKED_DEPTH = 100  # a reciprocal rank from further down is below 0.01 in any case


def estimate(scorer: Scorer, exam: Exam, seed: int) -> dict[str, float]:
    """Every measure of how well the hidden arcs come first, and the AUC's error."""
    rng = np.random.default_rng(seed)
    hidden = rng.permutation(exam.changed)[:SAMPLE]
    non_arcs = exam.non_arcs(SAMPLE, rng)
    crossings = _crossings(exam, *rng.spawn(1))
    # One call, since a method may walk from each source once for all of its pairs.
    scores = scorer.score(np.r_[hidden, non_arcs, crossings])
    cuts = np.cumsum([len(hidden), len(non_arcs)])
    positive, negative, crossed = np.split(scores, cuts)
    return {
        "auc": formulas.auc(positive, negative),
        **_precisions(scorer, exam, (hidden, positive), (non_arcs, negative), rng),
        "mrr": _mrr(scorer, exam, rng),
        "matched_auc": formulas.matched_auc(positive, crossed, np.ones(len(crossed))),
        "auc_se": _auc_error(exam, positive, negative),
    }


def _auc_error(exam: Exam, positive: np.ndarray, negative: np.ndarray) -> float:
    """The standard error about the exact AUC. A side that is taken whole adds none."""
    variance = 0.0
    for scores, rivals, total in (
        (positive, negative, len(exam.changed)),
        (negative, positive, exam.n_non_arcs),
    ):
        above, level = formulas.standing(scores, rivals)
        lost = (above + level / 2) / len(rivals)
        variance += lost.var() * (1 / len(scores) - 1 / total)
    return float(variance**0.5)


def _precisions(
    scorer: Scorer, exam: Exam, hidden: Scored, sample: Scored, rng: np.random.Generator
) -> dict[str, float]:
    """The precision of the list that a user would get, and the average precision."""
    rows = np.flatnonzero(np.any([block.sources for block in exam.blocks], axis=0))
    if len(rows) > MOST_SOURCES:
        exam = exam.from_sources(rng.choice(rows, SAMPLED_SOURCES, replace=False))
        sample = _scored(scorer, exam.non_arcs(SMALL_SAMPLE, rng))
    length = len(exam.changed)
    if not length:
        return {"precision": 0.0, "average_precision": np.nan}
    if length != len(hidden[0]) or len(rows) > MOST_SOURCES:
        hidden = _scored(scorer, exam.changed)
    # A method that searches a shortlist scores this many pairs in any case.
    pairs, scores = _best(scorer, exam, max(length, SHORTLIST), per_source=False)
    first = np.argsort(-scores, kind="stable")[:length]
    measures = _measures(exam, hidden, (pairs, scores), sample)
    return {
        "precision": float(exam.is_changed(pairs[first]).mean()),
        "average_precision": measures["average_precision"],
    }


def _mrr(scorer: Scorer, exam: Exam, rng: np.random.Generator) -> float:
    """The mean reciprocal rank of a sample of the sources that have a hidden arc."""
    sources = np.unique(exam.changed[:, 0])
    exam = exam.from_sources(rng.permutation(sources)[:RANKED_SOURCES])
    if not exam.n_non_arcs:
        return 1.0
    hidden = _scored(scorer, exam.changed)
    best = _best(scorer, exam, RANKED_DEPTH, per_source=True)
    sample = _scored(scorer, exam.non_arcs(SMALL_SAMPLE, rng))
    return _measures(exam, hidden, best, sample)["mrr"]


def _crossings(exam: Exam, rng: np.random.Generator) -> np.ndarray:
    """Random non-arcs from one hidden arc's source to another's target."""
    parts = []
    for block in exam.blocks:
        inside = exam.changed[block.holds(exam.changed)]
        count = SMALL_SAMPLE * len(inside) // len(exam.changed)
        parts.append(np.column_stack([rng.choice(end, count) for end in inside.T]))
    pairs = np.concatenate(parts)
    return pairs[exam.known.is_non_arc(pairs)]


def _scored(scorer: Scorer, pairs: np.ndarray) -> Scored:
    return pairs, scorer.score(pairs)


def _best(scorer: Scorer, exam: Exam, top: int, per_source: bool) -> Scored:
    """The best candidates of every block, hidden arcs among them."""
    parts = [
        top_pairs(scorer, top, block.rows, block.targets, per_source, exam.replies)
        for block in exam.blocks
    ]
    pairs, scores = map(np.concatenate, zip(*parts, strict=True))
    is_candidate = exam.known.is_non_arc(pairs) | exam.is_changed(pairs)
    return pairs[is_candidate], scores[is_candidate]


def _measures(
    exam: Exam, hidden: Scored, best: Scored, sample: Scored
) -> dict[str, float]:
    """Count each listed non-arc once, and let the sample stand for all the others."""
    tally = Tally(exam.seen.n_nodes, *hidden)
    listed, scores = best
    is_rival = exam.known.is_non_arc(listed)
    tally.add(listed, scores, 1.0 * is_rival)

    sampled, scores = sample
    is_new = ~np.isin(exam.seen.keys(sampled), exam.seen.keys(listed))
    weight = (exam.n_non_arcs - is_rival.sum()) / max(is_new.sum(), 1)
    tally.add(sampled, scores, weight * is_new)
    return tally.measures()
