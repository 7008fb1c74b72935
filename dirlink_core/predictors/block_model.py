"""The directed Bayesian stochastic block model: its settings, and what the samples say."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from ..checks import whole_number
from ..compute import in_threads, kernel
from ..network import Network
from .base import Scorer
from .gibbs import run_chain

MOST_NODES, MOST_ARCS = 20_000, 1_000_000


@dataclass(frozen=True)
class BlockModel:
    """Scores a pair by its posterior probability under a directed stochastic block model.

    The priors over partitions and over the groups' link probabilities are uniform. If a partition
    has l arcs out of r possible from the source's group to the target's, it gives the pair
    (l + 1)/(r + 2), and the score is the mean of that over partitions drawn from the posterior.
    Networks of more than 20,000 nodes or a million arcs are refused.

    Args:
        chains: Independent Markov chains.
        sweeps: Passes over the nodes in each chain. The first half is discarded. By default 100,
            and more below about 50 nodes, where they cost little.
        samples: Partitions kept from each chain, evenly spaced over its second half. By default 8,
            and more below about 100 nodes.
    """

    chains: int = 6
    sweeps: int | None = None
    samples: int | None = None

    def __post_init__(self) -> None:
        for name in ("chains", "sweeps", "samples"):
            if name == "chains" or getattr(self, name) is not None:
                whole_number(name, getattr(self, name), 1)

    @staticmethod
    def suits(net: Network) -> bool:
        """Whether the network is within the size limit."""
        return net.n_nodes <= MOST_NODES and net.n_arcs <= MOST_ARCS

    def fit(self, net: Network, seed: int = 0) -> "Posterior":
        """Sample partitions of this network."""
        sweeps = self.sweeps or max(100, 300_000 // net.n_nodes**2)
        samples = self.samples or max(8, 100_000 // net.n_nodes**2)
        if not self.suits(net):
            updates = self.chains * sweeps * net.n_nodes
            raise ValueError(
                f"The block model takes at most {MOST_NODES:,} nodes and {MOST_ARCS:,} arcs, and this network, with "
                f"{net.n_nodes:,} and {net.n_arcs:,}, would need {updates:,} node updates; use 'auto' or 'bifan'."
            )
        keep = np.zeros(sweeps, bool)
        keep[np.linspace(sweeps - 1, sweeps // 2, samples).astype(int)] = True
        seeds = np.random.SeedSequence(seed).generate_state(self.chains).tolist()
        chains = in_threads(
            lambda seed: run_chain(net.successors, net.predecessors, keep, seed), seeds
        )
        partitions, energy, n_groups = (
            np.array(part) for part in zip(*chains, strict=True)
        )
        return Posterior(net, partitions, energy, n_groups, keep)


class Posterior(Scorer):
    """The partitions that a ``BlockModel`` sampled.

    Attributes:
        partitions: Each node's group, with shape (chains, samples, nodes).
        energy: H, the negative log posterior up to a constant, with shape (chains, sweeps).
        n_groups: The number of groups, with shape (chains, sweeps).
    """

    def __init__(
        self,
        net: Network,
        partitions: np.ndarray,
        energy: np.ndarray,
        n_groups: np.ndarray,
        kept: np.ndarray,
    ) -> None:
        super().__init__(net)
        self.partitions, self.energy, self.n_groups, self._kept = (
            partitions,
            energy,
            n_groups,
            kept,
        )
        self._groups = np.ascontiguousarray(partitions.reshape(-1, net.n_nodes).T)
        self._chances = _chances(self._groups, net.arcs, int(partitions.max()) + 1)

    def score(self, pairs: np.ndarray) -> np.ndarray:
        """The posterior probabilities of (m, 2) positions."""
        return _mean_chance(
            self._groups, self._chances, np.array(pairs, np.int32, order="C")
        )

    def groups(self) -> pd.Series:
        """The most probable of the sampled partitions: a group number for each label."""
        best = np.argmin(self.energy[:, self._kept])
        return pd.Series(
            pd.factorize(self._groups[:, best])[0], self.net.labels, name="group"
        )

    def diagnostics(self) -> pd.DataFrame:
        """A row for each chain: its mean energy and groups, and whether it agrees with the others.

        ``agreement`` is the correlation between the chain's scores and those of the other chains
        together, over the arcs and as many random pairs. Well below 1, use more sweeps or chains.
        """
        chains, arcs = len(self.partitions), self.net.arcs
        pairs = np.r_[
            arcs,
            np.random.default_rng(0).integers(
                self.net.n_nodes, size=arcs.shape, dtype=np.int32
            ),
        ]
        samples = zip(
            np.split(self._groups, chains, axis=1),
            np.split(self._chances, chains),
            strict=True,
        )
        scores = pd.DataFrame(
            [_mean_chance(groups.copy(), chances, pairs) for groups, chances in samples]
        ).T
        columns = {
            "energy": self.energy[:, self._kept].mean(axis=1),
            "groups": self.n_groups[:, self._kept].mean(axis=1),
            "agreement": scores.corrwith(scores.rsub(scores.sum(axis=1), axis=0))
            if chains > 1
            else np.nan,
        }
        return pd.DataFrame(columns).rename_axis("chain")


@kernel
def _chances(groups: np.ndarray, arcs: np.ndarray, width: int) -> np.ndarray:
    """(l + 1)/(r + 2) for each sample and ordered pair of groups."""
    chances = np.ones((groups.shape[1], width, width))
    for sample, chance in enumerate(chances):
        sizes = np.zeros(width)
        for group in groups[:, sample]:
            sizes[group] += 1
        for k in range(len(arcs)):
            chance[groups[arcs[k, 0], sample], groups[arcs[k, 1], sample]] += 1
        for a in range(width):
            for b in range(width):
                chance[a, b] /= sizes[a] * (sizes[b] - (a == b)) + 2
    return chances


@kernel
def _mean_chance(
    groups: np.ndarray, chances: np.ndarray, pairs: np.ndarray
) -> np.ndarray:
    scores = np.empty(len(pairs))
    for k in range(len(pairs)):
        sources, targets, total = groups[pairs[k, 0]], groups[pairs[k, 1]], 0.0
        for sample in range(len(chances)):
            total += chances[sample, sources[sample], targets[sample]]
        scores[k] = total / len(chances)
    return scores
