"""Which columns of an edge list, in a file or a DataFrame, hold the ends and the kind of each link."""

from __future__ import annotations

import re
from collections.abc import Sequence
from itertools import pairwise

import numpy as np

from dirlink_core.io.cells import is_number
from dirlink_core.io.links import ARC, MUTUAL, UNDIRECTED, WEIGHTS, Options, choose

USUAL = [
    pair.split("/")
    for pair in re.findall(
        r"\S+",
        """source/target from/to src/dst src/dest src/tgt src/trg src/target source/destination source/dest
        source/sink origin/destination origin/dest pre/post presynaptic/postsynaptic sender/receiver sender/recipient
        prey/predator resource/consumer citing/cited follower/followee follower/followed regulator/target tf/target
        parent/child ego/alter""",
    )
]
FILLER = {
    "id",
    "ids",
    "node",
    "nodeid",
    "vertex",
    "name",
    "label",
    "user",
    "gene",
    "neuron",
    "species",
}
UNNAMED = r"|#|unnamed: ?\d+|\.\.\.1"
COUNTER = r"index|idx|(edge|row)[ _]?(id)?|id|no\.?|nr|x"
KINDS = {
    "type": {"undirected": UNDIRECTED, "mutual": MUTUAL},
    "directed": dict.fromkeys(["undirected", "false", "no", "0"], UNDIRECTED),
}
KINDS["direction"] = KINDS["edge type"] = KINDS["edge_type"] = KINDS["type"]


def words(name: object) -> list[str]:
    """The telling words of a column name: ``FromNodeId`` gives ``["from"]``."""
    text = re.sub(r"(?<=[a-z])(?=[A-Z])", " ", str(name)).casefold()
    text = re.sub(r"^(from|to|source|target|src|dst)(?=node|id$)", r"\1 ", text)
    return [word for word in re.findall(r"[^\W_]+", text) if word not in FILLER]


def is_usual(name: object) -> bool:
    return any(words(name) == [word] for pair in USUAL for word in pair)


def usual_ends(names: Sequence, loosely: bool = False) -> tuple[int, int] | None:
    """The columns with a usual pair of names. Loosely, the names may hold other words, as ``pre_root_id`` does."""
    places: dict[str, int] = {}
    # The bare word wins, and then an id, so that source_name is not paired with target_id.
    titles = [str(name).strip().casefold() for name in names]
    for j in sorted(
        range(len(names)),
        key=lambda j: (words(names[j]) != [titles[j]], not titles[j].endswith("id")),
    ):
        found = words(names[j])
        for word in found if loosely or len(found) == 1 else ():
            places.setdefault(word, j)
    return next(
        (
            (places[a], places[b])
            for a, b in USUAL
            if {a, b} <= set(places) and places[a] != places[b]
        ),
        None,
    )


def counts_up(cells: Sequence[str]) -> bool:
    return all(cell.isdecimal() for cell in cells) and all(
        int(b) - int(a) == 1 for a, b in pairwise(cells)
    )


def find_ends(
    names: Sequence, columns: Sequence[Sequence[str]], options: Options
) -> tuple[int, int, list[str]]:
    """The source and target columns, and notes, from the header (if any) and the top of each column as text."""
    titles = [str(name).strip().casefold() for name in names] or [""] * len(columns)
    live = [j for j, column in enumerate(columns) if any(column) or titles[j]]
    if len(live) > 2 and _is_index(
        titles[live[0]] if names else None, *(columns[j] for j in live[:3])
    ):
        live = live[1:]
    if len(columns) < 2:
        raise ValueError(
            "it has one column, and an arc needs two; separate the ends by commas, tabs or spaces."
        )
    live = live if len(live) > 1 else list(range(len(columns)))
    asked = (options.source, options.target)
    source, target = (
        None if x is None else choose(names or range(len(columns)), x, "column")
        for x in asked
    )
    usual = usual_ends(names)
    if source is None and target is None:
        source, target = usual or _unnamed_ends(names, titles, live, columns)
    if source is None:
        source = next(j for j in [*(usual or ()), *live] if j != target)
    if target is None:
        target = next(j for j in [*(usual or ())[::-1], *live] if j != source)
    if source == target:
        raise ValueError(
            "source= and target= are the same column; give two different ones."
        )
    for j in usual or () if not options.has_columns else ():
        if titles.count(titles[j]) > 1:
            raise ValueError(
                f"two columns are named {names[j]!r}; give source= and target= as positions from 0."
            )
    plain = (titles[source], titles[target]) in (("source", "target"), ("", ""))
    notes = [] if plain else [f"columns {names[source]} → {names[target]}"]
    others = {j for j in live if titles[j] not in KINDS} - {source, target}
    return source, target, notes + [f"other columns and {WEIGHTS}"] * bool(others)


def kind_column(names: Sequence) -> list[int]:
    """The columns that may declare a link undirected, as Gephi's ``Type`` does."""
    return [j for j, name in enumerate(names) if str(name).strip().casefold() in KINDS]


def kinds(name: str, values: Sequence) -> np.ndarray:
    meanings = KINDS[name.strip().casefold()]
    return np.array(
        [meanings.get(str(value).strip().casefold(), ARC) for value in values], np.int8
    )


def _is_index(
    title: str | None, first: Sequence[str], second: Sequence[str], third: Sequence[str]
) -> bool:
    """Whether the first column only numbers the rows."""
    if title is not None and re.fullmatch(UNNAMED, title):
        return True
    if all(map(is_number, second)):
        return (
            counts_up(first)
            and title not in (None, "id", "x")
            and bool(re.fullmatch(COUNTER, str(title)))
        )
    named = (
        bool(re.fullmatch(COUNTER, title or ""))
        and len(set(first)) == len(first)
        and not set(first) & set(second)
    )
    return not all(map(is_number, third)) and (
        named or (counts_up(first) and bool(set(second) & set(third)))
    )


def _unnamed_ends(
    names: Sequence, titles: list[str], live: list[int], columns: Sequence
) -> tuple[int, int]:
    """The first two columns, unless the header gives cause for doubt."""
    a, b = live[:2]
    loose = usual_ends(names, loosely=True)
    if loose and set(loose) == {a, b}:
        return loose
    for i, title in enumerate(
        titles
    ):  # As in "Neuron 1" and "Neuron 2", but not two scores further right.
        if (
            not loose
            and title.endswith("1")
            and (twin := title[:-1] + "2") in titles
            and {i, titles.index(twin)} & {a, b}
        ):
            counting = (
                title[:-1] + "0" in titles or title[:-1] + "3" in titles
            )  # R's V1, V2, V3
            return (a, b) if counting else (i, titles.index(twin))
    hinted = (
        loose
        or "weight" in (titles[a], titles[b])
        or any(is_usual(name) for j, name in enumerate(names) if j not in (a, b))
    )
    counter = (
        len(live) > 2
        and titles[a] in ("id", "x")
        and counts_up(columns[a])
        and titles[b] != "y"
    )
    elsewhere = _nodes_lie_elsewhere(*(columns[j] for j in live))
    if (
        hinted
        or counter
        or elsewhere
        or titles[:2] == ["id", "label"]
        or "shared name" in titles
    ):
        listed = ", ".join(
            map(str, names[:12] or [column[0] for column in columns[:12]])
        )
        raise ValueError(
            f"it is not clear which columns ({listed}) hold an arc's ends; give source= and target=."
        )
    backwards = names and (
        words(names[a]) in (["target"], ["to"])
        or words(names[b]) in (["source"], ["from"])
    )
    return (b, a) if backwards else (a, b)


def _nodes_lie_elsewhere(
    first: Sequence[str], second: Sequence[str], *others: Sequence[str]
) -> bool:
    """Whether the first two columns share no node while a later one does, as in ``year,exporter,importer``."""
    if set(first) & set(second):
        return False
    nodes = {cell for cell in {*first, *second} if cell and not is_number(cell)}
    further = (
        {c for a, b, c in zip(first, second, other, strict=True) if c not in (a, b)}
        for other in others
    )
    return any(
        set(second) == {"->"} or 4 * len(cells & nodes) > len(cells)
        for cells in further
    )
