"""Tables to a file, a pipe or a terminal."""

import logging
import os
import shutil
import sys
import tempfile
import unicodedata
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any, BinaryIO

import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from .escape import escape

ROWS_AT_ONCE = 200_000
EXCEL_ROWS, EXCEL_CHARACTERS = 1_048_575, 32_767  # one more row holds the header
NOT_CSV = {".xls", ".xlsm", ".ods", ".json", ".parquet", ".gz", ".bz2", ".xz", ".zip"}


def check(path: str, others: Iterable[str | os.PathLike]) -> None:
    """Refuse, before any work is done, an output that cannot be written or is one of the command's other files."""
    file = Path(os.path.realpath(path))
    for other in others:
        if file == Path(os.path.realpath(other)) or (
            file.exists() and os.path.exists(other) and file.samefile(other)
        ):
            raise ValueError(
                f"Writing {path} would overwrite {other}, which this command uses; choose another name."
            )
    if (file.exists() and not file.is_file()) or os.path.basename(path) == "":
        raise ValueError(f"{path} is not an ordinary file; name a file to write.")
    if not file.parent.is_dir():
        raise ValueError(f"There is no folder for {path}; create it first.")
    if not os.access(file.parent, os.W_OK) or (
        file.exists() and not os.access(file, os.W_OK)
    ):
        raise ValueError(f"You may not write to {path}; choose another place.")
    if Path(path).suffix.lower() in NOT_CSV:
        raise ValueError(
            f"Cannot write {Path(path).suffix} files; end the name in .csv, .tsv or .xlsx."
        )


@contextmanager
def whole_file(path: str | os.PathLike) -> Iterator[Path]:
    """A draft that takes the file's place once the block has finished, and otherwise vanishes."""
    file = Path(os.path.realpath(path))
    with tempfile.TemporaryDirectory(prefix=".dirlink-", dir=file.parent) as folder:
        draft = Path(folder, Path(path).name)
        yield draft
        if file.exists():
            shutil.copymode(file, draft)
        draft.replace(file)


def save(table: pd.DataFrame, path: Any) -> None:
    """Write a task's table as Excel, tab-separated text or CSV, by the name's ending. No label becomes a formula."""
    check(path, ())
    with whole_file(path) as draft:
        if draft.suffix.lower() == ".xlsx":
            return _excel(table, draft)
        with draft.open("wb") as file:
            escaped = _delimited(
                table,
                file,
                "\t" if draft.suffix.lower() == ".tsv" else ",",
                for_spreadsheet=True,
            )
    if escaped:
        note = "%s: a ' stands before each label that a spreadsheet would run; dirlink reads them back without it."
        logging.getLogger("dirlink").warning(note, path)


def show(table: pd.DataFrame) -> None:
    """Print aligned columns to a terminal, and CSV with verbatim labels to anything else."""
    if sys.stdout.isatty():
        columns = [_aligned(table[name]) for name in table]
        for row in zip(*columns, strict=True):
            sys.stdout.buffer.write(
                ("  ".join(row).rstrip() + "\n").encode(
                    sys.stdout.encoding, "backslashreplace"
                )
            )
    else:
        _delimited(table, sys.stdout.buffer, ",", for_spreadsheet=False)
    sys.stdout.flush()


def printable(text: str) -> str:
    r"""The text with control characters spelt out, so that a terminal shows them instead of obeying them.

    >>> print(printable("caf\xe9\x1b[2J"))
    café\x1b[2J
    """
    return (
        text
        if text.isprintable()
        else "".join(c if c.isprintable() else ascii(c)[1:-1] for c in text)
    )


def _aligned(column: pd.Series) -> list[str]:
    def width(text: str) -> int:
        return sum(
            0
            if unicodedata.combining(c)
            else 1 + (unicodedata.east_asian_width(c) in "WF")
            for c in text
        )

    values = column.tolist()
    numbers = not any(isinstance(value, str) for value in values)
    # Four decimals line up, but would hide the scores of some indices on large networks.
    form = (
        ".4f"
        if all(
            not 0 < abs(value) < 0.001 for value in values if isinstance(value, float)
        )
        else ".4g"
    )
    cells = [
        "" if pd.isna(v) else format(v, form) if isinstance(v, float) else str(v)
        for v in [column.name, *values]
    ]
    cells = [printable(cell) for cell in cells]
    widths = [width(cell) for cell in cells]
    widest = max(widths)
    gaps = (" " * (widest - taken) for taken in widths)
    return [
        gap + cell if numbers else cell + gap
        for gap, cell in zip(gaps, cells, strict=True)
    ]


def _delimited(
    table: pd.DataFrame, file: BinaryIO, separator: str, for_spreadsheet: bool
) -> bool:
    """Write the table, and tell whether any label was escaped.

    pandas' writer is slow, and Arrow's quotes every label, so the lines are joined with Arrow's string functions.
    """
    file.write((separator.join(table.columns) + "\n").encode())
    escaped = False
    for start in range(0, len(table), ROWS_AT_ONCE):
        fields = []
        for _, column in table.iloc[start : start + ROWS_AT_ONCE].items():
            codes, distinct = pd.factorize(column)
            if column.dtype.kind not in "iuf":
                text = pd.Series(distinct).astype(str)
                distinct = escape(text) if for_spreadsheet else text
                escaped |= not distinct.equals(text)
                # Semicolons and tabs too, since some spreadsheets split on them.
                if (special := distinct.str.contains('[",;\t\r\n]')).any():
                    distinct = distinct.mask(
                        special, '"' + distinct.str.replace('"', '""') + '"'
                    )
            fields.append(
                pa.array(distinct)
                .cast(pa.string())
                .take(pa.array(codes, mask=codes < 0))
                .fill_null("")
            )
        lines = pc.binary_join_element_wise(*fields, separator)
        lines = lines.combine_chunks() if isinstance(lines, pa.ChunkedArray) else lines
        file.write(
            pc.binary_join(pa.ListArray.from_arrays([0, len(lines)], lines), "\n")[
                0
            ].as_buffer()
        )
        file.write(b"\n")
    return escaped


def _excel(table: pd.DataFrame, path: Path) -> None:
    from openpyxl import Workbook
    from openpyxl.cell.cell import ILLEGAL_CHARACTERS_RE, WriteOnlyCell

    if len(table) > EXCEL_ROWS:
        raise ValueError(
            f"An Excel sheet holds {EXCEL_ROWS:,} rows, not {len(table):,}; write a .csv file instead."
        )
    for label in pd.unique(table.select_dtypes(exclude="number").to_numpy().ravel()):
        if isinstance(label, str) and (
            len(label) > EXCEL_CHARACTERS or ILLEGAL_CHARACTERS_RE.search(label)
        ):
            raise ValueError(
                f"An Excel cell cannot hold the label {label[:40]!r}; write a .csv file instead."
            )
    book = Workbook(write_only=True)
    sheet = book.create_sheet("dirlink")

    def cell(value: Any) -> Any:
        if not isinstance(value, str):
            return None if pd.isna(value) else value
        text = WriteOnlyCell(sheet, value)
        text.data_type, text.number_format = "s", "@"
        return text

    sheet.append(list(table.columns))
    for row in table.itertuples(index=False):
        sheet.append([cell(value) for value in row])
    book.save(path)
