"""Edge lists and matrices as text, as people and programs save them."""

import csv
import io

import numpy as np
import pandas as pd
import pytest

from dirlink_core.io import delimited, parse, read_pairs
from dirlink_core.io.values import escape, unescape

WORDS = {("a", "b"), ("b", "c"), ("c", "a")}
NUMBERS = {("1", "2"), ("2", "3"), ("3", "1")}
AWKWARD = [
    "NA",
    "null",
    "007",
    "7",
    "7.0",
    "123456789012345678",
    "C#",
    "#1",
    "%x",
    "a b",
    "a,b",
    "a;b",
    "a|b",
    "é",
]
AWKWARD += [
    "a\tb",
    'say "hi"',
    '"',
    '5" disk',
    "two\nlines",
    "x\r\ny",
    "'t Hooft",
    "<b>",
    "a, ",
    "to",
    "source",
    "東京",
]
AWKWARD = sorted({label.strip() for label in AWKWARD})


@pytest.fixture
def save(tmp_path):
    def save(text):
        (tmp_path / "net.csv").write_bytes(text.encode())
        return tmp_path / "net.csv"

    return save


def arcs(net):
    return set(net.to_pandas().itertuples(index=False, name=None))


@pytest.mark.parametrize(
    "text",
    [
        "a,b\nb,c\nc,a",
        "\ufeffSOURCE,Target\r\na,b\r\n\r\n,\r\nb,c\r\n  \r\nc,a\r\n",
        "from,to\ra,b\rb,c\rc,a\r",
        "w;to;from\n1,5;b;a\n2,5;c;b\n1,0;a;c\n",
        "a;b;1,5\nb;c;2,5\nc;a;0,5\n",
        "a b 1,5\nb c 2,5\nc a 0,5\n",
        "a,b,x;y\nb,c,x;z\nc,a,x;y\n",
        "sep=;\na;b\nb;c\nc;a\n",
        "a|b\nb|c\nc|a\n",
        " a   b\n  b \t c\nc a \n",
        '"a", "b"\n"b", "c"\n"c" , "a"\n',
        "My web\nExported,2020\n\nsource,target\na,b\nb,c\nc,a\n",
        "My food web of 2020\nprey predator\na b\nb c\nc a\n",
        "Lake, 2020,\n,,\nX1,X2,count\na,b,1\nb,c,2\nc,a,3\n",
        '# a 5" comment, "open\n% another\na,b\nb,c\nc,a\n',
        "# target source\nb a\nc b\na c\n",
        "#,source,target\n1,a,b\n2,b,c\n3,c,a\n",
        ",u,v,w\n0,a,b,1\n1,b,c,1\n2,c,a,1\n",
        "id,u,v\n1,a,b\n2,b,c\n3,c,a\n",
        ",0,1\n0,a,b\n1,b,c\n2,c,a\n",
        "0,1\na,b\nb,c\nc,a\n",
        "node1,node2\na,b\nb,c\nc,a\n",
        '"from" "to"\n"1" "a" "b"\n"2" "b" "c"\n"5" "c" "a"\n',
        ",,\n,a,b\n,b,c\n,c,a\n",
        '"a  ","b  "\n"b  ","c  "\n"c  ","a  "\n',
        "a,b,1,2,3\nb,c,0,0,0\nc,a,0,0,1\n",
        "Nbr,Neuron 2,Neuron 1\n1,b,a\n1,c,b\n2,a,c\n",
        "u,v,score1,score2\na,b,1,2\nb,c,1,2\nc,a,1,2\n",
        ",A,B,C\na,0,1,0\nb,0,0,1\nc,1,0,0\n",
        "a,b,prey\nb,c,host\nc,a,prey\n",
        "u,v,type\na,b,x\nb,c,x\nc,a,y\n",
        "source,target\na,b,\nb,c,\nc,a,\n",
        "a,b,NA\nb,c,1\nc,a,2\n",
        "source,from,to\nSmith,a,b\nJones,b,c\nJones,c,a\n",
        "post_root_id,pre_root_id,n\nb,a,1\nc,b,1\na,c,1\n",
        "target,gene\nb,a\nc,b\na,c\n",
        "source_type,target_type,source_id,target_id\nx,y,a,b\nx,y,b,c\nx,y,c,a\n",
        "source_name,target_id,source_id,target_name\nA,b,a,B\nB,c,b,C\nC,a,c,A\n",
        "source,target\na,b\nsource,target\nb,c\nc,a\n",
        "a b {}\nb c {'weight': 1, 'kind': 'x'}\nc a {'weight': 2, 'kind': 'y'}\n",
        ",a,b,c\na,0,1,0\nb,0,0,2\nc,-1,0,0\n",
        "Title\nnode;a;b;c\nc;0,5;0,0;NA\na;-;1;0\nb;0;0;1\n",
        ",a,b,c\na,,1,\nb,,,1\nc,1,,\n",
        '"a" "b" "c"\n"a" FALSE TRUE FALSE\n'
        '"b" FALSE FALSE TRUE\n"c" TRUE FALSE FALSE\n',
        "   a  b  c\na  0  1  0\nb  0  0  1\nc  1  0  0\n",
        "a\tb\tc\na\t\t1\t\nb\t\t\t1\nc\t1\t\t\n",
        "a,b,c\n0,1,0\n0,0,1\n1,0,0\n",
        "a,0,1,0\nb,0,0,1\nc,1,0,0\n",
    ],
)
def test_one_triangle_in_many_layouts(save, text):
    net = parse(save(text))
    assert arcs(net) == WORDS
    assert net.n_nodes == 3


@pytest.mark.parametrize(
    "text",
    [
        "1 2\t0.5\n2 3\t0.5\n3 1\t0.5\n",
        "u,v\n1,2\n2,3\n3,1\n",
        "u,v,w\n1,2,5\n2,3,5\n3,1,5\n",
        "Title\n1 2\n2 3\n3 1\n",
        ",u,v\n0,1,2\n1,2,3\n2,3,1\n",
        ",1,2,3\n1,0,1,0\n2,0,0,1\n3,1,0,0\n",
        '"from","to"\n"1",1,2\n"2",2,3\n"3",3,1\n',
    ],
)
def test_numeric_labels(save, text):
    assert arcs(parse(save(text))) == NUMBERS


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("", "empty"),
        ("a,b,c,\n0,1,0,a\n0,0,2,b\n1,0,0,c\n", "as in a matrix"),
        (",a,b,c\na,0,one,0\nb,0,0,2\nc,1,0,0\n", "as in a matrix"),
        ("# only this\n\n", "empty"),
        ("source,target\n", "no rows"),
        ("x,y\na,b\nb,c\n", "header="),
        ("target,weight\na,1\n", "source="),
        ("1 2 3 4\n2 3\n3 1 4\n4 1\n", "adjacency list"),
        ("ego,a\nb,a\n", "header="),
        ("a activates b\nb inhibits c\n", "source="),
        ("1 -> 2\n2 -> 3\n", "source="),
        ("a\nb\na\n", "one column"),
        ("1 2\n2 3\n3", "cut off"),
        ("source,target\na,b\nSmith, J,b\n", "row 3 has too many"),
        ("a b\nRed fox c\nb a\n", "quote any label"),
        ('source,target\na,b\nb,"c', "row 3 opens a quote"),
        ('source,target,note\na,b,"x\nb,c,y\nc,a,"z"\n', "row 2 opens a quote"),
        ("source,target,w\n10,11,1\n11,12,1\n12,1", "cut off"),
        ("source,target,target\na,b,c\n", "2 column 'target'"),
        ("Id,Label\n1,a\n2,b\n3,c\n", "source="),
        ("% bip unweighted\n1 1\n1 2\n", "two-mode"),
        (",a,b,c\na,0,1,0\nb,0,0,1\n", "cut off"),
        (",a,b,c\na,0,1,0\nb,0,0,1\nc,1\n", "from c to b"),
        (",a,b,c\na,0,NA,0\nb,0,0,1\nc,1,0,0\n", "from a to b"),
        (",a,a,b\na,0,1,0\na,0,0,1\nb,1,0,0\n", "twice"),
    ],
)
def test_refusals_name_the_cause(save, text, cause):
    with pytest.raises(ValueError, match=cause):
        parse(save(text))


@pytest.mark.parametrize(
    ("text", "options", "expected"),
    [
        ("x,y\na,b\n", {"header": True}, {("a", "b")}),
        ("from,to\na,b\n", {"header": False}, {("from", "to"), ("a", "b")}),
        ("Title\nx,y\na,b\n", {"source": "Y", "target": "x"}, {("b", "a")}),
        ("x,y\na,b\n", {"source": "y"}, {("b", "a")}),
        ("#x,y\na,b\n", {"source": "y", "target": "x"}, {("b", "a")}),
        ("0,1\n0,2\n1,0\n", {}, {("0", "1"), ("0", "2"), ("1", "0")}),
        ("1,0\n1,2\n", {"source": "1", "target": "0"}, {("0", "1"), ("2", "1")}),
        (
            "# FromNodeId\tToNodeId\n1\t2\n",
            {"source": "ToNodeId", "target": 0},
            {("2", "1")},
        ),
        ("1,2\n0,1\n", {"format": "matrix"}, {("0", "1")}),
        (",bee,fly\nrose,1,0\nlily,0,0\n", {"format": "matrix"}, {("rose", "bee")}),
        ("0 1 0\n0 0 1\n0 0 0\n", {}, {("0", "1"), ("1", "2")}),
        (",prey,predator\nprey,0,1\npredator,0,0\n", {}, {("prey", "predator")}),
        ("a,b\n#c,a\n%d,a\n", {}, {("a", "b"), ("#c", "a"), ("%d", "a")}),
        ('from\tto\n"Weird Al" Y\t5" disk\n', {}, {('"Weird Al" Y', '5" disk')}),
        (
            "Smith, J\tDoe, A\nDoe, A\tLi, B\n",
            {},
            {("Smith, J", "Doe, A"), ("Doe, A", "Li, B")},
        ),
        ("from,to\n'=a,=a\n", {}, {("'=a", "=a")}),
    ],
)
def test_options_and_odd_labels(save, text, options, expected):
    assert arcs(parse(save(text), **options)) == expected


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ({"source": "z"}, "no column 'z'"),
        ({"source": 5}, "no column 5"),
        ({"source": 0, "target": "from"}, "same column"),
        ({"header": 0}, "True or False"),
        ({"format": "yaml"}, "choose from"),
        ({"encoding": "klingon"}, "no encoding"),
    ],
)
def test_bad_options(save, options, cause):
    with pytest.raises(ValueError, match=cause):
        parse(save("from,to\na,b\n"), **options)


def test_a_misspelt_column_is_answered_with_the_header(save):
    with pytest.raises(
        ValueError, match="no column 'fod'; give source= one of 'eater', 'food'"
    ):
        parse(save("eater,food\nfox,hare\nhare,grass\n"), source="fod", target="eater")


@pytest.mark.parametrize(
    ("text", "counts"),
    [
        ("Source,Target,Type\na,b,Directed\nb,c,Undirected\nc,d,Mutual\n", (3, 1)),
        ("from,to,directed\na,b,TRUE\nb,c,FALSE\n", (1, 1)),
        ("% sym unweighted\n% 2 3 3\n1 2\n2 3\n", (0, 2)),
        ("# Undirected graph: x.txt\n1\t2\n", (0, 1)),
        (
            "# Directed graph (each unordered pair of nodes is saved once)\n1\t2\n",
            (1, 0),
        ),
    ],
)
def test_declared_direction(save, text, counts):
    net, mutual = parse(save(text)), parse(save(text), mutual=True)
    assert (net.n_arcs, net.n_unoriented) == counts
    assert (mutual.n_arcs, mutual.n_unoriented) == (counts[0] + 2 * counts[1], 0)


def test_pairs_keep_order_repeats_and_loops(save):
    assert read_pairs(save("to,from\nb,c\n07,a\nb,c\na,a\n")).tolist() == [
        ["c", "b"],
        ["a", "07"],
        ["c", "b"],
        ["a", "a"],
    ]


def test_row_numbers_hold_across_blocks(save, monkeypatch):
    monkeypatch.setattr(delimited, "BLOCK", 50)
    with pytest.raises(ValueError, match="row 1,002 has too many"):
        parse(save("from,to\r\n" + 'a,"b\r\nc"\r\n\r\n' * 500 + "d,e,f\r\n"))


@pytest.mark.parametrize("seed", range(60))
def test_edge_lists_round_trip(save, monkeypatch, seed):
    rng = np.random.default_rng(seed)
    monkeypatch.setattr(delimited, "BLOCK", int(rng.choice([40, 1 << 20])))
    pairs = rng.choice(AWKWARD, (rng.integers(1, 200), 2)).tolist()
    order = rng.permutation(3)
    rows = [
        ["source", "target", "note"],
        *([*pair, str(rng.choice(AWKWARD))] for pair in pairs),
    ]
    quoting = csv.QUOTE_ALL if seed % 5 == 4 or seed % 2 else csv.QUOTE_MINIMAL
    text = io.StringIO()
    csv.writer(text, delimiter=",;\t| "[seed % 5], quoting=quoting).writerows(
        [row[j] for j in order] for row in rows
    )
    assert read_pairs(save(text.getvalue())).tolist() == pairs


@pytest.mark.parametrize("seed", range(30))
def test_matrices_round_trip(save, seed):
    rng = np.random.default_rng(seed)
    n = int(rng.choice([3, 4, 7, 60]))
    labels = [f"n {i}" if seed % 2 else str(i) for i in rng.permutation(n)]
    matrix = rng.integers(-2, 3, (n, n)) / 2 * (1 - np.eye(n))
    frame = pd.DataFrame(matrix, labels, labels)
    table = frame.sample(frac=1, random_state=seed) if seed % 3 else frame
    net = parse(
        save(
            table.to_csv(
                sep=",;\t"[seed % 3], decimal=".,."[seed % 3], index=bool(seed % 3)
            )
        ),
        # A few numbers above a few rows of numbers could be anything.
        format="matrix" if n < 5 and seed % 6 == 0 else None,
    )
    assert arcs(net) == {(labels[i], labels[j]) for i, j in np.argwhere(matrix)}
    assert net.n_nodes == n


@pytest.mark.parametrize("seed", range(10))
def test_escaped_labels_round_trip(save, seed):
    rng = np.random.default_rng(seed)
    labels = pd.Series(
        [
            "".join(rng.choice([*"''=+-@\t\r1.a"], rng.integers(4))) + "1"
            for _ in range(200)
        ]
    )
    escaped = escape(labels)
    assert unescape(escaped).tolist() == labels.tolist()
    for label in escaped[escaped.str[0].isin([*"=+-@\t\r"])]:
        assert np.isfinite(float(label))
    text = pd.DataFrame({"source": escaped, "target": "x"}).to_csv(
        index=False, lineterminator="\r\n"
    )
    assert read_pairs(save(text))[:, 0].tolist() == labels.tolist()
