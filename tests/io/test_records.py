"""Weights, times and traits, and random networks through every format."""

import gzip
import json
import pickle

import networkx as nx
import numpy as np
import pandas as pd
import pytest
import scipy.io
import scipy.sparse as sp
import xlwt

from dirlink_core.io import ReadError, parse, read_text

LABELS = ["NA", "007", "7", "C#", "a b", "a,b", "é", "<b>&", "[x]", "50%", "'t Hooft"]


@pytest.fixture
def save(tmp_path):
    def save(text, name="net.csv"):
        (tmp_path / name).write_text(text, "utf-8")
        return tmp_path / name

    return save


def write_xls(frame, path):
    book = xlwt.Workbook()
    sheet = book.add_sheet("links")
    for i, row in enumerate([frame.columns.tolist(), *frame.values.tolist()]):
        for j, cell in enumerate(row):
            sheet.write(i, j, cell)
    book.save(path)


TABLES = {
    "csv": lambda frame, path: frame.to_csv(path, index=False),
    "csv.gz": lambda frame, path: frame.to_csv(path, sep=";", decimal=","),
    "txt": lambda frame, path: frame.to_csv(path, sep="\t", encoding="utf-16"),
    "dat": lambda frame, path: frame.to_csv(
        path, sep=" ", index=False, encoding="cp1252"
    ),
    "xlsx": lambda frame, path: frame.to_excel(path, index=False),
    "ods": lambda frame, path: frame.to_excel(path, index=False),
    "xls": write_xls,
    "parquet": pd.DataFrame.to_parquet,
    "feather": pd.DataFrame.to_feather,
}
GRAPHS = {
    "gml": nx.write_gml,
    "graphml": nx.write_graphml,
    "gexf": nx.write_gexf,
    "json": lambda graph, path: path.write_text(
        json.dumps(nx.node_link_data(graph, edges="links"))
    ),
}
MATRICES = {
    "npy": np.save,
    "npz": lambda path, matrix: sp.save_npz(path, sp.csr_array(matrix)),
    "mtx": lambda path, matrix: scipy.io.mmwrite(path, sp.coo_array(matrix)),
    "txt": np.savetxt,
}


def random_events(seed):
    """Events with repeats, and a table of nodes of which one has no arc."""
    rng = np.random.default_rng(seed)
    ends = np.array([rng.choice(LABELS, 2, replace=False) for _ in range(40)])
    events = pd.DataFrame(ends, columns=["source", "target"])
    events["weight"] = rng.integers(1, 40, len(events)) / 4
    events["day"] = rng.permutation(len(events))
    nodes = pd.DataFrame({"node": [*LABELS, "lone"]})
    nodes["team"] = rng.choice(["red", "blue"], len(nodes))
    nodes["mass"] = rng.integers(1, 99, len(nodes)) / 2
    return events, nodes


def assert_holds(net, events, nodes):
    assert net.to_pandas().values.tolist() == events.sort_values("day").values.tolist()
    totals = events.groupby(["source", "target"]).weight.sum()
    assert net.weights.tolist() == totals.tolist()
    assert net.traits.dtypes.astype(str).to_dict() == {
        "team": "category",
        "mass": "float64",
    }
    assert net.traits.to_dict("index") == nodes.set_index("node").to_dict("index")


@pytest.mark.parametrize("seed", range(2))
@pytest.mark.parametrize("suffix", TABLES)
def test_tables_round_trip(tmp_path, suffix, seed):
    events, nodes = random_events(seed)
    arcs_file, nodes_file = tmp_path / f"arcs.{suffix}", tmp_path / f"nodes.{suffix}"
    TABLES[suffix](events, arcs_file)
    TABLES[suffix](
        nodes.set_index("node") if suffix in ("csv.gz", "txt") else nodes, nodes_file
    )
    net = parse(arcs_file, weight="weight", time="day", nodes=nodes_file)
    assert_holds(net, events, nodes)
    bare = parse(arcs_file, reverse=True)
    assert (bare.weights, bare.events, bare.traits) == (None, None, None)
    assert set(bare.to_networkx().edges) == set(
        zip(events.target, events.source, strict=True)
    )


@pytest.mark.parametrize("seed", range(2))
@pytest.mark.parametrize("suffix", [*GRAPHS, None])
def test_graphs_round_trip(tmp_path, suffix, seed):
    events, nodes = random_events(seed)
    graph = nx.from_pandas_edgelist(
        events, edge_attr=True, create_using=nx.MultiDiGraph
    )
    graph.add_nodes_from(nodes.set_index("node").to_dict("index").items())
    if suffix:
        GRAPHS[suffix](graph, graph := tmp_path / f"net.{suffix}")
    assert_holds(parse(graph, weight=True, time="day", nodes=True), events, nodes)


@pytest.mark.parametrize("seed", range(2))
def test_pajek_round_trip(tmp_path, seed):
    events, _ = random_events(seed)
    graph = nx.from_pandas_edgelist(
        events, edge_attr="weight", create_using=nx.MultiDiGraph
    )
    nx.write_pajek(graph, tmp_path / "x.net")
    totals = events.groupby(["source", "target"]).weight.sum().reset_index()
    assert parse(tmp_path / "x.net", weight=True).to_pandas().equals(totals)


@pytest.mark.parametrize("seed", range(2))
@pytest.mark.parametrize("suffix", MATRICES)
def test_matrices_round_trip(tmp_path, suffix, seed):
    rng = np.random.default_rng(seed)
    matrix = rng.integers(0, 3, (8, 8)) / 2 * (1 - np.eye(8))
    MATRICES[suffix](path := tmp_path / f"x.{suffix}", matrix)
    assert (parse(path, weight=True).weighted.toarray() == matrix).all()
    assert (parse(path, weight=True, reverse=True).weighted.toarray() == matrix.T).all()
    assert parse(path).labels[0] == ("1" if suffix == "mtx" else "0")


def test_a_network_survives_pandas_and_networkx():
    events, nodes = random_events(0)
    net = parse(events, weight="weight", time="day", nodes=nodes)
    assert_holds(
        parse(
            net.to_pandas(),
            weight=True,
            time="time",
            nodes=net.traits.rename_axis("node"),
        ),
        events,
        nodes,
    )
    back = parse(net.to_networkx(), weight=True, time="time", nodes=True)
    assert back.weights.tolist() == net.weights.tolist()
    assert back.first_times.tolist() == net.first_times.tolist()
    assert back.traits.equals(net.traits)


def test_weights_count_repeats_and_follow_mutual_links(save):
    assert parse(save("a b\nb c\na b\n"), weight=True).weights.tolist() == [2, 1]
    path = save(
        "source,target,type,kg\na,b,undirected,2\nb,c,mutual,3\nc,d,directed,4\n"
    )
    assert parse(path, weight="kg").weights.tolist() == [3, 3, 4]
    assert parse(path, weight=3, mutual=True).weights.tolist() == [2, 2, 3, 3, 4]


def column(save, cells, mark="\t"):
    rows = [f"a{mark}n{i}{mark}{cell}\n" for i, cell in enumerate(cells)]
    return save(f"from{mark}to{mark}x\n" + "".join(rows))


@pytest.mark.parametrize(
    ("cells", "expected"),
    [
        (["1,5", "1.200,25"], [1.5, 1200.25]),
        (["1,200.5", "$3", "1e2"], [1200.5, 3, 100]),
        (["1 200", "0,125"], [1200, 0.125]),
        (["1.234", "2"], [1.234, 2]),
        (["1,234,567", "1,234"], [1234567, 1234]),
    ],
)
def test_numbers_as_people_type_them(save, cells, expected):
    assert parse(column(save, cells), weight="x").weights.tolist() == expected


@pytest.mark.parametrize(
    ("cells", "mark", "cause"),
    [
        (["1,234", "5"], "\t", "1,234 in row 2 could hold thousands"),
        (["5", "1.234"], ";", "1.234 in row 3 could hold thousands"),
        (["1", "-2"], ",", "'-2' in row 3 is not a positive number"),
        (["1", ""], ",", "'' in row 3"),
        (["many", "1"], ",", "'many' in row 2"),
        (["1", "0,5"], ",", "row 3 has too many cells"),
    ],
)
def test_bad_weights_are_refused(save, cells, mark, cause):
    with pytest.raises(ReadError, match=cause):
        parse(column(save, cells, mark), weight="x")


@pytest.mark.parametrize(
    "cells",
    [
        ["2024-02-01", "2024-02-13"],
        ["01/02/2024", "13/02/2024"],
        ["2/1/24", "2/13/24"],
        ["1.2.2024", "13.2.2024"],
        ["1 Feb 2024", "February 13, 2024"],
        ["2024/02/01 00:00", "13-02-2024"],
        ["2024-02-01T01:00+01:00", "2024-02-13T00:00Z"],
    ],
)
def test_dates_as_people_type_them(save, cells):
    times = parse(column(save, cells), time="x").events.time
    assert list(times) == [np.datetime64("2024-02-01"), np.datetime64("2024-02-13")]


def test_an_ambiguous_day_gets_a_question(save):
    path = column(save, ["01/02/2024", "03/02/2024"])
    with pytest.raises(ReadError, match="01/02/2024") as refusal:
        parse(path, time="x")
    assert pickle.loads(pickle.dumps(refusal.value)).options == ("dayfirst",)
    for dayfirst, first in ((True, "2024-02-01"), (False, "2024-01-02")):
        assert parse(path, time="x", dayfirst=dayfirst).events.time[0] == np.datetime64(
            first
        )


@pytest.mark.parametrize(
    ("cells", "cause"),
    [
        (["13/02/2024", "02/13/2024"], "one order"),
        (["2024-02-01", "soon"], "'soon' in row 3"),
        (["2024-02-01", "today"], "'today' in row 3"),
        (["5", ""], "'' in row 3"),
    ],
)
def test_bad_times_are_refused(save, cells, cause):
    with pytest.raises(ReadError, match=cause):
        parse(column(save, cells), time="x")


def test_dates_in_a_workbook_and_a_dataframe(tmp_path):
    days = pd.to_datetime(["2024-02-01 00:00", "2024-02-03 10:30"])
    frame = pd.DataFrame({"from": ["a", "b"], "to": ["b", "c"], "sent": days})
    frame.to_excel(tmp_path / "x.xlsx")
    for x in (frame, tmp_path / "x.xlsx"):
        assert list(parse(x, time="sent").events.time) == list(days)


@pytest.mark.parametrize("text", ["Red fox\nlone one\n", "name\nRed fox\nlone one\n"])
def test_a_list_of_labels_adds_nodes(save, text):
    net = parse(save("from,to\nhare,Red fox\n"), nodes=save(text, "nodes.txt"))
    assert net.labels.tolist() == ["Red fox", "hare", "lone one"] and net.traits is None
    assert net.notes[-2:] == (
        "1 node only in the table of nodes",
        "1 node not in the table of nodes",
    )


def test_traits_are_typed_and_matched_by_text(save):
    nodes = save("id;mass;land\n1;1,5;NA\n2;NA;\n3;;EU\n", "nodes.csv")
    net = parse(pd.DataFrame({"source": [1, 2], "target": [2, 3]}), nodes=nodes)
    assert net.labels.tolist() == [1, 2, 3]
    np.testing.assert_equal(net.traits.mass.to_numpy(), [1.5, np.nan, np.nan])
    assert net.traits.land.dropna().tolist() == ["NA", "EU"]
    net = parse(
        save("1 2\n"), nodes=pd.DataFrame({"id": [2, 1, 5], "zip": list("789")})
    )
    assert net.traits.zip.to_dict() == {"1": "8", "2": "7", "5": "9"}


@pytest.mark.parametrize(
    ("nodes", "cause"),
    [
        (pd.DataFrame({"team": ["x", "y"], "node": ["a", "b"]}), "first column"),
        (pd.DataFrame({"node": ["a", "a"], "team": ["x", "y"]}), "'a' twice"),
        (pd.DataFrame(), "nodes="),
        (["a", "b"], "nodes="),
        (True, "nodes="),
        ("absent.csv", "absent.csv: no such file"),
    ],
)
def test_bad_tables_of_nodes_are_refused(save, nodes, cause):
    with pytest.raises(ReadError, match=cause):
        parse(save("from,to\na,b\n"), nodes=nodes)


@pytest.mark.parametrize("seed", range(20))
def test_utf8_is_never_taken_for_another_encoding(tmp_path, seed):
    text = "".join(np.random.default_rng(seed).choice([*"aé😀#$東,\n"], 9))
    (tmp_path / "x").write_bytes(text.encode())
    assert read_text(tmp_path / "x") == text


def test_a_late_accent_is_never_garbled(tmp_path):
    text = "from,to\n" + "a,b\n" * 300_000 + "é,b\n"
    (tmp_path / "x.gz").write_bytes(gzip.compress(text.encode("cp1252")))
    with pytest.raises(ReadError, match="encoding='cp1252'"):
        parse(tmp_path / "x.gz")
    assert "é" in parse(tmp_path / "x.gz", encoding="cp1252").labels
