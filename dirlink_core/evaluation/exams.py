"""Exams: what a method is shown, what it should find, and which pairs compete.

``splits.py`` makes the gaps. Each kind of gap has its own fair rivals, chosen here.
"""

from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np

from .. import splits
from ..network import Network
from ..pairs import matrix_of

MOST_DRAWS = 200  # of a split, to get one that touches the sources and targets


class Block(NamedTuple):
    """The pairs from some sources to some targets. Each side is a mask of nodes."""

    sources: np.ndarray
    targets: np.ndarray

    @classmethod
    def everything(cls, net: Network) -> "Block":
        """Every pair of the network."""
        return cls(np.ones(net.n_nodes, bool), np.ones(net.n_nodes, bool))

    @property
    def rows(self) -> np.ndarray:
        """The positions of the sources."""
        return np.flatnonzero(self.sources).astype(np.int32)

    @property
    def n_pairs(self) -> int:
        """The sources times the targets."""
        return int(self.sources.sum()) * int(self.targets.sum())

    def holds(self, pairs: np.ndarray) -> np.ndarray:
        """For each of (m, 2) positions, whether it lies in the block."""
        return self.sources[pairs[:, 0]] & self.targets[pairs[:, 1]]

    def within(self, sources: np.ndarray, targets: np.ndarray) -> "Block":
        """The part of the block between these sources and targets."""
        return Block(self.sources & sources, self.targets & targets)


@dataclass(frozen=True, eq=False)
class Exam:
    """One test of a method.

    Attributes:
        seen: The network that the method is given.
        changed: The arcs to find: hidden ones, false ones, or ones without direction.
        known: Its non-arcs are the rivals of hidden arcs.
        blocks: Only pairs in these count. They do not overlap.
        replies: Whether the reverse of a seen arc is among the rivals.
    """

    seen: Network
    changed: np.ndarray
    known: Network
    blocks: tuple[Block, ...]
    replies: bool = True

    def covers(self, pairs: np.ndarray) -> np.ndarray:
        """For each of (m, 2) positions, whether it lies in a block."""
        return np.any([block.holds(pairs) for block in self.blocks], axis=0)

    def is_changed(self, pairs: np.ndarray) -> np.ndarray:
        """For each of (m, 2) positions, whether it is an arc to find."""
        return _bare(self.seen, self.changed).has_arc(pairs)

    def from_sources(self, rows: np.ndarray) -> "Exam":
        """The part of the exam that starts at these nodes."""
        chosen = np.zeros(self.seen.n_nodes, bool)
        chosen[rows] = True
        blocks = tuple(block.within(chosen, block.targets) for block in self.blocks)
        changed = self.changed[chosen[self.changed[:, 0]]]
        return replace(self, changed=changed, blocks=blocks)

    def sum_over_non_arcs(
        self, of_source: np.ndarray, of_target: np.ndarray
    ) -> np.ndarray:
        """For each source i, the sum of of_source[i] × of_target[j] over non-arcs."""
        others = of_target.sum() - of_target
        return of_source * (others - self.known.taken @ of_target)

    @property
    def n_non_arcs(self) -> int:
        """The number of rivals of the hidden arcs."""
        return int(sum(self.sum_over_non_arcs(*block).sum() for block in self.blocks))

    def non_arcs(self, count: int, rng: np.random.Generator) -> np.ndarray:
        """A uniform sample of those rivals; all of them if there are fewer."""
        sizes = [block.n_pairs for block in self.blocks]
        cells = splits.draw_cells(sum(sizes), self.n_non_arcs, count, rng)
        pairs = np.empty((len(cells), 2), np.int32)
        for block, size in zip(self.blocks, sizes, strict=True):
            inside = (cells >= 0) & (cells < size)
            targets = np.flatnonzero(block.targets)
            row, column = np.divmod(cells[inside], len(targets))
            pairs[inside] = np.column_stack([block.rows[row], targets[column]])
            cells -= size
        return pairs[self.known.is_non_arc(pairs)][:count]


Examiner = Callable[[Network, Block, float, np.random.Generator], Exam]


def hidden_arcs(
    net: Network, block: Block, fraction: float, rng: np.random.Generator
) -> Exam:
    """Arcs hidden at random compete with every non-arc."""
    seen, hidden = _draw(splits.hide_arcs, net, block, fraction, rng)
    return Exam(seen, hidden, net, (block,))


def hidden_pairs(
    net: Network, block: Block, fraction: float, rng: np.random.Generator
) -> Exam:
    """Where pairs go whole, a reply is never a hidden arc, so it is no candidate."""
    seen, hidden = _draw(splits.hide_pairs, net, block, fraction, rng)
    known = _bare(net, np.r_[net.arcs, seen.arcs[:, ::-1]])
    return Exam(seen, hidden, known, (block,), replies=False)


def hidden_nodes(
    net: Network, block: Block, fraction: float, rng: np.random.Generator
) -> Exam:
    """Every hidden arc touches a node that lost all its arcs, and so must a rival."""
    seen, hidden = _draw(splits.hide_nodes, net, block, fraction, rng)
    new = _has_arcs(net) & ~_has_arcs(seen)
    blocks = block.within(new, ~new), block.within(~new, new), block.within(new, new)
    return Exam(seen, hidden, net, blocks)


def latest_arcs(
    net: Network, block: Block, fraction: float, rng: np.random.Generator
) -> Exam:
    """A forecast among the nodes seen so far. A later node would itself be a hint."""
    past, _ = splits.hide_latest(net, fraction)
    present = _has_arcs(past)
    seen, known = past.subgraph(present), net.subgraph(present)
    block = Block(block.sources[present], block.targets[present])
    hidden = known.arcs[~seen.has_arc(known.arcs) & block.holds(known.arcs)]
    if not len(hidden):
        raise ValueError(
            "None of the latest arcs joins a source and a target that had appeared "
            "before; use a larger fraction, or hide arcs at random with hide='arcs'."
        )
    return Exam(seen, hidden, known, (block,))


def false_arcs(
    net: Network, block: Block, fraction: float, rng: np.random.Generator
) -> Exam:
    """False arcs, added where a true one could be, compete with the true ones there."""
    if block.n_pairs == net.n_nodes**2:
        return Exam(*splits.add_arcs(net, fraction, rng), net, (block,))
    count = max(1, round(fraction * block.holds(net.arcs).sum()))
    added = Exam(net, net.arcs[:0], net, (block,)).non_arcs(count, rng)
    if len(added) < count:
        raise ValueError(
            f"Those sources and targets have only {len(added):,} non-arcs, too few to "
            f"add {count:,}; use a smaller fraction, or allow more nodes."
        )
    return Exam(net.with_arcs(np.r_[net.arcs, added]), added, net, (block,))


def hidden_directions(
    net: Network, block: Block, fraction: float, rng: np.random.Generator
) -> Exam:
    """An arc without its direction competes only with its own reverse."""
    seen, hidden = _draw(splits.hide_directions, net, block, fraction, rng)
    return Exam(seen, hidden, net, (block,))


HIDE: dict[str, Examiner] = {
    "arcs": hidden_arcs,
    "pairs": hidden_pairs,
    "nodes": hidden_nodes,
    "latest": latest_arcs,
}


def between_releases(net: Network, later: Network, block: Block, task: str) -> Exam:
    """The arcs that a later release added ("missing") or withdrew ("spurious").

    The method sees the whole of the first release. Only pairs of shared nodes count,
    and none that the later release links without a direction.
    """
    place = _places(later, net)
    shared = np.isin(np.arange(net.n_nodes), place)
    if shared.sum() < 2:
        raise ValueError(
            "The two releases share no pair of nodes; give a node the same label in "
            f"both (theirs look like {net.labels[0]} and {later.labels[0]})."
        )
    block = block.within(shared, shared)
    later = later.subgraph(place >= 0)
    place = place[place >= 0]
    arcs, links = place[later.arcs], place[later.unoriented]
    if task == "missing":
        changed = arcs[net.is_non_arc(arcs)]
    else:
        kept = _bare(net, np.r_[arcs, links, links[:, ::-1]])
        changed = net.arcs[~kept.has_arc(net.arcs)]
    changed = changed[block.holds(changed)]
    if not len(changed):
        verb = "added" if task == "missing" else "withdrew"
        raise ValueError(
            f"The later release {verb} no arc among the shared nodes; check that "
            "against= is the later of the two, or try the other task."
        )
    known = _bare(net, np.r_[net.arcs, arcs, links, links[:, ::-1]])
    return Exam(net, changed, known, (block,))


def _places(later: Network, net: Network) -> np.ndarray:
    """Each later node's position in the first release, or -1."""
    old, new = net.labels, later.labels
    # One name among a file's numbers turns them all into text.
    if old.dtype != new.dtype and not old.isin(new).any():
        old, new = old.map(str), new.map(str)
    return old.get_indexer(new).astype(np.int32)


def _draw(
    split: Callable[..., splits.Split],
    net: Network,
    block: Block,
    fraction: float,
    rng: np.random.Generator,
) -> splits.Split:
    """The first split that hides an arc of the block, and its arcs in the block."""
    for _ in range(MOST_DRAWS):
        seen, hidden = split(net, fraction, rng)
        hidden = hidden[block.holds(hidden)]
        if len(hidden):
            return seen, hidden
    raise ValueError(
        "No split hid an arc from those sources to those targets; "
        "use a larger fraction, or allow more nodes."
    )


def _has_arcs(net: Network) -> np.ndarray:
    return net.degree > 0


def _bare(net: Network, arcs: np.ndarray) -> Network:
    """The same nodes and unoriented links, with other arcs and nothing on them."""
    return Network(net.labels, matrix_of(net.n_nodes, arcs), net.unoriented)
