"""Evidence from where the ends stand in a ranking of the nodes."""

from dataclasses import replace

import numpy as np

from ...network import Network
from ...ranking.acyclic import wander
from ...ranking.baselines import SpringRank
from .columns import Columns, mean_over, of_ends
from .strengths import tamed

TEMPERATURE = 0.35  # warm, so that the orders differ wherever the arcs allow
SWEEPS = 128  # an order is kept from every fourth
LEAST_SPREAD = 0.001  # of the ranking's length, for a node that never moves
DECIMALS = 7  # turns the solver's noise into the ties that it stands for


def heights(net: Network, seed: int) -> Columns:
    """The climb in SpringRank, and the heights of both ends and their neighbours."""
    height = SpringRank().values(tamed(net)).round(DECIMALS)
    around = of_ends(
        mean_over(net.adjacency, height),
        mean_over(net.adjacency.T, height),
        mean_over(net.undirected.adjacency, height),
    )
    return lambda i, j: [height[j] - height[i], height[i] + height[j], *around(i, j)]


def annealing(net: Network, seed: int) -> Columns:
    """Where the ends stand among the orders that few one-way arcs contradict."""
    bare = replace(net, weights=None, events=None)
    samples = list(wander(bare, np.full(SWEEPS, TEMPERATURE), seed))
    places = np.column_stack(samples[len(samples) // 4 :])  # after the warm-up
    mean = places.mean(axis=1) / net.n_nodes
    spread = places.std(axis=1) / net.n_nodes

    def columns(i: np.ndarray, j: np.ndarray) -> list[np.ndarray]:
        climb = mean[i] - mean[j]
        sureness = climb / (LEAST_SPREAD + np.hypot(spread[i], spread[j]))
        climbing = (places[i] > places[j]).sum(axis=1)
        falling = places.shape[1] - climbing
        return [
            climb,
            np.arcsinh(sureness),
            np.log((climbing + 0.5) / (falling + 0.5)),
            mean[i] + mean[j],
            spread[i],
            spread[j],
        ]

    return columns
