"""Formats made for graphs: Pajek, GML, GraphML, GEXF, Matrix Market and SIF.

networkx's readers refuse repeated or mixed links, or merge nodes that share a name, so they do not serve.
"""

from __future__ import annotations

import html
import io
import re
from collections import Counter
from dataclasses import dataclass, field
from typing import Any
from xml.etree import ElementTree

import numpy as np

from dirlink_core.io.cells import is_number
from dirlink_core.io.links import (
    ARC,
    CUT_OFF,
    MUTUAL,
    UNDIRECTED,
    WEIGHTS,
    Links,
    Options,
    choose,
    numbered,
    stops_short,
)
from dirlink_core.network import counted

XML_KINDS = {"directed": ARC, "true": ARC, "1": ARC, "mutual": MUTUAL}


@dataclass
class Graph:
    """Nodes by id, with their names, and links between ids."""

    title: str = ""
    names: dict[str, str] = field(default_factory=dict)
    ends: list[str] = field(default_factory=list)
    kinds: list[int] = field(default_factory=list)
    weighted: bool = False

    def node(self, id: str | None, name: str | None) -> None:
        if id is None or id in self.names:
            raise ValueError(
                f"a node has no id, or that of another ({id}); give each node its own."
            )
        self.names[id] = (name or "").strip() or id

    def link(
        self, source: str | None, target: str | None, kind: int, weighted: bool = False
    ) -> None:
        if not source or not target:
            raise ValueError(
                f"link {len(self.kinds) + 1:,} lacks its source or its target; complete or remove it."
            )
        self.ends += source, target
        self.kinds.append(kind)
        self.weighted |= weighted

    def links(self) -> Links:
        if not self.names:
            raise ValueError(
                "it declares no nodes; it may be cut off, or in another format."
            )
        place = {id: i for i, id in enumerate(self.names)}
        try:
            pairs = np.array([place[id] for id in self.ends], np.int32).reshape(-1, 2)
        except KeyError as error:
            raise ValueError(
                f"a link has the end {error}, which is not among its nodes; declare that node."
            ) from None
        labels = list(self.names.values())
        # More than one round only if a name with its id added is another node's name.
        while len(counts := Counter(labels)) < len(labels):
            labels = [
                f"{name} ({id})" if counts[name] > 1 else name
                for id, name in zip(place, labels, strict=True)
            ]
        renamed = sum(
            label != name
            for label, name in zip(labels, self.names.values(), strict=True)
        )
        notes = [f"ids added to {counted(renamed, 'repeated name')}"] * bool(
            renamed
        ) + [WEIGHTS] * self.weighted
        return Links(labels, pairs, np.array(self.kinds), notes)


def _one(graphs: list[Graph], options: Options) -> Links:
    graphs = graphs or [Graph()]
    return graphs[
        choose([graph.title for graph in graphs], options.sheet, "network")
    ].links()


def read_pajek(text: str, options: Options) -> Links:
    """A .net file, or a network of a .paj project."""
    graphs: list[Graph] = []
    title, in_network, line, linked = "", True, 1, False
    for section in re.split(r"(?m)^(?=[ \t]*\*)", text):
        heading, *body = section.split("\n")
        rows = [
            (line + i, row.strip())
            for i, row in enumerate(body, 1)
            if row.strip()[:1] not in ("", "%", "#")
        ]
        line += len(body)
        keyword, rest = re.findall(r"^\s*(\*?\w*)\s*(.*)", heading)[0]
        keyword = keyword.lower()
        if keyword == "*network":
            title, in_network = rest.strip(), True
        elif keyword in (
            "*partition",
            "*vector",
            "*permutation",
            "*cluster",
            "*hierarchy",
        ):
            in_network = False
        elif keyword == "*vertices" and in_network:
            sizes = [int(size) for size in re.findall(r"\d+", rest.split("%")[0])] or [
                len(rows)
            ]
            graphs.append(_pajek_vertices(Graph(title), rows, sizes[0]))
        elif (
            keyword in ("*arcs", "*edges", "*arcslist", "*edgeslist", "*matrix")
            and graphs
        ):
            _pajek_links(graphs[-1], keyword, rows, sizes)
            linked, widths = True, [len(row.split()) for _, row in rows]
            if (
                keyword in ("*arcs", "*edges")
                and body
                and body[-1].strip()
                and stops_short(widths)
            ):
                raise ValueError(CUT_OFF.format(line))
        elif keyword.startswith("*") and in_network and keyword != "*description":
            raise ValueError(
                f"line {line - len(body):,} starts an unknown or misplaced Pajek section, {keyword}."
            )
    if not linked:
        raise ValueError(
            "it has no *Arcs, *Edges or *Matrix; it may be cut off, or not a Pajek network."
        )
    return _one(graphs, options)


def _pajek_vertices(graph: Graph, rows: list[tuple[int, str]], n: int) -> Graph:
    for _, row in rows:
        id, quoted, bare = re.findall(r'^(\S+)\s*(?:"(.*?)"(?!\S)|(\S*))', row)[0]
        graph.node(id.lstrip("0") or "0", _entities(quoted.replace('\\"', '"') or bare))
    if len(graph.names) < n:  # Vertices without a line of their own exist all the same.
        graph.names = {
            id: id for id in numbered(n, first=int("0" not in graph.names))
        } | graph.names
    return graph


def _pajek_links(
    graph: Graph, keyword: str, rows: list[tuple[int, str]], sizes: list[int]
) -> None:
    kind = UNDIRECTED if keyword.startswith("*edges") else ARC
    if keyword == "*matrix":
        # A two-mode matrix has a row for each node of the first mode, and a column for each of the second.
        ids, first = list(graph.names), sum(sizes[1:2])
        sources, targets = ids[: first or None], ids[first:]
        entries = " ".join(row for _, row in rows).split()
        if len(entries) != len(sources) * len(targets) or not all(
            map(is_number, set(entries))
        ):
            raise ValueError(
                f"its *Matrix is not {len(sources)} by {len(targets)} numbers; it may be cut off."
            )
        values = np.array([entry.replace(",", ".") for entry in entries], float)
        for place in np.flatnonzero(values):
            i, j = divmod(place, len(targets))
            graph.link(
                sources[i],
                targets[j],
                UNDIRECTED if first else ARC,
                bool(values[place] != 1),
            )
        return
    for line, row in rows:
        # "2: 1 3" is a link of relation 2. In a list, a minus sign only marks a negative weight.
        cells = [
            cell.lstrip("-0") or "0" for cell in re.sub(r"^\d+:|%.*", "", row).split()
        ]
        if keyword.endswith("list"):
            for target in cells[1:]:
                graph.link(cells[0], target, kind)
        elif len(cells) < 2:
            raise ValueError(
                f"line {line:,} lacks its target; the file may be cut off."
            )
        else:
            graph.link(cells[0], cells[1], kind, len(cells) > 2)


def read_gml(text: str, options: Options) -> Links:
    """GML, in which a graph is undirected unless it says ``directed 1``."""
    stack: list[list[tuple[str, Any]]] = [[]]
    key = None
    for token in re.findall(r'"[^"]*"?|#.*|[\[\]]|[^\s\[\]"]+', text):
        if token[0] == "#" and key is None:
            continue
        if token == "]" and key is None and len(stack) > 1:
            stack.pop()
        elif key is None and (token[0].isalnum() or token[0] == "_"):
            key = token.lower()
        elif key is None or token == "]":
            raise ValueError(
                f"it is not valid GML at {token[:30]!r}; mend it, or name its format with format=."
            )
        else:
            value: Any = [] if token == "[" else token.strip('"')
            stack[-1].append((key, value))
            stack += [value] if token == "[" else []
            key = None
    if len(stack) > 1:
        raise ValueError(
            "it is cut off, with a bracket still open; save or download it again."
        )
    graphs = []
    for items in (
        value for key, value in stack[0] if key == "graph" and isinstance(value, list)
    ):
        about = dict(items)
        graphs.append(graph := Graph(str(about.get("label", about.get("name", "")))))
        for key, value in items:
            item = (
                {k: v for k, v in value if isinstance(v, str)}
                if isinstance(value, list)
                else {}
            )
            if key == "node":
                graph.node(
                    item.get("id"), _entities(item.get("label") or item.get("name", ""))
                )
            elif key == "edge":
                kind = (
                    ARC
                    if str(item.get("directed", about.get("directed"))).lower()
                    in ("1", "true")
                    else UNDIRECTED
                )
                graph.link(
                    item.get("source"),
                    item.get("target"),
                    kind,
                    "weight" in item or "value" in item,
                )
    return _one(graphs, options)


def _entities(name: str) -> str:
    # html.unescape alone would also change the "&copy" of "?a=1&copy=2".
    return re.sub(r"&#?\w+;", lambda entity: html.unescape(entity[0]), name)


def read_xml(file: Any, options: Options) -> Links:
    """GraphML and GEXF, which differ in little but their words. Nested graphs are flattened."""
    graphs: list[Graph] = []
    defaults: list[str] = []  # The kind of link in each graph that is open.
    keys: dict[str | None, str] = {}
    parser = ElementTree.XMLParser(
        encoding=None if options.encoding == "utf-8" else options.encoding
    )
    for event, element in ElementTree.iterparse(file, ("start", "end"), parser):
        tag, get = element.tag.rpartition("}")[2], element.get
        if event == "start":
            if tag == "graph":
                graphs += [] if defaults else [Graph(get("id", ""))]
                defaults.append(
                    get("edgedefault")
                    or get("defaultedgetype")
                    or "".join(defaults[-1:])
                )
        elif tag == "graph":
            defaults.pop()
        elif tag == "key":
            keys[get("id")] = get("attr.name", get("id", "")).lower()
        elif tag == "hyperedge":
            raise ValueError(
                "it has hyperedges, which have no one source and target; export plain edges."
            )
        elif tag == "node" and defaults:
            data = {
                keys.get(item.get("key"), item.get("key")): item.text
                for item in element.iterfind("{*}data")
            }
            drawn = element.findtext("{*}data//{*}NodeLabel") or element.findtext(
                "{*}data//{*}Label.Text"
            )  # yEd
            graphs[-1].node(
                get("id"),
                get("label") or data.get("label") or data.get("name") or drawn,
            )
            element.clear()
        elif tag == "edge" and defaults:
            kind = XML_KINDS.get(
                (get("directed") or get("type") or defaults[-1]).lower(), UNDIRECTED
            )
            weighted = bool(get("weight")) or any(
                keys.get(item.get("key")) == "weight" for item in element
            )
            graphs[-1].link(get("source"), get("target"), kind, weighted)
            element.clear()
    for graph in graphs:  # Other programs accept a node that only its links mention.
        graph.names |= {id: id for id in graph.ends if id not in graph.names}
    return _one(graphs, options)


def read_mtx(text: str, options: Options) -> Links:
    """Matrix Market. A file that is declared symmetric holds each link once, with no direction."""
    import scipy.io
    import scipy.sparse as sp

    data = re.sub(r"(?i)^\s*%+MatrixMarket", "%%MatrixMarket", text).encode() + b"\n"
    try:
        n, width, count, _, _, symmetry = scipy.io.mminfo(io.BytesIO(data))
        if count > len(data):
            raise ValueError("It has too few entries")
        entries = sp.coo_array(scipy.io.mmread(io.BytesIO(data), spmatrix=False))
    except (ValueError, OverflowError) as error:
        raise ValueError(
            f"it is cut off, or not Matrix Market ({str(error).rstrip('.')}); save it again."
        ) from None
    if n != width or np.isnan(entries.data).any():
        raise ValueError(
            f"its matrix ({n} by {width}) is not square, or holds NaN; give an adjacency matrix."
        )
    kind = ARC if symmetry == "general" else UNDIRECTED
    kept = (entries.data != 0) & ((kind == ARC) | (entries.row >= entries.col))
    notes = [WEIGHTS] * bool((entries.data[kept] != 1).any())
    return Links(numbered(n), np.column_stack(entries.coords)[kept], kind, notes)


def read_sif(text: str, options: Options) -> Links:
    """Cytoscape's SIF: a lone node, or a source, a relation and any number of targets."""
    graph, delimiter = Graph(), "\t" if "\t" in text else None
    for line, row in enumerate(text.split("\n"), 1):
        cells = [cell.strip() for cell in row.rstrip().split(delimiter)]
        if not any(cells) or (not graph.names and cells[0].startswith(("#", "%"))):
            continue
        if len(cells) == 2 or not cells[0]:
            raise ValueError(
                f"line {line:,} lacks its source or its target; SIF is source, relation, targets."
            )
        graph.names |= {name: name for name in cells[:1] + cells[2:] if name}
        for target in filter(None, cells[2:]):
            graph.link(cells[0], target, ARC)
    return graph.links()


READERS = {"pajek": read_pajek, "gml": read_gml, "mtx": read_mtx, "sif": read_sif}
