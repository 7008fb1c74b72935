"""The methods by name. A row of ``METHODS`` is all that a new method needs."""

import difflib
from typing import Any, NamedTuple

from .learned.auto import Auto
from .predictors import local
from .predictors.base import Predictor
from .predictors.block_model import BlockModel
from .predictors.hope import Hope
from .predictors.local import Index
from .predictors.series import Katz, PersonalizedPageRank
from .ranking.acyclic import Acyclic
from .ranking.base import Orienter, Ranking
from .ranking.baselines import DEGREE_RANKINGS, PageRank, SpringRank
from .ranking.recursive import Recursive


class Method(NamedTuple):
    """A named method, and how figures show it.

    Attributes:
        default: The predictor or ranking, with its default settings.
        title: Its name in a legend.
        color: Its colour, as matplotlib takes it.
        linestyle: Its dashes.
        marker: Its marker.
    """

    default: Any
    title: str
    color: str
    linestyle: str
    marker: str


# The colours are Paul Tol's, which suit colour-blind readers. Dashes and markers
# differ too, so colour is never the only cue.
METHODS: dict[str, Method] = {
    "common_neighbors": Method(
        Index(local.common_neighbors), "Common neighbours", "#332288", "-", "o"
    ),
    "jaccard": Method(Index(local.jaccard), "Jaccard", "#88CCEE", "--", "s"),
    "hub_promoted": Method(
        Index(local.hub_promoted), "Hub promoted", "#44AA99", "-.", "^"
    ),
    "hub_depressed": Method(
        Index(local.hub_depressed), "Hub depressed", "#999933", ":", "v"
    ),
    "salton": Method(Index(local.salton), "Salton", "#DDCC77", "-", "D"),
    "leicht_holme_newman": Method(
        Index(local.leicht_holme_newman), "Leicht–Holme–Newman", "#882255", "--", "x"
    ),
    "sorensen": Method(Index(local.sorensen), "Sørensen", "#AA4499", ":", "+"),
    "adamic_adar": Method(
        Index(local.adamic_adar), "Adamic–Adar", "#CC6677", "--", "<"
    ),
    "resource_allocation": Method(
        Index(local.resource_allocation), "Resource allocation", "#117733", "-.", ">"
    ),
    "preferential_attachment": Method(
        Index(local.preferential_attachment),
        "Preferential attachment",
        "#777777",
        "-",
        "p",
    ),
    "bifan": Method(Index(local.bifan), "Bi-fan", "#EE7733", "-", "X"),
    "block_model": Method(BlockModel(), "Block model", "#0077BB", "-", "P"),
    "auto": Method(Auto(), "Auto", "#000000", "-", "*"),
    "common_successors": Method(
        Index(local.common_successors), "Common successors", "#009988", "--", "1"
    ),
    "common_predecessors": Method(
        Index(local.common_predecessors), "Common predecessors", "#EE3377", "-.", "2"
    ),
    "feedback": Method(Index(local.feedback), "Feedback", "#CC3311", ":", "d"),
    "katz": Method(Katz(), "Katz", "#004488", "--", "8"),
    "personalized_pagerank": Method(
        PersonalizedPageRank(), "Personalised PageRank", "#997700", "-.", "H"
    ),
    "hope": Method(Hope(), "HOPE", "#994455", ":", "3"),
    "recursive": Method(Recursive(), "Recursive", "#CC3311", "-", "o"),
    "degree_difference": Method(
        DEGREE_RANKINGS["degree_difference"], "Degree difference", "#332288", "--", "s"
    ),
    "in_degree": Method(DEGREE_RANKINGS["in_degree"], "In-degree", "#33BBEE", ":", "^"),
    "out_degree": Method(
        DEGREE_RANKINGS["out_degree"], "Out-degree", "#999933", ":", "v"
    ),
    "pagerank": Method(PageRank(), "PageRank", "#AA4499", "-.", "D"),
    "springrank": Method(SpringRank(), "SpringRank", "#009988", "--", "p"),
    "acyclic": Method(Acyclic(), "Acyclic", "#0077BB", "-", "h"),
}

PREDICTORS: dict[str, Any] = {
    name: method.default
    for name, method in METHODS.items()
    if isinstance(method.default, Predictor)
}
RANKINGS: dict[str, Any] = {
    name: method.default
    for name, method in METHODS.items()
    if isinstance(method.default, Ranking)
}
ORIENTERS: dict[str, Any] = PREDICTORS | RANKINGS


def predictor(method: Any) -> Predictor:
    """Find a method that scores pairs.

    Args:
        method: A name in ``PREDICTORS``, or an object with ``fit(net, seed)``.

    Returns:
        The predictor of that name, or the object itself.

    Examples:
        >>> from dirlink_core.methods import predictor
        >>> predictor("block_model")
        BlockModel(chains=6, sweeps=None, samples=None)
    """
    return _find(method, PREDICTORS, (Predictor,), "a predictor", "fit(net, seed)")


def ranking(method: Any) -> Ranking:
    """Find a method that orders the nodes.

    Args:
        method: A name in ``RANKINGS``, or an object with ``order(net, seed)``.

    Returns:
        The ranking of that name, or the object itself.

    Examples:
        >>> from dirlink_core.methods import ranking
        >>> ranking("pagerank")
        PageRank(damping=0.85)
    """
    return _find(method, RANKINGS, (Ranking,), "a ranking", "order(net, seed)")


def orienter(method: Any) -> Any:
    """Find a method that can point a link, as every predictor and ranking can.

    Args:
        method: A name in ``METHODS``, a predictor or a ranking.

    Returns:
        The method of that name, or the object itself.

    Examples:
        >>> from dirlink_core.methods import orienter
        >>> orienter("pagerank")
        PageRank(damping=0.85)
    """
    protocols = Predictor, Ranking, Orienter
    needs = "fit(net, seed) or order(net, seed)"
    return _find(method, ORIENTERS, protocols, "a method", needs)


def _find(
    method: Any,
    named: dict[str, Any],
    protocols: tuple[type, ...],
    kind: str,
    needs: str,
) -> Any:
    """Look a name up, or check that an object follows one of the protocols."""
    if isinstance(method, str):
        if method in named:
            return named[method]
        close = difflib.get_close_matches(method.lower(), named, n=1)
        is_misspelt = close and method not in METHODS
        hint = f" (did you mean {close[0]!r}?)" if is_misspelt else ""
        choices = ", ".join(named)
        raise ValueError(f"{method!r} is not {kind}{hint}; choose from {choices}.")
    if isinstance(method, type):
        name = method.__name__
        raise ValueError(f"{name} is a class; pass an instance, such as {name}().")
    if not isinstance(method, protocols):
        raise ValueError(
            f"{method!r} is not {kind}; "
            f"give a name, or an object with a method {needs}."
        )
    return method
