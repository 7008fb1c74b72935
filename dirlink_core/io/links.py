"""What every reader is given, and what it returns."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from dirlink_core.network import NO_PAIRS, Network, counted

Column = str | int | None
ARC, UNDIRECTED, MUTUAL = 0, 1, 3  # Joined by |, the one that says more wins.
WEIGHTS = "weights ignored"
CUT_OFF = "it seems cut off in line {:,}; fetch it again or, if it is whole, end that line with a line break."
MAX_DECLARED_NODES = 20_000_000


class ReadError(ValueError):
    """Input that cannot be read. ``options`` names the keywords of its remedy."""

    def __init__(self, message: str, *options: str) -> None:
        super().__init__(message)
        self.options = options


@dataclass(frozen=True)
class Options:
    """The options of ``read``."""

    source: Column = None
    target: Column = None
    header: bool | None = None
    encoding: str = "utf-8"
    format: str | None = None
    sheet: str | int | None = None

    def __post_init__(self) -> None:
        # To pandas, header=0 means that there is one; taking it for False would turn that row into an arc.
        if not isinstance(self.header, bool | None):
            raise ValueError(f"header= takes True or False, not {self.header!r}.")

    @property
    def has_columns(self) -> bool:
        return self.source is not None or self.target is not None

    @property
    def names(self) -> set[str]:
        """The column names that were asked for, as against positions."""
        return {
            x.strip().casefold()
            for x in (self.source, self.target)
            if isinstance(x, str) and not x.isdecimal()
        }

    def refuse_columns(self, what: str) -> None:
        if self.has_columns:
            raise ValueError(
                f"source= and target= choose columns of an edge list, and this is {what}; leave them out."
            )


@dataclass
class Links:
    """The input as it stands: distinct labels, (m, 2) positions in them, and the kind of all links or of each."""

    labels: Any
    pairs: np.ndarray
    kinds: Any = ARC
    notes: Sequence[str] = ()

    def network(self, mutual: bool) -> Network:
        arcs, unoriented, notes = self.pairs, NO_PAIRS, list(self.notes)
        if np.any(self.kinds):
            kinds = np.broadcast_to(self.kinds, len(arcs))
            unknown = (kinds == UNDIRECTED) & (not mutual)
            both_ways = (kinds != ARC) & ~unknown & (arcs[:, 0] != arcs[:, 1])
            arcs, unoriented = (
                np.r_[arcs[~unknown], arcs[both_ways, ::-1]],
                arcs[unknown],
            )
            if mutual:
                notes.append(
                    f"{counted(np.sum(kinds == UNDIRECTED), 'undirected link')} read as mutual"
                )
            elif not len(arcs):
                notes.append(
                    "no link has a direction (mutual=True reads each as two arcs)"
                )
        return Network.from_positions(self.labels, arcs, unoriented, notes)


def choose(names: Sequence, wanted: Column, what: str) -> int:
    """The place of a column, sheet or network asked for by name or position. A lone one need not be asked for."""
    listed = ", ".join(map(repr, names[:12])) + ", ..." * (len(names) > 12)
    if wanted is None:
        if len(names) == 1:
            return 0
        raise ValueError(
            f"it holds {counted(len(names), what)} ({listed}); choose one with sheet=."
        )
    exact = [i for i, name in enumerate(names) if name == wanted]
    alike = [
        i
        for i, name in enumerate(names)
        if str(name).casefold() == str(wanted).strip().casefold()
    ]
    if found := exact or (alike if isinstance(wanted, str) else []):
        if len(found) > 1:
            raise ValueError(
                f"{counted(len(found), what)} are named {wanted!r}; give a position, counted from 0."
            )
        return found[0]
    if str(wanted).isdecimal() and int(wanted) < len(names):
        return int(wanted)
    raise ValueError(
        f"there is no {what} {wanted!r}; give one of {listed}, or its position, counted from 0."
    )


def stops_short(widths: Any) -> bool:
    """Whether the last row has fewer cells than all the others: without a line break, the sign of a cut."""
    return len(widths) > 2 and widths[-1] < np.min(widths[:-1])


def numbered(n: int, first: int = 1) -> list[str]:
    """Labels for nodes that a file only counts."""
    if n > MAX_DECLARED_NODES:
        raise ValueError(
            f"it declares {n:,} nodes, and the limit is {MAX_DECLARED_NODES:,}; use an edge list."
        )
    return [str(i) for i in range(first, first + n)]
