"""The methods by name."""

import difflib
from typing import Any

from .learned.auto import Auto
from .predictors.base import Predictor
from .predictors.block_model import BlockModel
from .predictors.local import ALTERNATIVES, INDICES
from .ranking.acyclic import Acyclic
from .ranking.base import Orienter, Ranking
from .ranking.baselines import DEGREE_RANKINGS, PageRank, SpringRank
from .ranking.recursive import Recursive

PREDICTORS: dict[str, Any] = {
    **INDICES,
    "block_model": BlockModel(),
    "auto": Auto(),
    **ALTERNATIVES,
}
RANKINGS: dict[str, Any] = {
    "recursive": Recursive(),
    **DEGREE_RANKINGS,
    "pagerank": PageRank(),
    "springrank": SpringRank(),
    "acyclic": Acyclic(),
}
ORIENTERS: dict[str, Any] = {**PREDICTORS, **RANKINGS}


def predictor(method: Any) -> Predictor:
    """The predictor with this name, or the method itself if it is one."""
    return _find(method, PREDICTORS, (Predictor,), "a predictor", "fit(net, seed)")


def ranking(method: Any) -> Ranking:
    """The ranking with this name, or the method itself if it is one."""
    return _find(method, RANKINGS, (Ranking,), "a ranking", "order(net, seed)")


def orienter(method: Any) -> Any:
    """Any method that can point a link."""
    return _find(
        method,
        ORIENTERS,
        (Predictor, Ranking, Orienter),
        "a method",
        "fit(net, seed) or order(net, seed)",
    )


def _find(
    method: Any,
    named: dict[str, Any],
    protocols: tuple[type, ...],
    kind: str,
    needs: str,
) -> Any:
    if isinstance(method, str):
        if method in named:
            return named[method]
        close = (
            []
            if method in ORIENTERS
            else difflib.get_close_matches(method.lower(), named, n=1)
        )
        hint = f" (did you mean {close[0]!r}?)" if close else ""
        raise ValueError(
            f"{method!r} is not {kind}{hint}; choose from {', '.join(named)}."
        )
    if isinstance(method, type):
        raise ValueError(
            f"{method.__name__} is a class; pass an instance, such as {method.__name__}()."
        )
    if not isinstance(method, protocols):
        raise ValueError(
            f"{method!r} is not {kind}; give a name, or an object with a method {needs}."
        )
    return method
