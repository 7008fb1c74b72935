"""Open a file, unpack it, tell its format and hand it to that format's reader."""

from __future__ import annotations

import bz2
import csv
import gzip
import io
import lzma
import re
import zipfile
import zlib
from contextlib import ExitStack
from dataclasses import replace
from pathlib import Path
from typing import Any
from xml.etree.ElementTree import ParseError

from dirlink_core.io import graphs
from dirlink_core.io.columns import usual_ends
from dirlink_core.io.links import Links, Options, choose
from dirlink_core.io.tables import read_table

FORMATS = ("edges", "matrix", "pajek", "gml", "graphml", "gexf", "mtx", "sif")
SUFFIXES = {
    ".paj": "pajek",
    ".gml": "gml",
    ".graphml": "graphml",
    ".gexf": "gexf",
    ".mtx": "mtx",
    ".sif": "sif",
}
PACKINGS: dict[bytes, Any] = {
    rb"\x1f\x8b": gzip.open,
    rb"BZh\d[1\x17]": bz2.open,
    rb"\xfd7zXZ": lzma.open,
}
COMMENTS = r"(?:[#%].*|\s)*+"
# How each format begins. Those that we do not read are here too, or they would pass for edge lists.
OPENINGS = {
    "mtx": r"%+MatrixMarket",
    "pajek": COMMENTS
    + r"\*(?:vertices\s+\d|(?:network|partition|vector|cluster|permutation|description)\s)",
    "gml": COMMENTS + r'(?:\w+\s+(?:"[^"]*"|[\d.]+)\s+)*+graph\s*\[',
    "graphml": r"(?:<[?!][\s\S]*?)?<(?:\w+:)?graphml\b",
    "gexf": r"(?:<[?!][\s\S]*?)?<(?:\w+:)?gexf\b",
    "HTML or XML of another kind": r"<(?:\?xml|!doctype|html)\b",
    "JSON": r'\{\s*"|\[\s*[\[{]',
    "Graphviz": r"(?:/\*[\s\S]*?\*/\s*|//.*\s*)*+(?:strict\s+)?(?:di)?graph\b[^\n{,]*\s*\{(?![}'])",
    "UCINET DL": r"dl[\s,]+(?:n[rm]?|format)\s*=",
    "GDF, VNA, LEDA or Tulip": r"nodedef>|\*(?:node|tie) data|LEDA\.GRAPH|\(tlp\b",
    "a PDF or RTF document": r"%PDF-|\{\\rtf",
    "a Git LFS pointer": r"version https://git-lfs",
}
SNIFF = 1 << 16


def read_file(path: Any, options: Options) -> Links:
    """Read any file; whatever goes wrong becomes one sentence that names it."""
    try:
        with ExitStack() as stack:
            return _read(
                stack.enter_context(Path(path).expanduser().open("rb", SNIFF)),
                Path(path),
                options,
                stack,
            )
    except UnicodeError:
        cause = f"it is binary, or not {options.encoding} text; name its encoding, as in encoding='cp1252' or 'utf-16'."
    except (
        EOFError,
        ParseError,
        zipfile.BadZipFile,
        zlib.error,
        lzma.LZMAError,
    ) as error:
        cause = f"it is cut off or damaged ({error}); save or download it again."
    except OSError as error:
        cause = (
            f"{error.strerror.lower()}; check the path."
            if error.strerror
            else f"it is damaged ({error})."
        )
    except ValueError as error:
        cause = str(error)
    raise ValueError(f"Cannot read {path}: {cause}")


def _read(file: Any, name: Path, options: Options, stack: ExitStack) -> Links:
    start = file.peek(SNIFF)
    for magic, unpack in PACKINGS.items():
        if re.match(magic, start):
            inner = (
                name.with_suffix("")
                if name.suffix.lower() in (".gz", ".bz2", ".xz")
                else name
            )
            return _read(
                io.BufferedReader(stack.enter_context(unpack(file)), SNIFF),
                inner,
                options,
                stack,
            )
    if start.startswith(b"PK\x03\x04"):
        archive = stack.enter_context(zipfile.ZipFile(file))
        if "xl/workbook.xml" in archive.namelist():
            return _read_workbook(file, options)
        if not {"mimetype", "[Content_Types].xml"} & set(archive.namelist()):
            names = [
                n
                for n in archive.namelist()
                if not re.search(r"(?i)/$|(^|/)(\.|__MACOSX|readme|licen[cs]e)", n)
            ]
            member = names[choose(names, options.sheet, "file")]
            try:
                inside = io.BufferedReader(
                    stack.enter_context(archive.open(member)), SNIFF
                )  # type: ignore[type-var]
            except RuntimeError:
                raise ValueError(
                    "it is encrypted or packed in an unusual way; unpack it first."
                ) from None
            return _read(inside, Path(member), replace(options, sheet=None), stack)
    if start.startswith((b"PK\x03\x04", b"\xd0\xcf\x11\xe0")):
        raise ValueError(
            "it is a binary office file (such as .xls or .ods); save it as .xlsx or CSV."
        )
    if start[257:262] == b"ustar":
        raise ValueError(
            "it is a tar archive; unpack it and read the file that holds the links."
        )

    format = _format(start, name, options)
    if format not in (None, "edges", "matrix"):
        options.refuse_columns(f"a {format} file")
    if format in ("graphml", "gexf"):
        return graphs.read_xml(file, options)
    text = stack.enter_context(io.TextIOWrapper(file, options.encoding, newline=""))
    if format in graphs.READERS:
        return graphs.READERS[format](
            re.sub(r"\r\n?", "\n", text.read().lstrip("\ufeff")), options
        )
    return read_table(text, options)


def _format(start: bytes, name: Path, options: Options) -> str | None:
    """The format, by content before suffix. None stands for a table, whose shape is told later."""
    try:
        text = re.sub(r"\r\n?", "\n", start.decode(options.encoding, "ignore")).lstrip(
            "\ufeff \t\n"
        )
    except LookupError:
        raise ValueError(
            f"there is no encoding {options.encoding!r}; try encoding='cp1252' or 'utf-16'."
        ) from None
    if not start.strip():
        raise ValueError("it is empty; give a file with a link on each row.")
    found = next(
        (
            format
            for format, opening in OPENINGS.items()
            if re.match(opening, text, re.I)
        ),
        None,
    )
    if found is None and "\0" in text:
        raise UnicodeError
    if found not in (None, *FORMATS) and not options.format:
        raise ValueError(
            f"it is {found}, which dirlink does not read; export the network as CSV or GraphML."
        )
    if found in FORMATS and options.format in ("edges", "matrix"):
        raise ValueError(
            f"it is a {found} file, and a table is needed here; give a CSV or Excel file."
        )
    return options.format or found or SUFFIXES.get(name.suffix.lower())


def _read_workbook(file: Any, options: Options) -> Links:
    """Write the sheet as CSV in memory, so that one set of rules serves both."""
    import openpyxl

    try:
        book = openpyxl.load_workbook(file, read_only=True, data_only=True)
    except KeyError as error:
        raise zipfile.BadZipFile(error) from None
    sheets = book.worksheets
    for sheet in sheets:
        sheet.reset_dimensions()  # Some programs record too small a range, which would lose rows.
    if options.sheet is None:
        tops = {
            sheet: list(sheet.iter_rows(max_row=50, values_only=True))
            for sheet in sheets
        }
        tables = [
            s for s in sheets if any(len(row) - row.count(None) > 1 for row in tops[s])
        ]
        sheets = (
            [s for s in tables if any(map(usual_ends, tops[s]))] or tables or sheets[:1]
        )
    sheet = sheets[choose([sheet.title for sheet in sheets], options.sheet, "sheet")]
    text = io.StringIO(newline="")
    csv.writer(text, quoting=csv.QUOTE_ALL).writerows(
        map(_shown, row) for row in sheet.iter_rows()
    )
    text.seek(0)
    links = read_table(text, options, from_workbook=True)
    return replace(
        links,
        notes=[*links.notes, *[f"sheet {sheet.title}"] * (len(book.worksheets) > 1)],
    )


def _shown(cell: Any) -> str:
    """A cell as text. An error such as #N/A counts as empty, so that it never becomes a node."""
    if cell.value is None or cell.data_type == "e":
        return ""
    if cell.data_type == "n" and cell.value % 1 == 0:
        return str(int(cell.value)).zfill(
            0 if cell.number_format.strip("0") else len(cell.number_format)
        )
    return str(cell.value)
