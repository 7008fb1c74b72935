"""Delimited text: find the table below its comments and title, tell header from arc, and read the rows."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Iterable
from dataclasses import replace
from itertools import chain, islice, zip_longest
from typing import TextIO

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from dirlink_core.io import cells, columns
from dirlink_core.io.cells import NUMBER, SPACES, Rows, is_number
from dirlink_core.io.escape import unescape
from dirlink_core.io.links import ARC, CUT_OFF, UNDIRECTED, Links, Options, stops_short
from dirlink_core.io.matrices import read_grid
from dirlink_core.network import counted

TOP = 1000  # The layout is judged on this many rows.
TITLES = 30  # A header is sought among this many.
WIDE = 50  # Beyond this many columns, only the whole table shows whether it is square.
KONECT = r"\s*%\s*(?=(?:a?sym|bip)\b)"
EXTRA_NAMES = {"weight", "type", "interaction", "relation"}
NO_VALUE = {"", "na", "n/a", "nan", "null", "none", "inf", "-inf", "-", "?"}
EITHER = "line {} could be either a header or an arc; say which with header=True or header=False."


def read_table(file: TextIO, options: Options, from_workbook: bool = False) -> Links:
    """An edge list or a matrix, whichever the text holds."""
    text = cells.read_block(file).lstrip("\ufeff")
    delimiter = "," if from_workbook else _delimiter(text)
    # Comments are emptied before splitting, since they may hold stray quotes; their lines still count.
    preamble = re.split(
        r"(?m)(?<![^\r\n])(?![ \t]*[#%\r\n]|\"?sep=)", text, maxsplit=1
    )[0]
    blocks = cells.split(
        re.sub(r"[^\r\n]", "", preamble) + text[len(preamble) :], file, delimiter
    )
    first = next((block for block in blocks if len(block.lines)), None)
    if first is None:
        raise ValueError(
            "it is empty but for comments and blank rows; give a file with a link on each row."
        )
    top = first.part(0, TOP).lists()
    start, header = _find_start(top, first.lines, options, comments=from_workbook)
    skipped = start + len(re.findall(r"\S[^\r\n]*", preamble))
    notes = [f"{counted(skipped, 'line')} above the table skipped"] * bool(skipped)
    first, top = first.part(start), top[start:]

    rest: Iterable[Rows] = blocks
    # Prey and predator may be the labels of a matrix, but then they head rows too.
    named = _names_both(top[0], options) and not set(_trimmed(top[0])[1:]) <= {
        row[0] for row in top[1:]
    }
    if options.format == "matrix" or not (
        options.format or named or re.match(KONECT + "(?:a?sym|bip)", preamble)
    ):
        rows = top
        if options.format or len(top[0]) > WIDE:
            rest = list(blocks)
            rows = [row for block in (first, *rest) for row in block.lists()]
        if matrix := read_grid(rows, options):
            return replace(
                matrix, notes=["arcs run from rows to columns", *matrix.notes, *notes]
            )

    line, names = first.lines[0], []
    commented = _commented_names(preamble, delimiter, len(top[0]), options)
    if (
        header is None
    ):  # To ask for a column by name, even a misspelt one, is to say that there is a header.
        header = (bool(options.names) and not commented) or _is_header(top, line)
    if header:
        names, top, first = top[0], top[1:], first.part(1)
        if not top:
            raise ValueError(
                "it has a header and no rows; if that line is an arc, pass header=False."
            )
        names = [""] * _has_row_names(names, top, first) + names
    elif options.header is None:
        names = commented
    if not (names or options.format or options.has_columns) and _is_adjacency_list(top):
        raise ValueError(
            "it looks like an adjacency list; give each arc a row, or pass format='edges' if each has one."
        )
    table = list(zip_longest(*top, [""] * len(names), fillvalue=""))
    names += [""] * (len(table) - len(names)) if names else []
    source, target, chosen = columns.find_ends(
        names, [column[:-1] for column in table], options
    )

    width = len(_trimmed(names)) or min(len(_trimmed(row)) for row in top)
    loose = not from_workbook and delimiter in (",", SPACES)
    promise = re.search(
        r"(?m)^#\s*Nodes:\s*\d+\s+Edges:\s*(\d+)|^%\s*(\d+) \d+ \d+\s*$", preamble
    )
    promised = int(promise[1] or promise[2]) if promise else 0
    links = _read_rows(
        chain([first], rest),
        (source, target),
        names,
        width if loose else None,
        promised,
    )
    if promised > len(links.pairs):
        notes.append(
            f"perhaps cut off: its comments count {promised:,} rows, not {len(links.pairs):,}"
        )
    if header is None and not names:
        ends = links.pairs[0]
        if (
            not all(map(is_number, links.labels[ends]))
            and not np.isin(ends, links.pairs[1:], kind="table").any()
        ):
            raise ValueError(EITHER.format(line))
    if not from_workbook:
        links.labels = unescape(pd.Series(links.labels))
    links.notes = [*chosen, *links.notes, *notes]
    pa.default_memory_pool().release_unused()  # Building the network takes numpy's memory, not pyarrow's.
    return _as_declared(links, preamble)


def _delimiter(text: str) -> str:
    lines = [
        line for line in re.split(r"[\r\n]+", text, maxsplit=200)[:200] if line.strip()
    ]
    if lines and (declared := re.match(r'"?sep=([\t;,|])', lines[0])):
        return declared[1]
    lines = [
        line for line in lines if not line.lstrip().startswith(("#", "%"))
    ] or lines
    for mark in "\t;,|":
        if any(
            columns.usual_ends(line.split(mark))
            for line in lines[:TITLES]
            if line.count(mark) < 1000
        ):
            return mark
    return cells.guess_delimiter(lines)


def _trimmed(row: list[str]) -> list[str]:
    return row[: max((j + 1 for j, cell in enumerate(row) if cell), default=0)]


def _names_both(row: list[str], options: Options) -> bool:
    """Whether a row holds the column names that were asked for or, if none were, a usual pair."""
    named = bool(options.names) and options.names <= {cell.casefold() for cell in row}
    return options.header is not False and (named or bool(columns.usual_ends(row)))


def _find_start(
    top: list[list[str]], lines: np.ndarray, options: Options, comments: bool
) -> tuple[int, bool | None]:
    """The first row below any title, and whether it is a header, if that is already clear."""
    seen = Counter(cell for row in top for cell in set(row))
    width = Counter(len(_trimmed(row)) for row in top[::-1]).most_common(1)[0][0]
    titles: list[
        bool
    ] = []  # For each row above the first that is plainly an arc: is it narrow, or set apart?
    for i, row in enumerate(top[:TITLES]):
        filled = [cell for cell in row if cell] or [""]
        if _names_both(row, options):
            if len(titles) == i or options.header:
                return i, True
            if all(seen[cell] == 1 for cell in filled):
                raise ValueError(EITHER.format(lines[i]))
        if (
            len(titles) == i
            and i + 1 < len(top)
            and seen[filled[0]] < 2
            and not all(map(is_number, filled[:2]))
        ):
            odd = (
                len(filled) < 2
                or abs(len(_trimmed(row)) - width) > 1
                or lines[i + 1] > lines[i] + 1
            )
            titles.append(odd or (comments and filled[0].startswith(("#", "%"))))
    lone = [sum(map(bool, row)) < 2 for row in top[: len(titles)]]
    if options.header:
        return [*lone, False].index(False), True
    start = [*titles, False].index(False)
    if options.header is None and start and _is_header(top[start:], lines[start]):
        return start, None
    # With no header below it, only a line without delimiters is a title; any other may be an arc.
    return [*(len(row) == 1 for row in top[: len(titles)]), False].index(
        False
    ), options.header


def _is_header(top: list[list[str]], line: int) -> bool | None:
    """True if the first row is plainly a header. Otherwise None: its ends must yet prove to be nodes."""
    row, below = (
        top[0],
        [set(column) - {""} for column in zip_longest(*top[1:], fillvalue="")],
    )
    # A word that recurs below itself is a value, like "prey" in a column of roles.
    fresh = [
        cell
        for j, cell in enumerate(row)
        if j < 2 or j >= len(below) or cell not in below[j]
    ]
    usual = [
        cell
        for cell in fresh
        if columns.is_usual(cell) or cell.casefold() in EXTRA_NAMES
    ]
    labels = set().union(*below[:2])
    numeric = [
        any(map(is_number, column))
        and all(is_number(cell) or cell.casefold() in NO_VALUE for cell in column)
        for column in below
    ]
    text = [not is_number(cell) and cell.casefold() not in NO_VALUE for cell in row]
    above_numbers = {
        cell for cell, a, b in zip(row, text, numeric, strict=False) if a and b
    }
    recurring = labels & set(row[:2])
    if (
        recurring
        and (usual or (above_numbers and above_numbers <= recurring))
        and not columns.usual_ends(row)
    ):
        raise ValueError(EITHER.format(line))
    numbered = re.fullmatch(
        r"(node|vertex)[ _]?1,\1[ _]?2", ",".join(row[:2]).casefold()
    )
    by_pandas = (
        row[not row[0] :] == [str(j) for j in range(len(row) - (not row[0]))]
        and len(row) > 1
    )
    return (
        bool(usual or above_numbers)
        or (
            bool(numbered)
            and not any(
                label.casefold().startswith(("node", "vertex")) for label in labels
            )
        )
        or (
            by_pandas
            and bool(labels)
            and (not row[0] or not any(map(is_number, labels)))
        )
        or (
            not row[0]
            and len(row) > 2
            and all(row[1:])
            and columns.counts_up([r[0] for r in top[1:]])
        )
    ) or None


def _has_row_names(names: list[str], top: list[list[str]], rows: Rows) -> bool:
    """Whether each row begins with a number that has no cell in the header, as R's write.table leaves it."""
    firsts, width = [row[0] for row in top], len(_trimmed(names))
    if any(len(row) != len(names) + 1 for row in top) or not any(
        row[width] for row in top
    ):
        return False
    if len(set(firsts)) < len(top) or not all(map(str.isdecimal, firsts)):
        return False
    if rows.columns(0)[0].as_py().startswith('"') or not any(
        is_number(row[1]) for row in top
    ):
        return True
    if columns.counts_up(firsts):
        raise ValueError(
            "its rows have one cell more than its header, perhaps a row number; name every column."
        )
    return False


def _is_adjacency_list(top: list[list[str]]) -> bool:
    """Whether rows of many lengths go on naming nodes after their first two cells."""
    rows, nodes = (
        [_trimmed(row) for row in top],
        {cell for row in top for cell in row[:2]},
    )
    distinct = all(len(set(row[1:])) == len(row) - 1 for row in rows)
    further = [cell in nodes for row in rows for cell in row[2:]]
    return (
        len({len(row) for row in rows}) > 2
        and distinct
        and 2 * sum(further) > len(further)
    )


def _commented_names(
    preamble: str, delimiter: str, width: int, options: Options
) -> list[str]:
    """Column names in the last comment, as SNAP and numpy write them."""
    comment = (preamble.strip().splitlines() or [""])[-1].lstrip("#% ")
    names = [
        name.strip(' "')
        for name in comment.split(None if delimiter == SPACES else delimiter)
    ]
    ends = columns.usual_ends(names)
    likely = (
        abs(ends[0] - ends[1]) == 1
        if ends and not options.names
        else _names_both(names, options)
    )
    return names if likely and len(names) == width else []


def _read_rows(
    blocks: Iterable[Rows],
    ends: tuple[int, int],
    names: list[str],
    width: int | None,
    promised: int,
) -> Links:
    """Every row's two ends. Given a width, a longer row is checked for a label that fell into two cells."""
    lines: list[Iterable[int]] = []
    kinds = []

    def cut(rows: Rows) -> pa.Array:
        if width and width > max(ends):
            _refuse_split_labels(rows, width, max(ends))
        kinds.append(np.zeros(len(rows.lines), np.int8))
        too_few = not rows.ended and (
            stops_short(rows.widths()) or sum(map(len, kinds)) < promised
        )
        if too_few and len(rows.lines) and rows.widths()[-1] > max(ends):
            raise ValueError(CUT_OFF.format(rows.lines[-1]))
        for j in columns.kind_column(names):
            codes, values = cells.encode([rows.columns(j)])
            kinds[-1] |= columns.kinds(names[j], values.to_pylist())[codes]
        unbroken = len(rows.lines) and np.ptp(rows.lines) < len(rows.lines)
        lines.append(
            range(rows.lines[0], rows.lines[-1] + 1) if unbroken else rows.lines
        )
        return rows.columns(*ends)

    codes, distinct = cells.encode(map(cut, blocks))
    links = Links(
        pd.Index(distinct.to_pandas()), codes.reshape(-1, 2), np.concatenate(kinds)
    )
    if (blank := pc.index(distinct, "").as_py()) >= 0:
        line = next(islice(chain(*lines), int(np.argmax(codes == blank)) // 2, None))
        raise ValueError(
            f"line {line:,} lacks its source or its target; complete that row or remove it."
        )
    return (
        _without_headers(links, [pc.index(distinct, names[j]).as_py() for j in ends])
        if names
        else links
    )


def _refuse_split_labels(rows: Rows, width: int, last_end: int) -> None:
    """A row may be too long if a weight, a comment or networkx's attributes follow its ends."""
    if (long := rows.widths() > width).any():
        beyond, following = (
            cells.clean(rows.columns(j)) for j in (width, last_end + 1)
        )
        harmless = pc.or_(
            pc.equal(beyond, ""),
            pc.match_substring_regex(following, rf"^(?:{NUMBER}$|[#{{])"),
        )
        for line in rows.lines[long & ~harmless.to_numpy(zero_copy_only=False)]:
            raise ValueError(
                f"line {line:,} has too many cells; quote labels that hold commas or spaces."
            )


def _without_headers(links: Links, header: list[int]) -> Links:
    """Drop copies of the header, which joining files leaves, unless its names are nodes in other rows."""
    if min(header) < 0:
        return links
    copies = (links.pairs == header).all(axis=1)
    if (
        np.isin(links.pairs[~copies], header).any()
        or copies.all()
        or is_number(links.labels[header[0]])
    ):
        return links
    kept = ~np.isin(np.arange(len(links.labels)), header)
    note = f"{counted(copies.sum(), 'repeated header')} skipped"
    return Links(
        links.labels[kept],
        (kept.cumsum() - 1)[links.pairs[~copies]],
        links.kinds[~copies],
        [note],
    )


def _as_declared(links: Links, preamble: str) -> Links:
    """Heed what the comments of SNAP and KONECT say about the network."""
    if re.match(KONECT + "bip", preamble):
        raise ValueError(
            "it is two-mode (% bip), so each column has its own node 1; give the two sides distinct labels."
        )
    if re.match(KONECT + "sym", preamble) or re.search(
        r"(?im)^[#%]\s*undirected (?:graph|network)", preamble
    ):
        links.kinds = np.where(links.kinds == ARC, UNDIRECTED, links.kinds)
    return links
