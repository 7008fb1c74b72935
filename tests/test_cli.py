import io
import os
import signal
import subprocess
import sys
import time
from pathlib import Path

import pandas as pd
import pytest

import dirlink_core as dl
from dirlink_core.cli import main

DIRLINK = str(Path(sys.executable).with_name("dirlink"))
WEB = (
    "predator,prey\nhare,grass\nvole,grass\nhare,clover\nfox,hare\nfox,vole\nowl,vole\n"
)
COLUMNS = "--source prey --target predator"


@pytest.fixture
def run(capsys, tmp_path, monkeypatch):
    """Runs a command in this process, beside web.csv, and returns its status, stdout and lines of stderr."""
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("DIRLINK_CHECKPOINTS", str(tmp_path / "checkpoints"))
    Path("web.csv").write_text(WEB)

    def run(command):
        try:
            status = main(command.split())
        except SystemExit as stop:
            status = stop.code
        out, err = capsys.readouterr()
        return (
            status,
            out,
            [line for line in err.splitlines() if not line.startswith("Compiling")],
        )

    return run


@pytest.mark.parametrize(
    ("command", "answer"),
    [
        (
            "missing --method bifan --top 5",
            lambda net: dl.missing_links(net, "bifan", 5),
        ),
        (
            "missing --method jaccard --top all --per-source --sources 1 2 --targets 3 4 5",
            lambda net: dl.missing_links(
                net, "jaccard", None, True, ["1", "2"], ["3", "4", "5"]
            ),
        ),
        (
            "spurious --method block_model --chains 2 --sweeps 4 --seed 3",
            lambda net: dl.spurious_links(
                net, dl.BlockModel(chains=2, sweeps=4), seed=3
            ),
        ),
        ("rank", dl.rank),
        ("rank --alpha 0.3", lambda net: dl.rank(net, dl.Recursive(0.3))),
        ("acyclic", dl.feedback_arcs),
        ("explain 71 305", lambda net: dl.explain(net, "71", "305")),
        (
            "evaluate --methods bifan salton --fractions 0.1 0.2 --repeats 2 --n-jobs 1",
            lambda net: dl.summarize(
                dl.evaluate(
                    net, "missing", ["bifan", "salton"], [0.1, 0.2], 2, n_jobs=1
                )
            ),
        ),
        (
            "evaluate --task direction --method recursive --repeats 2 --n-jobs 1 --raw",
            lambda net: dl.evaluate(net, "direction", "recursive", repeats=2, n_jobs=1),
        ),
    ],
)
def test_commands_mirror_the_functions(run, command, answer):
    status, out, err = run(
        command.replace(command.split()[0], command.split()[0] + " celegans", 1)
    )
    expected = answer(dl.datasets.load("celegans")).to_csv(index=False)
    assert (
        status == 0
        and len(err) == 1
        and err[0].startswith("celegans: 297 nodes, 2,345 arcs")
    )
    pd.testing.assert_frame_equal(
        pd.read_csv(io.StringIO(out)),
        pd.read_csv(io.StringIO(expected)),
        check_dtype=False,
    )


def test_reading_options(run):
    Path("old.txt").write_bytes("café;thé\nthé;eau\n".encode("cp1252"))
    status, out, err = run(
        "describe old.txt --encoding cp1252 --no-header --source 1 --target 0"
    )
    assert (
        status == 0
        and out.startswith("statistic,value\nnodes,3\narcs,2\n")
        and "eau → thé" in err[0]
    )
    Path("links.net").write_text('*Vertices 2\n1 "a"\n2 "b"\n*Edges\n1 2\n')
    assert "mutual_pairs,1\n" in run("describe links.net --mutual")[1]


def test_a_file_wins_over_a_dataset_of_its_name(run):
    Path("celegans").write_text("1 2\n2 3\n")
    assert "nodes,3\n" in run("describe celegans")[1]


@pytest.mark.parametrize(
    ("pairs", "options"),
    [
        ("clover,vole\nhare,owl\n", ""),
        ("source,target\nclover,vole\nhare,owl\n", ""),
        ("predator,prey\nvole,clover\nowl,hare\n", ""),
        ("x,y\nvole,clover\nowl,hare\n", "--pairs-source y --pairs-target x"),
        ("x,y\nclover,vole\nhare,owl\n", "--pairs-header"),
    ],
)
def test_pairs_files(run, pairs, options):
    Path("pairs.csv").write_text(pairs)
    out = run(f"score web.csv {COLUMNS} --method bifan --pairs pairs.csv {options}")[1]
    assert out == "source,target,score\nclover,vole,1\nhare,owl,1\n"


def test_a_first_pair_is_not_taken_for_a_header(run):
    Path("net.csv").write_text("source,target\nhub,1\n1,2\n2,3\n")
    Path("pairs.csv").write_text("hub,2\n1,3\n")
    out = run("score net.csv --method common_neighbors --pairs pairs.csv")[1]
    assert out == "source,target,score\nhub,2,1\n1,3,1\n"


def test_orient_and_lists_of_labels(run):
    Path("pairs.csv").write_text("source,target\nfox,grass\n")
    Path("plants.txt").write_text("\ufeffclover\r\n\r\n")
    assert run(f"orient web.csv {COLUMNS} --pairs pairs.csv --method in_degree")[
        1
    ].endswith("\ngrass,fox,\n")
    out = run(
        f"missing web.csv {COLUMNS} --method bifan --sources-file plants.txt --top 1"
    )[1]
    assert out == "source,target,score\nclover,vole,1\n"


def test_reproduce(run):
    assert (
        run(
            "reproduce --paper 2 --network celegans --repeats 2 --n-jobs 1 --out tables"
        )[0]
        == 0
    )
    assert set(pd.read_csv("tables/paper2_alpha.csv")["network"]) == {"celegans"}


def test_output_and_plots(run):
    assert run(f"explain web.csv clover vole {COLUMNS} -o why.csv --plot why.png")[
        :2
    ] == (0, "")
    assert (
        Path("why.csv").read_text()
        == "kind,source,via,peer,target\nbifan,clover,hare,grass,vole\n"
    )
    assert Path("why.png").read_bytes().startswith(b"\x89PNG")
    assert (
        run("evaluate serengeti --methods bifan --repeats 2 --n-jobs 1 --plot auc.svg")[
            0
        ]
        == 0
    )
    assert "Bi-fan" in Path("auc.svg").read_text()


@pytest.mark.parametrize(
    ("command", "cause"),
    [
        ("", "COMMAND"),
        ("missing serengti", "no file or dataset 'serengti'"),
        ("missing serengeti --method bifn", "did you mean 'bifan'"),
        ("missing serengeti --top many", "whole number"),
        ("missing serengeti --sources-file absent.txt", "absent.txt"),
        ("missing serengeti --mutual", "is a dataset"),
        ("rank serengeti --chains 2", "no setting --chains"),
        ("rank serengeti --alpha 2", "between 0 and 1"),
        ("explain serengeti lion zebra", "no node 'lion'"),
        ("evaluate serengeti --methods bifan --fractions 1.5", "between 0 and 1"),
        ("evaluate serengeti --plot auc.doc", ".png"),
        ("evaluate serengeti --plot a.png -o a.png", "would overwrite"),
        ("score serengeti", "--pairs"),
        (f"score web.csv {COLUMNS} --method bifan --pairs typo.csv", "no node 'clovr'"),
        ("rank web.csv -o web.csv", "would overwrite"),
        ("score serengeti --pairs web.csv -o ./web.csv", "would overwrite"),
        ("rank typo.csv", "--header, --no-header"),
        ("score serengeti --pairs typo.csv", "--pairs-header, --no-pairs-header"),
        ("rank loop.csv", "no arcs"),
        ("rank web.csv --source eaten", "eaten"),
        ("rank web.csv --encoding nonsense", "nonsense"),
        ("reproduce --network karate", "karate"),
    ],
)
def test_bad_input_gets_one_sentence(run, command, cause):
    Path("loop.csv").write_text("source,target\na,a\n")
    Path("typo.csv").write_text("clovr,vole\nhare,owl\n")
    status, out, err = run(command)
    assert (status, out) == (2, "") and len(err) <= 2
    assert err[-1].startswith("dirlink: ") and cause in err[-1]
    assert Path("web.csv").read_text() == WEB and len(os.listdir()) == 3


def test_labels_cannot_steer_the_terminal_through_notes(run):
    Path("odd.csv").write_text("source,target\na\x1b[2J,b\n")
    assert r"a\x1b[2J → b" in run("describe odd.csv")[2][0]


def test_help_loads_no_heavy_library():
    result = subprocess.run(
        [sys.executable, "-X", "importtime", DIRLINK, "--help"],
        capture_output=True,
        text=True,
    )
    assert (
        result.returncode == 0
        and "95% intervals" in result.stdout
        and "numpy" not in result.stderr
    )


def start(command):
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "text": True}
    return subprocess.Popen(
        [DIRLINK, *command.split()], start_new_session=True, **pipes
    )


def test_a_closed_pipe_ends_quietly():
    with start("missing celegans --method bifan --top all") as process:
        assert process.stdout.readline() == "source,target,score\n"
        process.stdout.close()
        assert all(
            line.startswith(("celegans:", "Compiling")) for line in process.stderr
        )
    assert process.returncode == 141


@pytest.mark.parametrize("delay", [0.3, 3], ids=["as the workers start", "at work"])
def test_ctrl_c_ends_quietly_and_writes_nothing(delay, tmp_path):
    with start(
        f"evaluate celegans --methods block_model --repeats 9999 --n-jobs 2 -o {tmp_path}/out.csv"
    ) as process:
        process.stderr.readline()
        time.sleep(delay)
        os.killpg(process.pid, signal.SIGINT)  # a terminal signals the workers too
        assert process.communicate(timeout=60) == ("", "")
    assert process.returncode == 130 and not os.listdir(tmp_path)
