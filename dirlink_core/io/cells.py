"""Delimited text to rows of cells, a block at a time.

pyarrow's CSV reader takes neither ragged rows nor runs of spaces, and pandas's makes a Python string of
every cell. So pyarrow's string kernels do the splitting, and only the distinct cells are ever cleaned.
"""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Iterable, Iterator
from itertools import islice
from typing import NamedTuple, TextIO

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

BLOCK = 1 << 20  # characters
BATCH = 16  # blocks
BINS = 128
SPACES = " \t"
# Inside quotes, these stand in for the characters that would split a cell. No text holds a NUL of its own.
MASKS = {char: f"\0{i}" for i, char in enumerate("\n\r\t ,;|")}
NUMBER = r"[-+−]?(?:\d+(?:[.,]\d+)*\.?|[.,]\d+)(?:[eE][-+]?\d+)?"


class Rows(NamedTuple):
    """Rows of raw cells, the line on which each begins, and whether a line break follows the last."""

    cells: pa.ListArray
    lines: np.ndarray
    ended: bool

    def part(self, start: int, stop: int | None = None) -> Rows:
        return Rows(self.cells[start:stop], self.lines[start:stop], self.ended)

    def widths(self) -> np.ndarray:
        return np.diff(self.cells.offsets.to_numpy())

    def columns(self, *which: int) -> pa.Array:
        """These cells of each row in turn; empty where a row is too short."""
        places = np.add.outer(self.cells.offsets.to_numpy()[:-1], which).ravel()
        absent = np.less_equal.outer(self.widths(), which).ravel()
        return self.cells.values.take(pa.array(places, mask=absent)).fill_null("")

    def lists(self) -> list[list[str]]:
        codes, distinct = encode([self.cells.flatten()])
        cells = distinct.to_numpy(zero_copy_only=False)[codes]
        return [row.tolist() for row in np.split(cells, self.widths().cumsum())[:-1]]


def is_number(cell: str) -> bool:
    return re.fullmatch(NUMBER, cell) is not None


def read_block(file: TextIO) -> str:
    return file.read(BLOCK) + file.readline()


def guess_delimiter(lines: list[str]) -> str:
    """The mark that splits most of these lines; failing that, runs of spaces and tabs."""
    # Quoted text, and the attributes that networkx writes after an arc, may hold any mark.
    lines = [
        re.sub(r'"(?:[^"]|"")*"|(?<=\s)\{.*\}$', "_", line.strip()) for line in lines
    ]
    spaced = {
        ",": rf"[^\s,]+\s+[^\s,]+(?:\s+{NUMBER})+",  # decimal commas
        "\t": rf"\d+ +\d+(?:\s+{NUMBER})*",  # a space between the ends, and a tab before the weight
    }
    merits = {}
    for mark in "\t;,|":
        split = [line for line in lines if mark in line]
        if 2 * len(split) >= len(lines) > 0 and not all(
            re.fullmatch(spaced.get(mark, ""), line) for line in split
        ):
            sources, targets = (
                {line.split(mark)[j].strip() for line in split} for j in (0, 1)
            )
            regular = max(Counter(line.count(mark) for line in split).values())
            merits[mark] = (bool(sources & targets - {"_", ""}), regular)
    return max(merits, key=merits.__getitem__, default=SPACES)


def split(text: str, file: TextIO, delimiter: str) -> Iterator[Rows]:
    """The rows of this first block and the rest of the file, without the blank ones."""
    edge = re.escape(delimiter) + r"\r\n"
    indented = "|".join(f'(?<=[{edge}]{" " * n}")' for n in range(1, 9))
    # A quote that opens a cell and is still open at the next delimiter; then, if it comes, the closing quote.
    quoted = re.compile(
        rf'"(?:(?<![^{edge}]")|(?<= ")(?:{indented}))(?=(?:[^"{edge}]++|"")*+[{edge}])'
        rf'(?:[^"]++|"")*+(?P<closed>" *(?=[{edge}]))?'
    )
    masks, line = str.maketrans({char: MASKS[char] for char in delimiter + "\r\n"}), 1
    while text:
        if "\0" in text:
            raise UnicodeError
        ended = text.endswith(("\n", "\r"))
        text += "" if ended else "\n"
        pieces, done = [], 0
        for cell in quoted.finditer(text):
            if not cell["closed"]:
                if (
                    cell.end() == len(text)
                    and len(cell[0]) < BLOCK
                    and (more := read_block(file))
                ):
                    text += more
                    break
                line += len(re.findall(r"\r\n?|\n", text[: cell.start()]))
                raise ValueError(
                    f"line {line:,} opens a quote that is not closed; it is cut off, or needs mending."
                )
            pieces += [text[done : cell.start()], cell[0].rstrip().translate(masks)]
            done = cell.start() + len(cell[0].rstrip())
        else:
            text = "".join([*pieces, text[done:]])
            text = (
                text.replace("\r\n", "\n").replace("\r", "\n") if "\r" in text else text
            )
            lines = pc.split_pattern(pa.array([text[:-1]]), "\n").flatten()
            spans = (
                1 + pc.count_substring(lines, MASKS["\n"]).to_numpy()
                if pieces
                else np.ones(len(lines), np.int32)
            )
            numbers = line + spans.cumsum(dtype=np.int32) - spans
            filled = pc.not_equal(pc.ascii_ltrim(lines, delimiter + SPACES + '"'), "")
            if filled.false_count:
                lines, numbers = (
                    lines.filter(filled),
                    numbers[filled.to_numpy(zero_copy_only=False)],
                )
            if delimiter == SPACES:
                yield Rows(
                    pc.ascii_split_whitespace(pc.ascii_trim_whitespace(lines)),
                    numbers,
                    ended,
                )
            else:
                yield Rows(pc.split_pattern(lines, delimiter), numbers, ended)
            text, line = read_block(file), line + int(spans.sum())


def encode(chunks: Iterable[pa.Array]) -> tuple[np.ndarray, pa.Array]:
    """Raw cells as codes into their distinct clean values.

    A hash table of a million labels misses the cache at every cell. So a checksum first deals the cells
    into bins, each with a small table of its own; and batches bound the text that is in memory.
    """
    found, chunks = [pa.array([], pa.string())] * BINS, iter(chunks)
    all_bins, all_codes = (
        bytearray(),
        bytearray(),
    )  # These grow in place, where joining arrays would copy.
    while batch := list(islice(chunks, BATCH)):
        cells = pa.concat_arrays(batch)
        batch.clear()
        bins, codes = _checksums(cells) % BINS, np.empty(len(cells), np.int32)
        dealt = np.split(bins.argsort(kind="stable"), np.bincount(bins).cumsum())
        for b, places in ((b, places) for b, places in enumerate(dealt) if len(places)):
            # The values found so far come first, and so keep their codes.
            encoded = pa.concat_arrays(
                [found[b], cells.take(places)]
            ).dictionary_encode()
            codes[places] = encoded.indices[len(found[b]) :].to_numpy()
            found[b] = encoded.dictionary
        all_bins += bins.data
        all_codes += codes.data
        del cells, dealt
    raw, codes = pa.concat_arrays(found), np.frombuffer(all_codes, np.int32)
    codes += np.cumsum([0, *map(len, found)], dtype=np.int32)[
        np.frombuffer(all_bins, np.uint8)
    ]
    cells = clean(raw)
    if cells.equals(raw):
        return codes, cells
    merged = cells.dictionary_encode()
    return merged.indices.to_numpy()[codes], merged.dictionary


def _checksums(cells: pa.Array) -> np.ndarray:
    """The sum of each cell's bytes, modulo 256."""
    _, offsets, data = cells.buffers()
    sums = np.zeros(len(data) + 1, np.uint8)
    np.cumsum(np.frombuffer(data, np.uint8), dtype=np.uint8, out=sums[1:])
    return np.diff(sums[np.frombuffer(offsets, np.int32, len(cells) + 1)])


def clean(cells: pa.Array) -> pa.Array:
    """Cells without their quotes, masks and surrounding spaces."""
    cells = pc.utf8_trim_whitespace(cells)
    if (
        not pc.starts_with(cells, '"').true_count
        and not pc.match_substring(cells, "\0").true_count
    ):
        return cells
    inner = pc.replace_substring(pc.utf8_slice_codeunits(cells, 1, -1), '""', '"')
    cells = pc.if_else(
        pc.match_substring_regex(cells, '^"(?:[^"]|"")*"$'), inner, cells
    )
    if pc.match_substring(cells, "\0").true_count:
        for char, mask in MASKS.items():
            cells = pc.replace_substring(cells, mask, char)
    return pc.utf8_trim_whitespace(cells)
