"""A fitted predictor, which is asked in labels and answers in tables."""

import logging
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd

from . import methods
from .checks import whole_number
from .inputs import node_mask, pair_positions, usable_network
from .network import counted
from .predictors import base
from .predictors.search import Request, quotas, top_pairs

log = logging.getLogger("dirlink")


def fit(net: Any, method: Any = "auto", seed: int = 0) -> "Model":
    """Fit a predictor once, to ask it many questions.

    Args:
        net: A ``Network``, a dataset's name, or anything that ``read`` takes.
        method: A predictor or its name; ``missing_links`` lists them.
        seed: Fixes the method's random choices.

    Returns:
        The fitted ``Model``. It can be pickled, and answers as the functions
        ``missing_links``, ``spurious_links`` and ``score`` do.

    Examples:
        >>> import dirlink_core as dl
        >>> arcs = [("grass", "hare"), ("grass", "vole"), ("clover", "hare")]
        >>> model = dl.fit(dl.read(arcs, format="edges"), "bifan")
        >>> model
        <Model: bifan on 4 nodes and 3 arcs>
        >>> model.score([("clover", "vole"), ("vole", "clover")])
        array([1., 0.])
    """
    model = Model(net, method, seed)
    _ = model.scorer  # do the work now, and not at the first question
    return model


class Model:
    """A predictor and the network that it is fitted to. Get one from ``fit``.

    Attributes:
        net: The ``Network``.
        name: The method's name, or else the name of its class.
        seed: The seed that it is fitted with.
    """

    def __init__(self, net: Any, method: Any = "auto", seed: int = 0) -> None:
        self._predictor = methods.predictor(method)
        whole_number("seed", seed, 0)
        self.net = usable_network(net)
        self.name = method if isinstance(method, str) else type(method).__name__
        self.seed = seed

    def __getstate__(self) -> dict[str, Any]:
        # A fitted model has no more need of its predictor, which may not pickle.
        return vars(self) | {"scorer": self.scorer, "_predictor": None}

    def __repr__(self) -> str:
        nodes = counted(self.net.n_nodes, "node")
        return f"<Model: {self.name} on {nodes} and {counted(self.net.n_arcs, 'arc')}>"

    @cached_property
    def scorer(self) -> base.Scorer:
        """The fitted predictor itself, which works on positions."""
        # Fitted on first use, so that a bad question is refused before the work.
        return base.fit(self._predictor, self.net, self.seed)

    @property
    def horizon(self) -> str | None:
        """The stretch of the future that the scores forecast, in words.

        It is None unless the method forecasts, as ``auto`` does if there are times.
        """
        return self.scorer.horizon

    def missing_links(
        self,
        top: int | None = 20,
        per_source: bool = False,
        per_target: bool = False,
        sources: Any = None,
        targets: Any = None,
        replies: bool = True,
    ) -> pd.DataFrame:
        """The non-arcs that are most likely to be missing arcs.

        Args:
            top: How many to list; None lists all. Ties go by the order of the labels.
            per_source: List the ``top`` best of each source, one after another.
            per_target: Likewise for each target.
            sources: The labels that the arcs may start from; all by default.
            targets: The labels that the arcs may end at; all by default.
            replies: Whether to list the reverse of a one-way arc.

        Returns:
            Columns ``source``, ``target`` and ``score``, best first. Any ``horizon``
            is in the table's ``attrs``, and is stated on stderr.

        Examples:
            >>> import dirlink_core as dl
            >>> arcs = [("grass", "hare"), ("grass", "vole"), ("clover", "hare")]
            >>> model = dl.fit(dl.read(arcs, format="edges"), "bifan")
            >>> model.missing_links(top=1, targets="vole")
               source target  score
            0  clover   vole    1.0
        """
        _check_top(top)
        if per_source and per_target:
            raise ValueError(
                "A list is by source or by target; give per_source=True or "
                "per_target=True, not both."
            )
        net = self.net
        starts, ends = node_mask(net, sources), node_mask(net, targets)
        # A list by target is a list by source in the reversed network.
        if per_target:
            starts, ends = ends, starts
        rows = np.flatnonzero(starts)
        request = Request(top, rows, ends, per_source or per_target, replies)
        barred = request.barred(net)
        quotas(barred.T if per_target else barred, request)  # refuses a long list

        if per_target:
            pairs, scores = top_pairs(self.scorer.reversed(), *request)
            pairs = pairs[:, ::-1]
        else:
            pairs, scores = top_pairs(self.scorer, *request)
        table = net.table(pairs, score=scores)
        if self.horizon is not None:
            table.attrs["horizon"] = self.horizon
            log.warning("The scores are a forecast for %s.", self.horizon)
        return table

    def spurious_links(self, top: int | None = 20) -> pd.DataFrame:
        """The arcs that the predictor believes least.

        Args:
            top: How many to list; None lists all. Ties go by the order of the labels.

        Returns:
            Columns ``source``, ``target`` and ``score``, lowest first, and
            ``weight`` if the network has weights.

        Examples:
            >>> import dirlink_core as dl
            >>> arcs = [("grass", "hare"), ("grass", "vole"), ("hare", "fox")]
            >>> model = dl.fit(dl.read(arcs, format="edges"), "preferential_attachment")
            >>> model.spurious_links(top=1)
              source target  score
            0   hare    fox    1.0
        """
        _check_top(top)
        net = self.net
        scores = self.scorer.score(net.arcs)
        lowest = np.argsort(scores, kind="stable")[:top]
        table = net.table(net.arcs[lowest], score=scores[lowest])
        if net.weights is not None:
            table["weight"] = net.weights[lowest]
        return table

    def score(self, pairs: Any) -> np.ndarray:
        """The scores of any pairs, arcs or not.

        Args:
            pairs: Labels shaped (m, 2), or a table of sources and targets.

        Returns:
            A score for each pair, in order.

        Examples:
            >>> import dirlink_core as dl
            >>> chain = dl.read([("a", "b"), ("b", "c")], format="edges")
            >>> dl.fit(chain, "common_neighbors").score([("a", "c")])
            array([1.])
        """
        pairs = pair_positions(self.net, pairs)
        return self.scorer.score(pairs) if len(pairs) else np.empty(0)


def _check_top(top: int | None) -> None:
    if top is not None:
        whole_number("top", top, 1)
