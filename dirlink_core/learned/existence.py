"""Learning which arcs exist: hide a fold of arcs, and learn to tell them from non-arcs."""

from collections.abc import Callable, Iterator
from functools import cached_property

import numpy as np
from scipy.special import expit

from ..compute import in_blocks, plain_blas
from ..network import Network
from ..predictors.base import Scored, Scorer
from ..predictors.local import PreferentialAttachment
from .committee import Committee, each_fold, folds
from .signals import SIGNALS, evidence
from .walks import Walk

MISSING = 0.1  # scores are probabilities if this share of the true arcs is missing
ALL_PAIRS = 500_000  # above this, only a shortlist of the pairs is scored
DOUBTED, SECOND_OPINION_ARCS = 0.08, 150_000


class Existence(Scorer):
    """Scores a non-arc from the whole network, and an arc with its fold hidden, by a member that never saw it."""

    def __init__(
        self,
        net: Network,
        signals: list[str],
        seed: int,
        observed: Network | None = None,
    ) -> None:
        super().__init__(net)
        self.signals, self.seed = signals, seed
        self.observed = observed or net  # none of its arcs serves as a non-arc
        rng = np.random.default_rng([seed, net.n_arcs])
        self.fold, lessons = folds(net, net.n_arcs, rng)
        self.arc_odds = np.full(net.n_arcs, np.nan)
        with plain_blas():
            jobs = zip(lessons, rng.spawn(len(lessons)), strict=True)
            examples = each_fold(net, lambda job: self._examples(*job), jobs)
            features, labels, offsets, fold = (
                np.concatenate(part) for part in zip(*examples, strict=True)
            )
            del examples
            taught = np.concatenate(lessons)
            self.typical, steps = (
                np.median(offsets),
                int(np.clip(25 * len(taught) ** 0.5, 600, 5000)),
            )
            self.committee = Committee(
                features[:, None],
                labels,
                offsets - self.typical,
                fold,
                0.05 + 700 / len(taught),
                steps,
                rng,
            )
            self.arc_odds[taught] = self.committee.log_odds(
                features[labels], fold[labels]
            )

    def _without(self, fold: int) -> Network:
        return self.net.with_arcs(self.net.arcs[self.fold != fold])

    def _examples(
        self, lesson: np.ndarray, rng: np.random.Generator
    ) -> tuple[np.ndarray, ...]:
        """Some of a fold's arcs and several times as many non-arcs, as they look without the fold.

        Uniform non-arcs are nearly all easy, and teach nothing about the top of a list. So half are drawn
        by degree, by reversing arcs and by walks, and each example's offset undoes that bias.
        """
        fold, size = self.fold[lesson[0]], len(lesson)
        seen = self._without(fold)
        n, m, walks = seen.n_nodes, seen.n_arcs, _walks(seen)
        uniform, hard, turned = 5 * size, 3 * size // 2, size // 2
        drawn = [
            rng.integers(n, size=(uniform, 2)),
            rng.choice(seen.arcs, turned)[:, ::-1],
        ]
        drawn += [
            np.c_[rng.choice(seen.arcs[:, 0], hard), rng.choice(seen.arcs[:, 1], hard)]
        ]
        false = np.concatenate(drawn + [walk.draw(hard, rng) for walk in walks])
        pairs = np.r_[self.net.arcs[lesson], false[self.observed.is_non_arc(false)]]
        expected_draws = (
            uniform / n**2
            + turned / m * seen.has_arc(pairs[:, ::-1])
            + hard / m**2 * PreferentialAttachment(seen).score(pairs)
            + sum(hard / walk.net.n_arcs * walk.score(pairs) for walk in walks)
        )
        offsets = np.log(size / (m * MISSING / (1 - MISSING)) / expected_draws)
        features = evidence(seen, self.signals, self.seed)(pairs)
        return (
            np.ascontiguousarray(features),
            np.arange(len(pairs)) < size,
            offsets,
            np.full(len(pairs), fold),
        )

    @cached_property
    def _evidence(self) -> Callable[[np.ndarray], np.ndarray]:
        return evidence(self.net, self.signals, self.seed)

    def _judge_arcs(self, arcs: np.ndarray) -> None:
        """Score arcs of one fold that were not among the examples."""
        describe = evidence(self._without(self.fold[arcs[0]]), self.signals, self.seed)
        self.arc_odds[arcs] = in_blocks(
            lambda part: self.committee.log_odds(
                describe(self.net.arcs[part]), self.fold[part]
            ),
            arcs,
        )

    def _held_out(self, pairs: np.ndarray) -> np.ndarray:
        """Log odds for arcs and non-arcs alike, each from a network that lacks it."""
        is_arc, log_odds = self.net.has_arc(pairs), np.empty(len(pairs))
        if is_arc.any():
            arcs = np.searchsorted(
                self.net.keys(self.net.arcs), self.net.keys(pairs[is_arc])
            )
            new = arcs[np.isnan(self.arc_odds[arcs])]
            each_fold(
                self.net,
                self._judge_arcs,
                [new[self.fold[new] == fold] for fold in np.unique(self.fold[new])],
            )
            log_odds[is_arc] = self.arc_odds[arcs]
        others = np.flatnonzero(~is_arc)
        if len(others):
            describe, others = (
                self._evidence,
                others[np.argsort(pairs[others, 0], kind="stable")],
            )
            log_odds[others] = in_blocks(
                lambda part: self.committee.log_odds(describe(pairs[part])), others
            )
        return log_odds - self.typical

    @cached_property
    def _second_opinion(self) -> "Existence":
        """False arcs lend one another support, so learn again without the least believable ones."""
        trusted = np.argsort(self._held_out(self.net.arcs), kind="stable")[
            int(DOUBTED * self.net.n_arcs) :
        ]
        # The costly signals reach their limits sooner here, or this would double the longest runs.
        signals = [
            name
            for name in self.signals
            if 1.5 * self.net.n_nodes <= SIGNALS[name].most_nodes
        ] or self.signals
        return Existence(
            self.net.with_arcs(self.net.arcs[trusted]), signals, self.seed, self.net
        )

    def score(self, pairs: np.ndarray) -> np.ndarray:
        with plain_blas():
            log_odds, is_arc = self._held_out(pairs), self.net.has_arc(pairs)
            if is_arc.any() and self.net.n_arcs <= SECOND_OPINION_ARCS:
                log_odds[is_arc] = (
                    log_odds[is_arc] + self._second_opinion._held_out(pairs[is_arc])
                ) / 2
        # The non-arcs that taught the committee include the missing arcs, so its odds are already the
        # probability; they only need bending to stay below one. Rounding hides the last bit of a matrix
        # product, which depends on what else is in the batch.
        return np.cbrt(expit(3 * log_odds.round(9)))

    def scouts(self, n_pairs: int) -> list[Scorer]:
        if n_pairs <= ALL_PAIRS:
            return []
        counts = [
            Walk(self.net, "><>", split=False),
            Walk(self.net, ">>"),
            PreferentialAttachment(self.net),
        ]
        return [*_walks(self.net), *counts, _Reversed(self.net)]


def _walks(net: Network) -> list[Walk]:
    return [Walk(net, "><>"), Walk(net.undirected, ">>")]


class _Reversed(Scorer):
    """Offers the reverse of each one-way arc, best where both ends tend to return arcs."""

    def __init__(self, net: Network) -> None:
        super().__init__(net)
        self.incoming, mutual = net.adjacency.T.tocsr(), net.mutual_degree + 0.1
        self.returning, self.returned = (
            mutual / (net.in_degree + 1),
            mutual / (net.out_degree + 1),
        )

    def work(self, rows: np.ndarray, n_targets: int) -> float:
        return self.net.n_arcs

    def scan(
        self, rows: np.ndarray, allowed: np.ndarray, floor: float, most: int
    ) -> Iterator[Scored]:
        row, target = self.incoming[rows].nonzero()
        pairs = np.c_[rows[row], target].astype(np.int32)
        pairs = pairs[allowed[target] & self.net.is_non_arc(pairs)]
        yield pairs, self.returning[pairs[:, 0]] * self.returned[pairs[:, 1]]
