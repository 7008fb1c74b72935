"""The directed stochastic block model: its settings, and what its samples say."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from ..checks import whole_number
from ..compute import in_blocks, in_threads, kernel
from ..network import Network
from ..progress import progress_bar
from .base import Scorer
from .gibbs import run_chain

# Beyond these a fit takes too long to be of use.
MOST_NODES = 20_000
MOST_ARCS = 1_000_000

# By default a chain makes this many sweeps and keeps this many samples. A tiny
# network has a broad posterior and cheap sweeps, so it gets a budget over nodes².
FEWEST_SWEEPS = 100
FEWEST_SAMPLES = 8
SWEEP_BUDGET = 300_000
SAMPLE_BUDGET = 100_000

LOOKUPS_PER_CALL = 20_000_000  # samples × pairs: few enough that Ctrl-C is soon heard


@dataclass(frozen=True)
class BlockModel:
    r"""Scores a pair by its posterior probability under a stochastic block model.

    The nodes fall into groups, and the chance of an arc depends only on the groups of
    its source and its target. The priors over partitions and over those chances are
    uniform. If a partition :math:`P` has :math:`l` arcs out of :math:`r` possible from
    the group of :math:`i` to that of :math:`j`, then

    .. math:: s_{ij} = \sum_P p(P \mid A) \, \frac{l + 1}{r + 2}

    The sum is estimated from partitions that Markov chains draw. Weights are not used.
    Networks of more than 20,000 nodes or a million arcs are refused.

    Args:
        chains: Independent Markov chains.
        sweeps: Passes over the nodes in each chain. The first half is discarded. By
            default 100, and more below about 50 nodes, where they cost little.
        samples: Partitions kept from each chain, evenly spaced over its second half.
            By default 8, and more below about 100 nodes.

    Examples:
        >>> import dirlink_core as dl
        >>> web = dl.datasets.load("serengeti")
        >>> posterior = dl.BlockModel(chains=2).fit(web)
        >>> posterior.partitions.shape
        (2, 8, 161)

    References:
        Zhang et al. (2014), *Identifying Missing and Spurious Interactions in Directed
        Networks*, after Guimerà and Sales-Pardo (2009).
    """

    chains: int = 6
    sweeps: int | None = None
    samples: int | None = None

    def __post_init__(self) -> None:
        whole_number("chains", self.chains, 1)
        if self.sweeps is not None:
            whole_number("sweeps", self.sweeps, 1)
        if self.samples is not None:
            whole_number("samples", self.samples, 1)

    @staticmethod
    def suits(net: Network) -> bool:
        """Whether the network is within the size limit."""
        return net.n_nodes <= MOST_NODES and net.n_arcs <= MOST_ARCS

    def fit(self, net: Network, seed: int = 0) -> "Posterior":
        """Sample partitions of a network.

        Args:
            net: The network.
            seed: Fixes the chains.

        Returns:
            The samples, which score pairs of positions.
        """
        whole_number("seed", seed, 0)
        if not net.n_nodes:
            raise ValueError("The network has no nodes to group; give one with arcs.")
        n_pairs = net.n_nodes**2
        sweeps = self.sweeps or max(FEWEST_SWEEPS, SWEEP_BUDGET // n_pairs)
        samples = self.samples or max(FEWEST_SAMPLES, SAMPLE_BUDGET // n_pairs)
        if not self.suits(net):
            updates = self.chains * sweeps * net.n_nodes
            raise ValueError(
                f"The block model takes at most {MOST_NODES:,} nodes and "
                f"{MOST_ARCS:,} arcs, and this network, with {net.n_nodes:,} and "
                f"{net.n_arcs:,}, would need {updates:,} node updates; "
                "use 'auto' or 'bifan'."
            )

        keep = np.zeros(sweeps, bool)
        keep[np.linspace(sweeps - 1, sweeps // 2, samples).astype(int)] = True
        seeds = np.random.SeedSequence(seed).generate_state(self.chains).tolist()
        with progress_bar(self.chains * sweeps, "sweep") as advance:
            traces = in_threads(lambda seed: run_chain(net, keep, seed, advance), seeds)
        return Posterior(
            net,
            partitions=np.array([trace.partitions for trace in traces]),
            energy=np.array([trace.energy for trace in traces]),
            n_groups=np.array([trace.n_groups for trace in traces]),
            kept=keep,
        )


class Posterior(Scorer):
    """The partitions that ``BlockModel.fit`` sampled.

    Attributes:
        partitions: Each node's group, with shape (chains, samples, nodes).
        energy: H, the negative log posterior up to a constant, with shape
            (chains, sweeps).
        n_groups: The number of groups, with shape (chains, sweeps).

    Examples:
        >>> import dirlink_core as dl
        >>> arcs = [(plant, eater) for plant in "abcd" for eater in "wxyz"]
        >>> web = dl.read(arcs, format="edges")
        >>> posterior = dl.BlockModel().fit(web)
        >>> posterior.groups().tolist()
        [0, 0, 0, 0, 1, 1, 1, 1]
        >>> posterior.score([web.positions("aw"), web.positions("wa")]).round(1)
        array([0.9, 0.1])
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
        if partitions.shape[2:] != (net.n_nodes,) or partitions.dtype != np.uint8:
            raise ValueError(
                "These are not partitions of this network; use BlockModel().fit(net)."
            )
        self.partitions = partitions
        self.energy = energy
        self.n_groups = n_groups
        self._kept = kept

        samples = partitions.reshape(-1, net.n_nodes)
        width = int(samples.max()) + 1
        self._chances = in_blocks(
            lambda block: _chances(block, net.arcs, width),
            samples,
            size=1 + LOOKUPS_PER_CALL // (net.n_arcs + width**2),
        )
        self._groups = samples.T.copy()  # a row for each node, as scoring reads them

    def score(self, pairs: np.ndarray) -> np.ndarray:
        """The posterior probability that each pair is an arc.

        Args:
            pairs: Positions shaped (m, 2).

        Returns:
            The m probabilities.
        """
        return _scores(self._groups, self._chances, pairs)

    def groups(self) -> pd.Series:
        """The most probable of the sampled partitions.

        Returns:
            A group number for each label.
        """
        best = np.argmin(self.energy[:, self._kept])
        numbers, _ = pd.factorize(self._groups[:, best])
        return pd.Series(numbers, self.net.labels, name="group")

    def diagnostics(self) -> pd.DataFrame:
        """Whether the chains agree with one another.

        Returns:
            A row for each chain, with its mean ``energy`` and number of ``groups``.
            ``agreement`` is the correlation between its scores and those of the other
            chains together, over the arcs and as many random pairs. If that is well
            below 1, use more sweeps or chains.
        """
        columns = {
            "energy": self.energy[:, self._kept].mean(axis=1),
            "groups": self.n_groups[:, self._kept].mean(axis=1),
            "agreement": self._agreement() if len(self.partitions) > 1 else np.nan,
        }
        return pd.DataFrame(columns).rename_axis("chain")

    def _agreement(self) -> pd.Series:
        arcs = self.net.arcs
        rng = np.random.default_rng(0)
        pairs = np.r_[arcs, rng.integers(self.net.n_nodes, size=arcs.shape, dtype="i4")]

        n_chains = len(self.partitions)
        groups = np.split(self._groups, n_chains, axis=1)
        chances = np.split(self._chances, n_chains)
        scores = [_scores(groups[k].copy(), chances[k], pairs) for k in range(n_chains)]
        own = pd.DataFrame(scores).T
        others = own.rsub(own.sum(axis=1), axis=0)
        return own.corrwith(others)


def _scores(groups: np.ndarray, chances: np.ndarray, pairs: np.ndarray) -> np.ndarray:
    # A read-only array is another type to numba, which would compile again for it.
    return in_blocks(
        lambda block: _mean_chance(groups, chances, block.copy()),
        pairs,
        size=1 + LOOKUPS_PER_CALL // len(chances),
    )


def _chances(samples: np.ndarray, arcs: np.ndarray, width: int) -> np.ndarray:
    """(l + 1)/(r + 2) for each sampled partition and ordered pair of groups."""
    sizes = np.zeros((len(samples), width))
    chances = np.zeros((len(samples), width, width))
    _count_groups(samples, arcs, sizes, chances)
    possible = sizes[:, :, None] * (sizes[:, None, :] - np.eye(width))
    chances += 1
    chances /= possible + 2
    return chances


@kernel
def _count_groups(
    samples: np.ndarray, arcs: np.ndarray, sizes: np.ndarray, between: np.ndarray
) -> None:
    """Count each sample's nodes in each group, and its arcs between each two."""
    for sample in range(len(samples)):
        groups = samples[sample]
        for group in groups:
            sizes[sample, group] += 1
        for k in range(len(arcs)):
            between[sample, groups[arcs[k, 0]], groups[arcs[k, 1]]] += 1


@kernel
def _mean_chance(
    groups: np.ndarray, chances: np.ndarray, pairs: np.ndarray
) -> np.ndarray:
    """Each pair's chance of being an arc, averaged over the samples."""
    scores = np.empty(len(pairs))
    for k in range(len(pairs)):
        source_groups = groups[pairs[k, 0]]
        target_groups = groups[pairs[k, 1]]
        total = 0.0
        for sample in range(len(chances)):
            total += chances[sample, source_groups[sample], target_groups[sample]]
        scores[k] = total / len(chances)
    return scores
