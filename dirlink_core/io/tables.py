"""A table in a text file or a sheet: find its header, and tell its shape."""

import re
from collections.abc import Iterable
from itertools import chain

import numpy as np
import pandas as pd

from .columns import HEADING, TOP, counts_up, is_named, select, usual_ends
from .delimited import Table, n_filled, tidy
from .matrices import could_be_matrix, read_grid
from .options import Links, Options, ReadError
from .values import has_text, is_text

TALLEST_TITLE = 30  # rows


def read_table(table: Table, options: Options) -> Links:
    """The edge list, matrix or adjacency list that a table holds."""
    frames = table.frames()
    titled = tidy(next(frames))
    rows = below_title(titled, options)
    n_titles = len(titled) - len(rows)
    is_edge_index = (
        len(rows) == 2 and rows.size > 6 and not has_text(rows.iloc[0].dropna())
    )
    if is_edge_index and options.format == "edges" and not options.has_ends:
        rows = rows.T.set_axis([0, 1], axis=1)
    names = _commented_names(table.comments, rows, options)
    if not names and _has_header(rows, options):
        names, rows = _header(rows), rows.iloc[1:]
    heading = [*names, *range(len(names), rows.shape[1])]
    top = rows.head(TOP).set_axis(heading, axis=1)

    links = None
    blocks: Iterable[pd.DataFrame] = chain([rows], frames)
    if options.format == "adjacency":
        lists = pd.concat(blocks).rename(columns={0: "source"})
        arcs = lists.melt("source", value_name="target").drop(columns="variable")
        links = Links(arcs.dropna(), lists.set_index("source")[[]])
    elif could_be_matrix(top, options):
        blocks = list(blocks)
        grid = pd.concat(blocks)
        grid = grid[n_filled(grid) > 0].rename(columns=dict(enumerate(names)))
        links = read_grid(grid, options)
    if not links:
        if not (names or options.has_ends):
            _refuse_adjacency(top)
        places, notes = select(top, options)
        width = len(names) or max(top.count(axis=1).min(), 2)
        arcs = pd.concat(_picked(x, places, width, table.delimiter) for x in blocks)
        links = Links(arcs, notes=notes)
        _drop_headers(links, heading[places["source"]], heading[places["target"]])
        _heed_comments(links, table.comments)
    links.note(n_titles, "row", "above the table skipped")
    if table.sheet:
        links.notes.append(f"sheet {table.sheet}")
    else:
        links.delimiter = table.delimiter
    return links


def below_title(rows: pd.DataFrame, options: Options) -> pd.DataFrame:
    """The rows from the header on or, without one, from the first link on.

    A title is text that occurs nowhere else, alone in its row or above a blank row.
    """
    if rows.empty:
        raise ValueError("it is empty; give a file with a link on each row.")
    top = rows.head(TOP).fillna("").to_numpy(object)
    start, is_title = 0, True
    for i, row in enumerate(top[:TALLEST_TITLE]):
        first, *others = filter(None, row)
        is_new = is_text(first) and (top == first).sum() == 1
        if _names_ends(row, options) and (
            start == i or all((top == x).sum() == 1 for x in others)
        ):
            start = i
            break
        is_title &= is_new and i + 1 < len(top)
        if is_title and (not others or rows.index[i + 1] > rows.index[i] + 1):
            start = i + 1
    return rows.iloc[start:].dropna(axis=1, how="all")


def _names_ends(row: list[str], options: Options) -> bool:
    """Whether a row has a usual pair of names, or those that were asked for."""
    is_asked = options.names and options.names <= set(map(str.casefold, row))
    return options.header is not False and bool(is_asked or usual_ends(row))


def _commented_names(comments: str, rows: pd.DataFrame, options: Options) -> list:
    """Column names in the last comment, as SNAP and numpy write them."""
    width = rows.shape[1]
    if re.match(r"\s*%\s*(a?sym|bip)\b", comments):  # KONECT
        return ["source", "target", "weight", "time"][:width]
    names = re.findall(r'[^\s#%,;|"]+', comments.rpartition("\n")[2])
    has_own = options.header or _names_ends(rows.iloc[0].dropna(), options)
    fits = len(names) == width and _names_ends(names, options)
    return names if fits and not has_own else []


def _has_header(rows: pd.DataFrame, options: Options) -> bool:
    """Whether the first row names the columns. If that is not plain, ask."""
    if options.header is not None or options.format == "adjacency":
        return bool(options.header)
    first = rows.iloc[0].fillna("").tolist()
    below = rows.iloc[1:TOP].fillna("").to_numpy(object).T
    # A matrix may have an empty corner, and so has a table with pandas' index.
    is_cornered = not first[0] and len(first) > 2 and all(first[1:]) and any(below[0])
    if options.names or usual_ends(first) or is_cornered:
        return True
    for cell, column in zip(first, map(set, below), strict=True):
        if is_text(cell) and any(column) and not has_text(column):
            return True
    if first[:2] == ["0", "1"] and all(map(is_text, below[0])):  # pandas' own names
        return len(rows) > 1
    if not has_text(first[1:]):  # The shape of a matrix tells which side is labelled.
        surplus = len(rows) - len(first)
        if surplus == -1 or (
            surplus == 1 and (len(first) > 5 or options.format == "matrix")
        ):
            return surplus == 1
    if not has_text(first[:2]):
        return False
    is_worded = any(
        is_named(cell, HEADING) and not any(is_named(x, HEADING) for x in column[:20])
        for cell, column in zip(first, below, strict=True)
    )
    recurs = rows.iloc[1:, :3].isin([*filter(is_text, first[:2])]).any(axis=None)
    if is_worded == recurs:
        raise ReadError(
            f"row {rows.index[0]} could be a header or an arc; "
            "say which with header=True or header=False, "
            "or name its columns with source= and target=.",
            "header",
            "source",
            "target",
        )
    return is_worded


def _header(rows: pd.DataFrame) -> list[str]:
    """The names in the first row. R leaves out the one above its row names."""
    names, below = rows.iloc[0].dropna().tolist(), rows.iloc[1:TOP]
    names[0] = names[0].lstrip("#")
    if below.empty:
        raise ReadError(
            "it has a header and no rows; if that is an arc, pass header=False.",
            "header",
        )
    if below.count(axis=1).eq(len(names) + 1).all() and below[0].is_unique:
        differs = has_text(below[0]) != has_text(below[1])
        if differs or counts_up(below[0]) or not usual_ends(names):
            return ["", *names]
    return names


def _refuse_adjacency(top: pd.DataFrame) -> None:
    """Refuse rows that go on naming nodes after their first two cells."""
    cells = top.fillna("").to_numpy(object)
    first, second, further = (
        set(part.ravel()) - {""} for part in np.hsplit(cells, [1, 2])
    )
    is_ragged = n_filled(top).nunique() > 1 and further & (first | second)
    if is_ragged or (has_text(further & first) and first & second):
        raise ReadError(
            "it could be an adjacency list; pass format='adjacency' if so, "
            "or else choose the columns, perhaps as source=0, target=1.",
            "format",
            "source",
            "target",
        )


def _picked(
    rows: pd.DataFrame, places: dict[str, int], width: int, delimiter: str
) -> pd.DataFrame:
    """The columns that matter, without the blank rows."""
    if rows.shape[1] != width or rows[width - 1].hasnans:
        _check_splits(rows, places, width, delimiter)
    picked = rows.reindex(columns=places.values()).set_axis(list(places), axis=1)
    return picked.astype(rows[0].dtype)[n_filled(rows) > 0]


def _check_splits(
    rows: pd.DataFrame, places: dict[str, int], width: int, delimiter: str
) -> None:
    """Refuse a row that has not been split, or has been split within a cell."""
    lone = rows[0][rows.iloc[:, 1:2].isna().all(axis=1)]
    unsplit = lone.index[lone.str.contains(r"\S[\s,;|]+\S", na=False)]
    if len(unsplit):
        raise ValueError(
            f"row {unsplit[0]:,} lacks its target; part its cells as in the other "
            "rows, or start it with # if it is a remark."
        )
    end = max(places["source"], places["target"])
    long = rows[n_filled(rows.iloc[:, width:]) > 0].fillna("")
    if long.empty or end >= width:
        return
    # Only a number that nobody reads can be split without harm.
    if len(places) == 2:
        long = long[long[end + 1].map(is_text).astype(bool)]
    # Labels seldom hold other marks, but those may be doubled to align columns.
    if delimiter not in ", ":
        long = long[long[end] == ""]
    if len(long):
        raise ValueError(
            f"row {long.index[0]:,} has too many cells; name every column, and quote "
            "any label or number that holds a comma or a space."
        )


def _drop_headers(links: Links, source: object, target: object) -> None:
    """Skip copies of the header, which joining files leaves, unless it names nodes."""
    arcs = links.arcs
    copies = arcs["source"].isin([str(source)]) & arcs["target"].isin([str(target)])
    if copies.any() and is_text(str(source)) and not arcs["target"].eq(source).any():
        links.arcs = arcs[~copies]
        links.note(copies.sum(), "repeated header", "skipped")


def _heed_comments(links: Links, comments: str) -> None:
    """SNAP and KONECT describe a network in its comments."""
    if re.match(r"\s*%\s*bip\b", comments):
        raise ValueError(
            "it is two-mode (% bip), so each column has its own node 1; "
            "give the two sides distinct labels."
        )
    if re.search(r"(?im)^%\s*sym\b|^[#%] undirected (graph|network)", comments):
        links.arcs["direction"] = "undirected"
    for count in re.findall(r"(?m)(?:Edges: |^% (?=\d+ \d+ \d+\s*$))(\d+)", comments):
        links.note(max(int(count) - len(links.arcs), 0), "promised row", "missing")
