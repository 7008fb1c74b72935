"""What each column of an edge list holds: an end, a weight, a time or a kind of link.

The words that the reader knows are all in the tables at the top of this file.
"""

import re
from collections.abc import Sequence
from itertools import chain, combinations, product
from typing import Any

import pandas as pd

from .options import Links, Options, ReadError, choose, listed
from .values import has_text, is_text

TOP = 1000  # The layout of a table is judged on this many rows.
WIDEST = 100  # Ends without usual names are sought among this many columns.

# Source and target, in order of preference. Food webs and contests point upwards.
USUAL = re.findall(
    r"(\w+)/(\w+)",
    """source/target from/to src/dst src/dest src/tgt src/trg src/target
    source/destination source/dest source/sink origin/destination origin/dest
    pre/post presynaptic/postsynaptic sender/receiver sender/recipient prey/predator
    resource/consumer res/con citing/cited follower/followee follower/followed
    regulator/target tf/target parent/child ego/alter loser/winner""",
)
# These may be attached to a usual name, as in FromNodeId.
FILLER = r"\b(?:ids?|node|nodeid|vertex|name|label|user|gene|neuron|species)\b"
# A row with zero under one of these names is no arc.
WEIGHT = (
    r"(?:\w+ )?(?:weights?|strength|freq|frequency)(?: \w+)?|w|wt|value|flow"
    r"|(?:syn |synapse )?counts?|n|synapses|visits|interactions|label|exists|present"
)
KIND = (
    r"(?:is )?(?:(?:un)?directed|directional|oriented)|direction(?:ality)?"
    r"|interaction|relation(?:ship)?"
    r"|(?:edge|link|synapse|connection|interaction|relation)? ?"
    r"(?:type|kind|direction)(?: name)?"
)
# These match "name: value" in such a column, where a link is no plain arc.
UNORIENTED = (
    r"\b(?:directed|directional|oriented): (?:0|0\.0|f|false|n|no)"
    r"|undirected: (?:1|1\.0|t|true|y|yes)"
    r"|: (?:u|un-?directed|unoriented|--|pp|in-complex-with|interacts-with)"
)
MUTUAL = (
    r": (?:mutual|both|bi-?directional|reciprocal|<->"
    r"|elec|electric|electrical|ej|gap|gap.?junction)"
)
# None of these is taken for an end unasked.
NO_END = (
    rf"{WEIGHT}|{KIND}|unnamed \d+|index|idx|nbr|nr|no|(?:edge|row)(?: id)?|"
    r"(?:n|num|number of) \w+|\w+ count|"
    r"(?:\w+ )?(?:year|date|time|timestamp|score|rating|sign|amount|distance)(?: \d)?"
)
# A cell that is worded like a heading, such as "target", "weight" or "node1".
HEADING = "|".join([rf"(?=...)(?:{NO_END})", rf"{FILLER}(?: \d)?", *chain(*USUAL)])


def words(name: object) -> str:
    """A column's name as plain words: ``FromNodeId`` gives ``from node id``."""
    text = re.sub(r"(?<=[a-z])(?=[A-Z])", " ", str(name)).casefold()
    text = re.sub(r"^(from|to|source|target|src|dst|is)(?=node|id$|dir)", r"\1 ", text)
    return " ".join(re.findall(r"[^\W\d_]+|\d+", text))


def is_named(name: object, pattern: str) -> bool:
    """Whether a column's name is one of those in a table above."""
    return bool(re.fullmatch(pattern, words(name)))


def usual_ends(names: Sequence, loosely: bool = False) -> tuple[int, int] | None:
    """The source and target, if two columns have a usual pair of names.

    Loosely, the names may hold any other words, as ``pre_root_id`` does, or differ
    only in a 1 and a 2.
    """
    titles = [words(name) for name in names]
    places: dict[str, list[int]] = {}
    for j, title in enumerate(titles):
        telling = re.sub(FILLER, "", title).split()
        for word in telling if loosely or len(telling) == 1 else ():
            places.setdefault(word, []).append(j)

    def oddness(ends: tuple[int, int]) -> tuple:
        # Names that match win, then bare ones, then ids: source_id takes target_id.
        source, target = (set(titles[j].split()) for j in ends)
        return len(source ^ target), len(source) > 1, "id" not in source

    for source, target in USUAL + [("1", "2")] * loosely:
        pairs = product(places.get(source, ()), places.get(target, ()))
        if found := [(i, j) for i, j in pairs if i != j]:
            return min(found, key=oddness)
    return None


def counts_up(cells: pd.Series) -> bool:
    """Whether a column could be numbering the rows."""
    steps = pd.to_numeric(cells, errors="coerce").diff().iloc[1:]
    return len(steps) > 1 and steps.eq(1).all()


def select(top: pd.DataFrame, options: Options) -> tuple[dict[str, int], list[str]]:
    """The columns that matter, judged by the top of a table, and notes on them.

    Their places are keyed by ``source``, ``target``, any ``weight`` and ``time``,
    and the plain names of those that may hold a zero or a kind of link.
    """
    names = top.columns.tolist()
    if len(names) < 2:
        raise ValueError("it has one column; part the ends by commas, tabs or spaces.")
    top = top.astype(str).fillna("")
    places = {
        role: choose(names, wanted, "column", role)
        for role in ("source", "target", "weight", "time")
        if not isinstance(wanted := getattr(options, role), bool | None)
    }
    if "source" not in places or "target" not in places:
        source, target = _find_ends(top)
        if places.get("source") == target or places.get("target") == source:
            source, target = target, source
        places = {"source": source, "target": target} | places
    if places["source"] == places["target"]:
        raise ReadError("source= and target= are the same column.", "source", "target")

    ends = [str(names[places[end]]) for end in ("source", "target")]
    notes = []
    if ends not in (["source", "target"], ["0", "1"]):
        notes.append("columns " + " → ".join(ends))
    others = [j for j in range(len(names)) if j not in places.values()]
    for j in others:
        if is_named(names[j], f"{WEIGHT}|{KIND}"):
            places.setdefault(
                re.sub(r"^(edge |link )?weights?$", "weight", words(names[j])), j
            )
    # Weights start with a digit, and so do dates, unless they end with their year.
    spare = [
        names[j]
        for j in others
        if names[j] != "" and re.search(r"^\W?\d|\d{4}$", "".join(top.iloc[:1, j]))
    ]
    if spare and options.weight is None and options.time is None:
        notes.append(f"weight= or time= could take {listed(spare)}")
    return places, notes


def read_frame(frame: pd.DataFrame, options: Options, nodes: Any = None) -> Links:
    """A DataFrame with a row for each link."""
    places, notes = select(frame.head(TOP), options)
    arcs = frame.iloc[:, list(places.values())].set_axis(list(places), axis=1)
    return Links(arcs, nodes, notes)


def _find_ends(top: pd.DataFrame) -> tuple[int, int]:
    """The columns with usual names, or else the only plausible pair; or else ask."""
    names = top.columns.tolist()
    is_filled = top.ne("").any().to_numpy() | top.empty
    if usual := usual_ends(top.columns.where(is_filled, "")):
        choose(names, names[usual[0]], "column", "source")  # This refuses namesakes.
        choose(names, names[usual[1]], "column", "target")
        return usual

    for _, cells in top.items() if len(names) > 2 else ():
        if sum(map(is_text, set(names).intersection(cells))) > 1:
            raise ValueError(
                "its headings label its rows too, as in a matrix; put the rows' "
                "labels in the first column, and only numbers in the others."
            )
    labels = {
        j: set(cells.str.removesuffix(".0")) - {""}
        for j, (name, cells) in enumerate(top.iloc[:, :WIDEST].items())
        if _could_be_end(name, cells, len(names))
    }
    if 0 in labels and is_named(names[0], "id") and counts_up(top.iloc[:, 0]):
        ids = labels.pop(0)  # They number the rows, unless a column refers to them.
        if any(ids & others for others in labels.values()):
            labels = {0: ids} | labels
    # A pair is plausible if some node occurs in both of its columns.
    shared = {(i, j): len(labels[i] & labels[j]) for i, j in combinations(labels, 2)}
    plausible = sorted(filter(shared.get, shared), key=lambda pair: -shared[pair])
    live = [name if j in labels else "" for j, name in enumerate(names)]
    hinted = usual_ends(live, loosely=True) if has_header(top) else None
    if shared and _is_clear(top, labels, plausible):
        first = min(shared)
        if hinted in (None, first, first[::-1]):
            is_backwards = is_named(names[first[0]], "target|to")
            return hinted or (first[::-1] if is_backwards else first)

    alike = [(i, j) for i, j in shared if has_text(labels[i]) == has_text(labels[j])]
    source, target = hinted or [*plausible, *alike, (0, 1)][0]
    shown = names if has_header(top) or top.empty else top.iloc[0].tolist()
    raise ReadError(
        f"it is not clear which columns ({listed(shown)}) hold an arc's ends; "
        f"choose them, perhaps as source={names[source]!r}, target={names[target]!r}.",
        "source",
        "target",
    )


def has_header(table: pd.DataFrame) -> bool:
    """Whether a table's columns have names, and not only positions."""
    return any(isinstance(name, str) for name in table.columns)


def _is_clear(top: pd.DataFrame, labels: dict[int, set], plausible: list) -> bool:
    """Whether the first two of the columns that could be ends are plainly the ends."""
    source, target, *others = labels
    first = source, target
    n_text = has_text(labels[source]) + has_text(labels[target])
    if others and _is_serial(top.iloc[:, source]):
        return False
    if plausible == [first] or top.shape[1] == 2 or (n_text == 2 and not others):
        return True
    if any(has_text(labels[j]) for j in others):
        return False
    # The other columns are numbers. They are weights if the ends are text that
    # recurs, and by custom in a file without a header.
    by_custom = not has_header(top) and first == (0, 1) and n_text != 1
    if plausible:
        return first in plausible and (n_text == 2 or by_custom)
    return by_custom


def _could_be_end(name: object, cells: pd.Series, width: int) -> bool:
    """False for row numbers, fractions, and columns named as something else."""
    if cells.eq("").all() or (is_named(name, "") and counts_up(cells)):
        return False
    if is_named(name, NO_END):  # Over text, w or label may still name an end.
        return is_named(name, WEIGHT) and has_text(cells)
    return width == 2 or not cells.str.fullmatch(r"-?\d*[.,]\d*[1-9]\d*").any()


def _is_serial(cells: pd.Series) -> bool:
    """Whether a column looks like a row counter or a year."""
    return counts_up(cells) or cells.str.fullmatch(r"(?:19|20)\d\d").all()
