"""Formats made for graphs: Pajek, GML, GraphML, GEXF, Matrix Market and SIF.

networkx's readers refuse repeated or mixed links, or merge nodes that share a name.
"""

import html
import io
import re
from dataclasses import dataclass, field
from itertools import product
from typing import Any
from xml.etree import ElementTree

import pandas as pd

from .columns import read_frame
from .matrices import numbered, read_matrix
from .options import Links, Options, check_last_row, choose
from .values import clean

ENDS = ["source", "target"]
KEYWORDS = {*ENDS, "id", "label", "name", "weight", "value", "directed"}
DEEPEST_GML = 100
DIRECTIONS = {
    "1": "directed",
    "true": "directed",
    "0": "undirected",
    "false": "undirected",
}
PAJEK_PARTS = r"\*(network|partition|vector|permutation|cluster|hierarchy)"


@dataclass
class Graph:
    """A file's nodes and links, each a dict of its attributes, which include ids."""

    title: str = ""
    node: list[dict] = field(default_factory=list)
    edge: list[dict] = field(default_factory=list)


def _links(graphs: list[Graph], options: Options, strict: bool = True) -> Links:
    """One graph of a file. Unless ``strict``, a link may declare its own ends."""
    graphs = [graph for graph in graphs if graph.node or graph.edge]
    if not graphs:
        raise ValueError("it declares no nodes; it is cut off, or in another format.")
    titles = [graph.title for graph in graphs]
    graph = graphs[choose(titles, options.sheet, "network", "sheet")]
    nodes = pd.DataFrame(graph.node or {"id": []}, dtype=object)
    ids = nodes.pop("id") if "id" in nodes else pd.Series([None])
    if ids.hasnans or not ids.is_unique:
        raise ValueError("a node has no id, or that of another; give each its own.")

    # A node goes by its label, or else its name. Ids tell namesakes apart.
    labels = ids
    for key in "name", "label":
        if key in nodes:
            labels = clean(nodes.pop(key)).replace("", None).fillna(labels)
    while not labels.is_unique:
        labels = labels.mask(labels.duplicated(keep=False), labels + " (" + ids + ")")
    label_of = pd.Series(labels.to_numpy(), ids)

    edges = pd.DataFrame(graph.edge, range(1, len(graph.edge) + 1))
    others = edges.columns.difference([*ENDS, "id", "label"], sort=False)
    edges = edges.reindex(columns=[*ENDS, *others]).fillna({"weight": "1"})
    for end in ENDS:
        found = edges[end].map(label_of)
        found = found if strict else found.fillna(edges[end])
        if found.hasnans:
            raise ValueError(
                f"link {found.isna().idxmax():,} lacks its {end}, or that is not among "
                "its nodes; mend it."
            )
        edges[end] = found
    return read_frame(edges, options, nodes.set_axis(labels))


def _key(name: str) -> str:
    """An attribute's name. Those that we look for may come in any case."""
    return name.lower() if name.lower() in KEYWORDS else name


def _unescape(text: str) -> str:
    # html.unescape alone would also change the "&copy" of "?a=1&copy=2".
    return re.sub(r"&#?\w+;", lambda entity: html.unescape(entity[0]), text)


def read_pajek(text: str, options: Options) -> Links:
    """A .net file, or a network of a .paj project."""
    graphs, part, title = [Graph()], "*network", ""
    keyword = ""
    traits = {}  # A partition or a vector has a value for each vertex.
    text = re.sub(r"(?m)^[ \t]*[%#].*", "", text)
    if not re.search(r"(?i)\*(arcs|edges|matrix)", text):
        raise ValueError("it has no *Arcs, *Edges or *Matrix; it may be cut off.")
    sections = re.findall(r"(?m)^[ \t]*(\*\w*)(.*)((?:\n(?![ \t]*\*).*)*)", text)
    for keyword, heading, body in sections:
        keyword = keyword.lower()
        if re.fullmatch(PAJEK_PARTS, keyword):
            part, title = keyword, heading.strip()
        elif keyword == "*description":
            continue
        elif part != "*network":
            traits[title or part] = body.split()
        elif keyword == "*vertices":
            sizes = re.findall(r"\d+", heading.split("%")[0])
            n, first_mode, *_ = map(int, [*sizes, 0, 0])
            graphs.append(Graph(title, _pajek_nodes(body, n)))
        elif keyword == "*matrix" and graphs[1:]:
            graphs[-1].edge += _pajek_matrix(body.split(), n, first_mode)
        elif re.fullmatch(r"\*(arcs|edges)(list)?", keyword):
            graphs[-1].edge += _pajek_links(body, keyword)
        else:
            raise ValueError(f"{keyword} is no Pajek section, or is out of place.")
    if keyword in ("*arcs", "*edges"):
        rows = re.findall(r"\S.*", keyword + body)
        check_last_row(text, [len(row.split()) for row in rows])
    for graph, (name, values) in product(graphs, traits.items()):
        if len(values) == len(graph.node):
            value_of = {str(id): value for id, value in enumerate(values, 1)}
            for node in graph.node:
                node[name] = value_of.get(node["id"])
    return _links(graphs, options)


def _pajek_nodes(body: str, n: int) -> list[dict]:
    """Vertices that have no line of their own exist all the same."""
    lines = re.findall(r'(?m)^\s*0*(\S+)[ \t]*(?:"(.*?)"(?!\S)|(\S*))', body)
    nodes = [
        {"id": id, "label": _unescape(quoted.replace('\\"', '"') or bare)}
        for id, quoted, bare in lines
    ]
    ids = {node["id"] for node in nodes}
    everyone = map(str, numbered(n, first=int("0" not in ids))) if len(ids) < n else ()
    return nodes + [{"id": id} for id in everyone if id not in ids]


def _pajek_matrix(entries: list[str], n: int, first_mode: int) -> list[dict]:
    """A two-mode matrix has the first mode as its rows, and the second as columns."""
    width = n - first_mode
    if len(entries) != (first_mode or n) * width:
        raise ValueError("its *Matrix does not fit its vertices; it may be cut off.")
    return [
        {
            "source": str(place // width + 1),
            "target": str(place % width + 1 + first_mode),
            "weight": entry,
            "direction": "undirected" if first_mode else "directed",
        }
        for place, entry in enumerate(entries)
        if entry != "0"
    ]


def _pajek_links(body: str, keyword: str) -> list[dict]:
    about = {"direction": "undirected" if "edges" in keyword else "directed"}
    links = []
    # "2: 1 3" is a link of relation 2. In a list, a minus marks a negative weight.
    for row in re.findall(r"\S.*", re.sub(r"(?m)^\s*\d+:|%.*", "", body)):
        source, *targets = (cell.lstrip("-0") or "0" for cell in row.split())
        if "list" in keyword:
            links += [about | {"source": source, "target": x} for x in targets]
        else:
            weight = re.findall(r"^\S+\s+\S+\s+([-.\d]\S*)", row)
            cells = [source, *targets[:1], *weight]
            links.append(about | dict(zip([*ENDS, "weight"], cells, strict=False)))
    return links


def read_gml(text: str, options: Options) -> Links:
    """GML, in which a graph is undirected unless it says ``directed 1``."""
    graphs = [Graph()]
    path: list[str] = []  # the keys of the open brackets
    abouts: list[dict] = [{}]  # and what each holds so far
    tokens = r'#.*|(\])|(\w[\w.-]*+)\s*(\[|"[^"]*"|[^\s\[\]"]+)|(\S+)'
    for closing, key, value, stray in re.findall(tokens, text):
        if stray or not 0 <= len(path) - len(closing) < DEEPEST_GML:
            raise ValueError(
                f"it is not in GML format at {(stray or key)[:30]!r}, or is nested "
                f"past the limit of {DEEPEST_GML}; mend it."
            )
        if value == "[":
            path.append(key.lower())
            abouts.append({})
        elif key:
            abouts[-1][_key(key)] = _unescape(value.strip('"'))
        elif closing:
            about, graph = abouts.pop(), graphs[-1]
            if path in (["graph", "node"], ["graph", "edge"]):
                getattr(graph, path[1]).append(about)
            elif path == ["graph"]:
                graph.title = about.get("label") or about.get("name", "")
                for edge in graph.edge:
                    directed = edge.pop("directed", about.get("directed", "0"))
                    edge["direction"] = DIRECTIONS.get(directed.lower(), "undirected")
                    if "value" in edge:
                        edge.setdefault("weight", edge["value"])
                graphs.append(Graph())
            path.pop()
    if path:
        raise ValueError("it is cut off, with a bracket still open; fetch it again.")
    return _links(graphs, options)


def read_xml(file: Any, options: Options) -> Links:
    """GraphML and GEXF, which differ in little but their words."""
    graphs: list[Graph] = []
    directions = ["undirected"]  # and that of each open graph
    names: dict[tuple, str] = {}  # of attributes, by owner and id
    defaults: dict[str, dict] = {"node": {}, "edge": {}}
    parser = ElementTree.XMLParser(encoding=options.encoding)
    for event, element in ElementTree.iterparse(file, ("start", "end"), parser):
        tag, get = element.tag.rpartition("}")[2], element.get
        if event == "start":
            if tag == "graph":  # A nested one is flattened.
                graphs += [] if directions[1:] else [Graph(get("id", ""))]
                direction = get("edgedefault") or get("defaultedgetype")
                directions.append(direction or directions[-1])
        elif tag == "graph":
            directions.pop()
        elif tag in ("key", "attributes"):
            for owner in defaults.keys() & {get("for"), get("class")} or defaults:
                for key in element.findall("{*}attribute") or [element]:
                    name = key.get("attr.name") or key.get("title") or key.get("id", "")
                    names[owner, key.get("id")] = _key(name)
                    if default := key.findtext("{*}default"):
                        defaults[owner][_key(name)] = default
        elif tag == "hyperedge":
            raise ValueError("it has hyperedges; export plain edges.")
        elif tag in defaults and graphs:
            about = defaults[tag] | _xml_data(element, tag, names) | element.attrib
            if tag == "edge":
                direction = about.pop("directed", None) or get("type") or directions[-1]
                about["direction"] = DIRECTIONS.get(direction.lower(), direction)
            getattr(graphs[-1], tag).append(about)
            element.clear()
    return _links(graphs, options, strict=False)


def _xml_data(element: Any, owner: str, names: dict) -> dict:
    """The attributes that a node or an edge holds as elements."""
    about: dict = {}
    for item in [*element, *element.findall("{*}attvalues/*")] if len(element) else ():
        key = item.get("key") or item.get("for")
        if key is None:
            continue
        if len(item):  # yEd's drawing, with a label in it
            for drawn in "NodeLabel", "Label.Text":
                about["name"] = about.get("name") or item.findtext(".//{*}" + drawn)
        else:
            about[names.get((owner, key), key)] = item.get("value", item.text)
    return about


def read_mtx(text: str, options: Options) -> Links:
    """Matrix Market. A symmetric file holds each link once, with no direction."""
    import scipy.io

    data = re.sub(r"(?i)^\s*%+MatrixMarket", "%%MatrixMarket", text + "\n").encode()
    try:
        n, width, count, _, _, symmetry = scipy.io.mminfo(io.BytesIO(data))
        if n != width or count > len(data):
            raise ValueError("not square, or too few entries")
        matrix = scipy.io.mmread(io.BytesIO(data), spmatrix=False)
    except (ValueError, OverflowError) as error:
        raise EOFError(error) from None
    if symmetry == "general":
        return read_matrix(matrix, options, [numbered(n)] * 2)
    links = read_matrix(scipy.sparse.tril(matrix), options, [numbered(n)] * 2)
    links.arcs["direction"] = "undirected"
    return links


def read_sif(text: str, options: Options) -> Links:
    """Cytoscape's SIF: a lone node, or a source, a relation and its targets."""
    delimiter = "\t" if "\t" in text else None
    sources, links = [], []
    for line in re.findall(r"\S.*", re.sub(r"\A(?:\s*[#%].*)*", "", text)):
        source, *others = line.rstrip().split(delimiter)
        if len(others) == 1:
            raise ValueError(f"the line {line!r:.60} lacks its target; complete it.")
        sources.append(source)
        links += [(source, target, others[0]) for target in others[1:]]
    edges = pd.DataFrame(links, columns=[*ENDS, "interaction"])
    return read_frame(edges, options, pd.DataFrame(index=sources))
