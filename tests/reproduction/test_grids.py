"""The recorded tables are whole, and today's code still gives them.

If it does not, and the change was meant, run ``make results``.
"""

import pandas as pd
import pytest

from dirlink_core import datasets
from dirlink_core.reproduction import recorded
from dirlink_core.reproduction.grids import EXPERIMENTS, cell

CELLS = [
    ("paper1_networks", "polblogs", {}),
    ("paper1_networks", "florida_bay", {}),
    ("paper1_missing", "celegans", {"fraction": 0.9}),
    ("paper1_missing", "everglades", {"fraction": 0.1}),
    ("paper1_spurious", "celegans", {"fraction": 0.05}),
    ("paper1_direction", "celegans", {"fraction": 0.1}),
    ("paper1_no_bookkeeping", "everglades", {"task": "missing", "fraction": 0.1}),
    ("paper2_networks", "celegans", {}),
    ("paper2_networks", "slashdot", {}),
    ("paper2_alpha", "celegans", {"alpha": 0.35}),
    ("paper2_alpha", "gnutella", {"alpha": 0.6}),
    ("paper2_in_sample", "celegans", {}),
    ("paper2_damping", "celegans", {"fraction": 0.1, "damping": 0.5}),
    ("paper2_direction", "celegans", {"fraction": 0.5}),
    ("paper2_direction", "facebook_sample", {"fraction": 0.1}),
]


@pytest.mark.parametrize(
    ("table", "name", "setting"),
    CELLS,
    ids=[f"{table}-{name}" for table, name, _ in CELLS],
)
def test_a_recorded_cell_is_what_the_code_gives(table, name, setting, dataset):
    rows = recorded(table).fillna("")
    for column, value in {"network": name, **setting}.items():
        rows = rows[rows[column] == value].reset_index(drop=True)
    again = cell(
        table,
        name,
        dataset(name),
        setting,
        int(rows.iloc[0].get("repeats", 1)),
        n_jobs=1,
    )
    pd.testing.assert_frame_equal(again, rows, check_dtype=False, rtol=0, atol=2e-6)


def test_every_table_has_a_cell_recomputed():
    assert {table for table, _, _ in CELLS} == set(EXPERIMENTS)


@pytest.mark.parametrize(
    ("table", "networks", "settings", "methods"),
    [
        ("paper1_missing", 5, 19, 12),
        ("paper1_spurious", 5, 19, 12),
        ("paper1_direction", 5, 1, 21),
        ("paper1_no_bookkeeping", 3, 2, 12),
        ("paper2_alpha", 4, 19, 1),
        ("paper2_in_sample", 4, 1, 6),
        ("paper2_damping", 4, 8, 1),
        ("paper2_direction", 4, 10, 6),
    ],
)
def test_the_tables_are_of_the_papers_full_size(table, networks, settings, methods):
    rows = pd.read_csv(datasets.DATA / "results" / f"{table}.csv").drop(
        columns="settings"
    )
    assert (
        rows.groupby(["network", "method"]).size().tolist()
        == [settings] * networks * methods
    )
    assert (
        rows["repeats"]
        == rows["network"].map({"polblogs": 50, "slashdot": 20}).fillna(100)
    ).all()
    assert rows.notna().all(axis=None)


def test_the_bookkeeping_nodes_go_with_their_arcs(dataset):
    graph = dataset("mangrove").to_networkx()
    graph.remove_nodes_from(["Input", "Output", "Respiration"])
    row = recorded("paper1_no_bookkeeping").query("network == 'mangrove'").iloc[0]
    assert (row["nodes"], row["arcs"]) == (len(graph), graph.number_of_edges())
