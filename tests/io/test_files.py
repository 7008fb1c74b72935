"""Graph formats, workbooks, compression, and real files."""

import bz2
import gzip
import lzma
import subprocess
import sys
import zipfile

import networkx as nx
import numpy as np
import openpyxl
import pytest
import scipy.io
import scipy.sparse as sp

from dirlink_core.io import parse

VERTICES = '*Vertices 4\n1 "a" 0.1 0.2\n2 b\n3 "c c"\n'
GML = """graph [ directed 1 node [ id 1 label "a" ] node [ id 2 label "b" ]
edge [ source 1 target 2 ] ]"""
MTX = (
    "%%MatrixMarket matrix coordinate real {}\n% note\n4 4 3\n2 1 0.5\n3 2 -1\n4 1 0\n"
)
GRAPHML = """<?xml version="1.0"?>
<graphml xmlns="http://graphml.graphdrawing.org/xmlns" xmlns:y="urn:y">
<key id="k" for="node" attr.name="name"/><graph edgedefault="undirected">
<node id="n0"><data key="k">a</data></node>
<node id="n1"><data key="g">
<y:ShapeNode><y:NodeLabel>b<y:LabelModel/></y:NodeLabel></y:ShapeNode></data></node>
<node id="group"><graph edgedefault="directed">
<node id="c"/><edge source="c" target="n0"/></graph></node>
<edge source="n0" target="n1" directed="true"/><edge source="n1" target="c"/>
</graph></graphml>"""
GEXF = """<gexf xmlns="http://gexf.net/1.3"><graph><nodes>
<node id="0" label="a"/><node id="1" label="b"/><node id="2" label="a"/></nodes><edges>
<edge source="0" target="1" type="mutual"/><edge source="1" target="2"/>
<edge source="2" target="0" type="directed"/></edges></graph></gexf>"""
PROJECT = (
    "*Network one\n*Vertices 2\n*Arcs\n1 2\n*Vector v\n*Vertices 2\n5\n5\n"
    "*Network two\n*Vertices 2\n*Arcs\n2 1\n"
)


@pytest.fixture
def save(tmp_path):
    def save(content, name="net"):
        (tmp_path / name).write_bytes(
            content.encode() if isinstance(content, str) else content
        )
        return tmp_path / name

    return save


def links(net):
    arcs = {f"{a}>{b}" for a, b in net.to_pandas().to_numpy()}
    return arcs | {f"{a}-{b}" for a, b in net.table(net.unoriented).to_numpy()}


@pytest.mark.parametrize(
    ("name", "text", "nodes", "expected"),
    [
        (
            "x.net",
            VERTICES + "*Arcs\n1 2 0.5 c Red\n% note\n*Edges\n2 3\n",
            4,
            {"a>b", "b-c c"},
        ),
        (
            "x.net",
            VERTICES + "*arcslist\n1 2 4\n3\n*EDGESLIST\n2 3 4\n",
            4,
            {"a>b", "a>4", "b-c c", "4-b"},
        ),
        (
            "x.net",
            VERTICES + '*Arcs :1 "likes"\n1 2\n*Arcs\n2: 2 4 1\n',
            4,
            {"a>b", "b>4"},
        ),
        ("x.net", "*Vertices 2\r\n*Matrix\r\n0 0\r\n2.5 0\r\n", 2, {"2>1"}),
        ("x.net", "*Vertices 3 1\n*Matrix\n0 1\n", 3, {"1-3"}),
        (
            "x.net",
            '*Vertices 3\n1 "a"\n2 "a"\n3 "a (1)"\n*Arcs\n1 2\n',
            3,
            {"a (1) (1)>a (2)"},
        ),
        ("x.net", "1 2\n2 3\n", 3, {"1>2", "2>3"}),
        ("x", "# note\n" + GML, 2, {"a>b"}),
        ("x", GML.replace("directed 1", ""), 2, {"a-b"}),
        ("x", GML.replace("target 2", "target 2 directed 0"), 2, {"a-b"}),
        ("x", GML.replace('"b"', '"C# [&#233;&copy=1]"'), 2, {"a>C# [é&copy=1]"}),
        ("x.xml", GRAPHML, 4, {"a>b", "c>a", "b-c"}),
        ("x", GEXF, 3, {"a (0)>b", "b>a (0)", "a (2)-b", "a (2)>a (0)"}),
        ("x", MTX.format("general"), 4, {"2>1", "3>2"}),
        ("x", MTX.format("symmetric")[1:], 4, {"1-2", "2-3"}),
        (
            "x",
            "%%MatrixMarket matrix array real general\n2 2\n0\n1\n0\n0\n",
            2,
            {"2>1"},
        ),
        ("x.SIF", "a pd b c\nlone\n", 4, {"a>b", "a>c"}),
        ("x.sif", "a a\tbinds to\tb b\n", 2, {"a a>b b"}),
    ],
)
def test_graph_formats(save, name, text, nodes, expected):
    net = parse(save(text, name))
    assert (net.n_nodes, links(net)) == (nodes, expected)


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        ("x.net", VERTICES, "cut off"),
        ("x.net", VERTICES + "*Arcs\n1 2\n3\n", "link 2 lacks"),
        ("x.net", VERTICES + "*Arcs\n1 2 5\n2 3 5\n3 1", "cut off"),
        ("x.txt", "# Nodes: 20 Edges: 9\n10\t11\n11\t1", "cut off"),
        ("x.net", VERTICES + "*Arcs\n1 9\n", "not among its nodes"),
        ("x.net", "*Vertices 2\n*Matrix\n0 1\n1", "cut off"),
        ("x.net", "*Vertices 99999999999\n*Arcs\n", "limit"),
        ("x.paj", PROJECT, "sheet="),
        ("x.gml", GML[:-1], "cut off"),
        ("x.gml", GML.replace("id 2", "id 1"), "that of another"),
        ("x.graphml", GRAPHML[:-30], "cut off"),
        ("x.graphml", GRAPHML.replace("<edge ", "<hyperedge "), "hyperedges"),
        ("x.mtx", MTX.format("general")[:-6], "cut off"),
        ("x.mtx", MTX.format("general").replace("4 4", "4 5"), "not square"),
        ("x.sif", "a pd b\na pd\n", "lacks its target"),
        ("x.csv", b"\x89PNG\r\n\x1a\n\0\0", "binary"),
        ("x.csv", "<!DOCTYPE html>\n<p>Not found</p>", "HTML"),
        ("x.json", '{"nodes": [1, 2],\n"links": [1, 2]}', "JSON"),
        ("x.dot", "digraph G {\na -> b\n}", "Graphviz"),
        ("x.xls", b"\xd0\xcf\x11\xe0", "damaged"),
        ("x.parquet", b"PAR1\x15 and no more", "cut off"),
        ("x.xlsx", b"PK\x03\x04 and no more", "cut off"),
        *[
            ("x", module.compress(b"1 2\n" * 99)[:-9], "cut off")
            for module in (gzip, bz2, lzma)
        ],
    ],
    ids=lambda value: value[:12] if isinstance(value, str) else "bytes",
)
def test_refusals_name_the_cause(save, name, content, cause):
    with pytest.raises(ValueError, match=cause):
        parse(save(content, name))


@pytest.mark.parametrize(
    "text", [VERTICES + "*Arcs\n1 2 5\n2 3", "# Nodes: 20 Edges: 9\n10\t11\n11\t1"]
)
def test_a_line_break_vouches_for_the_last_row(save, text):
    assert parse(save(text + "\n")).n_arcs == 2


@pytest.mark.parametrize("delimiter", " ,\t")
@pytest.mark.parametrize("argv", [["script.py", "-n", "a,b"], ["-c"], [""]])
def test_networkx_adjacency_lists(tmp_path, monkeypatch, argv, delimiter):
    monkeypatch.setattr(sys, "argv", argv)
    graph = nx.DiGraph({"lone": [], "a": ["b", "c"], "b": ["c"]})
    nx.write_adjlist(graph, tmp_path / "x", delimiter=delimiter)
    with pytest.raises(ValueError, match="format='adjacency'"):
        parse(tmp_path / "x")
    net = parse(tmp_path / "x", format="adjacency")
    assert (set(net.labels), links(net)) == (set(graph), {"a>b", "a>c", "b>c"})


@pytest.mark.parametrize(
    ("write", "cause"),
    [(nx.write_adjlist, "'adjacency'"), (nx.write_multiline_adjlist, "multiline")],
)
def test_networkx_lists_do_not_pass_for_edge_lists(tmp_path, write, cause):
    write(nx.DiGraph({1: [2, 3], 2: [3, 4], 3: [4, 1], 4: [1, 2]}), tmp_path / "x")
    with pytest.raises(ValueError, match=cause):
        parse(tmp_path / "x")


def test_a_label_finds_its_node_as_the_file_spelt_it(save):
    labels = ["A\xa0B", "Zoe\u0308"]
    net = parse(save("from,to\n" + ",".join(labels)))
    assert net.labels[net.positions(labels)].tolist() == ["A B", "Zoë"]


def test_missing_file(tmp_path):
    with pytest.raises(ValueError, match="no such file"):
        parse(tmp_path / "absent.csv")


def test_one_network_of_a_project(save):
    assert links(parse(save(PROJECT), sheet="two")) == {"2>1"}
    project = '*Vector kg\n*Vertices 2\n5\n7\n*Network w\n*Vertices 2\n2 "a"\n*Arcs\n'
    assert parse(save(project), nodes=True).traits.kg.to_dict() == {"1": 5, "a": 7}


@pytest.mark.parametrize("encoding", ["cp1252", "utf-16"])
@pytest.mark.parametrize("text", ["from\tto\né\tb\n", GML.replace('"a"', '"é"')])
def test_encodings(save, text, encoding):
    path = save(text.encode(encoding))
    assert links(parse(path)) == links(parse(path, encoding=encoding)) == {"é>b"}


@pytest.mark.parametrize(
    ("module", "suffix"), [(gzip, "gz"), (bz2, "bz2"), (lzma, "xz")]
)
def test_compression(save, module, suffix):
    assert links(parse(save(module.compress(b"a pd b\n"), f"x.sif.{suffix}"))) == {
        "a>b"
    }


def test_zip(tmp_path):
    with zipfile.ZipFile(path := tmp_path / "x.zip", "w") as archive:
        for name in ("web/x.gml", "web/README.txt", "__MACOSX/web/._x.gml"):
            archive.writestr(name, GML)
    assert links(parse(path)) == {"a>b"}
    with zipfile.ZipFile(path, "a") as archive:
        archive.writestr("y.csv", "1,2\n")
    with pytest.raises(ValueError, match="sheet="):
        parse(path)
    assert links(parse(path, sheet="y.csv")) == {"1>2"}


def test_workbook(tmp_path):
    book, path = openpyxl.Workbook(), tmp_path / "x.xlsx"
    book.active.append(["Id", "Label"])
    sheet = book.create_sheet("links")
    for row in (
        ["A title"],
        [],
        [None, "To", "From"],
        [None, 7.0, "007"],
        [None, "'=a, b", 1.5],
        [None, 7, 12],
    ):
        sheet.append(row)
    book.save(path)
    assert links(parse(path)) == {"007>7", "1.5>'=a, b", "12>7"}
    sheet["B6"] = "#N/A"
    book.copy_worksheet(sheet)
    book.save(path)
    with pytest.raises(ValueError, match="sheet="):
        parse(path)
    assert "1 row without two ends" in parse(path, sheet=1).notes


def test_one_line_on_stderr(save):
    code = "import sys; from dirlink_core.io import *; read(x := sys.argv[1]); parse(x)"
    path = save("from,to,weight\na,b,1\na,b,2\nc,c,1\n", "x.csv")
    run = subprocess.run(
        [sys.executable, "-X", "utf8", "-c", code, path],
        capture_output=True,
        encoding="utf-8",
    )
    assert run.stderr == (
        "x.csv: 3 nodes, 1 arc (such as a → b); 1 loop dropped; 1 repeat merged; "
        "columns from → to; weight= or time= could take 'weight'\n"
    )


@pytest.mark.parametrize(
    "write", [nx.write_gml, nx.write_graphml, nx.write_gexf, nx.write_pajek]
)
@pytest.mark.parametrize("kind", [nx.Graph, nx.DiGraph, nx.MultiDiGraph])
@pytest.mark.parametrize("seed", range(3))
def test_networkx_files_round_trip(tmp_path, write, kind, seed):
    labels = [
        "NA",
        "007",
        "7",
        "C#",
        "a b",
        "a,b",
        "é",
        "<b>&",
        "[x]",
        "*star",
        "50%",
        "'t Hooft",
    ]
    graph = kind()
    graph.add_nodes_from(labels)
    graph.add_edges_from(np.random.default_rng(seed).choice(labels, (15, 2)).tolist())
    write(graph, tmp_path / "x")
    net = parse(tmp_path / "x")
    pairs = [pair for pair in graph.edges() if pair[0] != pair[1]]
    assert links(net) == {
        ">".join(pair) if graph.is_directed() else "-".join(sorted(pair))
        for pair in pairs
    }
    assert set(net.labels) == set(labels)


@pytest.mark.parametrize("seed", range(3))
def test_matrix_market_round_trip(tmp_path, seed):
    matrix = np.random.default_rng(seed).integers(-1, 2, (12, 12))
    scipy.io.mmwrite(tmp_path / "x.mtx", sp.coo_array(matrix))
    assert links(parse(tmp_path / "x.mtx")) == {
        f"{i}>{j}" for i, j in np.argwhere(matrix) + 1 if i != j
    }


@pytest.mark.parametrize(
    ("name", "counts"),
    {
        "Dataset1-Media-Example-EDGES.csv": (17, 48, 0),
        "p2p-Gnutella08.txt": (6301, 20777, 0),
        "foodweb-baydry.konect": (128, 2137, 0),
        "soc-sign-bitcoinotc.csv.gz": (5881, 35592, 0),
        "cora.cites": (2708, 5429, 0),
        "NeuronConnectFormatted.xlsx": (281, 4689, 0),
        "celegansneural.gml": (297, 2345, 0),
        "polblogs.gml.zip": (1490, 19022, 0),
        "enwiki_math.graphml.gz": (15220, 192909, 0),
        "football.net": (35, 118, 0),
        "../sources/gramwet.paj": (69, 911, 0),
        "GD01_b.mtx": (18, 35, 0),
        "13_AdjacencyDirectedWeighted.csv": (10, 26, 0),
        "class555_matrix.csv": (24, 77, 0),
        "galFiltered.sif": (330, 108, 250),
        "marsden-edges.csv": (269, 0, 2174),
    }.items(),
)
def test_real_files(test_data, name, counts):
    net = parse(test_data / "formats" / name)
    assert (net.n_nodes, net.n_arcs, net.n_unoriented) == counts
