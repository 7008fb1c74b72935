"""Reading a command's files, guarding them, and refusing bad input."""

from pathlib import Path

import pytest

import dirlink_core as dl

COLUMNS = "--source prey --target predator"
MAIL = "from,to,n,sent\nann,bob,2,01/02/2024\nbob,cy,5,02/01/2024\nann,bob,1,03/01/2024"


@pytest.fixture
def network_read(run, monkeypatch):
    """The network that these words hand to a command's function."""
    nets = []
    rank = dl.rank
    monkeypatch.setattr(dl, "rank", lambda net: nets.append(net) or rank(net))

    def read(words):
        outcome = run(f"rank {words}")
        assert outcome.status == 0, outcome.notes
        return nets.pop()

    return read


def test_weights_times_and_traits(network_read):
    Path("mail.csv").write_text(MAIL)
    Path("people.csv").write_text("name,age\nann,30\nbob,40\ncy,50\ndee,60\n")
    assert network_read("mail.csv").weights is None
    assert network_read("mail.csv --weight n").weights.tolist() == [3, 5]
    assert network_read("--weight 2 mail.csv").weights.tolist() == [3, 5]
    assert network_read("mail.csv --weight").weights.tolist() == [2, 1]
    assert network_read("--weight --reverse mail.csv").arcs.tolist() == [[1, 0], [2, 1]]

    ages = network_read("--nodes people.csv mail.csv").traits["age"]
    assert ages.tolist() == [30, 40, 50, 60]
    for answer, last in [("--dayfirst", "2024-02-01"), ("--no-dayfirst", "2024-03-01")]:
        events = network_read(f"mail.csv --time sent {answer}").events
        assert str(events.time[-1]).startswith(last)


def test_a_dataset_takes_weights_and_traits(network_read):
    net = network_read("us_airports --weight departures --nodes --reverse")
    assert net.weighted[*net.positions(["VGT", "1G4"])] == 52
    assert "latitude" in net.traits


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "cp1252"])
def test_no_file_needs_its_usual_encoding_named(run, encoding):
    Path("net.csv").write_text("source,target\ncafé,thé\nthé,eau\n", encoding)
    Path("pairs.csv").write_text("café,eau\n", encoding)
    Path("ends.txt").write_text("café\r\n\r\n", encoding)
    answer = "source,target,score\ncafé,eau,1\n"
    assert run("score net.csv --method salton --pairs pairs.csv").out == answer
    assert run("missing net.csv --method salton --sources-file ends.txt").out == answer


def test_layout_options(run):
    Path("old.txt").write_text("茶;湯\n湯;水\n", "shift_jis")
    layout = "--encoding shift_jis --no-header --source 1 --target 0"
    outcome = run(f"describe old.txt {layout}")
    assert outcome.out.startswith("statistic,value\nnodes,3\narcs,2\n")
    assert "水 → 湯" in outcome.notes[0]
    Path("links.net").write_text('*Vertices 2\n1 "a"\n2 "b"\n*Edges\n1 2\n')
    assert "mutual_pairs,1\n" in run("describe links.net --mutual").out


def test_a_label_is_found_as_the_file_spells_it(run):
    label = "cafe\u0301\xa0noir"
    Path("net.csv").write_text(f"source,target\n{label},tea\ntea,water\n", "utf-8")
    assert "transit" in run(["explain", "net.csv", label, "water"]).out
    outcome = run(["missing", "net.csv", "--method", "salton", "--sources", label])
    assert outcome.out.endswith("café noir,water,1\n")


def test_a_file_wins_over_a_dataset_of_its_name(run):
    Path("celegans").write_text("1 2\n2 3\n")
    assert "nodes,3\n" in run("describe celegans").out


@pytest.mark.parametrize(
    ("pairs", "options"),
    [
        ("clover,vole\nhare,owl\n", ""),
        ("source,target\nclover,vole\nhare,owl\n", ""),
        ("predator,prey\nvole,clover\nowl,hare\n", ""),
        ("x,y\nvole,clover\nowl,hare\n", "--pairs-source y --pairs-target x"),
        ("x,y\nclover,vole\nhare,owl\n", "--pairs-header"),
        ("source,target,weight\nclover,vole,0\nhare,owl,1\n", ""),
    ],
)
def test_pairs_files(run, pairs, options):
    Path("pairs.csv").write_text(pairs)
    outcome = run(f"score web.csv {COLUMNS} --method bifan --pairs pairs.csv {options}")
    assert outcome.out == "source,target,score\nclover,vole,1\nhare,owl,1\n"


def test_pairs_share_the_networks_column_names(run):
    Path("net.csv").write_text("b,a\n2,1\n3,2\n")
    Path("pairs.csv").write_text("b,a\n3,1\n")
    options = "--source a --target b --method salton --pairs pairs.csv"
    assert run(f"score net.csv {options}").out == "source,target,score\n1,3,1\n"
    assert run(f"score celegans {options}").out.startswith("source,target,score\n1,3,")


def test_a_first_pair_is_not_taken_for_a_header(run):
    Path("net.csv").write_text("source,target\nhub,1\n1,2\n2,3\n")
    Path("pairs.csv").write_text("hub,2\n1,3\n")
    outcome = run("score net.csv --method common_neighbors --pairs pairs.csv")
    assert outcome.out == "source,target,score\nhub,2,1\n1,3,1\n"


def test_orient(run):
    Path("pairs.csv").write_text("source,target\nfox,grass\n")
    outcome = run("orient web.csv --pairs pairs.csv --method in_degree")
    assert outcome.out == "source,target,confidence\ngrass,fox,\n"


def contents():
    return {file.name: file.read_bytes() for file in Path().iterdir()}


@pytest.mark.parametrize(
    "command",
    [
        "rank mine.csv",
        "rank web.csv --nodes mine.csv",
        "score web.csv --pairs mine.csv",
        "missing web.csv --sources-file mine.csv",
        "evaluate web.csv --targets-file mine.csv",
        "evaluate web.csv mine.csv",
        "evaluate web.csv --against mine.csv",
        "evaluate web.csv serengeti --against celegans mine.csv",
    ],
)
@pytest.mark.parametrize("output", ["./mine.csv", "link.csv", "twin.csv"])
def test_no_input_is_overwritten(run, command, output):
    Path("mine.csv").write_text("source,target\nfox,owl\n")
    Path("link.csv").symlink_to("mine.csv")
    Path("twin.csv").hardlink_to("mine.csv")
    before = contents()
    outcome = run(f"{command} -o {output}")
    assert outcome.status == 2 and "would overwrite" in outcome.notes[-1]
    assert contents() == before


@pytest.mark.parametrize("file", ["us_airports.csv", "us_airports_nodes.csv"])
def test_no_dataset_is_overwritten(run, file, monkeypatch):
    monkeypatch.setattr(dl.datasets, "DATA", Path())
    Path(file).write_text("source,target\nfox,owl\n")
    outcome = run(f"rank us_airports --nodes -o {file}")
    assert outcome.status == 2 and "would overwrite" in outcome.notes[-1]


@pytest.mark.parametrize(
    ("command", "cause"),
    [
        ("", "COMMAND"),
        ("missing serengti", "serengeti"),
        ("missing serengeti --method bifn", "did you mean 'bifan'"),
        ("missing serengeti --top many", "whole number"),
        ("missing serengeti --per-sorce", "unrecognized arguments: --per-sorce"),
        ("missing serengeti --sources-file absent.txt", "absent.txt"),
        ("missing serengeti --source 1", "dataset"),
        ("missing --weight web.csv", "--weight took 'web.csv'"),
        ("explain --nodes web.csv fox owl", "--nodes took 'web.csv'"),
        ("evaluate --weight typo.csv web.csv", "no column 'typo.csv'"),
        ("evaluate --nodes one.gml web.csv", "table of nodes, one.gml"),
        ("rank serengeti --chains 2", "no setting --chains (it has --alpha)"),
        ("rank serengeti --alpha 2", "between 0 and 1"),
        ("acyclic serengeti --sweeps 0.5", "--sweeps takes a whole number"),
        ("explain serengeti lion zebra", "no node 'lion'"),
        ("evaluate serengeti --methods bifan --fractions 1.5", "between 0 and 1"),
        ("evaluate serengeti --plot auc.doc", ".png"),
        ("evaluate serengeti --plot a.png -o a.png", "a.png"),
        ("evaluate serengeti --hide links", "arcs, pairs, nodes, latest"),
        ("evaluate serengeti --compare kats", "did you mean 'katz'"),
        ("evaluate serengeti --methods katz --compare katz", "--methods"),
        ("evaluate serengeti --compare katz --raw", "--raw"),
        ("evaluate serengeti --measures conformity", "choose from matched_auc"),
        ("evaluate serengeti serengeti", "twice"),
        ("evaluate serengeti celegans --against web.csv", "one release for each"),
        ("score serengeti", "--pairs"),
        ("orient serengeti --pairs-header", "--pairs FILE"),
        ("score web.csv --method bifan --pairs typo.csv", "no node 'clovr'"),
        ("rank web.csv -o web.graphml", ".csv"),
        ("rank typo.csv", "--header, --no-header"),
        ("rank mail.csv --time sent", "--dayfirst, --no-dayfirst"),
        ("score serengeti --pairs typo.csv", "--pairs-header, --no-pairs-header"),
        ("rank loop.csv", "no arcs"),
        ("rank web.csv --source eaten", "(on the command line: --source)"),
        ("rank web.csv --encoding nonsense", "--encoding"),
        ("reproduce --network karate", "karate"),
    ],
)
def test_bad_input_gets_one_sentence(run, command, cause):
    Path("loop.csv").write_text("source,target\na,a\n")
    Path("typo.csv").write_text("clovr,vole\nhare,owl\n")
    Path("mail.csv").write_text(MAIL)
    Path("one.gml").write_text("graph [ node [ id 0 ] ]")
    before = contents()
    status, out, notes = run(command)
    assert (status, out) == (2, "") and len(notes) <= 2
    assert notes[-1].startswith("dirlink: ") and cause in notes[-1]
    assert contents() == before


def test_labels_cannot_steer_the_terminal_through_notes(run):
    Path("odd.csv").write_text("source,target\na\x1b[2J,b\n")
    assert r"a\x1b[2J → b" in run("describe odd.csv").notes[0]
