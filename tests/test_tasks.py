import numpy as np
import pandas as pd
import pytest

import dirlink_core as dl
from dirlink_core import methods

WEB = pd.DataFrame(
    [
        ("grass", "hare"),
        ("grass", "vole"),
        ("clover", "hare"),
        ("hare", "fox"),
        ("vole", "fox"),
        ("fox", "flea"),
    ],
    columns=["source", "target"],
)


class Alphabetical:
    def order(self, net, seed):
        return np.arange(net.n_nodes)


class Broken:
    def fit(self, net, seed):
        return self

    def score(self, pairs):
        return np.full(len(pairs), np.nan)


def test_a_hand_example():
    assert dl.missing_links(WEB, "common_neighbors", 1).to_numpy().tolist() == [
        ["grass", "fox", 2]
    ]
    assert dl.spurious_links(WEB, "preferential_attachment", 1).to_numpy().tolist() == [
        ["fox", "flea", 1]
    ]
    assert dl.score(
        WEB, [("clover", "vole"), ("vole", "clover")], "bifan"
    ).tolist() == [1, 0]
    assert dl.missing_links(WEB, "bifan", None, sources="flea", targets=["fox"])[
        "target"
    ].tolist() == ["fox"]


@pytest.mark.parametrize("method", ["recursive", "common_neighbors", "auto"])
def test_orient_answers_each_pair_in_order(method):
    table = dl.orient(
        WEB, [("fox", "grass"), ("clover", "fox"), ("grass", "fox")], method
    )
    assert table.iloc[:, :2].to_numpy().tolist() == [
        ["grass", "fox"],
        ["clover", "fox"],
        ["grass", "fox"],
    ]
    assert table["confidence"].isna().all() == (method != "auto")


def test_orient_does_not_peek_at_an_arc_that_it_is_asked_about():
    flipped = pd.concat(
        [WEB[:-1], pd.DataFrame({"source": ["flea"], "target": ["fox"]})]
    )
    pd.testing.assert_frame_equal(
        dl.orient(WEB, [("fox", "flea")]), dl.orient(flipped, [("fox", "flea")])
    )


def test_orient_takes_the_networks_own_unoriented_links():
    net = dl.Network.from_positions(["a", "b", "c"], [(2, 1), (1, 0)], [(0, 2)])
    assert dl.orient(net).iloc[:, :2].to_numpy().tolist() == [["c", "a"]]


def test_a_users_ranking_works_everywhere():
    assert dl.rank(WEB, Alphabetical())["node"].is_monotonic_increasing
    assert dl.feedback_arcs(WEB, Alphabetical())["target"].tolist() == [
        "hare",
        "hare",
        "vole",
    ]
    assert dl.orient(WEB, [("flea", "vole")], Alphabetical())["target"].tolist() == [
        "flea"
    ]
    assert dl.global_conformity(WEB, Alphabetical()) == 0.5


@pytest.mark.parametrize(
    "task", [dl.missing_links, dl.spurious_links, dl.rank, dl.feedback_arcs]
)
def test_row_order_changes_nothing(random_network, task):
    table = "node " + random_network(0, n=25).to_pandas().astype(str)
    pd.testing.assert_frame_equal(
        task(table), task(table.sample(frac=1, random_state=0))
    )


def test_explain_lists_what_the_indices_count(random_network):
    net = random_network(0, density=0.4)
    graph = net.to_networkx()
    for i, j in np.random.default_rng(0).permutation(np.argwhere(1 - np.eye(14)))[:40]:
        table = dl.explain(net, i, j)
        counts = [
            (table["kind"] == kind).sum() for kind in ("transit", "bifan", "reverse")
        ]
        assert counts == [
            *(dl.score(net, [(i, j)], m)[0] for m in ("common_neighbors", "bifan")),
            graph.has_edge(j, i),
        ]
        for row in table[table["kind"] == "bifan"].itertuples():
            assert all(
                graph.has_edge(*arc)
                for arc in [(i, row.via), (row.peer, row.via), (row.peer, j)]
            )


def test_explain_gives_both_ends_traits():
    traits = pd.DataFrame({"mass": [1, 2, np.nan], "home": ["sea", "land", "air"]})
    net = dl.Network.from_positions(list("abc"), [(0, 1), (1, 2)], traits=traits)
    table = dl.explain(net, "a", "c")
    assert table["kind"].tolist() == ["transit", "trait", "trait"]
    assert table["source"].eq("a").all() and table["target"].eq("c").all()
    values = table[["trait", "source_value", "target_value"]][1:].fillna("?")
    assert values.to_numpy().tolist() == [["mass", 1, "?"], ["home", "sea", "air"]]


@pytest.mark.parametrize("start", [2**60, 0.0, np.datetime64("2020-01-01")])
def test_explain_gives_the_latest_events(start):
    labels = 2**60 + np.arange(4)
    rows = [(1, 0), (1, 3), *[(0, 2)] * 7, (2, 3)]
    times = start + np.arange(10)
    net = dl.Network.from_positions(labels, rows, weights=range(10), times=times)
    events = dl.explain(net, labels[0], labels[1]).query("kind == 'event'")
    shown = [8, 7, 6, 5, 4, 1, 0]
    assert events["weight"].tolist() == shown
    assert events["time"].tolist() == pd.Series(times[shown]).tolist()
    ends = events[["event_source", "event_target"]]
    assert ends.to_numpy().tolist() == labels[np.array(rows)[shown]].tolist()


def test_the_help_of_missing_links_names_every_predictor():
    for name in methods.PREDICTORS:
        assert f"``{name}``" in dl.missing_links.__doc__


def test_empty_requests_get_empty_answers():
    assert dl.score(WEB, []).shape == (0,)
    assert dl.orient(WEB, []).empty
    assert dl.missing_links(np.ones((3, 3))).empty


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: dl.missing_links(WEB, "bi-fan"), "did you mean 'bifan'"),
        (lambda: dl.missing_links(WEB, dl.BlockModel), "pass an instance"),
        (lambda: dl.missing_links(WEB, Broken()), "not NaN"),
        (lambda: dl.missing_links(WEB, top=0), "top must be"),
        (lambda: dl.missing_links(WEB, seed=-1), "seed must be"),
        (lambda: dl.missing_links(WEB, sources=["wolf"]), "no node 'wolf'"),
        (lambda: dl.missing_links(WEB, per_source=True, per_target=True), "not both"),
        (lambda: dl.Katz(beta=0), "beta"),
        (lambda: dl.PersonalizedPageRank(steps=1), "steps"),
        (lambda: dl.Hope(dimensions=0), "dimensions"),
        (lambda: dl.rank(WEB, "bifan"), "not a ranking"),
        (lambda: dl.rank(np.eye(3)), "no arcs"),
        (
            lambda: dl.rank(dl.Network.from_positions(range(2), [], [(0, 1)])),
            "mutual=True",
        ),
        (lambda: dl.score(WEB, ["fox", "hare"]), r"shaped \(m, 2\)"),
        (lambda: dl.score(WEB, [("fox", "fox")]), "both ends"),
        (lambda: dl.orient(WEB), "no unoriented links"),
        (lambda: dl.orient(WEB, WEB), "every arc"),
        (lambda: dl.Recursive(alpha=1), "alpha"),
    ],
)
def test_bad_input_is_named(call, message):
    with pytest.raises(ValueError, match=message):
        call()
