"""Each command gives what its Python function gives."""

import inspect
import io
import re
import shlex
import sys
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

import dirlink_core as dl
from dirlink_core import methods
from dirlink_core.cli.options import COMMANDS, READING
from dirlink_core.io import FORMATS
from dirlink_core.reproduction import reproduce

PAGE = (Path(__file__).parents[2] / "book" / "command_line.md").read_text("utf-8")
QUICK = "--methods bifan salton --repeats 2 --n-jobs 1"
NEURONS = [str(label) for label in range(1, 40)]


def quick(net, **options):
    return dl.evaluate(net, methods=["bifan", "salton"], repeats=2, n_jobs=1, **options)


def assert_gives(outcome, table):
    assert outcome.status == 0, outcome.notes
    pd.testing.assert_frame_equal(
        pd.read_csv(io.StringIO(outcome.out)),
        pd.read_csv(io.StringIO(table.to_csv(index=False))),
        check_dtype=False,
    )


MIRRORED = {
    "missing --method bifan --top 5": lambda net: dl.missing_links(net, "bifan", 5),
    "missing --method jaccard --top all --per-source --sources 1 2 --targets 3 4 5": (
        lambda net: dl.missing_links(net, "jaccard", None, True, [1, 2], [3, 4, 5])
    ),
    "missing --method bifan --top 1 --per-target --no-replies": lambda net: (
        dl.missing_links(net, "bifan", 1, per_target=True, replies=False)
    ),
    "missing --method hope --dimensions 4": lambda net: dl.missing_links(
        net, dl.Hope(dimensions=4)
    ),
    "spurious --method block_model --chains 2 --sweeps 4 --seed 3": lambda net: (
        dl.spurious_links(net, dl.BlockModel(chains=2, sweeps=4), seed=3)
    ),
    "rank": dl.rank,
    "rank --reverse": lambda net: dl.rank(net.reversed()),
    "rank --alpha 0.3": lambda net: dl.rank(net, dl.Recursive(0.3)),
    "rank --method pagerank --damping=0.5": lambda net: dl.rank(net, dl.PageRank(0.5)),
    "acyclic": dl.feedback_arcs,
    "explain 71 305": lambda net: dl.explain(net, "71", "305"),
    f"evaluate {QUICK} --fractions 0.1 0.2": lambda net: dl.summarize(
        quick(net, fractions=[0.1, 0.2])
    ),
    f"evaluate {QUICK} --hide pairs --raw": lambda net: quick(net, hide="pairs"),
    f"evaluate {QUICK} --raw --sources {' '.join(NEURONS)}": lambda net: quick(
        net, sources=NEURONS
    ),
    f"evaluate {QUICK} --measures auc mrr": lambda net: dl.summarize(
        quick(net), ["auc", "mrr"]
    ),
    "evaluate --methods bifan --compare salton --repeats 2 --n-jobs 1": lambda net: (
        dl.compare(quick(net), "salton")
    ),
    "evaluate --task direction --method recursive --repeats 2 --n-jobs 1 --raw": (
        lambda net: dl.evaluate(net, "direction", "recursive", repeats=2, n_jobs=1)
    ),
}


@pytest.mark.parametrize("words", MIRRORED, ids=lambda words: words[:70])
def test_commands_mirror_the_functions(run, words):
    command, *options = words.split()
    outcome = run([command, "celegans", *options])
    assert_gives(outcome, MIRRORED[words](dl.datasets.load("celegans")))
    assert len(outcome.notes) == 1
    assert outcome.notes[0].startswith("celegans: 297 nodes, 2,345 arcs")


def keywords(options):
    return {
        details.get("dest", flag.lstrip("-").replace("-", "_"))
        for flag, details in options.items()
    }


@pytest.mark.parametrize("name", COMMANDS)
def test_every_keyword_of_a_function_is_an_option(name):
    command = COMMANDS[name]
    function = reproduce if name == "reproduce" else getattr(dl, command.function)
    positional = {"net", "source", "target"}
    parameters = set(inspect.signature(function).parameters) - positional
    assert parameters <= keywords(command.options)


def test_every_keyword_of_read_is_an_option():
    assert set(inspect.signature(dl.read).parameters) - {"path"} == keywords(READING)


def test_the_help_names_every_format():
    assert set(FORMATS) <= set(re.findall(r"\w+", READING["--format"]["help"]))


def test_a_setting_may_stand_before_the_network(run):
    assert_gives(
        run("rank --alpha 0.3 serengeti"), dl.rank("serengeti", dl.Recursive(0.3))
    )


@dataclass(frozen=True)
class Rotated:
    """The nodes in the order of their labels, from some place onwards."""

    first_node: int | None = None
    seed: int = 0  # The command's own --seed must still work.

    def order(self, net, seed):
        return np.roll(np.arange(net.n_nodes), -self.first_node)


def test_a_new_method_brings_its_own_options(run, monkeypatch):
    row = methods.METHODS["recursive"]._replace(default=Rotated())
    monkeypatch.setitem(methods.METHODS, "rotated", row)
    monkeypatch.setitem(methods.ORIENTERS, "rotated", row.default)
    outcome = run("rank web.csv --method rotated --first-node 2 --seed 1")
    assert outcome.out.startswith("node,rank\ngrass,1\nhare,2\n")


def test_several_networks_keep_their_names_and_only_files_have_a_layout(run):
    arcs = dl.datasets.load("serengeti").to_pandas()
    arcs.to_csv("mine.csv", header=["x", "y"], index=False)
    nets = {"mine.csv": dl.read("mine.csv", "y", "x"), "celegans": "celegans"}
    outcome = run(f"evaluate mine.csv celegans --source y --target x {QUICK}")
    assert_gives(outcome, dl.summarize(quick(nets)))
    assert outcome.out.startswith("network,method,fraction,repeats,matched_auc,")


def test_later_releases_pair_up_and_need_no_weights(run):
    for name in ("serengeti", "celegans"):
        arcs = dl.datasets.load(name).to_pandas()
        arcs.to_csv(f"{name}2.csv", index=False)
        arcs.sample(frac=0.9, random_state=0).assign(n=2).to_csv(
            f"{name}1.csv", index=False
        )
    later = {"serengeti1.csv": "serengeti2.csv", "celegans1.csv": "celegans2.csv"}
    expected = quick({name: name for name in later}, against=later)
    releases = f"{' '.join(later)} --against {' '.join(later.values())}"
    assert_gives(run(f"evaluate {releases} --weight n {QUICK} --raw"), expected)


def test_a_table_of_nodes_adds_none_to_the_later_release(run):
    arcs = dl.datasets.load("celegans").to_pandas()
    arcs.sample(frac=0.9, random_state=0).to_csv("first.csv", index=False)
    arcs[~arcs.isin(NEURONS).any(axis=1)].to_csv("later.csv", index=False)
    Path("nodes.csv").write_text("\n".join(["node", *NEURONS]))
    expected = quick(dl.read("first.csv", nodes="nodes.csv"), against="later.csv")
    command = f"evaluate first.csv --nodes nodes.csv --against later.csv {QUICK} --raw"
    assert_gives(run(command), expected)


def test_times_make_the_evaluation_a_forecast(run):
    arcs = dl.datasets.load("serengeti").to_pandas()
    arcs["seen"] = np.random.default_rng(0).permutation(len(arcs))
    arcs.to_csv("log.csv", index=False)
    expected = quick(dl.read("log.csv", time="seen"), hide="latest")
    assert_gives(run(f"evaluate log.csv --time seen {QUICK} --raw"), expected)


def test_a_terminal_gets_each_interval_beside_its_mean(run, monkeypatch):
    best = dl.summarize(quick("celegans")).iloc[0]
    monkeypatch.setattr(sys.stdout, "isatty", lambda: True)
    header, first, _ = run(f"evaluate celegans {QUICK}").out.splitlines()
    assert header.split()[3] == "matched_auc" and "_low" not in header
    margin = best["matched_auc_high"] - best["matched_auc"]
    assert first.split()[3:5] == [f"{best['matched_auc']:.3f}", f"±{margin:.3f}"]

    one_split = run("evaluate celegans --methods bifan --repeats 1").out
    assert re.search(r"bifan.* 0\.\d{3} ", one_split)
    assert "±" not in one_split and "nan" not in one_split


def test_reproduce(run):
    command = "reproduce --paper 2 --network celegans --repeats 2 --n-jobs 1 --out mine"
    assert run(command).status == 0
    assert set(pd.read_csv("mine/paper2_alpha.csv")["network"]) == {"celegans"}


def test_output_and_plots(run):
    outcome = run("explain web.csv clover vole -o why.csv --plot why.png")
    assert (outcome.status, outcome.out) == (0, "")
    why = "kind,source,via,peer,target\nbifan,clover,hare,grass,vole\n"
    assert Path("why.csv").read_text() == why
    assert Path("why.png").read_bytes().startswith(b"\x89PNG")

    assert run(f"evaluate serengeti celegans {QUICK} -o t.tex --plot t.svg").status == 0
    assert r"matched\_auc" in Path("t.tex").read_text()
    figure = Path("t.svg").read_text("utf-8")
    assert all(word in figure for word in ("Bi-fan", "serengeti", "celegans"))


def test_version(run):
    assert run("--version") == (0, f"dirlink {dl.__version__}\n", [])


def test_the_book_names_every_option():
    options = {flag for command in COMMANDS.values() for flag in command.options}
    flags = {flag for flag in options | set(READING) if flag.startswith("--")}
    assert flags <= set(re.findall(r"--[\w-]+", PAGE))


@pytest.mark.parametrize("line", re.findall(r"^dirlink [a-z].*", PAGE, re.MULTILINE))
def test_the_books_examples_run(run, line):
    words = shlex.split(line)[1:]
    outcome = run(words)
    assert outcome.status == 0, outcome.notes
    assert Path(words[-1]).stat().st_size if "-o" in words else outcome.out
