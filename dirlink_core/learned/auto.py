"""The way in to ``auto``. Its machinery loads on first use, so others start quickly."""

from dataclasses import dataclass

import numpy as np

from ..checks import position_pairs
from ..network import Network
from ..predictors.base import Scorer


@dataclass(frozen=True)
class Auto:
    """Learns from the network itself, by hiding some of it, how to weigh evidence.

    It uses whatever the network was read with, and nothing is carried over from other
    networks. What a score means depends on the pair:

    - A non-arc's score is the probability that it is a missing arc, if a tenth of the
      true arcs are missing at random.
    - With times, it is the probability that the arc appears before the network has
      grown by a ninth. The model's ``horizon`` says how long that may take.
    - A node without arcs is scored from practice on whole hidden nodes, by its traits
      if it has any.
    - An arc is scored as if it were missing. With weights, a light one scores lower.

    Args:
        signals: Names from ``dirlink_core.learned.signals.SIGNALS``, to see what each
            is worth. By default, all that the network allows.

    Examples:
        >>> import dirlink_core as dl
        >>> meals = [(plant, eater) for plant in "abcde" for eater in "wxyz"]
        >>> web = dl.read(meals[1:], format="edges")
        >>> dl.missing_links(web, dl.Auto(), top=1)[["source", "target"]]
          source target
        0      a      w
    """

    signals: tuple[str, ...] | None = None

    def fit(self, net: Network, seed: int = 0) -> Scorer:
        """Learn to score pairs.

        Args:
            net: A network with at least one arc.
            seed: Fixes every random choice.

        Returns:
            A scorer of positions. ``dirlink_core.fit`` gives one that takes labels.
        """
        from .existence import Existence

        return Existence(_prepared(net), self.signals, seed).fit()

    def log_odds(self, net: Network, pairs: np.ndarray, seed: int = 0) -> np.ndarray:
        """Learn directions.

        Args:
            net: A network with at least one arc.
            pairs: Positions (i, j), shaped (m, 2).
            seed: Fixes every random choice.

        Returns:
            For each pair, the log odds of i → j against j → i.
        """
        from .direction import log_odds
        from .signals import affordable

        pairs, net = position_pairs(pairs, net.n_nodes), _prepared(net)
        wanted = None if self.signals is None else ("heights", *self.signals)
        signals = affordable(net, "direction", wanted)
        return log_odds(net, pairs, signals, seed) if len(pairs) else np.empty(0)


def _prepared(net: Network) -> Network:
    from .traits import with_useful_traits

    if not net.n_arcs:
        raise ValueError("The network has no arcs; auto needs one to learn from.")
    return with_useful_traits(net)
